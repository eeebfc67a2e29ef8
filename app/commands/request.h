// What a user asks for, with flags on the command line or with keywords in Python.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/images/array_reader.h"
#include "app/io/images/open_stack.h"
#include "app/io/import.h"
#include "app/scan/backend.h"
#include "app/scan/image_stream.h"

namespace phantomscope::app {

// The spellings of each choice, in the order of its enumeration. The first is the default.
inline constexpr std::array<std::string_view, 3> backendNames{"auto", "cuda", "cpu"};
inline constexpr std::array<std::string_view, 2> precisionNames{"single", "double"};
inline constexpr std::array<std::string_view, 2> quantityNames{"line-integral", "transmission"};
inline constexpr std::array<std::string_view, 3> rawTypeNames{"float32", "float64", "uint16"};
inline constexpr std::array<std::string_view, 2> arrayOrderNames{"view-row-column", "row-view-column"};

using Paths = std::vector<std::filesystem::path>;

struct Request {
    std::string scene;                     ///< A file's path, or "preset:NAME".
    std::optional<std::string> sceneText;  ///< A scene file's text, in place of `scene`.
    ImportOptions import;
    std::optional<std::string> geometry;
    std::optional<AngleUnit> angleUnit;  ///< Of the angles in `geometry`.
    std::vector<std::string> overrides;
    std::string views = ":";
    std::optional<double> angleDeg;
    Quantity quantity = Quantity::LineIntegral;
    BackendOptions backend;
    std::string output;
    bool force = false;
    VolumeGrid grid;
    /// Is told what the user should know, on the thread that runs the step.
    std::function<void(std::string_view)> note;
    gpu::StopCheck interrupted;
    /// Each step adds the files that it reads, so that no output replaces one of them.
    mutable Paths filesRead;
};

/// Someone's projections.
struct GivenStack {
    std::string path;
    std::optional<StridedArray> array;  ///< In place of `path`.
    RawLayout layout;

    bool isGiven() const { return array || !path.empty(); }
};

}  // namespace phantomscope::app
