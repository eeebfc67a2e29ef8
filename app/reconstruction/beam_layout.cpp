#include "app/reconstruction/beam_layout.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/scene/detector_rays.h"

namespace phantomscope::app {
namespace {

using std::numbers::pi;

/// The axis plane grows with the tangent of this.
constexpr double widestHalfAngleDeg = 75;
constexpr double mostPlaneCells = 1 << 29;
constexpr double mostPlaneColumns = 1 << 16;

/// The detector as seen from the axis plane, with the gantry at 0° and the source at height 0.
class DetectorMap {
public:
    DetectorMap(const gpu::Detector& detector, const gpu::Pose& pose) : detector_(detector), pose_(pose) {}

    /// In cell indices.
    std::optional<glm::dvec2> cellAt(const glm::dvec2& pointMm) const {
        const std::optional<Pair> hit = shadowOf(pose_, detector_, {0, pointMm.x, pointMm.y});
        if (!hit) return std::nullopt;
        return middleCell() + glm::dvec2((*hit)[0] / detector_.cellWidthMm, -(*hit)[1] / detector_.cellHeightMm);
    }

    /// Where the ray to a point of the detector crosses the plane.
    glm::dvec2 pointOf(const Pair& onDetectorMm) const {
        const auto point = rayThrough(pose_, detector_, onDetectorMm).meet({}, {1, 0, 0});
        if (!point) refuseFacing();
        return {point->y, point->z};
    }

    /// A cell's extent on the plane, at the detector's centre. Throws unless the detector is seen from its front there.
    glm::dvec2 cellSizeMm() const {
        const double width = detector_.cellWidthMm;
        const double height = detector_.cellHeightMm;
        const glm::dvec2 across = pointOf({width / 2, 0}) - pointOf({-width / 2, 0});
        const glm::dvec2 up = pointOf({0, height / 2}) - pointOf({0, -height / 2});
        const glm::dvec2 size = glm::max(glm::abs(across), glm::abs(up));
        const auto seen = cellAt(pointOf({0, 0}));
        const bool edgeOn = !(std::abs(across.x * up.y - across.y * up.x) > 1e-6 * size.x * size.y);
        if (edgeOn || !seen || glm::distance(*seen, middleCell()) > 0.1) refuseFacing();
        return size;
    }

    /// How far the detector reaches from a point on it, if that is less than `limitMm`.
    double reachMm(const glm::dvec2& fromMm, const glm::dvec2& direction, double limitMm) const {
        const auto isOnDetector = [&](double distanceMm) {
            const auto cell = cellAt(fromMm + distanceMm * direction);
            return cell && std::abs(cell->x - middleCell().x) <= detector_.columns / 2.0 &&
                   std::abs(cell->y - middleCell().y) <= detector_.rows / 2.0;
        };
        if (limitMm <= 0 || isOnDetector(limitMm)) {
            throw InputError("the beam reaches more than {}° from the central ray, which is too wide to filter",
                             widestHalfAngleDeg);
        }
        double inside = 0;
        for (int halving = 0; halving < 100; ++halving) {
            const double middle = (inside + limitMm) / 2;
            (isOnDetector(middle) ? inside : limitMm) = middle;
        }
        return inside;
    }

private:
    [[noreturn]] static void refuseFacing() {
        throw InputError("the detector is tilted so far that it does not face the source");
    }

    glm::dvec2 middleCell() const { return {(detector_.columns - 1) / 2.0, (detector_.rows - 1) / 2.0}; }

    gpu::Detector detector_;
    gpu::Pose pose_;
};

/// Equal cells between two places on the plane.
struct Cells {
    double firstMm, endMm, count;

