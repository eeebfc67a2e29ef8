// The float64 set-up of one solid in one view, for the per-ray path: the view's rays in the solid's scaled frame, as
// small steps from the ray through the middle of its box. Float32 then never sees the distance to the source.
#pragma once

#include <limits>

#include "gpu/math/exact_ray.h"

namespace phantomscope::gpu {

/// The conditions of tracing in float32. tests/gpu/per_ray_test.cpp checks accuracy on both sides of each.
namespace thresholds {
/// The angle that a curved detector may turn through, from a box's middle to its side, in radians. A short series holds
/// up to here.
inline constexpr double maxHalfArc = 1;
/// The ratio of the longest ray in a box to the shortest. Above it, the short rays would lose digits by cancellation.
inline constexpr double maxLengthRatio = 30;
/// How far rounding may move a ray, in the solid's half axes. Beyond this, hardly any ray would be accurate enough.
inline constexpr double maxRayRounding = 0.1;
/// The mean error bound allowed to a cell's sub-rays, as a share of the peak. Those that exceed it use float64.
inline constexpr float maxError = 5e-5F;
/// A ray grazes a solid if its chord through the shrunk solid is less than this share of that through the grown one.
inline constexpr float grazingChordRatio = 0.8F;
/// The most solids that one ray can meet in float32 under Overlap::Replace. On the CPU, a vector of rays shares them.
inline constexpr int maxCutsOnDevice = 64;
inline constexpr int maxCutsOnHost = 256;

// The conditions of a smooth cell. tests/gpu/smooth_cell_test.cpp checks them.
/// The error allowed to the mean from one ray, as a share of the solid's longest chord.
inline constexpr float maxTruncation = 7e-6F;
/// One over the squared distance to a silhouette, in cells. Nearer than this, the estimate of that error fails.
inline constexpr float maxSharpness = 1;
/// How far a ray, or a curved detector, may turn from cell to cell, in radians.
inline constexpr float maxCellAngle = 0.1F;
/// The most layers along a smooth cell's ray. On the CPU, a vector of rays shares them.
inline constexpr int maxSmoothLayers = 16;
/// A solid this many times smaller than a cell is not even searched for: all cells in its box are edge cells.
inline constexpr float maxCellGrowth = 2e3F;
/// With a spectrum: the largest share of a smooth cell's intensity that may be due to its slope.
inline constexpr float maxSlopeShare = 0.01F;
/// The mean fourth power of that slope, as a share of the attenuation. It bounds the next term of the series.
inline constexpr float maxSlopeFourthPower = 0.01F;
}  // namespace thresholds

struct Float3 {
    float x, y, z;
};

/// The rays through one solid's box of cells. The scaled frame is the solid's own, divided by its half axes.
/// With `shift` = across * perColumn + down * perRow + sag * perSag, for a place on the detector in cells from the
/// origin, its ray is (point + lever * shift) + τ * (step + turn * shift). The view's own t is depth + unit * τ.
struct alignas(16) LocalRays {
    float originColumn, originRow;  ///< The middle of the box.
    float halfColumns, halfRows;
    Float3 point, step;
    float lever, turn;
    Float3 perColumn, perRow, perSag;
    Float3 worldStepMm;  ///< The middle ray's step in the detector's axes: along its tangent, down, and normal.
    float depth, unit;
    float start;  ///< The least τ that counts.
    /// Rounding moves a point of a ray by less than rounding + roundingPerStep * |τ|.
    float rounding, roundingPerStep;
    /// Within the solid, the view's t is at most `farthest`. There, a ray moves by at most `largestShift` when its
    /// place moves by up to a cell each way, and a curved detector takes it at most `largestSag` off its tangent within
    /// a cell.
    float farthest, largestShift, largestSag;
    float longChordMm;  ///< In some cell, the mean chord through this solid is at least as long.
    float density;
    Body<float> body;
    bool isLayer;
    bool needsFloat64;  ///< The solid fails a threshold, and only the box, `isLayer` and the materials are set.
    std::uint8_t material, displacedMaterial;
    float displacedDensity;  ///< As in Displaced.
};

/// What float32 sub-rays need of the detector.
struct RayGrid {
    int subsamples;
    float halfSpacing;      ///< Half the distance between sub-rays, in cells.
    float reach;            ///< How far the outermost lie from the middle one.
    float laplacianShare;   ///< As in Sampling.
    float anglePerColumn;   ///< 0 on a flat detector.
    float columnMm, rowMm;  ///< How a ray's step changes from cell to cell: not at all in a parallel beam.
};

inline RayGrid gridOf(const Detector& detector) {
    const double spreads = detector.beam == Beam::Cone ? 1 : 0;
    const double angle = detector.curveRadiusMm > 0 ? detector.cellWidthMm / detector.curveRadiusMm : 0;
    // A detector that curves more than this leaves every solid to float64.
    const Sampling sampling = samplingOf(detector);
    return {sampling.count,
            sampling.halfSpacing,
            static_cast<float>(subRayReach(detector)),
            sampling.laplacianShare,
            static_cast<float>(std::fmin(angle, 2 * thresholds::maxHalfArc)),
            static_cast<float>(spreads * detector.cellWidthMm),
            static_cast<float>(spreads * detector.cellHeightMm)};
}

/// Edge cells are traced in groups, whose sub-rays are dealt out to the lanes of a vector or a warp. Returns the size
/// of the next group, which is a power of two. It exceeds the cells that are left only where few lanes would be idle.
PS_HOST_DEVICE_INLINE int groupSizeFor(int cellsLeft, int subRays, int lanes) {
    int size = lanes;
    while (size / 2 >= cellsLeft || (4 * cellsLeft <= 3 * size && lanes / size < subRays)) size /= 2;
    return size;
}

namespace detail {

/// What the few float32 operations from a cell to a point of its ray may lose, as a share of their terms.
inline constexpr double roundingOfTerms = 3 * 0x1p-24;

PS_HOST_DEVICE_INLINE Float3 rounded(const Vec3& vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

/// Finds a chord that some cell is sure to reach. Each sub-ray of a cell is at least as long in the solid as the
/// cell's middle ray is in the solid shrunk by `cellGrowth`.
/// The box's middle is tried, and then its quarters, since a clip plane may have taken the middle away.
PS_HOST_DEVICE_INLINE double longChordOf(const Solid& solid, const Plane* planes, const ViewFrame& frame,
                                         const Detector& detector, const CellBox& box, double cellGrowth) {
    double longestMm = 0;
    for (int probe = 0; probe < 5 && cellGrowth < 1; ++probe) {
        const int column = box.firstColumn + box.columns() * (probe == 0 ? 4 : probe % 2 == 0 ? 3 : 5) / 8;
        const int row = box.firstRow + box.rows() * (probe == 0 ? 4 : probe < 3 ? 3 : 5) / 8;
        const exact::Ray ray = exact::rayTo(frame, detector, placeOf(detector, column), row);
        const double length = exact::hitOf(solid, planes, frame.anchorMm, ray, -cellGrowth).near.length();
        longestMm = exact::greater(longestMm, length * glm::length(ray.step));
        if (length > 0 && solid.firstPlane == solid.endPlane) break;
    }
    return longestMm;
}

}  // namespace detail

/// `box` holds the shadow of the solid with this index, and is not empty.
PS_HOST_DEVICE_INLINE LocalRays localRaysOf(const LayeredView& model, int index, const ViewFrame& frame,
                                            const Detector& detector, const CellBox& box) {
    using namespace detail;
    const Solid& solid = model.solids[index];
    const double halfColumns = box.columns() / 2.0;
    const double halfRows = box.rows() / 2.0;
    LocalRays rays{};
    rays.originColumn = static_cast<float>(box.firstColumn + halfColumns - 0.5);
    rays.originRow = static_cast<float>(box.firstRow + halfRows - 0.5);
    rays.halfColumns = static_cast<float>(halfColumns);
    rays.halfRows = static_cast<float>(halfRows);
    rays.isLayer = model.isLayer(index);
    rays.needsFloat64 = true;
    rays.material = solid.material;
    const Displaced displaced = model.displacedBy(index);
    rays.displacedMaterial = displaced.density == 0 ? solid.material : displaced.material;
    rays.displacedDensity = static_cast<float>(displaced.density);

    const bool curved = detector.curveRadiusMm > 0;
    const double halfArc = curved ? halfColumns * detector.cellWidthMm / detector.curveRadiusMm : 0;
    const ColumnPlace place = placeOf(detector, rays.originColumn);
    const exact::Ray ray = exact::rayTo(frame, detector, place, rays.originRow);
    const double lengthMm = glm::length(ray.step);
    const double reachMm = halfColumns * detector.cellWidthMm + halfRows * detector.cellHeightMm;
    const double shortestMm = exact::greater(lengthMm - reachMm, frame.planeDistanceMm);
    if (halfArc > thresholds::maxHalfArc ||
        (!frame.parallel && lengthMm + reachMm > thresholds::maxLengthRatio * shortestMm)) {
        return rays;
    }

    const exact::ScaledFrame scaled(solid);
    const Vec3 tangent = frame.right * place.cos + frame.normal * place.sin;
    const Vec3 inward = frame.normal * place.cos - frame.right * place.sin;
    const Vec3 perColumn = scaled(tangent) * detector.cellWidthMm;
    const Vec3 perRow = scaled(frame.up) * -detector.cellHeightMm;
    const Vec3 perSag = scaled(inward) * detector.cellWidthMm;
    const Vec3 toCenter = solid.centerMm - frame.anchorMm;
    const Vec3 from = scaled(ray.origin - toCenter);
    const Vec3 step = scaled(ray.step);
    const double unit = 1 / glm::length(step);
    // Rounded first, so that the depths of two solids differ by just what float32 makes of it.
    const double depth = static_cast<float>(-glm::dot(from, step) * unit * unit);
    const Vec3 point = from + depth * step;
    const double lever = frame.parallel ? 1 : depth;
    const double turn = frame.parallel ? 0 : unit;

    const double acrossShift = glm::length(perColumn) + (curved ? halfArc * glm::length(perSag) : 0);
    const double downShift = glm::length(perRow);
    const double boxShift = acrossShift * halfColumns + downShift * halfRows;
    const double rounding = roundingOfTerms * (glm::length(point) + std::fabs(lever) * boxShift + 2);
    const double roundingPerStep = roundingOfTerms * (1 + turn * boxShift);
    if (!(rounding + roundingPerStep <= thresholds::maxRayRounding)) return rays;
    const double farthest = frame.parallel ? 1 : (glm::length(toCenter) + glm::length(solid.halfAxesMm)) / shortestMm;
    const double cellGrowth = (acrossShift + downShift) * subRayReach(detector) * farthest;
    const double cellArc = curved ? detector.cellWidthMm / detector.curveRadiusMm : 0;

    rays.point = rounded(point);
    rays.step = rounded(step * unit);
    rays.lever = static_cast<float>(lever);
    rays.turn = static_cast<float>(turn);
    rays.perColumn = rounded(perColumn);
    rays.perRow = rounded(perRow);
    rays.perSag = rounded(perSag);
    rays.worldStepMm =
        rounded({glm::dot(ray.step, tangent), -glm::dot(ray.step, frame.up), glm::dot(ray.step, inward)});
    rays.depth = static_cast<float>(depth);
    rays.unit = static_cast<float>(unit);
    rays.start = frame.parallel ? -exact::endless<float> : static_cast<float>(-depth / unit);
    rays.rounding = static_cast<float>(rounding);
    rays.roundingPerStep = static_cast<float>(roundingPerStep);
    rays.farthest = static_cast<float>(farthest);
    rays.largestShift = static_cast<float>((acrossShift + downShift) * farthest);
    rays.largestSag = static_cast<float>((glm::length(perColumn) + glm::length(perSag)) * cellArc / 8 * farthest);
    rays.longChordMm = static_cast<float>(longChordOf(solid, model.planes, frame, detector, box, cellGrowth));
    rays.density = static_cast<float>(solid.density);
    rays.body = bodyOf<float>(solid);
    rays.needsFloat64 = false;
    return rays;
}

}  // namespace phantomscope::gpu
