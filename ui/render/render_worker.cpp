#include "ui/render/render_worker.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phantomscope::ui {
namespace {

using Clock = std::chrono::steady_clock;

/// A scene that takes longer than this is heavy, and shows a coarse picture first.
constexpr RenderWorker::Milliseconds patience{50};
/// With more shapes than this, even finding out would delay the coarse picture.
constexpr std::size_t manyShapes = 20'000;
constexpr double coarseCells = 240 * 192;

gpu::Detector coarseVersionOf(const gpu::Detector& detector) {
    const double shrink = std::max(1.0, std::sqrt(static_cast<double>(detector.cells()) / coarseCells));
    const int columns = static_cast<int>(std::ceil(detector.columns / shrink));
    const int rows = static_cast<int>(std::ceil(detector.rows / shrink));
    return {columns,      rows, detector.widthMm() / columns, detector.heightMm() / rows, 1, detector.curveRadiusMm,
            detector.beam};
}

/// Keeps every nth tiny solid, and multiplies its density by n, so that the mean of the picture stays the same.
std::shared_ptr<const gpu::Model> coarseVersionOf(const std::shared_ptr<const gpu::Model>& model,
                                                  const gpu::Detector& coarse) {
    const std::size_t share = model->solids.size() / manyShapes;
    if (share < 2 || model->overlap != gpu::Overlap::Add) return model;
    const double tinyMm = 3 * std::min(coarse.cellWidthMm, coarse.cellHeightMm);
    gpu::Model thinned{{}, model->planes, model->overlap, model->spectrum, model->motions};
    std::size_t tinySolids = 0;
    for (const gpu::Solid& solid : model->solids) {
        if (std::max({solid.halfAxesMm.x, solid.halfAxesMm.y, solid.halfAxesMm.z}) > tinyMm) {
            thinned.solids.push_back(solid);
        } else if (tinySolids++ % share == 0) {
            thinned.solids.emplace_back(solid).density *= static_cast<double>(share);
        }
    }
    return std::make_shared<const gpu::Model>(std::move(thinned));
}

}  // namespace

RenderWorker::RenderWorker(app::ChosenProjector projector, std::function<void()> onFrame)
    : chosen_(std::move(projector)),
      onFrame_(std::move(onFrame)),
      thread_([this](const std::stop_token& quit) { run(quit); }) {}

void RenderWorker::submit(RenderRequest request) {
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(request);
    superseded_ = true;
    changed_.notify_all();
}

void RenderWorker::awaitFrame(Milliseconds longest) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, longest, [&] { return ready_.has_value(); });
}

bool RenderWorker::exchange(Frame& shown) {
    const std::scoped_lock lock(mutex_);
    if (!ready_) return false;
    // Freeing device memory waits for the card, so that too is left to the worker.
    returned_ = std::move(shown.images);
    shown = *std::exchange(ready_, std::nullopt);
    changed_.notify_all();
    return true;
}

void RenderWorker::abandonGpu(const std::string& reason) {
    const std::scoped_lock lock(mutex_);
    gpuLoss_ = reason;
}

void RenderWorker::run(const std::stop_token& quit) {
    while (!quit.stop_requested()) {
        std::unique_lock lock(mutex_);
        if (!changed_.wait(lock, quit, [&] { return waiting_ && !ready_; })) return;
        const RenderRequest request = *std::exchange(waiting_, std::nullopt);
        const std::optional<std::string> gpuLoss = std::exchange(gpuLoss_, std::nullopt);
        superseded_ = false;
        lock.unlock();
        if (gpuLoss && chosen_.projector->onDevice()) switchToCpu(*gpuLoss);
        serve(request, quit);
    }
}

void RenderWorker::serve(const RenderRequest& request, const std::stop_token& quit) {
    try {
        try {
            renderCoarseThenExact(request, quit);
        } catch (const gpu::GpuError& error) {
            switchToCpu(error.what());
            renderCoarseThenExact(request, quit);
        }
    } catch (const gpu::Cancelled&) {
        // A newer request is waiting, or the window is closing.
    } catch (const std::bad_alloc&) {
        publish({.request = request.number, .failure = "There is not enough memory. Use a smaller detector."});
    } catch (const std::exception& error) {
        publish({.request = request.number, .failure = error.what()});
    }
}

void RenderWorker::renderCoarseThenExact(const RenderRequest& request, const std::stop_token& quit) {
    // Only slow work gives way to a newer request. Otherwise a fast drag would never see a finished picture.
    if (!heavy_ && (chosen_.projector->onDevice() || request.scene.model->solids.size() < manyShapes)) {
        const auto tooSlow = [deadline = Clock::now() + patience] { return Clock::now() > deadline; };
        try {
            render(request, false, tooSlow, quit);
            return;
        } catch (const gpu::Cancelled&) {
            heavy_ = true;
        }
    }
    const auto stale = [&] { return quit.stop_requested() || superseded_; };
    const auto staleAndSlow = [&, deadline = Clock::now() + 12 * patience] {
        return stale() && Clock::now() > deadline;
    };
    render(request, true, staleAndSlow, quit);
    heavy_ = render(request, false, stale, quit) > patience.count();
}

double RenderWorker::render(const RenderRequest& request, bool coarse, const gpu::StopCheck& stop,
                            const std::stop_token& quit) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, quit, [&] { return !ready_; })) throw gpu::Cancelled();
    std::unique_ptr<gpu::Images> returned = std::move(returned_);
    lock.unlock();

    gpu::Projector& projector = *chosen_.projector;
    const gpu::Detector detector = coarse ? coarseVersionOf(request.detector) : request.detector;
    if (!canvas_) canvas_ = std::move(returned);
    if (!canvas_ || canvas_->detector() != detector || canvas_->onDevice() != projector.onDevice()) {
        canvas_.reset();
        canvas_ = projector.allocate(detector, 1);
    }

    const Clock::time_point start = Clock::now();
    app::CompiledScene scene = request.scene;
    if (coarse) scene = {coarseVersionOf(scene.model, detector), scene.exposure};
    const app::PosedView view{request.pose, request.position.view};
    app::simulateViews(scene, {&view, 1}, projector, *canvas_, stop);
    const double milliseconds = Milliseconds(Clock::now() - start).count();
    gpu::Statistics range = canvas_->statistics({.ceiling = app::valueOfDeadCells(scene.exposure)});
    range.max = std::max(range.max, range.min);
    publish({request.number,
             std::exchange(canvas_, nullptr),
             {},
             range,
             coarse,
             milliseconds,
             request.position,
             request.pose});
    return milliseconds;
}

void RenderWorker::publish(Frame frame) {
    frame.hardware = chosen_.projector->description();
    frame.whyNotCuda = chosen_.whyNotCuda;
    {
        const std::scoped_lock lock(mutex_);
        ready_ = std::move(frame);
    }
    changed_.notify_all();
    onFrame_();
}

void RenderWorker::switchToCpu(const std::string& reason) {
    canvas_.reset();
    chosen_ = {gpu::makeCpuProjector(gpu::Precision::Single), "the GPU failed: " + reason};
}

}  // namespace phantomscope::ui
