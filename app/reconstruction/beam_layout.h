// Where a scan's detector lies on the axis plane of gpu/math/fdk.h.
#pragma once

#include <algorithm>
#include <cmath>

#include "app/reconstruction/method.h"
#include "app/reconstruction/orbit.h"
#include "gpu/backprojector.h"

namespace phantomscope::app {

struct BeamLayout {
    gpu::FdkSetup setup;
    /// The detector's rows that the voxels need. The set-up's sources count from the first.
    int firstRow = 0;
    int rows = 0;
    /// The detector's sides on the axis plane, from the axis. The plane is padded to reach as far on both.
    double leftMm = 0;
    double rightMm = 0;
    double levelMm = 0;  ///< The set-up's heights count from it.

    /// The distance of a column of the axis plane from the axis, in millimetres.
    double placeOf(int column) const {
        return (column - static_cast<double>(setup.plane.axisColumn)) / setup.plane.columnsPerMm;
    }
    bool isMeasured(int column) const { return placeOf(column) > leftMm && placeOf(column) < rightMm; }
    /// How far the detector reaches to both sides of the axis.
    double bothSidesMm() const { return std::min(-leftMm, rightMm); }
    /// -1 if the left side is further from the axis, and otherwise 1.
    int farSide() const { return leftMm + rightMm < 0 ? -1 : 1; }
    bool isCentered() const { return std::abs(leftMm + rightMm) * setup.plane.columnsPerMm < 0.01; }
    /// Whether it is offset by design, to widen the field, and not by a misalignment.
    bool isOffset() const { return std::abs(leftMm + rightMm) > bothSidesMm() / 10; }
    /// How close to the axis the ray passes that crosses the plane at this place.
    double radiusOf(double placeMm) const { return std::abs(placeMm) / std::hypot(1, placeMm * setup.plane.nearness); }
};

/// How far the centres of some voxels reach: from the axis, and down and up.
struct GridReach {
    double radiusMm, lowestMm, highestMm;
};

GridReach reachOf(const gpu::Volume& grid);

/// For the orbit's typical view. The field of a scan that is no circle still has that view's heights. Throws an
/// InputError for a detector that does not face the source, or does not see the axis.
BeamLayout layOutBeam(const Orbit& orbit, const gpu::Volume& volume, const MethodOptions& options);

}  // namespace phantomscope::app
