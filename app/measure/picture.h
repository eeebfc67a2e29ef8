#pragma once

#include "app/scene/scene.h"
#include "app/shapes/slice.h"

#include <functional>

namespace phantomscope::app {

/// Values on a grid in millimetres, row by row, with row 0 at the top.
struct Picture {
    double leftMm = 0, topMm = 0;
    Pair pixelMm{1, 1};
    int columns = 0, rows = 0;
    std::vector<float> values;

    Picture() = default;
    Picture(const SliceGrid& grid, std::vector<float> pixels)
        : leftMm(grid.leftMm),
          topMm(grid.topMm),
          pixelMm{grid.pixelMm, grid.pixelMm},
          columns(grid.columns),
          rows(grid.rows),
          values(std::move(pixels)) {}

    Pair centerOf(int column, int row) const {
        return {leftMm + (column + 0.5) * pixelMm[0], topMm - (row + 0.5) * pixelMm[1]};
    }
    /// Between the four nearest pixels. NaN outside the picture.
    double valueAt(const Pair& pointMm) const;
    /// Calls `visit` with the centre and the value of each pixel between these corners.
    void forEachPixel(const Pair& lowMm, const Pair& highMm,
                      const std::function<void(const Pair&, double)>& visit) const;
    void forEachPixel(const std::function<void(const Pair&, double)>& visit) const {
        forEachPixel({-1e30, -1e30}, {1e30, 1e30}, visit);
    }
};

/// Reconstructs the pixels of a grid. It may throw InputError or Cancelled.
using Reconstructor = std::function<std::vector<float>(const SliceGrid&)>;

/// Square pixels that cover the box, with at most `mostPixels` along a side.
SliceGrid gridOver(const SlicePlane& plane, const Pair& lowMm, const Pair& highMm, double pixelMm, int mostPixels);

/// The width of a detector's cell, at the axis.
double cellAtAxisMm(const Scanner& scanner);

}  // namespace phantomscope::app
