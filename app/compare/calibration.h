// Fits a scene's scanner to someone's projections of its phantom.
#pragma once

#include "app/compare/compare.h"

namespace phantomscope::app {

/// One number of the scene file, as the fit leaves it.
struct FittedValue {
    std::string field;  ///< Its path, as `--set` takes it.
    double given = 0;
    double value = 0;
    /// One standard deviation. Nothing if these views of this phantom cannot determine it, and then it is as given.
    std::optional<double> uncertainty;
};

struct Calibration {
    Scene scene;
    std::vector<FittedValue> values;
    Triple phantomShiftMm{};  ///< By which every shape was moved, since it did not stand where the scene had it.
    double valueScale = 1, valueOffset = 0;  ///< Their values over ours, and what is added. Neither enters the scene.
    Errors before, after;                    ///< Between their stack and that of each scene.
    std::vector<Cause> left;                 ///< What `compare` names with the fitted scene.
};

/// A circle stays a circle, and a list of angles a list. `perView` gives a list of poses instead, each fitted to its
/// own view, and needs every view of the scan. Throws InputError if no scanner gives this stack.
Calibration calibrate(const Scene& scene, const ViewSelection& views, ViewSource& source, bool perView,
                      gpu::Projector& projector, const JobControl& control);

}  // namespace phantomscope::app
