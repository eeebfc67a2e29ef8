#include "app/io/images/hdf5_reader.h"

#include <algorithm>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/hdf5/stored_cells.h"
#include "app/io/hdf5/tomography_layout.h"

namespace phantomscope::app::stacks {
namespace {

/// Reads a run of pages at a time, so that a compressed chunk is unpacked once for all of the pages that it spans.
class Hdf5Pages final : public Pages {
public:
    /// `axes` are the array's two or three that count. `places` picks pages, unless it is empty.
    Hdf5Pages(const hdf5::File& file, const hdf5::Array& array, std::vector<std::size_t> axes, hdf5::Sides places = {})
        : file_(file.path()),
          path_(array.path()),
          sides_(array.sides()),
          axes_(std::move(axes)),
          places_(std::move(places)) {
        const bool isPicture = axes_.size() == 2;
        storedPages_ = isPicture ? 1 : sides_[axes_[0]];
        storage.extents = {places_.empty() ? storedPages_ : places_.size(), sides_[axes_[axes_.size() - 2]],
                           sides_[axes_.back()]};
        storage.type = {'f', array.isFloat32() ? sizeof(float) : sizeof(double)};
        checkExtents(storage.extents);
        hdf5::requireCells(file, array);
        if (!isPicture) chunkPages_ = array.chunkSides()[axes_[0]];
        if (chunkPages_ > 1) mostBytes_ = std::clamp(availableMemory().bytes / 8, usualRunBytes, largestRunBytes);
    }

    std::vector<double> read(int page, const gpu::CellBox& box) override {
        const std::uint64_t place = places_.empty() ? page : places_[page];
        const std::size_t cells = static_cast<std::size_t>(box.columns()) * box.rows();
        const std::array corners{box.firstRow, box.endRow, box.firstColumn, box.endColumn};
        if (place < first_ || place >= end_ || corners != corners_) {
            load(place, box, cells);
            corners_ = corners;
        }
        const std::span<const double> numbers = std::span(run_).subspan((place - first_) * cells, cells);
        return {numbers.begin(), numbers.end()};
    }

private:
    static constexpr std::uint64_t usualRunBytes = std::uint64_t{4} << 20U;
    static constexpr std::uint64_t largestRunBytes = std::uint64_t{2} << 30U;

    void load(std::uint64_t place, const gpu::CellBox& box, std::size_t cells) {
        const std::uint64_t pageBytes = cells * sizeof(double);
        const std::uint64_t wholeChunks = std::max<std::uint64_t>(usualRunBytes / pageBytes / chunkPages_, 1);
        const std::uint64_t pages =
            std::max<std::uint64_t>(std::min(wholeChunks * chunkPages_, mostBytes_ / pageBytes), 1);
        const std::uint64_t first = place / pages * pages;
        const std::uint64_t end = std::min(first + pages, storedPages_);

        hdf5::Sides start(sides_.size(), 0), counts(sides_.size(), 1);
        const auto take = [&](std::size_t axis, std::uint64_t from, std::uint64_t to) {
            start[axis] = from;
            counts[axis] = to - from;
        };
        if (axes_.size() == 3) take(axes_[0], first, end);
        take(axes_[axes_.size() - 2], box.firstRow, box.endRow);
        take(axes_.back(), box.firstColumn, box.endColumn);

        end_ = 0;
        run_.resize((end - first) * cells);
        const hdf5::File file(file_);
        const hdf5::Array array = file.array(path_);
        if (array.sides() != sides_) {
            throw InputError("{:?} changed its size while it was read; try again when it is whole", path_);
        }
        array.read(start, counts, run_);
        first_ = first;
        end_ = end;
    }

    std::filesystem::path file_;
    std::string path_;
    hdf5::Sides sides_;
    std::vector<std::size_t> axes_;
    hdf5::Sides places_;
    std::uint64_t storedPages_ = 1;
    std::uint64_t chunkPages_ = 1;
    std::uint64_t mostBytes_ = usualRunBytes;

