#include "app/measure/picture.h"

#include "app/scene/scan_geometry.h"

#include <cmath>

namespace phantomscope::app {

double Picture::valueAt(const Pair& pointMm) const {
    const glm::dvec2 place((pointMm[0] - leftMm) / pixelMm[0], (topMm - pointMm[1]) / pixelMm[1]);
    if (!(place.x >= 0 && place.x <= columns && place.y >= 0 && place.y <= rows)) return NAN;
    const glm::ivec2 last(columns - 1, rows - 1);
    const glm::dvec2 within = glm::clamp(place - 0.5, glm::dvec2(0), glm::dvec2(last));
    const glm::ivec2 low(within), high = glm::min(low + 1, last);
    const auto along = [&](int row) {
        return std::lerp(double{values[row * columns + low.x]}, double{values[row * columns + high.x]},
                         within.x - low.x);
    };
    return std::lerp(along(low.y), along(high.y), within.y - low.y);
}

void Picture::forEachPixel(const Pair& lowMm, const Pair& highMm,
                           const std::function<void(const Pair&, double)>& visit) const {
    const auto firstFrom = [](double place, int count) {
        return static_cast<int>(std::clamp<double>(std::ceil(place - 0.5), 0, count));
    };
    const int endRow = firstFrom((topMm - lowMm[1]) / pixelMm[1], rows);
    const int endColumn = firstFrom((highMm[0] - leftMm) / pixelMm[0], columns);
    for (int row = firstFrom((topMm - highMm[1]) / pixelMm[1], rows); row < endRow; ++row) {
        for (int column = firstFrom((lowMm[0] - leftMm) / pixelMm[0], columns); column < endColumn; ++column)
            visit(centerOf(column, row), values[row * columns + column]);
    }
}

SliceGrid gridOver(const SlicePlane& plane, const Pair& lowMm, const Pair& highMm, double pixelMm, int mostPixels) {
    const glm::dvec2 spanMm(highMm[0] - lowMm[0], highMm[1] - lowMm[1]);
    pixelMm = std::max({pixelMm, spanMm.x / mostPixels, spanMm.y / mostPixels, 1e-6});
    const glm::dvec2 counts = glm::max(glm::ceil(spanMm / pixelMm - 1e-9), 1.0);
    return {plane,
            (lowMm[0] + highMm[0] - counts.x * pixelMm) / 2,
            (lowMm[1] + highMm[1] + counts.y * pixelMm) / 2,
            pixelMm,
            static_cast<int>(counts.x),
            static_cast<int>(counts.y)};
}

double cellAtAxisMm(const Scanner& scanner) {
    return scanner.detector.cellMm[0] / std::max(std::abs(figuresOf(scanner).magnification), 1e-6);
}

}  // namespace phantomscope::app
