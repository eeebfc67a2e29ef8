#include "ui/widgets/common.h"

#include <QAction>
#include <QApplication>
#include <QLabel>
#include <QToolButton>

#include "ui/widgets/theme.h"

namespace phantomscope::ui {

QString sentenceOf(const std::exception& error) {
    const QString text = QString::fromUtf8(error.what());
    return text.left(1).toUpper() + text.mid(1) + (text.endsWith('.') ? "" : ".");
}

QString formatNumber(double value, int digits) {
    return QString::number(value == 0 ? 0 : value, 'g', digits);
}

QString plainToolTip(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* makeMutedLabel(const QString& text) {
    QLabel* label = makeLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QToolButton* makeToolButton(QAction* action) {
    if (!action->shortcut().isEmpty() && !action->toolTip().endsWith(')')) {
        action->setToolTip(
            QString("%1 (%2)").arg(action->toolTip(), action->shortcut().toString(QKeySequence::NativeText)));
    }
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setAutoRaise(true);
    return button;
}

QAction* makeAction(QObject* owner, const QString& text, const QList<QKeySequence>& keys, const QString& icon) {
    auto* action = new QAction(text, owner);
    action->setShortcuts(keys);
    if (!icon.isEmpty()) action->setIcon(themedIcon(icon));
    return action;
}

QMessageBox::StandardButton showMessage(QWidget* parent, QMessageBox::Icon icon, const QString& headline,
                                        const QString& detail, QMessageBox::StandardButtons buttons,
                                        QMessageBox::StandardButton preferred,
                                        const QMap<QMessageBox::StandardButton, QString>& buttonTexts) {
    // One plain text for both: Qt 6.4 reads a box's informative text as markup whatever its format.
    QMessageBox box(icon, QApplication::applicationDisplayName(), {}, buttons, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(headline + "\n\n" + detail);
    box.setDefaultButton(preferred);
    for (const auto button : buttonTexts.keys()) box.button(button)->setText(buttonTexts[button]);
    return static_cast<QMessageBox::StandardButton>(box.exec());
}

}  // namespace phantomscope::ui
