// The same phantom under another rule for overlapping shapes. Every shape given here must be switched on.
#pragma once

#include "app/base/diagnostic.h"
#include "app/io/phantoms/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// Changes the densities so that the other rule gives the same picture. That takes each shape to lie in a uniform
/// background; otherwise it throws an InputError that names two shapes and ends with `advice`.
Phantom withOverlap(Phantom phantom, Overlap overlap, const Diagnostic& advice, Notes& notes);

struct Restated {
    Phantom phantom;
    bool isExact;  ///< Otherwise some shapes overlap in part, and where they do, the last now shows alone.
};

/// An `add` phantom under `replace`, in the same order. Each shape gets the sum of its own density and those of the
/// earlier shapes at its centre. Here shapes may be switched off.
Restated asReplacing(Phantom phantom);

/// RTK adds each shape's rho, less what the earlier shapes have added at its centre. This turns rho into what is added.
void fromRtkDensities(std::vector<Shape>& shapes, Notes& notes);
/// The other way. A centre on an earlier shape's surface is moved off it, as rounding would decide its side.
void toRtkDensities(std::vector<Shape>& shapes, Notes& notes);

}  // namespace phantomscope::app
