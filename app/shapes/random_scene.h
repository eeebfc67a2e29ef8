// Varied phantoms from a seed, for training data. docs/python.md states what they promise.
#pragma once

#include <cstdint>
#include <span>

#include "app/scene/scene.h"

namespace phantomscope::app {

inline constexpr int maxRandomShapes = 10'000;

/// An ellipsoidal body that every view of the default scanner sees whole, and `shapes` − 1 features of these types
/// inside it. Features may overlap, and the density stays from 0 to 2 everywhere. The seed is also that of the noise.
/// Throws InputError.
Scene randomScene(std::int64_t seed, int shapes, std::span<const ShapeType> types);

}  // namespace phantomscope::app
