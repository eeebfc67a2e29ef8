#pragma once

#include <QLineEdit>

namespace phantomscope::ui {

/// A line edit that shows a value, and reports only what the user really typed.
/// Enter or leaving commits, Escape takes back, and with nothing typed Undo is the document's.
class TextField : public QLineEdit {
    Q_OBJECT

public:
    TextField();

    /// Waits while the user is typing.
    void display(const QString& text);

    /// Commits what is half typed in the focused field, before an action that would otherwise miss it.
    static void commitFocused();

Q_SIGNALS:
    void typed(const QString& text);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void commit();

private:
    void showValue();

    QString value_;
};

}  // namespace phantomscope::ui
