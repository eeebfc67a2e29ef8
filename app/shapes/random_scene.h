// Varied phantoms from a seed, for training data. docs/python.md states what they promise.
#pragma once

#include <cstdint>
#include <span>

#include "app/scene/scene.h"

namespace phantomscope::app {

inline constexpr int maxRandomShapes = 10'000;

/// An ellipsoidal body that every view of the default scanner sees whole, and `shapes` − 1 features of these types
/// inside it. Features may overlap, and the density stays from 0 to 2 everywhere. The seed is also that of the noise.
///
/// With `materials`, the shapes are the same, but replace one another under a tube's beam. The body is of the first
/// material, and each feature of one of the others, at its usual density. Throws InputError.
Scene randomScene(std::int64_t seed, int shapes, std::span<const ShapeType> types,
                  std::span<const std::string> materials = {});

}  // namespace phantomscope::app
