// Taking a scan from another tool's file. docs/other-tools.md describes the formats.
#pragma once

#include <filesystem>

#include "app/io/geometry/geometry_formats.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

enum class GeometryFormat : std::uint8_t { Rtk, AstraVectors, Angles, NikonScan };

/// Rows of one angle, or of ASTRA's 12 or 13 numbers.
using GeometryArray = std::vector<std::vector<double>>;

/// Tells the format by the file's content. Throws an InputError that names the file, if it is none of them.
GeometryFormat geometryFormatOf(const std::filesystem::path& path);

/// Reads any of the formats, told apart by content. The first note says what was found.
/// Throws an InputError that names the file, and then leaves the scanner as it was.
Notes applyGeometry(Scanner& scanner, const std::filesystem::path& path, const GeometryOptions& options = {});
/// The same for numbers in memory, which need no note on what they were.
Notes applyGeometry(Scanner& scanner, const GeometryArray& array, const GeometryOptions& options);

}  // namespace phantomscope::app
