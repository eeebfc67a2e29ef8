// RTK's nine parameters of a view, and our poses. docs/other-tools.md has the formulas.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/geometry.h"

namespace phantomscope::app {

/// In millimetres and degrees, for an image whose origin is its centre.
struct RtkView {
    double sourceToIsocenter = 0;
    double sourceToDetector = 0;  ///< 0 is a parallel beam.
    double gantryAngle = 0;
    double outOfPlaneAngle = 0;
    double inPlaneAngle = 0;
    double sourceOffsetX = 0;
    double sourceOffsetY = 0;
    double projectionOffsetX = 0;
    double projectionOffsetY = 0;
    double curveRadius = 0;
    /// Our image is mirrored as seen from the source. RTK's v then runs down it, and its rows keep our order.
    bool mirrored = false;

    /// Row by row, as the file must repeat it.
    std::array<double, 12> matrix() const;
    /// The result is in our axes. A parallel beam's detector is put `behindMm` behind the isocentre.
    gpu::Pose pose(double behindMm) const;
};

struct RtkElement {
    std::string_view name;
    double RtkView::*value;
};

inline constexpr std::array rtkElements{RtkElement{"SourceToIsocenterDistance", &RtkView::sourceToIsocenter},
                                        RtkElement{"SourceToDetectorDistance", &RtkView::sourceToDetector},
                                        RtkElement{"GantryAngle", &RtkView::gantryAngle},
                                        RtkElement{"OutOfPlaneAngle", &RtkView::outOfPlaneAngle},
                                        RtkElement{"InPlaneAngle", &RtkView::inPlaneAngle},
                                        RtkElement{"SourceOffsetX", &RtkView::sourceOffsetX},
                                        RtkElement{"SourceOffsetY", &RtkView::sourceOffsetY},
                                        RtkElement{"ProjectionOffsetX", &RtkView::projectionOffsetX},
                                        RtkElement{"ProjectionOffsetY", &RtkView::projectionOffsetY},
                                        RtkElement{"RadiusCylindricalDetector", &RtkView::curveRadius}};

/// Throws InputError for a scan that RTK cannot hold.
std::vector<RtkView> rtkViewsOf(const gpu::Detector& detector, std::span<const gpu::Pose> poses);

/// The geometry file, of version 3.
std::string rtkGeometryText(std::span<const RtkView> views);

}  // namespace phantomscope::app
