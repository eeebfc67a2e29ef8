// What a user asks for, with flags on the command line, keywords in Python, or the controls of the window.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/geometry_file.h"
#include "app/io/images/array_reader.h"
#include "app/io/images/open_stack.h"
#include "app/io/import.h"
#include "app/scan/backend.h"
#include "app/scan/forward_model.h"
#include "app/scan/volume_slices.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

// The spellings of each choice, in the order of its enumeration. The first is the default.
inline constexpr std::array<std::string_view, 3> backendNames{"auto", "cuda", "cpu"};
inline constexpr std::array<std::string_view, 2> precisionNames{"single", "double"};
inline constexpr std::array<std::string_view, 2> quantityNames{"line-integral", "transmission"};
inline constexpr std::array<std::string_view, 3> rawTypeNames{"float32", "float64", "uint16"};

using Paths = std::vector<std::filesystem::path>;

struct Request {
    std::string scene;                           ///< A file's path, or "preset:NAME".
    std::optional<std::string> sceneText;        ///< A scene file's text, in place of `scene`.
    std::shared_ptr<const Scene> sceneInMemory;  ///< The window's scene, in place of either.
    ImportOptions import;
    std::optional<std::string> geometry;
    std::optional<GeometryArray> geometryArray;  ///< In place of `geometry`.
    std::optional<AngleUnit> angleUnit;          ///< The unit of the angles in `geometry`.
    std::optional<std::string> spectrum;         ///< A file of photons by energy.
    std::optional<std::size_t> scanner;          ///< Its place among the scanners' presets.
    std::vector<std::string> overrides;
    std::vector<std::size_t> modules;  ///< To add, by their places in Module.
    bool fitsScanner = false;
    std::string views = ":";
    std::optional<double> angleDeg;
    std::optional<ScanPosition> position;  ///< The window's view, in place of `views` and `angleDeg`.
    Quantity quantity = Quantity::LineIntegral;
    BackendOptions backend;
    std::string output;
    bool force = false;
    VolumeOptions grid;
    /// Is told what the user should know, on the thread that runs the step.
    NoteHandler note = [](const Diagnostic& /*note*/) {};
    gpu::StopCheck interrupted;
    /// Each step adds the files that it reads, so that no output replaces one of them.
    mutable Paths filesRead;
};

/// Someone's projections.
struct GivenStack {
    std::string path;
    std::optional<StridedArray> array;  ///< In place of `path`.
    RawLayout layout;
    std::shared_ptr<ViewSource> opened;  ///< The same stack, if the caller has it open already.

    bool isGiven() const { return array || opened || !path.empty(); }
};

}  // namespace phantomscope::app
