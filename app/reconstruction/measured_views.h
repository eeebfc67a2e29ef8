#pragma once

#include <optional>

#include "app/reconstruction/blank_views.h"
#include "app/reconstruction/flat_field.h"
#include "app/reconstruction/scan_plan.h"
#include "app/reconstruction/stack_profile.h"
#include "app/reconstruction/view_feed.h"

namespace phantomscope::app {

/// Turns someone's stack into line integrals for one reconstruction, and examines the views as they pass.
/// tests/app/cli/test_reconstruct_values.py and test_reconstruct_incomplete.py test it.
class MeasuredViews {
public:
    /// With `fields`, the stack holds intensities. It reads a sample of the views, and throws InputError.
    /// The plan must outlive it.
    MeasuredViews(const ScanPlan& plan, gpu::Exposure exposure, ViewSource& stack,
                  const std::optional<ReferenceFields>& fields, const gpu::StopCheck& stop);

    /// `view` is the place in the stack. Throws InputError.
    void read(ViewSource& stack, std::size_t view, std::vector<float>& cells);
    /// Whether several threads may each read a view at once.
    bool readsInParallel(const ViewSource& stack) const {
        return stack.readsInParallel() && !(correction_ && correction_->hasFramesByView());
    }
    /// Reads a stack that lies on this card. Only the cells that show its faults leave the card.
    ViewReader readerOnCard(const ViewSource& stack, int device);

    const StackProfile& profile() const { return profile_; }
    /// Describes the object from the views read so far. Blank views show only once all have been read.
    ScannedObject object() const;

private:
    struct Survey {
        ViewContent content;
        double atSide = 0;        ///< The largest mean of a few rows in the outermost columns.
        float inWideGaps = 0;     ///< The largest value that was filled into a wide gap of dead cells.
        std::size_t starved = 0;  ///< Among intensities.
        gpu::Ceiling ceiling;     ///< The highest line integrals.
    };

    /// Throws an InputError if the cells' sum is not finite, or one of them is too large.
    void checkCells(const ViewSource& stack, std::size_t view, double sum, double cell) const;
    std::span<const float> readOnCard(const ViewSource& stack, std::size_t view, gpu::CardView& onCard,
                                      std::span<const std::uint32_t> telling, std::vector<float>& cells);
    /// The cells that `addTo` needs. Of an offset detector's other rows, a few stand for all.
    std::vector<std::uint32_t> tellingCells() const;
    void addTo(Survey& survey, std::span<const float> cells) const;
    double largestAtSides(std::span<const float> cells) const;
    double distanceToNearSide(std::span<const float> cells) const;
    std::optional<Shortfall> truncation() const;
    std::uint64_t starvedCells() const;

    const ScanPlan& plan_;
    gpu::Exposure exposure_;
    std::size_t cellsInView_;
    std::vector<int> sides_;
    PlaneCells plane_;
    StackProfile profile_;
    std::optional<FlatFieldCorrection> correction_;
    std::vector<std::optional<Survey>> surveys_;
};

}  // namespace phantomscope::app
