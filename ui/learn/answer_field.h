#pragma once

#include <QLineEdit>

namespace phantomscope::ui {

/// Keeps what was typed, whatever it is. While it is empty, keys that start no number stay the window's shortcuts.
class AnswerField final : public QLineEdit {
protected:
    bool event(QEvent* event) override;
};

}  // namespace phantomscope::ui
