#pragma once

#include <QDockWidget>

namespace phantomscope::ui {

/// A panel with a plain title. While it floats, it has a border and buttons to dock or close it.
class Dock : public QDockWidget {
public:
    /// `name` identifies it in the saved layout.
    Dock(const QString& title, const char* name, QWidget* content);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// Wraps a panel so that it scrolls up and down, and asks for its full height.
QWidget* makeScroller(QWidget* content);

}  // namespace phantomscope::ui
