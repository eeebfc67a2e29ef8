#include "app/reconstruction/view_feed.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <future>

#include "app/reconstruction/in_order.h"
#include "gpu/threads.h"

namespace phantomscope::app {

void ViewFeed::run(std::size_t firstView, std::size_t endView, const gpu::StopCheck& stop,
                   const Handler& handle) const {
    const auto countFrom = [&](std::size_t first) { return std::min(viewsInBatch, endView - first); };
    const auto isAnyNeeded = [&](std::size_t first) {
        std::size_t view = first;
        while (view < first + countFrom(first) && !isNeeded(view)) ++view;
        return view < first + countFrom(first);
    };
    std::array<std::unique_ptr<gpu::Images>, 2> images;
    const ViewReader* reader = std::get_if<ViewReader>(&input);
    if (reader == nullptr) {
        for (std::size_t first = firstView; first < endView; first += viewsInBatch) {
            gpu::throwIfStopped(stop);
            const std::size_t count = countFrom(first);
            if (!isAnyNeeded(first)) {
                handle(first, count, nullptr, 0);
                continue;
            }
            projector.fit(images[0], rows.detector(), static_cast<int>(count));
            rows.project(std::get<0>(input), std::span(views).subspan(first, count), projector, *images[0], stop);
            handle(first, count, images[0].get(), rows.starvedCellsIn(*images[0]));
        }
        return;
    }

    tbb::task_arena arena(gpu::threadsToUse(threads));
    tbb::enumerable_thread_specific<std::vector<float>> buffers;
    const auto startReading = [&](std::size_t first, std::unique_ptr<gpu::Images>& into) {
        projector.fit(into, rows.detector(), static_cast<int>(countFrom(first)));
        const auto readOne = [&, first](std::size_t index) {
            gpu::throwIfStopped(stop);
            // While it waits for a copy, this thread must not start another view in its buffer.
            tbb::this_task_arena::isolate([&] {
                const gpu::View cells = reader->read(first + index, buffers.local());
                into->write(static_cast<int>(index), {cells.data() + rows.firstCell(), rows.detector().cells()});
            });
        };
        return std::async(projector.onDevice() ? std::launch::async : std::launch::deferred, [&, first, readOne] {
            arena.execute([&] { asIfInOrder(countFrom(first), reader->inParallel, readOne); });
        });
    };
    std::future<void> reading;
    std::size_t slot = 0;
    if (firstView < endView) reading = startReading(firstView, images[0]);
    for (std::size_t first = firstView; first < endView; first += viewsInBatch) {
        reading.get();
        gpu::Images* ready = images.at(slot).get();
        const bool hasNext = first + viewsInBatch < endView;
        if (projector.onDevice()) slot = 1 - slot;
        if (hasNext && projector.onDevice()) reading = startReading(first + viewsInBatch, images.at(slot));
        handle(first, countFrom(first), isAnyNeeded(first) ? ready : nullptr, 0);
        if (hasNext && !projector.onDevice()) reading = startReading(first + viewsInBatch, images.at(slot));
    }
}

}  // namespace phantomscope::app
