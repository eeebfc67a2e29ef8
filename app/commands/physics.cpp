#include "app/commands/physics.h"

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/scene/fields.h"

namespace phantomscope::app {
namespace {

Report reportOnMaterial(const Material& material, double kev) {
    Report report{{"name", material.name}, {"description", material.description},
                  {"density", nullptr},    {"mass_attenuation_cm2_per_g", massAttenuation(material.composition, kev)},
                  {"per_mm", nullptr},     {"hu", nullptr}};
    if (material.density) {
        report["density"] = *material.density;
        report["per_mm"] = attenuationPerMm(material.composition, *material.density, kev);
        report["hu"] = huOf(*material.density * waterEquivalent(material.composition, kev));
    }
    for (const auto& [element, share] : material.composition) report["mass_fractions"][symbolOf(element)] = share;
    return report;
}

std::vector<Material> materialsAskedFor(const MaterialsQuery& query, const Mixtures& mixtures) {
    std::vector<Material> materials;
    if (query.names.empty()) materials = listMaterials(mixtures, query.all || query.search);
    for (const std::string& name : query.names) materials.push_back(findMaterial(name, mixtures));
    if (query.search) std::erase_if(materials, [&](const Material& one) { return !matchesSearch(one, *query.search); });
    return materials;
}

/// Each emitted energy with its share of the photons, and of the detector's signal.
Report tableOfBeam(const XRayBeam& beam) {
    Report table = Report::array();
    auto weight = beam.weights.begin();
    for (const auto& [kev, share] : beam.emitted) {
        const bool isDetected = weight != beam.weights.end() && weight->kev == kev;
        table.push_back({kev, share, isDetected ? weight++->count : 0});
    }
    return table;
}

void writeBeamTable(const Request& request, const Report& table) {
    checkTableOutput(request, "a spectrum's table");
    std::string text = "energy_kev,photons,weight\n";
    for (const Report& row : table) text += fmt::format("{},{},{}\n", row[0].dump(), row[1].dump(), row[2].dump());
    writeTableOutput(request, text);
}

}  // namespace

Report describeMaterials(const Request& request, const MaterialsQuery& query) {
    const Scene scene = request.scene.empty() && !request.sceneText ? Scene() : openScene(request).scene;
    const std::shared_ptr<const XRayBeam> beam = beamOf(scene);
    const double kev = query.energyKev.value_or(beam ? beam->referenceKev : Spectrum().energyKev);
    checkNumber(fieldOf(&Spectrum::energyKev), kev, "the energy");
    Report list = Report::array();
    for (const Material& material : materialsAskedFor(query, scene.phantom.materials))
        list.push_back(reportOnMaterial(material, kev));
    return {{"energy_kev", kev}, {"materials", std::move(list)}};
}

Report describeSpectrum(const Request& request) {
    const Scene scene = openScene(request).scene;
    const std::shared_ptr<const XRayBeam> beam = beamOf(scene);
    if (!beam) {
        throw InputError("the scene has no spectrum; give it one with {}, or with {}",
                         assigning("exposure.spectrum.type", "tube"), Option::Spectrum);
    }
    const HalfValueLayers layers = halfValueLayersOf(beam->emitted);
    Report report{{"type", std::get<std::string>(fieldOf(&Spectrum::type).get(scene, 0))},
                  {"mean_kev", meanKevOf(beam->emitted)},
                  {"hvl1_mm_al", layers.firstMm},
                  {"hvl2_mm_al", layers.secondMm},
                  {"detected_mean_kev", meanKevOf(beam->weights)},
                  {"reference_kev", beam->referenceKev},
                  {"water_per_mm", attenuationOfWaterPerMm(scene)},
                  {"mean_water_per_mm", beam->law.attenuationPerMm},
                  {"table", tableOfBeam(*beam)}};
    if (request.output.empty()) return report;
    writeBeamTable(request, report["table"]);
    report["files"] = Report::array({request.output});
    return report;
}

}  // namespace phantomscope::app
