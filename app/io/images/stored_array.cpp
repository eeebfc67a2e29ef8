#include "app/io/images/stored_array.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/base/errors.h"
#include "app/base/memory.h"

namespace phantomscope::app::stacks {
namespace {

class PackedPages final : public Pages {
public:
    PackedPages(std::unique_ptr<Bytes> bytes, std::uint64_t offset) : bytes_(std::move(bytes)), offset_(offset) {}

    std::vector<double> read(int page, const gpu::CellBox& box) override {
        const std::size_t lineBytes = storage.extents[2] * storage.type.bytes;
        const int linesAtOnce = static_cast<int>(std::max<std::size_t>(blockBytes / lineBytes, 1));
        const std::size_t width = box.columns();
        std::vector<double> numbers(width * box.rows());
        for (int first = 0; first < box.rows(); first += linesAtOnce) {
            const int lines = std::min(linesAtOnce, box.rows() - first);
            block_.resize(lines * lineBytes);
            bytes_->read(offset_ + (page * storage.extents[1] + box.firstRow + first) * lineBytes, block_);
            for (int line = 0; line < lines; ++line) {
                decode(storage.type, &block_[line * lineBytes + box.firstColumn * storage.type.bytes],
                       std::span(numbers).subspan((first + line) * width, width));
            }
        }
        return numbers;
    }

    bool copiesPages() const override { return bytes_->readsInParallel(); }
    void copy(int page, std::span<std::byte> bytes) const override {
        bytes_->read(offset_ + page * bytes.size(), bytes);
    }

private:
    static constexpr std::size_t blockBytes = 1U << 18U;

    std::unique_ptr<Bytes> bytes_;
    std::uint64_t offset_;
    std::vector<std::byte> block_;
};

/// A view that is spread over every page costs a sweep of the file, so its neighbours are read along with it, as a
/// slab. `Kept` holds the stored numbers exactly.
template <class Kept>
class StoredViews final : public ViewSource {
public:
    StoredViews(std::unique_ptr<Pages> pages, StackShape shape)
        : ViewSource(std::move(shape)), pages_(std::move(pages)), slabViews_(viewsInSlab()) {}

    std::vector<float> read(int view) override {
        std::vector<float> cells;
        readInto(view, cells);
        return cells;
    }

    /// That is so where the stored bytes of a view are its cells, but for the order of its rows and columns.
    bool readsInParallel() const override {
        const Storage& storage = pages_->storage;
        return pages_->copiesPages() && storage.type == NumberType() && storage.axisOf == Storage().axisOf;
    }

    void readInto(int view, std::vector<float>& cells) override {
        if (!readsInParallel()) {
            cells = cellsOf<float>(view);
            return;
        }
        cells.resize(shape().cells());
        located([this] { return fmt::format("{:?}", shape().name); },
                [&] { pages_->copy(storedPlaceOf(view), std::as_writable_bytes(std::span(cells))); });
        flip(cells, shape().columns, pages_->storage.reversed[1], pages_->storage.reversed[2]);
    }

    std::vector<double> readExact(int view) override { return cellsOf<double>(view); }
    std::string descriptionOf(int view) override {
        if (!shape().content) return {};
        return located([this] { return fmt::format("{:?}", shape().name); },
                       [&] { return pages_->descriptionOf(view); });
    }

private:
    static constexpr std::uint64_t usualSlabBytes = std::uint64_t{64} << 20U;
    static constexpr std::uint64_t largestSlabBytes = std::uint64_t{4} << 30U;

    /// Where the view is a file's fastest axis, every slab reads all of the file, so there should be few of them.
    int viewsInSlab() const {
        const int axis = pages_->storage.axisOf[0];
        if (axis == 0) return 1;
        const std::uint64_t bytes = axis == 2 && pages_->readsWholeLines()
                                        ? std::clamp(availableMemory().bytes / 4, usualSlabBytes, largestSlabBytes)
                                        : usualSlabBytes;
        return static_cast<int>(std::clamp<std::uint64_t>(bytes / (shape().cells() * sizeof(Kept)), 1, shape().views));
    }

    int storedPlaceOf(int view) const {
        if (view < 0 || view >= shape().views) throw std::out_of_range("the stack has no such view");
        return pages_->storage.reversed[0] ? shape().views - 1 - view : view;
    }

