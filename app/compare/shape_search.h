// Looks for one shape that is missing from their phantom, or is moved, or has another density.
#pragma once

#include "app/compare/fit_level.h"

namespace phantomscope::app::diagnosis {

/// The mistakes with one more changed shape, which is the one that lowers the loss most.
std::optional<Fit> withOneMoreShape(Level& level, const Mistakes& mistakes);

}  // namespace phantomscope::app::diagnosis
