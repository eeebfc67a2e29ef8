// The same phantom under another rule for overlapping shapes. Every shape given here must be switched on.
#pragma once

#include "app/base/diagnostic.h"
#include "app/io/phantoms/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// Changes the densities so that the other rule gives the same picture. That takes each shape to lie in a uniform
/// background; otherwise it throws an InputError that names two shapes and ends with `advice`.
Phantom withOverlap(Phantom phantom, Overlap overlap, const Diagnostic& advice, Notes& notes);

/// RTK adds each shape's rho, less what the earlier shapes have added at its centre. This turns rho into what is added.
void fromRtkDensities(std::vector<Shape>& shapes, Notes& notes);
/// The other way. A centre on an earlier shape's surface is moved off it, as rounding would decide its side.
void toRtkDensities(std::vector<Shape>& shapes, Notes& notes);

}  // namespace phantomscope::app
