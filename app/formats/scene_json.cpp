#include "app/formats/scene_json.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/errors.h"
#include "app/scene/fields.h"
#include "app/scene/spelling.h"

namespace phantomscope::app {
namespace {

constexpr std::string_view formatName = "phantomscope-scene";
constexpr int formatVersion = 1;

using Keys = std::vector<std::string_view>;

[[noreturn]] void refuseType(std::string_view path, const Json& found, std::string_view expected) {
    const std::string shown = found.is_array()    ? fmt::format("a list of {}", found.size())
                              : found.is_object() ? "an object"
                              : found.is_string() ? fmt::format("the text {:?}", found.get<std::string>().substr(0, 40))
                                                  : found.dump();
    throw InputError("{} is {}, but must be {}", path, shown, expected);
}

void checkKeys(const Json& object, const std::string& prefix, const Keys& known) {
    for (const auto& item : object.items()) {
        if (std::ranges::count(known, item.key()) > 0) continue;
        throw InputError("the key {:?} is unknown; the nearest known key is {:?}", prefix + item.key(),
                         nearestWord(item.key(), known));
    }
}

FieldValue valueOf(const Field& field, const Json& json, std::string_view path) {
    if (field.kind == FieldKind::Flag) {
        if (!json.is_boolean()) refuseType(path, json, "true or false");
        return json.get<bool>();
    }
    if (field.kind == FieldKind::Text || field.kind == FieldKind::Choice) {
        if (!json.is_string()) refuseType(path, json, "text in quotes");
        return field.kind == FieldKind::Text ? json.get<std::string>() : lowerCase(json.get<std::string>());
    }
    if (field.components == 1) {
        if (!json.is_number()) refuseType(path, json, "a number");
        return Numbers{json.get<double>()};
    }
    if (!json.is_array() || json.size() != field.components) {
        refuseType(path, json, fmt::format("a list of {} numbers", field.components));
    }
    Numbers numbers;
    for (const Json& component : json) {
        if (!component.is_number()) refuseType(fmt::format("{}.{}", path, numbers.size()), component, "a number");
        numbers.push_back(component.get<double>());
    }
    return numbers;
}

/// Reads an object's fields. `otherKeys` are left to the caller.
void readSection(Scene& scene, Section section, const Json& object, Keys otherKeys = {}, std::size_t shape = 0) {
    if (!object.is_object()) refuseType(pathOf(section, shape), object, "an object in braces");
    const std::string prefix = pathOf(section, shape) + ".";
    for (const Field& field : fieldsOf(section)) otherKeys.push_back(field.key);
    checkKeys(object, prefix, otherKeys);

    for (const Field& field : fieldsOf(section)) {
        const std::string path = prefix + std::string(field.key);
        if (const auto found = object.find(field.key); found != object.end()) {
            const FieldValue value = valueOf(field, *found, path);
            checkValue(field, value, path);
            field.set(scene, shape, value);
        } else if (field.required) {
            throw InputError("{} is missing, and has no default", path);
        }
    }
}

void refuseIfPresent(const Json& object, std::string_view key, Section section, std::size_t shape = 0) {
    if (!object.contains(key)) return;
    throw InputError("{}.{} is given, which this version does not support; remove it", pathOf(section, shape), key);
}

const Json& objectOrEmpty(const Json& parent, std::string_view key) {
    static const Json empty = Json::object();
    const auto found = parent.find(key);
    return found == parent.end() ? empty : *found;
}

void checkHeader(const Json& document) {
    if (!document.is_object() || objectOrEmpty(document, "format") != formatName) {
        throw InputError(R"(this is not a scene, which is an object with "format": {:?})", formatName);
    }
    if (!document.contains("version")) throw InputError(R"(version is missing; write "version": {})", formatVersion);
    const Json& version = document["version"];
    if (version.is_number() && version > formatVersion) {
        throw InputError("the file is of version {}, and this Phantomscope reads version {}; update the program",
                         version.dump(), formatVersion);
    }
    if (version != formatVersion) refuseType("version", version, fmt::format("the number {}", formatVersion));
}

void readPhantom(Scene& scene, const Json& phantom) {
    readSection(scene, Section::Phantom, phantom, {"shapes"});
    if (!phantom.contains("shapes")) throw InputError("phantom.shapes is missing; it may be an empty list");
    const Json& shapes = phantom["shapes"];
    if (!shapes.is_array()) refuseType("phantom.shapes", shapes, "a list of shapes");
    for (const Json& shape : shapes) {
        const std::size_t index = scene.phantom.shapes.size();
        scene.phantom.shapes.push_back({.name = fmt::format("Ellipsoid {}", index + 1)});
        readSection(scene, Section::Shape, shape, {"clip_planes", "top_scale"}, index);
        if (objectOrEmpty(shape, "clip_planes") != Json::array()) {
            refuseIfPresent(shape, "clip_planes", Section::Shape, index);
        }
        refuseIfPresent(shape, "top_scale", Section::Shape, index);
    }
}

void readScanner(Scene& scene, const Json& scanner) {
    readSection(scene, Section::Scanner, scanner, {"detector", "trajectory"});
    readSection(scene, Section::Detector, objectOrEmpty(scanner, "detector"));
    const Json& trajectory = objectOrEmpty(scanner, "trajectory");
    readSection(scene, Section::Trajectory, trajectory, {"angles_deg", "poses"});
    refuseIfPresent(trajectory, "angles_deg", Section::Trajectory);
    refuseIfPresent(trajectory, "poses", Section::Trajectory);
}

std::string textOf(double number) {
    // JSON readers take "-0" for the integer 0.
    return number == 0 && std::signbit(number) ? "-0.0" : fmt::to_string(number);
}

std::string textOf(const FieldValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
    if (const auto* text = std::get_if<std::string>(&value)) return Json(*text).dump();
    std::vector<std::string> numbers;
    for (const double number : std::get<Numbers>(value)) numbers.push_back(textOf(number));
    return numbers.size() == 1 ? numbers.front() : fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string membersOf(const Scene& scene, Section section, std::string_view separator, std::size_t shape = 0) {
    std::vector<std::string> members;
    for (const Field& field : fieldsOf(section)) {
        members.push_back(fmt::format("{:?}: {}", field.key, textOf(field.get(scene, shape))));
    }
    return fmt::to_string(fmt::join(members, separator));
}

}  // namespace

Scene sceneFromJson(const Json& document) {
    checkHeader(document);
    checkKeys(document, "", {"format", "version", "phantom", "scanner", "exposure"});
    Scene scene;
    readPhantom(scene, objectOrEmpty(document, "phantom"));
    readScanner(scene, objectOrEmpty(document, "scanner"));
    readSection(scene, Section::Exposure, objectOrEmpty(document, "exposure"));
    checkTogether(scene);
    return scene;
}

std::string sceneToText(const Scene& scene) {
    std::string shapes;
    for (std::size_t shape = 0; shape < scene.phantom.shapes.size(); ++shape) {
        shapes += fmt::format("{}\n      {{{}}}", shape == 0 ? "" : ",", membersOf(scene, Section::Shape, ", ", shape));
    }
    return fmt::format(R"({{
  "format": "{}",
  "version": {},
  "phantom": {{
    {},
    "shapes": [{}
    ]
  }},
  "scanner": {{
    {},
    "detector": {{{}}},
    "trajectory": {{{}}}
  }},
  "exposure": {{{}}}
}}
)",
                       formatName, formatVersion, membersOf(scene, Section::Phantom, ",\n    "), shapes,
                       membersOf(scene, Section::Scanner, ",\n    "), membersOf(scene, Section::Detector, ", "),
                       membersOf(scene, Section::Trajectory, ", "), membersOf(scene, Section::Exposure, ", "));
}

}  // namespace phantomscope::app
