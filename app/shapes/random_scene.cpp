#include "app/shapes/random_scene.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "app/base/dice.h"
#include "app/base/errors.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"

namespace phantomscope::app {
namespace {

constexpr double greatestDensity = 2;

/// Toward 0, to three decimals. That keeps files readable, and hides the last bit of a maths library.
double shortened(double number) {
    return std::trunc(number * 1000) / 1000;
}

double shortBetween(Dice& dice, double least, double most) {
    return shortened(dice.between(least, most));
}

/// The radius of a ball about the shape's centre that holds it.
double reachMm(const Shape& shape) {
    switch (shape.type) {
        case ShapeType::Ellipsoid:
            return std::ranges::max(shape.halfAxesMm);
        case ShapeType::Box:
        case ShapeType::Cylinder:
        case ShapeType::Cone:
            break;
    }
    return glm::length(vectorOf(shape.halfAxesMm));
}

/// The default field of view has a radius of 98.6 mm, and at its rim reaches 71.5 mm up and down.
Shape randomBody(Dice& dice) {
    return {.name = "Body",
            .density = shortBetween(dice, 0.5, 1.2),
            .centerMm = {shortBetween(dice, -5, 5), shortBetween(dice, -5, 5), shortBetween(dice, -3, 3)},
            .halfAxesMm = {shortBetween(dice, 55, 90), shortBetween(dice, 55, 90), shortBetween(dice, 45, 68)},
            .rotationDeg = {0, 0, shortBetween(dice, 0, 180)}};
}

/// Inside the body, with no density yet. `greatestShare` is its reach, as a share of the body's least half axis.
Shape randomFeature(Dice& dice, const Shape& body, ShapeType type, double greatestShare) {
    Shape feature{.type = type, .halfAxesMm = {dice.between(0.25, 1), dice.between(0.25, 1), dice.between(0.25, 1)}};
    const double share = dice.onLogScale(greatestShare / 6, greatestShare);
    const double factor = share * std::ranges::min(body.halfAxesMm) / reachMm(feature);
    for (double& halfMm : feature.halfAxesMm) halfMm = shortened(halfMm * factor);
    // With the middle angle's sine uniform, every orientation is as likely as any other.
    feature.rotationDeg = {shortBetween(dice, -180, 180), shortened(glm::degrees(std::asin(dice.between(-1, 1)))),
                           shortBetween(dice, -180, 180)};
    if (traitsOf(type).tapers) feature.topScale = shortBetween(dice, 0, 0.7);

    gpu::Vec3 inBall;
    do {
        inBall = gpu::Vec3{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)};
    } while (glm::length(inBall) > 1);
    const gpu::Vec3 centerMm =
        vectorOf(body.centerMm) + rotationOf(body.rotationDeg) * ((0.98 - share) * inBall * vectorOf(body.halfAxesMm));
    feature.centerMm = {shortened(centerMm.x), shortened(centerMm.y), shortened(centerMm.z)};
    return feature;
}

/// From faint to all the contrast that the shapes near it leave room for. 0 if they leave next to none.
double randomDensity(Dice& dice, const Shape& feature, const Shapes& earlier) {
    double roomBelow = earlier.front().density;
    double roomAbove = greatestDensity - roomBelow;
    const double ownReachMm = reachMm(feature);
    for (const Shape& other : std::span(earlier).subspan(1)) {
        if (glm::distance(vectorOf(feature.centerMm), vectorOf(other.centerMm)) > ownReachMm + reachMm(other)) continue;
        (other.density < 0 ? roomBelow : roomAbove) -= std::abs(other.density);
    }
    const double share = dice.onLogScale(0.05, 1);
    return shortened(share * (dice.below(2) == 0 ? -std::max(roomBelow, 0.0) : std::max(roomAbove, 0.0)));
}

void drawMaterials(Dice& dice, Scene& scene, std::span<const std::string> names) {
    std::vector<Material> materials;
    for (const std::string& name : names) {
        if (!materials.emplace_back(findMaterial(name)).density)
            throw InputError("{:?} has no usual density, so it cannot be drawn", name.substr(0, 60));
    }
    for (Shape& shape : scene.phantom.shapes) {
        const bool isFirst = &shape == scene.phantom.shapes.data() || materials.size() == 1;
        const Material& drawn = materials[isFirst ? 0 : 1 + dice.below(materials.size() - 1)];
        shape.material = drawn.name;
        shape.density = drawn.density.value_or(0);
    }
    scene.phantom.overlap = Overlap::Replace;
    scene.exposure.spectrum.type = SpectrumType::Tube;
    checkMaterials(scene.phantom);
}

}  // namespace

Scene randomScene(std::int64_t seed, int shapes, std::span<const ShapeType> types,
                  std::span<const std::string> materials) {
    checkNumber(fieldOf(&Exposure::seed), static_cast<double>(seed), "the seed");
    if (shapes < 1 || shapes > maxRandomShapes) {
        throw InputError("a random scene has from 1 to {} shapes, not {}", maxRandomShapes, shapes);
    }
    if (types.empty()) throw InputError("a random scene needs at least one type of shape");

    Dice dice(seed);
    Scene scene{.phantom = {.name = fmt::format("Random {}", seed), .shapes = {randomBody(dice)}},
                .exposure = {.seed = seed}};
    Shapes& all = scene.phantom.shapes;
    // More features are smaller ones, so that they fill about the same share of the body.
    const double greatestShare = std::min(0.7, 1.4 / std::cbrt(shapes));
    while (std::ssize(all) < shapes) {
        Shape feature = randomFeature(dice, all.front(), types[dice.below(types.size())], greatestShare);
        feature.density = randomDensity(dice, feature, all);
        feature.name = fmt::format("{} {}", traitsOf(feature.type).title, all.size());
        if (feature.density != 0) all.push_back(std::move(feature));
    }
    if (!materials.empty()) drawMaterials(dice, scene, materials);
    return scene;
}

}  // namespace phantomscope::app
