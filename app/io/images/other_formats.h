// What to say of a stack that is not in the format that its name gives, or in none that is read.
#pragma once

#include <filesystem>
#include <string_view>

namespace phantomscope::app::stacks {

/// Whether the file is in a known format of images, even one that is not read, or is named as HDF5 or MATLAB's.
bool holdsImages(const std::filesystem::path& path);

/// Throws an InputError that names the file's format, if that is known and its title is not `expected`.
void refuseOtherContent(const std::filesystem::path& path, std::string_view expected = {});

/// For a name whose ending is none that is read.
[[noreturn]] void refuseEnding(const std::filesystem::path& path);

}  // namespace phantomscope::app::stacks
