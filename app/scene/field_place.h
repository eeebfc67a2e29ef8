// One number, choice or switch of a scene, named by the path that --set uses.
#pragma once

#include "app/scene/fields.h"

namespace phantomscope::app {

struct FieldPlace {
    const Field* field = nullptr;
    std::size_t shape = 0;
    std::size_t component = 0;

    bool isNumber() const { return field->kind == FieldKind::Real || field->kind == FieldKind::Whole; }
    bool isIn(const Scene& scene) const { return !isOfShape(field->section) || shape < scene.phantom.shapes.size(); }
    double numberIn(const Scene& scene) const { return field->number(scene, shape, component); }
    /// The field's value in that scene, with another number in this place.
    FieldValue valueWith(const Scene& scene, double number) const;
    /// Such as "Centre x".
    std::string label() const;
    std::string path() const;
};

/// Throws an InputError that gives the nearest path that there is.
FieldPlace findFieldPlace(const Scene& scene, std::string_view path);

}  // namespace phantomscope::app
