// The scenes of resources/presets/, which are compiled in.
#pragma once

#include <span>
#include <string_view>

#include "app/scene/scene.h"

namespace phantomscope::app {

struct Preset {
    std::string_view name;
    std::string_view text;

    /// The file's scene, with any generated shapes added.
    Scene scene() const;

    /// The name of its phantom.
    std::string title() const;
    /// The comment on the file's first line.
    std::string_view description() const { return text.substr(3, text.find('\n') - 3); }
};

std::span<const Preset> presets();

/// Throws an InputError that lists the presets.
const Preset& findPreset(std::string_view name);

}  // namespace phantomscope::app
