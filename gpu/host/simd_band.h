// The SIMD twin's inner loops: one band of rows at a time, in the widest instruction set that the CPU has.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/errors.h"
#include "gpu/math/energy_nodes.h"
#include "gpu/math/local_rays.h"
#include "gpu/math/shadow.h"

namespace phantomscope::gpu::host {

inline constexpr int bandRows = 16;

struct Band {
    const Detector& detector;
    const Sampling& sampling;
    const RayGrid& grid;
    const ViewFrame& frame;
    LayeredView model;
    const ClipPlane<float>* planes;
    EnergyNodes nodes;  ///< If there are any, every solid takes Method::PerRay, and the cells get attenuations.
    std::span<const Shadow> shadows;
    const LocalRays* rays;                   ///< Set for the solids that take Method::PerRay and reach the detector.
    std::span<const std::uint64_t> present;  ///< One bit for each solid whose shadow reaches the band.
    int firstRow;
    int endRow;
    float* image;  ///< The whole view. Only the band's rows are written.
    const StopCheck& stop;
};

void projectBand(const Band& band);

/// One sub-ray in float64, through these solids. They run from the last to the first.
float exactIntegral(const Band& band, std::span<const int> solids, int column, int row, int subRay, int material);

}  // namespace phantomscope::gpu::host
