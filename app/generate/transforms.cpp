#include "app/generate/transforms.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "app/scene/scan_geometry.h"

namespace phantomscope::app {
namespace {

void place(Shape& shape, const gpu::Vec3& centerMm) {
    const double size = glm::length(centerMm) + glm::length(vectorOf(shape.centerMm));
    for (int axis = 0; axis < 3; ++axis) {
        if (centerMm[axis] != shape.centerMm[axis]) shape.centerMm[axis] = tidy(centerMm[axis], size);
    }
}

}  // namespace

double tidy(double value, double size) {
    if (!(size > 1e-9 && size < 1e12)) return value;
    const double perUnit = std::pow(10, 12 - std::ceil(std::log10(size)));
    return std::round(value * perUnit) / perUnit + 0.0;
}

Triple anglesOf(const gpu::Mat3& rotation) {
    // GLM indexes the column first. With b at ±90°, a and c turn about the same line, and a takes it all.
    const gpu::Mat3& r = rotation;
    const double cosB = std::hypot(r[0][0], r[1][0]);
    const bool locked = cosB < 1e-9;
    const double a = locked ? std::atan2(r[1][2], r[1][1]) : std::atan2(-r[2][1], r[2][2]);
    const double c = locked ? 0 : std::atan2(-r[1][0], r[0][0]);
    const auto degrees = [](double radians) { return tidy(glm::degrees(radians), 180); };
    return {degrees(a), degrees(std::atan2(r[2][0], cosB)), degrees(c)};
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
    // Mirroring the shape's own axis too keeps its frame right-handed, and negates the other two angles.
    const auto negate = [](double& value) { value = 0 - value; };
    negate(shape.centerMm[axis]);
    negate(shape.rotationDeg[(axis + 1) % 3]);
    negate(shape.rotationDeg[(axis + 2) % 3]);
    // A cone is not its own mirror image along its axis, so it is turned over instead.
    const bool turnOver = axis == 2 && shape.type == ShapeType::Cone;
    if (turnOver) shape.rotationDeg = anglesOf(rotationOf(shape.rotationDeg) * rotationOf({180, 0, 0}));
    for (ClipPlane& plane : shape.clipPlanes) negate(plane[turnOver ? 1 : axis]);
}

}  // namespace phantomscope::app
