#pragma once

#include <QPointF>
#include <QSize>
#include <QStringList>
#include <optional>

#include "app/commands/reconstruct.h"
#include "app/reconstruction/reconstructed_slice.h"
#include "app/scan/backend.h"
#include "ui/check/stack_values.h"

namespace phantomscope::ui {

/// The part of a slice that is in view.
struct SliceSight {
    QSize pixels{app::reconstructedSliceSide, app::reconstructedSliceSide};
    QPointF centerMm;
    double zoom = 1;  ///< At 1, the shorter side spans the phantom.

    /// `spanMm` is that span.
    double pixelMm(double spanMm) const { return spanMm / zoom / std::min(pixels.width(), pixels.height()); }
    bool operator==(const SliceSight&) const = default;
};

/// The most that an iterative method solves for, in the window.
constexpr int voxelsAcrossField(bool onDevice) {
    return onDevice ? 640 : 256;
}

/// What a reconstructed slice is made from.
struct SliceRecipe {
    std::shared_ptr<const gpu::Model> model;
    app::Scene scan;  ///< Without its shapes.
    app::SlicePlane plane;
    SliceSight sight;
    app::Filter filter = app::Filter::Ramp;
    app::Method method = app::Method::Auto;
    std::optional<TheirStack> stack;  ///< In place of the model's own projections.
    StackValues values;

    bool operator==(const SliceRecipe&) const = default;
};

/// How far to take a recipe.
struct SliceGoal {
    double lastView = 0;            ///< The views numbered up to it are scaled as if they were the whole scan.
    std::optional<int> iterations;  ///< By default the method's own.

    bool operator==(const SliceGoal&) const = default;
};

struct BuiltSlice {
    app::SliceGrid grid;
    double spanMm = 0;  ///< As SliceSight has it.
    std::vector<float> truth, result;
    std::vector<float> difference;   ///< Empty without a filter, when the result is not a density.
    std::optional<double> rmsError;  ///< Over the pixels in the field of view.
    double fieldRadiusMm = 0;
    std::size_t views = 0;
    std::size_t allViews = 0;
    app::Method method = app::Method::Fbp;
    int iteration = 0, iterations = 0;
    double residual = 0;
    bool coarse = false;
    QStringList notes;
    bool incomplete = false;  ///< The first notes say why the data cannot determine the slice.

    bool isFinal() const { return !coarse && iteration == iterations; }
};

/// Reconstructs one slice, and goes on from where it was if only more views or iterations are asked for.
/// One thread at a time may use it.
class SliceBuilder {
public:
    /// One that makes a `preview` uses coarser cells and pixels where the real ones would take long.
    SliceBuilder(app::Backend backend, bool preview) : projector_({backend}), reader_(backend), preview_(preview) {}

    /// An iterative method makes one more pass in each call, until the slice is final. Throws InputError.
    BuiltSlice build(const SliceRecipe& recipe, const SliceGoal& goal, const app::JobControl& control);

private:
    /// How many times as wide and high the cells and the pixels are.
    struct Coarsening {
        int cells = 1, pixels = 1;
        bool isPreview = false;
    };

    void start(const SliceRecipe& recipe, const app::GivenStack& stack, const gpu::StopCheck& stop);
    Coarsening coarseningFor(const SliceRecipe& recipe, const app::Scene& scan, const app::SliceGrid& grid);

    app::FallbackProjector projector_;
    StackReader reader_;
    bool preview_;
    SliceRecipe recipe_;
    BuiltSlice blank_;  ///< All that does not depend on the views.
    std::vector<float> truthAtCenters_;
    int iterated_ = 0;
    std::optional<app::RequestedReconstruction> command_;
};

}  // namespace phantomscope::ui
