#include "app/io/scene/clipboard.h"

#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/scene/scene_json.h"

namespace phantomscope::app {

std::string shapesToText(const Scene& scene, const Indices& shapes) {
    const Phantom& phantom = scene.phantom;
    return sceneToText(
        {{phantom.name, phantom.overlap, shapesAt(phantom.shapes, shapes)}, scene.scanner, scene.exposure});
}

Shapes shapesFromText(std::string_view text) {
    if (text.size() > maxTextBytes) throw InputError("the text is larger than the limit of {} MB", maxTextBytes >> 20U);
    // A line copied from a scene file ends in a comma.
    Json json = parseJson(text.substr(0, text.find_last_not_of(", \t\r\n") + 1));
    if (json.is_array() || (json.is_object() && !json.contains("format"))) {
        Json scene = parseJson(sceneToText({}));
        scene["phantom"]["shapes"] = json.is_array() ? json : Json::array({json});
        json = std::move(scene);
    }
    Shapes shapes = sceneFromJson(json).phantom.shapes;
    if (shapes.empty()) throw InputError("the text holds no shapes");
    return shapes;
}

}  // namespace phantomscope::app
