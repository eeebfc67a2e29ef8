// The definition of a cell's value under a spectrum: every sub-ray at every energy, in float64.
#pragma once

#include <vector>

#include "gpu/reference/reference.h"
#include "gpu/spectrum.h"

namespace phantomscope::gpu::reference {

/// A spectrum's whole table, in host or device memory.
struct Energies {
    int count = 0;  ///< 0 for a model without a spectrum.
    int materials = 0;
    const double* weights = nullptr;       ///< Those of the moment that is projected.
    const double* waterWeights = nullptr;  ///< Those of the signal, which define the line integral.
    const double* waterPerMm = nullptr;
    const double* perMm = nullptr;  ///< [material][energy]
    bool corrected = false;
};

/// The numbers behind Energies, in one list.
class PackedEnergies {
public:
    explicit PackedEnergies(const Spectrum* spectrum = nullptr) {
        if (spectrum == nullptr) return;
        const EnergyTable& table = spectrum->whole;
        shape_ = {
            .count = table.energies(), .materials = table.materials(), .corrected = spectrum->law.water != nullptr};
        for (const std::vector<double>* list :
             {&table.signalWeights, spectrum->hasOwnVariance() ? &table.varianceWeights : &table.signalWeights,
              &spectrum->waterPerMm, &table.perMm}) {
            numbers_.insert(numbers_.end(), list->begin(), list->end());
        }
    }

    const std::vector<double>& numbers() const { return numbers_; }
    /// For a copy of `numbers`, in any memory.
    Energies view(const double* copy, Moment moment) const {
        Energies energies = shape_;
        if (energies.count == 0) return energies;
        energies.waterWeights = copy;
        energies.weights = moment == Moment::Signal ? copy : copy + energies.count;
        energies.waterPerMm = copy + energies.count + energies.count;
        energies.perMm = energies.waterPerMm + energies.count;
        return energies;
    }

private:
    Energies shape_;
    std::vector<double> numbers_;
};

/// A weighted mean of exp(-x). The least x is kept out of the sum, which then cannot underflow.
class MeanIntensity {
public:
    PS_HOST_DEVICE void add(double weight, double x) {
        if (x < least_) {
            sum_ *= std::exp(x - least_);
            least_ = x;
        }
        sum_ += weight * std::exp(least_ - x);
        weights_ += weight;
    }

    PS_HOST_DEVICE double attenuation() const { return least_ - std::log(sum_ / weights_); }

private:
    double least_ = endless;
    double sum_ = 0, weights_ = 0;
};

PS_HOST_DEVICE_INLINE double attenuationAlong(const ModelView& model, const Energies& energies, const Line& line) {
    double pathsMm[maxMaterials] = {};
    const double stepMm = glm::length(line.step);
    bool meetsAny = false;
    walkAlong(model, line, [&](const Solid& solid, double length) {
        pathsMm[solid.material] += solid.density * length * stepMm;
        meetsAny = meetsAny || length > 0;
    });
    if (!meetsAny) return 0;
    MeanIntensity beam;
    for (int energy = energies.count - 1; energy >= 0; --energy) {
        double x = 0;
        for (int material = 0; material < energies.materials; ++material)
            x += energies.perMm[material * energies.count + energy] * pathsMm[material];
        beam.add(energies.weights[energy], x);
    }
    return beam.attenuation();
}

/// The millimetres of water that an attenuation stands for. Newton's first step from 0 is the uncorrected value.
PS_HOST_DEVICE_INLINE double waterMmOf(const Energies& energies, double attenuation) {
    double thicknessMm = 0;
    for (int round = 0; round < 200 && attenuation != 0; ++round) {
        MeanIntensity beam, timesCoefficient;
        double meanPerMm = 0;
        for (int energy = energies.count - 1; energy >= 0; --energy) {
            const double weight = energies.waterWeights[energy];
            const double perMm = energies.waterPerMm[energy];
            beam.add(weight, perMm * thicknessMm);
            timesCoefficient.add(weight * perMm, perMm * thicknessMm);
            meanPerMm += weight * perMm;
        }
        const double slope = meanPerMm * std::exp(beam.attenuation() - timesCoefficient.attenuation());
        const double stepMm = (attenuation - beam.attenuation()) / slope;
        thicknessMm += stepMm;
        if (!energies.corrected || stepMm <= 1e-8 * thicknessMm || attenuation < 0) break;
    }
    return thicknessMm;
}

/// The cell's line integral, with a spectrum or without.
PS_HOST_DEVICE_INLINE double cellValue(const ModelView& model, const Energies& energies, const Pose& pose,
                                       const Detector& detector, int column, int row) {
    if (energies.count == 0) return cellValue(model, pose, detector, column, row);
    MeanIntensity cell;
    for (int j = 0; j < detector.subsamples; ++j) {
        for (int i = 0; i < detector.subsamples; ++i)
            cell.add(1, attenuationAlong(model, energies, subRayOf(pose, detector, column, row, i, j)));
    }
    return waterMmOf(energies, cell.attenuation());
}

}  // namespace phantomscope::gpu::reference
