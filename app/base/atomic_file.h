// Writing a file so that it appears only when it is complete, and replaces only what it may.
#pragma once

#include <cstddef>
#include <filesystem>
#include <list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/platform.h"

namespace phantomscope::app {

/// Throws InputError unless `path` names a new or ordinary file in a folder that exists.
void checkOutputPath(const std::filesystem::path& path);

/// Whether anything has this name, even a symbolic link that leads nowhere.
bool isNameTaken(const std::filesystem::path& path);

/// Throws InputError if any of the outputs is one of the inputs, under whatever name.
void checkSparesInputs(const std::vector<std::filesystem::path>& outputs,
                       const std::vector<std::filesystem::path>& inputs);

/// Makes the folder of a file, if only that one is missing, and removes it again if it stays empty.
class NewFolder {
public:
    explicit NewFolder(const std::filesystem::path& file);
    ~NewFolder();
    NewFolder(const NewFolder&) = delete;
    NewFolder& operator=(const NewFolder&) = delete;

    /// Whether it would make one.
    static bool isNeededFor(const std::filesystem::path& file);

private:
    std::filesystem::path made_;
};

/// The names under which an old file may be replaced.
using Replaceable = std::set<std::filesystem::path>;

/// Written out of sight beside its target, and given its name by `commit`. Without that it is removed, and any
/// old file stays as it was. Throws MachineError.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    /// A file that belongs with this one, and is committed by it.
    AtomicFile& addCompanion(const std::filesystem::path& path) { return companions_.emplace_back(path); }
    /// Ends the writing of this file and its companions, and closes them. They stay out of sight.
    void finish();
    /// Gives this file and its companions their names, all or none. Old files and new ones never stand side by side.
    /// Throws InputError if a name that is not `replaceable` has been taken, however recently.
    void commit(const Replaceable& replaceable);
    /// The same, replacing whatever is there.
    void commit();

    const std::filesystem::path& name() const { return name_; }
    /// The descriptor is for a library that writes by itself, and which must not close it.
    int descriptor() const { return file_.descriptor(); }
    [[noreturn]] void fail(std::string_view cause) const;
    /// Fails with the system's reason, if there is one.
    void require(const std::error_code& error) const;

private:
    /// The companions, and theirs, and then this file.
    std::vector<AtomicFile*> group();
    void flush();
    void close();
    void setOldAside();
    void takeName(bool replacing);
    /// Takes back `takeName` and `setOldAside`, as far as they went.
    void putOldBack();

    std::filesystem::path name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    std::filesystem::path old_;  ///< The hidden name of an old file that has been set aside.
    SystemFile file_;
    bool nameless_ = false;
    std::list<AtomicFile> companions_;
};

}  // namespace phantomscope::app
