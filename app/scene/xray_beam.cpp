#include "app/scene/xray_beam.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "app/base/recent_results.h"
#include "app/base/text_parsing.h"
#include "gpu/spectrum.h"

namespace phantomscope::app {
namespace {

constexpr double referenceDepthMm = 200;

/// The composition, and its density times the thickness.
std::pair<Composition, double> matterOf(const Sheet& sheet, const Mixtures& mixtures, std::string_view path) {
    Material material = located([&] { return path; }, [&] { return findMaterial(sheet.material, mixtures); });
    if (!material.density) {
        throw InputError("{}: {:?} has no usual density; define it with one in phantom.materials", path,
                         excerpt(sheet.material));
    }
    return {std::move(material.composition), *material.density * sheet.thicknessMm};
}

/// Leaves out what is next to nothing, and so may leave nothing.
Photons withTotalOfOne(Photons photons) {
    double greatest = 1e-300;
    for (const PhotonBin& bin : photons) greatest = std::max(greatest, bin.count);
    std::erase_if(photons, [&](const PhotonBin& bin) { return bin.count < 1e-300 || bin.count / greatest < 1e-280; });
    for (PhotonBin& bin : photons) bin.count /= greatest;
    const double total = totalOf(photons);
    for (PhotonBin& bin : photons) bin.count /= total;
    return photons;
}

Photons emittedBy(const Spectrum& spectrum, const Mixtures& mixtures) {
    if (spectrum.type == SpectrumType::Monochromatic) return {{spectrum.energyKev, 1}};
    Photons photons;
    if (spectrum.type == SpectrumType::Table) {
        for (const auto& [kev, count] : spectrum.table) photons.push_back({kev, count});
        std::ranges::stable_sort(photons, {}, &PhotonBin::kev);
        photons = withTotalOfOne(std::move(photons));
        if (photons.empty()) throw InputError("the spectrum is empty: exposure.spectrum.table holds no photons");
        return photons;
    }
    photons = tubePhotons(spectrum.tubeKv, spectrum.anodeDeg);
    for (std::size_t index = 0; index < spectrum.filters.size(); ++index) {
        const auto [composition, mass] =
            matterOf(spectrum.filters[index], mixtures, fmt::format("exposure.spectrum.filters.{}", index));
        photons = behind(std::move(photons), composition, mass);
    }
    photons = withTotalOfOne(std::move(photons));
    if (photons.empty()) throw InputError("the spectrum is empty: the filters let no photons through");
    return photons;
}

Photons detectedOf(Photons photons, const Exposure& exposure, const Mixtures& mixtures) {
    const double fromKev = photons.front().kev, toKev = photons.back().kev;
    const Pair& windowKev = exposure.energyWindowKev;
    std::erase_if(photons, [&](const PhotonBin& bin) { return bin.kev < windowKev[0] || bin.kev > windowKev[1]; });
    if (exposure.absorber.thicknessMm > 0) {
        const auto [composition, mass] = matterOf(exposure.absorber, mixtures, "exposure.absorber");
        for (auto& [kev, count] : photons) count *= -std::expm1(-attenuationPerMm(composition, mass, kev));
    }
    photons = withTotalOfOne(std::move(photons));
    if (photons.empty()) {
        throw InputError(
            "the energy window from {} to {} keV holds no photons; the spectrum has them from {} to {} keV",
            windowKev[0], windowKev[1], fromKev, toKev);
    }
    return photons;
}

XRayBeam makeBeam(const Exposure& exposure, const Mixtures& mixtures) {
    XRayBeam beam{.emitted = emittedBy(exposure.spectrum, mixtures), .openVariance = 1};
    beam.weights = detectedOf(beam.emitted, exposure, mixtures);
    beam.isIntegrating = exposure.response == Response::Integrating && beam.weights.size() > 1;
    if (beam.isIntegrating) {
        const double meanKev = meanKevOf(beam.weights);
        for (auto& [kev, weight] : beam.weights) weight *= kev / meanKev;
        beam.openVariance = meanKevOf(beam.weights) / meanKev;
    }
    std::vector<double> weights, waterPerMm;
    for (const auto& [kev, weight] : beam.weights) {
        weights.push_back(weight);
        waterPerMm.push_back(attenuationPerMm(waterComposition(), 1, kev));
    }
    beam.law = gpu::lawInWater(weights, waterPerMm, exposure.waterCorrection);
    // Soft rays would all underflow, so the hardest one's attenuation is left out.
    Photons deep = beam.weights;
    for (std::size_t bin = 0; bin < deep.size(); ++bin)
        deep[bin].count *= std::exp((waterPerMm.back() - waterPerMm[bin]) * referenceDepthMm);
    beam.referenceKev = meanKevOf(deep);
    return beam;
}

}  // namespace

std::shared_ptr<const XRayBeam> beamOf(const Exposure& exposure, const Mixtures& mixtures) {
    if (!exposure.hasSpectrum()) return nullptr;
    static RecentResults<std::tuple<Spectrum, Response, Sheet, Pair, bool, Mixtures>, XRayBeam> recent;
    return recent.of({exposure.spectrum, exposure.response, exposure.absorber, exposure.energyWindowKev,
                      exposure.waterCorrection, mixtures},
                     [&] { return makeBeam(exposure, mixtures); });
}

gpu::BeamLaw lawOf(const Scene& scene) {
    const std::shared_ptr<const XRayBeam> beam = beamOf(scene);
    return beam ? beam->law : gpu::BeamLaw(scene.exposure.attenuationPerMm);
}

double attenuationOfWaterPerMm(const Scene& scene) {
    const std::shared_ptr<const XRayBeam> beam = beamOf(scene);
    return beam ? attenuationPerMm(waterComposition(), 1, beam->referenceKev) : scene.exposure.attenuationPerMm;
}

}  // namespace phantomscope::app
