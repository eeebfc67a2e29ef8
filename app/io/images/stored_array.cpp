#include "app/io/images/stored_array.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/base/errors.h"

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

private:
    static constexpr std::size_t blockBytes = 1U << 18U;

    std::unique_ptr<Bytes> bytes_;
    std::uint64_t offset_;
    std::vector<std::byte> block_;
};

class StoredViews final : public ViewSource {
public:
    StoredViews(std::unique_ptr<Pages> pages, StackShape shape)
        : ViewSource(std::move(shape)), pages_(std::move(pages)) {}

    std::vector<float> read(int view) override { return cellsOf<float>(view); }
    std::vector<double> readExact(int view) override { return cellsOf<double>(view); }
    std::string descriptionOf(int view) override {
        if (!shape().content) return {};
        return located([this] { return fmt::format("{:?}", shape().name); },
                       [&] { return pages_->descriptionOf(view); });
    }

private:
    static constexpr std::size_t maxSlabCells = std::size_t{16} << 20U;

    template <class Value>
    std::vector<Value> cellsOf(int view) {
        if (view < 0 || view >= shape().views) throw std::out_of_range("the stack has no such view");
        if (view < first_ || view >= end_) load(view);
        const Storage& storage = pages_->storage;
        std::array<std::size_t, 3> sides{storage.extents[0], storage.extents[1], storage.extents[2]};
        sides[storage.axisOf[0]] = end_ - first_;
        const std::array<std::size_t, 3> strides{sides[1] * sides[2], sides[2], 1};
        const std::size_t rows = shape().rows;
        const std::size_t columns = shape().columns;
        const std::size_t perColumn = strides[storage.axisOf[2]];

        std::vector<Value> cells(rows * columns);
        for (std::size_t row = 0; row < rows; ++row) {
            const double* from =
                &slab_[(view - first_) * strides[storage.axisOf[0]] + row * strides[storage.axisOf[1]]];
            Value* to = &cells[(storage.rowsReversed ? rows - 1 - row : row) * columns];
            for (std::size_t column = 0; column < columns; ++column) {
                to[column] = static_cast<Value>(from[column * perColumn]);
            }
            if (storage.columnsReversed) std::reverse(to, to + columns);
        }
        return cells;
    }

    /// A view that is spread over every page costs a sweep of the file, so its neighbours are taken along.
    void load(int view) {
        const Storage& storage = pages_->storage;
        const int axis = storage.axisOf[0];
        const auto count = axis == 0 ? 1 : static_cast<int>(std::max<std::size_t>(maxSlabCells / shape().cells(), 1));
        const int first = view / count * count;
        const int end = std::min(first + count, shape().views);
        gpu::CellBox box{0, static_cast<int>(storage.extents[2]), 0, static_cast<int>(storage.extents[1])};
        if (axis == 1) box = {0, box.endColumn, first, end};
        if (axis == 2) box = {first, end, 0, box.endRow};
        end_ = 0;
        try {
            if (axis == 0) slab_ = pages_->read(view, box);
            if (axis != 0) slab_.resize(shape().cells() * (end - first));
            for (int page = 0; axis != 0 && page < static_cast<int>(storage.extents[0]); ++page) {
                const std::vector<double> part = pages_->read(page, box);
                std::ranges::copy(part, &slab_[page * part.size()]);
            }
        } catch (const InputError& error) {
            throw InputError("{:?}: {}", shape().name, error.diagnostic());
        }
        first_ = first;
        end_ = end;
    }

    std::unique_ptr<Pages> pages_;
    std::vector<double> slab_;  ///< The views from first_ to just before end_, in the stored order.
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
    shape.stated = storage.stated;
    shape.content = storage.content;
    if (shape.content && storage.axisOf[0] != 0) {
        throw InputError("its description says that each page is one image; leave out {}", Option::Order);
    }
    if (std::max(shape.rows, shape.columns) > maxDetectorSide || shape.cells() > maxDetectorCells) {
        throw InputError("its views of {} columns × {} rows are past the limits of {} a side and {} cells",
                         shape.columns, shape.rows, maxDetectorSide, maxDetectorCells);
    }
    return std::make_unique<StoredViews>(std::move(pages), std::move(shape));
}

}  // namespace phantomscope::app::stacks
