// From a line integral to what the detector reports, with noise and faults that depend only on the seed, the
// view and the cell.
#pragma once

#include <cmath>
#include <cstdint>

#include "gpu/beer_lambert.h"
#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// How the detector reads its cells.
struct Readout {
    double photons = 0;  ///< 0 is free of noise.
    std::uint64_t seed = 0;
    bool transmission = false;    ///< Otherwise the result is a line integral again.
    std::uint32_t firstCell = 0;  ///< Where the images start in the whole view, if they are only some of its rows.
    double electronicNoise = 0;   ///< In photons.
    double gainSpread = 0;
    double deadShare = 0;
    double openVariance = 1;  ///< That of the open beam's signal, as a multiple of that of counting its photons.

    constexpr bool isRandom() const { return photons > 0 || gainSpread > 0 || deadShare > 0; }
    constexpr bool changesCells() const { return transmission || isRandom(); }
    bool operator==(const Readout&) const = default;
};

struct Exposure : Readout {
    BeamLaw law;

    bool operator==(const Exposure&) const = default;
};

struct RandomWords {
    std::uint32_t word[4];
};

/// Philox4x32-10 (Salmon and others, 2011): a keyed shuffle of its counter, so it needs no state.
PS_HOST_DEVICE_INLINE RandomWords philox(RandomWords counter, std::uint64_t key) {
    auto low = static_cast<std::uint32_t>(key);
    auto high = static_cast<std::uint32_t>(key >> 32U);
    for (int round = 0; round < 10; ++round, low += 0x9E3779B9U, high += 0xBB67AE85U) {
        const std::uint64_t first = std::uint64_t{0xD2511F53U} * counter.word[0];
        const std::uint64_t second = std::uint64_t{0xCD9E8D57U} * counter.word[2];
        counter = {
            {static_cast<std::uint32_t>(second >> 32U) ^ counter.word[1] ^ low, static_cast<std::uint32_t>(second),
             static_cast<std::uint32_t>(first >> 32U) ^ counter.word[3] ^ high, static_cast<std::uint32_t>(first)}};
    }
    return counter;
}

/// Names one cell's random numbers.
struct NoiseKey {
    std::uint64_t seed;
    std::uint64_t view;  ///< The bits of the view's number, which may be fractional.
    std::uint32_t cell;
};

namespace detail {

struct TwoUniforms {
    double first, second;  ///< Strictly between 0 and 1.
};

PS_HOST_DEVICE_INLINE TwoUniforms uniformsOf(const NoiseKey& key, std::uint32_t draw) {
    const RandomWords bits =
        philox({{key.cell, draw, static_cast<std::uint32_t>(key.view), static_cast<std::uint32_t>(key.view >> 32U)}},
               key.seed);
    return {(bits.word[0] * 0x1p20 + (bits.word[1] >> 12U) + 0.5) * 0x1p-52,
            (bits.word[2] * 0x1p20 + (bits.word[3] >> 12U) + 0.5) * 0x1p-52};
}

/// By Box and Muller's transform.
PS_HOST_DEVICE_INLINE double normalOf(const TwoUniforms& random) {
    return std::sqrt(-2 * std::log(random.first)) * std::cos(6.283185307179586 * random.second);
}

/// No view's number has these bits, and Poisson's rejections never reach this draw.
inline constexpr std::uint64_t everyView = ~std::uint64_t{0};
inline constexpr std::uint32_t electronicDraw = ~std::uint32_t{0};

/// The logarithm of the chance of `count`. By Stirling's series about the mean, since lgamma cancels at 1e12.
PS_HOST_DEVICE_INLINE double logPoisson(double count, double mean) {
    if (count < 10) {
        double power = 1;
        // CUDA 13.0 compiles this wrongly, inside `exposed`, if the loop ends at `count`.
        for (int factor = 1; factor < 10; ++factor) power *= factor <= count ? mean / factor : 1;
        return std::log(power) - mean;
    }
    const double series = (1 - 1 / (30 * count * count)) / (12 * count);
    return count * std::log1p((mean - count) / count) + (count - mean) - std::log(6.283185307179586 * count) / 2 -
           series;
}

}  // namespace detail

