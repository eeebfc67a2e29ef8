// The flags that say how to read someone's stack.
#pragma once

#include "app/cli/flags.h"
#include "app/commands/stack_values.h"

namespace phantomscope::app::cli {

inline constexpr std::string_view stackEndings = ".npy, .tif, .mha, .mhd, .h5, .nxs, .mat, .raw, .bin or .proj";

inline void addLayoutFlags(CLI::App& command, RawLayout& layout) {
    addChoice(command, "--dtype", layout.type, {rawTypeNames.begin(), rawTypeNames.end()},
              "The numbers in a headerless stack");
    command.add_flag("--big-endian", layout.bigEndian, "They have their most significant byte first");
    command.add_option("--header-bytes", layout.headerBytes, "Bytes to skip at the start of each headerless file")
        ->type_name("N")
        ->transform(wholeNumber())
        ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 40U));
    addChoice(command, "--order", layout.order, {arrayOrderNames.begin(), arrayOrderNames.end()},
              "The stack's axes, slowest first; ASTRA's arrays are row-view-column");
}

inline void addFieldFlag(CLI::App& command, const std::string& flag, std::optional<GivenField>& field,
                         const std::string& help) {
    const auto store = [&field](const std::string& text) { field = fieldFromText(text); };
    command.add_option_function<std::string>(flag, store, help)->type_name("NUMBER|STACK");
}

inline void addValueFlags(CLI::App& command, GivenValues& values) {
    addOptionalChoice(command, "--input", values.input, inputNames,
                      "What the stack's cells hold (default: line-integral, or counts in a file with flats or darks)");
    addFieldFlag(command, "--flat", values.flat, "The intensity without the object");
    addFieldFlag(command, "--dark", values.dark, "The intensity without the beam (default: 0)");
}

/// STACK, and all that says how to read it.
inline void addStackFlags(CLI::App& command, Options& options, GivenStack& stack, GivenValues& values) {
    command.add_option("STACK", stack.path, fmt::format("{}; #### is the view's number", stackEndings))->required();
    command.add_option("--views", options.views, "The scene's views that the stack holds (default: all)")
        ->type_name("A:B[:STEP]");
    addValueFlags(command, values);
    addLayoutFlags(command, stack.layout);
}

}  // namespace phantomscope::app::cli
