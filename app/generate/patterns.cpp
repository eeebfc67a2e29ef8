#include "app/generate/patterns.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <unordered_map>

#include "app/errors.h"
#include "app/scene/scan_geometry.h"

namespace phantomscope::app {
namespace {

Shape& addCopy(Shapes& copies, const Shape& shape) {
    Shape& copy = copies.emplace_back(shape);
    copy.name += fmt::format(" {}", copies.size());
    return copy;
}

/// Spheres sorted into cubes as wide as the largest, so that one can touch only those in the 27 cubes around it.
class SphereGrid {
public:
    explicit SphereGrid(double cubeMm) : cubeMm_(cubeMm) {}

    bool addIfClear(const gpu::Vec3& centerMm, double radiusMm) {
        for (int near = 0; near < 27; ++near) {
            const glm::ivec3 step(near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1);
            const auto [first, end] = spheres_.equal_range(keyOf(centerMm, step));
            const auto touches = [&](const auto& entry) {
                return glm::distance(entry.second.first, centerMm) < entry.second.second + radiusMm;
            };
            if (std::any_of(first, end, touches)) return false;
        }
        spheres_.emplace(keyOf(centerMm, {}), std::pair(centerMm, radiusMm));
        return true;
    }

private:
    /// Distant cubes may share a key, which only costs time.
    std::uint64_t keyOf(const gpu::Vec3& pointMm, const glm::ivec3& step) const {
        std::uint64_t key = 0;
        for (int axis = 0; axis < 3; ++axis) {
            key = key * 1'000'003 + static_cast<std::int64_t>(std::floor(pointMm[axis] / cubeMm_)) + step[axis];
        }
        return key;
    }

    double cubeMm_;
    std::unordered_multimap<std::uint64_t, std::pair<gpu::Vec3, double>> spheres_;
};

}  // namespace

Shapes row(const Shape& shape, int count, const Triple& stepMm) {
    Shapes copies;
    for (int index = 0; index < count; ++index) {
        Triple& center = addCopy(copies, shape).centerMm;
        for (int axis = 0; axis < 3; ++axis) center[axis] += index * stepMm[axis];
    }
    return copies;
}

Shapes ring(const Shape& shape, int count) {
    Shapes copies;
    for (int index = 0; index < count; ++index) {
        const gpu::Vec3 center = rotationOf({0, 0, 360.0 * index / count}) * solidOf(shape).centerMm;
        addCopy(copies, shape).centerMm = {center.x, center.y, center.z};
    }
    return copies;
}

Shapes randomFill(const Shape& shape, const RandomFill& fill) {
    // The standard fixes this engine's numbers, but not those of its distributions.
    std::mt19937_64 engine(fill.seed);
    const auto uniform = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
    const auto within = [&](double limit) { return limit * (2 * uniform() - 1); };

    // Small spheres are the commonest, as in a foam. The large ones go in first, while there is room.
    std::vector<double> radii(fill.count);
    std::ranges::generate(radii,
                          [&] { return std::lerp(fill.leastRadiusMm, fill.greatestRadiusMm, std::pow(uniform(), 3)); });
    std::ranges::sort(radii, std::greater());

    SphereGrid grid(2 * fill.greatestRadiusMm);
    Shapes copies;
    for (const double radius : radii) {
        const double reach = fill.cylinderRadiusMm - radius;
        const double height = fill.cylinderHalfHeightMm - radius;
        gpu::Vec3 center;
        int tries = 0;
        do {
            if (++tries > 10'000 || height < 0) {
                throw InputError("only {} of the {} spheres fit; use fewer or smaller ones", copies.size(), fill.count);
            }
            center = {within(reach), within(reach), within(height)};
        } while (std::hypot(center.x, center.y) > reach || !grid.addIfClear(center, radius));
        Shape& copy = addCopy(copies, shape);
        copy.centerMm = {center.x, center.y, center.z};
        copy.halfAxesMm = {radius, radius, radius};
    }
    return copies;
}

}  // namespace phantomscope::app
