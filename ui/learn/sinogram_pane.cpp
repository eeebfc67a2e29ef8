#include "ui/learn/sinogram_pane.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/io/images/metadata.h"
#include "app/scan/forward_model.h"
#include "app/shapes/pick.h"
#include "ui/learn/ray_pane.h"
#include "ui/views/marks.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

constexpr std::size_t mostTraces = 12;
constexpr std::size_t mostTracePoints = 480;

}  // namespace

SinogramPane::SinogramPane(Editor& editor, ViewState& state, app::Backend backend)
    : editor_(editor), state_(state), projector_({backend}) {
    setAccessibleName(tr("Sinogram"));
    setMinimumSize(320, 8 * fontMetrics().height());
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    NumberField* row = makeCellField(state, Qt::Vertical, false, this);
    row->setObjectName("sinogram row");
    QLabel* advice = makeMutedLabel(tr("Drag to turn the gantry. Select a shape for its trace."));
    advice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* fields = new QHBoxLayout(tools_);
    fields->setContentsMargins({});
    fields->addWidget(row);
    fields->addWidget(advice, 1);

    connect(this, &WatchedPane::shownChanged, this, &SinogramPane::request);
    connect(&editor, &Editor::sceneChanged, this, &SinogramPane::request);
    connect(&state, &ViewState::cursorChanged, this, &SinogramPane::request);
    connect(&state, &ViewState::cellChosen, this, &SinogramPane::request);
    connect(&editor.gantry(), &Gantry::moved, this, qOverload<>(&QWidget::update));
    connect(&editor.selection(), &Selection::changed, this, &SinogramPane::retrace);
    connect(&editor, &Editor::sceneReplaced, this, [this] {
        if (shown_ && shown_->request != asked_) shown_.reset();
    });
    connect(&state, &ViewState::lookChanged, this, [this] {
        picture_ = {};
        update();
    });
    connect(&worker_, &LatestJobWorker::failed, this, [this](const QString& message) {
        failure_ = message;
        shown_.reset();
        update();
    });
}

void SinogramPane::request() {
    if (!isShown()) {
        if (!worker_.isIdle() && std::exchange(asked_, {}).model) worker_.cancel();
        return;
    }
    update();
    Request wanted{editor_.model(), editor_.scene().scanner, app::exposureOf(editor_.scene()), state_.chosenCell().y()};
    if (wanted == asked_) return;
    asked_ = std::move(wanted);
    retrace();
    worker_.submit([this, request = asked_](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        auto result = std::make_shared<Result>(Result{request, app::sinogramAxisOf(request.scanner.trajectory)});
        result->values = projector_.run([&](gpu::Projector& projector) {
            return app::sinogramOf(request.model, request.scanner, request.exposure, result->axis, request.row,
                                   projector, stop);
        });
        const double least = std::ranges::min(result->values);
        const double dead = app::valueOfDeadCells(request.exposure).value_or(HUGE_VAL);
        result->range = {least, least};
        for (const double value : result->values)
            result->range.white = std::max(result->range.white, value < dead ? value : least);
        return [this, result] {
            shown_ = result;
            picture_ = {};
            failure_.clear();
            retrace();
        };
    });
}

void SinogramPane::retrace() {
    traces_.clear();
    update();
    if (!shown_ || editor_.selection().shapes().size() > mostTraces) return;
    const app::Scanner& scanner = shown_->request.scanner;
    const gpu::Detector detector = app::detectorOf(scanner);
    const double rowMm = app::centerOfCell(detector, 0, shown_->request.row)[1];
    const app::ViewSelection& slots = shown_->axis.slots;
    const std::size_t points = std::min(slots.size(), mostTracePoints);
    for (const std::size_t index : editor_.selection().shapes()) {
        auto& trace = traces_.emplace_back();
        for (std::size_t point = 0; point < points; ++point) {
            const app::ScanPosition& position =
                slots[point * (slots.size() - 1) / std::max<std::size_t>(points - 1, 1)].position;
            const app::Shapes one = app::shapesInView({editor_.shapes()[index]}, scanner.trajectory, position.view);
            const gpu::Pose pose = app::poseOf(scanner, position);
            const auto shadow = app::shadowOf(pose, detector, app::vectorOf(one.front().centerMm));
            if (!shadow || std::abs((*shadow)[0]) > 100 * detector.widthMm()) continue;
            const app::Ray ray = app::rayThrough(pose, detector, {(*shadow)[0], rowMm});
            trace.push_back({position.angleDeg, (*shadow)[0], !app::shapesAlong(one, ray, 0).empty()});
        }
    }
}

QRectF SinogramPane::frame() const {
    return rect() - plotMargins(fontMetrics());
}

Axis SinogramPane::angleAxis() const {
    return {shown_->axis.firstDeg, shown_->axis.endDeg, frame().left(), frame().right()};
}

Axis SinogramPane::acrossAxis() const {
    const double halfMm = app::detectorOf(shown_->request.scanner).widthMm() / 2;
    return {-halfMm, halfMm, frame().bottom(), frame().top()};
}

QPointF SinogramPane::pixelOf(double angleDeg, double acrossMm) const {
    return {angleAxis().pixelOf(angleDeg), acrossAxis().pixelOf(acrossMm)};
}

double SinogramPane::cursorDeg() const {
    const double angleDeg = editor_.gantry().position().angleDeg;
    const app::SinogramAxis& axis = shown_->axis;
    if (angleDeg >= axis.firstDeg && angleDeg <= axis.endDeg) return angleDeg;
    return angleDeg - 360 * std::floor((angleDeg - axis.firstDeg) / 360);
}

