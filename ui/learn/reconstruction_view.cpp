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

constexpr int side = app::reconstructedSliceSide;
constexpr double gap = 14;
/// The least room for the profiles, in lines of text.
constexpr double plotLines = 7;

QString titleOfAxis(int axis) {
    return ReconstructionView::tr("%1 (mm)").arg(worldAxes()[axis].name);
}

QPointF placeOf(const app::SliceGrid& grid, const QPoint& pixel) {
    return {grid.leftMm + (pixel.x() + 0.5) * grid.pixelMm, grid.topMm - (pixel.y() + 0.5) * grid.pixelMm};
}

}  // namespace

ReconstructionView::ReconstructionView(const ReconstructionState& state) : state_(state) {
    setAccessibleName(tr("Truth, reconstruction and difference"));
    setMinimumSize(30 * fontMetrics().height(), 8 * fontMetrics().height());
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    for (const auto signal : {&ReconstructionState::sliceChanged, &ReconstructionState::choicesChanged})
        connect(&state, signal, this, qOverload<>(&QWidget::update));
}

std::vector<Panel> ReconstructionView::panels() const {
    const BuiltSlice* slice = state_.slice();
    if (slice == nullptr) throw app::InputError("there is no reconstruction to show");
    const app::SliceGrid& grid = slice->grid;
    const std::array titles{tr("Truth"), slice->difference.empty() ? tr("Backprojection") : tr("Reconstruction"),
                            tr("Difference")};
    const std::array<ColourScale, 3> scales = state_.scales();
    std::vector<Panel> made;
    for (const std::vector<float>* values : {&slice->truth, &slice->result, &slice->difference}) {
        if (values->empty()) continue;
        const QImage picture = scales.at(made.size()).paint(*values, side);
        made.push_back({titles.at(made.size()), titleOfAxis(grid.plane.across()), titleOfAxis(grid.plane.up()),
                        grid.leftMm, -grid.leftMm, -grid.topMm, grid.topMm, 1, fixedPicture(picture),
                        scales.at(made.size())});
    }
    return made;
}

