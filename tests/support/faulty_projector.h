#pragma once

#include <functional>
#include <utility>

#include "gpu/projector.h"

namespace phantomscope::test {

/// The SIMD twin, with a hook before each projection. The hook may throw or wait, or return false to write nothing.
class FaultyProjector final : public gpu::Projector {
public:
    using Hook = std::function<bool(const gpu::Detector&, const gpu::StopCheck&)>;

    explicit FaultyProjector(Hook hook) : hook_(std::move(hook)) {}

    std::string description() const override { return "test projector"; }
    std::optional<int> card() const override { return std::nullopt; }
    gpu::Precision precision() const override { return real_->precision(); }
    std::unique_ptr<gpu::Images> allocate(const gpu::Detector& detector, int views) override {
        return real_->allocate(detector, views);
    }
    void loadModel(const gpu::Model& model) override { real_->setModel(model); }
    void voxelize(const gpu::Slab& slab, gpu::Images& slices, const gpu::StopCheck& stop) override {
        real_->voxelize(slab, slices, stop);
    }
    void fillViews(std::span<const gpu::Pose> poses, gpu::Images& images, std::size_t firstView, gpu::Moment moment,
                   const gpu::StopCheck& stop) override {
        if (hook_(images.detector(), stop)) real_->project(poses, images, stop, firstView, moment);
    }

private:
    Hook hook_;
    std::unique_ptr<gpu::Projector> real_ = gpu::makeCpuProjector(gpu::Precision::Single);
};

}  // namespace phantomscope::test
