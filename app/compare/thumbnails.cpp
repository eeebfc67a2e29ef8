#include "app/compare/thumbnails.h"

#include <algorithm>
#include <cmath>

#include "app/compare/correction.h"

namespace phantomscope::app::diagnosis {
namespace {

/// Marks in `marked` the runs along the rows of `image`.
void markRuns(const Image& image, Image& marked) {
    float peak = 0;
    for (const float cell : image.cells) peak = std::isfinite(cell) ? std::max(peak, std::abs(cell)) : peak;
    const auto at = [&](int row, int column) {
        return image.cells[static_cast<std::size_t>(row) * image.columns + column];
    };
    // A shadow rises from its edge as a square root, so its first cell has at most 0.71 of the second.
    const auto isCliff = [&](int row, int zero, int step) {
        if (zero + 2 * step < 0 || zero + 2 * step >= image.columns) return false;
        const float first = std::abs(at(row, zero + step));
        return at(row, zero) == 0 && first > 0.02F * peak && first > 0.75F * std::abs(at(row, zero + 2 * step));
    };
    const auto isStraightCliff = [&](int row, int zero, int step) {
        return isCliff(row, zero, step) &&
               (isCliff(std::max(row - 1, 0), zero, step) || isCliff(std::min(row + 1, image.rows - 1), zero, step));
    };
    for (int row = 0; row < image.rows; ++row) {
        for (int first = 0, end = 0; first < image.columns; first = ++end) {
            while (end < image.columns && at(row, end) == 0) ++end;
            if (end == first || !(isStraightCliff(row, first, -1) || isStraightCliff(row, end - 1, 1))) continue;
            std::fill_n(&marked.cells[static_cast<std::size_t>(row) * image.columns + first], end - first, leftOut);
        }
    }
}

/// Calls `add(bin, place, share)` for each of `count` places along a line, and each of the `bins` that it lies in.
template <class Add>
void forEachShare(int count, int bins, Add add) {
    const double width = static_cast<double>(count) / bins;
    for (int bin = 0; bin < bins; ++bin) {
        const double from = bin * width;
        const double to = std::min<double>(from + width, count);
        for (auto place = static_cast<int>(from); place < to; ++place) {
            const double share = (std::min(place + 1.0, to) - std::max<double>(place, from)) / width;
            add(static_cast<std::size_t>(bin), static_cast<std::size_t>(place), static_cast<float>(share));
        }
    }
}

}  // namespace

void markBlocks(Image& image) {
    Image alongColumns = transposed(image);
    markRuns(Image(alongColumns), alongColumns);
    Image marked = transposed(alongColumns);
    markRuns(image, marked);
    image = std::move(marked);
}

void appendBinned(std::span<const float> view, const gpu::Detector& from, const gpu::Detector& to,
                  std::vector<float>& bins) {
    if (from.cells() == to.cells()) {
        bins.insert(bins.end(), view.begin(), view.end());
        return;
    }
    const std::size_t width = from.columns;
    std::vector<float> bands(width * to.rows);
    forEachShare(from.rows, to.rows, [&](std::size_t band, std::size_t row, float share) {
        for (std::size_t column = 0; column < width; ++column)
            bands[band * width + column] += share * view[row * width + column];
    });
    const std::size_t first = bins.size();
    bins.resize(first + to.cells());
    forEachShare(from.columns, to.columns, [&](std::size_t bin, std::size_t column, float share) {
        for (std::size_t band = 0; band < static_cast<std::size_t>(to.rows); ++band)
            bins[first + band * to.columns + bin] += share * bands[band * width + column];
    });
}

std::vector<float> bendsOf(std::span<const float> views, const gpu::Detector& grid, Along along) {
    const std::size_t stride = along == Along::Rows ? 1 : grid.columns;
    const std::size_t line = along == Along::Rows ? grid.columns : grid.cells();
    std::vector<float> bends(views.size());
    for (std::size_t first = 0; first < views.size(); first += line) {
        for (std::size_t cell = first + stride; cell + stride < first + line; ++cell)
            bends[cell] = views[cell - stride] - 2 * views[cell] + views[cell + stride];
    }
    return bends;
}

void blur(std::span<float> views, const gpu::Detector& grid) {
    for (const Along along : {Along::Rows, Along::Columns}) {
        const std::vector<float> bends = bendsOf(views, grid, along);
        for (std::size_t cell = 0; cell < views.size(); ++cell) views[cell] += bends[cell] / 4;
    }
}

}  // namespace phantomscope::app::diagnosis
