// What the readers share. A reader gives a file's numbers as they are stored, and says how views lie in them.
// Its InputErrors give the cause, for the caller to put the file's name before.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "app/base/platform.h"
#include "app/io/images/view_source.h"

namespace phantomscope::app::stacks {

struct NumberType {
    char kind = 'f';  ///< As in NumPy: 'f', 'i' or 'u'.
    std::size_t bytes = 4;
    bool bigEndian = false;

    bool operator==(const NumberType&) const = default;
};

bool isReadable(const NumberType& type);
/// Fills `numbers` from as many stored ones.
void decode(const NumberType& type, const std::byte* stored, std::span<double> numbers);

/// The lengths of an array's axes, slowest first: pages, lines, and numbers in a line.
using Extents = std::array<std::uint64_t, 3>;

/// Throws InputError for an array that is empty, or that no order of its axes would bring within the limits.
void checkExtents(const Extents& extents);

struct Storage {
    Extents extents{};
    NumberType type;
    std::array<int, 3> axisOf{0, 1, 2};  ///< The axis that counts views, rows and columns.
    std::array<bool, 3> reversed{};      ///< Whether the views, the rows and the columns are stored last first.
    bool isSinogramOfColumns = false;    ///< As in StackShape.
    std::optional<StatedCells> stated;
    std::optional<std::string> content;

    bool operator==(const Storage&) const = default;
};

class Pages {
public:
    virtual ~Pages() = default;
    /// Part of a page, line by line. The box's rows are lines.
    virtual std::vector<double> read(int page, const gpu::CellBox& box) = 0;
    virtual std::string descriptionOf(int /*page*/) { return {}; }
    /// Whether a few numbers of each line cost as much to read as the whole page, as they do in a file.
    virtual bool readsWholeLines() const { return true; }
    /// Whether `copy` works, for which each page must lie in one piece.
    virtual bool copiesPages() const { return false; }
    /// A whole page, as it is stored. Several threads may call it at once.
    virtual void copy(int /*page*/, std::span<std::byte> /*bytes*/) const {}

    Storage storage;
    StoredScan scan;
};

class Bytes {
public:
    virtual ~Bytes() = default;
    virtual void read(std::uint64_t offset, std::span<std::byte> bytes) = 0;
    virtual bool readsInParallel() const { return false; }
};

/// Read and never mapped, since its owner may write it again at any time.
class InputFile final : public Bytes {
public:
    explicit InputFile(const std::filesystem::path& path);

    void read(std::uint64_t offset, std::span<std::byte> bytes) override;
    bool readsInParallel() const override { return true; }
    /// The first bytes, up to `most`.
    std::string head(std::size_t most);
    std::uint64_t size() const { return size_; }
    int descriptor() const { return file_.descriptor(); }

private:
    SystemFile file_;
    std::uint64_t size_ = 0;
};

/// The content of the zlib stream that starts at `offset`, which should come to `size` bytes.
std::unique_ptr<Bytes> inflated(std::unique_ptr<InputFile> file, std::uint64_t offset, std::uint64_t size);
/// The bytes of several sources of `partBytes` each, one after another. Only one of them is open at a time.
std::unique_ptr<Bytes> joined(std::uint64_t partBytes, std::function<std::unique_ptr<Bytes>(std::size_t part)> open);
/// The bytes of a file from `offset` on.
std::unique_ptr<Bytes> tailOf(std::unique_ptr<InputFile> file, std::uint64_t offset);

/// The storage must have passed checkExtents.
std::uint64_t bytesOf(const Storage& storage);
/// Throws InputError unless `held` bytes are just those that the header has `described`.
void checkBytes(std::uint64_t described, std::uint64_t held);
/// Numbers that follow one another from `offset`, with no padding.
std::unique_ptr<Pages> packedPages(std::unique_ptr<Bytes> bytes, std::uint64_t offset, const Storage& storage);

std::unique_ptr<Pages> readNpy(const std::filesystem::path& path);
std::unique_ptr<Pages> readTiff(const std::filesystem::path& path);
std::unique_ptr<Pages> readMetaImage(const std::filesystem::path& path);
/// The files that hold the cells, if the header names any.
std::vector<std::filesystem::path> dataFilesOfMetaImage(const std::filesystem::path& path);

/// Presents pages as views, in our order. Takes the name, the numbers and `headerless` from `shape`.
std::unique_ptr<ViewSource> viewsOf(std::unique_ptr<Pages> pages, StackShape shape);

}  // namespace phantomscope::app::stacks
