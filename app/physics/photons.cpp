#include "app/physics/photons.h"

#include <xraylib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace phantomscope::app {
namespace {

/// H. Ebel, "X-ray tube spectra", X-Ray Spectrometry 28 (1999). docs/physics.md says where the constants come from.
class EbelTube {
public:
    EbelTube(double tubeKv, double anodeDeg) : kv_(tubeKv), tangent_(std::tan(glm::radians(anodeDeg))) {
        const double logZ = std::log(z);
        backscatter_ = std::pow(kv_, 0.1382 - 0.9211 / std::sqrt(z)) *
                       (0.1904 + logZ * (-0.2236 + logZ * (0.1292 - 0.0149 * logZ)));
        deepest_ = atomicWeight / z * (0.787e-5 * std::sqrt(ionisationKev) * std::pow(kv_, 1.5) + 0.735e-6 * kv_ * kv_);
    }

    /// Per keV, below the tube's voltage.
    double continuumAt(double kev) const {
        return output() * 1.35e9 * z * std::pow(kv_ / kev - 1, 1.109 - 0.00435 * z + 0.00175 * kv_) *
               escaping(kev, kev);
    }

    Photons lines() const {
        if (kv_ <= edgeKev) return {};
        const double u = kv_ / edgeKev;
        const double stopping =
            0.7 / z *
            (u * std::log(u) + 1 - u +
             16.05 * std::sqrt(ionisationKev / edgeKev) * (std::sqrt(u) * std::log(u) + 2 * (1 - std::sqrt(u))));
        const double kept = 1 - 0.0081517 * z + 3.613e-5 * z * z + 0.009583 * z * std::exp(-u) + 0.001141 * kv_;
        Photons lines{{59.3182, 0.50243}, {57.9810, 0.28917}, {67.2440, 0.10808},
                      {66.9501, 0.05588}, {69.0997, 0.02554}, {69.0334, 0.01305}};
        for (auto& [kev, count] : lines)
            count *= output() * lineFactor * 5e13 * stopping * kept * 0.9538 / 0.99415 * escaping(kev, edgeKev);
        return lines;
    }

private:
    static constexpr int tungsten = 74;
    static constexpr double z = tungsten, atomicWeight = 183.84, ionisationKev = 0.0135 * z, edgeKev = 69.525;

    // These three are not Ebel's, but fitted to SpekPy.
    static constexpr double depthFactor = 0.86, lineFactor = 4;
    double output() const { return 0.63 * std::pow(kv_ / 100, -0.15); }

    /// The share of the photons that leave the anode, from the depth at which electrons still have `excitingKev`.
    double escaping(double kev, double excitingKev) const {
        const double eta = backscatter_;
        const double u = std::log(kv_ / excitingKev);
        const double depth = deepest_ * (0.49269 - 1.0987 * eta + 0.78557 * eta * eta) * u /
                             (0.70256 - 1.09865 * eta + 1.0046 * eta * eta + u);
        const double path = 2 * depthFactor * CS_Photo(tungsten, kev, nullptr) * depth / tangent_;
        return path > 0 ? -std::expm1(-path) / path : 1;
    }

    double kv_, tangent_, backscatter_, deepest_;
};

/// The mean share of its energy that a photon gives to a Compton electron, by Klein and Nishina.
double comptonTransferShare(double kev) {
    constexpr int steps = 32;
    double transferred = 0, total = 0;
    for (int step = 0; step <= steps; ++step) {
        const double cosine = 2.0 * step / steps - 1;
        const double kept = 1 / (1 + kev / 511 * (1 - cosine));
        const double simpson = step == 0 || step == steps ? 1 : 2 + 2 * (step % 2);
        const double chance = simpson * kept * kept * (kept + 1 / kept - 1 + cosine * cosine);
        transferred += chance * (1 - kept);
        total += chance;
    }
    return transferred / total;
}

/// On any scale. xraylib's own CS_Energy is a third too low for air at 20 keV.
double airKermaOfPhoton(double kev) {
    static const Composition air = findMaterial("air").composition;
    kev = std::min(kev, mostKev * (1 - 1e-6));
    const double transfer = comptonTransferShare(kev);
    double sum = 0;
    for (const auto& [element, share] : air)
        sum += share * (CS_Photo(element, kev, nullptr) + transfer * CS_Compt(element, kev, nullptr));
    return kev * sum;
}

}  // namespace

Photons tubePhotons(double tubeKv, double anodeDeg) {
    const EbelTube tube(tubeKv, anodeDeg);
    Photons photons = tube.lines();
    for (int lowKev = 1; lowKev < tubeKv; ++lowKev) {
        const double widthKev = std::min(1.0, tubeKv - lowKev);
        const double kev = lowKev + widthKev / 2;
        photons.push_back({kev, widthKev * tube.continuumAt(kev)});
    }
    std::ranges::sort(photons, {}, &PhotonBin::kev);
    return photons;
}

Photons behind(Photons photons, const Composition& composition, double densityTimesMm) {
    for (auto& [kev, count] : photons) count *= std::exp(-attenuationPerMm(composition, densityTimesMm, kev));
    return photons;
}

double totalOf(const Photons& photons) {
    double total = 0;
    for (const PhotonBin& bin : photons) total += bin.count;
    return total;
}

double meanKevOf(const Photons& photons) {
    const double total = totalOf(photons);
    double mean = 0;
    for (const auto& [kev, count] : photons) mean += total > 0 ? kev * (count / total) : 0;
    return mean;
}

HalfValueLayers halfValueLayersOf(const Photons& photons) {
    static const Material aluminium = findMaterial("aluminium");
    const double total = totalOf(photons);
    std::vector<std::array<double, 2>> terms;
    double open = 0;
    for (const auto& [kev, count] : photons) {
        open += terms.emplace_back(
            std::array{count / total * airKermaOfPhoton(kev),
                       attenuationPerMm(aluminium.composition, aluminium.density.value_or(0), kev)})[0];
    }
    // The logarithm of the kerma is convex, so Newton's method rises to each root.
    double thicknessMm = 0;
    const auto reach = [&](double share) {
        for (int round = 0; round < 100; ++round) {
            double kerma = 0, fall = 0;
            for (const auto& [term, perMm] : terms) {
                const double left = term * std::exp(-perMm * thicknessMm);
                kerma += left;
                fall += left * perMm;
            }
            const double stepMm = std::log(kerma / (share * open)) * kerma / fall;
            thicknessMm += stepMm;
            if (stepMm <= 1e-10 * thicknessMm) break;
        }
        return thicknessMm;
    };
    const double firstMm = reach(0.5);
    return {firstMm, reach(0.25) - firstMm};
}

}  // namespace phantomscope::app
