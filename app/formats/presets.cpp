#include "app/formats/presets.h"

#include <fmt/ranges.h>

#include <array>
#include <vector>

#include "app/errors.h"
#include "app/scene/spelling.h"

namespace phantomscope::app {

std::span<const Preset> presets() {
    static constexpr std::array rows{
#include "preset_rows.inc"
    };
    return rows;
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
