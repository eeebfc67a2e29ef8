#pragma once

#include <optional>

#include "app/reconstruction/blank_views.h"
#include "app/reconstruction/flat_field.h"
#include "app/reconstruction/scan_plan.h"
#include "app/reconstruction/stack_profile.h"

namespace phantomscope::app {

/// Turns someone's stack into line integrals for one reconstruction, and examines the views as they pass.
/// tests/app/cli/test_reconstruct_values.py and test_reconstruct_incomplete.py test it.
class MeasuredViews {
public:
    /// With `fields`, the stack holds intensities. It reads a sample of the views, and throws InputError.
    /// The plan and the stack must outlive it.
    MeasuredViews(const ScanPlan& plan, gpu::Exposure exposure, ViewSource& stack,
                  const std::optional<ReferenceFields>& fields, const gpu::StopCheck& stop);

    /// As `ViewSource::lend`, so a stack on a card is corrected and examined there. Throws InputError.
    gpu::View read(ViewSource& stack, std::size_t view, std::vector<float>& buffer);
    /// Whether several threads may each read a view at once.
    bool readsInParallel(const ViewSource& stack) const {
        return stack.readsInParallel() && !(correction_ && correction_->hasFramesByView());
    }

    const StackProfile& profile() const { return profile_; }
    /// Describes the object from the views read so far. Blank views show only once all have been read.
    ScannedObject object() const;

private:
    /// The two highest distinct values among some cells.
    struct Ceiling {
        float highest = -HUGE_VALF, second = -HUGE_VALF;
        std::uint64_t cells = 0;  ///< That have the highest.

        void add(float value, std::uint64_t count);
    };

    struct Survey {
        ViewContent content;
        double atSide = 0;        ///< The largest mean of a few rows in the outermost columns.
        float inWideGaps = 0;     ///< The largest value that was filled into a wide gap of dead cells.
        std::size_t starved = 0;  ///< Among intensities.
        Ceiling ceiling;          ///< Among line integrals.
    };

    /// Throws an InputError if the cells' sum is not finite, or one of them is too large.
    void checkCells(const ViewSource& stack, std::size_t view, double sum, double cell) const;
    double largestAtSides(const gpu::View& cells) const;
    double distanceToNearSide(const gpu::View& cells) const;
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
