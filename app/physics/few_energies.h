// Chooses a few energies that attenuate as a whole spectrum does.
#pragma once

#include <functional>
#include <span>

#include "app/physics/photons.h"
#include "gpu/beer_lambert.h"

namespace phantomscope::app {

/// One of a phantom's materials, as the choice sees it.
struct Attenuator {
    std::function<double(double kev)> perMm;
    double thickestMm;  ///< No ray has a longer path in it.
};

/// `weights` sum to 1, and so do those of the result.
///
/// The spectrum is cut at the absorption edges, and each piece gets the Gauss rule of its weights as a measure in ln E.
/// Nodes go to the worst piece until the line integrals of a range of paths are within 1e-4 of their own size. Their
/// count is then rounded up to a multiple of `group`. If that takes too many, the result is the whole spectrum.
Photons fewEnergiesOf(const Photons& weights, std::vector<double> edgesKev, std::span<const Attenuator> materials,
                      const gpu::LawView& law, std::size_t group);

}  // namespace phantomscope::app