    double sizeMm() const { return (endMm - firstMm) / count; }
    /// The fractional index of the cell whose centre is there.
    double indexAt(double placeMm) const { return (placeMm - firstMm) / sizeMm() - 0.5; }
    double centerOf(double index) const { return firstMm + (index + 0.5) * sizeMm(); }
    /// The same cells from one index to another, which may lie beyond these.
    Cells part(double first, double end) const { return {centerOf(first - 0.5), centerOf(end - 0.5), end - first}; }
};

/// Along one axis of the plane, through the detector's centre. A flat, upright detector gets its very own cells.
Cells cellsAlong(int axis, const DetectorMap& map, const Orbit& orbit) {
    const double sizeMm = map.cellSizeMm()[axis];
    const glm::dvec2 centerMm = map.pointOf({0, 0});
    const gpu::Detector& detector = orbit.detector;
    const auto edgeMm = [&](double sign) {
        glm::dvec2 direction{};
        direction[axis] = sign;
        const double limitMm =
            detector.beam == Beam::Parallel
                ? detector.widthMm() + detector.heightMm()
                : orbit.typical.sourceMm.x * std::tan(glm::radians(widestHalfAngleDeg)) - sign * centerMm[axis];
        return centerMm[axis] + sign * map.reachMm(centerMm, direction, limitMm);
    };
    const double firstMm = edgeMm(-1);
    const double endMm = edgeMm(1);
    return {firstMm, endMm, std::max(std::round((endMm - firstMm) / sizeMm), 1.0)};
}

/// The rows on which the voxels in the field cast their shadows.
Cells rowsNeeded(const Cells& rows, const gpu::Volume& grid, double marginMm, double fieldRadiusMm, double nearness) {
    const GridReach reach = reachOf(grid);
    const double spread = std::min(reach.radiusMm, fieldRadiusMm) * nearness;
    std::vector<double> shadows;
    for (const double heightMm : {reach.lowestMm - marginMm, reach.highestMm + marginMm}) {
        for (const double depth : {1 - spread, 1 + spread})
            shadows.push_back(std::clamp(rows.indexAt(heightMm / depth), 0.0, rows.count - 1));
    }
    return rows.part(std::floor(std::ranges::min(shadows)), std::ceil(std::ranges::max(shadows)) + 1);
}

/// Each is the band-limited ramp, sampled in space, so that it keeps the mean density.
std::vector<float> tapsOf(Filter filter, int count, double cellMm) {
    const auto ramp = [](double n) { return n == 0 ? 0.25 : std::fmod(n, 2) == 0 ? 0 : -1 / (pi * pi * n * n); };
    std::vector<float> taps(count);
    for (int index = 0; index < count; ++index) {
        const double n = index;
        const double tap = filter == Filter::Ramp         ? ramp(n)
                           : filter == Filter::SheppLogan ? 2 / (pi * pi * (1 - 4 * n * n))
                                                          : (ramp(n - 1) + 2 * ramp(n) + ramp(n + 1)) / 4;
        taps[index] = filter == Filter::None ? 0 : static_cast<float>(tap / cellMm);
    }
    // A point's weights sum to π, so this leaves the mean of its line integrals.
    if (filter == Filter::None) taps[0] = static_cast<float>(1 / pi);
    return taps;
}

/// The Hilbert transform, over the 2π that its weight has.
std::vector<float> hilbertTapsOf(Filter filter, int count) {
    std::vector<float> taps(count);
    for (int index = 1; index < count && filter != Filter::None; index += 2)
        taps[index] = static_cast<float>(1 / (pi * pi * index));
    return taps;
}

/// A flat, upright detector's own cells then need no interpolation.
double snapped(double index) {
    return std::abs(index - std::round(index)) < 1e-6 ? std::round(index) : index;
}

/// Fills in the sources, and the rows that they lie on in any view.
void findSources(BeamLayout& layout, const Orbit& orbit, const Cells& columns, const Cells& rows) {
    const gpu::AxisPlane& plane = layout.setup.plane;
    const DetectorMap map(orbit.detector, orbit.typical);
    const auto pointOf = [&](int column, int row) {
        return glm::dvec2(columns.centerOf(column), rows.centerOf(row) + plane.slant * columns.centerOf(column));
    };
    std::vector<gpu::CellSource>& sources = layout.setup.sources;
    checkMemory(plane.cells() * sizeof(gpu::CellSource));
    sources.resize(plane.cells());
    const int lastRow = orbit.detector.rows - 1;
    tbb::parallel_for(0, plane.rows, [&](int row) {
        for (int column = 0; column < plane.columns; ++column) {
            const std::optional<glm::dvec2> cell = map.cellAt(pointOf(column, row));
            const glm::dvec2 place = glm::clamp(cell.value_or(glm::dvec2()), {0, 0}, {1e6, lastRow});
            const double slope = glm::length(pointOf(column, row)) * plane.nearness;
            sources[static_cast<std::size_t>(row) * plane.columns + column] = {
                static_cast<float>(snapped(place.x)), static_cast<float>(snapped(place.y)),
                cell ? static_cast<float>(1 / std::sqrt(1 + slope * slope)) : 0};
        }
    });
    int first = lastRow, last = 0;
    const auto reach = [&](double row) {
        const int spare = row == std::floor(row) ? 0 : 1;
        first = std::min(first, static_cast<int>(row) - spare);
        last = std::max(last, static_cast<int>(row) + 2 * spare);
    };
    for (const gpu::CellSource& source : sources) {
        if (source.cosine > 0) reach(source.row);
    }
    for (std::size_t view = 0; view < orbit.stops.size() && !orbit.isRigid; ++view) {
        const DetectorMap own(orbit.detector, orbit.poseOnGantry(view));
        for (int corner = 0; corner < 6; ++corner) {
            if (const auto cell =
                    own.cellAt(pointOf(corner / 2 * (plane.columns - 1) / 2, corner % 2 * (plane.rows - 1))))
                reach(std::clamp<double>(cell->y, 0, lastRow));
        }
    }
    layout.firstRow = std::max(std::min(first, last), 0);
    layout.rows = std::min(last, lastRow) + 1 - layout.firstRow;
    for (gpu::CellSource& source : sources) source.row -= static_cast<float>(layout.firstRow);
}

void describeHelix(BeamLayout& layout, const Orbit& orbit, Filter filter) {
    gpu::FdkSetup& setup = layout.setup;
    setup.helix = {static_cast<float>(orbit.feedMm), setup.plane.nearness, setup.field.bottomMm, setup.field.topMm,
                   static_cast<int>(orbit.sweeps.size())};
    for (const Orbit::Sweep& sweep : orbit.sweeps)
        setup.sweeps.push_back({static_cast<float>(sweep.first), static_cast<float>(sweep.last),
                                static_cast<float>(sweep.heightMm - layout.levelMm)});
    setup.hilbertTaps = hilbertTapsOf(filter, setup.plane.columns);
    setup.field.radiusMm = static_cast<float>(layout.radiusOf(layout.bothSidesMm()));
}

}  // namespace

GridReach reachOf(const gpu::Volume& grid) {
    GridReach reach{0, HUGE_VAL, -HUGE_VAL};
    const glm::ivec3 last = glm::ivec3(grid.columns, grid.rows, grid.slices) - 1;
    for (int index = 0; index < 8; ++index) {
        const gpu::Vec3 corner = grid.centerOf(last.x * (index & 1), last.y * (index >> 1 & 1), last.z * (index >> 2));
        reach = {std::max(reach.radiusMm, std::hypot(corner.x, corner.y)), std::min(reach.lowestMm, corner.z),
                 std::max(reach.highestMm, corner.z)};
    }
    return reach;
}

BeamLayout layOutBeam(const Orbit& orbit, const gpu::Volume& volume, const MethodOptions& options) {
    const DetectorMap map(orbit.detector, orbit.typical);
    const Cells measured = cellsAlong(0, map, orbit);
    if (measured.firstMm >= 0 || measured.endMm <= 0)
        throw InputError("the detector is offset so far that no ray passes the axis");
    // The filter spreads an offset detector's rows past its near side, and the backprojection needs that part too.
    const double reachMm = std::max(-measured.firstMm, measured.endMm);
    const Cells columns =
        measured.part(std::round(measured.indexAt(-reachMm) + 0.5), std::round(measured.indexAt(reachMm) + 0.5));
    const double nearness = orbit.nearness();
    const double fieldRadiusMm = reachMm / std::hypot(1, reachMm * nearness);
    // Filtering along the helix's tangent, and not level, lessens the cone-beam artefact.
    const double slant = orbit.feedMm * nearness;

    const bool isCircle = orbit.kind == Orbit::Kind::Circle;
    const auto [lowest, highest] = std::ranges::minmax(orbit.stops, {}, &Orbit::Stop::heightMm);
    BeamLayout layout{.leftMm = measured.firstMm,
                      .rightMm = measured.endMm,
                      .levelMm = isCircle ? (lowest.heightMm + highest.heightMm) / 2 : volume.centerMm.z};
    gpu::FdkSetup& setup = layout.setup;
    setup.grid = volume;
    setup.grid.centerMm.z -= layout.levelMm;
    const Cells allRows = cellsAlong(1, map, orbit);
    const double thicknessMm = options.hasThickSlices ? std::abs(gpu::latticeOf(volume).stepMm.z) : 0;
    setup.samplesAlongZ = static_cast<int>(std::clamp(std::ceil(thicknessMm / allRows.sizeMm()), 1.0, 256.0));
    const double slanted = std::ceil(std::abs(slant) * reachMm / allRows.sizeMm());
    const Cells rows = isCircle
                           ? rowsNeeded(allRows, setup.grid, (thicknessMm + highest.heightMm - lowest.heightMm) / 2,
                                        fieldRadiusMm, nearness)
                           : allRows.part(-slanted, allRows.count + slanted);
    if (!(columns.count <= mostPlaneColumns && columns.count * rows.count <= mostPlaneCells))
        throw InputError("the detector is tilted or curved, or the helix rises, too strongly for the number of cells");
    const auto single = [](double value) { return static_cast<float>(value); };
    setup.plane = {static_cast<int>(columns.count),
                   static_cast<int>(rows.count),
                   single(columns.indexAt(0)),
                   single(rows.indexAt(0)),
                   single(1 / columns.sizeMm()),
                   single(1 / rows.sizeMm()),
                   single(nearness),
                   single(slant)};
    setup.field = {single(fieldRadiusMm), single(allRows.firstMm), single(allRows.endMm), single(nearness)};
    setup.taps = tapsOf(options.filter, setup.plane.columns, columns.sizeMm());
    if (orbit.feedMm != 0) describeHelix(layout, orbit, options.filter);
    findSources(layout, orbit, columns, rows);
    return layout;
}

}  // namespace phantomscope::app
