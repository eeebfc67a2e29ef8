#include "ui/learn/slice_builder.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/io/images/stack_fit.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

/// What two cores do in a preview's time: cells to project and filter, and pixels times views to backproject.
constexpr double quickCells = 1e6, quickUpdates = 15e6;
/// Up to this many times that work needs no preview.
constexpr double tolerableLoad = 3;
constexpr double deviceSpeedUp = 200;
constexpr double spectrumCost = 4, helixCost = 12;
constexpr double solidsPerCell = 20;
constexpr int previewIterations = 2;
/// The voxels across the field that an iterative method solves for, in a preview.
constexpr int previewVoxels = 64;

app::SliceGrid gridOf(const SliceRecipe& recipe, double spanMm, int coarsening) {
    const SliceSight& sight = recipe.sight;
    const double pixelMm = sight.pixelMm(spanMm) * coarsening;
    const int columns = (sight.pixels.width() + coarsening - 1) / coarsening;
    const int rows = (sight.pixels.height() + coarsening - 1) / coarsening;
    return {recipe.plane,
            sight.centerMm.x() - pixelMm * columns / 2,
            sight.centerMm.y() + pixelMm * rows / 2,
            pixelMm,
            columns,
            rows};
}

app::MethodOptions optionsOf(const SliceRecipe& recipe) {
    return {.filter = recipe.filter, .method = recipe.method};
}

std::optional<double> rmsInField(const BuiltSlice& slice, std::span<const float> truth, const app::ScanPlan& plan) {
    const gpu::Volume pixels = app::volumeOf(slice.grid);
    double squares = 0, count = 0;
    for (int row = 0, pixel = 0; row < pixels.rows; ++row) {
        for (int column = 0; column < pixels.columns; ++column, ++pixel) {
            if (!plan.isInField(pixels.centerOf(column, row, 0))) continue;
            const double error = slice.result[pixel] - truth[pixel];
            squares += error * error;
            ++count;
        }
    }
    return count > 0 ? std::optional(std::sqrt(squares / count)) : std::nullopt;
}

}  // namespace

SliceBuilder::Coarsening SliceBuilder::coarseningFor(const SliceRecipe& recipe, const app::Scene& scan,
                                                     const app::SliceGrid& grid) {
    if (!preview_) return {};
    // The plan of coarse cells is made much sooner, and tells as much.
    constexpr int trial = 4;
    const app::Trajectory& trajectory = scan.scanner.trajectory;
    const app::ViewSelection views =
        recipe.stack ? recipe.stack->viewsIn(trajectory) : app::selectViews(trajectory, ":");
    const app::ScanPlan plan(app::withCoarserCells(scan, trial), views, app::volumeOf(grid), optionsOf(recipe));
    const int rows = plan.rows().detector().rows;
    const double cells = static_cast<double>(plan.cells()) / rows * trial *
                         std::min(std::max(rows - 2, 0) * trial + 2, scan.scanner.detector.rows);
    const double speed = projector_.current().onDevice() ? deviceSpeedUp : 1;
    const double ofCells = cells / quickCells / speed * (recipe.model->spectrum ? spectrumCost : 1) *
                           std::max(static_cast<double>(recipe.model->solids.size()) / solidsPerCell, 1.0);
    const double ofPixels = static_cast<double>(views.size()) * grid.columns * grid.rows / quickUpdates / speed *
                            (plan.orbit().kind == app::Orbit::Kind::Helix ? helixCost : 1);
    if (plan.iterations() == 0 && ofCells + ofPixels <= tolerableLoad) return {};
    const auto factorFor = [](double load) {
        return static_cast<int>(std::clamp(std::ceil(std::sqrt(load)), 1.0, 8.0));
    };
    const int leastCells =
        plan.iterations() == 0 ? 1 : std::max(scan.scanner.detector.columns / (2 * previewVoxels), 1);
    const Coarsening coarsening{recipe.stack ? 1 : std::max(factorFor(ofCells), leastCells), factorFor(ofPixels)};
    return {coarsening.cells, coarsening.pixels,
            plan.iterations() > 0 || coarsening.cells > 1 || coarsening.pixels > 1};
}

