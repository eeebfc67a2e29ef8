#include "ui/learn/reconstruction_view.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/io/images/metadata.h"
#include "ui/views/marks.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

constexpr double gap = 14;
/// The room for the profiles, in lines of text.
constexpr double plotLines = 7;
constexpr int mostPixelsASide = 2048;

QString titleOfAxis(int axis) {
    return ReconstructionView::tr("%1 (mm)").arg(worldAxes()[axis].name);
}

QPointF placeOf(const app::SliceGrid& grid, const QPoint& pixel) {
    return {grid.leftMm + (pixel.x() + 0.5) * grid.pixelMm, grid.topMm - (pixel.y() + 0.5) * grid.pixelMm};
}

}  // namespace

ReconstructionView::ReconstructionView(ReconstructionState& state) : state_(state) {
    setAccessibleName(tr("Truth, reconstruction and difference"));
    setMinimumSize(14 * fontMetrics().height(), 5 * fontMetrics().height());
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    connect(&state, &ReconstructionState::sliceChanged, this, qOverload<>(&QWidget::update));
    connect(&state.editor(), &Editor::sceneChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &ReconstructionState::choicesChanged, this, &ReconstructionView::suitPixels);
}

std::vector<Panel> ReconstructionView::panels() const {
    const BuiltSlice* slice = state_.slice();
    if (slice == nullptr) throw app::InputError("there is no reconstruction to show");
    const app::SliceGrid& grid = slice->grid;
    const std::array titles{tr("Truth"), slice->difference.empty() ? tr("Backprojection") : tr("Reconstruction"),
                            tr("Difference")};
    const std::array values{&slice->truth, &slice->result, &slice->difference};
    const std::array shown{SliceShown::Truth, SliceShown::Result, SliceShown::Difference};
    const std::array<ColourScale, 3> scales = state_.scales();
    std::vector<Panel> made;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const SliceShown chosen = state_.choices().shown;
        if (values.at(index)->empty() || (chosen != SliceShown::Together && chosen != shown.at(index))) continue;
        made.push_back({titles.at(index), titleOfAxis(grid.plane.across()), titleOfAxis(grid.plane.up()), grid.leftMm,
                        grid.leftMm + grid.columns * grid.pixelMm, grid.topMm - grid.rows * grid.pixelMm, grid.topMm,
                        static_cast<double>(grid.columns) / grid.rows,
                        fixedPicture(scales.at(index).paint(*values.at(index), grid.columns)), scales.at(index)});
    }
    return made;
}

Figure ReconstructionView::figure() const {
    Figure figure = figureOfPanels(tr("Reconstruction"), "reconstruction", [this] {
        if (state_.slice() != nullptr && state_.slice()->coarse)
            throw app::InputError("the exact picture is not there yet");
        std::vector<Panel> made = panels();
        if (made.empty()) throw app::InputError("without a filter there is no difference to show");
        return made;
    });
    figure.metadata = [this] {
        if (state_.slice() == nullptr) throw app::InputError("there is no reconstruction to show");
        const app::SliceGrid& grid = state_.slice()->grid;
        return app::Metadata(state_.editor().scene(), "reconstruction")
            .ofSlice("xyz"[grid.plane.normal], grid.plane.placeMm, grid.pixelMm);
    };
    return figure;
}

double ReconstructionView::barRoom() const {
    return 3 * fontMetrics().height() + fontMetrics().horizontalAdvance("−0.00") + 6;
}

std::vector<QRectF> ReconstructionView::frames() const {
    const double line = fontMetrics().height();
    const double left = plotMargins(fontMetrics()).left();
    const double room = std::max(height() - plotMargins(fontMetrics()).bottom() - line - 4, 1.0);
    if (state_.choices().shown != SliceShown::Together)
        return {QRectF(left, line + 4, std::floor(std::max(width() - left - barRoom(), 1.0)), room)};
    const double length = std::floor(std::clamp((width() - left - gap - 2 * barRoom()) / 3, 1.0, room));
    const double spare = std::floor((width() - left - gap - 2 * barRoom() - 3 * length) / 2);
    const double below = room - length;
    const QRectF first(left + spare, line + 4 + (below < plotLines * line ? std::floor(below / 2) : 0), length, length);
    return {first, first.translated(length + gap, 0), first.translated(2 * length + gap + barRoom(), 0)};
}

