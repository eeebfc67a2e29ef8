#pragma once

#include "app/lessons/lesson.h"
#include "ui/check/check_state.h"
#include "ui/learn/slice_builder.h"
#include "ui/widgets/colour_maps.h"

namespace phantomscope::ui {

using app::SliceShown;

/// The user's choices on the reconstructed slice.
struct SliceChoices {
    int across = 2;
    app::Filter filter = app::Filter::Ramp;
    bool viewByView = false;  ///< Only the views up to the gantry's.
    bool fromStack = false;   ///< The one that is open in Check, if there is one.
    StackValues values;
    std::optional<app::GreyWindow> window;
    SliceShown shown = SliceShown::Result;
    app::Method method = app::Method::Auto;
    std::optional<int> iterations;
    bool showsNotes = true;

    app::MethodOptions how() const { return {filter, method, iterations}; }
};

/// Keeps the slice through the crosshair reconstructed. Where that takes long, a coarse one comes first.
class ReconstructionState : public QObject {
    Q_OBJECT

public:
    ReconstructionState(const Editor& editor, const CheckState& check, app::Backend backend);

    const Editor& editor() const { return editor_; }
    void setActive(bool active);
    const SliceChoices& choices() const { return choices_; }
    void choose(const SliceChoices& choices);
    const SliceSight& sight() const { return sight_; }
    void look(const SliceSight& sight);
    const std::optional<TheirStack>& stack() const { return check_.stack(); }
    bool hasStack() const { return check_.stack() && !editor_.showsLesson(); }

    /// Null while there is none, and then `trouble` may say why.
    const BuiltSlice* slice() const { return slice_.get(); }
    const QString& trouble() const { return trouble_; }
    /// The colour scales of the truth, the result and the difference. There must be a slice.
    std::array<ColourScale, 3> scales() const;
    /// The result's. Nothing is the automatic one.
    void setWindow(const std::optional<app::GreyWindow>& window);
    bool hasAutomaticWindow() const;
    /// The share of the work on the exact slice that is done.
    double progress() const;
    bool isSettled() const { return quick_.isIdle() && exact_.isIdle(); }

Q_SIGNALS:
    void choicesChanged();
    void sliceChanged();

private:
    void request();
    void submit(LatestJobWorker& worker, SliceBuilder& builder);
    void show(std::shared_ptr<const BuiltSlice> slice, const QString& trouble);

    const Editor& editor_;
    const CheckState& check_;
    bool active_ = false;
    SliceChoices choices_;
    std::optional<app::GreyWindow> plainWindow_;  ///< For a backprojection without a filter.
    QString stackPath_;
    SliceRecipe recipe_;
    SliceSight sight_;
    SliceGoal goal_;
    std::atomic<double> viewsDone_ = 0;
    std::uint64_t round_ = 0;
    std::shared_ptr<const BuiltSlice> slice_;
    QString trouble_;
    // Each thread has a builder of its own, which only it touches.
    SliceBuilder quickBuilder_;
    SliceBuilder exactBuilder_;
    LatestJobWorker quick_{1000};
    LatestJobWorker exact_{0};
};

}  // namespace phantomscope::ui
