// What a stack's cells hold, as the user states it with --input, --flat and --dark.
#pragma once

#include <variant>

#include "app/commands/request.h"
#include "app/reconstruction/measured_views.h"

namespace phantomscope::app {

enum class StackInput : std::uint8_t { LineIntegral, Transmission, Counts };
inline constexpr std::array<std::string_view, 3> inputNames{"line-integral", "transmission", "counts"};

/// A flat field or a dark one. A stack of them is read with the layout of the projections.
using GivenField = std::variant<double, GivenStack>;

/// A number if the text is one, and otherwise the stack with that name.
GivenField fieldFromText(const std::string& text);

struct GivenValues {
    std::optional<StackInput> input;
    std::optional<GivenField> flat, dark;
};

/// What the user stated, or else counts for a file with its own flat or dark frames, and line integrals for any other.
StackInput inputOf(const GivenValues& values, const StackShape& stack);

/// Nothing for line integrals. Counts take the file's own frames for a field that is not given, and the caller should
/// then pass on the result's `note`. Throws InputError for values that do not go together, or do not fit the stack.
std::optional<ReferenceFields> openReferenceFields(const GivenValues& values, const Scene& scene,
                                                   const StackShape& stack, const RawLayout& layout);

/// Throws InputError if the sampled views cannot be the line integrals of an object. Only a phantom whose densities
/// sum to less than 0 makes negative ones acceptable.
void requireLineIntegrals(const MeasuredViews& views, const StackShape& stack, const GivenValues& values,
                          const gpu::Model& phantom);

}  // namespace phantomscope::app
