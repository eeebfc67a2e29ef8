#include "app/io/scene/scene_overrides.h"

#include <algorithm>
#include <charconv>

#include "app/base/text_parsing.h"
#include "app/io/scene/scene_json.h"

namespace phantomscope::app {
namespace {

/// An unknown key is created here, and named with its nearest known one when the scene is read.
Json& stepInto(Json& parent, std::string_view step, std::string_view parentPath) {
    if (parent.is_object() || parent.is_null()) return parent[std::string(step)];
    if (!parent.is_array())
        throw InputError("{:?} is one value, and has no part {:?}", excerpt(parentPath), excerpt(step));
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(step.begin(), step.end(), index);
    if (error != std::errc() || end != step.end() || index >= parent.size()) {
        throw InputError("{:?} has {} entries, numbered from 0, and no entry {:?}", excerpt(parentPath), parent.size(),
                         excerpt(step));
    }
    return parent[index];
}

Json valueOf(std::string_view text, const Json& old) {
    const bool quoted = text.starts_with('"');
    // A name stays text even if it looks like a number or a list.
    if (old.is_string() && !quoted) return text;
    if (quoted || text.starts_with('[') || text.starts_with('{') || Json::accept(text)) return parseJson(text);
    return text;
}

void applyOverride(Json& document, std::string_view assignment) {
    if (!isUtf8(assignment)) throw InputError("{:?} is not UTF-8 text; type it in a UTF-8 locale", excerpt(assignment));
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw InputError("{:?} has no \"=\"; write PATH=VALUE, such as scanner.detector.subsamples=1",
                         excerpt(assignment));
    }
    const std::string_view path = assignment.substr(0, equals);
    Json* target = &document;
    for (std::size_t start = 0; start <= path.size();) {
        const std::string_view step = path.substr(start, path.find('.', start) - start);
        target = &stepInto(*target, step, path.substr(0, start == 0 ? 0 : start - 1));
        if (target->is_null()) *target = unsavedDefaultAt(path.substr(0, start + step.size()));
        start += step.size() + 1;
    }
    Json value = valueOf(assignment.substr(equals + 1), *target);
    // Each scene of a training set has a seed of its own, which a new dose must not make the same for all.
    if (path == "exposure" && value.is_object() && target->contains("seed")) value.emplace("seed", target->at("seed"));
    *target = std::move(value);
}

/// A shape that had its material's usual density, and that is given another material alone, gets that one's.
void followMaterials(Json& document, const Phantom& before, std::span<const std::string> overrides) {
    const auto isAssigned = [&](const std::string& path) {
        return std::ranges::any_of(overrides, [&](const std::string& one) { return one.starts_with(path + "="); });
    };
    for (const std::string& assignment : overrides) {
        constexpr std::string_view shapes = "phantom.shapes.";
        std::size_t index = before.shapes.size();
        if (assignment.starts_with(shapes))
            std::from_chars(assignment.data() + shapes.size(), assignment.data() + assignment.size(), index);
        const std::string path = fmt::format("{}{}", shapes, index);
        if (index >= before.shapes.size() || !assignment.starts_with(path + ".material=") ||
            isAssigned(path + ".density"))
            continue;
        const Shape& shape = before.shapes[index];
        const Json::json_pointer place(fmt::format("/phantom/shapes/{}", index));
        const bool isUnchanged = document.contains(place / "density") && document[place / "density"] == shape.density;
        if (isUnchanged && findMaterial(shape.material, before.materials).density == shape.density)
            document[place].erase("density");
    }
}

}  // namespace

Scene withOverrides(Scene scene, std::span<const std::string> overrides, const Diagnostic& subject) {
    if (overrides.empty()) return scene;
    try {
        Json document = Json::parse(sceneToText(scene));
        for (const std::string& assignment : overrides) applyOverride(document, assignment);
        followMaterials(document, scene.phantom, overrides);
        return sceneFromJson(document);
    } catch (const InputError& error) {
        throw InputError("{}: {}", subject, error.diagnostic());
    }
}

}  // namespace phantomscope::app
