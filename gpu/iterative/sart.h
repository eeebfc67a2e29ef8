// Ordered-subset SART, with total variation or without, once for the CPU and for CUDA. voxel_pair.h describes `Loops`.
#pragma once

#include <algorithm>

#include "gpu/iterative/sart_steps.h"
#include "gpu/iterative/voxel_pair.h"

namespace phantomscope::gpu {

template <class Loops>
class Sart final : public IterativeSolver {
public:
    Sart(const IterativeSetup& setup, int hardware)
        : loops_(hardware),
          setup_(setup),
          layout_(inSubsets()),
          batches_(loops_, layout_),
          support_(supportOf(setup)),
          voxels_(setup.scan.volume.voxels()),
          measured_(loops_.zeros(setup.scan.poses.size() * setup.scan.detector.cells())),
          densities_(loops_.zeros(voxels_)),
          weights_(loops_.zeros(voxels_)),
          corrections_(loops_.zeros(voxels_)),
          flows_(loops_.zeros(setup.hasTotalVariation ? 3 * voxels_ : 0)),
          projected_(loops_.zeros(layout_.mostCells())),
          scattered_(loops_.zeros(layout_.mostCells())),
          tvWeight_(setup.tvWeight.value_or(0)) {}

    void store(std::size_t view, Images& images, int image) override {
        const std::size_t cells = setup_.scan.detector.cells();
        if (images.precision() == Precision::Single) {
            loops_.copy(measured_.get() + view * cells, static_cast<const float*>(images.data()) + image * cells,
                        cells);
        } else {
            loops_.forEach(cells, RoundCell{static_cast<const double*>(images.data()) + image * cells,
                                            measured_.get() + view * cells});
        }
    }

    double iterate(const StopCheck& stop) override {
        if (passes_ == 0) findWeights(stop);
        glm::dvec2 sums{};
        for (std::size_t subset = 0; subset < subsetEnds_.size(); ++subset) {
            for (const SheetBatch& batch : batchesOf(subset)) {
                loops_.shear(batch, densities_.get(), projected_.get(), stop);
                sums +=
                    loops_.forEachRay(batch, WeightedResidual{support_, projected_.get(), measured_.get(), squareScale},
                                      scattered_.get());
                loops_.addTransposedShear(batch, scattered_.get(), corrections_.get(), stop);
            }
            loops_.forEachVoxel(support_.size, AddCorrection{weights_.get(), corrections_.get(), densities_.get()});
            if (setup_.hasTotalVariation && passes_ > 0) lessenVariation();
        }
        if (passes_++ == 0 && setup_.hasTotalVariation && !setup_.tvWeight) {
            const glm::dvec2 sizes = loops_.sum(voxels_, SizesAndSquares{densities_.get(), squareScale});
            tvWeight_ = sizes.x > 0 ? usualTvShare * sizes.y / sizes.x / squareScale : 0;
        }
        return sums.y > 0 ? std::sqrt(sums.x / sums.y) : 0;
    }

    double tvWeight() const override { return tvWeight_; }

    void read(std::size_t firstVoxel, std::span<float> voxels, const VoxelScale& unit) override {
        const Volume& wanted = setup_.wanted;
        const Mat3 perMm = glm::inverse(setup_.scan.volume.stepsMm);
        // The corrections are 0 between passes, and their memory is lent to this.
        for (std::size_t first = 0; first < voxels.size(); first += voxels_) {
            const std::size_t count = std::min(voxels_, voxels.size() - first);
            loops_.forEach(count, ReadVoxel{densities_.get(), support_.size,
                                            perMm * (wanted.centerOf(0, 0, 0) - setup_.scan.volume.centerOf(0, 0, 0)),
                                            perMm * wanted.stepsMm, wanted,
                                            std::abs(latticeOf(wanted).stepMm.z) / support_.voxelMm.z,
                                            setup_.samplesAlongZ, setup_.field, unit,
                                            static_cast<std::int64_t>(firstVoxel + first), corrections_.get()});
            loops_.copy(voxels.data() + first, corrections_.get(), count);
            loops_.clear(corrections_.get(), count);
        }
    }

private:
    /// More converge sooner, but also fit the voxels' steps sooner, and each is a pass over the volume.
    static constexpr int mostSubsets = 16;
    /// The default weight of the total variation, as a share of the typical density.
    static constexpr double usualTvShare = 0.002;
    /// Keeps the squares of the largest values that a stack may hold, 1e20, within float32.
    static constexpr float squareScale = 1e-5F;

