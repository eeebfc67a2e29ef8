#include "app/shapes/patterns.h"

#include <cmath>

#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/transforms.h"

namespace phantomscope::app {
namespace {

template <class Change>
Shapes repeat(const Shapes& group, std::size_t count, Change change) {
    checkShapeCount(count * group.size());
    Shapes copies;
    copies.reserve(count * group.size());
    for (int index = 0; index < static_cast<int>(count); ++index) {
        for (const Shape& shape : group) change(copies.emplace_back(shape), index);
    }
    return copies;
}

}  // namespace

Shapes grid(const Shapes& group, const std::array<int, 3>& counts, const Triple& spacingMm) {
    for (const int count : counts) checkShapeCount(count * group.size());
    return repeat(group, static_cast<std::size_t>(counts[0]) * counts[1] * counts[2], [&](Shape& copy, int index) {
        for (int axis = 0; axis < 3; index /= counts[axis++]) {
            copy.centerMm[axis] += index % counts[axis] * spacingMm[axis];
        }
    });
}

Shapes row(const Shapes& group, int count, const Triple& stepMm) {
    return repeat(group, count, [&](Shape& copy, int index) {
        for (int axis = 0; axis < 3; ++axis) copy.centerMm[axis] += index * stepMm[axis];
    });
}

Shapes ring(const Shapes& group, int count, int axis, bool turnCopies) {
    return repeat(group, count, [&](Shape& copy, int index) {
        Triple anglesDeg{};
        anglesDeg[axis] = 360.0 * index / count;
        const gpu::Mat3 rotation = rotationOf(anglesDeg);
        const gpu::Vec3 center = rotation * vectorOf(copy.centerMm);
        if (turnCopies) turn(copy, rotation, {});
        copy.centerMm = {center.x, center.y, center.z};
    });
}

void rampDensity(Shapes& copies, std::size_t groupSize, double first, double last) {
    if (first == 0 && last == 0) return;
    const std::size_t steps = std::max<std::size_t>(copies.size() / groupSize - 1, 1);
    for (std::size_t index = 0; index < copies.size(); ++index) {
        const std::size_t step = index / groupSize;
        const double added = std::lerp(first, last, static_cast<double>(step) / static_cast<double>(steps));
        double& density = copies[index].density;
        density = tidy(density + added, std::abs(density) + std::abs(added));
    }
}

}  // namespace phantomscope::app
