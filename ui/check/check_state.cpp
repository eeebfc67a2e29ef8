#include "ui/check/check_state.h"

#include <QFileInfo>
#include <algorithm>
#include <limits>

#include "app/base/errors.h"
#include "app/io/images/series.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

/// A diagnosis takes both cores for seconds, so it waits for a pause in the editing.
constexpr int editingPauseMs = 600;

app::GreyWindow rangeOf(const app::Image& image) {
    double least = std::numeric_limits<double>::infinity();
    double greatest = -least;
    for (const double cell : image.cells) {
        if (!std::isfinite(cell)) continue;
        least = std::min(least, cell);
        greatest = std::max(greatest, cell);
    }
    return least <= greatest ? app::GreyWindow{least, greatest} : app::GreyWindow{0, 0};
}

/// Fills in what follows from ours and theirs. The difference is `minuend` less the other.
std::shared_ptr<const Pictures> completed(Pictures pictures, app::Image Pictures::*minuend) {
    const app::Image& other = minuend == &Pictures::theirs ? pictures.ours : pictures.theirs;
    pictures.difference = pictures.*minuend;
    std::ranges::transform(pictures.difference.cells, other.cells, pictures.difference.cells.begin(), std::minus());
    pictures.ourRange = rangeOf(pictures.ours);
    pictures.theirRange = rangeOf(pictures.theirs);
    const app::GreyWindow range = rangeOf(pictures.difference);
    pictures.largestDifference = std::max(-range.black, range.white);
    return std::make_shared<const Pictures>(std::move(pictures));
}

QStringList notesOn(const app::RequestedComparison& command) {
    const app::StackShape& shape = command.stackShape();
    const app::ViewSelection& views = command.views();
    QStringList notes{CheckState::tr("%L1 of the scan's %L2 views")
                          .arg(views.size())
                          .arg(command.scene().scanner.trajectory.viewCount())};
    if (shape.stated) {
        notes
            << CheckState::tr(
                   "Its header gives %1 × %2 cells of %3 × %4 mm. The comparison uses those; the scene keeps its own.")
                   .arg(shape.columns)
                   .arg(shape.rows)
                   .arg(formatNumber(shape.stated->cellMm[0]), formatNumber(shape.stated->cellMm[1]));
        if (const app::Pair& centerMm = shape.stated->centerMm; centerMm != app::Pair{}) {
            notes << CheckState::tr("Its Offset moves the detector %1 mm right and %2 mm up.")
                         .arg(formatNumber(centerMm[0]), formatNumber(centerMm[1]));
        }
    }
    if (shape.columns != command.scene().scanner.detector.columns) {
        notes << CheckState::tr("Its rows and columns are exchanged, so it is shown and measured transposed.");
    }
    if (!shape.numbers.empty() && !std::ranges::equal(shape.numbers, views, {}, {}, &app::SelectedView::number)) {
        notes << CheckState::tr("The files are taken in order: number %1 is view %2.")
                     .arg(shape.numbers.front())
                     .arg(views.front().number);
    }
    return notes;
}

std::optional<Pictures> picturesOfFrame(LiveProjection& live) {
    const Frame& frame = live.frame();
    if (!frame.images) return std::nullopt;
    Pictures pictures{.detector = frame.images->detector(), .position = frame.position, .pose = frame.pose};
    pictures.ours = {pictures.detector.columns, pictures.detector.rows};
    for (const double cell : live.read({0, pictures.detector.columns, 0, pictures.detector.rows})) {
        pictures.ours.cells.push_back(static_cast<float>(cell));
    }
    return pictures.ours.cells.empty() ? std::nullopt : std::optional(std::move(pictures));
}

}  // namespace

std::vector<float> cellsIn(const app::Image& image, const gpu::CellBox& box) {
    std::vector<float> cells;
    for (std::ptrdiff_t row = box.firstRow; row < box.endRow && !box.empty(); ++row) {
        const auto start = image.cells.begin() + row * image.columns;
        cells.insert(cells.end(), start + box.firstColumn, start + box.endColumn);
    }
    return cells;
}

QString CheckState::Comparer::use(const TheirStack& stack, const StackValues& values, const app::Request& request,
                                  const gpu::StopCheck& stop,
                                  const std::function<void(app::RequestedComparison&)>& work) {
    try {
        reader.use(stack, request.sceneInMemory->scanner, stop, [&](const app::GivenStack& given) {
            app::RequestedComparison command(request, given, values.given());
            work(command);
        });
        return {};
    } catch (const gpu::Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        return sentenceOf(error);
    }
}

