#include "app/scene/groups.h"

#include "app/base/errors.h"

#include <algorithm>

namespace phantomscope::app {
namespace {

std::size_t sharedDepth(const Shape& one, const Shape& other) {
    return std::ranges::mismatch(one.groups, other.groups, {}, &Group::name, &Group::name).in1 - one.groups.begin();
}

void replaceOuterGroups(Shape& shape, std::size_t count, std::span<const Group> outer) {
    shape.groups.erase(shape.groups.begin(), shape.groups.begin() + static_cast<std::ptrdiff_t>(count));
    shape.groups.insert(shape.groups.begin(), outer.begin(), outer.end());
    if (shape.groups.size() > maxGroupDepth) throw InputError("groups may be nested {} deep", maxGroupDepth);
}

/// Takes each shape out of the groups that are not wholly among them.
Shapes detached(const Shapes& shapes, const Indices& chosen) {
    std::set<std::string_view> staying;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index].groups.empty() || std::ranges::binary_search(chosen, index)) continue;
        for (const Group& group : shapes[index].groups) staying.insert(group.name);
    }
    Shapes result = shapesAt(shapes, chosen);
    for (Shape& shape : result)
        std::erase_if(shape.groups, [&](const Group& group) { return staying.contains(group.name); });
    return result;
}

}  // namespace

GroupRun runAround(const Shapes& shapes, std::size_t shape, std::size_t depth) {
    GroupRun run{shape, shape + 1, depth};
    while (run.first > 0 && sharedDepth(shapes[run.first - 1], shapes[shape]) > depth) --run.first;
    while (run.end < shapes.size() && sharedDepth(shapes[run.end], shapes[shape]) > depth) ++run.end;
    return run;
}

std::optional<GroupRun> runOf(const Shapes& shapes, const Indices& chosen) {
    if (chosen.empty() || chosen.back() + 1 - chosen.front() != chosen.size()) return std::nullopt;
    for (std::size_t depth = 0; depth < shapes[chosen.front()].groups.size(); ++depth) {
        const GroupRun run = runAround(shapes, chosen.front(), depth);
        if (run.first == chosen.front() && run.end == chosen.back() + 1) return run;
    }
    return std::nullopt;
}

std::size_t depthAround(const Shapes& shapes, const Indices& chosen) {
    if (const auto run = runOf(shapes, chosen)) return run->depth;
    std::size_t depth = shapes[chosen.front()].groups.size();
    for (const std::size_t index : chosen) depth = std::min(depth, sharedDepth(shapes[index], shapes[chosen.front()]));
    return depth;
}

std::vector<Indices> partsOf(const Shapes& shapes, const Indices& chosen) {
    const std::size_t depth = depthAround(shapes, chosen) + (runOf(shapes, chosen) ? 1 : 0);
    std::vector<Indices> parts;
    for (const std::size_t index : chosen) {
        if (parts.empty() || sharedDepth(shapes[parts.back().front()], shapes[index]) <= depth) parts.emplace_back();
        parts.back().push_back(index);
    }
    return parts;
}

bool isLocked(const Shape& shape) {
    return std::ranges::any_of(shape.groups, &Group::locked);
}

std::optional<std::uint32_t> colourOf(const Shape& shape) {
    std::optional<std::uint32_t> colour;
    for (const Group& group : shape.groups) colour = group.colour ? group.colour : colour;
    return colour;
}

GroupNamer::GroupNamer(const Shapes& shapes, const Indices& leaving) {
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index].groups.empty() || std::ranges::binary_search(leaving, index)) continue;
        for (const Group& group : shapes[index].groups) used_.insert(group.name);
    }
}

std::string GroupNamer::unique(const std::string& name) {
    std::string candidate = name.empty() ? "Group" : name;
    const std::string stem = stemOfName(candidate);
    while (!used_.insert(candidate).second)
        candidate = fmt::format("{} {}", stem, ++lastNumbers_.try_emplace(stem, 1).first->second);
    return candidate;
}

