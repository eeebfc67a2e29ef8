#include "ui/design/editors/group_editor.h"

#include "app/base/errors.h"
#include "app/scene/transforms.h"
#include "app/shapes/repeat.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/viewpoint.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace phantomscope::ui {
namespace {

class GroupEditor final : public QWidget {
public:
    GroupEditor(Editor& editor, ShapeActions& actions) : editor_(editor) {
        name_->setObjectName("group name");
        auto* colour = new QPushButton(tr("Colour"));
        colour->setMenu(actions.buttons().colour->menu());
        repeat_ = makePushButton(actions.buttons().editRepeat);
        auto* buttons = new QHBoxLayout;
        buttons->setSpacing(4);
        for (QPushButton* button : {colour, makePushButton(actions.buttons().lock), repeat_}) {
            button->setMinimumWidth(3 * fontMetrics().height());
            buttons->addWidget(button);
        }
        auto* place = new QHBoxLayout;
        place->setSpacing(4);
        for (int axis = 0; axis < 3; ++axis) place->addWidget(middle_.at(axis) = makeMiddle(axis));
        error_->setWordWrap(true);
        auto* form = new QFormLayout(this);
        form->setContentsMargins({});
        form->setVerticalSpacing(4);
        form->addRow(tr("Group"), name_);
        form->addRow(buttons);
        form->addRow(makeLabel(tr("Its middle (mm)")));
        form->addRow(place);
        form->addRow(error_);
        form->addRow(makeLabel(tr("Each of its shapes"), "heading"));

        connect(name_, &TextField::typed, this, [this](const QString& text) {
            const std::optional<app::GroupRun> run = editor_.selectedGroup();
            if (!run) return;
            app::Group group = editor_.shapes()[run->first].groups[run->depth];
            group.name = text.toStdString();
            editor_.document().editShapes(app::changingGroup(editor_.shapes(), *run, group), tr("Rename the Group"));
        });
        connect(&editor, &Editor::sceneChanged, this, &GroupEditor::refresh);
        connect(&editor.selection(), &Selection::changed, this, &GroupEditor::refresh);
        hide();
    }

private:
    NumberField* makeMiddle(int axis) {
        auto* field =
            new NumberField({.prefix = worldAxes()[axis].name, .range = {-1e7, 1e7}, .step = 0.5, .impliedUnit = "mm"});
        field->setObjectName("group middle " + worldAxes()[axis].name);
        field->setAccessibleName(field->objectName());
        connect(field, &NumberField::unreadable, this, &GroupEditor::refuse);
        connect(field, &NumberField::edited, this, [this, field, axis](double mm, Gesture gesture) {
            const gpu::Vec3 byMm = worldAxes()[axis].direction * (mm - field->value());
            try {
                editor_.editSelected([&](app::Shape& shape) { app::move(shape, byMm); }, tr("Move"), gesture);
            } catch (const app::InputError& error) {
                refuse(sentenceOf(error));
            }
        });
        return field;
    }

    void refuse(const QString& message) {
        error_->setText(message);
        error_->show();
    }

    void refresh() {
        const std::optional<app::GroupRun> run = editor_.selectedGroup();
        setVisible(run.has_value());
        error_->hide();
        if (!run) return;
        const app::Group& group = editor_.shapes()[run->first].groups[run->depth];
        name_->display(toQt(group.name));
        repeat_->setVisible(group.repeat != app::RepeatKind::None);
        repeat_->setText(group.repeat == app::RepeatKind::Ring  ? tr("Edit Ring…")
                         : group.repeat == app::RepeatKind::Row ? tr("Edit Row…")
                                                                : tr("Edit Grid…"));
        const gpu::Vec3 middleMm =
            app::middleOf(std::span(editor_.shapes()).subspan(run->first, run->end - run->first));
        const double sizeMm = 100 * glm::length(app::vectorOf(editor_.shapes()[run->first].centerMm));
        for (int axis = 0; axis < 3; ++axis) middle_.at(axis)->setValue(app::tidy(middleMm[axis], sizeMm));
    }

    Editor& editor_;
    TextField* name_ = new TextField;
    QPushButton* repeat_;
    std::array<NumberField*, 3> middle_{};
    QLabel* error_ = makeLabel({}, "error");
};

}  // namespace

QWidget* makeGroupEditor(Editor& editor, ShapeActions& actions) {
    return new GroupEditor(editor, actions);
}

}  // namespace phantomscope::ui
