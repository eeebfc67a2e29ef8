// Taking a scan from another tool's file. docs/other-tools.md describes the formats.
#pragma once

#include <filesystem>

#include "app/exchange/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// What the numbers of a geometry file may leave open. A file that needs one of these is refused without it.
struct GeometryOptions {
    std::optional<AngleUnit> angleUnit;  ///< Only a list of angles may have it.
    std::optional<Beam> beam;            ///< It tells ASTRA's cone_vec from its parallel3d_vec.
    /// A stack will be taken to be in the file's row order, so vectors that we can hold only upside down are refused.
    bool ordersStack = false;
};

enum class GeometryFormat : std::uint8_t { Rtk, AstraVectors, Angles };

/// By content. Throws an InputError that names the file, if it is none of them.
GeometryFormat geometryFormatOf(const std::filesystem::path& path);

/// Reads RTK's XML, ASTRA's vectors or a list of angles, told apart by content. The first note says what was found.
/// Throws an InputError that names the file, and then leaves the scanner as it was.
Notes applyGeometry(Scanner& scanner, const std::filesystem::path& path, const GeometryOptions& options = {});

}  // namespace phantomscope::app
