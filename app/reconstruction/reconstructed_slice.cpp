#include "app/reconstruction/reconstructed_slice.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace phantomscope::app {

SliceGrid reconstructionGridOf(const Scanner& scanner, const gpu::Model& model, const SlicePlane& plane) {
    const double fieldMm = std::max(figuresOf(scanner).fieldRadiusMm, 1e-6);
    double wantedMm = fieldMm;
    if (const std::optional<Extent> extent = extentOf(model)) {
        const gpu::Vec3 reachMm = glm::abs(extent->middleMm()) + extent->halfMm();
        wantedMm = std::clamp(1.08 * std::max(reachMm[plane.across()], reachMm[plane.up()]), fieldMm / 2, 3 * fieldMm);
    }
    // In ten steps to a decade, so that the picture keeps its scale through small edits.
    const double halfMm = std::pow(10, std::ceil(10 * std::log10(wantedMm)) / 10);
    return {
        plane, -halfMm, halfMm, 2 * halfMm / reconstructedSliceSide, reconstructedSliceSide, reconstructedSliceSide};
}

gpu::Volume volumeOf(const SliceGrid& grid) {
    gpu::Mat3 stepsMm(0);
    stepsMm[0][grid.plane.across()] = grid.pixelMm;
    stepsMm[1][grid.plane.up()] = -grid.pixelMm;
    return {
        grid.plane.pointAt(grid.leftMm + grid.pixelMm * grid.columns / 2, grid.topMm - grid.pixelMm * grid.rows / 2),
        stepsMm, grid.columns, grid.rows, 1};
}

Scene withCoarserCells(Scene scene, int factor) {
    Detector& detector = scene.scanner.detector;
    const auto coarsen = [&](int& count, double& sizeMm) {
        const double growth = static_cast<double>(count) / std::max(count / factor, 1);
        count = std::max(count / factor, 1);
        sizeMm *= growth;
        scene.exposure.photons *= growth;
        scene.exposure.electronicNoise *= std::sqrt(growth);
        scene.exposure.gainSpread /= std::sqrt(growth);
    };
    // A wide cell that is dead would make a far stronger ring than any of the true ones.
    if (factor > 1) scene.exposure.deadCells = 0;
    coarsen(detector.columns, detector.cellMm[0]);
    coarsen(detector.rows, detector.cellMm[1]);
    detector.subsamples = std::min(detector.subsamples, 2);
    return scene;
}

double rmsDifference(std::span<const float> first, std::span<const float> second) {
    const double sum = std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                                             [](double a, double b) { return (a - b) * (a - b); });
    return std::sqrt(sum / static_cast<double>(first.size()));
}

}  // namespace phantomscope::app