void GroupNamer::renew(std::span<Shape> shapes, std::size_t depth) {
    std::map<std::string, std::string> renamed;
    for (Shape& shape : shapes) {
        for (std::size_t level = depth; level < shape.groups.size(); ++level) {
            std::string& name = shape.groups[level].name;
            if (!renamed.contains(name)) renamed[name] = unique(name);
            name = renamed[name];
        }
    }
}

void enclose(Shapes& shapes, const Group& group, std::size_t depth) {
    for (Shape& shape : shapes) {
        if (shape.groups.size() == maxGroupDepth) throw InputError("groups may be nested {} deep", maxGroupDepth);
        shape.groups.insert(shape.groups.begin() + static_cast<std::ptrdiff_t>(depth), group);
    }
}

ShapeEdit grouping(const Shapes& shapes, const Indices& chosen, Group group) {
    const std::span outer = std::span(shapes[chosen.front()].groups).first(depthAround(shapes, chosen));
    Shapes members = detached(shapes, chosen);
    group.name = GroupNamer(shapes).unique(group.name);
    enclose(members, group);
    for (Shape& shape : members) replaceOuterGroups(shape, 0, outer);
    // It must not part a group that the last of them leaves.
    const bool leavesGroup = shapes[chosen.back()].groups.size() > outer.size();
    const std::size_t row = leavesGroup ? runAround(shapes, chosen.back(), outer.size()).end : chosen.back() + 1;
    return ShapeEdit::inserting(row - chosen.size(), std::move(members), chosen);
}

ShapeEdit ungrouping(const Shapes& shapes, const GroupRun& run) {
    Shapes members = shapesAt(shapes, run.indices());
    for (Shape& shape : members) shape.groups.erase(shape.groups.begin() + static_cast<std::ptrdiff_t>(run.depth));
    return ShapeEdit::replacing(run.indices(), std::move(members));
}

ShapeEdit changingGroup(const Shapes& shapes, const GroupRun& run, Group changed) {
    const std::string& name = shapes[run.first].groups[run.depth].name;
    if (changed.name != name) changed.name = GroupNamer(shapes).unique(changed.name);
    ShapeEdit edit;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (std::ranges::count(shapes[index].groups, name, &Group::name) == 0) continue;
        edit.inserted.push_back(index);
        for (Group& group : edit.shapes.emplace_back(shapes[index]).groups)
            group = group.name == name ? changed : group;
    }
    edit.removed = edit.inserted;
    return edit;
}

ShapeEdit reordering(const Shapes& shapes, const Indices& chosen, std::size_t row) {
    const auto isChosen = [&](std::size_t index) { return std::ranges::binary_search(chosen, index); };
    std::size_t before = row, after = row;
    while (before > 0 && isChosen(before - 1)) --before;
    while (after < shapes.size() && isChosen(after)) ++after;
    // Between two members of a group they join it. At the edge of their own, they stay in it.
    std::span<const Group> outer;
    const auto widen = [&](const Shape& one, const Shape& other, std::size_t most) {
        const std::size_t depth = std::min(sharedDepth(one, other), most);
        if (depth > outer.size()) outer = std::span(one.groups).first(depth);
    };
    const std::size_t own = depthAround(shapes, chosen);
    if (before > 0 && after < shapes.size()) widen(shapes[before - 1], shapes[after], maxGroupDepth);
    if (before > 0) widen(shapes[before - 1], shapes[chosen.front()], own);
    if (after < shapes.size()) widen(shapes[after], shapes[chosen.front()], own);
    Shapes moved = detached(shapes, chosen);
    for (Shape& shape : moved) replaceOuterGroups(shape, 0, outer);
    return ShapeEdit::inserting(row - (std::ranges::lower_bound(chosen, row) - chosen.begin()), std::move(moved),
                                chosen);
}

}  // namespace phantomscope::app
