// The two CUDA projectors. They cut their work into short launches: a display's watchdog ends a long one,
// and work can be cancelled only between them.
#include <algorithm>
#include <cmath>

#include "gpu/device/device_images.h"
#include "gpu/device/device_model.h"
#include "gpu/device/devices.h"
#include "gpu/device/kernels.h"
#include "gpu/projector.h"
#include "gpu/reference/spectral_reference.h"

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
    std::optional<int> card() const override { return stream_.device(); }
    Precision precision() const override { return precisionOf<Value>; }

    std::unique_ptr<Images> allocate(const Detector& detector, int views) override {
        return std::make_unique<DeviceImages<Value>>(detector, views, stream_.device());
    }

    void loadModel(const Model& model) override {
        stream_.activate();
        model_.load(model, stream_);
    }

    void reviseModel(const Model& model, std::size_t firstSolid, std::size_t endSolid) override {
        stream_.activate();
        model_.revise(model, firstSolid, endSolid, stream_);
    }

    void voxelize(const Slab& slab, Images& slices, const StopCheck& stop) override {
        stream_.activate();
        auto& target = dynamic_cast<DeviceImages<Value>&>(slices);
        const ModelView model = model_.sent(stream_);
        double* sums = voxelSums_.reserve(slices.detector().cells());
        const double testsPerSample = static_cast<double>(slices.detector().cells()) * (model.solidCount + 1);
        const auto samplesPerLaunch = static_cast<int>(std::ceil(float64RaysPerLaunch / 4 / testsPerSample));
        StripMasks masks{dividedUp(slab.volume.columns, StripMasks::columns),
                         dividedUp(slab.volume.rows, StripMasks::rows), dividedUp(model.solidCount, solidsPerWord)};
        masks.bits = stripMasks_.reserve(masks.size());
        for (int slice = 0; slice < slices.views(); ++slice) {
            launchStripMasks(model, slab, slice, masks, stream_);
            for (int sample = 0; sample < slab.samples(); sample += samplesPerLaunch) {
                const Range samples{sample, std::min(slab.samples(), sample + samplesPerLaunch)};
                launchVoxels(model, slab, slice, masks, samples, sums, target.view(slice), stream_);
                finishLaunch(stop);
            }
        }
    }

protected:
    const Stream& stream() const { return stream_; }
    DeviceModel& model() { return model_; }

    void finishLaunch(const StopCheck& stop) const {
        stream_.finish("finish a projection");
        throwIfStopped(stop);
    }

private:
    void fillViews(std::span<const Pose> poses, Images& images, std::size_t firstView, Moment moment,
                   const StopCheck& stop) override {
        stream_.activate();
        throwIfStopped(stop);
        if (model_.spectrum() != sentSpectrum_) {
            sentSpectrum_.reset();
            sendSpectrum(model_.spectrum().get());
            sentSpectrum_ = model_.spectrum();
        }
        projectViews(poses, images.detector(), moment, dynamic_cast<DeviceImages<Value>&>(images).view(firstView),
                     stop);
    }

    /// Null is no spectrum.
    virtual void sendSpectrum(const Spectrum* spectrum) = 0;
    virtual void projectViews(std::span<const Pose> poses, const Detector& detector, Moment moment, Value* images,
                              const StopCheck& stop) = 0;

    std::string name_;
    Stream stream_;
    DeviceModel model_;
    std::shared_ptr<const Spectrum> sentSpectrum_;
    DeviceArray<double> voxelSums_;
    DeviceArray<std::uint32_t> stripMasks_;
};

class TunedProjector final : public DeviceProjector<float> {
public:
    using DeviceProjector::DeviceProjector;

private:
    void sendSpectrum(const Spectrum* spectrum) override {
        nodes_ = spectrum == nullptr ? PackedNodes() : PackedNodes(spectrum->few);
        sentNodes_.upload(nodes_.packed(), stream());
    }

