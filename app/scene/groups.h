// The groups of a list of shapes, and edits of them.
#pragma once

#include "app/scene/shape_edit.h"

#include <map>
#include <set>
#include <span>

namespace phantomscope::app {

/// Shapes that follow one another in the list and share a group. `depth` is that group's place among their `groups`.
struct GroupRun {
    std::size_t first, end, depth;

    Indices indices() const { return indicesFrom(first, end - first); }
    bool operator==(const GroupRun&) const = default;
};

/// The shape must have a group at that depth.
GroupRun runAround(const Shapes& shapes, std::size_t shape, std::size_t depth);
/// The outermost group that is exactly these shapes, if there is one.
std::optional<GroupRun> runOf(const Shapes& shapes, const Indices& chosen);
/// The number of groups that hold all of these shapes and some other.
std::size_t depthAround(const Shapes& shapes, const Indices& chosen);
/// Splits them into the parts that move as one: whole groups, and single shapes. One whole group gives its own parts.
std::vector<Indices> partsOf(const Shapes& shapes, const Indices& chosen);

bool isLocked(const Shape& shape);
/// That of its innermost group that has one.
std::optional<std::uint32_t> colourOf(const Shape& shape);

/// Gives new groups names that no other has.
class GroupNamer {
public:
    /// The names that only the shapes at `leaving` use are free.
    explicit GroupNamer(const Shapes& shapes, const Indices& leaving = {});

    std::string unique(const std::string& name);
    /// Makes the groups of these shapes new ones, from that depth inward.
    void renew(std::span<Shape> shapes, std::size_t depth);

private:
    std::set<std::string> used_;
    std::map<std::string, int> lastNumbers_;
};

/// Gathers the shapes, where the last of them stands, in a new group. Throws InputError if it would nest too deep.
ShapeEdit grouping(const Shapes& shapes, const Indices& chosen, Group group);
ShapeEdit ungrouping(const Shapes& shapes, const GroupRun& run);
/// Puts `changed` in place of the run's group, in all of its members.
ShapeEdit changingGroup(const Shapes& shapes, const GroupRun& run, Group changed);
/// Gathers the shapes before the one at `row`. They leave the groups that stay behind, and join those that they land
/// in.
ShapeEdit reordering(const Shapes& shapes, const Indices& chosen, std::size_t row);
/// Puts the group into each shape's list, at that depth. Throws InputError if it would nest too deep.
void enclose(Shapes& shapes, const Group& group, std::size_t depth = 0);

}  // namespace phantomscope::app
