// The thread that projects the live picture, so that a slow picture does not hold up the window.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "app/scan/backend.h"
#include "app/scan/forward_model.h"
#include "app/scene/scan_geometry.h"

namespace phantomscope::ui {

struct RenderRequest {
    std::uint64_t number = 0;
    app::CompiledScene scene;
    app::ScanPosition position;
    gpu::Pose pose{};
    gpu::Detector detector;

    bool operator==(const RenderRequest&) const = default;
};

struct Frame {
    std::uint64_t request = 0;
    std::unique_ptr<gpu::Images> images;  ///< Null if the projection failed.
    std::string failure;
    gpu::Statistics range;
    bool coarse = false;  ///< It has fewer cells, rays and tiny solids. The exact picture follows.
    double milliseconds = 0;
    app::ScanPosition position;
    gpu::Pose pose{};
    std::string hardware;
    std::string whyNotCuda;
};

/// There are two images: the worker fills one while the window shows the other.
class RenderWorker {
public:
    using Milliseconds = std::chrono::duration<double, std::milli>;

    /// `onFrame` is called on the worker's thread when `exchange` has something new.
    RenderWorker(app::ChosenProjector projector, std::function<void()> onFrame);

    /// Replaces any request that is waiting, and cancels a slow one that is running.
    void submit(RenderRequest request);
    /// Returns when `exchange` has something new, or after this long.
    void awaitFrame(Milliseconds longest);
    /// Swaps the newest frame into `shown` and takes the old image back. False if there is none.
    bool exchange(Frame& shown);
    /// Projects every later request on the CPU.
    void abandonGpu(const std::string& reason);

private:
    void run(const std::stop_token& quit);
    void serve(const RenderRequest& request, const std::stop_token& quit);
    void renderCoarseThenExact(const RenderRequest& request, const std::stop_token& quit);
    /// Throws Cancelled if `stop` says so. Returns the time taken, in milliseconds.
    double render(const RenderRequest& request, bool coarse, const gpu::StopCheck& stop, const std::stop_token& quit);
    void publish(Frame frame);
    void switchToCpu(const std::string& reason);

    // The worker's own.
    app::ChosenProjector chosen_;
    std::function<void()> onFrame_;
    std::unique_ptr<gpu::Images> canvas_;
    bool heavy_ = false;

    // Shared, under the mutex.
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::optional<RenderRequest> waiting_;
    std::optional<Frame> ready_;
    std::unique_ptr<gpu::Images> returned_;
    std::optional<std::string> gpuLoss_;
    std::atomic<bool> superseded_ = false;

    std::jthread thread_;  ///< Last, so that it stops before the rest goes.
};

}  // namespace phantomscope::ui
