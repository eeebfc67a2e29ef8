#include "app/scene/scanner_presets.h"

#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"

#include <cmath>

namespace phantomscope::app {

std::span<const ScannerPreset> scannerPresets() {
    static const std::array all{
        ScannerPreset{"clinical",
                      "Clinical CT",
                      {Beam::Cone, 570, 470, {896, 64, {1.05, 1.1}, 3, {}, {}, 1040}, {1000}},
                      120,
                      {{"Al", 7}}},
        ScannerPreset{"dental",
                      "Dental cone-beam CT",
                      {Beam::Cone, 400, 200, {800, 640, {0.3, 0.3}, 3}, {600}},
                      90,
                      {{"Al", 2.5}, {"Cu", 0.2}}},
        ScannerPreset{
            "micro-ct", "Micro-CT", {Beam::Cone, 100, 200, {1024, 768, {0.1, 0.1}, 3}, {900}}, 50, {{"Al", 0.5}}},
        ScannerPreset{
            "c-arm", "C-arm", {Beam::Cone, 785, 415, {620, 480, {0.616, 0.616}, 3}, {500, 0, 200}}, 100, {{"Al", 3}}},
    };
    return all;
}

std::vector<std::string_view> scannerPresetNames() {
    std::vector<std::string_view> names;
    for (const ScannerPreset& preset : scannerPresets()) names.push_back(preset.name);
    return names;
}

void applyScannerPreset(Scene& scene, const ScannerPreset& preset) {
    scene.scanner = preset.scanner;
    scene.exposure.spectrum = {.type = SpectrumType::Tube, .tubeKv = preset.tubeKv, .filters = preset.filters};
    checkTogether(scene);
}

double pitchOf(const Scanner& scanner) {
    return std::abs(scanner.trajectory.pitchMm) / figuresOf(scanner).coverageMm;
}

}  // namespace phantomscope::app
