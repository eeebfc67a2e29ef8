// The materials that an XCIST phantom names. XCIST keeps each in a file of that name.
#pragma once

#include <filesystem>

#include "app/physics/materials.h"

namespace phantomscope::app {

struct XcistMaterial {
    std::string name;  ///< Ours.
    double density;    ///< XCIST's.
};

/// Takes the material's file from beside the phantom, or from a folder `material` there or one level up, and adds it to
/// `mixtures` and `files`. Without a file, the name must be an element or one of XCIST's commonest. Throws InputError.
XcistMaterial xcistMaterial(const std::string& name, const std::filesystem::path& phantom, Mixtures& mixtures,
                            std::vector<std::filesystem::path>& files);

/// A material's file: the number of elements, the density, and up to 100 rows of an atomic number and a mass fraction.
Mixture xcistMixtureFromText(std::string name, std::string_view text);

}  // namespace phantomscope::app
