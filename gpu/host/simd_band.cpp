#include "gpu/host/simd_band.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "gpu/hardware.h"
#include "gpu/math/layers.h"
#include "gpu/math/solids.h"

// Lanes keeps a vector in a struct, which Arm's sizeless vectors do not allow.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/host/simd_band.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phantomscope::gpu::host::HWY_NAMESPACE {
namespace {

#define PS_PER_CELL HWY_INLINE
#include "gpu/host/lanes.inl"
#include "gpu/math/cell_mean.inl"
#include "gpu/math/solids.inl"

#include "gpu/math/per_ray.inl"
#undef PS_PER_CELL

using Floats = Lanes<float>;
using Doubles = Lanes<double>;

template <class ColumnOfLane>
HWY_INLINE ColumnPlace<Doubles> placesOf(const Detector& detector, ColumnOfLane columnOf) {
    ColumnPlace<std::array<double, Doubles::count>> all{};
    for (int lane = 0; lane < Doubles::count; ++lane) {
        const ColumnPlace<double> place = placeOf(detector, columnOf(lane));
        all.across[lane] = place.across;
        all.sag[lane] = place.sag;
        all.sin[lane] = place.sin;
        all.cos[lane] = place.cos;
    }
    return {Doubles::load(all.across.data()), Doubles::load(all.sag.data()), Doubles::load(all.sin.data()),
            Doubles::load(all.cos.data())};
}

#include "gpu/host/replacing_band.inl"

struct Span {
    int first;
    int end;
};

/// The cells of a row whose centres have a greater q.
HWY_INLINE Span spanAbove(const Shadow& shadow, int row, float q, double columnsPerX) {
    const CircleMap<double>& map = shadow.exactMap;
    const auto origin = centerOf(map, map.originColumn, static_cast<double>(row));
    const double room = 1 - q - origin.y * origin.y;
    if (room <= 0) return {0, 0};
    const double half = std::sqrt(room);
    const auto columnAfter = [&](double x) {
        const double column = map.originColumn + (x - origin.x) * columnsPerX + 1;
        return static_cast<int>(std::clamp<double>(column, shadow.box.firstColumn, shadow.box.endColumn));
    };
    return {columnAfter(-half), columnAfter(half)};
}

/// Sums shapes into a band. Its rows are padded, so that a vector may run past a span's end.
class BandSum {
public:
    BandSum(const Band& band, std::vector<float>& sums)
        : band_(band), stride_(band.detector.columns + Floats::count), sums_(sums) {
        sums_.assign(stride_ * bandRows, 0.0F);
    }

    void add(std::size_t solid) {
        const Shadow& shadow = band_.shadows[solid];
        const double columnsPerX = 1 / shadow.exactMap.xPerColumn;
        const int endRow = std::min(band_.endRow, shadow.box.endRow);
        for (int row = std::max(band_.firstRow, shadow.box.firstRow); row < endRow; ++row) {
            const Span outer = spanAbove(shadow, row, shadow.outerQ, columnsPerX);
            const Span inner = spanAbove(shadow, row, shadow.innerQ, columnsPerX);
            if (inner.first < inner.end) {
                addInterior(shadow, row, inner);
                enqueue(solid, row, {outer.first, inner.first});
                enqueue(solid, row, {inner.end, outer.end});
            } else {
                enqueue(solid, row, outer);
            }
        }
        if (queued_ > 0) addQueued(solid);
    }

    void store() {
        const std::size_t columns = band_.detector.columns;
        for (int row = band_.firstRow; row < band_.endRow; ++row) {
            std::copy_n(sumsOfRow(row), columns, band_.image + row * columns);
        }
    }

private:
    float* sumsOfRow(int row) { return sums_.data() + (row - band_.firstRow) * stride_; }

