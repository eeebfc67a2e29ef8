// ASTRA's vector geometries, as text. A line has the source (in parallel3d_vec, the ray), the detector's centre, and
// the steps to the next column and the next row. cyl_cone_vec adds the detector's radius.
#include <algorithm>
#include <cmath>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/tables/number_rows.h"

namespace phantomscope::app {
namespace {

struct AstraView {
    int line = 0;
    gpu::Vec3 source, center, u, v;
    double radius = 0;
};

std::vector<AstraView> astraViewsIn(const NumberRows& table, double unitMm) {
    const bool curved = table.rows.front().filled().size() == 13;
    std::vector<AstraView> views;
    CellReader reader;
    for (const Row& row : table.rows) {
        std::vector<double> n;
        for (const std::string_view cell : row.filled()) n.push_back(reader.numberOf(cell, row.line) * unitMm);
        if (n.size() != (curved ? 13 : 12)) {
            throw InputError("line {} has {} numbers, and a view of ASTRA's {}", row.line, n.size(),
                             curved ? "cyl_cone_vec has 13" : "cone_vec or parallel3d_vec has 12");
        }
        views.push_back({row.line,
                         {n[0], n[1], n[2]},
                         {n[3], n[4], n[5]},
                         {n[6], n[7], n[8]},
                         {n[9], n[10], n[11]},
                         curved ? n[12] : 0});
        // A column of view numbers also makes 13, and then the last column changes or holds zeros.
        if (curved && !(n[12] > 10 * glm::length(views.back().u) && n[12] == views.front().radius)) {
            throw InputError(
                "line {}: the 13th number is cyl_cone_vec's radius, which must be the same in every view "
                "and above ten cells; delete any column of view numbers",
                row.line);
        }
    }
    return views;
}

/// A header must give the vectors in ASTRA's order, since they are read by position.
void checkAstraHeader(const NumberRows& table) {
    constexpr std::array<std::string_view, 4> initials{"sr", "dc", "u", "v"};
    for (const Row& row : table.above) {
        const auto cells = row.cells.empty() ? wordsOf(row.comment, " \t,;") : row.filled();
        const auto namesComponent = [](std::string_view cell) {
            const std::string name = lowerCase(Heading(cell).name);
            return name.ends_with('x') || name.ends_with('y') || name.ends_with('z');
        };
        if (cells.size() < 12 || (row.separator == ' ' && std::ranges::count_if(cells, namesComponent) < 9)) continue;
        for (std::size_t index = 0; index < 12 && !row.isDecoration(); ++index) {
            const std::string name = lowerCase(Heading(cells[index]).name);
            const std::size_t vector = index / 3;
            const bool fits = name.size() > 1 && name.back() == "xyz"[index % 3] &&
                              (vector < 2 ? initials.at(vector).find(name.front()) != std::string_view::npos
                                          : name.find(initials.at(vector)) != std::string::npos);
            if (fits || unitNamed(cells[index])) continue;
            throw InputError(
                "line {}: the column {:?} is not understood; ASTRA's are Sx Sy Sz Dx Dy Dz ux uy uz vx vy "
                "vz, in that order",
                row.line, excerpt(cells[index]));
        }
    }
}

double astraUnitMm(const NumberRows& table) {
    std::vector<Unit> units = table.statedUnits(Dimension::Length);
    for (const Row& row : table.above) {
        for (const std::string& cell : row.filled().size() >= 12 ? row.cells : std::vector<std::string>()) {
            const std::optional<Unit> unit = unitNamed(unitNamed(cell) ? cell : Heading(cell).unitText);
            if (unit && unit->dimension == Dimension::Length && std::ranges::count(units, *unit) == 0) {
                units.push_back(*unit);
            }
        }
    }
    if (units.size() > 1) {
        throw InputError("the text above the vectors speaks of both {} and {}; use one unit", units[0].name,
                         units[1].name);
    }
    return units.empty() ? 1 : units.front().size;
}

/// The beam of the one geometry that a title or a comment names.
std::optional<Beam> beamNamedIn(const NumberRows& table) {
    bool parallel = false;
    bool cone = false;
    for (const Row& row : table.above) {
        const std::string text = lowerCase(row.text());
        parallel |= text.find("parallel3d") != std::string::npos || text.find("rayx") != std::string::npos;
        cone |= text.find("cone_vec") != std::string::npos || text.find("srcx") != std::string::npos;
    }
    return parallel == cone ? std::nullopt : std::optional(cone ? Beam::Cone : Beam::Parallel);
}

/// Whether the first vector has a direction's length, or would put the source all but on the detector.
bool mayBeRay(const AstraView& view, double unitMm) {
    const double length = glm::length(view.source) / unitMm;
    const double cell = std::max(glm::length(view.u), glm::length(view.v));
    const bool throughOrigin =
        std::abs(glm::dot(view.center, view.source)) <= 1e-3 * glm::dot(view.source, view.source);
    return std::abs(length - 1) < 1e-3 || glm::distance(view.source, view.center) < 20 * cell ||
           (throughOrigin && length <= 10);
}

Beam beamOfVectors(const NumberRows& table, const std::vector<AstraView>& views, double unitMm, Beam ofScene,
                   std::optional<Beam> asked) {
    if (views.front().radius > 0) return Beam::Cone;
    if (const std::optional<Beam> named = beamNamedIn(table)) return *named;
    if (asked) return *asked;
    if (!std::ranges::all_of(views, [&](const AstraView& view) { return mayBeRay(view, unitMm); })) return Beam::Cone;
    if (ofScene == Beam::Parallel) return Beam::Parallel;
    throw InputError(
        "the first vector would put the source only {:.3g} mm from the origin, so it may be the ray of "
        "ASTRA's parallel3d_vec; say which with {}",
        glm::length(views.front().source), assigning("scanner.beam", "parallel", "cone"));
}

Pair cellSizeOf(const std::vector<AstraView>& views) {
    const Pair cellMm{glm::length(views.front().u), glm::length(views.front().v)};
    for (const AstraView& view : views) {
        const Pair size{glm::length(view.u), glm::length(view.v)};
        // Both bounds are loose enough for steps of a quarter of a millimetre that were written with four decimals.
        if (!(std::abs(glm::dot(view.u, view.v)) < 5e-4 * size[0] * size[1])) {
            throw InputError("line {}: the steps u and v must have a length, and be perpendicular", view.line);
        }
        if (std::abs(size[0] / cellMm[0] - 1) > 5e-4 || std::abs(size[1] / cellMm[1] - 1) > 5e-4) {
            throw InputError(
                "line {}: the cells are {:.7g} × {:.7g}, and {:.7g} × {:.7g} in the first view; a scan "
                "has one cell size",
                view.line, size[0], size[1], cellMm[0], cellMm[1]);
        }
    }
    return {tidy(cellMm[0], 10 * cellMm[0]), tidy(cellMm[1], 10 * cellMm[1])};
}

/// ASTRA bends a cylinder toward the source. We bend it toward right × up.
bool bendsTowardSource(const gpu::Pose& pose) {
    return glm::dot(glm::cross(pose.right, pose.up), pose.sourceMm - pose.detectorCenterMm) > 0;
}

}  // namespace

std::vector<gpu::Pose> readAstraVectors(const NumberRows& table, const GeometryOptions& options, Scanner& scanner,
                                        Notes& notes) {
    checkAstraHeader(table);
    const double unitMm = astraUnitMm(table);
    const std::vector<AstraView> views = astraViewsIn(table, unitMm);
    const Pair cellMm = scanner.detector.cellMm = cellSizeOf(views);
    const double radiusMm = scanner.detector.curveRadiusMm = views.front().radius;
    scanner.beam = beamOfVectors(table, views, unitMm, scanner.beam, options.beam);
    // ASTRA's own rays point from the detector to the source. A line integral is the same either way.
    const double raySign = glm::dot(views.front().center, views.front().source) > 1e-6 ? 1 : -1;

    std::vector<gpu::Pose> poses;
    bool reversed = false;
    for (const AstraView& view : views) {
        const gpu::Vec3 right = glm::normalize(view.u);
        gpu::Pose& pose = poses.emplace_back(
            gpu::Pose{view.source, view.center, right, -glm::normalize(view.v - glm::dot(view.v, right) * right)});
        if (scanner.beam == Beam::Parallel) {
            if (!(glm::length(view.source) > 1e-100)) throw InputError("line {}: the ray has no length", view.line);
            pose.direction = raySign * glm::normalize(std::exchange(pose.sourceMm, gpu::Vec3(0)));
        }
        if (radiusMm == 0) continue;
        if (poses.size() == 1) reversed = !bendsTowardSource(pose);
        if (reversed) pose.up = -pose.up;
        if (!bendsTowardSource(pose)) {
            throw InputError(
                "line {}: the source sees this curved detector edge-on, or from the other side than in "
                "the first view; check the signs of u and v",
                view.line);
        }
    }
    if (reversed && options.ordersStack) {
        throw InputError(
            "our rows run from the top of a curved detector, against this file's v, so ASTRA's stack would give a "
            "mirrored volume; negate v (the 10th to 12th numbers), and reverse the rows of a stack that ASTRA made");
    }
    notes.push_back(fmt::format("the vectors set a {} detector with cells of {:.7g} × {:.7g} mm, and not their number",
                                radiusMm > 0 ? "curved" : "flat", cellMm[0], cellMm[1]));
    if (reversed) {
        notes.emplace_back(
            "our rows run from the top of this curved detector, against v, so our row 0 is ASTRA's last");
    }
    return poses;
}

std::string_view astraNameOf(Beam beam, double curveRadiusMm) {
    return beam == Beam::Parallel ? "parallel3d_vec" : curveRadiusMm > 0 ? "cyl_cone_vec" : "cone_vec";
}

std::string astraText(const gpu::Detector& detector, std::span<const gpu::Pose> poses) {
    const bool parallel = detector.beam == Beam::Parallel;
    const bool curved = detector.curveRadiusMm > 0;
    if (parallel && curved) {
        throw InputError("ASTRA's parallel beam needs a flat detector; take away the curve radius");
    }
    if (curved && !std::ranges::all_of(poses, bendsTowardSource)) {
        throw InputError("ASTRA cannot hold a detector that is edge-on to the source, or curves away from it; turn it");
    }
    std::string text = fmt::format(
        "# astra.create_proj_geom('{}', {}, {}, numpy.loadtxt(this_file, ndmin=2)), in mm\n"
        "# {} Dx Dy Dz ux uy uz vx vy vz{}\n",
        astraNameOf(detector.beam, detector.curveRadiusMm), detector.rows, detector.columns,
        parallel ? "Rx Ry Rz" : "Sx Sy Sz", curved ? " radius" : "");
    for (const gpu::Pose& pose : poses) {
        // Adding 0 turns -0 into 0.
        for (const gpu::Vec3& vector : {parallel ? -pose.direction : pose.sourceMm, pose.detectorCenterMm,
                                        pose.right * detector.cellWidthMm, -pose.up * detector.cellHeightMm}) {
            text += fmt::format("{} {} {} ", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
        }
        if (curved) text += fmt::format("{} ", detector.curveRadiusMm);
        text.back() = '\n';
    }
    return text;
}

}  // namespace phantomscope::app
