// Turns measured intensities into line integrals.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <variant>

#include "app/io/images/view_source.h"
#include "app/reconstruction/dead_cells.h"
#include "gpu/math/exposure.h"

namespace phantomscope::app {

/// A flat field or a dark one: a number for all cells, or frames of the detector's size. As many frames as the scan
/// has views are one for each view, and any other number of them is averaged.
using ReferenceField = std::variant<double, std::shared_ptr<ViewSource>>;

struct ReferenceFields {
    ReferenceField flat = 1.0;
    ReferenceField dark = 0.0;
    std::string note;  ///< Tells the user which of them came from the stack's own file, if any did.
};

/// The places of up to 24 views, at even steps through a stack.
std::vector<int> evenSampleOf(int views);

/// Turns (value − dark) / (flat − dark) into a line integral by the exposure's law, and fills the dead cells.
class FlatFieldCorrection {
public:
    /// It reads the views in `sample` to find the dead cells. Throws InputError.
    FlatFieldCorrection(const ReferenceFields& fields, gpu::Exposure exposure, ViewSource& stack,
                        std::span<const int> sample);

    /// Corrects one view in place, and returns how many live cells from `first` to `end` had no signal.
    std::size_t apply(int view, std::span<float> cells, std::size_t first, std::size_t end);
    /// Does the same on a card, to a view that was once given to `prepare`.
    std::size_t apply(int view, gpu::CardView& cells, std::size_t first, std::size_t end);
    void prepare(gpu::CardView& cells);
    /// If not, several threads may call `apply` at once.
    bool hasFramesByView() const { return flat_.isByView() || dark_.isByView(); }
    const DeadCells& deadCells() const { return deadCells_; }

private:
    class Frames {
    public:
        Frames(const ReferenceField& field, const StackShape& stack);
        const std::vector<float>& of(int view);
        /// The same, but on the card if the frames lie there.
        const float* anywhere(int view);
        bool isByView() const { return byView_ != nullptr; }

    private:
        std::shared_ptr<ViewSource> byView_;
        std::vector<float> cells_;
    };

    /// The signal that stands for none, which keeps the logarithm finite: half a count, where that is known.
    float leastSignal(const std::function<float()>& leastPositive) const;

    Frames flat_, dark_;
    gpu::Exposure exposure_;
    float openBeam_ = 0;  ///< The median of flat − dark.
    std::vector<bool> isDead_;
    DeadCells deadCells_;
};

}  // namespace phantomscope::app
