// FORBILD text that RTK's reader, which searches for patterns, also gets right: a space before every name, no
// exponents, and no braces outside the shapes.
#include <cmath>

#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/phantoms/overlap_rules.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "gpu/convex_bodies.h"
#include "gpu/math/solids.h"

namespace phantomscope::app {
namespace {

using gpu::Vec3;

std::string item(std::string_view name, double value) {
    return fmt::format(" {}={}", name, decimalOf(value));
}

std::string item(std::string_view name, const Vec3& direction) {
    const Vec3 unit = tidy(direction);
    return fmt::format(" {}({},{},{})", name, decimalOf(unit.x), decimalOf(unit.y), decimalOf(unit.z));
}

std::string sizes(const Vec3& size) {
    return item("dx", size.x) + item("dy", size.y) + item("dz", size.z);
}

/// The world axis that a unit vector lies along, either way, or -1.
int axisAlong(const Vec3& direction) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::hypot(direction[(axis + 1) % 3], direction[(axis + 2) % 3]) < 1e-13) return axis;
    }
    return -1;
}

/// A block's type and sizes.
struct Form {
    std::string type;
    std::string items;
    bool needsFaces = false;  ///< It is only a bound, which the shape's faces must clip.
};

Form roundForm(const gpu::Solid& solid) {
    const int along = axisAlong(solid.axes[2]);
    // The types for one axis run up it, and RTK misplaces a cone whose axis is at or near -z.
    const bool reversed = along < 0 ? solid.axes[2].z < -0.99 : solid.axes[2][along] < 0;
    const std::string ending = along < 0 ? "" : fmt::format("_{}", "xyz"[along]);
    const std::string length =
        item("l", 2 * solid.halfAxesMm.z) + (along < 0 ? item("axis", solid.axes[2] * (reversed ? -1.0 : 1.0)) : "");
    const double radius = solid.halfAxesMm.x;
    if (gpu::taperOf(solid).slope == 0) return {"Cylinder" + ending, item("r", radius) + length};
    const double top = tidy(radius * solid.topScale);
    if (!reversed) return {"Cone" + ending, item("r1", radius) + item("r2", top) + length};
    // RTK fills a whole slab if r1 is 0.
    return {"Cone" + ending, item("r1", std::max(top, tidy(1e-9 * radius))) + item("r2", radius) + length};
}

Form formOf(const gpu::Solid& solid) {
    const Vec3 half = solid.halfAxesMm;
    const bool upright = axisAlong(solid.axes[0]) >= 0 && axisAlong(solid.axes[1]) >= 0;
    Vec3 reach;
    for (int axis = 0; axis < 3; ++axis) reach[axis] = tidy(gpu::reachAlong(solid, gpu::Mat3(1)[axis]));
    switch (solid.kind) {
        case ShapeType::Box:
            return {"Box", sizes(upright ? 2.0 * reach : tidy(2.02 * reach)), !upright};
        case ShapeType::Ellipsoid:
            if (half.x == half.y && half.y == half.z) return {"Sphere", item("r", half.x)};
            if (upright) return {"Ellipsoid", sizes(reach)};
            return {"Ellipsoid_free", sizes(half) + item("a_x", solid.axes[0]) + item("a_y", solid.axes[1])};
        case ShapeType::Cylinder:
        case ShapeType::Cone:
            break;
    }
    if (half.x == half.y) return roundForm(solid);
    if (gpu::taperOf(solid).slope != 0) {
        throw InputError("FORBILD's cones are round; make the first two half axes equal, or switch the shape off");
    }
    return {"Ellipt_Cyl", item("dx", half.x) + item("dy", half.y) + item("l", 2 * half.z) +
                              item("axis", solid.axes[2]) + item("a_x", solid.axes[0])};
}

std::string blockOf(const Shape& shape, bool& clippedBox) {
    const gpu::ConvexBody body(modelOf(shape), 0);
    const Form form = formOf(body.solid);
    const auto planes = std::span(body.faces).subspan(form.needsFaces ? 0 : body.ownFaces);
    if (const std::size_t limit = fieldOf(&Shape::clipPlanes).maxEntries; planes.size() > limit) {
        throw InputError("a turned box takes 6 clip planes in FORBILD, and with its own that passes the limit of {}",
                         limit);
    }
    clippedBox |= form.needsFaces;
    std::string clips;
    for (const gpu::Plane& plane : planes) {
        clips += fmt::format("{}<{}", item("r", plane.normal), decimalOf(tidy(plane.offsetMm, body.extentMm())));
    }
    return fmt::format("{{ {} [ {}:{}{}{}{}{} ]{} }}\n", quotedName(shape.name), form.type,
                       item("x", shape.centerMm[0]), item("y", shape.centerMm[1]), item("z", shape.centerMm[2]),
                       form.items, clips, item("rho", shape.density));
}

}  // namespace

std::string forbildText(Phantom phantom, const PhantomRules& rules, Notes& notes) {
    if (rules.overlap == ForbildOverlap::Last) {
        phantom = withOverlap(
            std::move(phantom), Overlap::Replace,
            diagnostic("and their densities add, which the rule that the last shape wins cannot hold; use {}",
                       setting(Option::ForbildOverlap, "rtk")),
            notes);
    } else {
        phantom = withOverlap(std::move(phantom), Overlap::Add,
                              diagnostic("and one replaces the other, which RTK's rule cannot hold; use {}",
                                         setting(Option::ForbildOverlap, "last")),
                              notes);
        toRtkDensities(phantom.shapes, notes);
    }
    std::string text = fmt::format("// {}\n// A FORBILD phantom: {}.\nText {}\nPhantom\n", recordOf(rules),
                                   describe(rules), quotedName(phantom.name));
    bool clippedBox = false;
    for (const Shape& shape : phantom.shapes) {
        text += located([&] { return fmt::format("the shape {:?}", excerpt(shape.name)); },
                        [&] { return blockOf(intoFile(shape, rules), clippedBox); });
    }
    if (clippedBox) notes.emplace_back("FORBILD cannot turn a box, so a turned one is a larger Box with 6 clip planes");
    return text;
}

}  // namespace phantomscope::app
