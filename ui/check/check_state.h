#pragma once

#include <QTimer>

#include "app/commands/compare.h"
#include "app/compare/compare.h"
#include "ui/check/stack_values.h"
#include "ui/document/file_watch.h"
#include "ui/views/view_state.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::ui {

/// The three pictures of one view, of one size.
struct Pictures {
    app::Image ours, theirs, difference;
    app::GreyWindow ourRange, theirRange;
    double largestDifference = 0;
    gpu::Detector detector;
    app::ScanPosition position;
    gpu::Pose pose{};
    bool undone = false;
};

/// Row by row.
std::vector<float> cellsIn(const app::Image& image, const gpu::CellBox& box);

/// What the scene is being checked against, the pictures of the current view, and the diagnosis of the whole stack.
/// It works only while it is active. Its zoom and cursor are shared by all the pictures.
class CheckState : public DetectorFrame {
    Q_OBJECT

public:
    CheckState(Editor& editor, LiveProjection& live, app::Backend backend);

    Editor& editor() const { return editor_; }
    gpu::Detector detector() const override;
    void setActive(bool active);

    void open(TheirStack stack);
    /// Keeps the live picture, to compare later ones with. False if there is no exact one yet.
    bool pin();
    void close();
    const std::optional<TheirStack>& stack() const { return stack_; }
    bool isPinned() const { return pinned_.has_value(); }
    /// Such as "Exact" and "Yours".
    std::pair<QString, QString> names() const;

    /// Null while there are none, and then `trouble` may say why.
    const Pictures* pictures() const { return pictures_.get(); }
    const QString& trouble() const { return trouble_; }
    QStringList notes() const { return notes_ + scanNotes_; }
    /// The scene's views that the stack holds.
    const app::ViewSelection& views() const { return views_; }
    /// The place among them of the nearest. There must be some.
    std::size_t indexNear(double view) const;
    /// The size of difference that the colours should span. Undoing keeps it, so that the picture goes flat.
    double differenceRange() const;

    /// Null until the whole stack has been compared with the scene as it stands.
    const app::Comparison* comparison() const { return comparison_.get(); }
    bool isDiagnosing() const { return stack_ && !comparison_ && trouble_.isEmpty(); }
    /// The share of the diagnosis that is done, from 0 to 1.
    double progress() const { return *progress_; }
    const app::CompareOptions& options() const { return options_; }
    void setTolerance(double share);
    void setAccepted(bool voxels, bool noise);
    /// What the stack's cells hold. Opening another stack forgets it.
    const StackValues& values() const { return values_; }
    void setValues(const StackValues& values);
    app::Backend backend() const { return backend_; }

    bool canUndo() const;
    bool isUndoing() const { return undoing_; }
    void setUndoing(bool on);

    /// Nothing that it shows is waiting for work.
    bool isSettled() const { return !active_ || (!delay_.isActive() && viewer_.isIdle() && diagnoser_.isIdle()); }

Q_SIGNALS:
    void picturesChanged();
    /// The stack, the trouble, the comparison or the undoing changed.
    void findingsChanged();
    void reloaded(const QString& message);

private:
    /// What one thread needs to run `compare`.
    struct Comparer {
        explicit Comparer(app::Backend backend) : reader(backend), projector({backend}) {}
        /// Calls `work` with the command. Returns why that failed, or nothing. Cancelled passes through.
        QString use(const TheirStack& stack, const StackValues& values, const app::Request& request,
                    const gpu::StopCheck& stop, const std::function<void(app::RequestedComparison&)>& work);

        StackReader reader;
        app::FallbackProjector projector;
    };

    /// Drops all that was found, and starts again.
    void restart(int delayMs);
    void followScene();
    void requestPictures();
    void requestDiagnosis();
    void askForLivePicture();
    void showPinned();
    void show(std::shared_ptr<const Pictures> pictures);
    void fail(const QString& message);
    void watchFiles();
    /// Keeps the slider on the views that the stack holds.
    void setStops();

    Editor& editor_;
    LiveProjection& live_;
    app::Backend backend_;
    bool active_ = false;
    bool stale_ = false;
    bool pinning_ = false;
    std::optional<TheirStack> stack_;
    std::optional<Pictures> pinned_;
    std::shared_ptr<const app::Scene> scene_;  ///< The one that the findings are about.
    app::ViewSelection views_;
    app::CompareOptions options_;
    StackValues values_;
    bool undoing_ = false;
    std::uint64_t round_ = 0;  ///< Results of an earlier round are dropped.

    std::shared_ptr<const Pictures> pictures_;
    std::shared_ptr<const app::Comparison> comparison_;
    std::shared_ptr<std::atomic<double>> progress_ = std::make_shared<std::atomic<double>>(0);
    QString trouble_;
    QStringList notes_;      ///< On how the stack is read.
    QStringList scanNotes_;  ///< On the scan. They come with the diagnosis.

    FileWatch watch_;
    QTimer delay_;
    // Each worker has a comparer of its own, which only its thread touches.
    Comparer viewComparer_;
    Comparer diagnosisComparer_;
    LatestJobWorker viewer_;
    LatestJobWorker diagnoser_;
};

}  // namespace phantomscope::ui
