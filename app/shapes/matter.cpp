#include "app/shapes/matter.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/base/text_parsing.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/transforms.h"
#include "app/shapes/pick.h"
#include "app/shapes/scan_notes.h"
#include "gpu/convex_bodies.h"
#include "gpu/math/solids.h"

namespace phantomscope::app {
namespace {

/// The water-equivalent density that the shape adds to.
double backgroundOfShape(const Scene& scene, std::size_t shape) {
    if (scene.phantom.overlap == Overlap::Replace) return 0;
    const gpu::Vec3 centerMm = vectorOf(scene.phantom.shapes[shape].centerMm);
    double sum = 0;
    for (const Shape& earlier : std::span(scene.phantom.shapes).first(shape)) {
        if (earlier.enabled && holds(earlier, centerMm))
            sum += earlier.density * waterEquivalentOf(earlier.material, scene);
    }
    return sum;
}

/// How far a material reaches along a ray, where its shapes' densities add.
double lengthWhereAny(std::vector<std::pair<double, double>> steps) {
    std::ranges::sort(steps);
    double lengthMm = 0, density = 0, largest = 0;
    for (std::size_t step = 0; step + 1 < steps.size(); ++step) {
        density += steps[step].second;
        largest = std::max(largest, std::abs(density));
        if (tidy(density, largest) != 0) lengthMm += steps[step + 1].first - steps[step].first;
    }
    return lengthMm;
}

}  // namespace

double huOfShape(const Scene& scene, std::size_t shape) {
    const Shape& own = scene.phantom.shapes[shape];
    return tidy(huOf(backgroundOfShape(scene, shape) + own.density * waterEquivalentOf(own.material, scene)), 1000);
}

double densityForHu(const Scene& scene, std::size_t shape, double hu) {
    const double wanted = densityOfHu(hu) - backgroundOfShape(scene, shape);
    return tidy(wanted / waterEquivalentOf(scene.phantom.shapes[shape].material, scene), 1);
}

std::string materialsAt(const Shapes& shapes, Overlap overlap, const gpu::Vec3& pointMm) {
    std::vector<std::string_view> names;
    for (const Shape& shape : shapes) {
        if (!shape.enabled || !holds(shape, pointMm)) continue;
        if (overlap == Overlap::Replace) names.clear();
        if (std::ranges::count(names, shape.material) == 0) names.push_back(shape.material);
    }
    return fmt::to_string(fmt::join(names, " + "));
}

void refuseNegativeMatter(const Scene& scene) {
    const Phantom& phantom = scene.phantom;
    const auto carves = [](const Shape& shape) { return shape.enabled && shape.density < 0; };
    if (!scene.exposure.hasSpectrum() || phantom.overlap != Overlap::Add ||
        std::ranges::none_of(phantom.shapes, carves))
        return;
    const gpu::Model model = modelOf(phantom);
    MaterialsInUse inUse(phantom.materials);
    std::vector<std::size_t> materials;
    std::vector<gpu::ConvexBody> bodies;
    for (const Shape& shape : phantom.shapes) {
        if (!shape.enabled) continue;
        materials.push_back(inUse.placeOf(shape.material));
        bodies.emplace_back(model, bodies.size());
    }
    const gpu::Neighbours neighbours(bodies);
    for (const gpu::Solid& solid : model.solids) {
        std::array<double, gpu::maxMaterials> sums{}, sizes{};
        std::array<std::size_t, gpu::maxMaterials> carvers{};
        for (const std::size_t other : neighbours.at(solid.centerMm)) {
            const gpu::Solid& around = model.solids[other];
            if (!gpu::contains(around, model.planes.data(), solid.centerMm)) continue;
            sums[materials[other]] += around.density;
            sizes[materials[other]] += std::abs(around.density);
            if (around.density < 0) carvers[materials[other]] = std::max(carvers[materials[other]], other);
        }
        for (std::size_t material = 0; material < inUse.all().size(); ++material) {
            if (sums[material] >= -1e-6 * sizes[material]) continue;
            throw InputError(
                "{:?} takes away more {} than there is, and leaves {:.4g} g/cm³. With a spectrum each material's "
                "densities sum on their own; give it the material that it lies in, or let later shapes replace",
                excerpt(namesOfSolids(phantom)[carvers[material]]), excerpt(inUse.all()[material].name),
                sums[material]);
        }
    }
}

std::vector<MaterialPath> pathsOf(const Phantom& phantom, const RaySum& sum) {
    MaterialsInUse inUse(phantom.materials);
    std::vector<MaterialPath> paths;
    std::vector<std::vector<std::pair<double, double>>> steps;
    for (const RaySum::Term& term : sum.terms) {
        const std::size_t place = inUse.placeOf(phantom.shapes[term.shape].material);
        if (place == paths.size()) paths.push_back({inUse.all()[place]});
        steps.resize(paths.size());
        paths[place].densityTimesMm += term.chordMm * term.density;
        paths[place].lengthMm += term.density != 0 ? term.chordMm : 0;
        steps[place].insert(steps[place].end(),
                            {{term.enterMm, term.density}, {term.enterMm + term.chordMm, -term.density}});
    }
    for (std::size_t place = 0; place < paths.size() && phantom.overlap == Overlap::Add; ++place)
        paths[place].lengthMm = lengthWhereAny(std::move(steps[place]));
    return paths;
}

Photons behind(Photons photons, std::span<const MaterialPath> paths) {
    for (const MaterialPath& path : paths)
        photons = behind(std::move(photons), path.material.composition, std::max(path.densityTimesMm, 0.0));
    return photons;
}

double attenuationOf(const XRayBeam& beam, std::span<const MaterialPath> paths) {
    if (paths.empty()) return 0;
    std::vector<double> exponents;
    for (const auto& [kev, weight] : beam.weights) {
        double& exponent = exponents.emplace_back(-std::log(weight));
        for (const MaterialPath& path : paths)
            exponent += attenuationPerMm(path.material.composition, path.densityTimesMm, kev);
    }
    const double least = std::ranges::min(exponents);
    double sum = 0;
    for (const double exponent : exponents) sum += std::exp(least - exponent);
    return least - std::log(sum);
}

}  // namespace phantomscope::app
