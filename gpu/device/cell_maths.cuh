// The per-cell formulas of math/, compiled for one CUDA thread.
#pragma once

#include "gpu/math/shadow.h"
#include "gpu/math/solids.h"

namespace phantomscope::gpu::device {

#define PS_PER_CELL __device__ __forceinline__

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

// The argument is a q, which is at most 1, and saturating is free on the preceding FMA.
PS_PER_CELL float rootOfPositive(float value) {
    float result;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(__saturatef(value)));
    return result;
}

PS_PER_CELL double reciprocal(double value) {
    return 1 / value;
}

PS_PER_CELL double root(double value) {
    return sqrt(value);
}

PS_PER_CELL double rootOfPositive(double value) {
    return value > 0 ? sqrt(value) : 0;
}

PS_PER_CELL double lesser(double a, double b) {
    return fmin(a, b);
}

PS_PER_CELL double greater(double a, double b) {
    return fmax(a, b);
}

PS_PER_CELL double ifLess(double a, double b, double then, double otherwise) {
    return a < b ? then : otherwise;
}

#include "gpu/math/cell_mean.inl"
#include "gpu/math/solids.inl"

#include "gpu/math/per_ray.inl"

}  // namespace phantomscope::gpu::device
