#include "app/cli/flags.h"

namespace phantomscope::app::cli {

void addCompare(CLI::App& /*program*/, Options& /*options*/, Action& /*chosen*/) {}

}  // namespace phantomscope::app::cli
