#pragma once

#include <filesystem>
#include <string>

namespace phantomscope::app {

inline constexpr std::size_t maxTextBytes = std::size_t{256} << 20U;

/// Reads the whole file. Throws an InputError with the cause, to which the caller adds the file's name.
std::string readText(const std::filesystem::path& path);

}  // namespace phantomscope::app
