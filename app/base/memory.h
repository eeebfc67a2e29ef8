#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string_view>

namespace phantomscope::app {

struct AvailableMemory {
    std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
    bool limitedByGroup = false;  ///< A control group, as of Slurm or a container, leaves less than the machine has.
};

/// What the process can still take without being killed: the least that the machine, its control group and each group
/// above that have left, in cgroup v1 or v2. Page cache counts as free. `root` holds proc/ and sys/.
AvailableMemory availableMemory(const std::filesystem::path& root = "/");

/// Linux grants an allocation that it cannot back and kills the process later, so ask first. Throws a MachineError
/// that ends with the advice.
void checkMemory(std::size_t bytes, std::string_view advice = "use a smaller detector");

}  // namespace phantomscope::app
