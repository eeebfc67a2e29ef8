#pragma once

#include "app/commands/request.h"
#include "app/io/convert.h"

namespace phantomscope::app {

struct Conversion {
    ImportedScene source;
    ConvertTarget target;
    Converted result;
    Paths files;
};

/// `convert`. Without a format, the output's ending picks it.
Conversion writeConverted(const Request& request, std::optional<ConvertFormat> format);

}  // namespace phantomscope::app