void SliceBuilder::start(const SliceRecipe& recipe, const app::GivenStack& stack, const gpu::StopCheck& stop) {
    recipe_ = {};
    iterated_ = 0;
    const app::Scene whole = stack.opened ? app::withDetectorOf(stack.opened->shape(), recipe.scan) : recipe.scan;
    const double spanMm = 2 * app::reconstructionGridOf(whole.scanner, *recipe.model, recipe.plane).topMm;
    const Coarsening coarsening = coarseningFor(recipe, whole, gridOf(recipe, spanMm, 1));
    const app::SliceGrid grid = gridOf(recipe, spanMm, coarsening.pixels);
    const auto scan = std::make_shared<const app::Scene>(
        coarsening.cells > 1 ? app::withCoarserCells(recipe.scan, coarsening.cells) : recipe.scan);

    app::Request request = recipe.stack ? recipe.stack->requestFor(scan) : app::Request{.sceneInMemory = scan};
    request.interrupted = stop;
    app::MethodOptions how = optionsOf(recipe);
    how.mostVoxelsASide = preview_ ? previewVoxels : voxelsAcrossField(projector_.current().onDevice());
    command_.emplace(request,
                     app::ReconstructionOptions{.stack = stack,
                                                .values = recipe.stack ? recipe.values.given() : app::GivenValues(),
                                                .how = how,
                                                .allowIncomplete = true,
                                                .slice = app::volumeOf(grid),
                                                .model = recipe.model});

    truthAtCenters_ = app::sliceOf(*recipe.model, grid, stop);
    // Several samples show bars that are thinner than a pixel.
    app::SliceGrid fine = grid;
    fine.samples = std::clamp(1024 / std::min(grid.columns, grid.rows), 2, 4);
    const app::ScanPlan& plan = command_->reconstruction().plan();
    blank_ = {.grid = grid,
              .spanMm = spanMm,
              .truth = app::sliceOf(*recipe.model, fine, stop),
              .fieldRadiusMm = plan.fieldRadiusMm(),
              .allViews = plan.views().size(),
              .method = plan.method(),
              .coarse = coarsening.isPreview};
    recipe_ = recipe;
}

BuiltSlice SliceBuilder::build(const SliceRecipe& recipe, const SliceGoal& goal, const app::JobControl& control) {
    BuiltSlice slice;
    const auto reconstruct = [&](const app::GivenStack& stack) {
        if (recipe != recipe_) start(recipe, stack, control.stop);
        slice = blank_;
        const app::ViewSelection& views = command_->reconstruction().plan().views();
        slice.views = views.size();
        if (slice.method == app::Method::Fbp) {
            const auto isUsed = [&](const app::SelectedView& view) { return view.number <= goal.lastView; };
            slice.views = std::max<std::size_t>(std::ranges::count_if(views, isUsed), 1);
        } else {
            slice.iterations = goal.iterations.value_or(app::usualIterations(slice.method));
            slice.iteration = preview_                       ? std::min(previewIterations, slice.iterations)
                              : iterated_ > slice.iterations ? 1
                                                             : std::min(iterated_ + 1, slice.iterations);
        }
        iterated_ = 0;
        command_->runUpTo(slice.views, slice.iteration, projector_, control);
        iterated_ = slice.iteration;
    };
    recipe.stack ? reader_.use(*recipe.stack, recipe.scan.scanner, control.stop, reconstruct) : reconstruct({});

    app::Reconstruction& reconstruction = command_->reconstruction();
    const app::ScanPlan& plan = reconstruction.plan();
    slice.result.resize(slice.truth.size());
    // A helix's views each add to their own heights, so only a circle's are scaled.
    const bool isScaled = plan.orbit().kind == app::Orbit::Kind::Circle;
    reconstruction.read(0, slice.result,
                        {isScaled ? static_cast<double>(slice.allViews) / static_cast<double>(slice.views) : 1});
    slice.residual = reconstruction.residual();
    const app::Findings findings = command_->findings();
    for (const std::string& line : findings.lines()) slice.notes << sentenceOf(line);
    if (!plan.whyIterative().empty()) slice.notes << sentenceOf("SART is used, because " + plan.whyIterative());
    slice.incomplete = !findings.shortfalls.empty();
    if (recipe.filter == app::Filter::None && slice.method == app::Method::Fbp) return slice;
    slice.difference.resize(slice.result.size());
    std::ranges::transform(slice.result, slice.truth, slice.difference.begin(), std::minus());
    slice.rmsError = rmsInField(slice, truthAtCenters_, plan);
    return slice;
}

}  // namespace phantomscope::ui
