#include "app/shapes/random_fill.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <random>
#include <unordered_map>

#include "app/base/errors.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/shapes/pick.h"
#include "gpu/math/voxels.h"

namespace phantomscope::app {
namespace {

/// Negative inside the solid, and never further from 0 than the point is from the surface.
double clearanceMm(const gpu::Model& model, const gpu::Solid& solid, const gpu::Vec3& pointMm) {
    const gpu::Vec3 local = (pointMm - solid.centerMm) * solid.axes;
    const gpu::Vec3& half = solid.halfAxesMm;
    const gpu::Vec3 q = local / half;
    const gpu::Vec3 beyond = glm::abs(local) - half;
    double clearance = std::max({beyond.x, beyond.y, beyond.z});
    switch (solid.kind) {
        case ShapeType::Ellipsoid:
            clearance = std::max(clearance, (glm::length(q) - 1) * std::min({half.x, half.y, half.z}));
            break;
        case ShapeType::Box:
            break;
        case ShapeType::Cylinder:
        case ShapeType::Cone: {
            const gpu::Taper taper = gpu::taperOf(solid);
            const double steepest = std::hypot(1 / std::min(half.x, half.y), taper.slope / half.z);
            clearance = std::max(clearance, (std::hypot(q.x, q.y) - taper.middle - taper.slope * q.z) / steepest);
            break;
        }
    }
    for (int index = solid.firstPlane; index < solid.endPlane; ++index) {
        clearance = std::max(clearance, glm::dot(model.planes[index].normal, local) - model.planes[index].offsetMm);
    }
    return clearance;
}

/// Solids sorted into cubes, so that a sphere is tried only against those near it.
class Obstacles {
public:
    /// No sphere that is asked about has a radius above `marginMm`.
    Obstacles(double cubeMm, double marginMm) : cubeMm_(cubeMm), marginMm_(marginMm) {}

    void add(gpu::Model one) {
        gpu::Solid& solid = model_.solids.emplace_back(one.solids.front());
        solid.firstPlane = static_cast<int>(model_.planes.size());
        model_.planes.insert(model_.planes.end(), one.planes.begin(), one.planes.end());
        solid.endPlane = static_cast<int>(model_.planes.size());

        const auto index = static_cast<int>(model_.solids.size() - 1);
        const gpu::Vec3 reach = gpu::reachOf(solid) + marginMm_;
        const gpu::Vec3 first = glm::floor((solid.centerMm - reach) / cubeMm_);
        const gpu::Vec3 span = glm::floor((solid.centerMm + reach) / cubeMm_) - first + 1.0;
        if (span.x * span.y * span.z > 512) {
            large_.push_back(index);
            return;
        }
        const glm::ivec3 count(span);
        for (int cube = 0; cube < count.x * count.y * count.z; ++cube) {
            const gpu::Vec3 step(cube % count.x, cube / count.x % count.y, cube / (count.x * count.y));
            cubes_[keyOf(first + step)].push_back(index);
        }
    }

    bool touch(const gpu::Vec3& centerMm, double radiusMm) const {
        const auto touches = [&](int index) { return clearanceMm(model_, model_.solids[index], centerMm) < radiusMm; };
        const auto near = cubes_.find(keyOf(glm::floor(centerMm / cubeMm_)));
        return (near != cubes_.end() && std::ranges::any_of(near->second, touches)) ||
               std::ranges::any_of(large_, touches);
    }

private:
    /// Distant cubes may share a key, which only costs time.
    static std::uint64_t keyOf(const gpu::Vec3& cube) {
        std::uint64_t key = 0;
        for (int axis = 0; axis < 3; ++axis) key = key * 1'000'003 + static_cast<std::int64_t>(cube[axis]);
        return key;
    }

    double cubeMm_;
    double marginMm_;
    gpu::Model model_;
    std::unordered_map<std::uint64_t, std::vector<int>> cubes_;
    std::vector<int> large_;
};

}  // namespace

Shapes randomFill(const Shape& ball, const Shape& container, const Shapes& others, const RandomFill& fill) {
    checkShapeCount(others.size() + fill.count);
    if (fill.leastRadiusMm > fill.greatestRadiusMm) throw InputError("the least radius is above the greatest");
    // The standard fixes this engine's numbers, but not those of its distributions.
    std::mt19937_64 engine(fill.seed);
    const auto uniform = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
    const auto within = [&](double limit) { return limit * (2 * uniform() - 1); };

    // Small spheres are the commonest, as in a foam. The large ones go in first, while there is room.
    std::vector<double> radii(fill.count);
    std::ranges::generate(radii,
                          [&] { return std::lerp(fill.leastRadiusMm, fill.greatestRadiusMm, std::pow(uniform(), 3)); });
    std::ranges::sort(radii, std::greater());

    Obstacles obstacles(std::max(2 * fill.greatestRadiusMm, sizeOf(container) / 20), fill.greatestRadiusMm);
    for (const Shape& other : others) {
        const bool surrounds = sizeOf(other) >= sizeOf(container) && holds(other, vectorOf(container.centerMm));
        if (other.enabled && !surrounds && other != container) obstacles.add(modelOf(other));
    }
    const gpu::Model inside = modelOf(container);
    const gpu::Solid& wall = inside.solids.front();
    Shapes copies;
    for (const double radius : radii) {
        const gpu::Vec3 room = wall.halfAxesMm - radius;
        gpu::Vec3 center;
        int tries = 0;
        do {
            if (++tries > 10'000) {
                throw InputError("only {} of the {} spheres fit; use fewer or smaller ones", copies.size(), fill.count);
            }
            center = wall.centerMm + wall.axes * gpu::Vec3{within(room.x), within(room.y), within(room.z)};
        } while (clearanceMm(inside, wall, center) > -radius || obstacles.touch(center, radius));
        Shape& copy = copies.emplace_back(ball);
        copy.centerMm = {center.x, center.y, center.z};
        copy.halfAxesMm = {radius, radius, radius};
        obstacles.add(modelOf(copy));
    }
    return copies;
}

}  // namespace phantomscope::app