void ReconstructionView::suitPixels() {
    SliceSight sight = state_.sight();
    sight.pixels = (frames().front().size() * devicePixelRatioF()).toSize();
    // A very small frame still gets enough for its figures, and a very large one no more than a volume may have.
    const int shorter = std::max(std::min(sight.pixels.width(), sight.pixels.height()), 1);
    if (shorter < app::reconstructedSliceSide)
        sight.pixels *= static_cast<double>(app::reconstructedSliceSide) / shorter;
    if (std::max(sight.pixels.width(), sight.pixels.height()) > mostPixelsASide)
        sight.pixels.scale(mostPixelsASide, mostPixelsASide, Qt::KeepAspectRatio);
    sight.pixels = sight.pixels.expandedTo({1, 1});
    state_.look(sight);
    update();
}

QTransform ReconstructionView::mapInto(const QRectF& frame) const {
    const SliceSight& sight = state_.sight();
    const double perMm = sight.zoom * std::min(frame.width(), frame.height()) / state_.slice()->spanMm;
    return {perMm,
            0,
            0,
            -perMm,
            frame.center().x() - perMm * sight.centerMm.x(),
            frame.center().y() + perMm * sight.centerMm.y()};
}

std::pair<QRectF, QTransform> ReconstructionView::mainFrame() const {
    const QRectF frame = frames().at(frames().size() / 2);
    return {frame, mapInto(frame)};
}

QPoint ReconstructionView::probedPixel() const {
    const app::SliceGrid& grid = state_.slice()->grid;
    const QPointF mm = pointerMm_.value_or(state_.sight().centerMm);
    return {static_cast<int>(std::clamp((mm.x() - grid.leftMm) / grid.pixelMm, 0.0, grid.columns - 1.0)),
            static_cast<int>(std::clamp((grid.topMm - mm.y()) / grid.pixelMm, 0.0, grid.rows - 1.0))};
}

Plot ReconstructionView::profiles() const {
    const BuiltSlice& slice = *state_.slice();
    const app::SliceGrid& grid = slice.grid;
    const bool level = grid.plane.normal == 2;
    const QPoint through = probedPixel();
    const QPointF throughMm = placeOf(grid, through);
    const int count = level ? grid.columns : grid.rows;
    const double firstMm = level ? grid.leftMm : grid.topMm - count * grid.pixelMm;
    Plot plot{firstMm, firstMm + count * grid.pixelMm,
              tr("%1, at %2 = %3 mm")
                  .arg(titleOfAxis(level ? 0 : 2), worldAxes()[level ? 1 : grid.plane.across()].name,
                       formatNumber(level ? throughMm.y() : throughMm.x(), 3)),
              state_.scales()[1].title};
    const bool inHu = state_.scales()[1].inHu;
    const auto add = [&](const std::vector<float>& values, const QColor& colour, const QString& name) {
        Curve& curve = plot.curves.emplace_back(Curve{{}, colour, name});
        for (int step = 0; step < count; ++step) {
            const QPoint pixel = level ? QPoint(step, through.y()) : QPoint(through.x(), count - 1 - step);
            const double value = values[pixel.y() * grid.columns + pixel.x()];
            curve.samples << QPointF(firstMm + (step + 0.5) * grid.pixelMm, inHu ? app::huOf(value) : value);
        }
    };
    if (!slice.difference.empty()) add(slice.truth, selectionColour.darker(120), tr("Truth"));
    add(slice.result, QGuiApplication::palette().color(QPalette::Link), tr("Reconstruction"));
    if (pointerMm_) plot.cursor = level ? throughMm.x() : throughMm.y();
    return plot;
}

void ReconstructionView::drawPanel(QPainter& painter, const Panel& panel, const QRectF& frame, bool isFirst) const {
    const QPalette colours = QGuiApplication::palette();
    const BuiltSlice& slice = *state_.slice();
    const QTransform map = mapInto(frame);
    const QRectF seenMm = map.inverted().mapRect(frame);
    painter.save();
    painter.setClipRect(frame);
    painter.fillRect(frame, colours.color(QPalette::Mid));
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(map.mapRect(QRectF(QPointF(panel.leftMm, panel.bottomMm), QPointF(panel.rightMm, panel.topMm))),
                      panel.picture({}, panel.scale, {}));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(detectorColour, 1, Qt::DashLine));
    // Far into a zoom, the dashes of the whole circle would take long.
    if (const double radius = slice.fieldRadiusMm * map.m11(); slice.grid.plane.normal == 2 && radius < 1e4)
        painter.drawEllipse(map.map(QPointF()), radius, radius);
    painter.setPen(QPen(colours.color(QPalette::Link), 1.5));
    if (pointerMm_) painter.drawEllipse(map.map(*pointerMm_), 4, 4);
    painter.restore();

    const double line = fontMetrics().height();
    painter.setPen(colours.color(QPalette::Dark));
    painter.drawRect(frame.adjusted(-1, -1, 0, 0));
    painter.setPen(colours.color(QPalette::Text));
    painter.drawText(QRectF(frame.left(), frame.top() - line - 4, frame.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip, panel.title);
    painter.setPen(colours.color(QPalette::PlaceholderText));
    // Without the ends, whose numbers would meet the next picture's.
    const Axis inner{seenMm.left() + seenMm.width() / 20, seenMm.right() - seenMm.width() / 20,
                     frame.left() + frame.width() / 20, frame.right() - frame.width() / 20};
    if (isFirst) {
        drawAxes(painter, frame, inner, {seenMm.top(), seenMm.bottom(), frame.bottom(), frame.top()}, panel.acrossTitle,
                 panel.upTitle);
    } else {
        drawAxis(painter, inner, frame, Qt::BottomEdge);
    }
    if (!isFirst || state_.choices().shown != SliceShown::Together)
        drawColourBar(painter, frame, panel.scale, barRoom());
}

