// What a projector is given of an X-ray beam and a phantom's materials. xraylib and the tube's model end in app/.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/beer_lambert.h"

namespace phantomscope::gpu {

/// What a cell adds up over the photons that it detects.
enum class Moment : std::uint8_t {
    Signal,
    Variance,  ///< It differs from the signal where photons weigh by their energy.
};

/// The energies of a beam, and how much each material attenuates each.
struct EnergyTable {
    std::vector<double> signalWeights;    ///< They sum to 1.
    std::vector<double> varianceWeights;  ///< So do these. Empty where they would be the same.
    std::vector<double> perMm;            ///< [material][energy], for a Solid's density of 1.

    int energies() const { return static_cast<int>(signalWeights.size()); }
    int materials() const { return static_cast<int>(perMm.size() / signalWeights.size()); }
};

struct Spectrum {
    EnergyTable whole;               ///< Every energy, for the reference.
    EnergyTable few;                 ///< A few that stand for them, for the tuned projectors.
    std::vector<double> waterPerMm;  ///< At each energy of `whole`.
    BeamLaw law;

    bool hasOwnVariance() const { return !whole.varianceWeights.empty(); }
};

/// The law of a beam in water. With `corrected`, a line integral is the thickness of water that attenuates as much.
/// Without, it is the attenuation over the beam's mean coefficient.
BeamLaw lawInWater(std::span<const double> weights, std::span<const double> waterPerMm, bool corrected);

}  // namespace phantomscope::gpu
