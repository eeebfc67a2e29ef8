#include "gpu/host/host_images.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace phantomscope::gpu::host {
namespace {

/// For the grey window of every frame: with no filter and no test for each cell, this vectorises.
/// The sum is finite only if every cell is, and otherwise the result is of no use.
template <class Value>
Statistics statisticsIfFinite(const Value* values, int count) {
    constexpr int lanes = 8;
    std::array<Value, lanes> least;
    least.fill(values[0]);
    std::array<Value, lanes> greatest = least;
    std::array<double, lanes> sums{};
    const auto add = [&](int lane, Value value) {
        least[lane] = value < least[lane] ? value : least[lane];
        greatest[lane] = value > greatest[lane] ? value : greatest[lane];
        sums[lane] += value;
    };
    int next = 0;
    for (; next + lanes <= count; next += lanes) {
#pragma GCC unroll 1
        for (int lane = 0; lane < lanes; ++lane) add(lane, values[next + lane]);
    }
    for (; next < count; ++next) add(0, values[next]);
    const auto cells = static_cast<std::uint64_t>(count);
    return {
        std::ranges::min(least), std::ranges::max(greatest), std::reduce(sums.begin(), sums.end()), cells, 0, cells};
}

}  // namespace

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
            if (!filter.below && !filter.above && !filter.circle && !filter.ceiling) {
                if (const Statistics quick = statisticsIfFinite(values, columns); std::isfinite(quick.sum)) {
                    total = merged(total, quick);
                    continue;
                }
            }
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
void HostImages<Value>::expose(const Exposure& exposure, std::span<const double> views, const Images& variances) {
    for (std::size_t index = 0; index < views.size(); ++index) {
        Value* values = view(index);
        const Value* others = dynamic_cast<const HostImages&>(variances).cells_.get() + index * detector().cells();
        const auto key = std::bit_cast<std::uint64_t>(views[index]);
        arena_->execute([&] {
            tbb::parallel_for(
                std::uint32_t{0}, static_cast<std::uint32_t>(detector().cells()), [&](std::uint32_t cell) {
                    values[cell] =
                        static_cast<Value>(exposed({values[cell], others[cell]}, exposure, exposure.law, key, cell));
                });
        });
    }
}

template <class Value>
void HostImages<Value>::blend(const Images& other, double share, const BeamLaw* law) {
    const Value* others = dynamic_cast<const HostImages&>(other).cells_.get();
    Value* own = cells_.get();
    const auto step = static_cast<Value>(share);
    arena_->execute([&] {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, cells(), 1U << 14U), [=](const auto& range) {
            for (std::size_t cell = range.begin(); cell < range.end(); ++cell) {
                own[cell] = law == nullptr ? own[cell] + step * (others[cell] - own[cell])
                                           : static_cast<Value>(law->blend(own[cell], others[cell], share));
            }
        });
    });
}

template <class Value>
void HostImages<Value>::write(int index, std::span<const float> cells) {
    std::ranges::copy(cells, view(index));
}

template <class Value>
void HostImages<Value>::fillWithNan() {
    std::fill_n(cells_.get(), cells(), std::numeric_limits<Value>::quiet_NaN());
}

template class HostImages<float>;
template class HostImages<double>;

}  // namespace phantomscope::gpu::host
