#include "app/compare/thumbnails.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/compare/mistaken_scan.h"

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
            std::fill_n(&marked.cells[static_cast<std::size_t>(row) * image.columns + first], end - first, HUGE_VALF);
        }
    }
}

/// Sums each row into fewer columns, and returns the result transposed, so that doing it twice bins both ways.
Image sumRows(const Image& image, int columns) {
    Image sums{image.rows, columns, std::vector<float>(static_cast<std::size_t>(image.rows) * columns)};
    const double width = static_cast<double>(image.columns) / columns;
    for (std::size_t row = 0; row < static_cast<std::size_t>(image.rows); ++row) {
        for (int bin = 0; bin < columns; ++bin) {
            const double from = bin * width;
            const double to = std::min<double>(from + width, image.columns);
            double sum = 0;
            for (auto column = static_cast<int>(from); column < to; ++column) {
                const double share = std::min(column + 1.0, to) - std::max<double>(column, from);
                if (share > 1e-9) sum += share * image.cells[row * image.columns + column];
            }
            sums.cells[static_cast<std::size_t>(bin) * image.rows + row] = static_cast<float>(sum / width);
        }
    }
    return sums;
}

void blurLine(float* line, int count, std::ptrdiff_t stride) {
    float before = line[0];
    for (int place = 0; place < count; ++place) {
        const float own = line[place * stride];
        const float after = place + 1 < count ? line[(place + 1) * stride] : own;
        line[place * stride] =
            own / 2 + (std::isnan(before) ? own : before) / 4 + (std::isnan(after) ? own : after) / 4;
        before = own;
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

std::vector<float> binned(const Image& image, int columns, int rows) {
    Image values = image;
    Image weights = image;
    for (float& cell : values.cells) cell = std::isnan(cell) ? 0 : cell;
    for (float& cell : weights.cells) cell = std::isnan(cell) ? 0 : 1;
    values = sumRows(sumRows(values, columns), rows);
    weights = sumRows(sumRows(weights, columns), rows);
    for (std::size_t bin = 0; bin < values.cells.size(); ++bin) {
        const bool known = weights.cells[bin] > 0.8F && std::isfinite(values.cells[bin]);
        values.cells[bin] = known ? values.cells[bin] / weights.cells[bin] : std::numeric_limits<float>::quiet_NaN();
    }
    return std::move(values.cells);
}

void blur(std::span<float> cells, int columns, int rows) {
    const std::size_t size = static_cast<std::size_t>(columns) * rows;
    for (std::size_t first = 0; first < cells.size(); first += size) {
        for (std::size_t row = 0; row < size; row += columns) blurLine(&cells[first + row], columns, 1);
        for (int column = 0; column < columns; ++column) blurLine(&cells[first + column], rows, columns);
    }
}

}  // namespace phantomscope::app::diagnosis
