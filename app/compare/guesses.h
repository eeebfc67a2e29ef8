// The first stage of the search: every gross mistake is tried on thumbnails.
#pragma once

#include "app/compare/fit_level.h"

namespace phantomscope::app::diagnosis {

inline constexpr int maxMistakes = 3;

/// The likeliest sets of mistakes that extend `given`, each with a rough angle, shift and size. The angle, shift,
/// size and value scale are marked as made in all of them, for the next stage to fit. The phantom's axes come
/// without their turn about z, which is part of the angle.
std::vector<Mistakes> firstGuesses(MistakenScan& scan, Level& level, const Mistakes& given);

/// The radius of their shadows, as a share of the detector's longer side.
double shadowShare(Level& level, const Mistakes& given);

}  // namespace phantomscope::app::diagnosis
