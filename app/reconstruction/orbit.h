// Whether a scan's views lie on a circle or a helix about the z axis, as filtered backprojection needs.
#pragma once

#include <string>
#include <vector>

#include "app/scene/view_selection.h"
#include "gpu/math/fdk.h"

namespace phantomscope::app {

struct Orbit {
    enum class Kind : std::uint8_t { Circle, Helix, Other };

    /// One view. Its angle is in radians, and is not wrapped.
    struct Stop {
        double angle, nearness, heightMm;
        /// On a helix: the angles that it stands for, in the order of the scan, and its place among the sweeps.
        double from = 0, to = 0;
        int sweep = 0;
    };

    struct Sweep {
        double first, last, heightMm;  ///< As in gpu::HelixSweep.
    };

    Kind kind = Kind::Circle;
    std::string whyOther;
    bool isRigid = true;  ///< Every view is the typical one, turned and raised.
    gpu::Detector detector;
    gpu::Pose typical{};  ///< With the gantry at 0°, and the source at height 0.
    std::vector<gpu::Pose> poses;
    std::vector<Stop> stops;
    double feedMm = 0;  ///< In one radian.
    std::vector<Sweep> sweeps;

    double nearness() const { return detector.beam == Beam::Cone ? 1 / typical.sourceMm.x : 0; }
    /// Like `typical`.
    gpu::Pose poseOnGantry(std::size_t view) const;
    /// The views, each with the angle of its source.
    ViewSelection withTrueAngles(ViewSelection views) const;
};

/// A list of poses may flex by a twentieth of its distances and of the detector, and turn by 5°.
Orbit orbitOf(const Scanner& scanner, const ViewSelection& views);

}  // namespace phantomscope::app
