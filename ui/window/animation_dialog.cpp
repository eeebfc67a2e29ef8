#include "ui/window/animation_dialog.h"

#include "ui/widgets/background_task.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/waiting.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"
#include "ui/window/animation_file.h"
#include "ui/window/sweep.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace phantomscope::ui {
namespace {

/// The numbers of the selected shape, the scanner and the exposure that have an effect.
std::vector<app::FieldPlace> numbersIn(const Editor& editor) {
    std::vector<app::FieldPlace> places;
    const std::optional<std::size_t> shape = editor.selection().first();
    for (const app::Section section : app::allSections) {
        for (const app::Field& field : app::fieldsOf(section)) {
            const app::FieldPlace first{&field, shape.value_or(0)};
            if (!first.isNumber() || !first.isIn(editor.scene()) ||
                (field.applies != nullptr && !field.applies(editor.scene(), first.shape)))
                continue;
            for (std::size_t component = 0; component < field.components; ++component)
                places.push_back({&field, first.shape, component});
        }
    }
    return places;
}

class AnimationDialog final : public QDialog {
public:
    AnimationDialog(WindowState& state, std::vector<Figure> figures, std::function<bool()> isSettled, QWidget* parent)
        : QDialog(parent),
          state_(state),
          figures_(std::move(figures)),
          isSettled_(std::move(isSettled)),
          places_(numbersIn(state.editor)) {
        setWindowTitle(tr("Export Animation"));
        for (const Figure& figure : figures_) pane_->addItem(figure.name, figure.tag);
        for (const app::FieldPlace& place : places_) field_->addItem(labelOf(place), toQt(place.path()));
        format_->addItem(tr("GIF"), "gif");
        format_->addItem(tr("Numbered PNG pictures"), "png");
        if (canWriteVideo()) format_->addItem(tr("MP4 video"), "mp4");
        addRows();
        connect(pane_, &QComboBox::currentIndexChanged, this, &AnimationDialog::suitPane);
        for (QComboBox* box : {kind_, field_})
            connect(box, &QComboBox::currentIndexChanged, this, &AnimationDialog::suitSweep);
        suitPane();
    }

    const QString& outcome() const { return outcome_; }

    void accept() override {
        TextField::commitFocused();
        const QString path =
            askWhereToSave(this, format_->currentText(), state_.editor.document().fileStem() + "-" + figure().tag,
                           format_->currentData().toString());
        if (path.isEmpty()) return;
        setRecording(true);
        try {
            if (record(path))
                outcome_ = path.endsWith(".png", Qt::CaseInsensitive)
                               ? tr("Exported %1 numbered pictures").arg(frames_->value())
                               : tr("Exported %1").arg(path);
        } catch (const std::exception& error) {
            error_->setText(sentenceOf(error));
        }
        setRecording(false);
        if (!outcome_.isEmpty()) QDialog::accept();
    }

    void reject() override {
        if (!std::exchange(isRecording_, false) && choices_->isEnabled()) QDialog::reject();
    }

private:
    const Figure& figure() const { return figures_.at(pane_->currentIndex()); }

    QString labelOf(const app::FieldPlace& place) const {
        const app::Section section = place.field->section;
        const QString owner = app::isOfShape(section)
                                  ? toQt(state_.editor.shapes()[place.shape].name).simplified().left(20)
                              : section == app::Section::Detector ? tr("Detector")
                              : section < app::Section::Exposure  ? tr("Scanner")
                                                                  : tr("Beam");
        return QString("%1%2: %3")
            .arg(owner, section == app::Section::Motion ? tr(", motion") : "", toQt(place.label()));
    }

    void addRows() {
        form_->setContentsMargins({});
        const auto add = [this](const QString& label, QWidget* editor) {
            editor->setObjectName(QString(label).remove('&'));
            form_->addRow(label, editor);
        };
        const auto makeCount = [](int least, int most, int value) {
            auto* box = new QSpinBox;
            box->setRange(least, most);
            box->setValue(value);
            return box;
        };
        add(tr("&Pane"), pane_);
        add(tr("&Sweep"), kind_);
        add(tr("F&ield"), field_);
        add(tr("F&rom"), from_);
        add(tr("&To"), to_);
        add(tr("Fra&mes"), frames_ = makeCount(2, 2000, 48));
        add(tr("Frames a se&cond"), rate_ = makeCount(1, 50, 12));
        add(tr("&Width in pixels"), width_ = makeCount(100, 4000, 720));
        add(tr("&Format"), format_);
        for (NumberField* end : {from_, to_}) {
            connect(end, &NumberField::edited, end, &NumberField::setValue);
            connect(end, &NumberField::unreadable, error_, &QLabel::setText);
        }
        preview_->setFixedSize(QSize(32, 24) * fontMetrics().height());
        preview_->setAlignment(Qt::AlignCenter);
        preview_->setProperty("role", "preview");
        error_->setObjectName("error");
        error_->setWordWrap(true);
        progress_->hide();
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
        record_ = buttons->button(QDialogButtonBox::Save);
        record_->setText(tr("R&ecord…"));
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins(16, 16, 16, 16);
        grid->setSpacing(12);
        grid->addWidget(choices_, 0, 0);
        grid->addWidget(preview_, 0, 1);
        grid->addWidget(makeMutedLabel(tr("The sinogram and the reconstruction are listed while they are showing.")), 1,
                        0, 1, 2);
        grid->addWidget(error_, 2, 0, 1, 2);
        grid->addWidget(progress_, 3, 0);
        grid->addWidget(buttons, 3, 1);
        grid->setSizeConstraint(QLayout::SetFixedSize);
    }

