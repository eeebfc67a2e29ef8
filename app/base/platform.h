// What the product needs of the operating system beyond the C++ library. A port to another system rewrites
// platform.cpp and memory.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>
#include <utility>

namespace phantomscope::app {

/// An open file. Each step returns the system's reason if it fails.
class SystemFile {
public:
    SystemFile() = default;
    ~SystemFile() { static_cast<void>(close()); }
    SystemFile(const SystemFile&) = delete;
    SystemFile& operator=(const SystemFile&) = delete;

    /// Opens a pipe too without waiting for its writer.
    [[nodiscard]] std::error_code openToRead(const std::filesystem::path& path);
    /// Fails if the name is taken.
    [[nodiscard]] std::error_code create(const std::filesystem::path& path);
    /// Makes a file with no name, which goes with the process, however that ends. Network file systems cannot.
    [[nodiscard]] std::error_code createNameless(const std::filesystem::path& folder);
    /// Gives a nameless file a name that is free.
    [[nodiscard]] std::error_code link(const std::filesystem::path& name) const;

    /// Reads as many of the bytes as the file has, and shortens `bytes` to those that it lacks.
    [[nodiscard]] std::error_code read(std::uint64_t offset, std::span<std::byte>& bytes) const;
    [[nodiscard]] std::error_code write(std::span<const std::byte> bytes) const;
    [[nodiscard]] std::error_code setPermissions(std::filesystem::perms permissions) const;
    /// Waits until what has been written is on the disk.
    [[nodiscard]] std::error_code sync() const;
    [[nodiscard]] std::error_code close();

    bool isOpen() const { return descriptor_ >= 0; }
    /// The size is empty for a folder, a pipe or a device.
    std::optional<std::uint64_t> size() const;
    /// The descriptor is for a library that reads or writes by itself, and which must not close it.
    int descriptor() const { return descriptor_; }

private:
    std::error_code open(const std::filesystem::path& path, int flags);

    int descriptor_ = -1;
};

/// The reason for which this thread's last call of the system or of a C library failed.
std::error_code lastSystemError();

/// Returns the reason why this user may not write to the file, if there is one.
std::error_code writeProtectionOf(const std::filesystem::path& path);

/// Renames a file, but fails with `std::errc::file_exists` if the new name is taken, however recently.
std::error_code renameToFreeName(const std::filesystem::path& from, const std::filesystem::path& to);

/// A device and an inode. All the names of one file have the same, also through symbolic and hard links.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;
/// The identity is empty if there is no such file.
std::optional<FileIdentity> identityOf(const std::filesystem::path& path);

/// Makes a limit on the size of files fail the write, as a full disk does, in place of killing the process.
void surviveFileSizeLimit();

/// Makes the first Ctrl-C, and the first request to terminate, call `handler`. A second ends the process at once.
void onFirstInterrupt(void (*handler)(int));

/// Calls `handler` in each child that this process forks. Such a child has none of its parent's threads.
void inForkedChild(void (*handler)());

bool isStandardErrorATerminal();

}  // namespace phantomscope::app
