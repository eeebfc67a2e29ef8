#include "ui/learn/answer_field.h"

#include <QKeyEvent>

namespace phantomscope::ui {

bool AnswerField::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || !text().isEmpty()) return QLineEdit::event(event);
    const auto& key = *static_cast<QKeyEvent*>(event);
    const bool edits = key.matches(QKeySequence::SelectAll) || key.matches(QKeySequence::Paste) ||
                       key.key() == Qt::Key_Delete || key.key() == Qt::Key_Backspace;
    event->setAccepted(edits || (key.text().size() == 1 && QString("0123456789+-.,(=~").contains(key.text())));
    return true;
}

}  // namespace phantomscope::ui
