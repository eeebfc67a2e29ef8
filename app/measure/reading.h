#pragma once

#include "app/measure/picture.h"

namespace phantomscope::app {

/// What one measurement gives. Values are densities, or on the detector line integrals.
struct Reading {
    std::optional<double> lengthMm, angleDeg, areaMm2;
    /// Of a region's pixels. Nothing if it holds none.
    std::optional<double> mean, deviation;
    std::optional<double> trueMean;          ///< On a reconstruction.
    std::optional<double> contrastToNoise;   ///< The difference from the background's mean, over the background's σ.
    std::vector<Pair> profile, trueProfile;  ///< The distance from the first point, and the value.
};

/// The corners of the box around it.
std::pair<Pair, Pair> boundsOf(const Measurement& measurement);
bool needsValues(const Measurement& measurement);

/// The picture may be null where it does not need values.
Reading readingOf(const Measurement& measurement, const Picture* picture);

/// Fills in each region's contrast against the first background on its picture, or else the first region there.
void addContrasts(const Measurements& measurements, std::span<Reading> readings);

}  // namespace phantomscope::app
