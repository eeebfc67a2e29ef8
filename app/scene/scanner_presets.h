#pragma once

#include "app/scene/scene.h"

#include <span>

namespace phantomscope::app {

struct ScannerPreset {
    std::string_view name, title;
    Scanner scanner;
    double tubeKv;
    Sheets filters;
};

/// Typical of their kinds, and of no one maker.
std::span<const ScannerPreset> scannerPresets();

std::vector<std::string_view> scannerPresetNames();

/// Replaces the scanner and the tube. The detector's response and noise stay. Throws InputError.
void applyScannerPreset(Scene& scene, const ScannerPreset& preset);

/// The table's feed in one turn, over the beam's height at the axis.
double pitchOf(const Scanner& scanner);

}  // namespace phantomscope::app
