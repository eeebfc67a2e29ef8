#include "app/base/errors.h"
#include "app/scene/shape_types.h"
#include "ui/design/editors/field_form.h"
#include "ui/views/handles.h"
#include "ui/widgets/widget_factory.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>

namespace phantomscope::ui {
namespace {

bool isEllipsoid(const app::Shape& shape) {
    return shape.type == app::ShapeType::Ellipsoid;
}

}  // namespace

NumberField* FieldForm::makeSize(const QString& name, const QString& prefix, int first, int (*end)(const app::Shape&),
                                 QLabel* error) {
    const app::Range half = app::fieldOf(&app::Shape::halfAxesMm).range;
    const app::Range range{2 * half.least, 2 * half.most};
    auto* editor = new NumberField({.prefix = prefix, .range = range, .impliedUnit = "mm"});
    editor->setObjectName("shape." + name.toLower());
    editor->setAccessibleName(name);
    editor->setToolTip(plainToolTip(tr("%1, along the shape's own axes. Type a value, such as 15/2 or 2 cm, or drag "
                                       "sideways.\nIn the scene file, half of it is in half_axes_mm.")
                                        .arg(name)));
    const auto get = [this, first] {
        Values values;
        values.reserve(subjects().size());
        for (const std::size_t shape : subjects()) values.push_back(2 * editor_.shapes()[shape].halfAxesMm.at(first));
        return values;
    };
    tie(editor, error, get, [this, name, first, end, range](const Values& values, Gesture gesture) {
        auto value = values.begin();
        const auto resize = [&](app::Shape& shape) {
            app::checkNumber({.unit = "mm", .range = range}, *value, name.toStdString());
            std::fill(shape.halfAxesMm.begin() + first, shape.halfAxesMm.begin() + end(shape), *value++ / 2);
        };
        editor_.editSelected(resize, tr("Change %1").arg(name), gesture);
    });
    return editor;
}

void FieldForm::addSize() {
    QLabel* error = makeError();
    QLabel* label = makeLabel();
    auto* round = new QCheckBox;
    round->setObjectName("shape.round");
    const std::array editors{
        makeSize(
            tr("Diameter"), "ø", 0, [](const app::Shape& shape) { return isEllipsoid(shape) ? 3 : 2; }, error),
        makeSize(
            tr("Width"), tr("w"), 0, [](const app::Shape&) { return 1; }, error),
        makeSize(
            tr("Depth"), tr("d"), 1, [](const app::Shape&) { return 2; }, error),
        makeSize(
            tr("Height"), tr("h"), 2, [](const app::Shape&) { return 3; }, error)};
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(0, 3, 0, 0);
    heading->addWidget(label, 1);
    heading->addWidget(round);
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (NumberField* editor : editors) row->addWidget(editor);
    for (QHBoxLayout* line : {heading, row}) grid_->addLayout(line, grid_->rowCount(), 0, 1, 2);
    grid_->addWidget(error, grid_->rowCount(), 0, 1, 2);

    // Once three sizes are shown they stay, until another shape is selected, so that a drag keeps its field.
    const auto showsThree = std::make_shared<bool>();
    connect(&editor_.selection(), &Selection::changed, this, [showsThree] { *showsThree = false; });
    const auto all = [this](auto test) {
        return std::ranges::all_of(subjects(), [&](std::size_t shape) { return test(editor_.shapes()[shape]); });
    };
    refreshers_.emplace_back([=] {
        const bool areBalls = all(isEllipsoid);
        const bool mayBeRound =
            areBalls || all([](const app::Shape& shape) { return app::traitsOf(shape.type).hasSpecialAxis; });
        const bool hasDiameter = mayBeRound && all(isRound) && !*showsThree;
        if (mayBeRound && !all(isRound) && std::ranges::any_of(editors, [](const QWidget* editor) {
                return editor->underMouse() || editor->hasFocus();
            }))
            *showsThree = true;
        label->setText(!hasDiameter ? tr("Width, depth, height (mm)")
                       : areBalls   ? tr("Diameter (mm)")
                                    : tr("Diameter, height (mm)"));
        round->setText(areBalls ? tr("Ball") : tr("Round"));
        round->setVisible(mayBeRound);
        round->setChecked(hasDiameter);
        editors[0]->setVisible(hasDiameter);
        for (NumberField* editor : {editors[1], editors[2]}) editor->setVisible(!hasDiameter);
        editors[3]->setVisible(!hasDiameter || !areBalls);
    });
    connect(round, &QCheckBox::clicked, this, [this, showsThree, first = editors[0]](bool on) {
        *showsThree = !on;
        if (on) Q_EMIT first->edited(first->value(), 0);
        refresh();
    });
}

}  // namespace phantomscope::ui
