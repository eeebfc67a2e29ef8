#pragma once

#include <oneapi/tbb/task_arena.h>

#include <memory>

#include "gpu/images.h"

namespace phantomscope::gpu::host {

/// Images in host memory. `Value` is float or double.
template <class Value>
class HostImages final : public Images {
public:
    /// Work on the images runs in `arena`, so that it keeps to the projector's threads.
    HostImages(const Detector& detector, int views, std::shared_ptr<tbb::task_arena> arena);

    Value* view(std::size_t index) { return cells_.get() + index * detector().cells(); }

    bool onDevice() const override { return false; }
    void* data() override { return cells_.get(); }
    HostCells onHost() override { return std::span<const Value>(cells_.get(), cells()); }
    std::vector<double> read(const CellBox& box) override;
    void write(int index, std::span<const float> cells) override;
    Statistics statistics(const CellFilter& filter) override;
    void expose(const Exposure& exposure, std::span<const double> views, const Images& variances) override;
    void blend(const Images& other, double share, const BeamLaw* law) override;
    void fillWithNan() override;

private:
    std::unique_ptr<Value[]> cells_;
    std::shared_ptr<tbb::task_arena> arena_;
};

}  // namespace phantomscope::gpu::host
