#include "ui/learn/slice_builder.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/io/images/stack_fit.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

/// Detector cells, over all views, that two cores project and filter in about a third of a second.
constexpr double quickCells = 20e6;
constexpr double deviceSpeedUp = 40;
constexpr double spectrumCost = 4;
constexpr double solidsPerCell = 20;
/// Along each side of a pixel, so that the truth shows bars that are thinner than a pixel.
constexpr int truthSamples = 4;

}  // namespace

int SliceBuilder::coarseningFor(const SliceRecipe& recipe, const gpu::Volume& slice) {
    if (!preview_ || recipe.stack) return 1;
    const app::Reconstruction exact(recipe.scan, app::selectViews(recipe.scan.scanner.trajectory, ":"), slice,
                                    recipe.filter);
    const double load = static_cast<double>(exact.cells()) / quickCells /
                        (projector_.current().onDevice() ? deviceSpeedUp : 1) *
                        (recipe.model->spectrum ? spectrumCost : 1) *
                        std::max(static_cast<double>(recipe.model->solids.size()) / solidsPerCell, 1.0);
    return static_cast<int>(std::clamp(std::ceil(std::sqrt(load)), 1.0, 8.0));
}

void SliceBuilder::start(const SliceRecipe& recipe, const app::GivenStack& stack, const gpu::StopCheck& stop) {
    recipe_ = {};
    const app::Scanner scanner =
        stack.opened ? app::withDetectorOf(stack.opened->shape(), recipe.scan).scanner : recipe.scan.scanner;
    const app::SliceGrid grid = app::reconstructionGridOf(scanner, *recipe.model, recipe.plane);
    const int coarsening = coarseningFor(recipe, app::volumeOf(grid));
    const auto scan = std::make_shared<const app::Scene>(coarsening > 1 ? app::withCoarserCells(recipe.scan, coarsening)
                                                                        : recipe.scan);

    app::Request request = recipe.stack ? recipe.stack->requestFor(scan) : app::Request{.sceneInMemory = scan};
    request.interrupted = stop;
    command_.emplace(request,
                     app::ReconstructionOptions{.stack = stack,
                                                .values = recipe.stack ? recipe.values.given() : app::GivenValues(),
                                                .filter = recipe.filter,
                                                .allowIncomplete = true,
                                                .slice = app::volumeOf(grid),
                                                .model = recipe.model});

    truthAtCenters_ = app::sliceOf(*recipe.model, grid, stop);
    app::SliceGrid fine = grid;
    fine.samples = truthSamples;
    blank_ = {.grid = grid,
              .truth = app::sliceOf(*recipe.model, fine, stop),
              .fieldRadiusMm = command_->reconstruction().fieldRadiusMm(),
              .allViews = command_->reconstruction().views().size(),
              .coarse = coarsening > 1};
    recipe_ = recipe;
}

BuiltSlice SliceBuilder::build(const SliceRecipe& recipe, double lastView, const gpu::StopCheck& stop) {
    const app::Trajectory& trajectory = recipe.scan.scanner.trajectory;
    const app::ViewSelection views =
        recipe.stack ? recipe.stack->viewsIn(trajectory) : app::selectViews(trajectory, ":");
    const std::size_t count = std::max<std::size_t>(
        std::ranges::count_if(views, [&](const app::SelectedView& view) { return view.number <= lastView; }), 1);
    const auto reconstruct = [&](const app::GivenStack& stack) {
        if (recipe != recipe_) start(recipe, stack, stop);
        command_->runUpTo(count, projector_, {.stop = stop});
    };
    recipe.stack ? reader_.use(*recipe.stack, recipe.scan.scanner, stop, reconstruct) : reconstruct({});

    BuiltSlice slice = blank_;
    slice.result.resize(slice.truth.size());
    command_->reconstruction().read(0, slice.result);
    slice.views = count;
    for (float& value : slice.result) value *= static_cast<float>(views.size()) / static_cast<float>(count);
    const app::Findings findings = command_->findings();
    for (const std::string& line : findings.lines()) slice.notes << sentenceOf(line);
    slice.incomplete = !findings.shortfalls.empty();
    if (recipe.filter == app::Filter::None) return slice;
    slice.difference.resize(slice.result.size());
    std::ranges::transform(slice.result, slice.truth, slice.difference.begin(), std::minus());
    slice.rmsError = app::rmsDifference(slice.result, truthAtCenters_);
    return slice;
}

}  // namespace phantomscope::ui
