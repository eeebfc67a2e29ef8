#include "gpu/device/parallel_copy.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "gpu/hardware.h"

namespace phantomscope::gpu {
namespace device {
namespace {

constexpr std::size_t bytesInBuffer = std::size_t{3} << 20U;
/// CUDA's own staging is as quick for less.
constexpr std::size_t leastStagedBytes = std::size_t{256} << 10U;

/// Pinning is slow, so the buffers are kept for the life of the process: one for each thread that copies at once.
class PinnedBuffer {
public:
    PinnedBuffer() {
        if (const std::scoped_lock lock(mutex); !spare().empty()) {
            memory_ = spare().back();
            spare().pop_back();
            return;
        }
        check(cudaHostAlloc(&memory_, bytesInBuffer, cudaHostAllocPortable), "allocate pinned memory");
    }
    ~PinnedBuffer() {
        const std::scoped_lock lock(mutex);
        spare().push_back(memory_);
    }
    PinnedBuffer(const PinnedBuffer&) = delete;
    PinnedBuffer& operator=(const PinnedBuffer&) = delete;

    void* get() const { return memory_; }

private:
    static std::vector<void*>& spare() {
        static std::vector<void*> buffers;
        return buffers;
    }

    static inline std::mutex mutex;
    void* memory_ = nullptr;
};

bool isOnCard(const void* memory) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, memory), "find where an array lies");
    return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
}

void copyAndWait(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copy an array");
    check(cudaStreamSynchronize(cudaStreamPerThread), "copy an array");
}

}  // namespace

void copyAnywhere(void* to, const void* from, std::size_t bytes, int device) {
    if (bytes == 0) return;
    check(cudaSetDevice(device), "choose the GPU");
    const bool uploads = !isOnCard(from);
    if (bytes < leastStagedBytes || uploads == !isOnCard(to)) return copyAndWait(to, from, bytes);
    tbb::parallel_for(std::size_t{0}, bytes, bytesInBuffer, [&](std::size_t first) {
        check(cudaSetDevice(device), "choose the GPU");
        const PinnedBuffer buffer;
        const std::size_t count = std::min(bytesInBuffer, bytes - first);
        std::byte* target = static_cast<std::byte*>(to) + first;
        const std::byte* source = static_cast<const std::byte*>(from) + first;
        if (uploads) std::memcpy(buffer.get(), source, count);
        copyAndWait(uploads ? target : buffer.get(), uploads ? buffer.get() : source, count);
        if (!uploads) std::memcpy(target, buffer.get(), count);
    });
}

}  // namespace device

void copyWithCard(void* to, const void* from, std::size_t bytes, int card) {
    device::copyAnywhere(to, from, bytes, card);
}

void finishDefaultStream(int card) {
    device::check(cudaSetDevice(card), "choose the GPU");
    device::check(cudaStreamSynchronize(cudaStreamLegacy), "wait for an array");
}

std::size_t freeBytesOnCard(int card) {
    std::size_t free = 0, total = 0;
    device::check(cudaSetDevice(card), "choose the GPU");
    device::check(cudaMemGetInfo(&free, &total), "ask for the GPU's free memory");
    return free;
}

}  // namespace phantomscope::gpu
