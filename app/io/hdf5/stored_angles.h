#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/io/tables/units.h"

namespace phantomscope::app {

/// The angles that a file of NXtomo or Data Exchange gives its projections.
struct StoredAngles {
    std::string path;  ///< Within the file.
    std::vector<double> numbers;
    std::optional<Unit> unit;  ///< A file may state none.
    /// Why they cannot be used, if so. That is no error to a command that needs only the cells.
    std::string flaw;
};

}  // namespace phantomscope::app
