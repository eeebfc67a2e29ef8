// The one form that every change to the list of shapes takes, so that one piece of code can undo them all.
#pragma once

#include <cstddef>
#include <vector>

#include "app/scene/scene.h"

namespace phantomscope::app {

/// Places in the list of shapes, ascending and without repeats.
using Indices = std::vector<std::size_t>;

Indices indicesFrom(std::size_t first, std::size_t count);
Shapes shapesAt(const Shapes& shapes, const Indices& indices);

/// The name less any number at its end.
std::string stemOfName(const std::string& name);

/// Takes out the shapes at `removed`, and puts in `shapes` so that they end up at `inserted`.
struct ShapeEdit {
    Indices removed;
    Indices inserted;
    Shapes shapes;

    static ShapeEdit replacing(const Indices& places, Shapes shapes) { return {places, places, std::move(shapes)}; }
    /// The new shapes stand together from `first` on, in place of those at `removed`.
    static ShapeEdit inserting(std::size_t first, Shapes shapes, Indices removed = {}) {
        Indices places = indicesFrom(first, shapes.size());
        return {std::move(removed), std::move(places), std::move(shapes)};
    }

    bool keepsPlaces() const { return removed == inserted; }
    /// Whether applying it would leave the list as it is.
    bool isIdleOn(const Shapes& list) const;
    /// Throws InputError if the list would then be past a limit, or if it would change or remove a locked shape.
    void check(const Shapes& list) const;
    /// Throws InputError if it would leave an unknown material, or too many.
    void checkMaterials(const Phantom& phantom) const;
    /// Changes the list, and becomes the edit that undoes that.
    void applyTo(Shapes& list);
};

}  // namespace phantomscope::app
