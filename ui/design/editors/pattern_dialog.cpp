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
#include "app/shapes/pick.h"
#include "app/shapes/random_fill.h"
#include "app/shapes/repeat.h"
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
                try {
                    edit->checkMaterials(editor_.scene().phantom);
                } catch (const app::InputError& error) {
                    return refuse(sentenceOf(error));
                }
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

/// Changes a repeat to what some of the dialog's fields hold now.
using FieldReader = std::function<void(app::Repeat&)>;

/// A round step that keeps copies of the selection apart.
double spacingOf(const Editor& editor, int axis) {
    const double leastMm = 2.3 * reachOfSelection(editor, worldAxes()[axis].direction);
    const double unitMm = roundStepAbove(leastMm / 8);
    return std::min(app::tidy(std::ceil(leastMm / unitMm) * unitMm, leastMm), 1e7);
}

/// A repeat of the selection, with numbers that keep its copies apart.
app::Repeat newRepeatOf(const Editor& editor, app::RepeatKind kind, std::size_t depth) {
    app::Repeat repeat;
    const bool isRing = kind == app::RepeatKind::Ring;
    const bool isGrid = kind == app::RepeatKind::Grid;
    repeat.group.name = isRing ? "Ring" : isGrid ? "Grid" : "Row";
    repeat.group.repeat = kind;
    repeat.group.counts = {isRing ? 8 : 3, isGrid ? 3 : 1, 1};
    repeat.unit = app::shapesAt(editor.shapes(), editor.selection().shapes());
    for (app::Shape& shape : repeat.unit)
        shape.groups.erase(shape.groups.begin(), shape.groups.begin() + static_cast<std::ptrdiff_t>(depth));
    const gpu::Vec3 middleMm = app::middleOf(repeat.unit);
    const double outMm = std::hypot(middleMm.x, middleMm.y);
    repeat.centerMm = isRing ? gpu::Vec3(0, 0, middleMm.z) : middleMm;
    repeat.radiusMm = outMm > 1e-9 ? outMm : std::min(2 * spacingOf(editor, 0), 1e7);
    for (int axis = 0; axis < 3; ++axis) repeat.stepsMm[axis][axis] = spacingOf(editor, axis);
    return repeat;
}

FieldReader addRingFields(PatternDialog& dialog, const app::Repeat& start, bool isNew) {
    const NumberField* radius =
        dialog.addNumber(QObject::tr("Radius"), start.radiusMm, {.unit = "mm", .range = {0, 1e7}, .step = 0.5});
    auto* about = new QComboBox;
    for (const NamedAxis& axis : worldAxes()) about->addItem(axis.name);
    about->setCurrentIndex(2);
    auto* turns = new QCheckBox(QObject::tr("Turn each copy too"));
    turns->setChecked(start.group.turnsCopies);
    dialog.form().addRow(QObject::tr("About"), about);
    dialog.form().setRowVisible(about, isNew);
    dialog.form().addRow(" ", turns);
    QObject::connect(about, &QComboBox::currentIndexChanged, &dialog, &PatternDialog::previewSoon);
    QObject::connect(turns, &QCheckBox::toggled, &dialog, &PatternDialog::previewSoon);
    return [=](app::Repeat& repeat) {
        repeat.radiusMm = radius->value();
        repeat.group.turnsCopies = turns->isChecked();
        if (!isNew) return;
        repeat.axis = worldAxes()[about->currentIndex()].direction;
        repeat.centerMm = repeat.axis * app::middleOf(repeat.unit);
    };
}

FieldReader addPlacingFields(PatternDialog& dialog, const app::Repeat& start, bool isNew) {
    const NumberField::Options length{.range = anySign, .step = 0.5, .impliedUnit = "mm"};
    const glm::dvec3 many(start.group.counts[0], start.group.counts[1], start.group.counts[2]);
    const gpu::Mat3& stepsMm = start.stepsMm;
    if (start.group.repeat == app::RepeatKind::Grid) {
        const auto sides =
            dialog.addTriple(QObject::tr("Count"), {many.x, many.y, many.z}, {.range = counts, .whole = true});
        const app::Triple firstMm{glm::length(stepsMm[0]), glm::length(stepsMm[1]), glm::length(stepsMm[2])};
        const auto spacing = dialog.addTriple(QObject::tr("Spacing (mm)"), firstMm, length);
        return [=](app::Repeat& repeat) {
            for (int axis = 0; axis < 3; ++axis) {
                repeat.group.counts.at(axis) = static_cast<int>(sides()[axis]);
                repeat.stepsMm[axis] =
                    (firstMm[axis] > 0 ? repeat.stepsMm[axis] / firstMm[axis] : worldAxes()[axis].direction) *
                    spacing()[axis];
            }
        };
    }
    const NumberField* count = dialog.addNumber(QObject::tr("Count"), many.x, {.range = counts, .whole = true});
    FieldReader rest;
    if (start.group.repeat == app::RepeatKind::Ring) {
        rest = addRingFields(dialog, start, isNew);
    } else {
        const auto step =
            dialog.addTriple(QObject::tr("Step (mm)"), {stepsMm[0].x, stepsMm[0].y, stepsMm[0].z}, length);
        rest = [step](app::Repeat& repeat) { repeat.stepsMm[0] = app::vectorOf(step()); };
    }
    return [count, rest](app::Repeat& repeat) {
        repeat.group.counts[0] = static_cast<int>(count->value());
        rest(repeat);
    };
}

