#include "ui/views/shape_canvas.h"

#include <QGuiApplication>
#include <QWheelEvent>
#include <algorithm>
#include <utility>

#include "app/base/errors.h"
#include "app/scene/transforms.h"
#include "app/shapes/pick.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// A press that moves no further is a click.
constexpr double clickPixels = 3;

}  // namespace

/// A widget of its own, so that the marks are drawn above an OpenGL picture and without redrawing it.
class ShapeCanvas::Overlay final : public QWidget {
public:
    explicit Overlay(ShapeCanvas& canvas) : QWidget(&canvas), canvas_(canvas) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setBackground(canvas_.flat_ ? QBrush(Qt::black) : QGuiApplication::palette().alternateBase());
        canvas_.paintOver(painter);
        canvas_.paintHandles(painter);
    }

private:
    ShapeCanvas& canvas_;
};

ShapeCanvas::ShapeCanvas(const Editing& editing, bool flat)
    : editor_(editing.editor), editing_(editing), flat_(flat), overlay_(new Overlay(*this)) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    connect(&editor_, &Editor::sceneChanged, this, &ShapeCanvas::updateMarks);
    connect(&editor_, &Editor::shapesMoved, this, &ShapeCanvas::updateMarks);
    connect(&editor_.selection(), &Selection::changed, this, &ShapeCanvas::updateMarks);
    connect(&editor_, &Editor::sceneReplaced, this, [this] { press_.reset(); });
}

std::vector<std::size_t> ShapeCanvas::shapesAt(const QPointF& pixel) const {
    return app::shapesAlong(editor_.shapesInView(), rayAt(pixel),
                            clickPixels * mmPerPixelAt(editor_.crosshair().pointMm()));
}

std::vector<std::size_t> ShapeCanvas::shownShapesAt(const QPointF& pixel) const {
    if (!QRectF({}, canvas().size()).contains(pixel)) return {};
    std::vector<std::size_t> hits = shapesAt(pixel);
    std::erase_if(hits, [this](std::size_t shape) {
        return !editor_.selection().shows(shape) || app::isLocked(editor_.shapes()[shape]);
    });
    return hits;
}

std::vector<app::Indices> ShapeCanvas::withGroups(const std::vector<std::size_t>& hits) const {
    std::vector<app::Indices> reached;
    std::vector<app::GroupRun> seen;
    for (const std::size_t shape : hits) {
        for (std::size_t depth = 0; depth < editor_.shapes()[shape].groups.size() && !editor_.selection().isIsolated();
             ++depth) {
            const auto holds = [&](const app::GroupRun& run) {
                return run.depth == depth && shape >= run.first && shape < run.end;
            };
            if (std::ranges::none_of(seen, holds))
                reached.push_back(seen.emplace_back(app::runAround(editor_.shapes(), shape, depth)).indices());
        }
        reached.push_back({shape});
    }
    reached.erase(std::ranges::unique(reached).begin(), reached.end());
    return reached;
}

bool ShapeCanvas::repeatsLastClick(const QPointF& pixel) const {
    return lastClick_ && lengthOf(pixel - *lastClick_) <= 2 * clickPixels;
}

bool ShapeCanvas::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && press_) {
        event->accept();  // No undo or delete in the middle of a drag.
        return true;
    }
    if (event->type() == QEvent::FocusOut || event->type() == QEvent::Hide) cancelPress();
    if (event->type() == QEvent::Leave) hover(std::nullopt);
    return QWidget::event(event);
}

void ShapeCanvas::resizeEvent(QResizeEvent* /*event*/) {
    overlay_->setGeometry(canvas());
    overlay_->raise();
}

void ShapeCanvas::wheelEvent(QWheelEvent* event) {
    if (!press_) zoomBy(std::pow(1.35, event->angleDelta().y() / 120.0), onCanvas(event->position()));
}

void ShapeCanvas::mousePressEvent(QMouseEvent* event) {
    if (press_) return;
    TextField::commitFocused();
    setFocus(Qt::MouseFocusReason);
    press_.emplace(Press{event->button(), onCanvas(event->position()), onCanvas(event->position())});
}

void ShapeCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    // On a shape it is the second of two clicks, which reaches the one behind.
    if (event->button() == Qt::LeftButton && shownShapesAt(onCanvas(event->position())).empty()) fit();
    mousePressEvent(event);
}

void ShapeCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF pixel = onCanvas(event->position());
    if (!press_) {
        hover(pixel);
        return;
    }
    if (!press_->moved) {
        if (lengthOf(pixel - press_->start) <= clickPixels) return;
        beginDrag();
    }
    const QPointF step = pixel - std::exchange(press_->last, pixel);
    if (press_->drag) {
        dragHandle(pixel, event->modifiers());
    } else if (press_->grip) {
        press_->grip->dragTo(pixel);
    } else {
        navigateBy(step, press_->button == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier));
    }
}

void ShapeCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!press_ || event->button() != press_->button) return;
    const Press press = std::move(*press_);
    press_.reset();
    if (press.drag) editor_.document().keepDraft(press.drag->undoText());
    if (press.moved) {
        lastClick_.reset();
    } else if (press.button == Qt::LeftButton) {
        pick(press.start, event->modifiers());
    } else if (press.button == Qt::RightButton) {
        grabShapeAt(press.start);
        editing_.menu->popup(event->globalPosition().toPoint());
    }
    hover(onCanvas(event->position()));
    updateMarks();
}

void ShapeCanvas::hover(const std::optional<QPointF>& pixel) {
    const bool inside = pixel && QRectF({}, canvas().size()).contains(*pixel);
    const std::optional<Handle> handle = inside ? handleAt(handles(), *pixel) : std::nullopt;
    const std::optional<Grip> grip = inside && !handle ? gripAt(*pixel) : std::nullopt;
    const bool changed = inside != pointer_.has_value() || handle.has_value() != hovered_.has_value() ||
                         (handle && !handle->isSameAs(*hovered_));
    pointer_ = inside ? pixel : std::nullopt;
    hovered_ = handle;
    setCursor(handle || grip ? Qt::OpenHandCursor : flat_ && inside ? Qt::CrossCursor : Qt::ArrowCursor);
    setToolTip(handle ? toolTipOf(*handle) : grip ? grip->toolTip : QString());
    pointAt(pointer_);
    if (changed) updateMarks();
}

void ShapeCanvas::pick(const QPointF& pixel, Qt::KeyboardModifiers modifiers) {
    if (!QRectF({}, canvas().size()).contains(pixel)) return;
    const std::vector<app::Indices> hits = withGroups(shownShapesAt(pixel));
    if (hits.empty() && (handleAt(handles(), pixel) || gripAt(pixel))) return;
    clickAt(pixel);
    app::Indices selection = editor_.selection().shapes();
    if (modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
        if (!hits.empty()) {
            const app::Indices before = std::exchange(selection, {});
            if (std::ranges::includes(before, hits.front())) {
                std::ranges::set_difference(before, hits.front(), std::back_inserter(selection));
            } else {
                std::ranges::set_union(before, hits.front(), std::back_inserter(selection));
            }
        }
    } else if (hits.empty()) {
        selection.clear();
    } else {
        const auto now = std::ranges::find(hits, selection);
        const bool deeper = repeatsLastClick(pixel) && now != hits.end() && now + 1 != hits.end();
        selection = deeper ? *(now + 1) : hits.front();
    }
    lastClick_ = pixel;
    editor_.selection().select(std::move(selection));
}

bool ShapeCanvas::grabShapeAt(const QPointF& pixel) {
    const std::vector<std::size_t> hits = shownShapesAt(pixel);
    if (hits.empty()) return false;
    // The selection has the first claim. But a selected body must not hide the inserts in it, unless clicks have
    // just reached it here.
    const app::Shape& front = editor_.shapesInView()[hits.front()];
    const auto claims = [&](std::size_t index) {
        const app::Shape& shape = editor_.shapesInView()[index];
        const bool encloses =
            app::sizeOf(front) < app::sizeOf(shape) / 2 && app::holds(shape, app::vectorOf(front.centerMm));
        return editor_.selection().contains(index) && (!encloses || repeatsLastClick(pixel));
    };
    if (std::ranges::none_of(hits, claims)) {
        clickAt(pixel);
        editor_.selection().select(withGroups({hits.front()}).front());
    }
    return true;
}

