#include "app/io/images/array_reader.h"

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

class ArrayPages final : public stacks::Pages {
public:
    explicit ArrayPages(const StridedArray& array) : array_(array) { storage = {array.extents, array.type}; }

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

}  // namespace

std::unique_ptr<ViewSource> openArray(const StridedArray& array, const RawLayout& layout) {
    const auto name = [] { return "the array"; };
    return located(name, [&] {
        if (layout != RawLayout{.order = layout.order}) {
            throw InputError("it knows its own layout; leave out {}, {} and {}", Option::Dtype, Option::BigEndian,
                             Option::HeaderBytes);
        }
        if (!stacks::isReadable(array.type)) throw InputError("its type is not a real number; make it float32");
        StridedArray ordered = array;
        if (layout.order == ArrayOrder::RowViewColumn) {
            std::swap(ordered.extents[0], ordered.extents[1]);
            std::swap(ordered.strideBytes[0], ordered.strideBytes[1]);
        }
        return stacks::viewsOf(std::make_unique<ArrayPages>(ordered), {.name = "the array"});
    });
}

}  // namespace phantomscope::app
