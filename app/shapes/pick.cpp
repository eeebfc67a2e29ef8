#include "app/shapes/pick.h"

#include <algorithm>
#include <cmath>

#include "app/scene/scan_geometry.h"
#include "app/shapes/chord.h"
#include "gpu/math/solids.h"

namespace phantomscope::app {
namespace {

/// No part of the shape is further from its centre.
double boundOf(const Shape& shape) {
    return glm::length(vectorOf(shape.halfAxesMm));
}

/// Sums or replaces. What is left of densities that cancel is 0, not their rounding.
class DensitySum {
public:
    explicit DensitySum(Overlap overlap) : overlap_(overlap) {}

    void include(double density) {
        sum_ = overlap_ == Overlap::Add ? sum_ + density : density;
        largest_ = overlap_ == Overlap::Add ? std::max(largest_, std::abs(density)) : 0;
    }

    double value() const { return std::abs(sum_) < 1e-14 * largest_ ? 0 : sum_; }

private:
    Overlap overlap_;
    double sum_ = 0;
    double largest_ = 0;
};

/// The shapes that have a rank, lowest first. Of equals, the later in the list lies on top.
template <class RankOf>
std::vector<std::size_t> ranked(const Shapes& shapes, RankOf rankOf) {
    std::vector<std::pair<double, std::size_t>> hits;
    for (std::size_t index = shapes.size(); index-- > 0;) {
        if (!shapes[index].enabled) continue;
        if (const std::optional<double> rank = rankOf(shapes[index])) hits.emplace_back(*rank, index);
    }
    std::stable_sort(hits.begin(), hits.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<std::size_t> indices(hits.size());
    std::ranges::transform(hits, indices.begin(), [](const auto& hit) { return hit.second; });
    return indices;
}

}  // namespace

double sizeOf(const Shape& shape) {
    return std::cbrt(shape.halfAxesMm[0] * shape.halfAxesMm[1] * shape.halfAxesMm[2]);
}

double reachOf(const Shape& shape, const gpu::Vec3& direction) {
    return gpu::reachAlong(solidOf(shape), direction);
}

bool holds(const Shape& shape, const gpu::Vec3& pointMm) {
    if (glm::distance(pointMm, vectorOf(shape.centerMm)) > boundOf(shape)) return false;
    const gpu::Model model = modelOf(shape);
    return gpu::contains(model.solids.front(), model.planes.data(), pointMm);
}

double densityAt(const Phantom& phantom, const gpu::Vec3& pointMm) {
    DensitySum sum(phantom.overlap);
    for (const Shape& shape : phantom.shapes) {
        if (shape.enabled && holds(shape, pointMm)) sum.include(shape.density);
    }
    return sum.value();
}

double densityAt(const gpu::Model& model, const gpu::Vec3& pointMm) {
    DensitySum sum(model.overlap);
    for (const gpu::Solid& solid : model.solids) {
        if (gpu::contains(solid, model.planes.data(), pointMm)) sum.include(solid.density);
    }
    return sum.value();
}

std::vector<std::size_t> shapesAlong(const Shapes& shapes, const Ray& ray, double slackMm) {
    return ranked(shapes, [&](const Shape& shape) -> std::optional<double> {
        const gpu::Vec3 toCenter = vectorOf(shape.centerMm) - ray.startMm;
        const double missMm = glm::length(glm::cross(toCenter, ray.direction));
        if (!(missMm <= std::max(boundOf(shape), slackMm))) return std::nullopt;
        const gpu::Model model = modelOf(shape);
        const Chord chord = chordOf(model.solids.front(), model.planes.data(), ray);
        if (chord.lengthMm > 0) return chord.leaveMm;
        const double aheadMm = glm::dot(toCenter, ray.direction);
        if (sizeOf(shape) < slackMm && missMm <= slackMm && (ray.bothWays || aheadMm > 0)) return aheadMm;
        return std::nullopt;
    });
}

std::vector<std::size_t> shapesAround(const Shapes& shapes, const gpu::Vec3& pointMm, double slackMm) {
    return ranked(shapes, [&](const Shape& shape) -> std::optional<double> {
        const bool near = glm::distance(pointMm, vectorOf(shape.centerMm)) <= slackMm && sizeOf(shape) < slackMm;
        return near || holds(shape, pointMm) ? std::optional(sizeOf(shape)) : std::nullopt;
    });
}

}  // namespace phantomscope::app
