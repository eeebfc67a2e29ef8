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

}  // namespace phantomscope::app
