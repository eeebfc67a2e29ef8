#pragma once

#include <string_view>

namespace phantomscope::app {

/// Works out what was typed for a quantity in this unit, such as "15/2", "2 cm + 1" or "pi/4 rad". It takes
/// + − × / and brackets. A unit scales the product before it, and must be that one, or one that converts to it. A plain
/// number may be a percentage. The text may have 200 bytes. Throws InputError.
double arithmeticIn(std::string_view text, std::string_view unit);

}  // namespace phantomscope::app
