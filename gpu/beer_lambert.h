// The law that links a line integral to the intensity behind the object. It is compiled for the CPU and for CUDA.
#pragma once

#include <cmath>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// The share of the photons that pass through matter with this line integral of density.
PS_HOST_DEVICE_INLINE double transmissionOf(double lineIntegral, double attenuationPerMm) {
    return std::exp(-attenuationPerMm * lineIntegral);
}

/// The inverse of the law: the line integral that weakens the `incident` intensity to the `transmitted` one.
PS_HOST_DEVICE_INLINE double lineIntegralOf(double incident, double transmitted, double attenuationPerMm) {
    return std::log(incident / transmitted) / attenuationPerMm;
}

/// A count of zero becomes 0.5, to keep the logarithm finite.
PS_HOST_DEVICE_INLINE double lineIntegralOfCount(double count, double photons, double attenuationPerMm) {
    return lineIntegralOf(photons, std::fmax(count, 0.5), attenuationPerMm);
}

}  // namespace phantomscope::gpu
