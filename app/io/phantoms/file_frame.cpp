#include "app/io/phantoms/file_frame.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "app/base/errors.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"

namespace phantomscope::app {
namespace {

void relabelAxes(Shape& shape, gpu::Vec3 (*relabel)(const gpu::Vec3&)) {
    const gpu::Mat3 change(relabel({1, 0, 0}), relabel({0, 1, 0}), relabel({0, 0, 1}));
    gpu::Mat3 rotation = change * rotationOf(shape.rotationDeg);
    shape.centerMm = asTriple(relabel(vectorOf(shape.centerMm)));
    // These have no special axis, so their own axes are relabelled too, and an unturned shape stays unturned.
    if (!traitsOf(shape.type).hasSpecialAxis) {
        rotation = rotation * glm::transpose(change);
        shape.halfAxesMm = asTriple(relabel(vectorOf(shape.halfAxesMm)));
        for (ClipPlane& plane : shape.clipPlanes) {
            std::ranges::copy(asTriple(relabel({plane[0], plane[1], plane[2]})), plane.begin());
        }
    }
    shape.rotationDeg = anglesOf(rotation);
}

void changeUnit(Shape& shape, double factor) {
    for (double& half : shape.halfAxesMm) half = tidy(half * factor);
    const double sizeMm = std::ranges::max(shape.halfAxesMm);
    shape.centerMm = asTriple(tidy(vectorOf(shape.centerMm) * factor, sizeMm));
    for (ClipPlane& plane : shape.clipPlanes) plane[3] = tidy(plane[3] * factor, sizeMm);
}

}  // namespace

gpu::Mat3 aboutX(double angleDeg) {
    return rotationOf({angleDeg, 0, 0});
}

gpu::Mat3 aboutY(double angleDeg) {
    return rotationOf({0, angleDeg, 0});
}

gpu::Mat3 aboutZ(double angleDeg) {
    return rotationOf({0, 0, angleDeg});
}

Shape intoScene(Shape shape, const PhantomRules& rules) {
    if (rules.axes == PhantomAxes::Rtk) relabelAxes(shape, fromRtk);
    changeUnit(shape, rules.scaleMm.value());
    checkValue(fieldOf(&Shape::density), Numbers{shape.density}, "the density");
    checkValue(fieldOf(&Shape::halfAxesMm), Numbers{shape.halfAxesMm.begin(), shape.halfAxesMm.end()},
               "after scaling, each half axis");
    checkValue(fieldOf(&Shape::centerMm), Numbers{shape.centerMm.begin(), shape.centerMm.end()},
               "after scaling, the centre");
    Numbers planes;
    for (const ClipPlane& plane : shape.clipPlanes) planes.insert(planes.end(), plane.begin(), plane.end());
    checkValue(fieldOf(&Shape::clipPlanes), std::move(planes), "the list of clip planes");
    return shape;
}

Shape intoFile(Shape shape, const PhantomRules& rules) {
    if (rules.axes == PhantomAxes::Rtk) relabelAxes(shape, toRtk);
    changeUnit(shape, 1 / rules.scaleMm.value());
    return shape;
}

void addShape(Phantom& phantom, Shape shape) {
    if (phantom.shapes.size() == maxShapes) throw InputError("there are more shapes than the limit of {}", maxShapes);
    if (shape.name.empty()) shape.name = fmt::format("{} {}", traitsOf(shape.type).title, phantom.shapes.size() + 1);
    phantom.shapes.push_back(std::move(shape));
}

}  // namespace phantomscope::app
