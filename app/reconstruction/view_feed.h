// Brings a reconstruction's views to the hardware, a batch at a time.
#pragma once

#include <functional>
#include <variant>

#include "app/base/job_control.h"
#include "app/scan/detector_rows.h"
#include "gpu/views/view.h"

namespace phantomscope::app {

struct ViewReader {
    /// Gives the line integrals of a whole view, by its place in the selection: as `ViewSource::lend` does.
    std::function<gpu::View(std::size_t view, std::vector<float>& buffer)> read;
    bool inParallel = false;  ///< Several threads may call it at once.
};

/// Where the views come from: a model to project, or someone's stack.
using ViewInput = std::variant<std::shared_ptr<const gpu::Model>, ViewReader>;

struct ViewFeed {
    const DetectorRows& rows;
    const ViewSelection& views;
    const ViewInput& input;
    gpu::Projector& projector;
    int threads;
    std::size_t viewsInBatch;
    /// A model is not projected for a batch that has no such view. A stack is always read, so that it is checked.
    std::function<bool(std::size_t view)> isNeeded;

    /// Gets the place of a batch's first view, their number, their images or null, and their starved cells.
    using Handler =
        std::function<void(std::size_t first, std::size_t count, gpu::Images* images, std::uint64_t starved)>;

    /// On a card, a stack's next batch is read while this one is handled.
    void run(std::size_t firstView, std::size_t endView, const gpu::StopCheck& stop, const Handler& handle) const;
};

}  // namespace phantomscope::app
