// The name of an array in a file that may hold several: scan.h5:/entry/data, or scan.mat:proj.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace phantomscope::app {

enum class Container : std::uint8_t { None, Hdf5, Matlab };

struct ArrayName {
    /// The name of a file that exists is never split.
    explicit ArrayName(const std::filesystem::path& name);

    std::filesystem::path file;
    Container container = Container::None;  ///< By the file's ending.
    std::string member;                     ///< What follows the colon. If it is empty, the file's content decides.
};

/// An array of real numbers, with its name and sides as its own program shows them.
struct ListedArray {
    std::string name;
    std::vector<std::uint64_t> sides;
};

/// The place of the array that `name` asks for, or else of the only one with three axes, or failing that with two.
/// Throws an InputError that lists the choices.
std::size_t chooseArray(std::span<const ListedArray> arrays, const ArrayName& name);

/// The axes that count, of which there are two or three. Those of length 1 are dropped from an array with more.
/// Throws InputError for any other array.
std::vector<std::size_t> axesOfStack(const ListedArray& array);

}  // namespace phantomscope::app
