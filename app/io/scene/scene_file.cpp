#include "app/formats/scene_file.h"

#include "app/errors.h"
#include "app/exchange/import.h"
#include "app/formats/files.h"
#include "app/formats/scene_json.h"

namespace phantomscope::app {

Scene loadScene(std::string_view source) {
    return importScene(source).scene;
}

Scene sceneFromText(std::string_view text) {
    return sceneFromJson(parseJson(text));
}

bool hasComments(std::string_view text) {
    return !Json::accept(text) && Json::accept(text, /*ignore_comments=*/true);
}

std::string checkedSceneText(const Scene& scene) {
    std::string text = sceneToText(scene);
    if (text.size() > maxTextBytes) {
        throw InputError("the scene would be larger than the limit of {} MB for a file", maxTextBytes >> 20U);
    }
    sceneFromText(text);
    return text;
}

void saveScene(const Scene& scene, const std::filesystem::path& path) {
    const std::string text = checkedSceneText(scene);
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace phantomscope::app
