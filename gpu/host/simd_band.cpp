#include "gpu/host/simd_band.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "gpu/hardware.h"
#include "gpu/host/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/host/simd_band.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This needs highway.h first.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace phantomscope::gpu::host::HWY_NAMESPACE {
namespace {

#ifdef NDEBUG
#define PS_PER_CELL HWY_INLINE
#else
// With sanitizers, inlining it all would take the compiler many minutes.
#define PS_PER_CELL inline
#endif
#define PS_UNROLL _Pragma("GCC unroll 4")
#include "gpu/host/lanes.inl"
#include "gpu/math/cell_mean.inl"
#include "gpu/math/solids.inl"

#include "gpu/math/faces.inl"
#include "gpu/math/per_ray.inl"
#include "gpu/math/smooth_cells.inl"
#include "gpu/math/spectral.inl"
#undef PS_PER_CELL
#undef PS_UNROLL

#include "gpu/host/block_survey.inl"
#include "gpu/host/traced_band.inl"

struct Span {
    int first = 0;
    int end = 0;
};

/// The cells of a row whose centres have a greater q.
HWY_INLINE Span spanAbove(const CircleMap<double>& map, const CellBox& box, int row, float q, double columnsPerX) {
    const auto origin = centerOf(map, map.originColumn, static_cast<double>(row));
    const double room = 1 - q - origin.y * origin.y;
    if (room <= 0) return {};
    const double half = std::sqrt(room);
    const auto columnAfter = [&](double x) {
        const double column = map.originColumn + (x - origin.x) * columnsPerX + 1;
        return static_cast<int>(std::clamp<double>(column, box.firstColumn, box.endColumn));
    };
    return {columnAfter(-half), columnAfter(half)};
}

/// Sums the shapes that take the shortcuts into a band. Its rows are padded, so that a vector may run past a span's
/// end, and a run past the band's.
class BandSum {
public:
    BandSum(const Band& band, std::vector<float>& sums)
        : band_(band), stride_(band.detector.columns + Lanes::count), sums_(sums) {
        sums_.assign(stride_ * (bandRows + runRows), 0.0F);
    }

    void add(const Shadow& shadow) {
        map_ = exactMapOf(shadow);
        const double columnsPerX = 1 / map_.xPerColumn;
        const int endRow = std::min(band_.endRow, shadow.box.endRow);
        for (int first = std::max(band_.firstRow, shadow.box.firstRow); first < endRow; first += runRows) {
            std::array<Span, runRows> interior;
            for (int row = first; row < std::min(endRow, first + runRows); ++row) {
                const Span outer = spanAbove(map_, shadow.box, row, shadow.outerQ, columnsPerX);
                const Span inner = spanAbove(map_, shadow.box, row, shadow.innerQ, columnsPerX);
                if (inner.first < inner.end) {
                    interior[row - first] = inner;
                    enqueue(shadow, row, {outer.first, inner.first});
                    enqueue(shadow, row, {inner.end, outer.end});
                } else {
                    enqueue(shadow, row, outer);
                }
            }
            addInterior(shadow, first, interior);
        }
        if (queued_ > 0) addQueued(shadow);
        summed_ = {std::min(summed_.first, shadow.box.firstColumn), std::max(summed_.end, shadow.box.endColumn)};
    }

    void store() {
        const std::size_t columns = band_.detector.columns;
        const Obliquity obliquity = band_.frame.obliquity;
        for (int row = band_.firstRow; row < band_.endRow; ++row) {
            float* sums = sumsOfRow(row);
            for (int column = summed_.first; column < summed_.end; column += Lanes::count) {
                const Lanes secant =
                    secantAt(obliquity, Lanes::ramp() + static_cast<float>(column), Lanes(static_cast<float>(row)));
                (Lanes::load(sums + column) * secant).store(sums + column);
            }
            std::copy_n(sums, columns, band_.image + row * columns);
        }
    }

private:
    float* sumsOfRow(int row) { return sums_.data() + (row - band_.firstRow) * stride_; }

    void addInterior(const Shadow& shared, int firstRow, const std::array<Span, runRows>& spans) {
        Span inAny{band_.detector.columns, 0};
        Span inAll{0, band_.detector.columns};
        for (const Span& span : spans) {
            if (span.first < span.end) inAny = {std::min(inAny.first, span.first), std::max(inAny.end, span.end)};
            inAll = {std::max(inAll.first, span.first), std::min(inAll.end, span.end)};
        }
        if (inAny.first >= inAny.end) return;
        // Copies, so that the compiler need not reload them after each store.
        const Shadow shadow = shared;
        const Obliquity obliquity = band_.frame.obliquity;
        const float laplacianShare = band_.sampling.laplacianShare;
        const std::size_t stride = stride_;
        float* const top = sumsOfRow(firstRow);
        for (int column = inAny.first; column < inAny.end; column += Lanes::count) {
            using Run = InteriorRun<Lanes>;
            const Lanes columns = Lanes::ramp() + static_cast<float>(column);
            const CellCenter<Lanes> middle = Run::middleOf(shadow, columns, Lanes(static_cast<float>(firstRow)));
            const Run run(shadow, obliquity, laplacianShare, middle);
            const bool whole = column >= inAll.first && column + Lanes::count <= inAll.end;
#pragma GCC unroll 8
            for (int row = 0; row < runRows; ++row) {
                Lanes mean = run.meanInRow(row, Run::qInRow(shadow.map, middle, row));
                if (!whole) {
                    mean = ifLess(columns, Lanes(static_cast<float>(spans[row].first)), Lanes(0), mean);
                    mean = ifLess(columns, Lanes(static_cast<float>(spans[row].end)), mean, Lanes(0));
                }
                float* sums = top + row * stride + column;
                (Lanes::load(sums) + mean * shadow.scale).store(sums);
            }
        }
    }

