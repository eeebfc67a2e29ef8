#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace phantomscope::app {

enum class Filter : std::uint8_t { Ramp, SheppLogan, Hann, None };
inline constexpr std::array<std::string_view, 4> filterNames{"ramp", "shepp-logan", "hann", "none"};

enum class Method : std::uint8_t { Auto, Fbp, Sart, Tv };
inline constexpr std::array<std::string_view, 4> methodNames{"auto", "fbp", "sart", "tv"};

inline constexpr int mostIterations = 100'000;

constexpr int usualIterations(Method method) {
    return method == Method::Tv ? 40 : 10;
}

/// How to reconstruct. What does not apply to the method has no effect.
struct MethodOptions {
    Filter filter = Filter::Ramp;
    Method method = Method::Auto;
    std::optional<int> iterations;
    std::optional<double> tvWeight;
    bool hasThickSlices = false;  ///< A voxel is the mean over its height, and not the value at its centre.
    int mostVoxelsASide = 2048;   ///< Across the field, in the volume that an iterative method solves for.

    bool operator==(const MethodOptions&) const = default;
};

}  // namespace phantomscope::app
