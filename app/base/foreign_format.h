// Naming a file's format by its content, so that a file of another kind is not called damaged.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace phantomscope::app {

// The formats that stacks are read in, which a reader of stacks has to tell from the rest.
inline constexpr std::string_view tiffTitle = "a TIFF file";
inline constexpr std::string_view npyTitle = "a NumPy .npy file";
inline constexpr std::string_view metaImageTitle = "a MetaImage file";
inline constexpr std::string_view hdf5Title = "an HDF5 file";
inline constexpr std::string_view matlabTitle = "a MATLAB .mat file";

/// Such as "a NIfTI file", for a format of images, arrays, meshes, documents or archives. Scenes, phantoms and geometry
/// files have no such name, and nor has what cannot be read. It reads the first 4 kB of an ordinary file, leaves a pipe
/// alone, and throws no InputError.
std::optional<std::string_view> foreignFormatOf(const std::filesystem::path& path);

}  // namespace phantomscope::app
