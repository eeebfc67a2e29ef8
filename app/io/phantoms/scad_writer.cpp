#include "app/base/errors.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"
#include "app/scene/transforms.h"
#include "gpu/convex_bodies.h"

#include <fmt/ranges.h>

namespace phantomscope::app {
namespace {

constexpr std::size_t mostScadShapes = 5000;
/// Anything thinner than this, in g/cm³, is left hollow.
constexpr double densestGas = 0.01;

/// OpenSCAD keeps the bytes of a string as they are, but for these.
std::string scadString(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return quoted + '"';
}

std::string scadSolidOf(const Shape& shape) {
    const std::string unit = shape.type == ShapeType::Ellipsoid ? "sphere(1);"
                             : shape.type == ShapeType::Box
                                 ? "cube(2, center = true);"
                                 : fmt::format("cylinder(h = 2, r1 = 1, r2 = {}, center = true);",
                                               traitsOf(shape.type).tapers ? shape.topScale : 1);
    std::string solid = fmt::format("scale([{}]) {}", fmt::join(shape.halfAxesMm, ", "), unit);
    for (const ClipPlane& plane : shape.clipPlanes) {
        const gpu::Vec3 normal = normalOf(plane);
        solid = fmt::format("clip([{}, {}, {}], {}, {}) {}", normal.x, normal.y, normal.z, plane[3],
                            2 * (glm::length(vectorOf(shape.halfAxesMm)) + std::abs(plane[3])), solid);
    }
    const auto [a, b, c] = shape.rotationDeg;
    if (shape.rotationDeg != Triple{})
        solid = fmt::format("rotate([{}, 0, 0]) rotate([0, {}, 0]) rotate([0, 0, {}]) {}", a, b, c, solid);
    return fmt::format("translate([{}]) {}", fmt::join(shape.centerMm, ", "), solid);
}

/// What lies in all of some shapes and in none of some others. It is uniform.
struct ScadPiece {
    std::vector<std::size_t> inside, outside;
    std::map<std::string, double> densities;  ///< By material.
};

/// Splits the pieces so far by each shape in turn.
std::vector<ScadPiece> scadPiecesOf(const Phantom& phantom) {
    const gpu::Model model = modelOf(phantom);
    std::vector<gpu::ConvexBody> bodies;
    bodies.reserve(model.solids.size());
    for (std::size_t index = 0; index < model.solids.size(); ++index) bodies.emplace_back(model, index);
    const gpu::Neighbours neighbours(bodies);
    std::vector<ScadPiece> pieces;
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const Shape& shape = phantom.shapes[index];
        std::vector<std::size_t> met = neighbours.earlierNear(index);
        std::erase_if(met, [&](std::size_t other) { return !shareVolume(bodies[other], bodies[index]); });
        const auto isMet = [&](std::size_t other) { return std::ranges::count(met, other) > 0; };
        const auto holdsIt = [&](std::size_t other) { return isMet(other) && encloses(bodies[other], bodies[index]); };
        const bool adds = phantom.overlap == Overlap::Add;
        for (std::size_t place = 0, count = pieces.size(); place < count; ++place) {
            if (!std::ranges::all_of(pieces[place].inside, isMet) ||
                std::ranges::any_of(pieces[place].outside, holdsIt))
                continue;
            ScadPiece both = pieces[place];
            pieces[place].outside.push_back(index);
            if (!adds) continue;
            std::erase_if(both.inside, holdsIt);
            std::erase_if(both.outside, std::not_fn(isMet));
            both.inside.push_back(index);
            both.densities[shape.material] = tidy(both.densities[shape.material] + shape.density, shape.density);
            pieces.push_back(std::move(both));
        }
        if (!adds || std::ranges::none_of(met, holdsIt))
            pieces.push_back({{index}, adds ? met : std::vector<std::size_t>(), {{shape.material, shape.density}}});
        if (pieces.size() > 2 * mostScadShapes)
            throw InputError("the shapes cut one another into more than {} pieces, which is the limit for OpenSCAD",
                             2 * mostScadShapes);
    }
    return pieces;
}

/// The pieces of one material at one density, under its description.
using ScadPart = std::pair<std::string, std::string>;

std::vector<ScadPart> scadPartsOf(const Phantom& phantom) {
    const auto callsOf = [](const std::vector<std::size_t>& shapes) {
        std::string calls;
        for (const std::size_t shape : shapes) calls += fmt::format(" shape_{}();", shape + 1);
        return calls;
    };
    std::vector<ScadPart> parts;
    for (const ScadPiece& piece : scadPiecesOf(phantom)) {
        std::vector<std::string> contents;
        for (const auto& [material, density] : piece.densities) {
            if (density >= densestGas) contents.push_back(fmt::format("{} at {} g/cm3", scadString(material), density));
        }
        if (contents.empty()) continue;
        const std::string description = fmt::to_string(fmt::join(contents, " and "));
        auto part = std::ranges::find(parts, description, &ScadPart::first);
        if (part == parts.end()) part = parts.insert(parts.end(), {description, {}});
        std::string solid = piece.inside.size() == 1 ? callsOf(piece.inside)
                                                     : fmt::format(" intersection() {{{} }}", callsOf(piece.inside));
        if (!piece.outside.empty()) solid = fmt::format(" difference() {{{}{} }}", solid, callsOf(piece.outside));
        part->second += " " + solid + "\n";
    }
    return parts;
}

}  // namespace

std::string scadText(const Phantom& phantom) {
    if (phantom.shapes.size() > mostScadShapes)
        throw InputError("the phantom has {} shapes, and the limit for OpenSCAD is {}", phantom.shapes.size(),
                         mostScadShapes);
    const std::vector<ScadPart> parts = scadPartsOf(phantom);
    if (parts.empty()) throw InputError("no shape is denser than a gas, so there is no solid to write");

    std::string text = fmt::format(R"(// {}, in millimetres. Each part is one material, with its inserts cut out.

// 0 is all the parts, and another number that part alone.
part = 0;
// The sides of a circle. A ball's volume is then within 0.35%.
$fn = 72;

module clip(normal, offset, reach) intersection() {{
  children();
  rotate([0, acos(normal.z), atan2(normal.y, normal.x)]) translate([-reach, -reach, offset - 2 * reach]) cube(2 * reach);
}}

)",
                                   scadString(phantom.name));
    for (std::size_t index = 0; index < phantom.shapes.size(); ++index)
        text += fmt::format("// {}\nmodule shape_{}() {}\n", scadString(phantom.shapes[index].name), index + 1,
                            scadSolidOf(phantom.shapes[index]));
    for (std::size_t index = 0; index < parts.size(); ++index) {
        text += fmt::format(
            "\n// Part {0}: {1}\nmodule part_{0}() {{\n{2}}}\nif (part == 0 || part == {0}) color(rands(0.3, 1, 3, "
            "{0}), {3}) part_{0}();\n",
            index + 1, parts[index].first, parts[index].second, index == 0 ? 0.3 : 1);
    }
    return text;
}

}  // namespace phantomscope::app
