#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <complex>
#include <unsupported/Eigen/FFT>

#include "gpu/backprojector.h"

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

/// Convolves rows with the taps. These are real and even, so the real and imaginary parts can carry a row each.
/// Eigen's FFT changes its plan while it works, so each thread needs a filter of its own.
class RowFilter {
public:
    explicit RowFilter(std::span<const float> taps)
        : size_(fastFftSize(2 * static_cast<int>(taps.size()))), response_(size_), spectrum_(size_) {
        fft_.SetFlag(Eigen::FFT<float>::Unscaled);
        Complexes wrapped(size_);
        for (std::size_t distance = 0; distance < taps.size(); ++distance) {
            wrapped[distance] = wrapped[(size_ - distance) % size_] = taps[distance] / static_cast<float>(size_);
        }
        fft_.fwd(response_.data(), wrapped.data(), size_);
    }

    int size() const { return size_; }

    /// `rows` is padded with zeros to `size`.
    void apply(Complexes& rows) {
        fft_.fwd(spectrum_.data(), rows.data(), size_);
        for (int index = 0; index < size_; ++index) spectrum_[index] *= response_[index].real();
        fft_.inv(rows.data(), spectrum_.data(), size_);
    }

private:
    int size_;
    Eigen::FFT<float> fft_;
    Complexes response_, spectrum_;
};

class HostBackprojector final : public Backprojector {
public:
    HostBackprojector(FdkSetup setup, int threads)
        : setup_(std::move(setup)),
          arena_(threads),
          filters_(std::span<const float>(setup_.taps)),
          volume_(setup_.grid.voxels()) {}

    void add(const FdkBatch& batch, Images& images, const StopCheck& stop) override {
        filtered_.resize(batch.views.size() * setup_.plane.cells());
        const auto inParallel = [&](std::size_t count, auto work) {
            arena_.execute([&] {
                tbb::parallel_for(
                    tbb::blocked_range<int>(0, static_cast<int>(count), 16),
                    [&](const tbb::blocked_range<int>& part) {
                        throwIfStopped(stop);
                        work(part.begin(), part.end());
                    },
                    tbb::simple_partitioner());
            });
        };
        std::visit(
            [&](auto cells) {
                inParallel(batch.views.size() * pairsInView(), [&](int first, int end) {
                    filterPairs(batch, cells.data(), images.detector(), first, end);
                });
            },
            images.onHost());
        inParallel(setup_.grid.lines(), [&](int first, int end) { backprojectLines(batch, first, end); });
    }

    void read(std::size_t firstVoxel, std::span<float> voxels) override {
        std::ranges::copy(std::span(volume_).subspan(firstVoxel, voxels.size()), voxels.begin());
    }

private:
    int pairsInView() const { return (setup_.plane.rows + 1) / 2; }

    /// Pairs of rows never span two views, so that the rounding does not depend on the batch.
    template <class Value>
    void filterPairs(const FdkBatch& batch, const Value* cells, const Detector& detector, int first, int end) {
        const std::size_t columns = setup_.plane.columns;
        Complexes rows;
        RowFilter& filter = filters_.local();
        for (int pair = first; pair < end; ++pair) {
            const std::size_t view = pair / pairsInView();
            const int lowRow = 2 * (pair % pairsInView());
            const std::size_t low = lowRow * columns;
            const std::size_t high = lowRow + 1 < setup_.plane.rows ? low + columns : low;
            rows.assign(filter.size(), {});
            bool blank = true;
            for (std::size_t column = 0; column < columns; ++column) {
                const auto valueIn = [&](std::size_t row) {
                    return weighted(cells + view * detector.cells(), detector.columns, detector.rows,
                                    setup_.sources[row + column], batch.weights[view * columns + column]);
                };
                rows[column] = {valueIn(low), valueIn(high)};
                blank = blank && rows[column] == 0.0F;
            }
            if (!blank) filter.apply(rows);
            float* image = filtered_.data() + view * setup_.plane.cells();
            for (std::size_t column = 0; column < columns; ++column) {
                image[high + column] = rows[column].imag();
                image[low + column] = rows[column].real();
            }
        }
    }

    void backprojectLines(const FdkBatch& batch, int first, int end) {
        // A copy, which the stores cannot be taken to change.
        const AxisPlane plane = setup_.plane;
        std::vector<glm::vec3> pointsMm;
        std::vector<float*> voxels;
        for (int line = first; line < end; ++line) {
            for (int column = 0; column < setup_.grid.columns; ++column) {
                const glm::vec3 pointMm = setup_.grid.centerOf(column, line);
                if (!isInField(plane, pointMm)) continue;
                pointsMm.push_back(pointMm);
                voxels.push_back(&volume_[static_cast<std::size_t>(line) * setup_.grid.columns + column]);
            }
        }
        const float* filtered = filtered_.data();
        for (const FdkView view : batch.views) {
            for (std::size_t index = 0; index < voxels.size(); ++index) {
                *voxels[index] += backprojected(plane, filtered, view, pointsMm[index]);
            }
            filtered += plane.cells();
        }
    }

    FdkSetup setup_;
    tbb::task_arena arena_;
    tbb::enumerable_thread_specific<RowFilter> filters_;
    std::vector<float> filtered_;
    std::vector<float> volume_;
};

}  // namespace

std::unique_ptr<Backprojector> makeCpuBackprojector(FdkSetup setup, int threads) {
    const int cores = tbb::info::default_concurrency();
    return std::make_unique<HostBackprojector>(std::move(setup), threads > 0 ? std::min(threads, cores) : cores);
}

}  // namespace phantomscope::gpu
