// The X-rays of a scene, as its detector sees them. docs/physics.md has the formulas.
#pragma once

#include <memory>

#include "app/physics/photons.h"
#include "app/scene/scene.h"
#include "gpu/beer_lambert.h"

namespace phantomscope::app {

struct XRayBeam {
    Photons emitted;  ///< Behind the filters, with a total of 1.
    Photons weights;  ///< Each energy's share of the open beam's signal. Those with none are left out.
    bool isIntegrating;
    /// The mean of the weights behind 200 mm of water. Densities and CT numbers are those at this energy.
    double referenceKev;
    double openVariance;  ///< As in gpu::Readout.
    gpu::BeamLaw law;
};

/// Null without a spectrum. `mixtures` are those that a filter or the absorber may name. Throws InputError.
std::shared_ptr<const XRayBeam> beamOf(const Exposure& exposure, const Mixtures& mixtures);

inline std::shared_ptr<const XRayBeam> beamOf(const Scene& scene) {
    return beamOf(scene.exposure, scene.phantom.materials);
}

/// The law between the scene's line integrals and its intensities.
gpu::BeamLaw lawOf(const Scene& scene);

/// The attenuation of a water-equivalent density of 1, in a volume.
double attenuationOfWaterPerMm(const Scene& scene);

}  // namespace phantomscope::app
