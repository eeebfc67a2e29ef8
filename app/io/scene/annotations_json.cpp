#include "app/io/scene/annotations_json.h"

#include "app/base/errors.h"

#include <fmt/ranges.h>
#include <charconv>
#include <set>

namespace phantomscope::app {
namespace {

constexpr std::array<std::string_view, 4> repeatNames{"none", "ring", "row", "grid"};
constexpr std::array<std::string_view, 3> acrossNames{"x", "y", "z"};
using OrderedJson = nlohmann::ordered_json;

std::string nameIn(const JsonEntry& entry) {
    if (!entry.json().is_string()) entry.refuse("text in quotes");
    return entry.json().get<std::string>();
}

std::uint32_t colourIn(const JsonEntry& entry) {
    const std::string text = entry.text(60);
    std::uint32_t colour = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], &text[7], colour, 16).ptr != &text[7])
        entry.refuse(R"(a colour such as "#3d82e8")");
    return colour;
}

Group groupIn(const JsonEntry& entry) {
    entry.allow({"name", "colour", "locked", "repeat", "counts", "turns_copies"});
    Group group{nameIn(entry["name"])};
    if (entry.has("colour")) group.colour = colourIn(entry["colour"]);
    if (entry.has("locked")) group.locked = entry["locked"].flag();
    if (entry.has("repeat")) group.repeat = static_cast<RepeatKind>(entry["repeat"].choice(repeatNames));
    if (entry.has("turns_copies")) group.turnsCopies = entry["turns_copies"].flag();
    if (!entry.has("counts")) return group;
    const std::vector<JsonEntry> counts = entry["counts"].items(1, 3);
    for (std::size_t axis = 0; axis < counts.size(); ++axis) group.counts.at(axis) = counts[axis].whole(1, maxShapes);
    return group;
}

std::string linesOf(const std::vector<std::string>& entries, std::string_view indent) {
    return fmt::format("[\n{0}  {1}\n{0}]", indent, fmt::join(entries, fmt::format(",\n{}  ", indent)));
}

}  // namespace

void readGroups(const Json& phantom, Shapes& shapes) {
    std::map<std::string, Group> described;
    if (phantom.contains("groups")) {
        for (const JsonEntry& entry : JsonEntry(phantom["groups"], "phantom.groups").items(0, maxShapes)) {
            const Group group = groupIn(entry);
            if (!described.emplace(group.name, group).second) entry["name"].refuse("unlike any other group's");
        }
    }
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        const Json& shape = phantom["shapes"][index];
        if (!shape.contains("group")) continue;
        const JsonEntry entry(shape["group"], fmt::format("phantom.shapes.{}.group", index));
        for (const JsonEntry& part : entry.json().is_array() ? entry.items(0, maxGroupDepth) : std::vector{entry}) {
            const std::string name = nameIn(part);
            if (std::ranges::count(shapes[index].groups, name, &Group::name) > 0)
                part.refuse("another group than those around it");
            shapes[index].groups.push_back(described.try_emplace(name, Group{name}).first->second);
        }
    }
}

std::string groupNamesToText(const Shape& shape) {
    Json names;
    for (const Group& group : shape.groups) names.push_back(group.name);
    return (names.size() == 1 ? names.front() : names).dump();
}

std::string groupsToText(const Shapes& shapes) {
    std::set<std::string_view> seen;
    std::vector<std::string> entries;
    for (const Shape& shape : shapes) {
        for (const Group& group : shape.groups) {
            if (!seen.insert(group.name).second || group == Group{group.name}) continue;
            OrderedJson entry{{"name", group.name}};
            if (group.colour) entry["colour"] = fmt::format("#{:06x}", *group.colour);
            if (group.locked) entry["locked"] = true;
            if (group.repeat != RepeatKind::None)
                entry["repeat"] = repeatNames.at(static_cast<std::size_t>(group.repeat));
            if (group.counts != Group().counts) entry["counts"] = group.counts;
            if (group.turnsCopies) entry["turns_copies"] = true;
            entries.push_back(entry.dump());
        }
    }
    return entries.empty() ? "" : linesOf(entries, "    ");
}

Measurements measurementsFromJson(const JsonEntry& entry) {
    Measurements all;
    for (const JsonEntry& one : entry.items(0, maxMeasurements)) {
        one.allow({"name", "type", "on", "across", "place_mm", "points_mm", "background"});
        const std::size_t type = one["type"].choice(measurementTypeNames);
        Measurement& read = all.emplace_back(Measurement{
            one.has("name") ? nameIn(one["name"]) : fmt::format("{} {}", measurementTypeNames.at(type), all.size() + 1),
            static_cast<MeasurementType>(type),
            {static_cast<PictureKind>(one["on"].choice(pictureKindNames))}});
        for (const std::string_view key : {"across", "place_mm"}) {
            if (read.on.kind == PictureKind::Detector && one.has(key)) one[key].refuse("left out on the detector");
        }
        if (one.has("across")) read.on.across = static_cast<int>(one["across"].choice(acrossNames));
        if (one.has("place_mm")) read.on.placeMm = one["place_mm"].number(-1e7, 1e7);
        const std::size_t count = read.type == MeasurementType::Angle ? 3 : 2;
        for (const JsonEntry& point : one["points_mm"].items(count, count)) read.pointsMm.push_back(point.numbers<2>());
        read.isBackground = one.has("background") && one["background"].flag();
    }
    return all;
}

std::string measurementsToText(const Measurements& measurements) {
    std::vector<std::string> entries;
    for (const Measurement& one : measurements) {
        OrderedJson entry{{"name", one.name},
                          {"type", measurementTypeNames.at(static_cast<std::size_t>(one.type))},
                          {"on", pictureKindNames.at(static_cast<std::size_t>(one.on.kind))}};
        if (one.on.kind != PictureKind::Detector)
            entry.update({{"across", acrossNames.at(one.on.across)}, {"place_mm", one.on.placeMm}});
        entry["points_mm"] = one.pointsMm;
        if (one.isBackground) entry["background"] = true;
        entries.push_back(entry.dump());
    }
    return linesOf(entries, "  ");
}

}  // namespace phantomscope::app
