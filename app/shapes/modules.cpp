#include "app/shapes/modules.h"

#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/transforms.h"
#include "app/shapes/names.h"
#include "app/shapes/pick.h"
#include "app/shapes/repeat.h"

namespace phantomscope::app {
namespace {

// Each module is drawn about the origin, for a body whose radius is this.
constexpr double drawnRadiusMm = 100;
constexpr double moduleHeightMm = 30;

Shape rodOf(std::string name, const Filling& filling, double diameterMm, double heightMm, const Triple& centerMm = {}) {
    return {.name = std::move(name),
            .type = ShapeType::Cylinder,
            .density = filling.density,
            .centerMm = centerMm,
            .halfAxesMm = {diameterMm / 2, diameterMm / 2, heightMm / 2},
            .material = filling.material};
}

Filling usualFilling(const std::string& material) {
    return {material, findMaterial(material).density.value_or(1)};
}

Triple placeAtAngle(double angleDeg, double radiusMm, double zMm = 0) {
    const gpu::Vec3 placeMm = tidy(rotationOf({0, 0, angleDeg})[0] * radiusMm);
    return {placeMm.x, placeMm.y, zMm};
}

void appendAll(Shapes& all, const Shapes& more) {
    all.insert(all.end(), more.begin(), more.end());
}

Shapes inGroup(Shapes shapes, std::string_view name) {
    enclose(shapes, {std::string(name)});
    return shapes;
}

Repeat repeatFrom(std::string_view name, RepeatKind kind, int count, const Shape& first) {
    Repeat repeat;
    repeat.group.name = name;
    repeat.group.repeat = kind;
    repeat.group.counts[0] = count;
    repeat.unit.push_back(first);
    return repeat;
}

Shapes rowOf(const std::string& name, const Shape& first, int count, const gpu::Vec3& stepMm, double lastSize = 1) {
    Repeat row = repeatFrom(name, RepeatKind::Row, count, first);
    row.stepsMm[0] = stepMm;
    row.lastSize = lastSize;
    return repeating({}, {}, 0, row).shapes;
}

Shapes ringOfMaterials() {
    Repeat ring = repeatFrom(moduleTitles[0], RepeatKind::Ring, 6, rodOf({}, {}, 16, 25));
    ring.radiusMm = 58;
    for (const char* material : {"air", "pmp", "ldpe", "pmma", "delrin", "ptfe"})
        ring.fillings.push_back(usualFilling(material));
    return repeating({}, {}, 0, ring).shapes;
}

/// Set n has bars and gaps of 5/n mm. `scale` is the one that they will be given, for their names.
Shapes barSets(std::span<const double> anglesDeg, double radiusMm, double lengthMm, double heightMm, double scale) {
    constexpr std::array counts{2, 3, 4, 4, 4, 5, 5, 5};
    Shapes bars;
    for (std::size_t set = 0; set < counts.size(); ++set) {
        const double periodMm = 10.0 / static_cast<double>(set + 1);
        const std::string name = fmt::format("{:.3g} lp/cm", 10 / periodMm / scale);
        const gpu::Vec3 stepMm = rotationOf({0, 0, anglesDeg[set]})[1] * periodMm;
        const Filling metal = usualFilling("aluminium");
        Shape first{.name = name + ", bar",
                    .type = ShapeType::Box,
                    .density = metal.density,
                    .centerMm = placeAtAngle(anglesDeg[set], radiusMm),
                    .halfAxesMm = {lengthMm / 2, periodMm / 4, heightMm / 2},
                    .rotationDeg = {0, 0, anglesDeg[set]},
                    .material = metal.material};
        move(first, stepMm * ((1 - counts.at(set)) / 2.0));
        appendAll(bars, rowOf(name, first, counts.at(set), stepMm));
    }
    return inGroup(std::move(bars), moduleTitles[1]);
}

/// A row of ever thinner rods for each contrast.
Shapes contrastRows(const Shape& body) {
    Shapes rods;
    double yMm = 39;
    for (const double percent : {2.0, 1.0, 0.5, 0.3}) {
        const Filling filling{body.material, tidy(body.density * (1 + percent / 100))};
        const Shape first = rodOf(fmt::format("{:g}% rod", percent), filling, 15, 25, {-55, yMm, 0});
        appendAll(rods, rowOf(fmt::format("{:g}% contrast", percent), first, 6, {22, 0, 0}, 1.0 / 6));
        yMm -= 26;
    }
    return inGroup(std::move(rods), moduleTitles[2]);
}

/// Four wires at 23° to the slice, whose length in a slice gives its thickness.
Shapes sliceRamps() {
    constexpr double slopeDeg = 23;
    Shape wire = rodOf("Ramp", usualFilling("titanium"), 0.5, 36 / std::cos(glm::radians(slopeDeg)), {38, 0, 0});
    wire.rotationDeg = {slopeDeg - 90, 0, 0};
    Repeat ring = repeatFrom(moduleTitles[3], RepeatKind::Ring, 4, wire);
    ring.group.turnsCopies = true;
    ring.radiusMm = 38;
    return repeating({}, {}, 0, ring).shapes;
}

Shapes beadHelix() {
    constexpr int count = 16;
    const Filling metal = usualFilling("steel");
    Shapes beads;
    for (int bead = 0; bead < count; ++bead) {
        // The first is larger, so that each can be told from the others.
        const double radiusMm = bead == 0 ? 2.5 : 1.5;
        beads.push_back({.name = fmt::format("Bead {}", bead + 1),
                         .density = metal.density,
                         .centerMm = placeAtAngle(360.0 * bead / count, 75, tidy(1.6 * bead - 12)),
                         .halfAxesMm = {radiusMm, radiusMm, radiusMm},
                         .material = metal.material});
    }
    return inGroup(std::move(beads), moduleTitles[4]);
}

Shapes drawnModule(Module module, const Shape& body, double scale) {
    switch (module) {
        case Module::Materials:
            return ringOfMaterials();
        case Module::LinePairs:
            return barSets(std::array{90.0, 45.0, 0.0, -45.0, -90.0, -135.0, 180.0, 135.0}, 50, 12, 10, scale);
        case Module::ContrastDetail:
            return contrastRows(body);
        case Module::SliceRamps:
            return sliceRamps();
        case Module::BeadHelix:
            break;
    }
    return beadHelix();
}

/// Shapes as tall as half the body, such as its shell, take no room from a module.
double freeHeightNear(const Shapes& shapes, const Shape& body, double nearZMm, double heightMm) {
    const double reachMm = reachOf(body, {0, 0, 1});
    const auto isFree = [&](double zMm) {
        return std::abs(zMm - body.centerMm[2]) + heightMm / 2 <= reachMm * 1.001 &&
               std::ranges::none_of(shapes, [&](const Shape& shape) {
                   const double ownMm = reachOf(shape, {0, 0, 1});
                   return shape.enabled && ownMm < reachMm / 2 &&
                          std::abs(shape.centerMm[2] - zMm) < 0.999 * (ownMm + heightMm / 2);
               });
    };
    if (isFree(nearZMm)) return nearZMm;
    for (int step = 0; step < 24; ++step) {
        const int slabs = step % 2 == 0 ? -step / 2 : (step + 1) / 2;
        if (const double zMm = body.centerMm[2] + slabs * heightMm; isFree(zMm)) return tidy(zMm, heightMm);
    }
    return body.centerMm[2];
}

}  // namespace

Shape waterBody() {
    return rodOf("Water body", {"water", 1}, 2 * drawnRadiusMm, 160);
}

std::optional<std::size_t> bodyOf(const Shapes& shapes) {
    const auto found =
        std::ranges::max_element(shapes, {}, [](const Shape& shape) { return shape.enabled ? sizeOf(shape) : 0; });
    return found != shapes.end() && found->enabled ? std::optional<std::size_t>(found - shapes.begin()) : std::nullopt;
}

std::size_t addModule(Phantom& phantom, Module module, double nearZMm) {
    Shapes& shapes = phantom.shapes;
    const std::optional<std::size_t> found = bodyOf(shapes);
    const Shape body = found ? shapes[*found] : shapes.emplace_back(waterBody());
    const double exact = std::min(reachOf(body, {1, 0, 0}), reachOf(body, {0, 1, 0})) / drawnRadiusMm;
    const double unit = std::pow(10, std::floor(std::log10(exact * 1.01)) - 1);
    const double factor = tidy(std::floor(exact / unit + 1e-6) * unit);
    const gpu::Vec3 placeMm(body.centerMm[0], body.centerMm[1],
                            freeHeightNear(shapes, body, nearZMm, factor * moduleHeightMm));

    ShapeEdit edit = ShapeEdit::inserting(shapes.size(), drawnModule(module, body, factor));
    Namer namer(shapes);
    GroupNamer(shapes).renew(edit.shapes, 0);
    for (Shape& shape : edit.shapes) {
        scale(shape, factor, {});
        move(shape, placeMm);
        shape.name = namer.unique(shape.name);
    }
    edit.check(shapes);
    edit.checkMaterials(phantom);
    const std::size_t first = shapes.size();
    edit.applyTo(shapes);
    return first;
}

Shapes qualityInserts() {
    Shapes rods, posts, faint;
    for (const auto& [name, angleDeg, material, density] : {std::tuple("Air", 90, "air", 0.0),
                                                            {"Air 2", -90, "air", 0},
                                                            {"PMP", -120, "pmp", 0},
                                                            {"LDPE", 180, "ldpe", 0},
                                                            {"Polystyrene", 120, "C8H8", 1.03},
                                                            {"Acrylic", 60, "C5H8O2", 1.18},
                                                            {"Delrin", 0, "CH2O", 1.42},
                                                            {"Teflon", -60, "C2F4", 2.2}})
        rods.push_back(rodOf(name, density > 0 ? Filling{material, density} : usualFilling(material), 12.2, 25,
                             placeAtAngle(angleDeg, 58.7)));
    for (const auto& [x, y] : {Pair{-25, -25}, Pair{25, -25}, Pair{25, 25}, Pair{-25, 25}})
        posts.push_back(rodOf(fmt::format("Post {}", posts.size() + 1),
                              posts.empty() ? Filling{"C2F4", 2.2} : usualFilling("air"), 3, 25, {x, y, 0}));
    for (const auto& [diameterMm, angleDeg] :
         {Pair{15, -87.4}, Pair{9, -69.1}, Pair{8, -52.7}, Pair{7, -38.5}, Pair{6, -25.1}, Pair{5, -12.9}})
        faint.push_back(rodOf(fmt::format("1% rod, {} mm", diameterMm), {"water", 1.01}, diameterMm, 35,
                              placeAtAngle(angleDeg, 50, -32.5)));
    Shapes bars = barSets(std::array{160.7, 129.6, 106.4, 86.0, 68.2, 50.0, 32.2, 15.7}, 47, 5, 4, 1);
    for (Shape& bar : bars) move(bar, {0, 0, 30});

    Shapes all;
    for (const Shapes& module :
         {inGroup(rods, "CT numbers"), inGroup(posts, "Geometry"), sliceRamps(), bars, inGroup(faint, "Low contrast")})
        appendAll(all, module);
    return all;
}

}  // namespace phantomscope::app
