#pragma once

#include "app/scene/groups.h"

namespace phantomscope::app {

/// What one copy is made of.
struct Filling {
    std::string material;
    double density;

    bool operator==(const Filling&) const = default;
};

/// A ring, a row or a grid. A scene keeps only its kind and its counts: the rest is read from its shapes, so it
/// follows them through any move, turn or resize.
struct Repeat {
    Group group;
    Shapes unit;  ///< The first copy, with only the groups that lie inside this one.
    /// A ring's centre, axis and radius. The first copy lies toward its unit.
    gpu::Vec3 centerMm{}, axis{0, 0, 1};
    double radiusMm = 0;
    gpu::Mat3 stepsMm{1};                ///< A row has the first. A grid has all, and `centerMm` is its middle.
    double firstSize = 1, lastSize = 1;  ///< As shares of the unit's. Cylinders and cones keep their height.
    Pair addedDensity{};                 ///< To the first copy, and to the last.
    std::vector<Filling> fillings;       ///< Any are taken in turn, in place of the unit's own.
};

/// The mean of the centres.
gpu::Vec3 middleOf(std::span<const Shape> shapes);

/// Nothing if the group is no repeat, or no longer holds whole copies.
std::optional<Repeat> repeatOf(const Shapes& shapes, const GroupRun& run);

/// Puts the copies in place of the shapes at `replaced`, if there are any, inside their first `depth` groups.
/// Throws InputError.
ShapeEdit repeating(const Shapes& shapes, const Indices& replaced, std::size_t depth, const Repeat& repeat);

/// Materials between commas, or semicolons if there are any. Each has the density that it has among the `known`, or
/// its usual one, or else 1. Throws InputError.
std::vector<Filling> fillingsIn(std::string_view list, const std::vector<Filling>& known, const Mixtures& mixtures);

}  // namespace phantomscope::app
