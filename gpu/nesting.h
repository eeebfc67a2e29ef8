// Restates a model under Overlap::Replace so that most of its solids add. Adding is cheaper, since each solid is then
// projected alone.
#pragma once

#include <cstddef>
#include <optional>

#include "gpu/math/solids.h"

namespace phantomscope::gpu {

/// The same density at every point as the model that it came from. See LayeredView for how to read it.
struct NestedModel {
    std::vector<Solid> solids;  ///< Their clip planes are still the original model's.
    int firstLayer;
    std::vector<Displaced> displaced;  ///< For each solid, if the model has a spectrum.

    /// For copies of the lists, in any memory.
    LayeredView view(const Solid* copy, const Plane* planes, const Displaced* displacedCopy) const {
        return {copy, static_cast<int>(solids.size()), planes, firstLayer, displaced.empty() ? nullptr : displacedCopy};
    }
    LayeredView view(const Plane* planes) const { return view(solids.data(), planes, displaced.data()); }
};

/// A solid that lies wholly in a uniform background, and that no later solid crosses, adds the difference between its
/// density and the background's. Solids that cross one another become layers, less what the others add beneath them.
/// With a spectrum, so do those inside a layer, since a solid can displace only one material.
///
/// Returns nothing if the model adds already, or if the search would cost more than it saves: that is with more than
/// `mostSolids`, or where they lie in a heap.
std::optional<NestedModel> nested(const Model& model, std::size_t mostSolids);

}  // namespace phantomscope::gpu
