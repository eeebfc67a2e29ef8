// Reads the spectra of SpekPy, SpekCalc, XCIST and gVirtualXray. docs/physics.md describes the layouts.
#pragma once

#include <filesystem>

#include "app/io/phantoms/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// Returns energies in keV, each with its photons. At most `maxSpectrumRows` rows. Throws InputError.
std::vector<Pair> spectrumFromText(std::string_view bytes, Notes& notes);

/// Makes the file's spectrum the exposure's. Throws an InputError that names the file.
Notes applySpectrumFile(Exposure& exposure, const std::filesystem::path& path);

}  // namespace phantomscope::app