    static Support supportOf(const IterativeSetup& setup) {
        const Volume& volume = setup.scan.volume;
        const glm::ivec3 size(volume.columns, volume.rows, volume.slices);
        const Vec3 voxelMm = volume.stepsMm * Vec3(1);
        return {size, voxelMm, Vec3(size) / 2.0 - volume.centerMm / voxelMm, setup.radiusMm.value_or(0),
                static_cast<float>(setup.edgeMm / voxelMm.z)};
    }

    /// Each subset takes every nth view, and lies far from the one before.
    SheetLayout inSubsets() {
        const int views = static_cast<int>(setup_.scan.poses.size());
        const int subsets = std::clamp(views / 2, 1, mostSubsets);
        int stride = static_cast<int>(std::lround(0.382 * subsets));
        while (std::gcd(stride, subsets) != 1) ++stride;
        SheetLayout layout(setup_.scan);
        for (int subset = 0; subset < subsets; ++subset) {
            std::vector<int> chosen;
            for (int view = subset * stride % subsets; view < views; view += subsets) chosen.push_back(view);
            layout.add(chosen, false);
            subsetEnds_.push_back(layout.batchCount());
        }
        return layout;
    }

    std::span<const SheetBatch> batchesOf(std::size_t subset) const {
        return batches_.all().first(subsetEnds_[subset]).subspan(subset == 0 ? 0 : subsetEnds_[subset - 1]);
    }

    void findWeights(const StopCheck& stop) {
        for (std::size_t subset = 0; subset < subsetEnds_.size(); ++subset) {
            for (const SheetBatch& batch : batchesOf(subset)) {
                loops_.forEachRay(batch, UsedRay{support_}, scattered_.get());
                loops_.addTransposedShear(batch, scattered_.get(), corrections_.get(), stop);
            }
            loops_.forEachVoxel(support_.size, KeepGreatest{support_, corrections_.get(), weights_.get()});
        }
    }

    /// The weight starts high and falls to its own value, which removes streaks in far fewer passes.
    void lessenVariation() {
        const glm::vec3 voxelMm = support_.voxelMm;
        const Variation variation{support_.size,
                                  std::min({voxelMm.x, voxelMm.y, voxelMm.z}) / voxelMm,
                                  weights_.get(),
                                  {flows_.get(), flows_.get() + voxels_, flows_.get() + 2 * voxels_}};
        const auto weight = static_cast<float>(tvWeight_ * (1 + 20 * std::pow(0.8, passes_)));
        loops_.forEachVoxel(support_.size, AddFlows{variation, densities_.get(), corrections_.get()});
        loops_.forEachVoxel(support_.size, UpdateFlows{variation, corrections_.get(), weight});
        loops_.forEachVoxel(support_.size, AddFlows{variation, densities_.get(), densities_.get()});
        loops_.clear(corrections_.get(), voxels_);
    }

    Loops loops_;
    IterativeSetup setup_;
    std::vector<std::size_t> subsetEnds_;  ///< Among the batches.
    SheetLayout layout_;
    LoadedBatches<Loops> batches_;
    Support support_;
    std::size_t voxels_;
    typename Loops::template Array<float> measured_, densities_, weights_, corrections_, flows_, projected_, scattered_;
    double tvWeight_;
    int passes_ = 0;
};

}  // namespace phantomscope::gpu
