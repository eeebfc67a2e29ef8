#include "app/base/memory.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;

/// The names that differ between cgroup v1 and v2.
struct GroupVersion {
    std::string_view fileSystem;
    std::string_view controller;  ///< In /proc/self/cgroup. The one hierarchy of v2 has none.
    std::string_view limitFile, usageFile;
    std::array<std::string_view, 2> cacheKeys;  ///< In memory.stat. They leave out tmpfs, which cannot be dropped.
};

constexpr std::array groupVersions{
    GroupVersion{"cgroup",
                 "memory",
                 "memory.limit_in_bytes",
                 "memory.usage_in_bytes",
                 {"total_active_file", "total_inactive_file"}},
    GroupVersion{"cgroup2", "", "memory.max", "memory.current", {"active_file", "inactive_file"}},
};

/// The number after the word `key`, or without one, at the file's start. Empty if there is none, as for "max".
std::optional<std::uint64_t> numberIn(const fs::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    std::uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

bool isListed(std::string_view word, std::string_view withCommas) {
    return fmt::format(",{},", withCommas).find(fmt::format(",{},", word)) != std::string::npos;
}

/// The process's group, from the lines "ID:CONTROLLERS:PATH".
std::optional<fs::path> groupOf(const fs::path& root, const GroupVersion& version) {
    std::ifstream lines(root / "proc/self/cgroup");
    for (std::string id, controllers, path;
         std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
        if (isListed(version.controller, controllers)) return path;
    }
    return std::nullopt;
}

/// The folders of the process's group and of those above it, as far as they are mounted.
std::vector<fs::path> foldersOf(const fs::path& root, const GroupVersion& version) {
    std::vector<fs::path> folders;
    const std::optional<fs::path> group = groupOf(root, version);
    std::ifstream mounts(root / "proc/self/mountinfo");
    for (std::string line; group && std::getline(mounts, line);) {
        // A line is "ID PARENT DEVICE TOP MOUNT_POINT ... - TYPE SOURCE OPTIONS".
        if (line.find(fmt::format(" - {} ", version.fileSystem)) == std::string::npos) continue;
        if (!version.controller.empty() && !isListed(version.controller, line.substr(line.rfind(' ') + 1))) continue;
        std::string skipped;
        std::string top;
        std::string mountPoint;
        std::istringstream(line) >> skipped >> skipped >> skipped >> top >> mountPoint;
        // A container mounts its own group as the top.
        const fs::path below = group->lexically_relative(top);
        if (below.empty() || *below.begin() == "..") continue;
        folders.push_back(root / fs::path(mountPoint).relative_path());
        for (const fs::path& step : below) {
            if (step != ".") folders.push_back(folders.back() / step);
        }
    }
    return folders;
}

std::optional<std::uint64_t> roomIn(const fs::path& folder, const GroupVersion& version) {
    std::optional<std::uint64_t> limit = numberIn(folder / version.limitFile);
    if (!limit) return std::nullopt;
    // Only v1 has this key. It tells of a limit on a group that is above the mount's top.
    const fs::path statistics = folder / "memory.stat";
    limit = std::min(*limit, numberIn(statistics, "hierarchical_memory_limit").value_or(*limit));
    std::uint64_t used = numberIn(folder / version.usageFile).value_or(0);
    for (const std::string_view key : version.cacheKeys) used -= std::min(used, numberIn(statistics, key).value_or(0));
    return *limit - std::min(*limit, used);
}

}  // namespace

AvailableMemory availableMemory(const fs::path& root) {
    AvailableMemory available;
    if (const auto kiB = numberIn(root / "proc/meminfo", "MemAvailable:")) available.bytes = *kiB * 1024;
    for (const GroupVersion& version : groupVersions) {
        for (const fs::path& folder : foldersOf(root, version)) {
            if (const auto room = roomIn(folder, version); room && *room < available.bytes) available = {*room, true};
        }
    }
    return available;
}

void checkMemory(std::size_t bytes, std::string_view advice) {
    const AvailableMemory available = availableMemory();
    if (bytes <= available.bytes) return;
    throw MachineError(
        "the job needs {} MiB of memory, and {} MiB are available{}{}", (bytes + (1U << 20U) - 1) >> 20U,
        available.bytes >> 20U,
        available.limitedByGroup ? " under the limit of its cgroup; raise that limit (in Slurm, --mem), or " : "; ",
        advice);
}

}  // namespace phantomscope::app
