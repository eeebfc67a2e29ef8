// The first stage of the search: the mistakes that small steps cannot find are all tried on thumbnails.
#pragma once

#include "app/compare/fit_level.h"

namespace phantomscope::app::diagnosis {

enum class Breadth : std::uint8_t {
    Usual,
    Wide,  ///< Only the rarer cases: any size and any feed, and wrong distances beside exchanged axes.
};

/// The likeliest sets of mistakes that extend `given`, each with a rough start, arc, shift and size.
std::vector<Mistakes> firstGuesses(Level& level, const Mistakes& given, Breadth breadth);

/// The radius of their shadows, as a share of the detector's longer side.
double shadowShare(Level& level, const Mistakes& given);

}  // namespace phantomscope::app::diagnosis
