#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <variant>
#include <vector>

#include "gpu/geometry.h"
#include "gpu/math/exposure.h"
#include "gpu/statistics.h"

namespace phantomscope::gpu {

enum class Precision : std::uint8_t { Single, Double };

template <class Value>
constexpr Precision precisionOf = sizeof(Value) == sizeof(float) ? Precision::Single : Precision::Double;

constexpr std::size_t bytesPerCell(Precision precision) {
    return precision == Precision::Single ? sizeof(float) : sizeof(double);
}

/// Cells in host memory, in the order view, row, column.
using HostCells = std::variant<std::span<const float>, std::span<const double>>;

/// A stack of views that stays where its projector wrote it: in host memory, or on the card.
/// One thread at a time may use it.
class Images {
public:
    virtual ~Images() = default;
    Images(const Images&) = delete;
    Images& operator=(const Images&) = delete;

    const Detector& detector() const { return detector_; }
    int views() const { return views_; }
    Precision precision() const { return precision_; }
    std::size_t cells() const { return detector_.cells() * views_; }
    std::size_t bytes() const { return cells() * bytesPerCell(precision_); }

    /// Gives the memory to another detector with as many cells, which saves allocating it again.
    void describeAs(const Detector& detector) {
        if (detector.cells() != detector_.cells()) throw std::logic_error("the detector has another number of cells");
        detector_ = detector;
    }

    virtual bool onDevice() const = 0;
    /// The whole stack, which is copied if it is on the card. Valid until the images change.
    virtual HostCells onHost() = 0;
    /// Part of the first view, row by row. Only those cells leave the card.
    virtual std::vector<double> read(const CellBox& box) = 0;
    /// The first cell, in host memory or on the card.
    virtual void* data() = 0;
    /// Replaces one whole view. Several threads may each write one. On a card, `cells` may lie on that card too.
    virtual void write(int index, std::span<const float> cells) = 0;
    virtual Statistics statistics(const CellFilter& filter) = 0;
    /// Turns line integrals into what the detector reports. `views` has each image's number in its scan, for the noise.
    /// `variances` holds their Moment::Variance, and may be these images themselves.
    virtual void expose(const Exposure& exposure, std::span<const double> views, const Images& variances) = 0;
    /// Moves each cell by `share` of the way to that of `other`, which has the same size and projector. With a law,
    /// that is the way between their intensities.
    virtual void blend(const Images& other, double share, const BeamLaw* law) = 0;
    /// Makes a cell that a projector fails to write show up.
    virtual void fillWithNan() = 0;

protected:
    Images(const Detector& detector, int views, Precision precision)
        : detector_(detector), views_(views), precision_(precision) {}

private:
    Detector detector_;
    int views_;
    Precision precision_;
};

}  // namespace phantomscope::gpu
