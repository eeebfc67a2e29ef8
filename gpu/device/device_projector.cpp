// The two CUDA projectors. They cut their work into short launches: a display's watchdog ends a long one,
// and work can be cancelled only between them.
#include <algorithm>
#include <cmath>

#include "gpu/device/device_images.h"
#include "gpu/device/devices.h"
#include "gpu/device/kernels.h"
#include "gpu/projector.h"

namespace phantomscope::gpu {
namespace device {
namespace {

/// Float64 sub-rays that a small consumer card traces well inside the watchdog's two seconds.
constexpr double float64RaysPerLaunch = 0x1p30;
/// In the units of TileBatch::work: about 50 ms on such a card.
constexpr double workPerLaunch = 0x1p34;
constexpr std::size_t scratchBytes = std::size_t{128} << 20U;
constexpr std::size_t maxGridViews = 65535;

template <class Value>
class DeviceProjector : public Projector {
public:
    explicit DeviceProjector(int device) : name_(proveUsable(device)), stream_(device) {}

    std::string description() const override { return name_; }
    bool onDevice() const override { return true; }
    Precision precision() const override { return precisionOf<Value>; }

    std::unique_ptr<Images> allocate(const Detector& detector, int views) override {
        return std::make_unique<DeviceImages<Value>>(detector, views, stream_.device());
    }

    void setModel(const Model& model) override {
        stream_.activate();
        overlap_ = model.overlap;
        solidCount_ = 0;
        planes_.upload(model.planes, stream_);
        // A few solids wait, since they may travel with a launch.
        unsent_.clear();
        if (model.solids.size() <= SmallScene::maxSolids) {
            unsent_ = model.solids;
            solids_.reserve(unsent_.size());
        } else {
            solids_.upload(model.solids, stream_);
        }
        solidCount_ = static_cast<int>(model.solids.size());
    }

    void voxelize(double firstZMm, Images& slices, const StopCheck& stop) override {
        stream_.activate();
        auto& target = dynamic_cast<DeviceImages<Value>&>(slices);
        const Slab slab{slices.detector(), firstZMm};
        const ModelView model = sentModel();
        double* sums = voxelSums_.reserve(slab.slice.cells());
        const double testsPerSample = static_cast<double>(slab.slice.cells()) * (solidCount_ + 1);
        const auto samplesPerLaunch = static_cast<int>(std::ceil(float64RaysPerLaunch / 4 / testsPerSample));
        for (int slice = 0; slice < slices.views(); ++slice) {
            for (int sample = 0; sample < slab.samples(); sample += samplesPerLaunch) {
                launchVoxels(model, slab, slice, sample, std::min(slab.samples(), sample + samplesPerLaunch), sums,
                             target.view(slice), stream_);
                finishLaunch(stop);
            }
        }
    }

    void project(std::span<const Pose> poses, Images& images, const StopCheck& stop) override {
        if (std::ssize(poses) != images.views()) throw std::logic_error("each view needs one pose");
        stream_.activate();
        throwIfStopped(stop);
        projectViews(poses, dynamic_cast<DeviceImages<Value>&>(images), stop);
    }

protected:
    const Stream& stream() const { return stream_; }
    int solidCount() const { return solidCount_; }
    Overlap overlap() const { return overlap_; }
    Solid* solids() const { return solids_.get(); }
    const Plane* planes() const { return planes_.get(); }
    const std::vector<Solid>& unsentSolids() const { return unsent_; }

    ModelView sentModel() {
        solids_.upload(unsent_, stream_);
        unsent_.clear();
        return {solids(), solidCount_, planes(), overlap_};
    }

    /// What one cell costs if every sub-ray is traced through every solid.
    double raysPerCell(const Detector& detector) const {
        return std::max(1.0, static_cast<double>(solidCount()) * detector.subsamples * detector.subsamples);
    }

    void finishLaunch(const StopCheck& stop) const {
        stream_.finish("finish a projection");
        throwIfStopped(stop);
    }

private:
    virtual void projectViews(std::span<const Pose> poses, DeviceImages<Value>& images, const StopCheck& stop) = 0;

