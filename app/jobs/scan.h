// Streams the views of a scan through a projector, in memory that does not grow with their number.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "app/scene/view_selection.h"
#include "gpu/projector.h"

namespace phantomscope::app {

enum class Quantity : std::uint8_t { LineIntegral, Transmission };

struct Scan {
    const Scene& scene;
    std::span<const SelectedView> views;
    Quantity quantity = Quantity::LineIntegral;
};

/// How a caller follows and stops a job. Either may be empty, and both are called from any thread.
struct JobControl {
    std::function<void(std::size_t done, std::size_t total)> progress;
    gpu::StopCheck stop;
};

using BatchHandler = std::function<void(gpu::Images& images, std::span<const SelectedView> views)>;

/// Calls `handle` for each batch in order, on another thread, while the next batch is projected.
void forEachBatch(const Scan& scan, gpu::Projector& projector, const JobControl& control, const BatchHandler& handle);

/// Reduces where the projector works, so that from a GPU only the totals reach the host.
gpu::Statistics statisticsOf(const Scan& scan, const gpu::CellFilter& filter, gpu::Projector& projector,
                             const JobControl& control);

}  // namespace phantomscope::app
