#include "app/scene/shape_edit.h"

#include <algorithm>
#include <numeric>

#include "app/base/errors.h"
#include "app/scene/fields.h"
#include "app/scene/groups.h"
#include "app/scene/scene_model.h"

namespace phantomscope::app {

Indices indicesFrom(std::size_t first, std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

Shapes shapesAt(const Shapes& shapes, const Indices& indices) {
    Shapes chosen;
    chosen.reserve(indices.size());
    for (const std::size_t index : indices) chosen.push_back(shapes.at(index));
    return chosen;
}

std::string stemOfName(const std::string& name) {
    const std::size_t last = name.find_last_not_of("0123456789");
    return last != std::string::npos && name[last] == ' ' ? name.substr(0, last) : name;
}

bool ShapeEdit::isIdleOn(const Shapes& list) const {
    return keepsPlaces() &&
           std::ranges::equal(shapes, inserted, {}, {}, [&](std::size_t index) -> const Shape& { return list[index]; });
}

void ShapeEdit::check(const Shapes& list) const {
    checkShapeCount(list.size() - removed.size() + inserted.size());
    for (std::size_t place = 0; place < removed.size(); ++place) {
        if (!isLocked(list[removed[place]])) continue;
        // It may still be hidden, regrouped or reordered.
        Shape same = list[removed[place]];
        const std::string name = std::ranges::find_if(same.groups, &Group::locked)->name;
        if (place < shapes.size())
            std::tie(same.enabled, same.groups) = std::tie(shapes[place].enabled, shapes[place].groups);
        if (place >= shapes.size() || same != shapes[place])
            throw InputError("the group {:?} is locked; unlock it first", name.substr(0, 60));
    }
    const Field& density = fieldOf(&Shape::density);
    const Field& center = fieldOf(&Shape::centerMm);
    const Field& size = fieldOf(&Shape::halfAxesMm);
    const Field& planes = fieldOf(&Shape::clipPlanes);
    for (const Shape& shape : shapes) {
        checkNumber(density, shape.density, density.label);
        for (const double mm : shape.centerMm) checkNumber(center, mm, center.label);
        for (const double mm : shape.halfAxesMm) checkNumber(size, mm, size.label);
        for (const ClipPlane& plane : shape.clipPlanes) checkNumber(planes, plane[3], planes.label);
    }
}

void ShapeEdit::checkMaterials(const Phantom& phantom) const {
    const auto keepsMaterial = [&](const Shape& shape, std::size_t place) {
        return phantom.shapes[place].material == shape.material;
    };
    if (shapes.empty() || (keepsPlaces() && std::ranges::equal(shapes, inserted, keepsMaterial))) return;
    MaterialsInUse inUse(phantom.materials);
    for (std::size_t place = 0; place < phantom.shapes.size(); ++place) {
        if (!std::ranges::binary_search(removed, place)) inUse.placeOf(phantom.shapes[place].material);
    }
    for (const Shape& shape : shapes) inUse.placeOf(shape.material);
}

void ShapeEdit::applyTo(Shapes& list) {
    if (keepsPlaces()) {
        for (std::size_t index = 0; index < shapes.size(); ++index) std::swap(shapes[index], list[inserted[index]]);
        return;
    }
    Shapes result;
    result.reserve(list.size() - removed.size() + inserted.size());
    Shapes taken;
    std::size_t placed = 0;
    for (std::size_t from = 0; from < list.size() || placed < shapes.size();) {
        if (taken.size() < removed.size() && removed[taken.size()] == from) {
            taken.push_back(std::move(list[from++]));
        } else if (placed < shapes.size() && inserted[placed] == result.size()) {
            result.push_back(std::move(shapes[placed++]));
        } else {
            result.push_back(std::move(list.at(from++)));
        }
    }
    list = std::move(result);
    shapes = std::move(taken);
    std::swap(removed, inserted);
}

}  // namespace phantomscope::app
