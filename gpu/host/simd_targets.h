// The instruction sets that Highway compiles for. Include it before any header of Highway's.
#pragma once

// Lanes keeps a vector in a struct, which Arm's sizeless vectors do not allow.
#define PS_SIZELESS_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
// The variants of AVX-512 have nothing more for these formulas, and a CPU without SSE4 takes the fallback.
#define HWY_DISABLED_TARGETS (PS_SIZELESS_TARGETS | (HWY_AVX3 - 1) | HWY_SSSE3 | PS_UNSANITIZED_TARGETS)
#ifdef __SANITIZE_ADDRESS__
// Each instruction set takes long to compile with the sanitizers.
#define PS_UNSANITIZED_TARGETS HWY_SSE4
#else
#define PS_UNSANITIZED_TARGETS 0
#endif
// The fallback then has one lane. With emulated vectors each operation is a loop, and Clang all but never finishes.
#define HWY_BROKEN_EMU128 1
