#include "app/io/scene/scene_file.h"

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/scene/scene_json.h"

namespace phantomscope::app {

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
