// Small helpers for every pane. Labels and boxes made here show plain text, so users' text is never markup.
#pragma once

#include <QMap>
#include <QMessageBox>
#include <QString>
#include <string_view>

class QAction;
class QKeyEvent;
class QLabel;
class QPushButton;
class QToolButton;

namespace phantomscope::ui {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Writes a number with a point for the decimal mark, as in the files.
QString formatNumber(double value, int digits = 6);

/// A whole CT number, such as "350 HU".
QString formatHu(double hu);

/// Wraps long text, and shows markup as it is.
QString plainToolTip(const QString& text);

/// `role` picks a rule of resources/style.qss.
QLabel* makeLabel(const QString& text = {}, const char* role = "");
QLabel* makeMutedLabel(const QString& text = {});

/// The tooltip names the action's shortcut.
QToolButton* makeToolButton(QAction* action);

/// It follows the action's state.
QPushButton* makePushButton(QAction* action);

/// One step rightward and downward for an arrow key, and none for any other.
QPoint arrowOf(const QKeyEvent& event);

/// Suggests STEM.ENDING in the folder last exported to. Empty if it is cancelled.
QString askWhereToSave(QWidget* parent, const QString& description, const QString& stem, const QString& ending);

/// An action whose shortcut works in the whole window once it is in a menu.
QAction* makeAction(QObject* owner, const QString& text, const QList<QKeySequence>& keys = {},
                    const QString& icon = {});

QMessageBox::StandardButton showMessage(QWidget* parent, QMessageBox::Icon icon, const QString& headline,
                                        const QString& detail, QMessageBox::StandardButtons buttons = QMessageBox::Ok,
                                        QMessageBox::StandardButton preferred = QMessageBox::NoButton,
                                        const QMap<QMessageBox::StandardButton, QString>& buttonTexts = {});

}  // namespace phantomscope::ui
