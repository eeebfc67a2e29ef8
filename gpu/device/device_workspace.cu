// Runs steps on a card.
#include <cub/block/block_reduce.cuh>

#include "gpu/device/parallel_copy.h"
#include "gpu/views/workspace.h"

namespace phantomscope::gpu {
namespace device {
namespace {

constexpr int stepThreads = 256;
/// A tally is made in no more parts than one block can merge. Their number does not depend on the card, so neither
/// does the order of the sums.
constexpr int mostTallyParts = stepThreads;

__device__ Cell cellAt(int index, Size size) {
    return {index % size.columns, index / size.columns, index, size.columns, size.rows};
}

template <class Step>
__global__ void runStep(Size size, Step step) {
    const int index = blockIdx.x * stepThreads + threadIdx.x;
    if (index < size.cells()) step(cellAt(index, size));
}

/// A whole block must call it.
template <class Result>
__device__ void storeMerged(const Result& own, Result* to) {
    using Reduction = cub::BlockReduce<Result, stepThreads>;
    __shared__ typename Reduction::TempStorage shared;
    const Result all = Reduction(shared).Reduce(own, [](Result sum, const Result& other) {
        sum.merge(other);
        return sum;
    });
    if (threadIdx.x == 0) *to = all;
}

template <class Step>
__global__ void __launch_bounds__(stepThreads) tallyStep(Size size, Step step, typename Step::Result* parts) {
    typename Step::Result own;
    for (int index = blockIdx.x * stepThreads + threadIdx.x; index < size.cells(); index += gridDim.x * stepThreads)
        step(cellAt(index, size), own);
    storeMerged(own, parts + blockIdx.x);
}

template <class Result>
__global__ void __launch_bounds__(stepThreads) mergeParts(Result* parts, unsigned count) {
    storeMerged(threadIdx.x < count ? parts[threadIdx.x] : Result(), parts + count);
}

/// What one call needs to itself.
struct Queue {
    Stream stream;
    DeviceArray<std::byte> parts;

    explicit Queue(int card) : stream(card) { parts.reserve((mostTallyParts + 1) * sizeof(SumResidual::Result)); }

    template <class Step>
    void run(Size size, const Step& step, void* result) {
        const int blocks = dividedUp(size.cells(), stepThreads);
        if constexpr (Tallying<Step>) {
            using Result = typename Step::Result;
            const int count = std::min(blocks, mostTallyParts);
            auto* tallies = reinterpret_cast<Result*>(parts.reserve((count + 1) * sizeof(Result)));
            tallyStep<<<count, stepThreads, 0, stream.get()>>>(size, step, tallies);
            if (count > 1) mergeParts<<<1, stepThreads, 0, stream.get()>>>(tallies, count);
            checkLaunch("examine a view");
            download(tallies + (count > 1 ? count : 0), std::span(static_cast<Result*>(result), 1), stream);
        } else {
            runStep<<<blocks, stepThreads, 0, stream.get()>>>(size, step);
            checkLaunch("work on a view");
            stream.finish("work on a view");
        }
    }
};

class DeviceWorkspace final : public Workspace {
public:
    explicit DeviceWorkspace(int card) : Workspace(card) {}

    void copy(void* to, const void* from, std::size_t bytes) override { copyAnywhere(to, from, bytes, *card()); }

private:
    void execute(Size size, const AnyStep& step, void* result) override {
        withQueue([&](Queue& queue) { std::visit([&](const auto& own) { queue.run(size, own, result); }, step); });
    }

    void clear(void* memory, std::size_t bytes) override {
        withQueue([&](Queue& queue) {
            check(cudaMemsetAsync(memory, 0, bytes, queue.stream.get()), "clear an array");
            queue.stream.finish("clear an array");
        });
    }

    std::shared_ptr<void> claim(std::size_t bytes) override {
        check(cudaSetDevice(*card()), "select the GPU");
        const auto array = std::make_shared<DeviceArray<std::byte>>();
        return {array, array->reserve(bytes)};
    }

    /// Each wait for the card is long beside the work, so threads do not share a queue.
    template <class Work>
    void withQueue(const Work& work) {
        std::unique_ptr<Queue> queue;
        if (const std::scoped_lock lock(idleInUse_); !idle_.empty()) {
            queue = std::move(idle_.back());
            idle_.pop_back();
        }
        if (!queue) queue = std::make_unique<Queue>(*card());
        queue->stream.activate();
        work(*queue);
        const std::scoped_lock lock(idleInUse_);
        idle_.push_back(std::move(queue));
    }

    std::mutex idleInUse_;
    std::vector<std::unique_ptr<Queue>> idle_;
};

}  // namespace
}  // namespace device

std::shared_ptr<Workspace> makeCudaWorkspace(int card) {
    return std::make_shared<device::DeviceWorkspace>(card);
}

}  // namespace phantomscope::gpu
