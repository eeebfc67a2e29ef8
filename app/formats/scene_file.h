#pragma once

#include <filesystem>
#include <string_view>

#include "app/scene/scene.h"

namespace phantomscope::app {

inline constexpr std::string_view presetPrefix = "preset:";

/// `source` is a file's path, or "preset:NAME". Throws an InputError that names it.
Scene loadScene(std::string_view source);

/// Replaces the file atomically, and refuses a scene that could not be opened again.
void saveScene(const Scene& scene, const std::filesystem::path& path);

}  // namespace phantomscope::app
