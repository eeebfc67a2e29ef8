#include "app/io/scene/presets.h"

#include <fmt/ranges.h>

#include <array>
#include <map>
#include <vector>

#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/io/scene/scene_json.h"
#include "app/shapes/modules.h"
#include "app/shapes/quality_phantoms.h"

namespace phantomscope::app {

std::span<const Preset> presets() {
    static constexpr std::array rows{
#include "preset_rows.inc"
    };
    return rows;
}

Scene Preset::scene() const {
    static const std::map<std::string_view, Shapes (*)()> generators{{"contrast-detail", contrastDetailRods},
                                                                     {"resolution", resolutionBars},
                                                                     {"foam", foamVoids},
                                                                     {"quality", qualityInserts}};
    Scene result = sceneFromJson(parseJson(text));
    if (const auto found = generators.find(name); found != generators.end()) {
        for (Shape& shape : found->second()) result.phantom.shapes.push_back(std::move(shape));
    }
    return result;
}

std::string Preset::title() const {
    return parseJson(text)["phantom"]["name"].get<std::string>();
}

const Preset& findPreset(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Preset& preset : presets()) {
        if (preset.name == lowerCase(name)) return preset;
        names.push_back(preset.name);
    }
    throw InputError("there is no such preset; the presets are {}", fmt::join(names, ", "));
}

}  // namespace phantomscope::app