    void addInterior(const Shadow& shared, int row, Span span) {
        // Copies, so that the compiler need not reload them after each store.
        const Shadow shadow = shared;
        const Obliquity obliquity = band_.frame.obliquity;
        const Sampling sampling{.laplacianShare = band_.sampling.laplacianShare};
        const Floats rows(static_cast<float>(row));
        float* sums = sumsOfRow(row);
        Floats columns = Floats::ramp() + static_cast<float>(span.first);
        for (int column = span.first; column < span.end; column += Floats::count) {
            const Floats mean = interiorMean(shadow, obliquity, sampling, centerOf(shadow.map, columns, rows));
            (Floats::load(sums + column) + mean.first(span.end - column)).store(sums + column);
            columns = columns + static_cast<float>(Floats::count);
        }
    }

    /// Cells that need sub-rays are gathered across rows, so that they fill whole vectors.
    HWY_INLINE void enqueue(std::size_t solid, int row, Span span) {
        for (int column = span.first; column < span.end; ++column) {
            queuedColumns_[queued_] = column;
            queuedRows_[queued_] = row;
            if (++queued_ == queueSize) addQueued(solid);
        }
    }

    void addQueued(std::size_t solid) {
        const Shadow& shadow = band_.shadows[solid];
        if (shadow.method == Method::Shortcut) {
            averageSilhouette(shadow);
        } else {
            averagePerRay(band_.model.solids[solid]);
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

    void averageSilhouette(const Shadow& shadow) {
        for (int first = 0; first < queued_; first += Floats::count) {
            std::array<std::array<float, Floats::count>, 5> terms;
            for (int lane = 0; lane < Floats::count; ++lane) {
                const auto cell = centerOf(shadow.exactMap, queuedColumns_[first + lane], queuedRows_[first + lane]);
                terms[0][lane] = static_cast<float>(cell.column);
                terms[1][lane] = static_cast<float>(cell.row);
                terms[2][lane] = static_cast<float>(cell.x);
                terms[3][lane] = static_cast<float>(cell.y);
                terms[4][lane] = static_cast<float>(cell.q);
            }
            const CellCenter<Floats> cells{Floats::load(terms[0].data()), Floats::load(terms[1].data()),
                                           Floats::load(terms[2].data()), Floats::load(terms[3].data()),
                                           Floats::load(terms[4].data())};
            silhouetteMean(shadow, band_.frame.obliquity, band_.sampling, cells).store(&means_[first]);
        }
    }

    void averagePerRay(const Solid& solid) {
        const Target target(solid, band_.model.planes, band_.frame.anchorMm);
        for (int first = 0; first < queued_; first += Doubles::count) {
            const auto columns = placesOf(band_.detector, [&](int lane) { return queuedColumns_[first + lane]; });
            const auto means =
                perRayMean(target, band_.frame, band_.grid, columns, Doubles::load(&queuedRows_[first])).values();
            for (int lane = 0; lane < Doubles::count; ++lane) means_[first + lane] = static_cast<float>(means[lane]);
        }
    }

    static constexpr int queueSize = 256;

    const Band& band_;
    std::size_t stride_;
    std::vector<float>& sums_;
    std::array<double, queueSize> queuedColumns_{};
    std::array<double, queueSize> queuedRows_{};
    std::array<float, queueSize> means_{};
    int queued_ = 0;
    int subRaysSinceCheck_ = 0;
};

void sumBand(const Band& band) {
    if (band.model.overlap == Overlap::Replace) {
        ReplacingBand(band).project();
        return;
    }
    thread_local std::vector<float> sums;
    BandSum sum(band, sums);
    int added = 0;
    for (std::size_t word = 0; word < band.present.size(); ++word) {
        for (std::uint64_t bits = band.present[word]; bits != 0; bits &= bits - 1) {
            if (added++ % 64 == 0) throwIfStopped(band.stop);
            sum.add(word * 64 + std::countr_zero(bits));
        }
    }
    sum.store();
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

}  // namespace host

std::string simdTarget() {
    using namespace host;
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

}  // namespace phantomscope::gpu
#endif