/// Exact at every mean: by inversion below 10, and by Hörmann's transformed rejection (PTRS, 1993) above.
PS_HOST_DEVICE_INLINE double poisson(double mean, const NoiseKey& key) {
    // Only a negative density gets here. The noise is then below float32's resolution.
    if (!(mean < 1e15)) return mean;
    if (mean < 10) {
        double left = detail::uniformsOf(key, 0).first;
        int count = 0;
        for (double chance = std::exp(-mean); left > chance && count < 100; chance *= mean / ++count) left -= chance;
        return count;
    }
    const double b = 0.931 + 2.53 * std::sqrt(mean);
    const double a = 0.02483 * b - 0.059;
    for (std::uint32_t draw = 0;; ++draw) {
        const detail::TwoUniforms random = detail::uniformsOf(key, draw);
        const double u = random.first - 0.5;
        const double fromEdge = 0.5 - std::fabs(u);
        const double count = std::floor((2 * a / fromEdge + b) * u + mean + 0.43);
        if (fromEdge >= 0.07 && random.second <= 0.9277 - 3.6224 / (b - 2)) return count;
        if (count < 0) continue;
        const double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (fromEdge * fromEdge) + b);
        if (std::log(random.second * hat) <= detail::logPoisson(count, mean)) return count;
    }
}

/// A cell's gain, which holds for the whole scan. It is 0 for a dead cell, and never below.
PS_HOST_DEVICE_INLINE double gainOfCell(const Readout& exposure, std::uint32_t cell) {
    const NoiseKey key{exposure.seed, detail::everyView, exposure.firstCell + cell};
    if (exposure.deadShare > 0 && detail::uniformsOf(key, 1).first < exposure.deadShare) return 0;
    if (exposure.gainSpread == 0) return 1;
    return std::fmax(1 + exposure.gainSpread * detail::normalOf(detail::uniformsOf(key, 0)), 0.0);
}

/// The line integral of a cell that reads nothing. Without photons to count, it is that of a transmission of 1e-6.
PS_HOST_DEVICE_INLINE double lineIntegralOfNothing(const Readout& exposure, const LawView& law) {
    return law.lineIntegralOfCount(0, exposure.photons > 0 ? exposure.photons : 5e5);
}

/// One cell's projections, of each Moment.
struct CellMoments {
    double signal, variance;
};

/// What one cell reports. `view` and `cell` select its random numbers.
///
/// A sum of photons' energies is drawn as a multiple of a Poisson count, with the same mean and variance.
PS_HOST_DEVICE_INLINE double exposed(const CellMoments& projected, const Readout& exposure, const LawView& law,
                                     std::uint64_t view, std::uint32_t cell) {
    const double gain = gainOfCell(exposure, cell);
    if (gain == 0) return exposure.transmission ? 0 : lineIntegralOfNothing(exposure, law);
    const double attenuation = law.attenuationOf(projected.signal);
    if (exposure.photons == 0) {
        return exposure.transmission ? gain * std::exp(-attenuation) : law.lineIntegralOf(attenuation - std::log(gain));
    }
    double quantum = exposure.openVariance;
    if (projected.variance != projected.signal) {
        // No two energies differ by more than this, though the rounding of a huge attenuation may say so.
        quantum *= std::exp(std::fmin(std::fmax(attenuation - law.attenuationOf(projected.variance), -7.0), 7.0));
    }
    const NoiseKey key{exposure.seed, view, exposure.firstCell + cell};
    double count = gain * quantum * poisson(exposure.photons * std::exp(-attenuation) / quantum, key);
    if (exposure.electronicNoise > 0)
        count += exposure.electronicNoise * detail::normalOf(detail::uniformsOf(key, detail::electronicDraw));
    if (exposure.transmission) return count / exposure.photons;
    return std::isfinite(count) ? law.lineIntegralOfCount(count, exposure.photons) : projected.signal;
}

}  // namespace phantomscope::gpu
