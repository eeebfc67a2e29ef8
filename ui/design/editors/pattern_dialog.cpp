#include "ui/design/editors/pattern_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QTimer>

#include "app/base/errors.h"
#include "app/scene/transforms.h"
#include "app/shapes/names.h"
#include "app/shapes/patterns.h"
#include "app/shapes/pick.h"
#include "app/shapes/random_fill.h"
#include "ui/views/handles.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/latest_job_worker.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr app::Range anySign{-1e7, 1e7};
constexpr app::Range counts{1, app::maxShapes};

/// Makes a pattern's edit from the shapes as they were before the dialog. It runs on another thread, so it holds its
/// own copy of the dialog's numbers. It may throw InputError.
using PatternMaker = std::function<app::ShapeEdit(const app::Shapes& before)>;
/// Makes the copies of a group of shapes, under the same rules.
using Repeater = std::function<app::Shapes(app::Shapes group)>;

class PatternDialog final : public QDialog {
public:
    PatternDialog(Editor& editor, const QString& title, const QString& help, QWidget* parent)
        : QDialog(parent), editor_(editor) {
        setWindowTitle(title);
        QLabel* lead = makeMutedLabel(help);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(14, 14, 14, 14);
        column->setSpacing(10);
        column->addWidget(lead);
        column->addLayout(form_);
        column->addWidget(error_);
        column->addWidget(buttons_);
        column->setSizeConstraint(QLayout::SetFixedSize);
        for (QLabel* label : {lead, error_}) {
            label->setWordWrap(true);
            label->setMinimumWidth(19 * fontMetrics().height());
        }
        error_->setObjectName("error");
        error_->hide();
        delay_.setSingleShot(true);
        connect(&delay_, &QTimer::timeout, this, &PatternDialog::preview);
        connect(&worker_, &LatestJobWorker::failed, this, [this](const QString& message) {
            dropDraft();
            refuse(message);
        });
        connect(buttons_, &QDialogButtonBox::accepted, this, &PatternDialog::accept);
        connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    /// Its object name is the label, with the prefix if there is one.
    NumberField* makeNumber(const QString& label, double value, const NumberField::Options& options) {
        auto* field = new NumberField(options);
        field->setObjectName(QString("%1 %2").arg(label, options.prefix).trimmed());
        field->setAccessibleName(field->objectName());
        field->setValue(value);
        if (firstField_ == nullptr) firstField_ = field;
        connect(field, &NumberField::unreadable, this, &PatternDialog::refuse);
        connect(field, &NumberField::edited, this, [this, field, label, options](double typed) {
            try {
                app::checkNumber(
                    {.range = options.range, .kind = options.whole ? app::FieldKind::Whole : app::FieldKind::Real},
                    typed, label.toStdString());
                field->setValue(typed);
                previewSoon();
            } catch (const app::InputError& error) {
                refuse(sentenceOf(error));
            }
        });
        return field;
    }

    NumberField* addNumber(const QString& label, double value, const NumberField::Options& options) {
        NumberField* field = makeNumber(label, value, options);
        form_->addRow(label, field);
        return field;
    }

    std::function<app::Triple()> addTriple(const QString& label, const app::Triple& values,
                                           NumberField::Options options) {
        std::array<NumberField*, 3> fields{};
        auto* row = new QHBoxLayout;
        row->setSpacing(4);
        for (int axis = 0; axis < 3; ++axis) {
            options.prefix = worldAxes()[axis].name;
            row->addWidget(fields[axis] = makeNumber(label, values[axis], options));
        }
        form_->addRow(label, row);
        return [fields] { return app::Triple{fields[0]->value(), fields[1]->value(), fields[2]->value()}; };
    }

    QFormLayout& form() { return *form_; }
    void previewSoon() { delay_.start(before_->size() > 20'000 ? 250 : 0); }

    /// `readFields` is called for each preview.
    void run(std::function<PatternMaker()> readFields) {
        readFields_ = std::move(readFields);
        previewSoon();
        firstField_->setFocus(Qt::TabFocusReason);
        // Beside the shapes' panel, where it hides none of the panes that show the result.
        adjustSize();
        move(parentWidget()->window()->mapToGlobal(QPoint(12, parentWidget()->window()->height() / 3)));
        exec() == Accepted ? editor_.document().keepDraft(windowTitle()) : editor_.document().dropDraft();
        editor_.crosshair().moveTo(crosshairMm_);
    }

    void accept() override {
        TextField::commitFocused();
        if (delay_.isActive()) preview();
        worker_.waitUntilIdle();
        // A refused number has gone back to its old value, which a second OK accepts.
        if (editor_.document().hasDraft() && !std::exchange(refused_, false)) QDialog::accept();
    }

private:
    void refuse(const QString& message) {
        error_->setText(message);
        error_->show();
        refused_ = true;
    }

    void preview() {
        delay_.stop();
        worker_.submit([this, make = readFields_(), before = before_](const gpu::StopCheck& /*stop*/) {
            const auto edit = std::make_shared<app::ShapeEdit>(make(*before));
            edit->check(*before);
            return [this, edit] {
                dropDraft();
                editor_.document().draft(std::move(*edit));
                editor_.crosshair().moveTo(crosshairMm_);
                error_->hide();
                refused_ = false;
            };
        });
    }

    void dropDraft() {
        editor_.document().dropDraft();
        editor_.crosshair().moveTo(crosshairMm_);
    }

    Editor& editor_;
    gpu::Vec3 crosshairMm_ = editor_.crosshair().pointMm();  ///< The slices stay where the user had them.
    QFormLayout* form_ = new QFormLayout;
    QLabel* error_ = makeLabel({}, "error");
    QDialogButtonBox* buttons_ = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QTimer delay_;
    NumberField* firstField_ = nullptr;
    std::function<PatternMaker()> readFields_;
    std::shared_ptr<const app::Shapes> before_ = std::make_shared<const app::Shapes>(editor_.shapes());
    bool refused_ = false;
    LatestJobWorker worker_{0, this};
};

/// Adds the density ramp, runs the dialog, and puts the copies in place of the selection.
void runRepeat(PatternDialog& dialog, Editor& editor, const std::function<Repeater()>& readFields) {
    const app::Indices places = editor.selection().shapes();
    const app::Shapes group = app::shapesAt(editor.shapes(), places);
    const double density = group.front().density;
    const NumberField* first =
        dialog.addNumber(QObject::tr("First density"), density, {.range = anySign, .step = 0.01});
    const NumberField* last = dialog.addNumber(QObject::tr("Last density"), density, {.range = anySign, .step = 0.01});
    dialog.run([&] {
        return [places, group, repeat = readFields(), from = first->value() - density,
                to = last->value() - density](const app::Shapes& before) {
            app::Shapes copies = repeat(group);
            app::rampDensity(copies, group.size(), from, to);
            app::Namer namer(before, places);
            for (app::Shape& copy : copies) copy.name = namer.numbered(copy.name);
            return app::ShapeEdit::inserting(places.back() + 1 - places.size(), std::move(copies), places);
        };
    });
}

/// A round step that keeps copies of the selection apart.
double spacingOf(const Editor& editor, int axis) {
    const double leastMm = 2.3 * reachOfSelection(editor, worldAxes()[axis].direction);
    const double unitMm = roundStepAbove(leastMm / 8);
    return std::min(app::tidy(std::ceil(leastMm / unitMm) * unitMm, leastMm), 1e7);
}

void runRing(Editor& editor, QWidget* parent) {
    PatternDialog dialog(editor, QObject::tr("Ring"),
                         QObject::tr("The copies stand at equal steps about an axis through the origin."), parent);
    const gpu::Vec3 middleMm = pivotOf(editor);
    const double nowMm = std::hypot(middleMm.x, middleMm.y);
    const NumberField* count = dialog.addNumber(QObject::tr("Count"), 8, {.range = counts, .whole = true});
    const NumberField* radius =
        dialog.addNumber(QObject::tr("Radius"), nowMm > 1e-9 ? nowMm : std::min(2 * spacingOf(editor, 0), 1e7),
                         {.unit = "mm", .range = {0, 1e7}, .step = 0.5});
    auto* about = new QComboBox;
    for (const NamedAxis& axis : worldAxes()) about->addItem(axis.name);
    about->setCurrentIndex(2);
    auto* turns = new QCheckBox(QObject::tr("Turn each copy too"));
    dialog.form().addRow(QObject::tr("About"), about);
    dialog.form().addRow(" ", turns);
    QObject::connect(about, &QComboBox::currentIndexChanged, &dialog, &PatternDialog::previewSoon);
    QObject::connect(turns, &QCheckBox::toggled, &dialog, &PatternDialog::previewSoon);
    runRepeat(dialog, editor, [&] {
        const int axis = about->currentIndex();
        gpu::Vec3 outMm = middleMm;
        outMm[axis] = 0;
        const gpu::Vec3 outward =
            glm::length(outMm) > 1e-9 ? glm::normalize(outMm) : worldAxes()[(axis + 1) % 3].direction;
        return [axis, moveMm = radius->value() * outward - outMm, copies = static_cast<int>(count->value()),
                turned = turns->isChecked()](app::Shapes group) {
            for (app::Shape& shape : group) app::move(shape, moveMm);
            return app::ring(group, copies, axis, turned);
        };
    });
}

void runRow(Editor& editor, QWidget* parent) {
    PatternDialog dialog(editor, QObject::tr("Row"), QObject::tr("The row starts where the selection is."), parent);
    const NumberField* count = dialog.addNumber(QObject::tr("Count"), 3, {.range = counts, .whole = true});
    const auto step =
        dialog.addTriple(QObject::tr("Step (mm)"), {spacingOf(editor, 0), 0, 0}, {.range = anySign, .step = 0.5});
    runRepeat(dialog, editor, [&] {
        return [copies = static_cast<int>(count->value()), stepMm = step()](const app::Shapes& group) {
            return app::row(group, copies, stepMm);
        };
    });
}

void runGrid(Editor& editor, QWidget* parent) {
    PatternDialog dialog(editor, QObject::tr("Grid"), QObject::tr("The grid is centred on the selection."), parent);
    const auto sides = dialog.addTriple(QObject::tr("Count"), {3, 3, 1}, {.range = counts, .whole = true});
    const auto spacing = dialog.addTriple(QObject::tr("Spacing (mm)"),
                                          {spacingOf(editor, 0), spacingOf(editor, 1), spacingOf(editor, 2)},
                                          {.range = anySign, .step = 0.5});
    runRepeat(dialog, editor, [&] {
        return [count = glm::ivec3(app::vectorOf(sides())), spacingMm = spacing()](app::Shapes group) {
            for (app::Shape& shape : group) app::move(shape, (1.0 - gpu::Vec3(count)) / 2.0 * app::vectorOf(spacingMm));
            return app::grid(group, {count.x, count.y, count.z}, spacingMm);
        };
    });
}

void runFill(Editor& editor, QWidget* parent) {
    const app::Shape container = editor.shapes()[*editor.selection().first()];
    PatternDialog dialog(editor, QObject::tr("Random Fill"),
                         QObject::tr("They lie inside “%1”, and overlap neither each other nor the shapes in it.")
                             .arg(toQt(container.name).simplified().left(40)),
                         parent);
    const double unitMm = std::max(roundStepAbove(std::ranges::min(container.halfAxesMm) / 50), 1e-6);
    const NumberField::Options radius{.unit = "mm", .range = {1e-6, 1e7}, .step = unitMm / 20};
    const NumberField* count = dialog.addNumber(QObject::tr("Count"), 200, {.range = counts, .step = 5, .whole = true});
    const NumberField* least = dialog.addNumber(QObject::tr("Least radius"), unitMm, radius);
    const NumberField* greatest = dialog.addNumber(QObject::tr("Greatest radius"), 4 * unitMm, radius);
    // Voids, under either rule.
    const bool adds = editor.scene().phantom.overlap == app::Overlap::Add;
    const NumberField* density =
        dialog.addNumber(QObject::tr("Density"), adds ? 0 - container.density : 0, {.range = anySign, .step = 0.01});
    const NumberField* seed = dialog.addNumber(QObject::tr("Seed"), 1, {.range = {0, 0x1p53 - 1}, .whole = true});
    dialog.run([&] {
        const app::Shape model{.density = density->value()};
        const app::RandomFill options{static_cast<int>(count->value()), least->value(), greatest->value(),
                                      static_cast<std::uint64_t>(seed->value())};
        return [container, model, options](const app::Shapes& before) {
            app::Shapes spheres = app::randomFill(model, container, before, options);
            app::Namer namer(before);
            for (app::Shape& sphere : spheres) sphere.name = namer.numbered("Sphere");
            return app::ShapeEdit::inserting(before.size(), std::move(spheres));
        };
    });
}

}  // namespace

void runPatternDialog(Pattern pattern, Editor& editor, QWidget* parent) {
    constexpr std::array runners{runRing, runRow, runGrid, runFill};
    runners.at(static_cast<std::size_t>(pattern))(editor, parent);
}

}  // namespace phantomscope::ui
