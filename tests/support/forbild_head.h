#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "app/io/import.h"

namespace phantomscope::test {

/// The FORBILD head with 3 × 3 sub-rays, if its file is at hand. It states no licence, so the project has no copy.
/// PHANTOMSCOPE_FORBILD_HEAD names the file, unless it is in a folder `shared` beside the project.
inline std::optional<app::Scene> forbildHead() {
    const char* named = std::getenv("PHANTOMSCOPE_FORBILD_HEAD");
    const std::filesystem::path file =
        named != nullptr ? named : PHANTOMSCOPE_SOURCE_DIR "/../shared/data/forbild/original/HeadPhantom.pha";
    if (named == nullptr && !std::filesystem::exists(file)) return std::nullopt;
    app::Scene scene = app::importScene(file.string()).scene;
    scene.scanner.detector.subsamples = 3;
    return scene;
}

}  // namespace phantomscope::test
