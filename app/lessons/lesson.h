// A lesson, as its file gives it. docs/teaching.md describes the file.
#pragma once

#include <limits>
#include <memory>

#include "app/base/grey_window.h"
#include "app/lessons/measures.h"
#include "app/scan/forward_model.h"

namespace phantomscope::app {

enum class Pane : std::uint8_t {
    Detector,
    Profile,
    Space,
    Slices,
    Ray,
    Sinogram,
    Reconstruction,
    Phantom,
    Shape,
    Scanner,
    Beam,
    Table
};
inline constexpr std::array<std::string_view, 12> paneNames{
    "detector",       "profile", "3d",    "slices",  "ray",  "sinogram",
    "reconstruction", "phantom", "shape", "scanner", "beam", "measurements"};

enum class SliceShown : std::uint8_t { Result, Truth, Difference, Together };
inline constexpr std::array<std::string_view, 4> sliceShownNames{"result", "truth", "difference", "together"};
inline constexpr std::array<std::string_view, 7> cameraNames{"beam", "phantom", "scan", "x", "y", "z", "source"};

/// One field that the step puts in the student's hand.
struct Control {
    FieldPlace place;
    std::string label;
    std::optional<Range> slider;
    double step = 1;
};

/// Where the panes look when the step starts.
struct StepView {
    ScanPosition position;
    std::optional<std::size_t> selected;
    std::array<int, 2> cell{};  ///< Column and row.
    Triple crosshairMm{};
    Quantity quantity = Quantity::LineIntegral;
    std::size_t camera = 0;  ///< An index into cameraNames.
    int across = 2;          ///< The normal of the reconstructed slice.
    MethodOptions how;
    SliceShown shown = SliceShown::Together;
    double zoom = 1;  ///< Of the reconstructed slice, about the crosshair.
    bool inHu = false;
    bool showsNotes = true;  ///< What the reconstruction says of the scan, which may give an answer away.
    bool viewByView = false;
    std::optional<GreyWindow> detectorWindow, reconstructionWindow;
};

struct Bounds {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();

    bool holds(double value) const { return value >= least && value <= most; }
};

struct Choice {
    std::string text;
    Bounds bounds;  ///< It is right if they hold the measure.
    std::string hint;
};

/// What the step checks.
struct Task {
    enum class Kind : std::uint8_t { Number, Choice, Goal };

    Kind kind = Kind::Number;
    std::string text, hint, explanation;
    Measure measure;
    std::shared_ptr<const Scene> scene;  ///< That a question is about. A goal is measured on the student's.
    std::optional<double> tolerance;     ///< How far a numeric answer may be off.
    std::vector<Choice> choices;
    Bounds bounds;  ///< The range in which a goal is met.
};

struct Step {
    std::string title;  ///< No other step of the lesson has it, so progress is kept by it.
    std::string text;
    std::shared_ptr<const Scene> scene;
    std::vector<Pane> panes;
    std::vector<Control> controls;
    StepView view;
    Task task;
};

struct Lesson {
    std::string title, summary;
    std::vector<Step> steps;
    std::string part;  ///< The heading that it stands under in the list.
    bool variesByStudent = false;
};

}  // namespace phantomscope::app
