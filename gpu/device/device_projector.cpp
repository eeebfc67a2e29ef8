// The two CUDA projectors. They cut their work into short launches: a display's watchdog ends a long one,
// and work can be cancelled only between them.
#include <algorithm>
#include <cmath>

#include "gpu/device/device_images.h"
#include "gpu/device/devices.h"
#include "gpu/device/kernels.h"
#include "gpu/device/staged_upload.h"
#include "gpu/projector.h"

namespace phantomscope::gpu {
namespace device {
namespace {

/// Float64 sub-rays that a small consumer card traces well inside the watchdog's two seconds.
constexpr double float64RaysPerLaunch = 0x1p30;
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

    void loadModel(const Model& model) override {
        stream_.activate();
        overlap_ = model.overlap;
        solidCount_ = 0;
        planes_.upload(model.planes, stream_);
        // Defer the upload: small models travel as kernel arguments.
        few_.clear();
        fewAreSent_ = false;
        if (model.solids.size() <= FewShadows::maxSolids) {
            few_ = model.solids;
        } else {
            uploadMany_(std::span(model.solids), solids_, stream_);
        }
        solidCount_ = static_cast<int>(model.solids.size());
    }

    void voxelize(const Slab& slab, Images& slices, const StopCheck& stop) override {
        stream_.activate();
        auto& target = dynamic_cast<DeviceImages<Value>&>(slices);
        const ModelView model = sentModel();
        double* sums = voxelSums_.reserve(slices.detector().cells());
        const double testsPerSample = static_cast<double>(slices.detector().cells()) * (solidCount_ + 1);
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
    /// The model's solids if they are few, and otherwise none.
    const std::vector<Solid>& fewSolids() const { return few_; }

    ModelView sentModel() {
        if (!fewAreSent_) solids_.upload(few_, stream_);
        fewAreSent_ = true;
        return {solids_.get(), solidCount_, planes_.get(), overlap_};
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
    std::vector<Solid> few_;
    bool fewAreSent_ = false;
    StagedUpload uploadMany_;
    DeviceArray<Solid> solids_;
    DeviceArray<Plane> planes_;
    DeviceArray<double> voxelSums_;
    int solidCount_ = 0;
    Overlap overlap_ = Overlap::Add;
};

class TunedProjector final : public DeviceProjector<float> {
public:
    using DeviceProjector::DeviceProjector;

    void loadModel(const Model& model) override {
        DeviceProjector::loadModel(model);
        planes_.upload(roundedPlanes(model), stream());
    }

private:
    void projectViews(std::span<const Pose> poses, DeviceImages<float>& images, const StopCheck& stop) override {
        const Detector& detector = images.detector();
        TileBatch batch{.detector = detector,
                        .sampling = samplingOf(detector),
                        .grid = gridOf(detector),
                        .planes = planes_.get(),
                        .tilesAcross = tilesAcrossOf(detector),
                        .tilesDown = tilesDownOf(detector),
                        .images = images.view(0)};
        if (poses.size() == 1 && launchFew(batch, poses.front())) return finishLaunch(stop);

        batch.model = sentModel();
        batch.maskWords = dividedUp(solidCount(), solidsPerWord);
        const auto wordsPerView = static_cast<std::size_t>(batch.tilesAcross + batch.tilesDown) * batch.maskWords;
        const std::size_t bytesPerView = sizeof(ViewFrame) + solidCount() * (sizeof(Shadow) + sizeof(LocalRays)) +
                                         wordsPerView * sizeof(std::uint32_t);
        const std::size_t batchViews = std::clamp<std::size_t>(scratchBytes / bytesPerView, 1, maxGridViews);

        for (std::size_t first = 0; first < poses.size(); first += batchViews) {
            const std::size_t views = std::min(batchViews, poses.size() - first);
            std::vector<ViewFrame> frames;
            frames.reserve(views);
            for (const Pose& pose : poses.subspan(first, views)) frames.push_back(frameOf(pose, detector));
            batch.frames = frames_.upload(frames, stream());
            batch.shadows = shadows_.reserve(views * solidCount());
            batch.rays = rays_.reserve(views * solidCount());
            batch.masks = masks_.reserve(views * wordsPerView);
            batch.loads = loads_.reserve(views);
            batch.images = images.view(first);
            projectBatch(batch, static_cast<int>(views), stop);
        }
    }

    /// Returns false, with nothing launched, unless the view fits FewShadows and one launch.
    bool launchFew(const TileBatch& batch, const Pose& pose) {
        if (fewSolids().empty()) return false;
        const Detector& detector = batch.detector;
        const ViewFrame frame = frameOf(pose, detector);
        FewShadows few{frame.obliquity};
        std::uint64_t work = 0;
        for (const Solid& solid : fewSolids()) {
            const Shadow shadow = shadowOf(solid, frame, detector, overlap());
            if (shadow.box.empty()) continue;
            if (shadow.method != Method::Shortcut) return false;
            few.shadows[few.count++] = shadow;
            work += shortcutWorkOf(shadow.box, detector.subsamples);
        }
        if (work > limit::shortcutWork) return false;
        launchTiles(batch, few, stream());
        return true;
    }

    void projectBatch(const TileBatch& batch, int views, const StopCheck& stop) {
        // Only the shadows say what the work is, which is worth a wait here.
        std::vector<ViewLoad> loads(views);
        launchSetUp(batch, views, stream());
        download(batch.loads, std::span(loads), stream());
        const bool traces = std::ranges::any_of(loads, [](const ViewLoad& load) { return load.tracedSolids > 0; });
        const bool tiles =
            !traces || std::ranges::any_of(loads, [](const ViewLoad& load) { return load.shortcutWork > 0; });
        if (tiles) {
            planShortcuts(loads, batch.detector, batch.maskWords, [&](const Launch& launch) {
                launchTiles(batch, launch, stream());
                finishLaunch(stop);
            });
        }
        if (!traces) return;
        const auto deepestIn = [&](int view) {
            int deepest = 0;
            launchDeepest(batch, view, deepest_.reserve(1), stream());
            download(deepest_.get(), std::span(&deepest, 1), stream());
            return deepest;
        };
        planTracing(loads, batch.detector, batch.maskWords, overlap(), deepestIn, [&](const Launch& launch) {
            launchTracing(batch, launch, tiles || launch.follows(), stream());
            finishLaunch(stop);
        });
    }

    DeviceArray<ClipPlane<float>> planes_;
    DeviceArray<ViewFrame> frames_;
    DeviceArray<Shadow> shadows_;
    DeviceArray<LocalRays> rays_;
    DeviceArray<std::uint32_t> masks_;
    DeviceArray<ViewLoad> loads_;
    DeviceArray<int> deepest_;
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
