// The two CPU projectors: the SIMD twin, and the reference spread over threads.
#include <fmt/format.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "gpu/hardware.h"
#include "gpu/host/host_images.h"
#include "gpu/host/host_voxelizer.h"
#include "gpu/host/simd_band.h"
#include "gpu/nesting.h"
#include "gpu/projector.h"
#include "gpu/reference/spectral_reference.h"
#include "gpu/threads.h"

namespace phantomscope::gpu {
namespace host {
namespace {

template <class Value>
class HostProjector : public Projector {
public:
    explicit HostProjector(int threads) : arena_(std::make_shared<tbb::task_arena>(threads)) {}

    std::string description() const override {
        const int threads = arena_->max_concurrency();
        return fmt::format("{}, {} thread{}", method(), threads, threads == 1 ? "" : "s");
    }

    std::optional<int> card() const override { return std::nullopt; }
    Precision precision() const override { return precisionOf<Value>; }

    std::unique_ptr<Images> allocate(const Detector& detector, int views) override {
        return std::make_unique<HostImages<Value>>(detector, views, arena_);
    }

    void loadModel(const Model& model) override {
        forgetModel();
        model_ = model;
    }

    void reviseModel(const Model& model, std::size_t firstSolid, std::size_t endSolid) override {
        forgetModel();
        std::copy(model.solids.data() + firstSolid, model.solids.data() + endSolid, model_.solids.data() + firstSolid);
    }

    void voxelize(const Slab& slab, Images& slices, const StopCheck& stop) override {
        Value* voxels = dynamic_cast<HostImages<Value>&>(slices).view(0);
        arena_->execute([&] { host::voxelize(model_, slab, slices.views(), voxels, stop); });
    }

private:
    void fillViews(std::span<const Pose> poses, Images& images, std::size_t firstView, Moment moment,
                   const StopCheck& stop) override {
        auto& target = dynamic_cast<HostImages<Value>&>(images);
        arena_->execute([&] {
            for (std::size_t view = 0; view < poses.size(); ++view) {
                throwIfStopped(stop);
                projectView(model_, poses[view], images.detector(), moment, target.view(firstView + view), stop);
            }
        });
    }

    virtual std::string method() const = 0;
    /// Drops what was worked out from the model.
    virtual void forgetModel() {}
    virtual void projectView(const Model& model, const Pose& pose, const Detector& detector, Moment moment,
                             Value* image, const StopCheck& stop) = 0;

    std::shared_ptr<tbb::task_arena> arena_;
    Model model_;
};

class SimdProjector final : public HostProjector<float> {
public:
    using HostProjector::HostProjector;

private:
    /// Nesting this many takes about as long as one view of them.
    static constexpr std::size_t mostNestedSolids = 4096;

    std::string method() const override { return simdTarget(); }
    void forgetModel() override { layered_.reset(); }

    const LayeredView& layeredViewFor(const Model& model) {
        if (!layered_) {
            nested_ = nested(model, mostNestedSolids);
            layered_ = nested_ ? nested_->view(model.planes.data()) : layeredViewOf(model.view());
            nodes_ = model.spectrum ? PackedNodes(model.spectrum->few) : PackedNodes();
        }
        return *layered_;
    }

    void projectView(const Model& model, const Pose& pose, const Detector& detector, Moment moment, float* image,
                     const StopCheck& stop) override {
        const ViewFrame frame = frameOf(pose, detector);
        const LayeredView& layered = layeredViewFor(model);
        const std::span solids(layered.solids, layered.solidCount);
        const std::vector<ClipPlane<float>> planes = roundedPlanes(model);
        const EnergyNodes nodes = nodes_.view(nodes_.packed().data(), moment);
        const RayGrid grid = gridOf(detector);
        const Sampling sampling = samplingOf(detector);
        const std::size_t words = (solids.size() + 63) / 64;
        const int bands = (detector.rows + bandRows - 1) / bandRows;
        shadows_.resize(solids.size());
        // Left unwritten, so that shapes which take the shortcuts claim no memory for it.
        if (solids.size() > raysRoom_) {
            rays_ = std::make_unique_for_overwrite<LocalRays[]>(solids.size());
            raysRoom_ = solids.size();
        }
        present_.assign(bands * words, 0);

        // A task owns one word of every band's mask, so no two tasks write the same word.
        tbb::parallel_for(std::size_t{0}, words, [&](std::size_t word) {
            for (std::size_t solid = word * 64; solid < std::min(solids.size(), (word + 1) * 64); ++solid) {
                const auto index = static_cast<int>(solid);
                shadows_[solid] = shadowOf(solids[solid], frame, detector, !model.spectrum && !layered.isLayer(index));
                const CellBox& box = shadows_[solid].box;
                if (box.empty()) continue;
                if (shadows_[solid].method == Method::PerRay) {
                    rays_[solid] = localRaysOf(layered, index, frame, detector, box);
                }
                for (int band = box.firstRow / bandRows; band * bandRows < box.endRow; ++band) {
                    present_[band * words + word] |= std::uint64_t{1} << (solid % 64);
                }
            }
        });
        tbb::parallel_for(0, bands, [&](int band) {
            const int endRow = std::min(detector.rows, (band + 1) * bandRows);
            projectBand({detector, sampling, grid, frame, layered, planes.data(), nodes, shadows_, rays_.get(),
                         std::span(present_).subspan(band * words, words), band * bandRows, endRow, image, stop});
            if (!model.spectrum) return;
            const LawView& law = model.spectrum->law;
            const std::size_t columns = detector.columns;
            for (std::size_t cell = columns * band * bandRows; cell < columns * endRow; ++cell) {
                if (image[cell] != 0) image[cell] = static_cast<float>(law.lineIntegralOf(image[cell]));
            }
        });
    }

    std::optional<NestedModel> nested_;
    std::optional<LayeredView> layered_;
    PackedNodes nodes_;
    std::vector<Shadow> shadows_;
    std::unique_ptr<LocalRays[]> rays_;
    std::size_t raysRoom_ = 0;
    std::vector<std::uint64_t> present_;
};

class ReferenceProjector final : public HostProjector<double> {
public:
    using HostProjector::HostProjector;

private:
    std::string method() const override { return "float64 reference"; }

    void projectView(const Model& model, const Pose& pose, const Detector& detector, Moment moment, double* image,
                     const StopCheck& stop) override {
        const reference::PackedEnergies packed(model.spectrum.get());
        const reference::Energies energies = packed.view(packed.numbers().data(), moment);
        tbb::parallel_for(0, static_cast<int>(detector.cells()), [&](int cell) {
            throwIfStopped(stop);
            image[cell] = reference::cellValue(model.view(), energies, pose, detector, cell % detector.columns,
                                               cell / detector.columns);
        });
    }
};

}  // namespace
}  // namespace host

std::unique_ptr<Projector> makeCpuProjector(Precision precision, int threads) {
    const int used = threadsToUse(threads);
    if (precision == Precision::Single) return std::make_unique<host::SimdProjector>(used);
    return std::make_unique<host::ReferenceProjector>(used);
}

}  // namespace phantomscope::gpu
