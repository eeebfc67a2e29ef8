// The float64 set-up of one solid in one view, and the choice between the closed form and ray tracing.
//
// An ellipsoid ahead of the source casts an ellipse. In coordinates (x, y) that make that ellipse the unit circle,
// and with q = 1 - x² - y², the line integral is
//
//     sqrt(1 + tangents²) * weight * sqrt(q),    weight = scale / (slant² - perspective * q),
//
// where slant is affine in x and y, `perspective` is a constant that falls to 0 for a distant source, and the tangents
// are those of Obliquity. In a parallel beam they are 0, and the weight is constant. docs/architecture.md derives it.
#pragma once

#include <cmath>
#include <cstdint>

#include "gpu/math/bounds.h"

namespace phantomscope::gpu {

/// The conditions under which the closed form is used. tests/gpu/shadow_test.cpp checks accuracy on both sides of each.
namespace thresholds {
/// The shape's centre lies this many of its own half depths ahead of the source. At 1 the shadow is unbounded.
inline constexpr double minDepthRatio = 1.25;
/// The most that x and y may change across one cell. A thinner shadow loses its sub-rays' places in float32.
inline constexpr double maxSteepness = 4;
/// The weight is taken as linear across a cell. This bounds its relative second derivative, in cells.
inline constexpr double maxWeightCurvature = 1e-4;
/// Cells this far inside the silhouette need no sub-rays. Small shadows get a wider margin.
inline constexpr double interiorMarginCells = 2;
/// The share of an interior cell's value that may be lost to rounding q in float32.
inline constexpr double maxInteriorRounding = 3e-5;
}  // namespace thresholds

enum class Method : std::uint8_t {
    Shortcut,  ///< A closed form for interior cells, and sub-rays near the silhouette.
    PerRay,    ///< One ray for each smooth cell, and every sub-ray of each edge cell: see local_rays.h.
};

/// x = xAtOrigin + xPerColumn * (column - originColumn) + xPerRow * (row - originRow), and likewise y.
/// This is the completed square: multiplied out, q would cancel badly on a tilted needle.
template <class Real>
struct CircleMap {
    Real originColumn, originRow;
    Real xAtOrigin, xPerColumn, xPerRow;
    Real yAtOrigin, yPerRow;
};

/// The coefficients of a CircleMap, or a part of each.
struct MapTerms {
    float xAtOrigin, xPerColumn, xPerRow;
    float yAtOrigin, yPerRow;
};

/// One solid's projection in one view. Only `box` and `method` are set unless the method is Method::Shortcut.
struct alignas(16) Shadow {
    CellBox box;           ///< Holds every cell that the shape touches. Empty if it misses the detector.
    CircleMap<float> map;  ///< It classifies the cells, and is accurate enough for the interior ones.
    float outerQ;          ///< A cell whose centre has at most this q is not touched.
    float innerQ;          ///< A cell whose centre has a greater q is interior.
    float scale, perspective;
    float slantPerX, slantPerY, slantPerColumn, slantPerRow;
    Method method;
    /// The same map to 14 digits, as the sum of two float32 parts. Cells near the silhouette need it, because their q
    /// is a small difference. The coarse part is rounded so that float32 evaluates it exactly, all over the box.
    MapTerms coarse, fine;
};

PS_HOST_DEVICE_INLINE CircleMap<double> exactMapOf(const Shadow& shadow) {
    const auto sum = [&](float MapTerms::*term) {
        return static_cast<double>(shadow.coarse.*term) + shadow.fine.*term;
    };
    return {shadow.map.originColumn, shadow.map.originRow,      sum(&MapTerms::xAtOrigin), sum(&MapTerms::xPerColumn),
            sum(&MapTerms::xPerRow), sum(&MapTerms::yAtOrigin), sum(&MapTerms::yPerRow)};
}

/// Interior cells are worked out in runs of this many, down a column.
inline constexpr int runRows = 8;

namespace detail {

inline constexpr float noInterior = 2;

PS_HOST_DEVICE_INLINE double square(double value) {
    return value * value;
}

PS_HOST_DEVICE_INLINE Shadow perRayInBox(const CellBox& box) {
    Shadow shadow{};
    shadow.box = box;
    shadow.innerQ = noInterior;
    shadow.method = Method::PerRay;
    return shadow;
}

/// A linear function of the vector from the source, over the solid: `center + dot(spread, p)` for p in the unit ball.
struct LinearRange {
    double center;
    Vec3 spread;
};

PS_HOST_DEVICE_INLINE LinearRange rangeOver(const Vec3& gradient, const Solid& solid, const Vec3& sourceMm) {
    return {glm::dot(gradient, solid.centerMm - sourceMm), (gradient * solid.axes) * solid.halfAxesMm};
}

/// Whether the solid lies wholly beyond one of the two planes through the source and opposite edges of the detector.
PS_HOST_DEVICE_INLINE bool passesBeside(const LinearRange& index, const LinearRange& depth, int size) {
    const double last = size - 0.5;
    return index.center + 0.5 * depth.center + glm::length(index.spread + 0.5 * depth.spread) < 0 ||
           index.center - last * depth.center - glm::length(index.spread - last * depth.spread) > 0;
}

/// The shadow's outline: its centre, its half extents, and the map of CircleMap about that centre.
struct Ellipse {
    double column, row;
    double halfColumns, halfRows;
    double xPerColumn, xPerRow, yPerRow;
    double steepness;  ///< One over the shorter half axis, in cells.
};

/// Computes the outline from its dual conic. `depthProduct` is the solid's nearest depth times its farthest.
/// Every term is a sum of squares, so thin and distant shapes lose nothing.
PS_HOST_DEVICE_INLINE Ellipse ellipseOf(const LinearRange& column, const LinearRange& row, const LinearRange& depth,
                                        double depthProduct) {
    const double perDepth = 1 / depth.center;
    const double perDepthProduct = 1 / depthProduct;
    const Vec3 across = column.spread - column.center * perDepth * depth.spread;
    const Vec3 down = row.spread - row.center * perDepth * depth.spread;
    const double shiftAcross = glm::dot(across, depth.spread) * perDepthProduct;
    const double shiftDown = glm::dot(down, depth.spread) * perDepthProduct;
    const double acrossSquared = glm::dot(across, across) * perDepthProduct + square(shiftAcross);
    const double downSquared = glm::dot(down, down) * perDepthProduct + square(shiftDown);
    const double mixed = glm::dot(across, down) * perDepthProduct + shiftAcross * shiftDown;
    const Vec3 area = glm::cross(across, down);
    const Vec3 skew = across * shiftDown - down * shiftAcross;
    const double determinant = (glm::dot(area, area) * perDepthProduct + glm::dot(skew, skew)) * perDepthProduct;

    Ellipse ellipse{};
    ellipse.column = column.center * perDepth - shiftAcross;
    ellipse.row = row.center * perDepth - shiftDown;
    ellipse.halfColumns = std::sqrt(acrossSquared);
    ellipse.halfRows = std::sqrt(downSquared);
    ellipse.yPerRow = 1 / ellipse.halfRows;
    ellipse.xPerColumn = std::sqrt(downSquared / determinant);
    ellipse.xPerRow = -ellipse.xPerColumn * mixed * square(ellipse.yPerRow);
    const double longerSquared =
        (acrossSquared + downSquared) / 2 + std::sqrt(square((acrossSquared - downSquared) / 2) + square(mixed));
    ellipse.steepness = std::sqrt(longerSquared) * ellipse.xPerColumn * ellipse.yPerRow;
    return ellipse;
}

PS_HOST_DEVICE_INLINE CellBox boxOf(const Ellipse& ellipse, const Detector& detector) {
    const double margin = subRayReach(detector) + 1e-3;
    const double across = ellipse.halfColumns + margin;
    const double down = ellipse.halfRows + margin;
    return {clampedIndex(std::ceil(ellipse.column - across), detector.columns),
            clampedIndex(std::floor(ellipse.column + across) + 1, detector.columns),
            clampedIndex(std::ceil(ellipse.row - down), detector.rows),
            clampedIndex(std::floor(ellipse.row + down) + 1, detector.rows)};
}

/// Sets `coarse` and `fine`. `largest` bounds the sum of the magnitudes of the terms of x, and of y.
PS_HOST_DEVICE_INLINE void splitMap(Shadow& shadow, const Ellipse& ellipse, double x, double y, double largest) {
    double limit = 4;
    while (limit < largest) limit *= 2;
    // Adding this and taking it away rounds to a multiple of limit / 2²³.
    const double shift = 0x1.8p29 * limit;
    const auto split = [&](float MapTerms::*term, double value) {
        const double coarse = (value + shift) - shift;
        shadow.coarse.*term = static_cast<float>(coarse);
        shadow.fine.*term = static_cast<float>(value - coarse);
    };
    split(&MapTerms::xAtOrigin, x);
    split(&MapTerms::xPerColumn, ellipse.xPerColumn);
    split(&MapTerms::xPerRow, ellipse.xPerRow);
    split(&MapTerms::yAtOrigin, y);
    split(&MapTerms::yPerRow, ellipse.yPerRow);
}

/// Sets the maps, about the middle of the box, and the two thresholds that classify its cells.
PS_HOST_DEVICE_INLINE void mapCells(Shadow& shadow, const Ellipse& ellipse, const Detector& detector) {
    const CellBox& box = shadow.box;
    const int column = box.firstColumn + box.columns() / 2;
    const int row = box.firstRow + box.rows() / 2;
    const double x = ellipse.xPerColumn * (column - ellipse.column) + ellipse.xPerRow * (row - ellipse.row);
    const double y = ellipse.yPerRow * (row - ellipse.row);
    shadow.map = {static_cast<float>(column),
                  static_cast<float>(row),
                  static_cast<float>(x),
                  static_cast<float>(ellipse.xPerColumn),
                  static_cast<float>(ellipse.xPerRow),
                  static_cast<float>(y),
                  static_cast<float>(ellipse.yPerRow)};

    const double largestTerms =
        std::fabs(x) + (ellipse.xPerColumn * box.columns() + std::fabs(ellipse.xPerRow) * (box.rows() + runRows)) / 2;
    splitMap(shadow, ellipse, x, y, largestTerms + std::fabs(y) + ellipse.yPerRow * box.rows());
    const double rounding = 0x1p-24 * (largestTerms + 2);
    const double outerRadius = 1 + 1.415 * subRayReach(detector) * ellipse.steepness + 8 * rounding;
    const double marginCells = detector.subsamples == 1 ? 0 : thresholds::interiorMarginCells + 8 * ellipse.steepness;
    const double innerRadius = 1 - marginCells * ellipse.steepness;
    shadow.outerQ = static_cast<float>(1 - square(outerRadius));
    shadow.innerQ =
        innerRadius <= 0
            ? noInterior
            : static_cast<float>(std::fmax(1 - square(innerRadius), rounding / thresholds::maxInteriorRounding));
}

/// Sets the terms of the weight, and returns a bound on its relative curvature across a cell.
PS_HOST_DEVICE_INLINE double setWeight(Shadow& shadow, const Solid& solid, const ViewFrame& frame,
                                       const Ellipse& ellipse, double depth, double depthProduct) {
    const Vec3 perHalfAxis = 1.0 / solid.halfAxesMm;
    const Vec3 source = ((frame.anchorMm - solid.centerMm) * solid.axes) * perHalfAxis;
    // The power of the source with respect to the unit ball.
    const double power = glm::dot(source, source) - 1;
    const double perspective = depthProduct / (power * square(depth));
    const Vec3 slantGradient = (solid.axes * (source * perHalfAxis)) * (-perspective * depth);
    const double perColumn = glm::dot(slantGradient, frame.perColumn);
    const double perRow = glm::dot(slantGradient, frame.perRow);
    const double perX = perColumn / ellipse.xPerColumn;
    const double perY = (perRow - perX * ellipse.xPerRow) * ellipse.halfRows;

    shadow.scale =
        static_cast<float>(2 * solid.density * frame.planeDistanceMm * perspective * std::sqrt(depthProduct * power));
    shadow.perspective = static_cast<float>(perspective);
    shadow.slantPerX = static_cast<float>(perX);
    shadow.slantPerY = static_cast<float>(perY);
    shadow.slantPerColumn = static_cast<float>(perColumn);
    shadow.slantPerRow = static_cast<float>(perRow);

    const double leastSlant = 1 - std::sqrt(square(perX) + square(perY));
    const double perDenominator = (power + 1) / (power * square(leastSlant));
    const double slantSlope = std::sqrt(square(perColumn) + square(perRow));
    const double slope =
        2 * (leastSlant * slantSlope + perspective * ellipse.steepness) * perDenominator + frame.cellAngle;
    return 1.5 * square(slope) + 2 * perspective * square(ellipse.steepness) * perDenominator + square(frame.cellAngle);
}

/// The conditions that do not depend on the beam.
PS_HOST_DEVICE_INLINE bool allowsShortcut(const Solid& solid, bool adds, const Ellipse& ellipse, const CellBox& box) {
    // Under 1e-12, float32 could not hold the map.
    return adds && solid.firstPlane == solid.endPlane && !box.empty() &&
           ellipse.steepness <= thresholds::maxSteepness && ellipse.steepness > 1e-12;
}

PS_HOST_DEVICE_INLINE Shadow parallelShadowOf(const Solid& solid, const ViewFrame& frame, const Detector& detector,
                                              bool adds) {
    LinearRange column = rangeOver(frame.toColumn, solid, frame.anchorMm);
    LinearRange row = rangeOver(frame.toRow, solid, frame.anchorMm);
    column.center += (detector.columns - 1) / 2.0;
    row.center += (detector.rows - 1) / 2.0;
    const Ellipse ellipse = ellipseOf(column, row, {1, Vec3(0)}, 1);
    Shadow shadow = perRayInBox(boxOf(ellipse, detector));
    if (!allowsShortcut(solid, adds, ellipse, shadow.box)) return shadow;
    const double longestChordMm =
        2 * glm::length(frame.direction) / glm::length((frame.direction * solid.axes) / solid.halfAxesMm);
    shadow.scale = static_cast<float>(solid.density * longestChordMm);
    mapCells(shadow, ellipse, detector);
    shadow.method = Method::Shortcut;
    return shadow;
}

}  // namespace detail

/// Sets up one solid for one view. `adds` says that its mean line integral simply adds to a cell's value.
PS_HOST_DEVICE_INLINE Shadow shadowOf(const Solid& solid, const ViewFrame& frame, const Detector& detector,
                                      bool adds = true) {
    using namespace detail;
    const CellBox wholeDetector{0, detector.columns, 0, detector.rows};
    if (solid.kind != SolidKind::Ellipsoid || detector.curveRadiusMm > 0 || frame.grazing) {
        return perRayInBox(boundsOf(solid, frame, detector));
    }
    if (frame.parallel) return parallelShadowOf(solid, frame, detector, adds);

    const LinearRange column = rangeOver(frame.toColumn, solid, frame.anchorMm);
    const LinearRange row = rangeOver(frame.toRow, solid, frame.anchorMm);
    const LinearRange depth = rangeOver(frame.toDepth, solid, frame.anchorMm);
    const double halfDepth = glm::length(depth.spread);
    if (depth.center < thresholds::minDepthRatio * halfDepth) {
        const bool missed = depth.center < -halfDepth || passesBeside(column, depth, detector.columns) ||
                            passesBeside(row, depth, detector.rows);
        return perRayInBox(missed ? CellBox{} : wholeDetector);
    }

    const double depthProduct = square(depth.center) - square(halfDepth);
    const Ellipse ellipse = ellipseOf(column, row, depth, depthProduct);
    Shadow shadow = perRayInBox(boxOf(ellipse, detector));
    if (!allowsShortcut(solid, adds, ellipse, shadow.box)) return shadow;
    const double weightCurvature = setWeight(shadow, solid, frame, ellipse, depth.center, depthProduct);
    if (detector.subsamples == 1 || weightCurvature <= thresholds::maxWeightCurvature) {
        mapCells(shadow, ellipse, detector);
        shadow.method = Method::Shortcut;
    }
    return shadow;
}

}  // namespace phantomscope::gpu
