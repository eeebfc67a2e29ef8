#include "app/scene/transforms.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"

namespace phantomscope::app {
namespace {

void place(Shape& shape, const gpu::Vec3& centerMm) {
    const double size = glm::length(centerMm) + glm::length(vectorOf(shape.centerMm));
    for (int axis = 0; axis < 3; ++axis) {
        if (centerMm[axis] != shape.centerMm[axis]) shape.centerMm[axis] = tidy(centerMm[axis], size);
    }
}

}  // namespace

double tidy(double value, double magnitude) {
    const double decimals = 13 - std::floor(std::log10(std::max(std::abs(value), std::abs(magnitude))));
    // Only these powers of ten are exact. Adding 0 turns -0 into 0.
    if (!(decimals >= 0 && decimals <= 22)) return value + 0.0;
    const double power = std::pow(10.0, decimals);
    return std::round(value * power) / power + 0.0;
}

gpu::Vec3 tidy(const gpu::Vec3& vector, double magnitude) {
    magnitude = std::max(magnitude, glm::length(vector));
    return {tidy(vector.x, magnitude), tidy(vector.y, magnitude), tidy(vector.z, magnitude)};
}

double angleDegOf(double x, double y) {
    const double angleDeg = tidy(glm::degrees(std::atan2(y, x)), 180);
    return angleDeg == -180 ? 180 : angleDeg;
}

Triple anglesOf(const gpu::Mat3& rotation) {
    const gpu::Vec3 third = rotation[2];
    const double a = std::hypot(third.y, third.z) < 1e-13 ? 0 : angleDegOf(third.z, -third.y);
    // The other two come from what is left, so they make up for an `a` that is ill-defined.
    const gpu::Mat3 rest = rotationOf({-a, 0, 0}) * rotation;
    return {a, angleDegOf(rest[2].z, rest[2].x), angleDegOf(rest[1].y, rest[0].y)};
}

gpu::Mat3 turnAbout(const gpu::Vec3& axis, double angleDeg) {
    return glm::mat3_cast(glm::angleAxis(glm::radians(angleDeg), axis));
}

void move(Shape& shape, const gpu::Vec3& byMm) {
    place(shape, vectorOf(shape.centerMm) + byMm);
}

void turn(Shape& shape, const gpu::Mat3& rotation, const gpu::Vec3& aboutMm) {
    if (rotation == gpu::Mat3(1)) return;
    place(shape, aboutMm + rotation * (vectorOf(shape.centerMm) - aboutMm));
    shape.rotationDeg = anglesOf(rotation * rotationOf(shape.rotationDeg));
}

void scale(Shape& shape, double factor, const gpu::Vec3& aboutMm) {
    if (factor == 1) return;
    place(shape, aboutMm + factor * (vectorOf(shape.centerMm) - aboutMm));
    for (double& mm : shape.halfAxesMm) mm = tidy(mm * factor, mm * factor);
    for (ClipPlane& plane : shape.clipPlanes) plane[3] *= factor;
}

void stretch(Shape& shape, int axis, double halfAxisMm) {
    const double factor = halfAxisMm / std::exchange(shape.halfAxesMm[axis], halfAxisMm);
    for (ClipPlane& plane : shape.clipPlanes) {
        if (factor == 1 || plane[axis] == 0) continue;
        gpu::Vec3 normal = normalOf(plane);
        normal[axis] /= factor;
        const double length = glm::length(normal);
        plane = {normal.x / length, normal.y / length, normal.z / length, plane[3] / length};
    }
}

void mirror(Shape& shape, int axis) {
    shape.motion.shiftMm[axis] = 0 - shape.motion.shiftMm[axis];
    // Mirroring the shape's own axis too keeps its frame right-handed, and negates the other two angles.
    const auto negate = [](double& value) { value = 0 - value; };
    negate(shape.centerMm[axis]);
    negate(shape.rotationDeg[(axis + 1) % 3]);
    negate(shape.rotationDeg[(axis + 2) % 3]);
    // A cone is not its own mirror image along its axis, so it is turned over instead.
    const bool turnOver = axis == 2 && traitsOf(shape.type).tapers;
    if (turnOver) shape.rotationDeg = anglesOf(rotationOf(shape.rotationDeg) * rotationOf({180, 0, 0}));
    for (ClipPlane& plane : shape.clipPlanes) negate(plane[turnOver ? 1 : axis]);
}

}  // namespace phantomscope::app
