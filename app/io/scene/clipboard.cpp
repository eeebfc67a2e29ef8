#include "app/io/scene/clipboard.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/scene/scene_json.h"

namespace phantomscope::app {
namespace {

bool isSameComposition(const Composition& one, const Composition& other) {
    return std::ranges::equal(one, other, [](const auto& a, const auto& b) {
        return a.first == b.first && std::abs(a.second - b.second) < 1e-5 * a.second;
    });
}

/// The name under which `ours` has the material that `theirs` calls so. It is added to them, by its elements, if need
/// be.
std::string adopt(const std::string& name, const Mixtures& theirs, Mixtures& ours) {
    const Material material = findMaterial(name, theirs);
    for (int attempt = 1;; ++attempt) {
        std::string candidate = attempt == 1 ? name : fmt::format("{} {}", name.substr(0, 190), attempt);
        try {
            if (isSameComposition(findMaterial(candidate, ours).composition, material.composition)) return candidate;
        } catch (const InputError&) {
            Mixture& added = ours.emplace_back(Mixture{candidate, material.density});
            for (const auto& [element, share] : material.composition) added.massFractions[symbolOf(element)] = share;
            return candidate;
        }
    }
}

}  // namespace

std::string shapesToText(const Scene& scene, const Indices& shapes) {
    const Phantom& phantom = scene.phantom;
    return sceneToText({{phantom.name, phantom.overlap, shapesAt(phantom.shapes, shapes), phantom.materials},
                        scene.scanner,
                        scene.exposure});
}

Phantom shapesFromText(std::string_view text, const Mixtures& known) {
    if (text.size() > maxTextBytes) throw InputError("the text is larger than the limit of {} MB", maxTextBytes >> 20U);
    // A line copied from a scene file ends in a comma.
    Json json = parseJson(text.substr(0, text.find_last_not_of(", \t\r\n") + 1));
    if (json.is_array() || (json.is_object() && !json.contains("format"))) {
        Json scene = parseJson(sceneToText({.phantom = {.materials = known}}));
        scene["phantom"]["shapes"] = json.is_array() ? json : Json::array({json});
        json = std::move(scene);
    }
    Phantom pasted = sceneFromJson(json).phantom;
    if (pasted.shapes.empty()) throw InputError("the text holds no shapes");
    const Mixtures theirs = std::exchange(pasted.materials, known);
    std::map<std::string, std::string> names;
    for (Shape& shape : pasted.shapes) {
        if (!names.contains(shape.material)) names[shape.material] = adopt(shape.material, theirs, pasted.materials);
        shape.material = names[shape.material];
    }
    return pasted;
}

}  // namespace phantomscope::app