ColourScale SinogramPane::colourScale() const {
    ColourScale scale = state_.colourScale();
    const auto [least, most] = std::minmax(
        {std::min(state_.shown(shown_->range.black), 1e30), std::min(state_.shown(shown_->range.white), 1e30)});
    scale.window = state_.look().manualWindow.value_or(app::automaticWindow(least, most));
    if (state_.look().quantity == app::Quantity::LineIntegral) scale.title = tr("Line integral");
    return scale;
}

QImage SinogramPane::paintValues() const {
    std::vector<float> values(shown_->values.size());
    std::ranges::transform(shown_->values, values.begin(),
                           [&](double value) { return static_cast<float>(std::min(state_.shown(value), 1e30)); });
    return colourScale().paint(values, static_cast<int>(shown_->axis.slots.size()));
}

Figure SinogramPane::figure() const {
    Figure figure = figureOfPanels(tr("Sinogram"), "sinogram", [this] {
        if (!shown_) throw app::InputError("the sinogram is not there yet");
        return std::vector{Panel{tr("Sinogram of row %1").arg(shown_->request.row), tr("Angle (°)"), tr("u (mm)"),
                                 shown_->axis.firstDeg, shown_->axis.endDeg, acrossAxis().firstValue,
                                 acrossAxis().lastValue, 1.8, fixedPicture(paintValues()), colourScale(), false}};
    });
    figure.metadata = [this] { return app::Metadata(editor_.scene(), "sinogram").ofRow(asked_.row); };
    return figure;
}

void SinogramPane::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF area = frame();
    painter.setPen(palette().color(QPalette::Dark));
    painter.setBrush(Qt::black);
    painter.drawRect(area.adjusted(-1, -1, 0, 0));
    if (!shown_) {
        drawNotice(painter, area, failure_.isEmpty() ? tr("Projecting the row…") : failure_);
        return;
    }
    const QSize pixels = (area.size() * devicePixelRatioF()).toSize();
    if (picture_.size() != pixels) {
        // Views that are wide on the screen stay the steps that they are.
        const QImage whole = paintValues();
        picture_ = whole.scaled(whole.size().boundedTo(pixels), Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                       .scaled(pixels);
    }
    painter.drawImage(area, picture_);
    painter.setPen(QGuiApplication::palette().color(QPalette::PlaceholderText));
    drawAxes(painter, area, angleAxis(), acrossAxis(), tr("Angle (°)"), tr("Across, u (mm)"));
    drawColourBar(painter, area, colourScale());

    painter.setClipRect(area);
    painter.setRenderHint(QPainter::Antialiasing);
    drawTraces(painter);
    const QPointF cursor = pixelOf(cursorDeg(), state_.millimetresOf(state_.cursor()).x());
    const double x = std::clamp(cursor.x(), area.left() + 1, area.right() + 2);
    painter.setPen(QPen(QGuiApplication::palette().color(QPalette::Link), hasFocus() ? 2.5 : 1.5));
    painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
    painter.setPen(QPen(rayColour, 2));
    if (state_.cursor().y() == shown_->request.row) painter.drawEllipse(QPointF(x, cursor.y()), 3, 3);
    if (shown_->range == app::GreyWindow{0, 0}) drawNotice(painter, area, tr("No shadow falls on this row."));
}

void SinogramPane::drawTraces(QPainter& painter) const {
    for (const std::vector<TracePoint>& trace : traces_) {
        QPolygonF run;
        for (std::size_t index = 0; index < trace.size(); ++index) {
            run << pixelOf(trace[index].angleDeg, trace[index].acrossMm);
            const bool last = index + 1 == trace.size();
            if (!last && trace[index + 1].inRow == trace[index].inRow && run.size() < 60) continue;
            painter.setPen(QPen(selectionColour, 1.5, trace[index].inRow ? Qt::SolidLine : Qt::DotLine));
            painter.drawPolyline(std::exchange(run, {run.back()}));
        }
    }
}

void SinogramPane::turnTo(const app::SelectedView& view) {
    // The picture may still be that of a scan with other views.
    if (shown_->request.scanner.trajectory == editor_.scene().scanner.trajectory) editor_.gantry().setView(view.number);
}

void SinogramPane::mouseMoveEvent(QMouseEvent* event) {
    if (!shown_ || !event->buttons().testFlag(Qt::LeftButton)) return;
    turnTo(shown_->axis.viewAt(angleAxis().valueAt(event->position().x())));
    const double share = (frame().bottom() - event->position().y()) / frame().height();
    if (share >= 0 && share <= 1)
        state_.chooseCell({static_cast<int>(share * state_.detector().columns), state_.chosenCell().y()});
}

void SinogramPane::keyPressEvent(QKeyEvent* event) {
    const QPoint arrow = arrowOf(*event);
    if (!shown_ || arrow.isNull()) {
        QWidget::keyPressEvent(event);
        return;
    }
    state_.chooseCell(state_.chosenCell() - QPoint(arrow.y(), 0));
    const app::ViewSelection& slots = shown_->axis.slots;
    const app::SelectedView* here = &shown_->axis.viewAt(cursorDeg());
    for (auto slot = here - slots.data(); arrow.x() != 0 && slot >= 0 && slot < std::ssize(slots); slot += arrow.x()) {
        if (slots[slot].number == here->number) continue;
        turnTo(slots[slot]);
        return;
    }
}

}  // namespace phantomscope::ui