void ShapeCanvas::beginDrag() {
    press_->moved = true;
    setCursor(Qt::ClosedHandCursor);
    setToolTip({});
    pointAt(std::nullopt);
    if (press_->button != Qt::LeftButton) return;
    std::optional<Handle> handle = handleAt(handles(), press_->start);
    if (!handle) press_->grip = gripAt(press_->start);
    if (!handle && !press_->grip && flat_ && grabShapeAt(press_->start)) handle = Handle();
    if (handle) press_->drag.emplace(editor_, *this, *handle, press_->start);
}

void ShapeCanvas::dragHandle(const QPointF& pixel, Qt::KeyboardModifiers modifiers) {
    const bool snaps = editing_.snap->isChecked() != modifiers.testFlag(Qt::ShiftModifier);
    const Snap snap = modifiers.testFlag(Qt::ControlModifier) ? Snap::Coarse : snaps ? Snap::Fine : Snap::Off;
    std::optional<HandleDrag::Step> step = press_->drag->stepTo(pixel, snap);
    if (!step) return;
    press_->readout = step->readout;
    try {
        if (!step->edit.isIdleOn(editor_.shapes())) editor_.document().draft(std::move(step->edit));
    } catch (const app::InputError&) {
        press_->readout = tr("That is past the limit");
    }
    updateMarks();
}

void ShapeCanvas::cancelPress() {
    if (!press_) return;
    const Press press = std::move(*press_);
    press_.reset();
    if (press.drag) editor_.document().dropDraft();
    if (press.grip) press.grip->cancel();
    unsetCursor();
    updateMarks();
}

void ShapeCanvas::keyPressEvent(QKeyEvent* event) {
    const QPoint step = arrowOf(*event);
    const int nearer = event->key() == Qt::Key_PageUp ? 1 : event->key() == Qt::Key_PageDown ? -1 : 0;
    const bool shifted = event->modifiers().testFlag(Qt::ShiftModifier);
    const int stride = shifted ? 10 : 1;
    if (event->key() == Qt::Key_Escape) {
        press_ ? cancelPress() : editor_.selection().select({});
    } else if (press_ || (step.isNull() && nearer == 0)) {
        QWidget::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
        navigateBy(-30 * step, shifted);
    } else if (editor_.selection().first()) {
        nudge(gpu::Vec3(step.x(), -step.y(), nearer) * static_cast<double>(stride), event->isAutoRepeat());
    } else {
        stepBy(stride * step);
    }
}

void ShapeCanvas::nudge(const gpu::Vec3& steps, bool repeats) {
    if (!repeats) nudging_ = newGesture();
    // Along the handles' axis that lies most nearly the way of the key.
    const gpu::Vec3 wanted = screenAxes() * steps;
    const std::array<NamedAxis, 3> axes = handleAxes();
    const auto along = [&](const NamedAxis& axis) { return glm::dot(axis.direction, wanted); };
    const NamedAxis& axis = *std::ranges::max_element(axes, {}, [&](const auto& one) { return std::abs(along(one)); });
    const gpu::Vec3 byMm = std::copysign(glm::length(steps) * gridMmAt(pivotOf(editor_)), along(axis)) * axis.direction;
    try {
        editor_.editSelected([&](app::Shape& shape) { app::move(shape, byMm); }, tr("Nudge"), nudging_);
    } catch (const app::InputError&) {
        // It stops at the limit, as a drag does.
    }
}

void ShapeCanvas::paintHandles(QPainter& painter) const {
    const bool dragging = press_ && press_->drag;
    if (!pointer_ && !dragging) return;
    for (const Handle& handle : handles()) {
        const bool lit = dragging ? handle.isSameAs(press_->drag->handle()) : hovered_ && handle.isSameAs(*hovered_);
        if (lit || !dragging) drawHandle(painter, handle, lit);
    }
    if (!dragging || press_->readout.isEmpty()) return;
    const QRectF box = QRectF(painter.fontMetrics().boundingRect(press_->readout)).adjusted(-6, -2, 6, 2);
    const QRectF plate({(canvas().width() - box.width()) / 2, 4}, box.size());
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 190));
    painter.drawRoundedRect(plate, 4, 4);
    painter.setPen(Qt::white);
    painter.drawText(plate, Qt::AlignCenter, press_->readout);
}

}  // namespace phantomscope::ui
