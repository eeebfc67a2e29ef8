#pragma once

#include <filesystem>
#include <string_view>

#include "app/scene/scene.h"

namespace phantomscope::app {

inline constexpr std::string_view presetPrefix = "preset:";

/// The scene in a scene file's text. Throws InputError.
Scene sceneFromText(std::string_view text);
/// Whether this is JSON with comments, which a scene does not keep.
bool hasComments(std::string_view text);
/// A scene file's text. Throws InputError for a scene that could not be opened again.
std::string checkedSceneText(const Scene& scene);

/// Replaces the file atomically, and refuses a scene that could not be opened again.
void saveScene(const Scene& scene, const std::filesystem::path& path);

}  // namespace phantomscope::app
