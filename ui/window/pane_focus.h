#pragma once

#include <QDockWidget>
#include <QMainWindow>
#include <QPointer>

namespace phantomscope::ui {

/// Gives the whole window to some panes, and later puts every pane back.
class PaneFocus : public QObject {
    Q_OBJECT

public:
    /// `centre` holds the docks in the middle of the window.
    PaneFocus(QMainWindow& window, QMainWindow& centre);

    void follow(const QList<QDockWidget*>& docks);

    bool isOn() const { return !layout_.isEmpty(); }
    /// With none, it shows what the middle of the window holds.
    void showOnly(const QList<QDockWidget*>& shown);
    /// After `showOnly`: puts those docks side by side, each with its share of this width.
    void shareWidth(const QList<QDockWidget*>& shown, int width);
    void restore();
    /// The dock under the pointer, or else the one with the keyboard. It may be null.
    QDockWidget* currentDock() const;
    /// It is checked while a pane is maximised.
    QAction* action() const { return action_; }

Q_SIGNALS:
    void restored();

protected:
    /// Takes a double click on a dock's tab.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void toggle(QDockWidget* dock);

    QMainWindow& window_;
    QMainWindow& centre_;
    QAction* action_;
    QList<QDockWidget*> docks_;
    QPointer<QWidget> lastClicked_;
    QByteArray layout_, centreLayout_;
};

}  // namespace phantomscope::ui
