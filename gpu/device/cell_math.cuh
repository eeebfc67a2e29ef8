// The per-cell formulas of math/, compiled for one CUDA thread.
#pragma once

#include "gpu/device/warp.cuh"
#include "gpu/math/energy_nodes.h"
#include "gpu/math/local_rays.h"
#include "gpu/math/shadow.h"

namespace phantomscope::gpu::device {

#define PS_PER_CELL __device__ __forceinline__
#define PS_UNROLL _Pragma("unroll")

// The approximate instructions are good to about one unit in the last place. nvcc's default division and
// square root cost three times as much.
PS_PER_CELL float reciprocal(float value) {
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

PS_PER_CELL float inverseRoot(float value) {
    float result;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

PS_PER_CELL float root(float value) {
    float result;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

PS_PER_CELL float powerOfTwo(float value) {
    float result;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

PS_PER_CELL float logarithm(float value) {
    return __logf(value);
}

PS_PER_CELL int lowestBit(std::uint32_t bits) {
    return __ffs(bits) - 1;
}

PS_PER_CELL float rootOfPositive(float value) {
    return root(fmaxf(value, 0));
}

// Saturating is free on the preceding FMA.
PS_PER_CELL float rootOfFraction(float value) {
    return root(__saturatef(value));
}

PS_PER_CELL float atMostOne(float value) {
    return __saturatef(value);
}

PS_PER_CELL float magnitude(float value) {
    return fabsf(value);
}

PS_PER_CELL float lesser(float a, float b) {
    return fminf(a, b);
}

PS_PER_CELL float greater(float a, float b) {
    return fmaxf(a, b);
}

PS_PER_CELL float ifLess(float a, float b, float then, float otherwise) {
    return a < b ? then : otherwise;
}

PS_PER_CELL bool anyLess(float a, float b) {
    return a < b;
}

/// A patch is one warp, all of which must ask together.
PS_PER_CELL bool anyLessInPatch(float a, float b) {
    return __any_sync(allLanes, a < b);
}

PS_PER_CELL float roundedDown(float value) {
    return floorf(value);
}

#include "gpu/math/cell_mean.inl"
#include "gpu/math/solids.inl"

#include "gpu/math/faces.inl"
#include "gpu/math/per_ray.inl"
#include "gpu/math/smooth_cells.inl"
#include "gpu/math/spectral.inl"

}  // namespace phantomscope::gpu::device
