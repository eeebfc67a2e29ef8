// The numbers that a lesson can ask about. To add one, give it a row in measures.cpp and one in docs/teaching.md.
#pragma once

#include <optional>
#include <span>

#include "app/reconstruction/beam_layout.h"
#include "app/scene/field_place.h"
#include "gpu/errors.h"

namespace phantomscope::app {

/// A scene, and where the student stands in it.
struct Situation {
    Scene scene;
    ScanPosition position;
    std::array<int, 2> cell{};  ///< The probed column and row.
    MethodOptions how;
};

struct Measure;

struct MeasureKind {
    /// What else the file says, or may say, about it.
    enum class Subject : std::uint8_t { Nothing, Ray, Point, Shape, Field, Measurement };

    std::string_view name;
    std::string_view label;  ///< Such as "the shadow's width".
    std::string_view unit;
    Subject subject;
    double (*valueIn)(const Situation&, const Measure&, const gpu::StopCheck&);
    bool reconstructs = false;
};

struct Measure {
    const MeasureKind* kind = nullptr;
    std::optional<Pair> atMm;          ///< A ray's end on the detector, in place of the probed cell's centre.
    std::optional<std::size_t> shape;  ///< Where a measure needs a point, it takes this shape's centre.
    Triple pointMm{};
    std::optional<FieldPlace> field;
    std::optional<Measurement> measurement;  ///< As the step's scene has it, wherever the student moves it.
    bool inHu = false;

    std::string label() const;
    std::string_view unit() const;
    /// What an answer may be typed in. A line integral is shown bare, but is a length of water.
    std::string_view typedUnit() const;
    bool reconstructs() const;
    /// Throws InputError if the situation has no such value.
    double valueIn(const Situation& situation, const gpu::StopCheck& stop = {}) const;
};

std::span<const MeasureKind> measureKinds();
/// It is always 0, and has no name. It serves a question whose right choice is given.
const MeasureKind& nothingMeasured();

}  // namespace phantomscope::app
