#include "app/scan/image_stream.h"

#include <algorithm>
#include <array>
#include <future>

#include "app/base/memory.h"

namespace phantomscope::app {
namespace {

/// A card needs many views at once to be busy. The CPU does not, and small batches keep the progress moving.
constexpr std::size_t deviceBatchCells = std::size_t{8} << 20U;
constexpr std::size_t hostBatchCells = std::size_t{1} << 20U;
constexpr std::size_t maxBatchViews = 256;

/// Calls `prepare` for each batch as soon as it is computed, and the function that it returns on another thread.
template <class Prepare>
void streamBatches(const ImageStream& stream, gpu::Projector& projector, const JobControl& control, Prepare prepare) {
    const std::size_t cells = stream.imageSize().cells();
    const std::size_t total = stream.count();
    const std::size_t batchCells = projector.onDevice() ? deviceBatchCells : hostBatchCells;
    const std::size_t batchViews = std::clamp<std::size_t>(batchCells / cells, 1, maxBatchViews);
    // Two batches and a writer's copy of one view.
    checkMemory((2 * batchViews + 1) * cells * gpu::bytesPerCell(projector.precision()));

    std::array<std::unique_ptr<gpu::Images>, 2> buffers;
    std::future<void> handling;  // Declared after the buffers, so that an exception waits for it before they go.
    for (std::size_t first = 0; first < total; first += batchViews) {
        const auto count = static_cast<int>(std::min(batchViews, total - first));
        std::swap(buffers[0], buffers[1]);
        if (!buffers[0] || buffers[0]->views() != count) {
            buffers[0].reset();
            buffers[0] = stream.allocate(projector, count);
        }
        gpu::Images& images = *buffers[0];
        stream.fill(projector, first, images, control.stop);
        const auto handle = prepare(images);

        if (handling.valid()) handling.get();
        handling = std::async(std::launch::async, [&, handle, done = first + count] {
            handle();
            if (control.progress) control.progress(done, total);
        });
    }
    if (handling.valid()) handling.get();
}

}  // namespace

void forEachBatch(const ImageStream& stream, gpu::Projector& projector, const JobControl& control,
                  const std::function<void(gpu::Images&)>& handle) {
    streamBatches(stream, projector, control, [&](gpu::Images& images) { return [&] { handle(images); }; });
}

void forEachBatchOnHost(const ImageStream& stream, gpu::Projector& projector, const JobControl& control,
                        const std::function<void(gpu::Images&, const gpu::HostCells&)>& handle) {
    streamBatches(stream, projector, control,
                  [&](gpu::Images& images) { return [&, cells = images.onHost()] { handle(images, cells); }; });
}

gpu::Statistics statisticsOf(const ImageStream& stream, const gpu::CellFilter& filter, gpu::Projector& projector,
                             const JobControl& control) {
    gpu::Statistics total;
    forEachBatch(stream, projector, control,
                 [&](gpu::Images& images) { total = merged(total, images.statistics(filter)); });
    return total;
}

}  // namespace phantomscope::app