void ReconstructionView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (state_.slice() == nullptr) {
        drawNotice(painter, rect(), state_.trouble().isEmpty() ? tr("Reconstructing…") : state_.trouble());
        return;
    }
    const QPalette colours = QGuiApplication::palette();
    const double line = fontMetrics().height();
    const std::vector<QRectF> all = frames();
    const std::vector<Panel> made = panels();
    for (std::size_t index = 0; index < made.size(); ++index)
        drawPanel(painter, made[index], all.at(index), index == 0);
    if (made.size() < all.size()) {
        painter.setPen(colours.color(QPalette::PlaceholderText));
        painter.drawText(all.back().adjusted(0, 0, barRoom() - 10, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("Without a filter the result is not a density, so it cannot be compared with the truth."));
    }
    const QMargins margins = plotMargins(fontMetrics());
    const QRectF below(QPointF(all.front().left(), all.front().bottom() + margins.bottom() + line / 2),
                       QPointF(all.back().right(), height() - margins.bottom()));
    if (height() - all.front().bottom() - margins.bottom() >= plotLines * line)
        drawPlot(painter, below, profiles(), colours);
}

QString ReconstructionView::probe() const {
    const BuiltSlice* slice = state_.slice();
    if (!pointerMm_ || slice == nullptr) return {};
    const QPoint pixel = probedPixel();
    const QPointF mm = placeOf(slice->grid, pixel);
    const int index = pixel.y() * slice->grid.columns + pixel.x();
    const auto textOf = [&](double value) {
        return state_.scales()[1].inHu ? formatHu(app::huOf(value)) : formatNumber(value, 4);
    };
    return tr("%1, truly %2, at %3, %4 mm")
        .arg(textOf(slice->result[index]), textOf(slice->truth[index]), formatNumber(mm.x(), 4),
             formatNumber(mm.y(), 4));
}

void ReconstructionView::zoomBy(double factor) {
    SliceSight sight = state_.sight();
    const double zoom = std::clamp(sight.zoom * factor, 0.25, 256.0);
    const QPointF fixedMm = pointerMm_.value_or(sight.centerMm);
    sight.centerMm = fixedMm + (sight.centerMm - fixedMm) * sight.zoom / zoom;
    sight.zoom = zoom;
    state_.look(sight);
}

void ReconstructionView::fit() {
    state_.look({state_.sight().pixels});
}

void ReconstructionView::panBy(const QPointF& pixels) {
    if (state_.slice() == nullptr) return;
    SliceSight sight = state_.sight();
    sight.centerMm -= QPointF(pixels.x(), -pixels.y()) / mapInto(frames().front()).m11();
    state_.look(sight);
}

void ReconstructionView::pointAt(const QPointF& pixel) {
    pointerMm_.reset();
    for (const QRectF& frame : frames()) {
        if (state_.slice() != nullptr && frame.contains(pixel)) pointerMm_ = mapInto(frame).inverted().map(pixel);
    }
    lastPixel_ = pixel;
    update();
    Q_EMIT probeChanged();
}

void ReconstructionView::resizeEvent(QResizeEvent* /*event*/) {
    suitPixels();
}

void ReconstructionView::mousePressEvent(QMouseEvent* event) {
    pointAt(event->position());
}

void ReconstructionView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton) panBy(event->position() - lastPixel_);
    pointAt(event->position());
}

void ReconstructionView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    fit();
}

void ReconstructionView::wheelEvent(QWheelEvent* event) {
    pointAt(event->position());
    zoomBy(std::pow(1.25, event->angleDelta().y() / 120.0));
}

void ReconstructionView::keyPressEvent(QKeyEvent* event) {
    if (arrowOf(*event).isNull()) return QWidget::keyPressEvent(event);
    panBy(-2 * fontMetrics().height() * arrowOf(*event));
}

void ReconstructionView::leaveEvent(QEvent* /*event*/) {
    pointAt({-1, -1});
}

}  // namespace phantomscope::ui
