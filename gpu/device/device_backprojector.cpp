#include <algorithm>

#include "gpu/backprojector.h"
#include "gpu/device/device_images.h"
#include "gpu/device/fdk_kernels.h"
#include "gpu/device/parallel_copy.h"

namespace phantomscope::gpu {
namespace device {
namespace {

// A launch takes a few milliseconds on a large card, which leaves a small one far inside a display's watchdog.
constexpr double productsPerLaunch = 4e10;
constexpr double updatesPerLaunch = 1.2e9;
constexpr std::size_t voxelsScaledAtOnce = std::size_t{16} << 20U;

class DeviceBackprojector final : public Backprojector {
public:
    DeviceBackprojector(const FdkSetup& setup, int device) : stream_(device), arrays_(setup.arrays()) {
        arrays_.sources = sources_.upload(setup.sources, stream_);
        arrays_.helix.sweeps = sweeps_.upload(setup.sweeps, stream_);
        taps_.upload(setup.taps, stream_);
        hilbertTaps_.upload(setup.hilbertTaps, stream_);
        arrays_.volume = cleared(volume_.reserve(setup.grid.voxels()), setup.grid.voxels());
    }

    void add(const FdkBatch& batch, Images& images, const StopCheck& stop) override {
        stream_.activate();
        const AxisPlane& plane = arrays_.plane;
        arrays_.viewCount = static_cast<int>(batch.views.size());
        arrays_.views = views_.upload(batch.views, stream_);
        arrays_.weights = weights_.upload(batch.weights, stream_);
        arrays_.maps = maps_.upload(batch.maps, stream_);

        const auto inLaunches = [&](int count, double mostInOne, int unit, auto launch) {
            const int step = unit * static_cast<int>(std::clamp<double>(mostInOne / unit, 1, count));
            for (int first = 0; first < count; first += step) {
                throwIfStopped(stop);
                launch(first, std::min(first + step, count));
                stream_.finish("reconstruct");
            }
        };
        const bool isHelix = arrays_.helix.feedMm != 0;
        const std::size_t cells = batch.views.size() * plane.cells() + plane.spareCells();
        arrays_.filtered = cleared(filtered_.reserve(cells), cells);
        if (isHelix) arrays_.hilbert = cleared(hilbert_.reserve(cells), cells);
        const FilterTaps taps{taps_.get(), hilbertTaps_.get()};
        inLaunches(arrays_.viewCount * plane.rows, productsPerLaunch / plane.columns / plane.columns, 1,
                   [&](int first, int end) {
                       if (images.precision() == Precision::Single) {
                           launchFilter(arrays_, taps, static_cast<const float*>(images.data()), images.detector(),
                                        first, end, stream_);
                       } else {
                           launchFilter(arrays_, taps, static_cast<const double*>(images.data()), images.detector(),
                                        first, end, stream_);
                       }
                   });
        const glm::ivec3 size = arrays_.lattice.size;
        inLaunches(size.z,
                   updatesPerLaunch / arrays_.viewCount / size.x / size.y / arrays_.samplesAlongZ / (isHelix ? 2 : 1),
                   slicesInRun, [&](int first, int end) { launchBackprojection(arrays_, first, end, stream_); });
    }

    void read(std::size_t firstVoxel, std::span<float> voxels, const VoxelScale& unit) override {
        stream_.activate();
        const std::size_t step = unit == VoxelScale() ? voxels.size() : voxelsScaledAtOnce;
        for (std::size_t first = 0; first < voxels.size(); first += step) {
            const std::size_t count = std::min(step, voxels.size() - first);
            const float* from = volume_.get() + firstVoxel + first;
            if (unit != VoxelScale()) {
                launchScale(from, filtered_.reserve(count), count, unit, stream_);
                from = filtered_.get();
            }
            stream_.finish("reconstruct");
            copyAnywhere(voxels.data() + first, from, count * sizeof(float), stream_.device());
        }
    }

private:
    float* cleared(float* values, std::size_t count) {
        check(cudaMemsetAsync(values, 0, count * sizeof(float), stream_.get()), "clear a volume");
        return values;
    }

    Stream stream_;
    FdkArrays arrays_;
    DeviceArray<CellSource> sources_;
    DeviceArray<HelixSweep> sweeps_;
    DeviceArray<FdkView> views_;
    DeviceArray<PlaneOnDetector> maps_;
    DeviceArray<float> taps_, hilbertTaps_, weights_, filtered_, hilbert_, volume_;
};

}  // namespace
}  // namespace device

std::unique_ptr<Backprojector> makeCudaBackprojector(const FdkSetup& setup, int device) {
    return std::make_unique<device::DeviceBackprojector>(setup, device);
}

}  // namespace phantomscope::gpu
