// Taking a scan from another tool's file. docs/other-tools.md describes the formats.
#pragma once

#include <filesystem>

#include "app/exchange/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// Reads RTK's XML, ASTRA's vectors or a list of angles, told apart by content. The first note says what was found.
/// Throws an InputError that names the file, and then leaves the scanner as it was.
Notes applyGeometry(Scanner& scanner, const std::filesystem::path& path);

}  // namespace phantomscope::app
