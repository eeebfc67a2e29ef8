#include "app/formats/scene_file.h"

#include "app/errors.h"
#include "app/formats/files.h"
#include "app/formats/presets.h"
#include "app/formats/scene_json.h"

namespace phantomscope::app {

Scene loadScene(std::string_view source) {
    try {
        if (source.starts_with(presetPrefix)) return findPreset(source.substr(presetPrefix.size())).scene();
        const std::string text = readText(source);
        if (text.empty()) throw InputError("the file is empty");
        return sceneFromJson(parseJson(text));
    } catch (const InputError& error) {
        throw InputError("{:?}: {}", source, error.what());
    }
}

void saveScene(const Scene& scene, const std::filesystem::path& path) {
    const std::string text = sceneToText(scene);
    if (text.size() > maxTextBytes) {
        throw InputError("the scene would be larger than the limit of {} MB for a file", maxTextBytes >> 20U);
    }
    sceneFromJson(parseJson(text));
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace phantomscope::app