CheckState::CheckState(Editor& editor, LiveProjection& live, app::Backend backend)
    : editor_(editor), live_(live), backend_(backend), viewComparer_(backend), diagnosisComparer_(backend) {
    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &CheckState::requestDiagnosis);
    connect(&editor, &Editor::sceneChanged, this, &CheckState::followScene);
    connect(&editor.gantry(), &Gantry::moved, this, &CheckState::requestPictures);
    connect(&live, &LiveProjection::frameChanged, this, &CheckState::showPinned);
    connect(this, &CheckState::findingsChanged, this, &CheckState::askForLivePicture);
    connect(&watch_, &FileWatch::changed, this, [this] {
        stack_->revision = newGesture();
        watchFiles();
        restart(0);
        Q_EMIT reloaded(tr("Reloaded %1, which changed on disk").arg(QFileInfo(stack_->path).fileName()));
    });
}

gpu::Detector CheckState::detector() const {
    return pictures_ ? pictures_->detector : app::detectorOf(editor_.scene().scanner);
}

void CheckState::setActive(bool active) {
    if (std::exchange(active_, active) == active) return;
    askForLivePicture();
    if (active) {
        stale_ || isDiagnosing() ? restart(0) : requestPictures();
        showPinned();
    } else {
        delay_.stop();
        diagnoser_.cancel();
    }
    setStops();
}

void CheckState::open(TheirStack stack) {
    const StackValues kept = stack_ && stack_->path == stack.path ? values_ : StackValues();
    close();
    values_ = kept;
    stack.revision = newGesture();
    stack_ = std::move(stack);
    watchFiles();
    restart(0);
}

void CheckState::watchFiles() {
    QStringList paths;
    if (!stack_->isExample()) {
        for (const auto& file : app::filesOfStack(stack_->path.toStdString())) paths << toQt(file.string());
        if (paths.empty()) paths << stack_->path;
    }
    // A series may gain a file, which changes only its folder.
    if (app::isSeries(stack_->path.toStdString())) paths << QFileInfo(stack_->path).absolutePath();
    watch_.watch(paths);
}

void CheckState::askForLivePicture() {
    live_.setWanted(this, pinning_ || (active_ && pinned_));
}

bool CheckState::pin() {
    // With nothing to show it, the live picture has not been kept up. It is pinned as soon as it has caught up.
    if (live_.isSettled() && !live_.isCurrent()) {
        pinning_ = true;
        askForLivePicture();
        return true;
    }
    std::optional<Pictures> now = picturesOfFrame(live_);
    if (!now) return false;
    close();
    pinned_ = std::move(now);
    showPinned();
    Q_EMIT findingsChanged();
    return true;
}

void CheckState::close() {
    stack_.reset();
    values_ = {};
    pinned_.reset();
    watch_.watch({});
    undoing_ = false;
    show(nullptr);
    startOver();
    restart(0);
}

std::pair<QString, QString> CheckState::names() const {
    return pinned_ ? std::pair(tr("Now"), tr("Pinned")) : std::pair(tr("Exact"), tr("Yours"));
}

std::size_t CheckState::indexNear(double view) const {
    return std::ranges::min_element(views_, {}, [view](const auto& each) { return std::abs(each.number - view); }) -
           views_.begin();
}

double CheckState::differenceRange() const {
    const double peak = std::max(-pictures_->ourRange.black, pictures_->ourRange.white);
    double range = std::max(pictures_->largestDifference, options_.tolerance * peak);
    if (pictures_->undone && comparison_) {
        range = std::max(
            range, std::min(comparison_->views[indexNear(pictures_->position.view)].found.max, comparison_->peak));
    }
    return range > 0 ? range : 1;
}

void CheckState::setTolerance(double share) {
    if (std::exchange(options_.tolerance, share) != share) restart(editingPauseMs);
}

void CheckState::setAccepted(bool voxels, bool noise) {
    options_.acceptsVoxels = voxels;
    options_.acceptsNoise = noise;
    restart(0);
}

void CheckState::setValues(const StackValues& values) {
    if (std::exchange(values_, values) != values) restart(0);
}

void CheckState::setStops() {
    editor_.gantry().setStops(active_ ? views_ : app::ViewSelection());
}

bool CheckState::canUndo() const {
    return comparison_ && comparison_->mistakes.count() > 0;
}

void CheckState::setUndoing(bool on) {
    undoing_ = on && canUndo();
    requestPictures();
    Q_EMIT findingsChanged();
}

void CheckState::followScene() {
    if (stack_ && !stale_ && (!scene_ || *scene_ != editor_.scene())) restart(editingPauseMs);
}

