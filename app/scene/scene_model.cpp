#include "app/scene/scene_model.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <tuple>

#include "app/base/errors.h"
#include "app/base/recent_results.h"
#include "app/physics/few_energies.h"
#include "app/scene/scan_geometry.h"
#include "gpu/math/energy_nodes.h"

namespace phantomscope::app {
namespace {

gpu::Motion motionOf(const Motion& motion, int views) {
    return {vectorOf(motion.shiftMm), vectorOf(motion.swell), glm::radians(360 * motion.cycles) / views,
            glm::radians(motion.phaseDeg)};
}

/// Bounds each material's line integral. They are powers of two, so that most edits keep the same spectrum.
std::vector<double> thickestPathsOf(const gpu::Model& model, std::size_t materials) {
    std::vector<double> sums(materials), densest(materials);
    gpu::Vec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (const gpu::Solid& solid : model.solids) {
        const gpu::Vec3 halfMm = solid.halfAxesMm * (solid.motion < 0 ? 1.0 : 2.0);
        const double reachMm =
            solid.kind == ShapeType::Ellipsoid ? std::max({halfMm.x, halfMm.y, halfMm.z}) : glm::length(halfMm);
        sums[solid.material] += 2 * reachMm * std::abs(solid.density);
        densest[solid.material] = std::max(densest[solid.material], std::abs(solid.density));
        low = glm::min(low, solid.centerMm - reachMm);
        high = glm::max(high, solid.centerMm + reachMm);
    }
    for (std::size_t material = 0; material < materials; ++material) {
        const double mm =
            sums[material] > 0 ? std::min(sums[material], glm::distance(low, high) * densest[material]) : 0;
        sums[material] = std::exp2(std::ceil(std::log2(std::clamp(mm, 1.0, 1e9))));
    }
    return sums;
}

gpu::EnergyTable energyTableOf(const Photons& weights, bool isIntegrating, std::span<const Attenuator> materials) {
    gpu::EnergyTable table;
    const double meanKev = meanKevOf(weights);
    for (const auto& [kev, weight] : weights) {
        table.signalWeights.push_back(weight);
        if (isIntegrating) table.varianceWeights.push_back(weight * kev / meanKev);
    }
    for (const Attenuator& material : materials) {
        for (const PhotonBin& bin : weights) table.perMm.push_back(material.perMm(bin.kev));
    }
    return table;
}

gpu::Spectrum makeSpectrum(const XRayBeam& beam, const std::vector<Composition>& compositions,
                           const std::vector<double>& thickestMm) {
    std::vector<Attenuator> materials;
    std::vector<double> edgesKev;
    for (const Composition& composition : compositions) {
        const double density = 1 / waterEquivalent(composition, beam.referenceKev);
        materials.push_back(
            {[&composition, density](double kev) { return attenuationPerMm(composition, density, kev); },
             thickestMm[materials.size()]});
        std::ranges::copy(absorptionEdgesKev(composition), std::back_inserter(edgesKev));
    }
    const Photons few = fewEnergiesOf(beam.weights, std::move(edgesKev), materials, beam.law, gpu::nodesPerGroup);
    gpu::Spectrum spectrum{.whole = energyTableOf(beam.weights, beam.isIntegrating, materials),
                           .few = energyTableOf(few, beam.isIntegrating, materials),
                           .law = beam.law};
    for (const PhotonBin& bin : beam.weights)
        spectrum.waterPerMm.push_back(attenuationPerMm(waterComposition(), 1, bin.kev));
    return spectrum;
}

void addSpectrum(gpu::Model& model, const Phantom& phantom, const std::shared_ptr<const XRayBeam>& beam) {
    MaterialsInUse inUse(phantom.materials);
    std::vector<Composition> compositions;
    std::vector<double> equivalents;
    auto solid = model.solids.begin();
    for (const Shape& shape : phantom.shapes) {
        if (!shape.enabled) continue;
        const std::size_t place = inUse.placeOf(shape.material);
        if (place == compositions.size())
            equivalents.push_back(
                waterEquivalent(compositions.emplace_back(inUse.all()[place].composition), beam->referenceKev));
        solid->material = static_cast<std::uint8_t>(place);
        solid++->density *= equivalents[place];
    }
    if (compositions.empty()) compositions.push_back(waterComposition());
    const std::vector<double> thickestMm = thickestPathsOf(model, compositions.size());
    using Key = std::tuple<std::shared_ptr<const XRayBeam>, std::vector<Composition>, std::vector<double>>;
    static RecentResults<Key, gpu::Spectrum> recent;
    model.spectrum =
        recent.of({beam, compositions, thickestMm}, [&] { return makeSpectrum(*beam, compositions, thickestMm); });
}

}  // namespace

std::size_t MaterialsInUse::placeOf(const std::string& name) {
    if (const auto known = places_.find(name); known != places_.end()) return known->second;
    Material material = findMaterial(name, mixtures_);
    const std::size_t place =
        std::ranges::find(materials_, material.composition, &Material::composition) - materials_.begin();
    if (place == gpu::maxMaterials)
        throw InputError("a scene may use {} materials, and {:?} is one more", gpu::maxMaterials, name.substr(0, 60));
    if (place == materials_.size()) materials_.push_back(std::move(material));
    return places_[name] = place;
}

gpu::Model modelOf(const Phantom& phantom, const Exposure& exposure, int views) {
    gpu::Model model = modelOf(phantom);
    auto solid = model.solids.begin();
    for (const Shape& shape : phantom.shapes) {
        if (!shape.enabled) continue;
        if (shape.motion.moves()) {
            solid->motion = static_cast<int>(model.motions.size());
            model.motions.push_back(motionOf(shape.motion, views));
        }
        ++solid;
    }
    if (const auto beam = beamOf(exposure, phantom.materials)) addSpectrum(model, phantom, beam);
    return model;
}

double waterEquivalentOf(const std::string& material, const Scene& scene) {
    const std::shared_ptr<const XRayBeam> beam = beamOf(scene);
    return beam ? waterEquivalent(findMaterial(material, scene.phantom.materials).composition, beam->referenceKev) : 1;
}

bool hasMotion(const Shapes& shapes) {
    return std::ranges::any_of(shapes, [](const Shape& shape) { return shape.enabled && shape.motion.moves(); });
}

Shapes shapesInView(Shapes shapes, const Trajectory& trajectory, double view) {
    for (Shape& shape : shapes) {
        if (!shape.motion.moves()) continue;
        const double swing = motionOf(shape.motion, trajectory.viewCount()).swingIn(view);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            shape.centerMm[axis] += swing * shape.motion.shiftMm[axis];
            shape.halfAxesMm[axis] *= 1 + swing * shape.motion.swell[axis];
        }
    }
    return shapes;
}

}  // namespace phantomscope::app
