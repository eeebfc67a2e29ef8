#include "ui/render/live_projection.h"

#include <QEvent>
#include <QWidget>

namespace phantomscope::ui {
namespace {

/// The window waits up to twice this long for a frame that it expects within this time.
constexpr double quickMilliseconds = 3;

}  // namespace

LiveProjection::LiveProjection(Editor& editor, app::ChosenProjector projector)
    : editor_(editor), worker_(std::move(projector), [this] {
          QMetaObject::invokeMethod(this, &LiveProjection::takeFrame, Qt::QueuedConnection);
      }) {
    connect(&editor, &Editor::sceneChanged, this, &LiveProjection::requestIfChanged);
    connect(&editor.gantry(), &Gantry::moved, this, &LiveProjection::requestIfChanged);
}

std::vector<double> LiveProjection::read(const gpu::CellBox& box) {
    if (!frame_.images || frame_.coarse || behind_ || box.empty() || box.firstColumn < 0 || box.firstRow < 0 ||
        box.endColumn > frame_.images->detector().columns || box.endRow > frame_.images->detector().rows) {
        return {};
    }
    try {
        return frame_.images->read(box);
    } catch (const gpu::GpuError& error) {
        loseGpu(error);
        return {};
    }
}

void LiveProjection::loseGpu(const gpu::GpuError& error) {
    frame_.images.reset();
    worker_.abandonGpu(error.what());
    submit();
}

void LiveProjection::setWanted(const QObject* by, bool wanted) {
    wanted ? void(wantedBy_.insert(by)) : void(wantedBy_.remove(by));
    if (!wanted || !behind_) return;
    requestIfChanged();
    // The document may have come back to what the frame shows.
    if (isCurrent()) Q_EMIT frameChanged();
}

void LiveProjection::setWantedWhileShown(QWidget* pane) {
    pane->installEventFilter(this);
    connect(pane, &QObject::destroyed, this, [this](const QObject* gone) { wantedBy_.remove(gone); });
}

bool LiveProjection::eventFilter(QObject* pane, QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) setWanted(pane, event->type() == QEvent::Show);
    return false;
}

void LiveProjection::requestIfChanged() {
    behind_ = wantedBy_.empty() && frame_.request != 0;
    if (behind_) return;
    const app::Scene& scene = editor_.scene();
    const RenderRequest before = request_;
    request_.scene.model = editor_.model();
    // The picture holds line integrals, and the view turns them into transmission.
    request_.scene.exposure = scene.exposure.isRandom() ? app::exposureOf(scene) : gpu::Exposure{};
    request_.scene.spotMm = app::focalSpotOf(scene.scanner);
    request_.position = editor_.gantry().position();
    request_.pose = app::truePoseOf(scene.scanner, request_.position);
    request_.detector = app::detectorOf(scene.scanner);
    // A new name, say, must not throw away a picture that took long to make.
    if (request_ != before) submit();
}

void LiveProjection::submit() {
    ++request_.number;
    worker_.submit(request_);
    if (!frame_.images || frame_.coarse || frame_.milliseconds > quickMilliseconds) return;
    // Qt delivers this before it repaints. The edit and its picture then share one repaint, and the picture does not
    // wait behind a repaint that shows the old one.
    const auto await = [this, number = request_.number] {
        if (number != request_.number || number == frame_.request) return;
        worker_.awaitFrame(RenderWorker::Milliseconds(2 * quickMilliseconds));
        takeFrame();
    };
    QMetaObject::invokeMethod(this, await, Qt::QueuedConnection);
}

void LiveProjection::takeFrame() {
    if (worker_.exchange(frame_)) Q_EMIT frameChanged();
}

}  // namespace phantomscope::ui
