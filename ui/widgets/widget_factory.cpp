#include "ui/widgets/widget_factory.h"

#include <QAction>
#include <QApplication>
#include <QFileDialog>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QToolButton>
#include <cmath>

#include "ui/widgets/theme.h"

namespace phantomscope::ui {

QString formatNumber(double value, int digits) {
    return QString::number(value == 0 ? 0 : value, 'g', digits);
}

QString formatHu(double hu) {
    return formatNumber(std::round(hu) + 0.0) + " HU";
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
    if (action->menu() != nullptr) {
        // The menu takes the event that would end the button's hover.
        QObject::connect(action->menu(), &QMenu::aboutToHide, button,
                         [button] { button->setAttribute(Qt::WA_UnderMouse, false); });
    }
    return button;
}

QPushButton* makePushButton(QAction* action) {
    auto* button = new QPushButton(QString(action->text()).remove('&'));
    const auto follow = [action, button] {
        button->setEnabled(action->isEnabled());
        button->setCheckable(action->isCheckable());
        button->setChecked(action->isChecked());
    };
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    follow();
    return button;
}

QPoint arrowOf(const QKeyEvent& event) {
    const auto is = [&](Qt::Key key) { return event.key() == key ? 1 : 0; };
    return {is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up)};
}

QString askWhereToSave(QWidget* parent, const QString& description, const QString& stem, const QString& ending) {
    constexpr auto folderKey = "export/folder";
    QFileDialog dialog(parent, QObject::tr("Export"), QSettings().value(folderKey, QDir::currentPath()).toString(),
                       QString("%1 (*.%2)").arg(description, ending));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    dialog.selectFile(stem + "." + ending);
    if (dialog.exec() != QDialog::Accepted) return {};
    QString path = dialog.selectedFiles().constFirst();
    QSettings().setValue(folderKey, QFileInfo(path).absolutePath());
    return path;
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
