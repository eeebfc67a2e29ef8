#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <complex>
#include <unsupported/Eigen/FFT>

#include "gpu/backprojector.h"
#include "gpu/threads.h"

namespace phantomscope::gpu {
namespace {

using Complexes = std::vector<std::complex<float>>;

/// The first size from `least` on that has no prime factor above 5. The FFT is fast for those.
int fastFftSize(int least) {
    for (int size = least;; ++size) {
        int rest = size;
        for (const int factor : {2, 3, 5}) {
            while (rest % factor == 0) rest /= factor;
        }
        if (rest == 1) return size;
    }
}

/// Convolves rows with the taps. These are real, so the real and imaginary parts can carry a row each.
/// Eigen's FFT changes its plan while it works, so each thread needs a filter of its own.
class RowFilters {
public:
    explicit RowFilters(const FdkSetup* setup)
        : size_(fastFftSize(2 * setup->plane.columns)), spectrum_(size_), product_(size_) {
        fft_.SetFlag(Eigen::FFT<float>::Unscaled);
        ramp_ = responseOf(setup->taps, 1);
        hilbert_ = responseOf(setup->hilbertTaps, -1);
    }

    int size() const { return size_; }
    /// `rows` is padded with zeros to `size`.
    void load(const Complexes& rows) { fft_.fwd(spectrum_.data(), rows.data(), size_); }

    void apply(bool isHilbert, Complexes& rows) {
        std::ranges::transform(spectrum_, isHilbert ? hilbert_ : ramp_, product_.begin(), std::multiplies());
        fft_.inv(rows.data(), product_.data(), size_);
    }

private:
    Complexes responseOf(std::span<const float> taps, float mirrored) {
        Complexes wrapped(size_), response(size_);
        for (std::size_t distance = 0; distance < taps.size(); ++distance) {
            wrapped[distance] = taps[distance] / static_cast<float>(size_);
            wrapped[(size_ - distance) % size_] = mirrored * wrapped[distance];
        }
        fft_.fwd(response.data(), wrapped.data(), size_);
        return response;
    }

    int size_;
    Eigen::FFT<float> fft_;
    Complexes ramp_, hilbert_, spectrum_, product_;
};

class HostBackprojector final : public Backprojector {
public:
    HostBackprojector(FdkSetup setup, int threads)
        : setup_(std::move(setup)), arena_(threads), filters_(&setup_), volume_(setup_.grid.voxels()) {}

    void add(const FdkBatch& batch, Images& images, const StopCheck& stop) override {
        filtered_.resize(batch.views.size() * setup_.plane.cells() + setup_.plane.spareCells());
        hilbert_.resize(setup_.hilbertTaps.empty() ? 0 : filtered_.size());
        FdkArrays arrays = setup_.arrays();
        arrays.helix.sweeps = setup_.sweeps.data();
        arrays.sources = setup_.sources.data();
        arrays.maps = batch.maps.empty() ? nullptr : batch.maps.data();
        arrays.views = batch.views.data();
        arrays.weights = batch.weights.data();
        arrays.filtered = filtered_.data();
        arrays.hilbert = hilbert_.data();
        arrays.volume = volume_.data();
        arrays.viewCount = static_cast<int>(batch.views.size());

        const auto inParallel = [&](int count, int grain, auto work) {
            arena_.execute([&] {
                tbb::parallel_for(0, count, grain, [&](int first) {
                    throwIfStopped(stop);
                    for (int index = first; index < std::min(first + grain, count); ++index) work(index);
                });
            });
        };
        std::visit(
            [&](auto cells) {
                inParallel(arrays.viewCount * pairsInView(), 16,
                           [&](int pair) { filterPair(arrays, cells.data(), images.detector(), pair); });
            },
            images.onHost());
        const glm::ivec3 size = arrays.lattice.size;
        withVoxelRun(arrays, [&](auto run, int length) {
            inParallel(size.y * ((size.z + length - 1) / length), 1, [&](int line) {
                for (int x = 0; x < size.x; ++x) run.backproject(arrays, {x, line % size.y, line / size.y * length});
            });
        });
    }

    void read(std::size_t firstVoxel, std::span<float> voxels, const VoxelScale& unit) override {
        std::ranges::transform(std::span(volume_).subspan(firstVoxel, voxels.size()), voxels.begin(),
                               [&](float density) { return static_cast<float>(unit.of(density)); });
    }

private:
    int pairsInView() const { return (setup_.plane.rows + 1) / 2; }

    /// Pairs of rows never span two views, so that the rounding does not depend on the batch.
    template <class Value>
    void filterPair(const FdkArrays& arrays, const Value* cells, const Detector& detector, int pair) {
        const AxisPlane& plane = arrays.plane;
        RowFilters& filters = filters_.local();
        const int view = pair / pairsInView();
        const int low = 2 * (pair % pairsInView());
        const int high = std::min(low + 1, plane.rows - 1);
        if (!arrays.views[view].needs(low) && !arrays.views[view].needs(high)) return;
        Complexes rows(filters.size());
        bool blank = true;
        for (int column = 0; column < plane.columns; ++column) {
            rows[column] = {arrays.weighted(cells, detector, view, column, low),
                            arrays.weighted(cells, detector, view, column, high)};
            blank = blank && rows[column] == 0.0F;
        }
        if (!blank) filters.load(rows);
        for (const bool isHilbert : {false, true}) {
            if (isHilbert && hilbert_.empty()) return;
            if (!blank) filters.apply(isHilbert, rows);
            float* image = (isHilbert ? arrays.hilbert : arrays.filtered) + view * plane.cells();
            for (int column = 0; column < plane.columns; ++column) {
                image[high * plane.columns + column] = rows[column].imag();
                image[low * plane.columns + column] = rows[column].real();
            }
        }
    }

    FdkSetup setup_;
    tbb::task_arena arena_;
    tbb::enumerable_thread_specific<RowFilters> filters_;
    std::vector<float> filtered_, hilbert_, volume_;
};

}  // namespace

std::unique_ptr<Backprojector> makeCpuBackprojector(FdkSetup setup, int threads) {
    return std::make_unique<HostBackprojector>(std::move(setup), threadsToUse(threads));
}

}  // namespace phantomscope::gpu
