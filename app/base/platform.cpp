// The calls of Linux and POSIX.
#include "app/base/platform.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

namespace phantomscope::app {
namespace {

std::error_code outcomeOf(int returned) {
    return returned < 0 ? lastSystemError() : std::error_code();
}

}  // namespace

std::error_code lastSystemError() {
    return {errno, std::generic_category()};
}

std::error_code SystemFile::open(const std::filesystem::path& path, int flags) {
    descriptor_ = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
    return outcomeOf(descriptor_);
}

std::error_code SystemFile::openToRead(const std::filesystem::path& path) {
    return open(path, O_RDONLY | O_NONBLOCK);
}

std::error_code SystemFile::create(const std::filesystem::path& path) {
    return open(path, O_RDWR | O_CREAT | O_EXCL);
}

std::error_code SystemFile::createNameless(const std::filesystem::path& folder) {
    return open(folder, O_RDWR | O_TMPFILE);
}

std::error_code SystemFile::link(const std::filesystem::path& name) const {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    return outcomeOf(::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW));
}

std::error_code SystemFile::read(std::uint64_t offset, std::span<std::byte>& bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count == 0) break;
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return lastSystemError();
        bytes = bytes.subspan(count);
        offset += count;
    }
    return {};
}

std::error_code SystemFile::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return lastSystemError();
        if (written > 0) bytes = bytes.subspan(written);
    }
    return {};
}

std::error_code SystemFile::setPermissions(std::filesystem::perms permissions) const {
    return outcomeOf(::fchmod(descriptor_, static_cast<mode_t>(permissions)));
}

std::error_code SystemFile::sync() const {
    return outcomeOf(::fsync(descriptor_));
}

std::error_code SystemFile::close() {
    return isOpen() ? outcomeOf(::close(std::exchange(descriptor_, -1))) : std::error_code();
}

std::optional<std::uint64_t> SystemFile::size() const {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
}

std::error_code writeProtectionOf(const std::filesystem::path& path) {
    return ::access(path.c_str(), W_OK) == 0 || errno == ENOENT ? std::error_code() : lastSystemError();
}

std::error_code renameToFreeName(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return {};
    if (errno == EEXIST) return lastSystemError();
    // NFS lacks that flag, but a hard link also fails on a name that is taken.
    if (::link(from.c_str(), to.c_str()) == 0) {
        ::unlink(from.c_str());
        return {};
    }
    if (errno == EEXIST) return lastSystemError();
    // Where there are no hard links either, an empty file claims the name first.
    if (const std::error_code error = SystemFile().create(to)) return error;
    const std::error_code error = outcomeOf(::rename(from.c_str(), to.c_str()));
    if (error) ::unlink(to.c_str());
    return error;
}

std::optional<FileIdentity> identityOf(const std::filesystem::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    return FileIdentity(status.st_dev, status.st_ino);
}

void surviveFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void onFirstInterrupt(void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
}

void inForkedChild(void (*handler)()) {
    ::pthread_atfork(nullptr, nullptr, handler);
}

bool isStandardErrorATerminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace phantomscope::app
