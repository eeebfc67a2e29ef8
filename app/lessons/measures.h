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
    Filter filter = Filter::Ramp;
};

struct Measure;

struct MeasureKind {
    /// What else the file says, or may say, about it.
    enum class Subject : std::uint8_t { Nothing, Ray, Point, Shape, Field };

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

    std::string label() const;
    std::string_view unit() const { return field ? field->field->unit : kind->unit; }
    /// Throws InputError if the situation has no such value.
    double valueIn(const Situation& situation, const gpu::StopCheck& stop = {}) const;
};

std::span<const MeasureKind> measureKinds();

}  // namespace phantomscope::app
