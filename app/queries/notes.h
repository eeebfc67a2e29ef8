#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// What is allowed, but may not be meant: the source is inside a shape, the detector cuts one, or the phantom is
/// cut off sideways. There is at most one note of each kind. Of very many shapes and views, only some views are
/// examined.
std::vector<std::string> notesOn(const Scene& scene, std::span<const SelectedView> views);

}  // namespace phantomscope::app
