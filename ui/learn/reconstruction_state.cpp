#include "ui/learn/reconstruction_state.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phantomscope::ui {

ReconstructionState::ReconstructionState(const Editor& editor, const CheckState& check, app::Backend backend)
    : editor_(editor), check_(check), quickBuilder_(backend, true), exactBuilder_(backend, false) {
    connect(&editor, &Editor::sceneChanged, this, &ReconstructionState::request);
    connect(&editor.gantry(), &Gantry::moved, this, &ReconstructionState::request);
    connect(&editor.crosshair(), &Crosshair::moved, this, &ReconstructionState::request);
    connect(&check, &CheckState::findingsChanged, this, [this] {
        // What the user has said of one stack's values does not hold for the next.
        const QString path = stack() ? stack()->path : QString();
        if (std::exchange(stackPath_, path) != path) choices_.values = {};
        choose(choices_);
    });
    connect(&editor, &Editor::sceneReplaced, this, [this] {
        SliceChoices fresh = choices_;
        fresh.window.reset();
        plainWindow_.reset();
        recipe_ = {};
        sight_ = {sight_.pixels};
        show(nullptr, {});
        choose(fresh);
    });
    for (const LatestJobWorker* worker : {&quick_, &exact_})
        connect(worker, &LatestJobWorker::failed, this, [this](const QString& message) { show(nullptr, message); });
}

void ReconstructionState::setActive(bool active) {
    active_ = active;
    if (!active && !isSettled()) {
        recipe_ = {};
        ++round_;
        quick_.cancel();
        exact_.cancel();
    }
    request();
}

void ReconstructionState::choose(const SliceChoices& choices) {
    choices_ = choices;
    request();
    Q_EMIT choicesChanged();
}

void ReconstructionState::look(const SliceSight& sight) {
    sight_ = sight;
    request();
}

double ReconstructionState::progress() const {
    const bool iterates = slice_ && !slice_->coarse && slice_->iterations > 0;
    return iterates ? static_cast<double>(slice_->iteration) / slice_->iterations : viewsDone_.load();
}

void ReconstructionState::request() {
    if (!active_) return;
    const app::Scene& scene = editor_.scene();
    SliceRecipe recipe{editor_.model(),
                       scene.withoutShapes(),
                       {choices_.across, editor_.crosshair().pointMm()[choices_.across]},
                       sight_,
                       choices_.filter,
                       choices_.method,
                       choices_.fromStack && hasStack() ? check_.stack() : std::nullopt,
                       choices_.values};
    const SliceGoal goal{
        choices_.viewByView ? std::floor(editor_.gantry().position().view) : scene.scanner.trajectory.viewCount(),
        choices_.iterations};
    if (recipe == recipe_ && goal == goal_) return;
    recipe_ = std::move(recipe);
    goal_ = goal;
    viewsDone_ = 0;
    ++round_;
    if (!exact_.isIdle()) exact_.cancel();
    submit(quick_, quickBuilder_);
    Q_EMIT sliceChanged();
}

void ReconstructionState::submit(LatestJobWorker& worker, SliceBuilder& builder) {
    worker.submit([this, &builder, recipe = recipe_, goal = goal_,
                   round = round_](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        const auto follow = [&](std::size_t done, std::size_t total) {
            if (&builder == &exactBuilder_) viewsDone_ = static_cast<double>(done) / static_cast<double>(total);
        };
        const auto slice = std::make_shared<const BuiltSlice>(builder.build(recipe, goal, {follow, stop}));
        return [this, slice, round, quick = &builder == &quickBuilder_] {
            if (round == round_ && !slice->isFinal()) submit(exact_, exactBuilder_);
            if (round == round_ || quick) show(slice, {});
        };
    });
}

void ReconstructionState::show(std::shared_ptr<const BuiltSlice> slice, const QString& trouble) {
    slice_ = std::move(slice);
    trouble_ = trouble;
    Q_EMIT sliceChanged();
}

std::array<ColourScale, 3> ReconstructionState::scales() const {
    const auto windowOf = [](const std::vector<float>& values) {
        return app::automaticWindow(std::min(std::ranges::min(values), 0.0F), std::ranges::max(values));
    };
    const bool inHu = editor_.showsHu();
    const app::GreyWindow range = app::rangeOfSlice(slice_->truth, *editor_.model());
    const ColourScale truth{0, choices_.window.value_or(app::automaticWindow(std::min(range.black, 0.0), range.white)),
                            inHu ? tr("CT number (HU)") : tr("Density"), inHu};
    const double reach = (truth.window.white - truth.window.black) / 4;
    // A window of densities means nothing without a filter.
    const ColourScale plain{0, plainWindow_.value_or(windowOf(slice_->result)), tr("Mean line integral")};
    return {truth,
            slice_->difference.empty() ? plain : truth,
            {static_cast<int>(colourMaps().size()) - 1,
             {-reach, reach},
             inHu ? tr("Difference in density") : tr("Difference")}};
}

void ReconstructionState::setWindow(const std::optional<app::GreyWindow>& window) {
    (slice_ && slice_->difference.empty() ? plainWindow_ : choices_.window) = window;
    Q_EMIT choicesChanged();
}

bool ReconstructionState::hasAutomaticWindow() const {
    return !(slice_ && slice_->difference.empty() ? plainWindow_ : choices_.window);
}

}  // namespace phantomscope::ui
