// Writing a scene's phantom or scan in another tool's format. docs/other-tools.md describes the formats.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "app/io/phantoms/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

enum class ConvertFormat : std::uint8_t { Scene, Table, Latex, Forbild, RtkGeometry, AstraVectors, Scad, Stl };

struct ConvertTarget {
    ConvertFormat format;
    std::string_view name;  ///< As --to spells it.
    std::string_view description;
    std::string_view extension;
    PhantomRules defaults;  ///< The rules that it has.
};

/// In the order of the enumeration.
std::span<const ConvertTarget> convertTargets();

/// The one target that the name's ending stands for. Null if there is none, as for ".txt".
const ConvertTarget* findConvertTarget(const std::filesystem::path& path);

struct Converted {
    std::string text;    ///< For meshes, which are a file each, it only lists them.
    PhantomRules rules;  ///< The rules that were used.
    Notes notes;         ///< What the format left out or changed.
};

/// Writes nothing. `name` matters only to a table, which has commas if it ends in ".csv". Throws InputError for a
/// scene that the format cannot hold.
Converted convertScene(const Scene& scene, const ConvertTarget& target, const PhantomRules& rules = {},
                       const std::filesystem::path& name = {});

}  // namespace phantomscope::app
