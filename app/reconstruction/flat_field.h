// Turns measured intensities into line integrals.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <variant>

#include "app/io/images/view_source.h"
#include "app/reconstruction/dead_cells.h"
#include "gpu/math/exposure.h"
#include "gpu/views/workspace.h"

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
    /// It reads the views in `sample` to find the dead cells. The stack must outlive it. Throws InputError.
    FlatFieldCorrection(const ReferenceFields& fields, const gpu::Exposure& exposure, ViewSource& stack,
                        std::span<const int> sample);

    struct Corrected {
        gpu::View lineIntegrals;
        std::size_t starved;  ///< The live cells from `first` to `end` that had no signal.
    };
    /// The view is one that the stack has lent.
    Corrected apply(int view, const gpu::View& intensities, int first = 0, int end = 0);
    /// If not, several threads may call `apply` at once.
    bool hasFramesByView() const { return flat_.isByView() || dark_.isByView(); }
    const DeadCells& deadCells() const { return deadCells_; }

private:
    class Frames {
    public:
        Frames(const ReferenceField& field, const ViewSource& stack);
        /// It is valid until the next is asked for.
        gpu::View of(int view);
        bool isByView() const { return byView_ != nullptr; }

    private:
        std::shared_ptr<ViewSource> byView_;
        gpu::Workspace& workspace_;
        std::vector<float> buffer_;
        gpu::View cells_;
    };

    /// The signal that stands for none, which keeps the logarithm finite: half a count, where that is known.
    float leastSignal(const gpu::Intensities& view, gpu::Size size) const;

    gpu::Workspace& workspace_;
    Frames flat_, dark_;
    double photons_;
    gpu::LoadedLaw law_;
    float openBeam_ = 0;  ///< The median of flat − dark.
    DeadCells deadCells_;
};

}  // namespace phantomscope::app
