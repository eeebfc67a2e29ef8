#include "app/io/scene/scene_json.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/base/spelling.h"
#include "app/io/scene/annotations_json.h"
#include "app/io/scene/json_entry.h"
#include "app/io/scene/materials_json.h"
#include "app/scene/fields.h"
#include "app/scene/shape_types.h"
#include "app/shapes/matter.h"

namespace phantomscope::app {
namespace {

constexpr std::string_view formatName = "phantomscope-scene";
constexpr int formatVersion = 1;

void appendNumbers(Numbers& numbers, const Json& json, std::size_t count, std::string_view path) {
    if (count == 1) {
        if (!json.is_number()) refuseType(path, json, "a number");
        numbers.push_back(json.get<double>());
        return;
    }
    if (!json.is_array() || json.size() != count) refuseType(path, json, fmt::format("a list of {} numbers", count));
    for (std::size_t index = 0; index < count; ++index) {
        if (!json[index].is_number()) refuseType(fmt::format("{}.{}", path, index), json[index], "a number");
        numbers.push_back(json[index].get<double>());
    }
}

/// The keys of each entry of a list. There are none if an entry is a bare number, or a list of them.
Words entryKeysOf(const Field& field, const Scene& scene) {
    Words keys = field.names;
    if (&field == &fieldOf(&Trajectory::poses) && scene.scanner.beam == Beam::Parallel) keys.front() = "direction";
    return keys;
}

std::size_t numbersUnder(const Field& field, std::size_t key) {
    return std::min<std::size_t>(3, field.components - 3 * key);
}

Numbers listOf(const Field& field, const Words& keys, const Json& json, std::string_view path) {
    if (!json.is_array()) refuseType(path, json, "a list");
    if (json.empty() && field.section == Section::Trajectory)
        throw InputError("{} is empty; a scan needs a view", path);
    Numbers numbers;
    for (const Json& entry : json) {
        const std::string entryPath = fmt::format("{}.{}", path, numbers.size() / field.components);
        if (keys.empty()) {
            appendNumbers(numbers, entry, field.components, entryPath);
            continue;
        }
        if (!entry.is_object()) refuseType(entryPath, entry, "an object in braces");
        for (std::size_t key = 0; key < keys.size(); ++key) {
            if (!entry.contains(keys[key]))
                throw InputError("{} has no {}; it needs {}", entryPath, keys[key], fmt::join(keys, ", "));
            appendNumbers(numbers, entry[keys[key]], numbersUnder(field, key),
                          fmt::format("{}.{}", entryPath, keys[key]));
        }
        checkKeys(entry, entryPath + ".", keys);
    }
    return numbers;
}

FieldValue valueOf(const Field& field, const Scene& scene, const Json& json, std::string_view path) {
    if (field.kind == FieldKind::List) return listOf(field, entryKeysOf(field, scene), json, path);
    if (field.kind == FieldKind::SheetList) return sheetsFromJson(JsonEntry(json, std::string(path)));
    if (field.kind == FieldKind::Flag) {
        if (!json.is_boolean()) refuseType(path, json, "true or false");
        return json.get<bool>();
    }
    if (field.kind == FieldKind::Text || field.kind == FieldKind::Choice) {
        if (!json.is_string()) refuseType(path, json, "text in quotes");
        return field.kind == FieldKind::Text ? json.get<std::string>() : lowerCase(json.get<std::string>());
    }
    Numbers numbers;
    appendNumbers(numbers, json, field.components, path);
    return numbers;
}

/// Reads an object's fields. `otherKeys` are left to the caller, even if they are fields.
void readSection(Scene& scene, Section section, const Json& object, const Words& otherKeys = {},
                 std::size_t shape = 0) {
    if (!object.is_object()) refuseType(pathOf(section, shape), object, "an object in braces");
    const std::string prefix = pathOf(section, shape) + ".";
    Words known = otherKeys;
    for (const Field& field : fieldsOf(section)) known.push_back(field.key);
    checkKeys(object, prefix, known);

    for (const Field& field : fieldsOf(section)) {
        if (std::ranges::count(otherKeys, field.key) > 0) continue;
        const std::string path = prefix + std::string(field.key);
        if (const auto found = object.find(field.key); found != object.end()) {
            const FieldValue value = valueOf(field, scene, *found, path);
            checkValue(field, value, path);
            field.set(scene, shape, value);
        } else if (field.required) {
            throw InputError("{} is missing, and has no default", path);
        }
    }
}

const Json& objectOrEmpty(const Json& parent, std::string_view key) {
    static const Json empty = Json::object();
    const auto found = parent.find(key);
    return found == parent.end() ? empty : *found;
}

/// Whether the shape's density is a CT number, or is left to its material.
bool impliesDensity(const Json& shape) {
    const auto density = shape.find("density");
    if (density == shape.end()) return shape.contains("material");
    return density->is_string() && huIn(density->get<std::string>());
}

/// A CT number depends on the beam, so this comes last.
void readImpliedDensities(Scene& scene, const Json& shapes) {
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (!impliesDensity(shapes[index])) continue;
        Shape& shape = scene.phantom.shapes[index];
        const std::string path = pathOf(Section::Shape, index) + ".density";
        if (shapes[index].contains("density")) {
            shape.density = densityForHu(scene, index, huIn(shapes[index]["density"].get<std::string>()).value_or(0));
            checkNumber(fieldOf(&Shape::density), shape.density, path);
        } else if (const std::optional<double> usual = findMaterial(shape.material, scene.phantom.materials).density) {
            shape.density = *usual;
        } else {
            throw InputError("{} is missing, and {:?} has no usual density", path, shape.material.substr(0, 60));
        }
    }
}

void readPhantom(Scene& scene, const Json& phantom) {
    readSection(scene, Section::Phantom, phantom, {"shapes", "materials", "groups"});
    if (phantom.contains("materials"))
        scene.phantom.materials = mixturesFromJson(JsonEntry(phantom["materials"], "phantom.materials"));
    if (!phantom.contains("shapes")) throw InputError("phantom.shapes is missing; it may be an empty list");
    const Json& shapes = phantom["shapes"];
    if (!shapes.is_array()) refuseType("phantom.shapes", shapes, "a list of shapes");
    for (const Json& shape : shapes) {
        const std::size_t index = scene.phantom.shapes.size();
        Shape& added = scene.phantom.shapes.emplace_back();
        const bool isImplied = shape.is_object() && impliesDensity(shape);
        readSection(scene, Section::Shape, shape,
                    isImplied ? Words{"motion", "group", "density"} : Words{"motion", "group"}, index);
        if (shape.contains("motion")) readSection(scene, Section::Motion, shape["motion"], {}, index);
        // An insert displaces what it sits in.
        if (shape.contains("material") && !phantom.contains("overlap")) scene.phantom.overlap = Overlap::Replace;
        if (!shape.contains("name")) added.name = fmt::format("{} {}", traitsOf(added.type).title, index + 1);
    }
    readGroups(phantom, scene.phantom.shapes);
}

void readScanner(Scene& scene, const Json& scanner) {
    readSection(scene, Section::Scanner, scanner, {"detector", "trajectory"});
    readSection(scene, Section::Detector, objectOrEmpty(scanner, "detector"));
    readSection(scene, Section::Trajectory, objectOrEmpty(scanner, "trajectory"));
}

void readExposure(Scene& scene, const Json& exposure) {
    readSection(scene, Section::Exposure, exposure, {"spectrum", "absorber"});
    readSection(scene, Section::Spectrum, objectOrEmpty(exposure, "spectrum"));
    readSection(scene, Section::Absorber, objectOrEmpty(exposure, "absorber"));
}

std::string textOf(double number) {
    // JSON readers take "-0" for the integer 0.
    return number == 0 && std::signbit(number) ? "-0.0" : fmt::to_string(number);
}

std::string textOf(std::span<const double> numbers) {
    std::vector<std::string> texts;
    for (const double number : numbers) texts.push_back(textOf(number));
    return texts.size() == 1 ? texts.front() : fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string textOfList(const Field& field, const Words& keys, std::span<const double> numbers) {
    std::vector<std::string> entries;
    for (; !numbers.empty(); numbers = numbers.subspan(field.components)) {
        std::vector<std::string> members;
        members.reserve(keys.size());
        for (std::size_t key = 0; key < keys.size(); ++key) {
            members.push_back(
                fmt::format("{:?}: {}", keys[key], textOf(numbers.subspan(3 * key, numbersUnder(field, key)))));
        }
        entries.push_back(keys.empty() ? textOf(numbers.first(field.components))
                                       : fmt::format("{{{}}}", fmt::join(members, ", ")));
    }
    return fmt::format("[{}]", fmt::join(entries, &field == &fieldOf(&Trajectory::poses) ? ",\n      " : ", "));
}

std::string textOf(const Field& field, const Scene& scene, const FieldValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
    if (const auto* text = std::get_if<std::string>(&value)) return Json(*text).dump();
    if (const auto* sheets = std::get_if<Sheets>(&value)) return sheetsToText(*sheets);
    const auto& numbers = std::get<Numbers>(value);
    return field.kind == FieldKind::List ? textOfList(field, entryKeysOf(field, scene), numbers) : textOf(numbers);
}

std::string membersOf(const Scene& scene, Section section, std::string_view separator, std::size_t shape = 0) {
    std::vector<std::string> members;
    for (const Field& field : fieldsOf(section)) {
        const FieldValue value = field.get(scene, shape);
        const bool idleInShape = section == Section::Shape && field.applies != nullptr && !field.applies(scene, shape);
        if ((field.kind == FieldKind::List || idleInShape || !field.savedAtDefault) && value == defaultOf(field))
            continue;
        members.push_back(fmt::format("{:?}: {}", field.key, textOf(field, scene, value)));
    }
    return fmt::to_string(fmt::join(members, separator));
}

/// A further member that is an object, or nothing if all of its fields have their defaults.
std::string optionalObject(const Scene& scene, Section section, std::string_view key, std::size_t shape = 0) {
    const std::string members = membersOf(scene, section, ", ", shape);
    return members.empty() ? "" : fmt::format(", {:?}: {{{}}}", key, members);
}

}  // namespace

Scene sceneFromJson(const Json& document) {
    checkHeader(document, formatName, "a scene", formatVersion);
    checkKeys(document, "", {"format", "version", "phantom", "scanner", "exposure", "measurements"});
    Scene scene;
    readPhantom(scene, objectOrEmpty(document, "phantom"));
    readScanner(scene, objectOrEmpty(document, "scanner"));
    readExposure(scene, objectOrEmpty(document, "exposure"));
    if (document.contains("measurements"))
        scene.measurements = measurementsFromJson(JsonEntry(document["measurements"], "measurements"));
    checkTogether(scene);
    readImpliedDensities(scene, document["phantom"]["shapes"]);
    return scene;
}

std::string sceneToText(const Scene& scene) {
    std::string shapes;
    for (std::size_t shape = 0; shape < scene.phantom.shapes.size(); ++shape) {
        const Shape& one = scene.phantom.shapes[shape];
        shapes +=
            fmt::format("{}\n      {{{}{}{}}}", shape == 0 ? "" : ",", membersOf(scene, Section::Shape, ", ", shape),
                        one.motion != Motion() ? optionalObject(scene, Section::Motion, "motion", shape) : "",
                        one.groups.empty() ? "" : ", \"group\": " + groupNamesToText(one));
    }
    std::string phantom = membersOf(scene, Section::Phantom, ",\n    ");
    if (!scene.phantom.materials.empty()) phantom += ",\n    \"materials\": " + mixturesToText(scene.phantom.materials);
    if (const std::string groups = groupsToText(scene.phantom.shapes); !groups.empty())
        phantom += ",\n    \"groups\": " + groups;
    const std::string measurements =
        scene.measurements.empty() ? "" : ",\n  \"measurements\": " + measurementsToText(scene.measurements);
    const std::string exposure = membersOf(scene, Section::Exposure, ", ") +
                                 optionalObject(scene, Section::Absorber, "absorber") +
                                 optionalObject(scene, Section::Spectrum, "spectrum");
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
  "exposure": {{{}}}{}
}}
)",
                       formatName, formatVersion, phantom, shapes, membersOf(scene, Section::Scanner, ",\n    "),
                       membersOf(scene, Section::Detector, ", "), membersOf(scene, Section::Trajectory, ", "), exposure,
                       measurements);
}

Json unsavedDefaultAt(std::string_view path) {
    static const std::map<std::string, Json, std::less<>> defaults = [] {
        std::map<std::string, Json, std::less<>> all;
        for (const Section section : allSections) {
            for (const Field& field : fieldsOf(section)) {
                if (field.savedAtDefault) continue;
                all[fmt::format("{}.{}", pathOf(section, 0), field.key)] =
                    Json::parse(textOf(field, {}, defaultOf(field)));
            }
        }
        return all;
    }();
    constexpr std::string_view shapes = "phantom.shapes.";
    const std::size_t afterIndex = path.starts_with(shapes) ? path.find('.', shapes.size()) : std::string_view::npos;
    const auto found = afterIndex == std::string_view::npos
                           ? defaults.find(path)
                           : defaults.find(fmt::format("{}0{}", shapes, path.substr(afterIndex)));
    return found == defaults.end() ? Json() : found->second;
}

}  // namespace phantomscope::app
