// Opening a scene, or another tool's phantom. docs/other-tools.md describes the formats.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "app/io/phantoms/phantom_formats.h"
#include "app/io/phantoms/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

enum class FileKind : std::uint8_t { Scene, Forbild, Table, TomoPhantom, Xcist, Geometry, Unknown };

/// Tells the kind by the content. The text may be only a file's beginning.
FileKind kindOfText(std::string_view text);
/// Reads only the beginning. A preset is a scene, and what cannot be read is unknown.
FileKind kindOfFile(std::string_view source);
/// Such as "forbild", for JSON.
std::string_view nameOf(FileKind kind);
/// Such as "a FORBILD phantom".
std::string_view titleOf(FileKind kind);

struct ImportOptions {
    PhantomRules rules;        ///< They win over a comment in the file, and that over the format's defaults.
    std::optional<int> model;  ///< Which model of a TomoPhantom library. A lone one needs no number.
};

struct ImportedScene {
    Scene scene;  ///< Another tool's phantom gets the default scanner and exposure.
    FileKind kind = FileKind::Scene;
    PhantomRules rules;  ///< The rules that were used.
    std::optional<int> model;
    std::vector<LibraryModel> models;
    Notes notes;
    std::vector<std::filesystem::path> files;  ///< Every file that was read: the source, and any that it includes.
};

/// `source` is a file's path, or "preset:NAME". Throws an InputError that names it.
ImportedScene importScene(std::string_view source, const ImportOptions& options = {});

/// `importScene` with its default options, and without its notes.
Scene loadScene(std::string_view source);

/// A phantom3d table that was pasted. Throws InputError.
ImportedScene importTable(std::string_view text, const PhantomRules& rules = {});

/// The models of a TomoPhantom library, to choose one from. Throws InputError.
std::vector<LibraryModel> modelsIn(std::string_view source);

}  // namespace phantomscope::app