    std::vector<double> run_;  ///< The box with these corners, from each stored page from first_ to just before end_.
    std::array<int, 4> corners_{};
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
};

/// The places of the view, the row and the column in an attribute such as "y:theta:x".
std::array<int, 3> axesNamedIn(const hdf5::Frames& frames) {
    const std::string text = lowerCase(frames.axes);
    const auto names = wordsOf(text, ":, ");
    const auto row = static_cast<int>(std::ranges::find(names, "y") - names.begin());
    const auto column = static_cast<int>(std::ranges::find(names, "x") - names.begin());
    if (names.size() != 3 || row == 3 || column == 3) {
        throw InputError(
            "the axes of {:?} are {:?}, and not an order of theta:y:x; name that array to read it as it is",
            frames.path, frames.axes);
    }
    return {3 - row - column, row, column};
}

std::unique_ptr<Pages> pagesOfFrames(const hdf5::File& file, const hdf5::Frames& frames) {
    const hdf5::Array array = file.array(frames.path);
    auto pages = std::make_unique<Hdf5Pages>(file, array, axesOfStack({frames.path, array.sides()}), frames.places);
    if (!frames.axes.empty() && array.sides().size() == 3) pages->storage.axisOf = axesNamedIn(frames);
    return pages;
}

std::unique_ptr<Pages> pagesOfScan(const hdf5::File& file, const hdf5::Scan& scan, FrameKind kind) {
    if (kind != FrameKind::Projections) {
        const std::optional<hdf5::Frames>& frames = kind == FrameKind::Flats ? scan.flats : scan.darks;
        if (!frames) throw InputError("the file changed while it was read; try again when it is whole");
        return pagesOfFrames(file, *frames);
    }
    std::unique_ptr<Pages> pages = pagesOfFrames(file, scan.projections);
    pages->scan = {.hasFlats = scan.flats.has_value(),
                   .hasDarks = scan.darks.has_value(),
                   .keysPages = !scan.projections.places.empty(),
                   .angles = scan.angles};
    return pages;
}

/// MATLAB keeps a struct as a group, and the contents of cells and objects under names that start with #.
std::optional<ListedArray> asMatlabShows(const hdf5::Array& array) {
    if (array.path().starts_with("/#") || array.attribute("MATLAB_class") == "char") return std::nullopt;
    ListedArray shown{array.path().substr(1), {array.sides().rbegin(), array.sides().rend()}};
    std::ranges::replace(shown.name, '/', '.');
    return shown;
}

}  // namespace

std::unique_ptr<Pages> readHdf5(const ArrayName& name, FrameKind kind) {
    const hdf5::File file(name.file);
    if (const std::optional<hdf5::Scan> scan = hdf5::findScan(file, name)) return pagesOfScan(file, *scan, kind);
    if (kind != FrameKind::Projections) return pagesOfScan(file, {}, kind);
    if (!name.member.empty() && file.has(name.member) && !file.isGroup(name.member))
        return pagesOfFrames(file, {name.member});
    std::vector<ListedArray> arrays;
    for (const std::string& path : file.paths()) {
        // What cannot be opened may be the very array that is meant, so it is not passed over.
        if (file.isGroup(path) || file.isNamedType(path)) continue;
        if (const hdf5::Array array = file.array(path); array.isReal()) arrays.push_back({path, array.sides()});
    }
    return pagesOfFrames(file, {arrays[chooseArray(arrays, name)].name});
}

std::unique_ptr<Pages> readMatlabHdf5(const ArrayName& name) {
    const hdf5::File file(name.file);
    std::vector<ListedArray> arrays;
    std::vector<std::string> paths;
    for (const std::string& path : file.paths()) {
        if (file.isGroup(path) || file.isNamedType(path)) continue;
        const hdf5::Array array = file.array(path);
        if (std::optional<ListedArray> shown = array.isReal() ? asMatlabShows(array) : std::nullopt) {
            arrays.push_back(std::move(*shown));
            paths.push_back(path);
        }
    }
    const std::size_t chosen = chooseArray(arrays, name);
    std::vector<std::size_t> axes = axesOfStack(arrays[chosen]);
    for (std::size_t& axis : axes) axis = arrays[chosen].sides.size() - 1 - axis;
    std::ranges::reverse(axes);
    return std::make_unique<Hdf5Pages>(file, file.array(paths[chosen]), std::move(axes));
}

}  // namespace phantomscope::app::stacks
