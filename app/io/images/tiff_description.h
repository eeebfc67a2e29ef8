// What other programs say in a TIFF's description of its pages and their numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phantomscope::app::stacks {

/// ImageJ's function from a stored integer to its value.
struct Calibration {
    std::vector<double> coefficients;  ///< A polynomial's coefficients, from the constant up.
    bool clipsAtZero = false;

    double valueOf(double stored) const;
};

struct TiffDescription {
    bool byImageJ = false;
    std::uint64_t images = 0;  ///< How many start at this page, or 0 if it does not say.
    std::optional<Calibration> calibration;
};

/// Understands ImageJ, tifffile and OME, and finds nothing in other text. Throws InputError for images along more
/// than one axis, and for what it should understand and cannot.
TiffDescription parseTiffDescription(std::string_view text, std::uint64_t rows, std::uint64_t columns);

/// The key "content" of one of our own descriptions.
std::optional<std::string> contentOf(std::string_view text);

}  // namespace phantomscope::app::stacks
