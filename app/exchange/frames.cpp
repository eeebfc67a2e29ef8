#include "app/exchange/frames.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "app/errors.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"

namespace phantomscope::app {
namespace {

void turn(Shape& shape, gpu::Vec3 (*relabel)(const gpu::Vec3&)) {
    const gpu::Mat3 change(relabel({1, 0, 0}), relabel({0, 1, 0}), relabel({0, 0, 1}));
    gpu::Mat3 rotation = change * rotationOf(shape.rotationDeg);
    shape.centerMm = asTriple(relabel(asVector(shape.centerMm)));
    // These have no special axis, so their own axes are relabelled too, and an unturned shape stays unturned.
    if (shape.type == ShapeType::Ellipsoid || shape.type == ShapeType::Box) {
        rotation = rotation * glm::transpose(change);
        shape.halfAxesMm = asTriple(relabel(asVector(shape.halfAxesMm)));
        for (ClipPlane& plane : shape.clipPlanes) {
            std::ranges::copy(asTriple(relabel({plane[0], plane[1], plane[2]})), plane.begin());
        }
    }
    shape.rotationDeg = anglesOf(rotation);
}

void scale(Shape& shape, double factor) {
    for (double& half : shape.halfAxesMm) half = tidy(half * factor);
    const double sizeMm = std::ranges::max(shape.halfAxesMm);
    shape.centerMm = asTriple(tidy(asVector(shape.centerMm) * factor, sizeMm));
    for (ClipPlane& plane : shape.clipPlanes) plane[3] = tidy(plane[3] * factor, sizeMm);
}

void check(std::string_view key, Numbers numbers, std::string_view subject) {
    checkValue(*findField(Section::Shape, key), std::move(numbers), subject);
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

gpu::Mat3 aboutX(double angleDeg) {
    return rotationOf({angleDeg, 0, 0});
}

gpu::Mat3 aboutY(double angleDeg) {
    return rotationOf({0, angleDeg, 0});
}

gpu::Mat3 aboutZ(double angleDeg) {
    return rotationOf({0, 0, angleDeg});
}

Triple anglesOf(const gpu::Mat3& rotation) {
    const gpu::Vec3 third = rotation[2];
    const double a = std::hypot(third.y, third.z) < 1e-13 ? 0 : angleDegOf(third.z, -third.y);
    // The other two come from what is left, so they make up for an `a` that is ill-defined.
    const gpu::Mat3 rest = aboutX(-a) * rotation;
    return {a, angleDegOf(rest[2].z, rest[2].x), angleDegOf(rest[1].y, rest[0].y)};
}

Shape intoScene(Shape shape, const PhantomRules& rules) {
    if (rules.axes == PhantomAxes::Rtk) turn(shape, fromRtk);
    scale(shape, rules.scaleMm.value());
    check("density", {shape.density}, "the density");
    check("half_axes_mm", {shape.halfAxesMm.begin(), shape.halfAxesMm.end()}, "after scaling, each half axis");
    check("center_mm", {shape.centerMm.begin(), shape.centerMm.end()}, "after scaling, the centre");
    Numbers planes;
    for (const ClipPlane& plane : shape.clipPlanes) planes.insert(planes.end(), plane.begin(), plane.end());
    check("clip_planes", std::move(planes), "the list of clip planes");
    return shape;
}

Shape intoFile(Shape shape, const PhantomRules& rules) {
    if (rules.axes == PhantomAxes::Rtk) turn(shape, toRtk);
    scale(shape, 1 / rules.scaleMm.value());
    return shape;
}

void addShape(Phantom& phantom, Shape shape) {
    if (phantom.shapes.size() == maxShapes) throw InputError("there are more shapes than the limit of {}", maxShapes);
    if (shape.name.empty()) shape.name = fmt::format("{} {}", titleOf(shape.type), phantom.shapes.size() + 1);
    phantom.shapes.push_back(std::move(shape));
}

}  // namespace phantomscope::app
