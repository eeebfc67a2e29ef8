// ASTRA's cone_vec, as text: the source, the detector's centre, and the steps to the next column and the next row.
#include <algorithm>
#include <cmath>

#include "app/exchange/frames.h"
#include "app/exchange/geometry_formats.h"
#include "app/exchange/number_rows.h"
#include "app/exchange/text.h"

namespace phantomscope::app {
namespace {

std::array<gpu::Vec3, 4> vectorsIn(const Row& row, CellReader& reader) {
    std::vector<double> n;
    for (const std::string_view cell : row.filled()) n.push_back(reader.numberOf(cell, row.line));
    if (n.size() != 12) {
        throw InputError("line {} has {} numbers, and a view of ASTRA's cone_vec has 12{}", row.line, n.size(),
                         n.size() == 13 ? "; its cyl_cone_vec is not supported" : "");
    }
    return {{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}, {n[9], n[10], n[11]}}};
}

}  // namespace

std::vector<gpu::Pose> readAstraVectors(const NumberRows& table, Scanner& scanner, Notes& notes) {
    std::vector<gpu::Pose> poses;
    CellReader reader;
    Pair cellMm{};
    for (const Row& row : table.rows) {
        const auto [source, center, u, v] = vectorsIn(row, reader);
        const Pair size{glm::length(u), glm::length(v)};
        if (poses.empty()) cellMm = size;
        // Both bounds are loose enough for steps of a quarter of a millimetre that were written with four decimals.
        if (!(std::abs(glm::dot(u, v)) < 5e-4 * size[0] * size[1])) {
            throw InputError("line {}: the steps u and v must have a length, and be perpendicular", row.line);
        }
        if (std::abs(size[0] / cellMm[0] - 1) > 5e-4 || std::abs(size[1] / cellMm[1] - 1) > 5e-4) {
            throw InputError(
                "line {}: the cells are {:.7g} × {:.7g}, and {:.7g} × {:.7g} in the first view; a scan "
                "has one cell size",
                row.line, size[0], size[1], cellMm[0], cellMm[1]);
        }
        const gpu::Vec3 right = u / size[0];
        poses.push_back({source, center, right, -glm::normalize(v - glm::dot(v, right) * right)});
    }
    scanner.beam = Beam::Cone;
    scanner.detector.curveRadiusMm = 0;
    scanner.detector.cellMm = {tidy(cellMm[0], 10 * cellMm[0]), tidy(cellMm[1], 10 * cellMm[1])};
    notes.push_back(
        fmt::format("the vectors set a flat detector with cells of {:.7g} × {:.7g} mm, and not their number", cellMm[0],
                    cellMm[1]));
    if (std::ranges::all_of(poses,
                            [](const gpu::Pose& pose) { return std::abs(glm::length(pose.sourceMm) - 1) < 1e-3; })) {
        notes.emplace_back(
            "every source is 1 mm from the origin; ASTRA's parallel3d_vec looks so, and is not supported");
    }
    return poses;
}

std::string astraText(const gpu::Detector& detector, std::span<const gpu::Pose> poses) {
    if (detector.beam == Beam::Parallel || detector.curveRadiusMm > 0) {
        throw InputError("ASTRA's cone_vec cannot hold a {}; use --to rtk-geometry",
                         detector.beam == Beam::Parallel ? "parallel beam" : "curved detector");
    }
    std::string text = fmt::format(
        "# astra.create_proj_geom('cone_vec', {}, {}, numpy.loadtxt(this_file, ndmin=2)), in mm\n"
        "# Sx Sy Sz Dx Dy Dz ux uy uz vx vy vz\n",
        detector.rows, detector.columns);
    for (const gpu::Pose& pose : poses) {
        // Adding 0 turns -0 into 0.
        for (const gpu::Vec3& vector : {pose.sourceMm, pose.detectorCenterMm, pose.right * detector.cellWidthMm,
                                        -pose.up * detector.cellHeightMm}) {
            text += fmt::format("{} {} {} ", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
        }
        text.back() = '\n';
    }
    return text;
}

}  // namespace phantomscope::app
