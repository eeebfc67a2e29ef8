#include "ui/check/diagnosis_panel.h"

#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

#include "ui/widgets/dock.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

class DiagnosisPanel final : public QWidget {
public:
    DiagnosisPanel(CheckState& state, QAction* undo, QAction* calibrate)
        : state_(state), undo_(makePushButton(undo)), calibrate_(makePushButton(calibrate)) {
        auto* text = new QWidget;
        lines_ = new QVBoxLayout(text);
        lines_->setContentsMargins(10, 0, 10, 0);
        lines_->setSpacing(5);
        auto* footer = new QFormLayout;
        footer->setContentsMargins(10, 0, 10, 8);
        footer->addRow(progress_);
        footer->addRow(undo_);
        footer->addRow(calibrate_);
        QWidget* tolerance = makeTolerance();
        footer->addRow(tr("Tolerance"), tolerance);
        QWidget* accepted = makeAccepted();
        footer->addRow(tr("Accept"), accepted);
        connect(&state, &CheckState::findingsChanged, this, [&state, footer, tolerance, accepted] {
            for (QWidget* row : {tolerance, accepted}) footer->setRowVisible(row, !state.isPinned());
        });
        footer->addRow(refusal_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(makeScroller(text), 1);
        column->addLayout(footer);
        undo_->setObjectName("undo mistakes");
        calibrate_->setObjectName("calibrate");
        undo_->setProperty("role", "primary");
        progress_->setFormat(tr("Comparing every view, %p%"));
        refusal_->setWordWrap(true);
        refusal_->hide();

        poll_.setInterval(150);
        connect(&poll_, &QTimer::timeout, this,
                [this] { progress_->setValue(static_cast<int>(100 * state_.progress())); });
        connect(&state, &CheckState::findingsChanged, this, &DiagnosisPanel::refresh);
        refresh();
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }
    void hideEvent(QHideEvent* /*event*/) override { poll_.stop(); }

private:
    QWidget* makeTolerance() {
        auto* field = new NumberField({"", tr("% of the peak"), {0, 100, true}, 0.01});
        field->setObjectName("tolerance");
        field->setAccessibleName(tr("Tolerance"));
        field->setToolTip(plainToolTip(
            tr("The stack passes if every cell is this close to ours. Only a ray that grazes a surface is excused.")));
        field->setValue(100 * state_.options().tolerance);
        const auto refuse = [this](const QString& message) {
            refusal_->setText(message);
            refusal_->setVisible(!message.isEmpty());
        };
        connect(field, &NumberField::unreadable, this, refuse);
        connect(field, &NumberField::edited, this, [this, field, refuse](double percent) {
            const bool valid = percent > 0 && percent <= 100;
            refuse(valid ? QString() : tr("The tolerance must be above 0, and at most 100%."));
            if (!valid) return;
            field->setValue(percent);
            state_.setTolerance(percent / 100);
        });
        return field;
    }

    QWidget* makeAccepted() {
        auto* box = new QComboBox;
        box->setObjectName("accept");
        box->setAccessibleName(tr("Accept"));
        box->setToolTip(plainToolTip(tr("The stack also passes if it differs only in these ways.")));
        box->addItems({tr("Nothing more"), tr("Voxels"), tr("Noise"), tr("Voxels and noise")});
        connect(box, &QComboBox::activated, this,
                [this](int index) { state_.setAccepted(index % 2 == 1, index >= 2); });
        return box;
    }

    /// The cause's title, with its id beside it.
    void addHeading(app::CauseId id) {
        auto* heading = new QWidget;
        auto* row = new QHBoxLayout(heading);
        row->setContentsMargins({});
        QLabel* title = makeLabel(toQt(app::titleOf(id)), "heading");
        title->setObjectName("cause title");
        title->setWordWrap(true);
        QLabel* name = makeMutedLabel(toQt(app::nameOf(id)));
        name->setObjectName("cause");
        name->setTextInteractionFlags(Qt::TextSelectableByMouse);
        row->addWidget(title, 1);
        row->addWidget(name, 0, Qt::AlignBottom);
        lines_->addWidget(heading);
    }

    void addConvention(const app::Convention& convention) {
        if (!convention.tool.empty()) {
            addLine(tr("The convention of %1").arg(toQt(convention.tool)), "heading", "tool");
            addLine(toQt(convention.advice));
        }
        if (convention.numpy.empty()) return;
        addLine(tr("To convert the array a"), "heading");
        auto* line = new QLineEdit(toQt(convention.numpy));
        line->setObjectName("numpy");
        line->setAccessibleName(tr("The line of NumPy"));
        line->setReadOnly(true);
        line->setCursorPosition(0);
        lines_->addWidget(line);
    }

    void addLine(const QString& text, const char* role = "", const char* name = "") {
        QLabel* label = qstrcmp(role, "muted") == 0 ? makeMutedLabel(text) : makeLabel(text, role);
        label->setObjectName(name);
        label->setWordWrap(true);
        label->setMinimumWidth(1);  // A long file name must not widen the panel.
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        lines_->addWidget(label);
    }

    void addFindings(const app::Comparison& found) {
        const auto mistakes = std::ssize(found.causes);
        const bool unexplained = mistakes == 1 && found.names(app::CauseId::Unexplained);
        const bool isRight = found.passed || found.differsByMethodAlone();
        addLine(found.passed    ? tr("Passed")
                : isRight       ? tr("The geometry is right")
                : unexplained   ? tr("Failed, for no known reason")
                : mistakes == 1 ? tr("Failed, for one reason")
                                : tr("Failed, for %1 reasons").arg(mistakes),
                isRight ? "passed" : "failed", "verdict");
        const auto errors = [](const app::Errors& of) {
            return tr("%1 at most and %2 rms").arg(formatNumber(of.max, 3), formatNumber(of.rms, 3));
        };
        addLine(tr("The error is %1, on a peak of %2.").arg(errors(found.found), formatNumber(found.peak, 4)), "muted");
        if (found.excusedCells > 0) {
            addLine(tr("Cells outside the tolerance: %L1, all of which rounding explains.").arg(found.excusedCells),
                    "muted");
        }
        if (found.passed && found.peak == 0)
            addLine(tr("Both stacks are blank, so this says nothing of the projector."));
        if (found.causes.empty() && state_.stack()->isExample()) {
            addLine(tr("This scene is too symmetric for the planted mistakes to show. Try it with the head preset."));
        }
        addConvention(found.convention);
        for (const app::Cause& cause : found.causes) {
            addHeading(cause.id);
            addLine(sentenceOf(cause.message));
        }
        if (state_.canUndo()) {
            addLine(tr("Once undone, the error is %1, so %2% of it is explained.")
                        .arg(errors(found.left), formatNumber(100 * found.shareRemoved(), 3)),
                    "muted");
        }
    }

    void refresh() {
        while (const QLayoutItem* item = lines_->takeAt(0)) {
            delete item->widget();
            delete item;
        }
        if (const auto& stack = state_.stack()) {
            addLine(stack->isExample() ? tr("An example with planted mistakes") : QFileInfo(stack->path).fileName(),
                    "title");
        } else if (state_.isPinned()) {
            addLine(tr("A pinned view"), "title");
            addLine(tr("Edit the scene or turn the scanner, and the difference shows what changed."), "muted");
            if (state_.pictures() != nullptr) {
                addLine(tr("The largest difference is %1.").arg(formatNumber(state_.pictures()->largestDifference, 4)));
            }
        } else {
            addLine(tr("Open a stack, and what is wrong with it is named here."), "muted");
        }
        for (const QString& note : state_.notes()) addLine(note, "muted");
        if (!state_.trouble().isEmpty()) addLine(tr("Nothing could be compared."), "error");
        if (state_.comparison() != nullptr) addFindings(*state_.comparison());
        lines_->addStretch();

        undo_->setVisible(state_.canUndo());
        calibrate_->setVisible(state_.comparison() != nullptr && !state_.comparison()->passed);
        undo_->setText(state_.isUndoing() ? tr("Show the Stack as Found") : tr("Undo the Mistakes on Screen"));
        progress_->setVisible(state_.isDiagnosing());
        progress_->setValue(static_cast<int>(100 * state_.progress()));
        state_.isDiagnosing() && isVisible() ? poll_.start() : poll_.stop();
    }

    CheckState& state_;
    QVBoxLayout* lines_;
    QPushButton* undo_;
    QPushButton* calibrate_;
    QProgressBar* progress_ = new QProgressBar;
    QLabel* refusal_ = makeLabel({}, "error");
    QTimer poll_;
};

}  // namespace

QWidget* makeDiagnosisPanel(CheckState& state, QAction* undo, QAction* calibrate) {
    return new DiagnosisPanel(state, undo, calibrate);
}

}  // namespace phantomscope::ui
