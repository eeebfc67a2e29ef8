#include "gpu/host/host_images.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace phantomscope::gpu::host {

template <class Value>
HostImages<Value>::HostImages(const Detector& detector, int views, std::shared_ptr<tbb::task_arena> arena)
    : Images(detector, views, precisionOf<Value>),
      cells_(std::make_unique_for_overwrite<Value[]>(cells())),
      arena_(std::move(arena)) {}

template <class Value>
std::vector<double> HostImages<Value>::read(const CellBox& box) {
    std::vector<double> values;
    for (int row = box.firstRow; row < box.endRow; ++row) {
        const Value* cellsOfRow = view(0) + static_cast<std::size_t>(row) * detector().columns;
        values.insert(values.end(), cellsOfRow + box.firstColumn, cellsOfRow + box.endColumn);
    }
    return values;
}

template <class Value>
Statistics HostImages<Value>::statistics(const CellFilter& filter) {
    const int columns = detector().columns;
    const std::size_t rows = detector().rows;
    const auto addRows = [&](const tbb::blocked_range<std::size_t>& range, Statistics total) {
        for (std::size_t line = range.begin(); line < range.end(); ++line) {
            const Value* values = cells_.get() + line * columns;
            const int row = static_cast<int>(line % rows);
            for (int column = 0; column < columns; ++column) {
                total = merged(total, statisticsOfCell(values[column], column, row, filter));
            }
        }
        return total;
    };
    // The deterministic reduction splits the same way on any number of threads, so the sum never changes.
    return arena_->execute([&] {
        return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, rows * views(), 32), Statistics{},
                                                  addRows, merged);
    });
}

template <class Value>
void HostImages<Value>::convertToTransmission(double attenuationPerMm) {
    arena_->execute([&] {
        tbb::parallel_for(std::size_t{0}, cells(), [&](std::size_t cell) {
            cells_[cell] = static_cast<Value>(std::exp(-attenuationPerMm * cells_[cell]));
        });
    });
}

template <class Value>
void HostImages<Value>::fillWithNan() {
    std::fill_n(cells_.get(), cells(), std::numeric_limits<Value>::quiet_NaN());
}

template class HostImages<float>;
template class HostImages<double>;

}  // namespace phantomscope::gpu::host
