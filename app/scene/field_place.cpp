#include "app/scene/field_place.h"

#include <algorithm>
#include <charconv>

#include "app/base/errors.h"
#include "app/base/spelling.h"

namespace phantomscope::app {

FieldValue FieldPlace::valueWith(const Scene& scene, double number) const {
    FieldValue value = field->get(scene, shape);
    std::get<Numbers>(value)[component] = number;
    return value;
}

std::string FieldPlace::label() const {
    return field->components > 1 ? fmt::format("{} {}", field->label, field->names[component])
                                 : std::string(field->label);
}

std::string FieldPlace::path() const {
    return fmt::format("{}.{}{}", pathOf(field->section, shape), field->key,
                       field->components > 1 ? fmt::format(".{}", component) : "");
}

FieldPlace findFieldPlace(const Scene& scene, std::string_view path) {
    constexpr std::string_view shapes = "phantom.shapes.";
    std::size_t shape = 0;
    if (path.starts_with(shapes)) {
        std::from_chars(path.data() + shapes.size(), path.data() + path.size(), shape);
        if (shape >= scene.phantom.shapes.size()) {
            throw InputError("the scene has {} shapes, numbered from 0, and no shape {}", scene.phantom.shapes.size(),
                             shape);
        }
    }
    std::vector<std::string> known;
    for (const Section section : allSections) {
        for (const Field& field : fieldsOf(section)) {
            if (field.kind == FieldKind::List || field.kind == FieldKind::SheetList || field.kind == FieldKind::Text)
                continue;
            for (FieldPlace place{&field, shape}; place.component < field.components; ++place.component) {
                if (known.emplace_back(place.path()) == path) return place;
            }
        }
    }
    throw InputError("{:?} is not the path of one number, choice or switch; the nearest is {:?}", path,
                     nearestWord(path, std::vector<std::string_view>(known.begin(), known.end())));
}

}  // namespace phantomscope::app
