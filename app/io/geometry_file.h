// Taking a scan from another tool's file. docs/other-tools.md describes the formats.
#pragma once

#include <filesystem>

#include "app/io/geometry/geometry_formats.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

enum class GeometryFormat : std::uint8_t { Rtk, AstraVectors, Angles };

/// Tells the format by the file's content. Throws an InputError that names the file, if it is none of them.
GeometryFormat geometryFormatOf(const std::filesystem::path& path);

/// Reads RTK's XML, ASTRA's vectors or a list of angles, told apart by content. The first note says what was found.
/// Throws an InputError that names the file, and then leaves the scanner as it was.
Notes applyGeometry(Scanner& scanner, const std::filesystem::path& path, const GeometryOptions& options = {});

}  // namespace phantomscope::app
