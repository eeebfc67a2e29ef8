#include "app/io/images/array_reader.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "app/base/errors.h"
#include "gpu/views/workspace.h"

namespace phantomscope::app {
namespace {

class ArrayPages final : public stacks::Pages {
public:
    /// `axisOf` has the array's axes that count views, rows and columns. Lines follow the one whose numbers lie closest
    /// together, and a page is a view unless that is the view's axis.
    ArrayPages(const StridedArray& array, const std::array<int, 3>& axisOf) : array_(array) {
        const auto strideOf = [&](int counted) { return std::abs(array.strideBytes[axisOf[counted]]); };
        std::array<int, 3> slowestFirst{0, 1, 2};
        if (strideOf(1) < strideOf(2)) slowestFirst = {0, 2, 1};
        if (strideOf(0) < strideOf(slowestFirst[2])) std::ranges::rotate(slowestFirst, slowestFirst.begin() + 1);
        for (int axis = 0; axis < 3; ++axis) {
            storage.axisOf[slowestFirst[axis]] = axis;
            storage.extents[axis] = array_.extents[axis] = array.extents[axisOf[slowestFirst[axis]]];
            array_.strideBytes[axis] = array.strideBytes[axisOf[slowestFirst[axis]]];
        }
        storage.type = array.type;
    }

    bool readsWholeLines() const override { return false; }

    bool copiesPages() const override {
        return std::cmp_equal(array_.strideBytes[2], array_.type.bytes) &&
               std::cmp_equal(array_.strideBytes[1], array_.extents[2] * array_.type.bytes);
    }

    void copy(int page, std::span<std::byte> bytes) const override {
        std::copy_n(array_.first + page * array_.strideBytes[0], bytes.size(), bytes.begin());
    }

    std::vector<double> read(int page, const gpu::CellBox& box) override {
        const auto [perPage, perLine, perNumber] = array_.strideBytes;
        const int run = perNumber == static_cast<std::ptrdiff_t>(array_.type.bytes) ? box.columns() : 1;
        std::vector<double> numbers(static_cast<std::size_t>(box.columns()) * box.rows());
        double* next = numbers.data();
        for (int line = box.firstRow; line < box.endRow; ++line) {
            for (int number = box.firstColumn; number < box.endColumn; number += run, next += run) {
                const std::ptrdiff_t offset = page * perPage + line * perLine + number * perNumber;
                stacks::decode(array_.type, array_.first + offset, {next, next + run});
            }
        }
        return numbers;
    }

private:
    StridedArray array_;
};

class CardViews final : public WorkspaceViews {
public:
    CardViews(const StridedArray& array, const StackShape& shape, const std::array<int, 3>& axisOf)
        : WorkspaceViews(shape), first_(reinterpret_cast<const float*>(array.first)) {
        for (std::size_t axis = 0; axis < steps_.size(); ++axis)
            steps_.at(axis) = array.strideBytes.at(axisOf.at(axis)) / std::ptrdiff_t{sizeof(float)};
    }

    gpu::View lend(int view, std::vector<float>& /*buffer*/) override {
        const auto [viewStep, rowStep, columnStep] = steps_;
        const float* origin = first_ + view * viewStep;
        if (columnStep == 1 && rowStep == shape().columns) return workspace().borrow(origin, shape().viewSize());
        return workspace().make(shape().viewSize(), gpu::Gather{origin, columnStep, rowStep});
    }
    bool readsInParallel() const override { return true; }

private:
    const float* first_;
    std::array<std::ptrdiff_t, 3> steps_{};
};

}  // namespace

std::unique_ptr<ViewSource> openArray(const StridedArray& array, const RawLayout& layout, const Detector& detector,
                                      std::size_t views) {
    const auto name = [] { return "the array"; };
    return located(name, [&]() -> std::unique_ptr<ViewSource> {
        if (layout != RawLayout{.order = layout.order}) {
            throw InputError("it knows its own layout; leave out {}, {} and {}", Option::Dtype, Option::BigEndian,
                             Option::HeaderBytes);
        }
        if (!stacks::isReadable(array.type)) throw InputError("its type is not a real number; make it float32");
        const stacks::Storage storage = stacks::arranged({array.extents, array.type}, layout.order, detector, views);
        auto onHost = stacks::viewsOf(std::make_unique<ArrayPages>(array, storage.axisOf), {.name = "the array"});
        if (!array.card) return onHost;
        StackShape shape = onHost->shape();
        shape.card = array.card;
        return std::make_unique<CardViews>(array, shape, storage.axisOf);
    });
}

}  // namespace phantomscope::app
