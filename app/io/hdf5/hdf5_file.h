// An HDF5 file and its arrays. Errors are InputErrors that give the cause, for the caller to put the file's name
// before.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/io/hdf5/hdf5_library.h"

namespace phantomscope::app::hdf5 {

/// The lengths of an array's axes, or a place along each, slowest first.
using Sides = std::vector<std::uint64_t>;

/// A dataset. It must not outlive its file.
class Array {
public:
    Array(Handle dataset, std::string path);

    const std::string& path() const { return path_; }
    std::int64_t id() const { return dataset_.id(); }
    const Sides& sides() const { return sides_; }
    /// Whether it holds integers or floats, and not text, complex numbers or records.
    bool isReal() const { return isReal_; }
    bool isFloat32() const { return isFloat32_; }
    /// The sides of the blocks that are stored, and compressed, as one. They are 1 if there are none.
    Sides chunkSides() const;
    /// An attribute's text, with a colon between the strings of a list. It is empty if there is no such text.
    std::string attribute(const char* name) const;

    /// Fills `numbers` with a box of the array, which has as many.
    void read(const Sides& first, const Sides& counts, std::span<double> numbers) const;

private:
    Handle dataset_;
    std::string path_;
    Sides sides_;
    bool isReal_ = false;
    bool isFloat32_ = false;
};

/// Open to be read, without a lock on the disk. It holds the library's lock, so keep it for one step only. That also
/// keeps the library from answering out of its cache after the file's owner has written it again.
class File {
public:
    explicit File(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }
    std::int64_t id() const { return file_.id(); }
    /// Whether there is a link of this name, even one that leads nowhere.
    bool has(const std::string& path) const;
    bool isGroup(const std::string& path) const;
    /// Whether the path leads to a type that has been given a name.
    bool isNamedType(const std::string& path) const;
    /// Nothing if the path leads to no dataset.
    std::optional<Array> find(const std::string& path) const;
    /// The same, but it throws with the reason.
    Array array(const std::string& path) const;
    /// One path for each group and dataset, and for each link to another file.
    std::vector<std::string> paths() const;

private:
    Handle open(const std::string& path) const;

    LibraryLock lock_;
    std::filesystem::path path_;
    Handle links_{-1};  ///< How links to other files are followed.
    Handle file_{-1};
};

}  // namespace phantomscope::app::hdf5
