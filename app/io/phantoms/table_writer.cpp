// A table of ellipsoids in the columns of MATLAB's phantom3d.
#include <cmath>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/phantoms/overlap_rules.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"

namespace phantomscope::app {
namespace {

/// The phi, theta and psi of Rz(phi) · Rx(theta) · Rz(psi).
Triple eulerAnglesOf(const gpu::Mat3& rotation) {
    const gpu::Vec3 third = rotation[2];
    const bool upright = std::hypot(third.x, third.y) < 1e-13;
    const double side = third.y > 0 ? -1 : 1;  // Of two solutions, the one with phi within 90°.
    const double phi = upright ? angleDegOf(rotation[0].x, rotation[0].y) : angleDegOf(-side * third.y, side * third.x);
    const gpu::Mat3 rest = aboutZ(-phi) * rotation;
    return {phi, angleDegOf(rest[2].z, -rest[2].y), angleDegOf(rest[0].x, -rest[1].x)};
}

std::array<double, 10> rowOf(const Shape& shape, Centers centers) {
    const gpu::Mat3 rotation = rotationOf(shape.rotationDeg);
    const gpu::Vec3 center = vectorOf(shape.centerMm);
    const gpu::Vec3 stored = centers == Centers::Turned ? tidy(center * rotation, 10 * glm::length(center)) : center;
    const Triple& half = shape.halfAxesMm;
    const Triple angles = eulerAnglesOf(rotation);
    return {shape.density, half[0], half[1], half[2], stored.x, stored.y, stored.z, angles[0], angles[1], angles[2]};
}

}  // namespace

std::string tableText(Phantom phantom, const PhantomRules& rules, bool commas, Notes& notes) {
    for (const Shape& shape : phantom.shapes) {
        if (shape.type == ShapeType::Ellipsoid && shape.clipPlanes.empty()) continue;
        throw InputError("a table holds only whole ellipsoids, and {:?} is a {}{}; switch it off, or use {}",
                         excerpt(shape.name), shape.clipPlanes.empty() ? "" : "clipped ",
                         lowerCase(traitsOf(shape.type).title), setting(Option::To, "forbild"));
    }
    phantom = withOverlap(
        std::move(phantom), Overlap::Add,
        diagnostic("and one replaces the other, while a table's densities add; use {}", setting(Option::To, "forbild")),
        notes);
    std::string text = fmt::format("# {}\n# name: {}\n{}\n", recordOf(rules), quotedName(phantom.name),
                                   commas ? "A,a,b,c,x0,y0,z0,phi,theta,psi,name" : "# A a b c x0 y0 z0 phi theta psi");
    for (const Shape& shape : phantom.shapes) {
        for (const double number : rowOf(intoFile(shape, rules), rules.centers.value())) {
            text += decimalOf(number) + (commas ? ',' : ' ');
        }
        text += fmt::format("{}{}\n", commas ? "" : "# ", quotedName(shape.name));
    }
    return text;
}

}  // namespace phantomscope::app
