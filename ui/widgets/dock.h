#pragma once

#include <QDockWidget>
#include <optional>

namespace phantomscope::ui {

/// A panel with a plain title. While it floats, it has a border and buttons to dock or close it.
/// Among tabs it has no title but its tab.
class Dock : public QDockWidget {
    Q_OBJECT

public:
    /// `name` identifies it in the saved layout. `tools` stands beside the title.
    Dock(const QString& title, const char* name, QWidget* content, QWidget* tools = nullptr);

    /// Hides the content while another tab covers it, so that it need not be kept up to date. Qt would only move it.
    void hideWhenCovered();

Q_SIGNALS:
    /// Its title was double-clicked.
    void maximiseWanted();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void suitTitle();
    /// Returns whether it has taken the event from Qt.
    bool dragOnWayland(const QMouseEvent& event);

    QWidget* bar_ = new QWidget(this);
    QWidget* noBar_ = new QWidget(this);
    QWidget* title_;
    bool hasTools_;
    std::optional<QPoint> grabbedAt_;
};

/// A row of buttons for a dock's title, after `lead` if there is one.
QWidget* makeTools(const QList<QAction*>& actions, QWidget* lead = nullptr);

/// Wraps a panel so that it scrolls up and down, and asks for its full height.
QWidget* makeScroller(QWidget* content);

}  // namespace phantomscope::ui
