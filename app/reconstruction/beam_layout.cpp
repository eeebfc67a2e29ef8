#include "app/reconstruction/beam_layout.h"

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
    explicit DetectorMap(const Scanner& scanner) : detector_(detectorOf(scanner)), pose_(poseOf(scanner, {})) {}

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
            throw InputError("the beam reaches more than {}° from the central ray, which is too wide to reconstruct",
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
        throw InputError("the detector is tilted so far that it does not face the source, and cannot be reconstructed");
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
Cells cellsAlong(int axis, const DetectorMap& map, const Scanner& scanner) {
    const double sizeMm = map.cellSizeMm()[axis];
    const glm::dvec2 centerMm = map.pointOf({0, 0});
    const gpu::Detector detector = detectorOf(scanner);
    const auto edgeMm = [&](double sign) {
        glm::dvec2 direction{};
        direction[axis] = sign;
        const double limitMm =
            scanner.beam == Beam::Parallel
                ? detector.widthMm() + detector.heightMm()
                : scanner.sourceToAxisMm * std::tan(glm::radians(widestHalfAngleDeg)) - sign * centerMm[axis];
        return centerMm[axis] + sign * map.reachMm(centerMm, direction, limitMm);
    };
    const double firstMm = edgeMm(-1);
    const double endMm = edgeMm(1);
    return {firstMm, endMm, std::max(std::round((endMm - firstMm) / sizeMm), 1.0)};
}

/// The rows on which the voxels in the field cast their shadows.
Cells rowsNeeded(const Cells& rows, const gpu::VolumeOf<float>& grid, double fieldRadiusMm, double nearness) {
    const GridReach reach = reachOf(grid);
    const double spread = std::min(reach.radiusMm, fieldRadiusMm) * nearness;
    std::vector<double> shadows;
    for (const double heightMm : {reach.lowestMm, reach.highestMm}) {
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

void checkTrajectory(const Trajectory& trajectory) {
    if (!trajectory.poses.empty()) {
        throw InputError("a list of poses cannot be reconstructed: FDK needs a circle, or a list of angles on one");
    }
    if (isHelix(trajectory) || (trajectory.isList() && trajectory.pitchMm != 0)) {
        throw InputError("a helix cannot be reconstructed: FDK needs a circle, and the pitch is {:.7g} mm, not 0",
                         trajectory.pitchMm);
    }
}

/// Fills in the sources, and the rows that they lie on.
void findSources(BeamLayout& layout, const DetectorMap& map, const Cells& columns, const Cells& rows, int allRows) {
    const gpu::AxisPlane& plane = layout.setup.plane;
    std::vector<gpu::CellSource>& sources = layout.setup.sources;
    checkMemory(plane.cells() * sizeof(gpu::CellSource));
    sources.reserve(plane.cells());
    float highest = 0;
    auto lowest = static_cast<float>(allRows - 1);
    for (int row = 0; row < plane.rows; ++row) {
        for (int column = 0; column < plane.columns; ++column) {
            const glm::dvec2 pointMm(columns.centerOf(column), rows.centerOf(row));
            const std::optional<glm::dvec2> cell = map.cellAt(pointMm);
            const glm::vec2 place = glm::clamp(cell.value_or(glm::dvec2()), {0, 0}, {1e6, allRows - 1});
            const double slope = glm::length(pointMm) * plane.nearness;
            sources.push_back({place.x, place.y, cell ? static_cast<float>(1 / std::sqrt(1 + slope * slope)) : 0});
            if (!cell) continue;
            lowest = std::min(lowest, place.y);
            highest = std::max(highest, place.y);
        }
    }
    layout.firstRow = static_cast<int>(std::min(lowest, highest));
    layout.rows = static_cast<int>(std::ceil(highest)) + 1 - layout.firstRow;
    for (gpu::CellSource& source : sources) source.row -= static_cast<float>(layout.firstRow);
}

}  // namespace

GridReach reachOf(const gpu::VolumeOf<float>& grid) {
    GridReach reach{0, HUGE_VAL, -HUGE_VAL};
    const glm::ivec3 last = glm::ivec3(grid.columns, grid.rows, grid.slices) - 1;
    for (int index = 0; index < 8; ++index) {
        const gpu::Vec3 corner = grid.centerOf(last.x * (index & 1), last.y * (index >> 1 & 1), last.z * (index >> 2));
        reach = {std::max(reach.radiusMm, std::hypot(corner.x, corner.y)), std::min(reach.lowestMm, corner.z),
                 std::max(reach.highestMm, corner.z)};
    }
    return reach;
}

BeamLayout layOutBeam(const Scanner& scanner, const gpu::Volume& volume, Filter filter) {
    checkTrajectory(scanner.trajectory);
    const DetectorMap map(scanner);
    const Cells measured = cellsAlong(0, map, scanner);
    if (measured.firstMm >= 0 || measured.endMm <= 0) {
        throw InputError("the detector is offset so far that no ray passes the axis, and cannot be reconstructed");
    }
    // The filter spreads an offset detector's rows past its near side, and the backprojection needs that part too.
    const double reachMm = std::max(-measured.firstMm, measured.endMm);
    const Cells columns =
        measured.part(std::round(measured.indexAt(-reachMm) + 0.5), std::round(measured.indexAt(reachMm) + 0.5));
    const double nearness = scanner.beam == Beam::Cone ? 1 / scanner.sourceToAxisMm : 0;
    const double fieldRadiusMm = reachMm / std::hypot(1, reachMm * nearness);

    BeamLayout layout{.leftMm = measured.firstMm, .rightMm = measured.endMm, .sourceZMm = scanner.trajectory.startZMm};
    gpu::FdkSetup& setup = layout.setup;
    setup.grid = {volume.centerMm - gpu::Vec3(0, 0, layout.sourceZMm), volume.stepsMm, volume.columns, volume.rows,
                  volume.slices};
    const Cells allRows = cellsAlong(1, map, scanner);
    const Cells rows = rowsNeeded(allRows, setup.grid, fieldRadiusMm, nearness);
    if (!(columns.count <= mostPlaneColumns && columns.count * rows.count <= mostPlaneCells)) {
        throw InputError("the detector is tilted or curved too strongly for its number of cells to be reconstructed");
    }
    const auto single = [](double value) { return static_cast<float>(value); };
    setup.plane = {static_cast<int>(columns.count),
                   static_cast<int>(rows.count),
                   single(columns.indexAt(0)),
                   single(rows.indexAt(0)),
                   single(1 / columns.sizeMm()),
                   single(1 / rows.sizeMm()),
                   single(nearness),
                   single(fieldRadiusMm),
                   single(allRows.firstMm),
                   single(allRows.endMm)};
    setup.taps = tapsOf(filter, setup.plane.columns, columns.sizeMm());
    findSources(layout, map, columns, rows, scanner.detector.rows);
    return layout;
}

}  // namespace phantomscope::app
