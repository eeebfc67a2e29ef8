#include "ui/learn/slice_builder.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/reconstruction/phantom_checks.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// Detector cells, over all views, that two cores project and filter in about a third of a second.
constexpr double quickCells = 20e6;
constexpr double deviceSpeedUp = 40;
constexpr double solidsPerCell = 20;
/// Along each side of a pixel, so that the truth shows bars that are thinner than a pixel.
constexpr int truthSamples = 4;

}  // namespace

void SliceBuilder::start(const SliceRecipe& recipe, const app::Scene& scan, const app::ViewSelection& views,
                         app::ViewSource* stack, bool onDevice, const gpu::StopCheck& stop) {
    recipe_ = {};
    measured_.reset();
    const app::SliceGrid grid = app::reconstructionGridOf(scan.scanner, *recipe.model, recipe.plane);
    reconstruction_.emplace(scan, views, app::voxelsOf(grid), recipe.filter);
    const double load = static_cast<double>(reconstruction_->cells()) / quickCells / (onDevice ? deviceSpeedUp : 1) *
                        std::max(static_cast<double>(recipe.model->solids.size()) / solidsPerCell, 1.0);
    const bool coarse = hasty_ && !recipe.stack && load > 1;
    if (coarse) {
        const auto factor = static_cast<int>(std::min(std::ceil(std::sqrt(load)), 8.0));
        reconstruction_.emplace(app::withCoarserCells(scan, factor), views, app::voxelsOf(grid), recipe.filter);
    }
    if (stack != nullptr) {
        const app::GivenValues values = recipe.values.given();
        measured_.emplace(*reconstruction_, scan.exposure, *stack,
                          app::openReferenceFields(values, scan, stack->shape(), recipe.stack->layout), stop);
        if (values.input != app::StackInput::LineIntegral)
            app::requireLineIntegrals(*measured_, stack->shape(), values, *recipe.model);
    } else {
        phantom_ = app::objectOf(*recipe.model, {}, *reconstruction_);
    }
    truthAtCenters_ = app::sliceOf(*recipe.model, grid, stop);
    app::SliceGrid fine = grid;
    fine.samples = truthSamples;
    blank_ = {.grid = grid,
              .truth = app::sliceOf(*recipe.model, fine, stop),
              .fieldRadiusMm = reconstruction_->fieldRadiusMm(),
              .allViews = views.size(),
              .coarse = coarse};
    recipe_ = recipe;
}

BuiltSlice SliceBuilder::build(const SliceRecipe& recipe, double lastView, const gpu::StopCheck& stop) {
    const app::Trajectory& trajectory = recipe.scan.scanner.trajectory;
    const app::ViewSelection views =
        recipe.stack ? recipe.stack->viewsIn(trajectory) : app::selectViews(trajectory, ":");
    const std::size_t count = std::max<std::size_t>(
        std::ranges::count_if(views, [&](const app::SelectedView& view) { return view.number <= lastView; }), 1);
    BuiltSlice slice;
    const auto work = [&](const app::Scene& scan, gpu::Projector& projector, app::ViewSource* stack) {
        if (recipe != recipe_) start(recipe, scan, views, stack, projector.onDevice(), stop);
        app::ViewReader reader;
        if (stack != nullptr) reader = [&](std::size_t view) { return measured_->read(*stack, view); };
        if (!reader) projector.setModel(*recipe.model);
        reconstruction_->addViews(count, projector, reader, {.stop = stop});
        slice = blank_;
        slice.result.resize(slice.truth.size());
        reconstruction_->read(0, slice.result);
    };
    if (recipe.stack) {
        const QString trouble =
            reader_.use(*recipe.stack, recipe.scan, views, stop, [&](const StackReader::Opened& opened) {
                app::checkReconstructible(opened.source.shape(), opened.scene.scanner.detector, views);
                work(opened.scene, opened.projector, &opened.source);
            });
        if (!trouble.isEmpty()) throw app::InputError("{}", trouble.toStdString());
    } else {
        projector_.use([&](gpu::Projector& projector) { work(recipe.scan, projector, nullptr); });
    }

    slice.views = count;
    for (float& value : slice.result) value *= static_cast<float>(views.size()) / static_cast<float>(count);
    phantom_.starvedCells = reconstruction_->starvedCells();
    const app::Findings findings = reconstruction_->findingsOn(measured_ ? measured_->object() : phantom_);
    for (const std::string& line : findings.lines()) slice.notes << sentenceOf(line);
    slice.incomplete = !findings.shortfalls.empty();
    if (recipe.filter == app::Filter::None) return slice;
    slice.difference.resize(slice.result.size());
    std::ranges::transform(slice.result, slice.truth, slice.difference.begin(), std::minus());
    slice.rmsError = app::rmsDifference(slice.result, truthAtCenters_);
    return slice;
}

}  // namespace phantomscope::ui