    /// Cells that need sub-rays are gathered across rows, so that they fill whole vectors.
    HWY_INLINE void enqueue(const Shadow& shadow, int row, Span span) {
        for (int column = span.first; column < span.end; ++column) {
            queuedColumns_[queued_] = column;
            queuedRows_[queued_] = row;
            if (++queued_ == queueSize) addQueued(shadow);
        }
    }

    void addQueued(const Shadow& shadow) {
        for (int first = 0; first < queued_; first += Lanes::count) {
            std::array<std::array<float, Lanes::count>, 5> terms;
            for (int lane = 0; lane < Lanes::count; ++lane) {
                const auto cell = centerOf(map_, queuedColumns_[first + lane], queuedRows_[first + lane]);
                terms[0][lane] = static_cast<float>(cell.column);
                terms[1][lane] = static_cast<float>(cell.row);
                terms[2][lane] = static_cast<float>(cell.x);
                terms[3][lane] = static_cast<float>(cell.y);
                terms[4][lane] = static_cast<float>(cell.q);
            }
            const CellCenter<Lanes> cells{Lanes::load(terms[0].data()), Lanes::load(terms[1].data()),
                                          Lanes::load(terms[2].data()), Lanes::load(terms[3].data()),
                                          Lanes::load(terms[4].data())};
            silhouetteMean(shadow, band_.frame.obliquity, band_.sampling, cells).store(&means_[first]);
        }
        for (int i = 0; i < queued_; ++i) {
            sumsOfRow(static_cast<int>(queuedRows_[i]))[static_cast<int>(queuedColumns_[i])] += means_[i];
        }
        // Reading the clock for every small shape would cost more than the shape.
        subRaysSinceCheck_ += queued_ * band_.sampling.count * band_.sampling.count;
        if (subRaysSinceCheck_ > 100'000) {
            subRaysSinceCheck_ = 0;
            throwIfStopped(band_.stop);
        }
        queued_ = 0;
    }

    static constexpr int queueSize = 256;

    const Band& band_;
    std::size_t stride_;
    std::vector<float>& sums_;
    Span summed_{band_.detector.columns, 0};
    CircleMap<double> map_{};  ///< The map of the shape that is being added.
    std::array<double, queueSize> queuedColumns_{};
    std::array<double, queueSize> queuedRows_{};
    std::array<float, queueSize> means_{};
    int queued_ = 0;
    int subRaysSinceCheck_ = 0;
};

void sumBand(const Band& band) {
    thread_local std::vector<float> sums;
    BandSum sum(band, sums);
    int added = 0;
    bool anyPerRay = false;
    for (std::size_t word = 0; word < band.present.size(); ++word) {
        for (std::uint64_t bits = band.present[word]; bits != 0; bits &= bits - 1) {
            const Shadow& shadow = band.shadows[word * 64 + std::countr_zero(bits)];
            if (shadow.method == Method::PerRay) {
                anyPerRay = true;
                continue;
            }
            if (added++ % 64 == 0) throwIfStopped(band.stop);
            sum.add(shadow);
        }
    }
    sum.store();
    if (anyPerRay) TracedBand(band).add();
}

const char* targetName() {
    return hwy::TargetName(HWY_TARGET);
}

}  // namespace
}  // namespace phantomscope::gpu::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phantomscope::gpu {
namespace host {

HWY_EXPORT(sumBand);     // NOLINT(readability-identifier-naming)
HWY_EXPORT(targetName);  // NOLINT(readability-identifier-naming)

void projectBand(const Band& band) {
    HWY_DYNAMIC_DISPATCH(sumBand)(band);
}

float exactIntegral(const Band& band, std::span<const int> solids, int column, int row, int subRay, int material) {
    exact::LineIntegral integral(exact::subRayOf(band.frame, band.detector, column, row, subRay), material);
    for (;;) {
        for (const int solid : solids) integral.meet(band.model, band.frame, solid);
        if (!integral.finishRound()) return static_cast<float>(integral.value());
        throwIfStopped(band.stop);
    }
}

}  // namespace host

std::vector<std::int64_t> simdTargets() {
    return hwy::SupportedAndGeneratedTargets();
}

std::string simdTarget() {
    using namespace host;
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

}  // namespace phantomscope::gpu
#endif
