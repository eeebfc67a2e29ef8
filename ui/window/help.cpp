#include "ui/window/help.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/scan/doctor.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"
#include "ui/window/about.h"
#include "ui/window/manual.h"

namespace phantomscope::ui {
namespace {

/// Runs the checks on a thread, and shows their report.
class DoctorDialog final : public QDialog {
public:
    explicit DoctorDialog(QWidget* parent) : QDialog(parent) {
        setWindowTitle(QObject::tr("Doctor"));
        setAttribute(Qt::WA_DeleteOnClose);
        auto* report = new QPlainTextEdit(QObject::tr("Checking each back end against the reference…"));
        report->setObjectName("doctor's report");
        report->setReadOnly(true);
        report->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        report->setMinimumSize(report->fontMetrics().averageCharWidth() * 106, report->fontMetrics().height() * 16);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        connect(buttons->addButton(QObject::tr("&Copy"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
                [report] { QApplication::clipboard()->setText(report->toPlainText()); });
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* column = new QVBoxLayout(this);
        column->addWidget(report);
        column->addWidget(buttons);

        connect(&task_, &BackgroundTask::finished, report, [this, report] {
            try {
                task_.conclude();
                report->setPlainText(toQt(text_));
            } catch (const std::exception& error) {
                report->setPlainText(sentenceOf(error));
            }
        });
        task_.start([this](const app::JobControl& /*control*/) { text_ = app::runDoctor({}).text(); });
    }

private:
    std::string text_;
    BackgroundTask task_;
};

void showControls(QWidget* window) {
    const auto row = [](const QString& input, const QString& effect) {
        return QString("<tr><td style='padding: 2px 18px 2px 0'>%1</td><td>%2</td></tr>").arg(input, effect);
    };
    const auto heading = [&](const QString& text) { return row("<br><b>" + text + "</b>", {}); };
    QMessageBox box(window);
    box.setWindowTitle(QObject::tr("Mouse and Keys"));
    box.setText(
        "<table style='white-space: nowrap'>" + heading(QObject::tr("On a number")) +
        row(QObject::tr("Drag sideways, or ↑ ↓"), QObject::tr("Change it: finer with Shift, coarser with Ctrl")) +
        row(QObject::tr("Click"), QObject::tr("Type a value, such as 15/2 or 2 cm; double-click to place the cursor")) +
        row(QObject::tr("Escape"), QObject::tr("Take back the drag or the typing")) +
        heading(QObject::tr("In any pane")) +
        row(QObject::tr("Click"),
            QObject::tr("Select; again for a group's member, or the shape behind; with Ctrl, add")) +
        row(QObject::tr("Drag a handle"), QObject::tr("Arrows move, arcs turn, squares and the ring resize")) +
        row(QObject::tr("Shift or Ctrl in a drag"), QObject::tr("Do not snap, or snap coarsely")) +
        row(QObject::tr("Arrows, Page Up, Page Down"), QObject::tr("Nudge the selection: ten times with Shift")) +
        row(QObject::tr("Escape"), QObject::tr("Take back the drag, or select nothing")) +
        row(QObject::tr("Wheel; double-click on nothing"), QObject::tr("Zoom; fit")) +
        row(QObject::tr("Double-click on its title, or F11"), QObject::tr("Maximise it, and back")) +
        heading(QObject::tr("On the detector and the slices")) +
        row(QObject::tr("Drag a shape"), QObject::tr("Move it in that plane")) +
        row(QObject::tr("Right-drag, or Ctrl+arrows"), QObject::tr("Pan")) +
        row(QObject::tr("Shift+right-drag"), QObject::tr("Set the level and the width")) +
        row(QObject::tr("Arrows with nothing selected"), QObject::tr("Move the probe, or the crosshair")) +
        row(QObject::tr("Shift+wheel"), QObject::tr("Move a slice through the phantom")) +
        heading(QObject::tr("In the 3D view")) +
        row(QObject::tr("Drag, or Ctrl+arrows"), QObject::tr("Orbit; with Shift, pan")) +
        row(QObject::tr("Drag the source"), QObject::tr("Change the angle")) +
        heading(QObject::tr("In the list of shapes")) + row(QObject::tr("Drag"), QObject::tr("Reorder")) +
        row(QObject::tr("Double-click"), QObject::tr("Rename")) + "</table><p>" +
        QObject::tr("The menus show every other key.") + "</p>");
    box.exec();
}

}  // namespace

QMenu* makeHelpMenu(QWidget* window) {
    auto* menu = new QMenu(QObject::tr("&Help"), window);
    menu->addAction(QObject::tr("Ma&nual"), QKeySequence::HelpContents, window, [window] { showManual(window); });
    menu->addAction(QObject::tr("&Mouse and Keys"), Qt::SHIFT | Qt::Key_F1, window, [window] { showControls(window); });
    menu->addAction(QObject::tr("&Doctor…"), window, [window] { (new DoctorDialog(window))->show(); });
    menu->addSeparator();
    menu->addAction(QObject::tr("&About Phantomscope"), window, [window] { showAbout(window); });
    return menu;
}

}  // namespace phantomscope::ui
