// What the causes that lie in the scanner say: its angles, its table, its detector and its distances.
#pragma once

#include <string>

#include "app/compare/mistaken_scanner.h"

namespace phantomscope::app::diagnosis {

/// `value` is that of the cause.
std::string scannerMessageOf(CauseId id, const std::vector<double>& value, const Mistakes& mistakes,
                             const MistakenScanner& scanner);

}  // namespace phantomscope::app::diagnosis
