// The SIMD twin's inner loops: one band of rows at a time, in the widest instruction set that the CPU has.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/errors.h"
#include "gpu/math/shadow.h"

namespace phantomscope::gpu::host {

inline constexpr int bandRows = 16;

struct Band {
    const Detector& detector;
    const Sampling& sampling;
    const SubRayGrid& grid;
    const ViewFrame& frame;
    ModelView model;
    std::span<const Shadow> shadows;
    std::span<const std::uint64_t> present;  ///< One bit for each solid whose shadow reaches the band.
    int firstRow;
    int endRow;
    float* image;  ///< The whole view. Only the band's rows are written.
    const StopCheck& stop;
};

void projectBand(const Band& band);

}  // namespace phantomscope::gpu::host