    std::string name_;
    Stream stream_;
    std::vector<Solid> unsent_;
    DeviceArray<Solid> solids_;
    DeviceArray<Plane> planes_;
    DeviceArray<double> voxelSums_;
    int solidCount_ = 0;
    Overlap overlap_ = Overlap::Add;
};

class TunedProjector final : public DeviceProjector<float> {
public:
    using DeviceProjector::DeviceProjector;

private:
    void projectViews(std::span<const Pose> poses, DeviceImages<float>& images, const StopCheck& stop) override {
        const Detector& detector = images.detector();
        TileBatch batch{.detector = detector,
                        .sampling = samplingOf(detector),
                        .grid = gridOf(detector),
                        .overlap = overlap(),
                        .planes = planes(),
                        .tilesAcross = dividedUp(detector.columns, tileColumns),
                        .tilesDown = dividedUp(detector.rows, tileRows),
                        .solidCount = solidCount(),
                        .maskWords = dividedUp(solidCount(), 32),
                        .solids = solids()};
        const auto wordsPerView = static_cast<std::size_t>(batch.tilesAcross + batch.tilesDown) * batch.maskWords;
        const std::size_t bytesPerView =
            sizeof(ViewFrame) + solidCount() * sizeof(Shadow) + wordsPerView * sizeof(std::uint32_t);
        const std::size_t batchViews = std::clamp<std::size_t>(scratchBytes / bytesPerView, 1, maxGridViews);

        for (std::size_t first = 0; first < poses.size(); first += batchViews) {
            const std::size_t views = std::min(batchViews, poses.size() - first);
            batch.shadows = shadows_.reserve(views * solidCount());
            batch.masks = masks_.reserve(views * wordsPerView);
            batch.images = images.view(first);
            projectBatch(batch, poses.subspan(first, views), stop);
        }
    }

    void setUp(TileBatch& batch, std::span<const Pose> poses) {
        if (poses.size() == 1 && !unsentSolids().empty()) {
            SmallScene scene{frameOf(poses.front(), batch.detector)};
            std::ranges::copy(unsentSolids(), scene.solids);
            batch.frames = frames_.reserve(1);
            launchSetUp(batch, scene, stream());
            return;
        }
        std::vector<ViewFrame> frames;
        frames.reserve(poses.size());
        for (const Pose& pose : poses) frames.push_back(frameOf(pose, batch.detector));
        sentModel();
        batch.frames = frames_.upload(frames, stream());
        launchSetUp(batch, static_cast<int>(poses.size()), stream());
    }

    void projectBatch(TileBatch batch, std::span<const Pose> poses, const StopCheck& stop) {
        const int views = static_cast<int>(poses.size());
        const int tiles = batch.tilesAcross * batch.tilesDown;
        const double worstCase = raysPerCell(batch.detector) * static_cast<double>(batch.detector.cells()) * views;
        if (worstCase <= float64RaysPerLaunch) {
            setUp(batch, poses);
            launchTiles(batch, 0, views, 0, tiles, stream());
            finishLaunch(stop);
            return;
        }

        // Only the shadows say what the work really is, which is worth a wait here.
        std::vector<float> work(views);
        batch.work = work_.upload(work, stream());
        setUp(batch, poses);
        download(batch.work, std::span(work), stream());
        for (int first = 0, end = 0; first < views; first = end) {
            double total = work[end++];
            while (end < views && total + work[end] <= workPerLaunch) total += work[end++];
            const double launches = std::clamp<double>(std::ceil(total / workPerLaunch), 1, tiles);
            const int tilesPerLaunch = dividedUp(tiles, static_cast<int>(launches));
            for (int tile = 0; tile < tiles; tile += tilesPerLaunch) {
                launchTiles(batch, first, end - first, tile, std::min(tiles, tile + tilesPerLaunch), stream());
                finishLaunch(stop);
            }
        }
    }

    DeviceArray<ViewFrame> frames_;
    DeviceArray<Shadow> shadows_;
    DeviceArray<std::uint32_t> masks_;
    DeviceArray<float> work_;
};

class ReferenceProjector final : public DeviceProjector<double> {
public:
    using DeviceProjector::DeviceProjector;

private:
    void projectViews(std::span<const Pose> poses, DeviceImages<double>& images, const StopCheck& stop) override {
        const Detector& detector = images.detector();
        const int cells = static_cast<int>(detector.cells());
        // Under Overlap::Replace a ray meets the solids again at each surface.
        const double rounds = overlap() == Overlap::Replace ? 16 : 4;
        const auto cellsPerLaunch = static_cast<int>(std::ceil(float64RaysPerLaunch / rounds / raysPerCell(detector)));
        for (std::size_t view = 0; view < poses.size(); ++view) {
            for (int cell = 0; cell < cells; cell += cellsPerLaunch) {
                launchReference(sentModel(), poses[view], detector, cell, std::min(cells, cell + cellsPerLaunch),
                                images.view(view), stream());
                finishLaunch(stop);
            }
        }
    }
};

}  // namespace
}  // namespace device

std::unique_ptr<Projector> makeCudaProjector(Precision precision, int device) {
    if (precision == Precision::Single) return std::make_unique<device::TunedProjector>(device);
    return std::make_unique<device::ReferenceProjector>(device);
}

}  // namespace phantomscope::gpu