    void projectViews(std::span<const Pose> poses, const Detector& detector, Moment moment, float* images,
                      const StopCheck& stop) override {
        const Spectrum* spectrum = model().spectrum().get();
        TileBatch batch{.detector = detector,
                        .sampling = samplingOf(detector),
                        .grid = gridOf(detector),
                        .planes = model().roundedPlanes(),
                        .nodes = nodes_.view(sentNodes_.get(), moment),
                        .materials = spectrum == nullptr ? 0 : spectrum->few.materials(),
                        .tilesAcross = tilesAcrossOf(detector),
                        .tilesDown = tilesDownOf(detector),
                        .images = images};
        if (poses.size() == 1 && spectrum == nullptr && launchFew(batch, poses.front())) return finishLaunch(stop);

        batch.model = model().sentLayered(stream());
        const int solidCount = batch.model.solidCount;
        batch.maskWords = dividedUp(solidCount, solidsPerWord);
        const auto wordsPerView = static_cast<std::size_t>(batch.tilesAcross + batch.tilesDown) * batch.maskWords;
        const std::size_t bytesPerView = sizeof(ViewFrame) + solidCount * (sizeof(Shadow) + sizeof(LocalRays)) +
                                         wordsPerView * sizeof(std::uint32_t);
        const std::size_t batchViews = std::clamp<std::size_t>(scratchBytes / bytesPerView, 1, maxGridViews);

        for (std::size_t first = 0; first < poses.size(); first += batchViews) {
            const std::size_t views = std::min(batchViews, poses.size() - first);
            std::vector<ViewFrame> frames;
            frames.reserve(views);
            for (const Pose& pose : poses.subspan(first, views)) frames.push_back(frameOf(pose, detector));
            batch.frames = frames_.upload(frames, stream());
            batch.shadows = shadows_.reserve(views * solidCount);
            batch.rays = rays_.reserve(views * solidCount);
            batch.masks = masks_.reserve(views * wordsPerView);
            batch.loads = loads_.reserve(views);
            batch.images = images + first * detector.cells();
            projectBatch(batch, static_cast<int>(views), stop);
        }
        if (spectrum == nullptr) return;
        launchLineIntegrals(images, poses.size() * detector.cells(), law_.sent(spectrum->law, stream()), stream());
        finishLaunch(stop);
    }