Figure ReconstructionView::figure() const {
    Figure figure = figureOfPanels(tr("Reconstruction"), "reconstruction", [this] {
        if (state_.slice() != nullptr && state_.slice()->coarse)
            throw app::InputError("the exact picture is not there yet");
        return panels();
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

std::array<QRectF, 3> ReconstructionView::frames() const {
    const double line = fontMetrics().height();
    const double left = plotMargins(fontMetrics()).left();
    const double length = std::floor(std::max(
        std::min((width() - left - gap - 2 * barRoom()) / 3, height() - plotMargins(fontMetrics()).bottom() - line - 4),
        1.0));
    const double spare = std::floor((width() - left - gap - 2 * barRoom() - 3 * length) / 2);
    const double below = height() - plotMargins(fontMetrics()).bottom() - line - 4 - length;
    const QRectF first(left + spare, line + 4 + (below < plotLines * line ? std::floor(below / 2) : 0), length, length);
    return {first, first.translated(length + gap, 0), first.translated(2 * length + gap + barRoom(), 0)};
}

Plot ReconstructionView::profiles() const {
    const BuiltSlice& slice = *state_.slice();
    const app::SliceGrid& grid = slice.grid;
    const bool level = grid.plane.normal == 2;
    const QPoint through = pixel_.value_or(QPoint(side / 2, side / 2));
    const QPointF throughMm = placeOf(grid, through);
    Plot plot{grid.leftMm, -grid.leftMm,
              tr("%1, at %2 = %3 mm")
                  .arg(titleOfAxis(level ? 0 : 2), worldAxes()[level ? 1 : grid.plane.across()].name,
                       formatNumber(level ? throughMm.y() : throughMm.x(), 3)),
              state_.scales()[1].title};
    const auto add = [&](const std::vector<float>& values, const QColor& colour, const QString& name) {
        Curve& curve = plot.curves.emplace_back(Curve{{}, colour, name});
        for (int step = 0; step < side; ++step) {
            const QPoint pixel = level ? QPoint(step, through.y()) : QPoint(through.x(), side - 1 - step);
            curve.samples << QPointF(grid.leftMm + (step + 0.5) * grid.pixelMm, values[pixel.y() * side + pixel.x()]);
        }
    };
    if (!slice.difference.empty()) add(slice.truth, selectionColour.darker(120), tr("Truth"));
    add(slice.result, QGuiApplication::palette().color(QPalette::Link), tr("Reconstruction"));
    if (pixel_) plot.cursor = level ? throughMm.x() : throughMm.y();
    return plot;
}

void ReconstructionView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (state_.slice() == nullptr) {
        drawNotice(painter, rect(), state_.trouble().isEmpty() ? tr("Reconstructing…") : state_.trouble());
        return;
    }
    const QPalette colours = QGuiApplication::palette();
    const double line = fontMetrics().height();
    const std::array<QRectF, 3> all = frames();
    const std::vector<Panel> made = panels();
    for (std::size_t index = 0; index < made.size(); ++index) {
        const Panel& panel = made[index];
        const QRectF& frame = all.at(index);
        const QSize pixels = (frame.size() * devicePixelRatioF()).toSize();
        painter.drawImage(
            frame, panel.picture({}, panel.scale, {}).scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        painter.setPen(colours.color(QPalette::Dark));
        painter.drawRect(frame.adjusted(-1, -1, 0, 0));
        painter.setPen(colours.color(QPalette::Text));
        painter.drawText(QRectF(frame.left(), frame.top() - line - 4, frame.width(), line),
                         Qt::AlignCenter | Qt::TextDontClip, panel.title);
        painter.setPen(colours.color(QPalette::PlaceholderText));
        const Axis across{panel.leftMm, panel.rightMm, frame.left(), frame.right()};
        // Without the ends, whose numbers would meet the next picture's.
        const Axis inner{0.9 * panel.leftMm, 0.9 * panel.rightMm, across.pixelOf(0.9 * panel.leftMm),
                         across.pixelOf(0.9 * panel.rightMm)};
        if (index == 0) {
            drawAxes(painter, frame, inner, {panel.bottomMm, panel.topMm, frame.bottom(), frame.top()},
                     panel.acrossTitle, panel.upTitle);
        } else {
            drawAxis(painter, inner, frame, Qt::BottomEdge);
            drawColourBar(painter, frame, panel.scale, barRoom());
        }
        drawMarks(painter, frame, index < 2);
    }
    if (made.size() < all.size()) {
        painter.setPen(colours.color(QPalette::PlaceholderText));
        painter.drawText(all[2].adjusted(0, 0, barRoom() - 10, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("Without a filter the result is not a density, so it cannot be compared with the truth."));
    }
    const QMargins margins = plotMargins(fontMetrics());
    const QRectF below(QPointF(all[0].left(), all[0].bottom() + margins.bottom() + line / 2),
                       QPointF(all[2].right(), height() - margins.bottom()));
    if (height() - all[0].bottom() - margins.bottom() >= plotLines * line)
        drawPlot(painter, below, profiles(), colours);
}

void ReconstructionView::drawMarks(QPainter& painter, const QRectF& frame, bool field) const {
    const BuiltSlice& slice = *state_.slice();
    painter.save();
    painter.setClipRect(frame);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    if (field && slice.grid.plane.normal == 2) {
        const double radius = slice.fieldRadiusMm / slice.grid.topMm * frame.width() / 2;
        painter.setPen(QPen(detectorColour, 1, Qt::DashLine));
        painter.drawEllipse(frame.center(), radius, radius);
    }
    painter.setPen(QPen(QGuiApplication::palette().color(QPalette::Link), 1.5));
    if (pixel_) painter.drawEllipse(frame.topLeft() + (*pixel_ + QPointF(0.5, 0.5)) * frame.width() / side, 4, 4);
    painter.restore();
}

QString ReconstructionView::probe() const {
    const BuiltSlice* slice = state_.slice();
    if (!pixel_ || slice == nullptr) return {};
    const QPointF mm = placeOf(slice->grid, *pixel_);
    const int index = pixel_->y() * side + pixel_->x();
    return tr("%1, truly %2, at %3, %4 mm")
        .arg(formatNumber(slice->result[index], 4), formatNumber(slice->truth[index], 4), formatNumber(mm.x(), 3),
             formatNumber(mm.y(), 3));
}

void ReconstructionView::mouseMoveEvent(QMouseEvent* event) {
    pixel_.reset();
    for (const QRectF& frame : frames()) {
        const QPointF place = (event->position() - frame.topLeft()) / frame.width() * side;
        const QPoint pixel(qFloor(place.x()), qFloor(place.y()));
        if (QRect(0, 0, side, side).contains(pixel)) pixel_ = pixel;
    }
    update();
    Q_EMIT probeChanged();
}

void ReconstructionView::leaveEvent(QEvent* /*event*/) {
    pixel_.reset();
    update();
    Q_EMIT probeChanged();
}

}  // namespace phantomscope::ui