    template <class Value>
    std::vector<Value> cellsOf(int view) {
        const Storage& storage = pages_->storage;
        view = storedPlaceOf(view);
        if (view < first_ || view >= end_) {
            located([this] { return fmt::format("{:?}", shape().name); }, [&] { load(view); });
        }
        const std::size_t rows = shape().rows;
        const std::size_t columns = shape().columns;
        const bool byRows = storage.axisOf[1] < storage.axisOf[2];
        const std::size_t perRow = byRows ? columns : 1;
        const std::size_t perColumn = byRows ? 1 : rows;

        std::vector<Value> cells(rows * columns);
        for (std::size_t row = 0; row < rows; ++row) {
            const Kept* from = &slab_[(view - first_) * cells.size() + row * perRow];
            Value* to = &cells[(storage.reversed[1] ? rows - 1 - row : row) * columns];
            for (std::size_t column = 0; column < columns; ++column) {
                to[column] = static_cast<Value>(from[column * perColumn]);
            }
            if (storage.reversed[2]) std::reverse(to, to + columns);
        }
        return cells;
    }

    void load(int view) {
        const Storage& storage = pages_->storage;
        const int axis = storage.axisOf[0];
        const int first = view / slabViews_ * slabViews_;
        const int end = std::min(first + slabViews_, shape().views);
        const std::size_t views = end - first;
        gpu::CellBox box{0, static_cast<int>(storage.extents[2]), 0, static_cast<int>(storage.extents[1])};
        if (axis == 1) box = {0, box.endColumn, first, end};
        if (axis == 2) box = {first, end, 0, box.endRow};
        const int pages = axis == 0 ? 1 : static_cast<int>(storage.extents[0]);
        const std::size_t share = shape().cells() / pages;  // The cells of one view in one page.
        const std::size_t perView = axis == 2 ? 1 : share;
        const std::size_t perCell = axis == 2 ? views : 1;

        end_ = 0;
        slab_.resize(shape().cells() * views);
        for (int page = 0; page < pages; ++page) {
            const std::vector<double> part = pages_->read(axis == 0 ? view : page, box);
            for (std::size_t place = 0; place < views; ++place) {
                const double* from = &part[place * perView];
                Kept* to = &slab_[place * shape().cells() + page * share];
                for (std::size_t cell = 0; cell < share; ++cell) to[cell] = static_cast<Kept>(from[cell * perCell]);
            }
        }
        first_ = first;
        end_ = end;
    }

    std::unique_ptr<Pages> pages_;
    int slabViews_;
    std::vector<Kept> slab_;  ///< The views from first_ to just before end_, each with its cells in the stored order.
    int first_ = 0;
    int end_ = 0;
};

}  // namespace

void checkExtents(const Extents& extents) {
    if (std::ranges::min(extents) == 0) throw InputError("it has no cells: its size is {}", fmt::join(extents, " × "));
    if (std::ranges::max(extents) > maxViews) {
        throw InputError("its size of {} is past the limits of {} views and {} cells a side", fmt::join(extents, " × "),
                         maxViews, maxDetectorSide);
    }
}

std::uint64_t bytesOf(const Storage& storage) {
    return storage.extents[0] * storage.extents[1] * storage.extents[2] * storage.type.bytes;
}

void checkBytes(std::uint64_t described, std::uint64_t held) {
    if (held == described) return;
    throw InputError("the header describes {} bytes of cells, and there are {}; {}", described, held,
                     held < described ? "the file is cut short, so copy or write it again"
                                      : "check the header's size and number type");
}

std::unique_ptr<Pages> packedPages(std::unique_ptr<Bytes> bytes, std::uint64_t offset, const Storage& storage) {
    auto pages = std::make_unique<PackedPages>(std::move(bytes), offset);
    pages->storage = storage;
    return pages;
}

std::unique_ptr<ViewSource> viewsOf(std::unique_ptr<Pages> pages, StackShape shape) {
    const Storage& storage = pages->storage;
    checkExtents(storage.extents);
    shape.views = static_cast<int>(storage.extents[storage.axisOf[0]]);
    shape.rows = static_cast<int>(storage.extents[storage.axisOf[1]]);
    shape.columns = static_cast<int>(storage.extents[storage.axisOf[2]]);
    shape.float32 = storage.type.kind == 'f' && storage.type.bytes == 4;
    shape.isSinogramOfColumns = storage.isSinogramOfColumns;
    shape.stated = storage.stated;
    shape.content = storage.content;
    shape.scan = pages->scan;
    if (shape.scan.keysPages && storage.axisOf[0] != 0) {
        throw InputError("its image_key says that the first axis counts the frames; leave out {}", Option::Order);
    }
    if (shape.content && storage.axisOf[0] != 0) {
        throw InputError("its description says that each page is one image; leave out {}", Option::Order);
    }
    if (std::max(shape.rows, shape.columns) > maxDetectorSide || shape.cells() > maxDetectorCells) {
        throw InputError("its views of {} columns × {} rows are past the limits of {} a side and {} cells",
                         shape.columns, shape.rows, maxDetectorSide, maxDetectorCells);
    }
    if (shape.float32) return std::make_unique<StoredViews<float>>(std::move(pages), std::move(shape));
    return std::make_unique<StoredViews<double>>(std::move(pages), std::move(shape));
}

}  // namespace phantomscope::app::stacks
