// The flags that say how to read someone's stack.
#pragma once

#include "app/cli/flags.h"
#include "app/io/images/open_stack.h"

namespace phantomscope::app::cli {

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

}  // namespace phantomscope::app::cli
