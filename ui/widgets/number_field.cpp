#include "ui/widgets/number_field.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "app/base/arithmetic.h"
#include "app/base/errors.h"
#include "ui/widgets/viewpoint.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr double pixelsPerStep = 3;
constexpr int labelInset = 6;
constexpr int frameRoom = 13;

}  // namespace

NumberField::NumberField(Options options) : options_(std::move(options)) {
    // A press may begin a drag, so a click takes the focus only on release.
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::SizeHorCursor);
    setAlignment(Qt::AlignRight);
    suitFont();
    connect(this, &TextField::typed, this, &NumberField::parse);
    setValue(0);
}

void NumberField::setValue(double value) {
    value_ = value;
    // Fewer digits are honest, where a clipped number is not.
    const int room = width() - textMargins().left() - textMargins().right() - frameRoom;
    const Fit wanted{value, room, hasFocus() ? 15 : 6};
    // Each edit sets every field, and measuring their texts would be most of its time.
    if (std::exchange(fit_, wanted) != wanted) {
        digits_ = wanted.mostDigits;
        while (digits_ > 1 && fontMetrics().horizontalAdvance(formatNumber(value, digits_)) > room) --digits_;
    }
    display(mixed_ ? QString() : options_.whole ? QString::number(value, 'f', 0) : formatNumber(value, digits_));
}

void NumberField::setMixed(bool mixed) {
    mixed_ = mixed;
    setPlaceholderText(mixed ? tr("mixed") : QString());
    setValue(value_);
}

QSize NumberField::sizeHint() const {
    const QMargins margins = textMargins();
    return {fontMetrics().horizontalAdvance("-00.0000") + margins.left() + margins.right() + frameRoom,
            QLineEdit::sizeHint().height()};
}

void NumberField::parse(const QString& text) {
    // A point always works, and so does the user's own decimal mark. With groups refused, 1.5 is never 15.
    const QString sum = QString(text).replace(locale().decimalPoint(), ".");
    double value = 0;
    try {
        value = app::arithmeticIn(sum.toStdString(), (options_.unit + options_.impliedUnit).toStdString());
    } catch (const app::InputError& error) {
        if (!otherReader_ || !otherReader_(text)) Q_EMIT unreadable(sentenceOf(error));
        return;
    }
    // A plain number keeps all its digits, and a sum loses the dust of its rounding.
    bool isPlain = false;
    sum.toDouble(&isPlain);
    Q_EMIT edited(isPlain ? value : formatNumber(value, 15).toDouble(), 0);
}

double NumberField::stepFor(Qt::KeyboardModifiers modifiers) const {
    if (modifiers.testFlag(Qt::ControlModifier)) return options_.step * 10;
    return modifiers.testFlag(Qt::ShiftModifier) && !options_.whole ? options_.step / 10 : options_.step;
}

double NumberField::settled(double value, double step) const {
    const double grid = std::min(step, options_.step);
    const double rounded = formatNumber(std::round(value / grid) * grid, 12).toDouble();
    const app::Range& range = options_.range;
    // A size stops one step above zero, which is more use than its true limit.
    const bool positive = range.excludesLeast || (range.least > 0 && !options_.whole);
    return std::clamp(rounded, positive ? std::min(grid, value_) : range.least, range.most);
}

void NumberField::suitFont() {
    const auto marginFor = [&](const QString& label) {
        return label.isEmpty() ? 0 : fontMetrics().horizontalAdvance(label) + (label == "°" ? 0 : 3);
    };
    setTextMargins(marginFor(options_.prefix), 0, marginFor(options_.unit), 0);
    fit_.reset();
}

bool NumberField::event(QEvent* event) {
    if (event->type() == QEvent::FontChange) suitFont();
    if (event->type() == QEvent::Resize) setValue(value_);
    // Until typing starts, a key that cannot begin a number is the window's shortcut.
    if (event->type() == QEvent::ShortcutOverride && !isModified()) {
        const auto* key = static_cast<QKeyEvent*>(event);
        const bool letter = key->key() >= Qt::Key_A && key->key() <= Qt::Key_Z;
        if (key->modifiers() == Qt::NoModifier && (letter || key->key() == Qt::Key_Space)) return false;
    }
    return TextField::event(event);
}

void NumberField::paintEvent(QPaintEvent* event) {
    TextField::paintEvent(event);
    QPainter painter(this);
    painter.setPen(QGuiApplication::palette().color(QPalette::PlaceholderText));
    const QRect inner = rect().adjusted(labelInset, 0, -labelInset, 0);
    painter.drawText(inner, Qt::AlignVCenter | Qt::AlignRight, options_.unit);
    for (const NamedAxis& axis : worldAxes()) {
        if (options_.prefix == axis.name) painter.setPen(axis.colour);
    }
    painter.drawText(inner, Qt::AlignVCenter | Qt::AlignLeft, options_.prefix);
}

void NumberField::mousePressEvent(QMouseEvent* event) {
    // Only text that is being changed needs the mouse for its cursor.
    if (event->button() != Qt::LeftButton || isModified() || (hasFocus() && !hasSelectedText())) {
        TextField::mousePressEvent(event);
        return;
    }
    commitFocused();
    drag_ = Drag{value_, value_, event->globalPosition().x()};
    gesture_ = newGesture();
}

void NumberField::mouseMoveEvent(QMouseEvent* event) {
    if (!drag_) {
        if (hasFocus()) TextField::mouseMoveEvent(event);
        return;
    }
    const double travelled = event->globalPosition().x() - drag_->lastX;
    if (!drag_->moved) {
        if (std::abs(travelled) < pixelsPerStep) return;
        drag_->moved = true;
        grabKeyboard();  // For Escape.
    }
    const double step = stepFor(event->modifiers());
    drag_->lastX += travelled;
    drag_->unrounded =
        std::clamp(drag_->unrounded + travelled / pixelsPerStep * step, options_.range.least, options_.range.most);
    Q_EMIT edited(settled(drag_->unrounded, step), gesture_);
}

void NumberField::mouseReleaseEvent(QMouseEvent* event) {
    if (!drag_) {
        TextField::mouseReleaseEvent(event);
        return;
    }
    const bool clicked = !drag_->moved;
    endDrag();
    if (!clicked) return;
    if (std::exchange(wasClicked_, true) && hasFocus()) return setCursorPosition(cursorPositionAt(event->pos()));
    setFocus(Qt::MouseFocusReason);
    selectAll();
}

void NumberField::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    selectAll();
}

void NumberField::endDrag() {
    drag_.reset();
    releaseKeyboard();
}

void NumberField::keyPressEvent(QKeyEvent* event) {
    wasClicked_ = false;
    if (drag_) {
        if (event->key() != Qt::Key_Escape) return;
        Q_EMIT edited(drag_->startValue, gesture_);
        endDrag();
    } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        commit();
        if (!event->isAutoRepeat()) gesture_ = newGesture();
        const double step = stepFor(event->modifiers());
        Q_EMIT edited(settled(value_ + (event->key() == Qt::Key_Up ? step : -step), step), gesture_);
    } else {
        TextField::keyPressEvent(event);
    }
}

void NumberField::focusInEvent(QFocusEvent* event) {
    setValue(value_);
    setCursor(Qt::IBeamCursor);
    TextField::focusInEvent(event);
}

void NumberField::focusOutEvent(QFocusEvent* event) {
    TextField::focusOutEvent(event);
    setCursor(Qt::SizeHorCursor);
    setValue(value_);
}

}  // namespace phantomscope::ui
