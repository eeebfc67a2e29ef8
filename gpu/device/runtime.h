// Checked calls and small owners around the CUDA runtime. Destructors never throw.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>

namespace phantomscope::gpu::device {

/// Throws GpuError unless `status` is success. `action` completes "CUDA could not ...".
void check(cudaError_t status, const char* action);

/// Call after every kernel launch.
inline void checkLaunch(const char* action) {
    check(cudaGetLastError(), action);
}

/// For a call whose failure cannot be acted on, so that the next launch is not blamed for it.
inline void discard(cudaError_t status) noexcept {
    if (status != cudaSuccess) cudaGetLastError();
}

/// A queue of work on one card, which waits for no other queue.
class Stream {
public:
    explicit Stream(int device);

    /// Makes the card current on this thread, which must precede any use of the stream.
    void activate() const;
    void finish(const char* action) const { check(cudaStreamSynchronize(get()), action); }
    cudaStream_t get() const { return stream_.get(); }
    int device() const { return device_; }
    int multiprocessors() const { return multiprocessors_; }

private:
    struct Destroy {
        void operator()(cudaStream_t stream) const noexcept { discard(cudaStreamDestroy(stream)); }
    };

    int device_;
    int multiprocessors_ = 0;
    std::unique_ptr<CUstream_st, Destroy> stream_;
};

/// Memory on the current card. It only grows, and growing discards its contents.
template <class T>
class DeviceArray {
public:
    T* reserve(std::size_t count) {
        if (count > capacity_) {
            memory_.reset();
            capacity_ = 0;
            void* memory = nullptr;
            check(cudaMalloc(&memory, count * sizeof(T)), "allocate memory on the GPU");
            memory_.reset(static_cast<T*>(memory));
            capacity_ = count;
        }
        return get();
    }

    /// `values` may be reused on return: CUDA stages pageable memory before it returns.
    T* upload(std::span<const T> values, const Stream& stream) {
        if (values.empty()) return get();
        check(cudaMemcpyAsync(reserve(values.size()), values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                              stream.get()),
              "copy to the GPU");
        return get();
    }

    T* get() const { return memory_.get(); }

private:
    struct Free {
        void operator()(T* memory) const noexcept { discard(cudaFree(memory)); }
    };

    std::unique_ptr<T, Free> memory_;
    std::size_t capacity_ = 0;
};

/// Copies from the card and waits for it.
template <class T>
void download(const T* from, std::span<T> to, const Stream& stream) {
    check(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost, stream.get()), "copy from the GPU");
    stream.finish("copy from the GPU");
}

constexpr int dividedUp(int total, int part) {
    return (total + part - 1) / part;
}

}  // namespace phantomscope::gpu::device
