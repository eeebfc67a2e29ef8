#include "app/base/atomic_file.h"

#include <algorithm>
#include <map>
#include <random>
#include <system_error>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;

/// Removes a file of our own. There is nothing more to do if that fails.
void discard(const fs::path& path) {
    std::error_code ignored;
    if (!path.empty()) fs::remove(path, ignored);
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
    require(error);
    // Renaming would replace even a file that its owner has protected.
    require(writeProtectionOf(target_));

    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".phantomscope-{:08x}{:08x}.part", random(), random());
    nameless_ = !file_.createNameless(target_.parent_path());
    if (!nameless_) require(file_.create(temporary_));
}

AtomicFile::~AtomicFile() {
    static_cast<void>(file_.close());
    discard(temporary_);
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    require(file_.write(bytes));
}

void AtomicFile::finish() {
    // What is slow comes first, so that a kill is least likely to leave a hidden name behind.
    for (const auto step : {&AtomicFile::flush, &AtomicFile::close}) {
        for (AtomicFile* file : group()) {
            if (file->file_.isOpen()) (file->*step)();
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
    for (const AtomicFile* file : files) discard(file->old_);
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
    std::error_code error;
    const fs::file_status old = fs::status(target_, error);
    if (error) return;
    // Some file systems have no permissions to keep, so a failure here is no loss.
    static_cast<void>(file_.setPermissions(old.permissions() & fs::perms::all));
    // The old file must not go before the new one is on the disk.
    require(file_.sync());
}

void AtomicFile::close() {
    if (nameless_) require(file_.link(temporary_));
    require(file_.close());
}

void AtomicFile::setOldAside() {
    const fs::path hidden = fs::path(temporary_).replace_extension(".old");
    std::error_code error;
    fs::rename(target_, hidden, error);
    if (error == std::errc::no_such_file_or_directory) return;
    require(error);
    old_ = hidden;
}

void AtomicFile::takeName(bool replacing) {
    std::error_code error;
    if (replacing) {
        fs::rename(temporary_, target_, error);
    } else {
        error = renameToFreeName(temporary_, target_);
    }
    if (error == std::errc::file_exists) {
        throw InputError(
            "{:?} already exists: something else wrote it in the meantime, and it stays; give the output "
            "another name",
            name_.string());
    }
    require(error);
    temporary_.clear();
}

void AtomicFile::putOldBack() {
    if (temporary_.empty()) discard(target_);
    // If another job has taken the name since, its file stays, and the one that both were to replace goes.
    if (!old_.empty() && renameToFreeName(old_, target_) == std::errc::file_exists) discard(old_);
}

void AtomicFile::fail(std::string_view cause) const {
    throw MachineError("cannot write {:?}: {}", name_.string(), cause);
}

void AtomicFile::require(const std::error_code& error) const {
    if (error) fail(error.message());
}

bool NewFolder::isNeededFor(const fs::path& file) {
    const fs::path folder = file.parent_path();
    std::error_code error;
    return !folder.empty() && !isNameTaken(folder) &&
           (!folder.has_parent_path() || fs::is_directory(folder.parent_path(), error));
}

NewFolder::NewFolder(const fs::path& file) {
    std::error_code error;
    if (isNeededFor(file) && fs::create_directory(file.parent_path(), error)) made_ = file.parent_path();
    if (error) throw MachineError("cannot make the folder {:?}: {}", file.parent_path().string(), error.message());
}

NewFolder::~NewFolder() {
    std::error_code error;
    if (!made_.empty()) fs::remove(made_, error);
}

}  // namespace phantomscope::app
