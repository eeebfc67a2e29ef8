#include "app/jobs/scan.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <future>
#include <string>

#include "app/errors.h"

namespace phantomscope::app {
namespace {

/// A card needs many views at once to be busy. The CPU does not, and small batches keep the progress moving.
constexpr std::size_t deviceBatchCells = std::size_t{8} << 20U;
constexpr std::size_t hostBatchCells = std::size_t{1} << 20U;
constexpr std::size_t maxBatchViews = 256;

/// Linux grants an allocation that it cannot back and kills the process later, so ask first.
void checkMemory(std::size_t bytes) {
    std::ifstream information("/proc/meminfo");
    for (std::string word; information >> word;) {
        std::size_t availableKiB = 0;
        if (word == "MemAvailable:" && information >> availableKiB && bytes / 1024 > availableKiB) {
            throw MachineError("the job needs {} MiB of memory, and {} MiB are available; use a smaller detector",
                               bytes >> 20U, availableKiB >> 10U);
        }
    }
}

}  // namespace

void forEachBatch(const Scan& scan, gpu::Projector& projector, const JobControl& control, const BatchHandler& handle) {
    const Scanner& scanner = scan.scene.scanner;
    const gpu::Detector detector = detectorOf(scanner);
    const std::size_t batchCells = projector.onDevice() ? deviceBatchCells : hostBatchCells;
    const std::size_t batchViews = std::clamp<std::size_t>(batchCells / detector.cells(), 1, maxBatchViews);
    // Two batches and a writer's copy of one view.
    checkMemory((2 * batchViews + 1) * detector.cells() * gpu::bytesPerCell(projector.precision()));
    projector.setSolids(solidsOf(scan.scene.phantom));

    std::array<std::unique_ptr<gpu::Images>, 2> buffers;
    std::future<void> handling;  // Declared after the buffers, so that an exception waits for it before they go.
    for (std::size_t first = 0; first < scan.views.size(); first += batchViews) {
        const auto views = scan.views.subspan(first, std::min(batchViews, scan.views.size() - first));
        std::swap(buffers[0], buffers[1]);
        if (!buffers[0] || buffers[0]->views() != std::ssize(views)) {
            buffers[0].reset();
            buffers[0] = projector.allocate(detector, static_cast<int>(views.size()));
        }
        gpu::Images& images = *buffers[0];

        std::vector<gpu::Pose> poses;
        for (const SelectedView& view : views) poses.push_back(poseOf(scanner, view.position));
        projector.project(poses, images, control.stop);
        if (scan.quantity == Quantity::Transmission) {
            images.convertToTransmission(scan.scene.exposure.attenuationPerMm);
        }

        if (handling.valid()) handling.get();
        handling = std::async(std::launch::async, [&, views, done = first + views.size()] {
            handle(images, views);
            if (control.progress) control.progress(done, scan.views.size());
        });
    }
    if (handling.valid()) handling.get();
}

gpu::Statistics statisticsOf(const Scan& scan, const gpu::CellFilter& filter, gpu::Projector& projector,
                             const JobControl& control) {
    gpu::Statistics total;
    forEachBatch(scan, projector, control, [&](gpu::Images& images, std::span<const SelectedView> /*views*/) {
        total = merged(total, images.statistics(filter));
    });
    return total;
}

}  // namespace phantomscope::app
