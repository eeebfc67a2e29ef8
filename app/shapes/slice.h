// Sections of the phantom, straight from its shapes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/base/grey_window.h"
#include "app/shapes/outline.h"
#include "gpu/errors.h"

namespace phantomscope::app {

/// The plane on which one coordinate is constant. The earlier of the other two runs rightward, and the later upward.
struct SlicePlane {
    int normal = 2;
    double placeMm = 0;

    int across() const { return normal == 0 ? 1 : 0; }
    int up() const { return normal == 2 ? 1 : 2; }
    gpu::Vec3 pointAt(double acrossMm, double upMm) const;
    bool operator==(const SlicePlane&) const = default;
};

/// Square pixels on a plane. Row 0 is at the top.
struct SliceGrid {
    SlicePlane plane;
    double leftMm = 0;
    double topMm = 0;
    double pixelMm = 1;
    int columns = 0;
    int rows = 0;
    int samples = 1;  ///< The number of samples along each side of a pixel.

    bool operator==(const SliceGrid&) const = default;
};

/// The mean density of each pixel's samples, row by row. Throws Cancelled when `stop` says so.
std::vector<float> sliceOf(const gpu::Model& model, const SliceGrid& grid, const gpu::StopCheck& stop = {});

/// The least and the greatest value of a slice. With a spectrum, metal is left out, which would turn all tissue black.
GreyWindow rangeOfSlice(std::span<const float> values, const gpu::Model& model);

/// The edge of a shape's section, in the plane's coordinates.
std::vector<Polyline> outlineOf(const Shape& shape, const SlicePlane& plane);

/// A box along the world's axes.
struct Extent {
    gpu::Vec3 leastMm, mostMm;

    gpu::Vec3 middleMm() const { return (leastMm + mostMm) / 2.0; }
    gpu::Vec3 halfMm() const { return (mostMm - leastMm) / 2.0; }
};

/// Around all the solids. Nothing if there are none.
std::optional<Extent> extentOf(const gpu::Model& model);

}  // namespace phantomscope::app