    void suitPane() {
        using Kind = SweepPlan::Kind;
        {
            const QSignalBlocker quiet(kind_);
            kind_->clear();
            if (figure().tag == "reconstruction") {
                kind_->addItem(tr("The views so far"), static_cast<int>(Kind::Views));
                kind_->addItem(tr("The iterations"), static_cast<int>(Kind::Iterations));
            }
            // A sinogram holds all the angles at once.
            if (figure().tag != "sinogram") kind_->addItem(tr("The angle"), static_cast<int>(Kind::Angle));
            kind_->addItem(tr("A field"), static_cast<int>(Kind::Field));
        }
        suitSweep();
        try {
            const QSize room = preview_->contentsRect().size();
            const FigureSnapshot snapshot = snapshotOf(figure(), {sizeOfFrames().scaled(room, Qt::KeepAspectRatio)});
            showFrame(computeWhileDrawing([&] { return pictureOf(snapshot); }));
        } catch (const app::InputError&) {
            preview_->clear();  // A recording will say why, if the pane is still empty then.
        }
    }

    void suitSweep() {
        const SweepPlan now = plan();
        const auto [from, to] = usualEndsOf(now, state_);
        from_->setValue(from);
        to_->setValue(to);
        if (now.kind == SweepPlan::Kind::Iterations) frames_->setValue(static_cast<int>(to));
        form_->setRowVisible(field_, now.kind == SweepPlan::Kind::Field);
    }

    SweepPlan plan() const {
        return {static_cast<SweepPlan::Kind>(kind_->currentData().toInt()), places_.at(field_->currentIndex()),
                from_->value(), to_->value(), frames_->value()};
    }

    QSize sizeOfFrames() const {
        return {width_->value(), std::clamp(qRound(width_->value() / figure().aspect), 50, 4000)};
    }

    void showFrame(const QImage& frame) {
        preview_->setPixmap(QPixmap::fromImage(
            frame.scaled(preview_->contentsRect().size(), Qt::KeepAspectRatio, Qt::SmoothTransformation)));
    }

    void setRecording(bool on) {
        isRecording_ = on;
        if (on) error_->clear();
        choices_->setEnabled(!on);
        record_->setEnabled(!on);
        progress_->setRange(0, frames_->value());
        progress_->setVisible(on);
    }

    /// False if it is cancelled.
    bool record(const QString& path) {
        const auto file = makeAnimationFile(path, frames_->value(), rate_->value(), state_.files);
        Sweep sweep(state_, plan());
        // So that an end which is refused is not found only after all the frames before it.
        sweep.goTo(frames_->value() - 1);
        for (int frame = 0; frame < frames_->value(); ++frame) {
            progress_->setValue(frame);
            sweep.goTo(frame);
            runEventsUntil([this] { return !isRecording_ || isSettled_(); });
            if (!isRecording_) return false;
            const FigureSnapshot snapshot = snapshotOf(figure(), {sizeOfFrames()});
            showFrame(computeWhileDrawing([&] {
                QImage picture = pictureOf(snapshot);
                file->add(picture);
                return picture;
            }));
        }
        runWhileDrawing([&] { file->finish(); });
        return true;
    }

    WindowState& state_;
    std::vector<Figure> figures_;
    std::function<bool()> isSettled_;
    std::vector<app::FieldPlace> places_;
    QWidget* choices_ = new QWidget;
    QFormLayout* form_ = new QFormLayout(choices_);
    QComboBox *pane_ = new QComboBox, *kind_ = new QComboBox, *field_ = new QComboBox, *format_ = new QComboBox;
    NumberField *from_ = new NumberField({.range = {-1e12, 1e12}}), *to_ = new NumberField({.range = {-1e12, 1e12}});
    QSpinBox *frames_ = nullptr, *rate_ = nullptr, *width_ = nullptr;
    QLabel *preview_ = new QLabel, *error_ = makeLabel({}, "error");
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* record_ = nullptr;
    bool isRecording_ = false;
    QString outcome_;
};

}  // namespace

QString askForAnimation(WindowState& state, std::vector<Figure> figures, std::function<bool()> isSettled,
                        QWidget* parent) {
    AnimationDialog dialog(state, std::move(figures), std::move(isSettled), parent);
    state.live.setWantedWhileShown(&dialog);
    dialog.exec();
    return dialog.outcome();
}

}  // namespace phantomscope::ui