    /// Returns false, with nothing launched, unless the view fits FewShadows and one launch.
    bool launchFew(const TileBatch& batch, const Pose& pose) {
        const std::optional<LayeredView> small = model().smallLayered();
        if (!small || small->solidCount > FewShadows::maxSolids || small->hasLayers()) return false;
        const Detector& detector = batch.detector;
        const ViewFrame frame = frameOf(pose, detector);
        FewShadows few{frame.obliquity};
        std::uint64_t work = 0;
        for (const Solid& solid : std::span(small->solids, small->solidCount)) {
            const Shadow shadow = shadowOf(solid, frame, detector);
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
        const EdgeQueue queue{queueCounts_.reserve(1), queueWords_.reserve(EdgeQueue::wordRoom),
                              queueGroups_.reserve(EdgeQueue::groupRoom)};
        // The sum over a long table of energies costs a sub-ray as much as several more solids.
        for (ViewLoad& load : loads) load.tracedCells *= 1 + batch.nodes.groups * batch.materials / 32;
        planTracing(loads, batch.detector, batch.maskWords, batch.needsWholeRays(), [&](const Launch& launch) {
            launchTracing(batch, launch, queue, tiles || launch.follows(), stream());
            finishLaunch(stop);
        });

        // A small model has no deep cells. So where there are any, every solid is traced.
        static_assert(DeviceModel::mostSmallSolids <= (Layers::capacity - 1) * std::size_t{limit::roundsOfARay - 1});
        if (!batch.needsWholeRays() || model().smallLayered()) return;
        download(batch.loads, std::span(loads), stream());
        for (int view = 0; view < views; ++view) {
            if (loads[view].hasDeepCells != 0) traceDeepCells(batch, view, stop);
        }
    }

    void traceDeepCells(const TileBatch& batch, int view, const StopCheck& stop) {
        const int cellsInView = static_cast<int>(batch.detector.cells());
        const int subRays = batch.grid.subsamples * batch.grid.subsamples;
        std::vector<float> values;
        std::vector<int> indices;
        for (int first = 0; first < cellsInView; first += limit::deepRays) {
            values.resize(std::min(limit::deepRays, cellsInView - first));
            download(batch.images + view * batch.detector.cells() + first, std::span(values), stream());
            for (int cell = first; cell < first + std::ssize(values); ++cell) {
                if (std::isnan(values[cell - first])) indices.push_back(cell);
                if (std::ssize(indices) < limit::deepRays / subRays && cell < cellsInView - 1) continue;
                traceDeepCells(batch, view, indices, stop);
                indices.clear();
            }
        }
    }

    void traceDeepCells(const TileBatch& batch, int view, std::span<const int> indices, const StopCheck& stop) {
        if (indices.empty()) return;
        const DeepCells cells{deepIndices_.upload(indices, stream()), static_cast<int>(indices.size()),
                              deepRays_.reserve(limit::deepRays), anyUnfinished_.reserve(1)};
        for (int launches = 0, anyUnfinished = 1; anyUnfinished != 0; ++launches) {
            launchDeepRays(batch, view, cells, launches == 0, stream());
            download(cells.anyUnfinished, std::span(&anyUnfinished, 1), stream());
            throwIfStopped(stop);
        }
        launchDeepMeans(batch, view, cells, stream());
        finishLaunch(stop);
    }

    PackedNodes nodes_;
    DeviceArray<NodeGroup> sentNodes_;
    DeviceLaw law_;
    DeviceArray<ViewFrame> frames_;
    DeviceArray<Shadow> shadows_;
    DeviceArray<LocalRays> rays_;
    DeviceArray<std::uint32_t> masks_;
    DeviceArray<ViewLoad> loads_;
    DeviceArray<EdgeQueue::Counts> queueCounts_;
    DeviceArray<int> queueWords_;
    DeviceArray<EdgeGroup> queueGroups_;
    DeviceArray<int> deepIndices_;
    DeviceArray<DeepRay> deepRays_;
    DeviceArray<int> anyUnfinished_;
};

class ReferenceProjector final : public DeviceProjector<double> {
public:
    using DeviceProjector::DeviceProjector;

private:
    void sendSpectrum(const Spectrum* spectrum) override {
        energies_ = reference::PackedEnergies(spectrum);
        sentEnergies_.upload(energies_.numbers(), stream());
    }

    void projectViews(std::span<const Pose> poses, const Detector& detector, Moment moment, double* images,
                      const StopCheck& stop) override {
        const reference::Energies energies = energies_.view(sentEnergies_.get(), moment);
        const int cells = static_cast<int>(detector.cells());
        // Under Overlap::Replace a ray meets the solids again at each surface.
        const double rounds = model().overlap() == Overlap::Replace ? 16 : 4;
        // An energy costs about as much as a solid, and the water correction as much as ten sub-rays.
        const double raysPerCell =
            std::max(1.0, 1.0 * (model().solidCount() + energies.count) * detector.subsamples * detector.subsamples +
                              10.0 * energies.count);
        const auto cellsPerLaunch = static_cast<int>(std::ceil(float64RaysPerLaunch / rounds / raysPerCell));
        for (std::size_t view = 0; view < poses.size(); ++view) {
            for (int cell = 0; cell < cells; cell += cellsPerLaunch) {
                launchReference(model().sent(stream()), energies, poses[view], detector, cell,
                                std::min(cells, cell + cellsPerLaunch), images + view * detector.cells(), stream());
                finishLaunch(stop);
            }
        }
    }

    reference::PackedEnergies energies_;
    DeviceArray<double> sentEnergies_;
};

}  // namespace
}  // namespace device

std::unique_ptr<Projector> makeCudaProjector(Precision precision, int device) {
    if (precision == Precision::Single) return std::make_unique<device::TunedProjector>(device);
    return std::make_unique<device::ReferenceProjector>(device);
}

}  // namespace phantomscope::gpu