void CheckState::restart(int delayMs) {
    ++round_;
    delay_.stop();
    diagnoser_.cancel();
    comparison_.reset();
    undoing_ = false;
    progress_ = std::make_shared<std::atomic<double>>(0);
    trouble_.clear();
    notes_.clear();
    scanNotes_.clear();
    views_.clear();
    stale_ = stack_ && !active_;
    if (stack_ && active_) {
        scene_ = std::make_shared<const app::Scene>(editor_.scene());
        stack_->suitViewsTo(scene_->scanner);
        try {
            views_ = stack_->viewsIn(scene_->scanner.trajectory);
            requestPictures();
            delay_.start(delayMs);
        } catch (const app::InputError& error) {
            fail(sentenceOf(error));
        }
    }
    setStops();
    Q_EMIT findingsChanged();
}

void CheckState::fail(const QString& message) {
    trouble_ = message;
    delay_.stop();
    show(nullptr);
    Q_EMIT findingsChanged();
}

void CheckState::show(std::shared_ptr<const Pictures> pictures) {
    pictures_ = std::move(pictures);
    Q_EMIT picturesChanged();
}

void CheckState::requestPictures() {
    if (!active_ || views_.empty() || !trouble_.isEmpty()) return;
    const std::size_t index = indexNear(editor_.gantry().position().view);
    viewer_.submit([this, round = round_, stack = *stack_, values = values_, scene = scene_, index, undone = undoing_,
                    comparison = comparison_](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        std::shared_ptr<const Pictures> pictures;
        QStringList notes;
        const QString trouble =
            viewComparer_.use(stack, values, stack.requestFor(scene), stop, [&](app::RequestedComparison& command) {
                app::ImagePair pair = command.pairOf(index, comparison ? *comparison : app::Comparison(),
                                                     undone ? app::Showing::Undone : app::Showing::AsFound,
                                                     viewComparer_.projector, stop);
                const app::ScanPosition& position = command.views()[index].position;
                pictures = completed({std::move(pair.ours),
                                      std::move(pair.theirs),
                                      {},
                                      {},
                                      {},
                                      0,
                                      app::detectorOf(command.scene().scanner),
                                      position,
                                      app::poseOf(command.scene().scanner, position),
                                      undone},
                                     &Pictures::theirs);
                notes = notesOn(command);
            });
        return [this, round, pictures, trouble, notes] {
            // During a drag, a picture of the scene a moment ago is better than none.
            if (pictures && stack_ && trouble_.isEmpty()) show(pictures);
            if (round != round_) return;
            if (!pictures) fail(trouble);
            if (std::exchange(notes_, notes) != notes) Q_EMIT findingsChanged();
        };
    });
}

void CheckState::requestDiagnosis() {
    diagnoser_.submit([this, round = round_, stack = *stack_, values = values_, scene = scene_, options = options_,
                       progress = progress_](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        const auto report = [&](std::size_t done, std::size_t total) {
            *progress = static_cast<double>(done) / static_cast<double>(total);
        };
        std::shared_ptr<const app::Comparison> comparison;
        QStringList notes;
        app::Request request = stack.requestFor(scene);
        request.note = [&notes](const app::Diagnostic& note) { notes << sentenceOf(note); };
        const QString trouble =
            diagnosisComparer_.use(stack, values, request, stop, [&](app::RequestedComparison& command) {
                notes.clear();  // Those on how the stack is read are shown with the pictures.
                comparison = std::make_shared<const app::Comparison>(
                    command.run(options, diagnosisComparer_.projector, {report, stop}));
            });
        return [this, round, comparison, trouble, notes] {
            if (round != round_) return;
            comparison_ = comparison;
            scanNotes_ = notes;
            if (!comparison) fail(trouble);
            if (comparison && comparison->ownNoise) requestPictures();
            Q_EMIT findingsChanged();
        };
    });
}

void CheckState::showPinned() {
    if (live_.isCurrent() && std::exchange(pinning_, false) && pin()) return;
    std::optional<Pictures> now = pinned_ && active_ ? picturesOfFrame(live_) : std::nullopt;
    if (!now) return;
    const app::Image& pinned = pinned_->ours;
    if (now->ours.columns != pinned.columns || now->ours.rows != pinned.rows) {
        fail(tr("The pinned view has %1 × %2 cells, and the detector now has %3 × %4. Change it back, or pin again.")
                 .arg(pinned.columns)
                 .arg(pinned.rows)
                 .arg(now->ours.columns)
                 .arg(now->ours.rows));
        return;
    }
    now->theirs = pinned;
    trouble_.clear();
    notes_ = {tr("Pinned at %1°.").arg(formatNumber(pinned_->position.angleDeg))};
    show(completed(std::move(*now), &Pictures::ours));
    Q_EMIT findingsChanged();
}

}  // namespace phantomscope::ui
