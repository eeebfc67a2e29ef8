#include "ui/learn/answer_field.h"

#include <QKeyEvent>

namespace phantomscope::ui {

bool AnswerField::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || !text().isEmpty()) return QLineEdit::event(event);
    const QString typed = static_cast<QKeyEvent*>(event)->text();
    event->setAccepted(typed.size() == 1 && QString("0123456789+-.,(=~").contains(typed));
    return true;
}

}  // namespace phantomscope::ui
