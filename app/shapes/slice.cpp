#include "app/shapes/slice.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "app/scene/scan_geometry.h"
#include "app/shapes/chord.h"
#include "app/shapes/edge_tracer.h"
#include "gpu/math/voxels.h"

namespace phantomscope::app {
namespace {

/// A solid that meets the plane, and how far up the plane it may lie.
struct Crossing {
    const gpu::Solid* solid;
    double bottomMm, topMm;
};

std::vector<Crossing> crossingsOf(const gpu::Model& model, const SlicePlane& plane) {
    const gpu::Mat3 world(1);
    std::vector<Crossing> crossings;
    for (const gpu::Solid& solid : model.solids) {
        if (std::abs(solid.centerMm[plane.normal] - plane.placeMm) > gpu::reachAlong(solid, world[plane.normal]))
            continue;
        const double reachMm = gpu::reachAlong(solid, world[plane.up()]);
        crossings.push_back({&solid, solid.centerMm[plane.up()] - reachMm, solid.centerMm[plane.up()] + reachMm});
    }
    return crossings;
}

}  // namespace

gpu::Vec3 SlicePlane::pointAt(double acrossMm, double upMm) const {
    gpu::Vec3 point(placeMm);
    point[across()] = acrossMm;
    point[up()] = upMm;
    return point;
}

std::vector<float> sliceOf(const gpu::Model& model, const SliceGrid& grid, const gpu::StopCheck& stop) {
    const std::vector<Crossing> crossings = crossingsOf(model, grid.plane);
    const double stepMm = grid.pixelMm / grid.samples;
    const int length = grid.columns * grid.samples;
    const auto sampleAt = [length](double place) { return static_cast<int>(std::clamp<double>(place, 0, length)); };
    std::vector<float> pixels(static_cast<std::size_t>(grid.columns) * grid.rows);
    // What is left of densities that cancel is 0, not their rounding.
    double dust = 0;
    for (const Crossing& crossing : crossings) {
        if (model.overlap == Overlap::Add) dust = std::max(dust, 1e-14 * std::abs(crossing.solid->density));
    }
    std::vector<double> line;
    std::vector<double> sums;
    for (int row = 0; row < grid.rows; ++row) {
        sums.assign(grid.columns, 0);
        for (int subRow = 0; subRow < grid.samples; ++subRow) {
            gpu::throwIfStopped(stop);
            // A line of samples is a ray, and each solid covers one run of it.
            const double upMm = grid.topMm - (row * grid.samples + subRow + 0.5) * stepMm;
            const Ray ray{grid.plane.pointAt(grid.leftMm + stepMm / 2, upMm), gpu::Mat3(1)[grid.plane.across()], true};
            line.assign(length, 0);
            for (const Crossing& crossing : crossings) {
                if (upMm < crossing.bottomMm || upMm > crossing.topMm) continue;
                const Chord chord = chordOf(*crossing.solid, model.planes.data(), ray);
                if (chord.lengthMm == 0) continue;
                const int end = sampleAt(std::floor(chord.leaveMm / stepMm) + 1);
                for (int sample = sampleAt(std::ceil(chord.enterMm / stepMm)); sample < end; ++sample) {
                    line[sample] = gpu::painted(line[sample], *crossing.solid, model.overlap);
                }
            }
            for (int subColumn = 0; subColumn < grid.samples; ++subColumn) {
                for (int column = 0; column < grid.columns; ++column) {
                    const double density = line[column * grid.samples + subColumn];
                    sums[column] += std::abs(density) > dust ? density : 0;
                }
            }
        }
        std::ranges::transform(sums, pixels.begin() + static_cast<std::ptrdiff_t>(row) * grid.columns,
                               [&](double sum) { return static_cast<float>(sum / (grid.samples * grid.samples)); });
    }
    return pixels;
}

GreyWindow rangeOfSlice(std::span<const float> values, const gpu::Model& model) {
    const auto [least, greatest] = std::ranges::minmax(values);
    if (!model.spectrum) return {least, greatest};
    const auto volumeOf = [](const gpu::Solid& solid) {
        return solid.density > 0.1 ? solid.halfAxesMm.x * solid.halfAxesMm.y * solid.halfAxesMm.z : 0;
    };
    const double body = model.solids.empty() ? 1 : std::ranges::max(model.solids, {}, volumeOf).density;
    return {least, std::max<double>(least, std::min<double>(greatest, 2.6 * std::max(body, 1.0)))};
}

std::vector<Polyline> outlineOf(const Shape& shape, const SlicePlane& plane) {
    const gpu::Model model = modelOf(shape);
    if (crossingsOf(model, plane).empty()) return {};
    const gpu::Solid& solid = model.solids.front();
    const gpu::Vec3 reach = 1.01 * gpu::reachOf(solid);
    const auto place = [&](int axis, double share) { return solid.centerMm[axis] + (2 * share - 1) * reach[axis]; };
    return traceEdge(
        [&](double across, double up) {
            return Pair{place(plane.across(), across), place(plane.up(), up)};
        },
        [&](const Pair& point) {
            return gpu::contains(solid, model.planes.data(), plane.pointAt(point[0], point[1]));
        });
}

std::optional<Extent> extentOf(const gpu::Model& model) {
    if (model.solids.empty()) return std::nullopt;
    Extent extent{model.solids.front().centerMm, model.solids.front().centerMm};
    for (const gpu::Solid& solid : model.solids) {
        const gpu::Vec3 reach = gpu::reachOf(solid);
        extent = {glm::min(extent.leastMm, solid.centerMm - reach), glm::max(extent.mostMm, solid.centerMm + reach)};
    }
    return extent;
}

}  // namespace phantomscope::app
