#include "app/base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <map>
#include <memory>
#include <random>
#include <system_error>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;

std::string errnoText() {
    return std::generic_category().message(errno);
}

/// Renames, unless the new name is taken. It returns and sets errno as `rename` does.
int renameToFreeName(const fs::path& from, const fs::path& to) {
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return 0;
    if (errno == EEXIST) return -1;
    // NFS lacks that flag, but a hard link also fails on a name that is taken.
    if (::link(from.c_str(), to.c_str()) == 0) {
        ::unlink(from.c_str());
        return 0;
    }
    if (errno == EEXIST) return -1;
    // Where there are no hard links either, an empty file claims the name first.
    const int claim = ::open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0) return -1;
    ::close(claim);
    if (::rename(from.c_str(), to.c_str()) == 0) return 0;
    const int cause = errno;
    ::unlink(to.c_str());
    errno = cause;
    return -1;
}

}  // namespace

void checkOutputPath(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error == std::errc::filename_too_long || error == std::errc::too_many_symbolic_link_levels) {
        throw InputError("cannot write {:?}: {}", path.string(), error.message());
    }
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        throw InputError("cannot write {:?}: it is a folder or a device; give a file's name", path.string());
    }
    if (path.has_parent_path() && !fs::is_directory(path.parent_path(), error) &&
        error != std::errc::permission_denied) {
        throw InputError("cannot write {:?}: there is no folder {:?}; create it first", path.string(),
                         path.parent_path().string());
    }
}

bool isNameTaken(const fs::path& path) {
    std::error_code error;
    return fs::exists(fs::symlink_status(path, error));
}

std::optional<FileIdentity> identityOf(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    return FileIdentity(status.st_dev, status.st_ino);
}

void checkSparesInputs(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
    std::map<FileIdentity, fs::path> read;
    for (const fs::path& input : inputs) {
        if (const auto identity = identityOf(input)) read.emplace(*identity, input);
    }
    for (const fs::path& output : outputs) {
        const auto identity = identityOf(output);
        if (!identity || !read.contains(*identity)) continue;
        const fs::path& input = read.at(*identity);
        throw InputError("{:?} is one of the files being read{}; give the output another name", output.string(),
                         input.filename() == output.filename() ? "" : fmt::format(", as {:?}", input.string()));
    }
}

AtomicFile::AtomicFile(const fs::path& path) : name_(path) {
    checkOutputPath(path);
    // Writing through a symbolic link replaces the file behind it, and keeps the link.
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path), error);
    if (error) fail(error.message());
    // Renaming would replace even a file that its owner has protected.
    if (::access(target_.c_str(), W_OK) != 0 && errno != ENOENT) failWithErrno();

    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".phantomscope-{:08x}{:08x}.part", random(), random());
    // A file with no name goes with the process, however that ends. Network file systems cannot make one.
    descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    nameless_ = descriptor_ >= 0;
    if (!nameless_) descriptor_ = ::open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) failWithErrno();
}

AtomicFile::~AtomicFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) failWithErrno();
        if (written > 0) bytes = bytes.subspan(written);
    }
}

void AtomicFile::finish() {
    // What is slow comes first, so that a kill is least likely to leave a hidden name behind.
    for (const auto step : {&AtomicFile::flush, &AtomicFile::close}) {
        for (AtomicFile* file : group()) {
            if (file->descriptor_ >= 0) (file->*step)();
        }
    }
}

void AtomicFile::commit(const Replaceable& replaceable) {
    finish();
    if (companions_.empty()) {
        takeName(replaceable.contains(name_));
        return;
    }
    // No call renames several files at once. All the old ones leave before a new one arrives, so that even a kill
    // leaves no mixture. Jobs take the names in the same order, so the first name decides between two of them.
    const std::vector<AtomicFile*> files = group();
    try {
        for (AtomicFile* file : files) {
            if (replaceable.contains(file->name_)) file->setOldAside();
        }
        for (AtomicFile* file : files) file->takeName(false);
    } catch (...) {
        for (AtomicFile* file : files) file->putOldBack();
        throw;
    }
    for (const AtomicFile* file : files) {
        if (!file->old_.empty()) ::unlink(file->old_.c_str());
    }
}

void AtomicFile::commit() {
    Replaceable all;
    for (const AtomicFile* file : group()) all.insert(file->name_);
    commit(all);
}

std::vector<AtomicFile*> AtomicFile::group() {
    std::vector<AtomicFile*> files;
    for (AtomicFile& companion : companions_) std::ranges::copy(companion.group(), std::back_inserter(files));
    files.push_back(this);
    return files;
}

void AtomicFile::flush() {
    struct stat old {};
    if (::stat(target_.c_str(), &old) == 0) {
        // Some file systems have no permissions to keep, so a failure here is no loss.
        ::fchmod(descriptor_, old.st_mode & 0777U);
        // The old file must not go before the new one is on the disk.
        if (::fsync(descriptor_) != 0) failWithErrno();
    }
}

void AtomicFile::close() {
    if (nameless_ && ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", descriptor_).c_str(), AT_FDCWD,
                              temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        failWithErrno();
    }
    if (::close(std::exchange(descriptor_, -1)) != 0) failWithErrno();
}

void AtomicFile::setOldAside() {
    const fs::path hidden = fs::path(temporary_).replace_extension(".old");
    if (::rename(target_.c_str(), hidden.c_str()) == 0) {
        old_ = hidden;
    } else if (errno != ENOENT) {
        failWithErrno();
    }
}

void AtomicFile::takeName(bool replacing) {
    if ((replacing ? ::rename(temporary_.c_str(), target_.c_str()) : renameToFreeName(temporary_, target_)) != 0) {
        if (errno != EEXIST) failWithErrno();
        throw InputError(
            "{:?} already exists: something else wrote it in the meantime, and it stays; give the output "
            "another name",
            name_.string());
    }
    temporary_.clear();
}

void AtomicFile::putOldBack() {
    if (temporary_.empty()) ::unlink(target_.c_str());
    // If another job has taken the name since, its file stays, and the one that both were to replace goes.
    if (!old_.empty() && renameToFreeName(old_, target_) != 0 && errno == EEXIST) ::unlink(old_.c_str());
}

void AtomicFile::fail(std::string_view cause) const {
    throw MachineError("cannot write {:?}: {}", name_.string(), cause);
}

void AtomicFile::failWithErrno() const {
    fail(errnoText());
}

}  // namespace phantomscope::app
