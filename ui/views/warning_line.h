#pragma once

#include "ui/document/editor.h"

#include <QLabel>
#include <QPushButton>

namespace phantomscope::ui {

/// The warnings under a picture. Beside one that the phantom is cut off, it offers to fit the scanner. It always holds
/// one line, so that a warning that comes and goes does not move the picture.
class WarningLine : public QWidget {
public:
    /// `name` is the object name of its text. Unless that `wraps`, it is cut short, and whole in its tooltip.
    WarningLine(const char* name, const Editor& editor, QAction* fitScanner, bool wraps);

    void display(const QStringList& lines);

private:
    const Editor& editor_;
    QLabel* text_;
    QPushButton* offer_;
};

}  // namespace phantomscope::ui
