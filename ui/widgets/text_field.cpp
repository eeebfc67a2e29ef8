#include "ui/widgets/text_field.h"

#include <QApplication>
#include <QKeyEvent>
#include <limits>

namespace phantomscope::ui {

TextField::TextField() {
    setMaxLength(std::numeric_limits<int>::max());
    setAcceptDrops(false);  // A dropped file is the window's.
    connect(this, &QLineEdit::editingFinished, this, &TextField::commit);
}

void TextField::display(const QString& text) {
    value_ = text;
    if (!isModified()) showValue();
}

void TextField::commitFocused() {
    QWidget* focused = QApplication::focusWidget();
    if (auto* field = qobject_cast<TextField*>(focused)) {
        field->commit();
    } else if (qobject_cast<QLineEdit*>(focused) != nullptr) {
        focused->clearFocus();  // A list's own editor commits when it loses the focus.
    }
}

bool TextField::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && !isModified()) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
    }
    return QLineEdit::event(event);
}

void TextField::keyPressEvent(QKeyEvent* event) {
    // In a dialog, an Escape with nothing to take back closes it.
    if (event->key() == Qt::Key_Escape && (isModified() || window()->windowType() != Qt::Dialog)) {
        showValue();
        clearFocus();
        return;
    }
    QLineEdit::keyPressEvent(event);
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) selectAll();
}

void TextField::commit() {
    if (!isModified()) return;
    setModified(false);
    Q_EMIT typed(text());
    showValue();
}

void TextField::showValue() {
    setModified(false);
    if (text() == value_) return;
    const bool selected = hasSelectedText();
    setText(value_);
    setCursorPosition(0);
    if (selected) selectAll();
}

}  // namespace phantomscope::ui
