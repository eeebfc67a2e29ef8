#pragma once

#include <QStringList>
#include <optional>

#include "app/commands/reconstruct.h"
#include "app/reconstruction/reconstructed_slice.h"
#include "app/scan/backend.h"
#include "ui/check/stack_values.h"

namespace phantomscope::ui {

/// What a reconstructed slice is made from.
struct SliceRecipe {
    std::shared_ptr<const gpu::Model> model;
    app::Scene scan;  ///< Without its shapes.
    app::SlicePlane plane;
    app::Filter filter = app::Filter::Ramp;
    std::optional<TheirStack> stack;  ///< In place of the model's own projections.
    StackValues values;

    bool operator==(const SliceRecipe&) const = default;
};

struct BuiltSlice {
    app::SliceGrid grid;
    std::vector<float> truth, result;
    std::vector<float> difference;  ///< Empty without a filter, when the result is not a density.
    double rmsError = 0;
    double fieldRadiusMm = 0;
    std::size_t views = 0;
    std::size_t allViews = 0;
    bool coarse = false;
    QStringList notes;
    bool incomplete = false;  ///< The first notes say why the data cannot determine the slice.
};

/// Reconstructs one slice, and goes on from where it was if only more views are asked for.
/// One thread at a time may use it.
class SliceBuilder {
public:
    /// One that makes a `preview` uses coarser cells where the real ones would take long.
    SliceBuilder(app::Backend backend, bool preview) : projector_({backend}), reader_(backend), preview_(preview) {}

    /// From the views numbered up to `lastView`, scaled as if they were the whole scan. Throws InputError.
    BuiltSlice build(const SliceRecipe& recipe, double lastView, const gpu::StopCheck& stop);

private:
    void start(const SliceRecipe& recipe, const app::GivenStack& stack, const gpu::StopCheck& stop);
    /// How many times as wide and high a preview's cells must be, for it to come quickly.
    int coarseningFor(const SliceRecipe& recipe, const gpu::Volume& slice);

    app::FallbackProjector projector_;
    StackReader reader_;
    bool preview_;
    SliceRecipe recipe_;
    BuiltSlice blank_;  ///< All that does not depend on the views.
    std::vector<float> truthAtCenters_;
    std::optional<app::RequestedReconstruction> command_;
};

}  // namespace phantomscope::ui
