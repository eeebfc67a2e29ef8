#include "gpu/device/device_images.h"

#include <bit>

#include "gpu/device/kernels.h"
#include "gpu/device/parallel_copy.h"
#include "gpu/views/workspace.h"

namespace phantomscope::gpu::device {

template <class Value>
DeviceImages<Value>::DeviceImages(const Detector& detector, int views, int device)
    : Images(detector, views, precisionOf<Value>),
      stream_(device),
      widener_(std::is_same_v<Value, float> ? nullptr : makeWorkspace(device)) {
    cells_.reserve(cells());
}

template <class Value>
HostCells DeviceImages<Value>::onHost() {
    stream_.activate();
    if (!hostCopy_) {
        void* memory = nullptr;
        check(cudaMallocHost(&memory, bytes()), "allocate pinned memory");
        hostCopy_.reset(static_cast<Value*>(memory));
    }
    download(cells_.get(), std::span(hostCopy_.get(), cells()), stream_);
    return std::span<const Value>(hostCopy_.get(), cells());
}

template <class Value>
std::vector<double> DeviceImages<Value>::read(const CellBox& box) {
    if (box.empty()) return {};
    stream_.activate();
    const std::size_t columns = detector().columns;
    const std::size_t rowBytes = box.columns() * sizeof(Value);
    std::vector<Value> values(static_cast<std::size_t>(box.columns()) * box.rows());
    check(cudaMemcpy2DAsync(values.data(), rowBytes, view(0) + box.firstRow * columns + box.firstColumn,
                            columns * sizeof(Value), rowBytes, box.rows(), cudaMemcpyDeviceToHost, stream_.get()),
          "read cells from the GPU");
    stream_.finish("read cells from the GPU");
    return {values.begin(), values.end()};
}

template <class Value>
void DeviceImages<Value>::write(int index, std::span<const float> cells) {
    if constexpr (std::is_same_v<Value, float>) {
        copyAnywhere(view(index), cells.data(), cells.size_bytes(), stream_.device());
    } else {
        const Size size{static_cast<int>(cells.size())};
        const View narrow = widener_->copyOf(cells.data(), size);
        widener_->run(size, Convert<float, double>{narrow.data(), view(index)});
    }
}

template <class Value>
Statistics DeviceImages<Value>::statistics(const CellFilter& filter) {
    stream_.activate();
    launchStatistics(cells_.get(), cells(), detector(), filter, statistics_.reserve(1), reductionScratch_, stream_);
    Statistics result;
    download(statistics_.get(), std::span(&result, 1), stream_);
    return result;
}

template <class Value>
void DeviceImages<Value>::expose(const Exposure& exposure, std::span<const double> views, const Images& variances) {
    stream_.activate();
    const LawView law = law_.sent(exposure.law, stream_);
    for (std::size_t index = 0; index < views.size(); ++index) {
        launchExposure(view(index), dynamic_cast<const DeviceImages&>(variances).view(index),
                       static_cast<int>(detector().cells()), exposure, law, std::bit_cast<std::uint64_t>(views[index]),
                       stream_);
    }
    stream_.finish("expose an image");
}

template <class Value>
void DeviceImages<Value>::blend(const Images& other, double share, const BeamLaw* law) {
    stream_.activate();
    launchBlend(view(0), dynamic_cast<const DeviceImages&>(other).view(0), cells(), share,
                law == nullptr ? std::nullopt : std::optional(law_.sent(*law, stream_)), stream_);
    stream_.finish("blend two images");
}

template <class Value>
void DeviceImages<Value>::fillWithNan() {
    stream_.activate();
    // All bits set is a NaN in both precisions.
    check(cudaMemsetAsync(cells_.get(), 0xFF, bytes(), stream_.get()), "fill an image");
    stream_.finish("fill an image");
}

template class DeviceImages<float>;
template class DeviceImages<double>;

}  // namespace phantomscope::gpu::device
