// Ready parts of quality phantoms.
#pragma once

#include "app/scene/scene.h"

namespace phantomscope::app {

enum class Module : std::uint8_t { Materials, LinePairs, ContrastDetail, SliceRamps, BeadHelix };
inline constexpr std::array<std::string_view, 5> moduleNames{"materials", "line-pairs", "contrast-detail",
                                                             "slice-ramps", "bead-helix"};
inline constexpr std::array<std::string_view, 5> moduleTitles{"Ring of materials", "Line-pair gauge", "Contrast-detail",
                                                              "Slice ramps", "Bead helix"};

/// A cylinder of water, 200 mm across.
Shape waterBody();

/// The largest shape that is switched on.
std::optional<std::size_t> bodyOf(const Shapes& shapes);

/// Appends the module as one group, sized for the body, at `nearZMm` if that height is free, or else at the first that
/// is. With no body it adds `waterBody` first. Shapes must replace one another. Returns where the module begins. Throws
/// InputError.
std::size_t addModule(Phantom& phantom, Module module, double nearZMm);

/// The modules of `preset:quality`.
Shapes qualityInserts();

}  // namespace phantomscope::app