/// Materials displace what they lie in, so they are offered only where shapes replace one another.
QLineEdit* addMaterialsField(PatternDialog& dialog, const app::Repeat& start, app::Overlap overlap) {
    QStringList names;
    for (const app::Filling& filling : start.fillings) names << toQt(filling.material);
    auto* field = new QLineEdit(names.join(names.filter(",").empty() ? ", " : "; "));
    field->setObjectName("Materials");
    field->setCursorPosition(0);
    field->setMinimumWidth(18 * field->fontMetrics().height());
    field->setToolTip(QObject::tr("The copies take these in turn, and then start again"));
    field->setPlaceholderText(QObject::tr("in turn, such as air, pmma, bone"));
    dialog.form().addRow(QObject::tr("Materials"), field);
    dialog.form().setRowVisible(field, overlap == app::Overlap::Replace || !names.empty());
    QObject::connect(field, &QLineEdit::textEdited, &dialog, &PatternDialog::previewSoon);
    return field;
}

/// With no kind, it edits the selected repeat.
void runRepeat(Editor& editor, app::RepeatKind kind, QWidget* parent) {
    const app::Indices places = editor.selection().shapes();
    const std::size_t depth = app::depthAround(editor.shapes(), places);
    const bool isNew = kind != app::RepeatKind::None;
    const std::optional<app::Repeat> found =
        isNew ? newRepeatOf(editor, kind, depth)
              : app::repeatOf(editor.shapes(), {places.front(), places.back() + 1, depth});
    if (!found)
        throw app::InputError("the group no longer holds whole copies, since shapes were added to it or taken out");
    const app::Repeat& start = *found;
    const std::array titles{QObject::tr("Ring"), QObject::tr("Row"), QObject::tr("Grid")};
    const std::array helps{QObject::tr("The copies stand at equal steps about an axis through the origin."),
                           QObject::tr("The row starts where the selection is."),
                           QObject::tr("The grid is centred on the selection.")};
    const auto which = static_cast<std::size_t>(start.group.repeat) - 1;
    PatternDialog dialog(editor, titles.at(which),
                         isNew ? helps.at(which) : QObject::tr("All the copies are made again from the first."),
                         parent);
    const FieldReader readPlacing = addPlacingFields(dialog, start, isNew);

    const app::Shape& model = start.unit.front();
    const double sizeMm = 2 * model.halfAxesMm[0];
    const NumberField::Options size{.unit = "mm", .range = {2e-6, 2e7}, .step = 0.5};
    const QString sizeName = isRound(model) ? QObject::tr("diameter") : QObject::tr("width");
    const NumberField* firstSize = dialog.addNumber(QObject::tr("First %1").arg(sizeName), sizeMm, size);
    const NumberField* lastSize =
        dialog.addNumber(QObject::tr("Last %1").arg(sizeName), app::tidy(sizeMm * start.lastSize, 1000 * sizeMm), size);
    NumberField* first =
        dialog.addNumber(QObject::tr("First density"), model.density, {.range = anySign, .step = 0.01});
    NumberField* last =
        dialog.addNumber(QObject::tr("Last density"), app::tidy(model.density + start.addedDensity[1], model.density),
                         {.range = anySign, .step = 0.01});
    const QLineEdit* materials = addMaterialsField(dialog, start, editor.scene().phantom.overlap);

    dialog.run([&, mixtures = editor.scene().phantom.materials] {
        app::Repeat repeat = start;
        readPlacing(repeat);
        repeat.firstSize = firstSize->value() / sizeMm;
        repeat.lastSize = lastSize->value() / sizeMm;
        repeat.addedDensity = {first->value() - model.density, last->value() - model.density};
        for (NumberField* field : {first, last}) field->setEnabled(materials->text().trimmed().isEmpty());
        return [places, depth, repeat, mixtures, list = materials->text().toStdString()](const app::Shapes& before) {
            app::Repeat filled = repeat;
            filled.fillings = app::fillingsIn(list, repeat.fillings, mixtures);
            return app::repeating(before, places, depth, filled);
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
            app::enclose(spheres, {app::GroupNamer(before).unique("Spheres")});
            return app::ShapeEdit::inserting(before.size(), std::move(spheres));
        };
    });
}

}  // namespace

void runPatternDialog(Pattern pattern, Editor& editor, QWidget* parent) {
    if (pattern == Pattern::RandomFill) return runFill(editor, parent);
    runRepeat(editor,
              pattern == Pattern::Ring   ? app::RepeatKind::Ring
              : pattern == Pattern::Row  ? app::RepeatKind::Row
              : pattern == Pattern::Grid ? app::RepeatKind::Grid
                                         : app::RepeatKind::None,
              parent);
}

}  // namespace phantomscope::ui
