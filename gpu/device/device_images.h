#pragma once

#include "gpu/device/device_law.h"
#include "gpu/images.h"
#include "gpu/views/view.h"

namespace phantomscope::gpu::device {

/// Images on the card. `Value` is float or double.
/// They have a stream of their own, so that reading one never waits for the projection of another.
template <class Value>
class DeviceImages final : public Images {
public:
    DeviceImages(const Detector& detector, int views, int device);

    Value* view(std::size_t index) const { return cells_.get() + index * detector().cells(); }
    const Stream& stream() const { return stream_; }

    bool onDevice() const override { return true; }
    void* data() override { return cells_.get(); }
    HostCells onHost() override;
    std::vector<double> read(const CellBox& box) override;
    void write(int index, std::span<const float> cells) override;
    Statistics statistics(const CellFilter& filter) override;
    void expose(const Exposure& exposure, std::span<const double> views, const Images& variances) override;
    void blend(const Images& other, double share, const BeamLaw* law) override;
    void fillWithNan() override;

private:
    struct FreePinned {
        void operator()(Value* memory) const noexcept { discard(cudaFreeHost(memory)); }
    };

    Stream stream_;
    std::shared_ptr<Workspace> widener_;  ///< For doubles: it widens the floats that are written.
    DeviceArray<Value> cells_;
    DeviceLaw law_;
    DeviceArray<Statistics> statistics_;
    DeviceArray<std::byte> reductionScratch_;
    std::unique_ptr<Value, FreePinned> hostCopy_;
};

}  // namespace phantomscope::gpu::device
