#include "app/commands/add_module.h"
#include "app/scene/transforms.h"
#include "app/shapes/arrange.h"
#include "app/shapes/names.h"
#include "app/shapes/repeat.h"
#include "ui/design/editors/shape_actions.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/viewpoint.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

#include <QPixmap>

namespace phantomscope::ui {

void ShapeActions::addModules() {
    QMenu* menu = menu_->addMenu(themedIcon("module"), tr("Add a Modu&le"));
    buttons_.modules = menu->menuAction();
    buttons_.modules->setIconText(tr("Module"));
    const auto isAllowed = [] { return true; };
    const auto addBody = [this] {
        app::Shape body = app::waterBody();
        body.name = app::Namer(editor_.shapes()).unique(body.name);
        editor_.document().editShapes(app::ShapeEdit::inserting(0, {body}), tr("Add a Body"));
    };
    add(menu, makeAction(this, tr("Water body, 200 mm")), addBody, isAllowed);
    menu->addSeparator();
    for (std::size_t index = 0; index < app::moduleTitles.size(); ++index) {
        const auto addModule = [this, index] {
            app::Scene scene = editor_.scene();
            QStringList notes;
            const std::size_t first =
                app::addModuleTo(scene, static_cast<app::Module>(index), editor_.crosshair().pointMm().z,
                                 [&](const app::Diagnostic& note) { notes << sentenceOf(note); });
            const gpu::Vec3 middleMm = app::middleOf(std::span(scene.phantom.shapes).subspan(first));
            editor_.document().replaceScene(std::move(scene), tr("Add a Module"));
            editor_.selection().select(app::indicesFrom(first, editor_.shapes().size() - first));
            editor_.crosshair().moveTo(app::tidy(middleMm, 1000));
            Q_EMIT done(notes.join(' '));
        };
        add(menu, makeAction(this, toQt(app::moduleTitles.at(index))), addModule, isAllowed);
    }
}

void ShapeActions::changeGroup(const QString& undoText, const std::function<void(app::Group&)>& change) {
    const std::optional<app::GroupRun> run = editor_.selectedGroup();
    if (!run) return;
    app::Group group = editor_.shapes()[run->first].groups[run->depth];
    change(group);
    editor_.document().editShapes(app::changingGroup(editor_.shapes(), *run, group), undoText);
}

void ShapeActions::addGroupActions() {
    const auto isGroup = [this] { return editor_.selectedGroup().has_value(); };
    add(menu_, makeAction(this, tr("Grou&p"), {Qt::CTRL | Qt::Key_K}), [this] {
        editor_.document().editShapes(app::grouping(editor_.shapes(), editor_.selection().shapes(), {"Group"}),
                                      tr("Group"));
    });
    const auto ungroup = [this] {
        if (const auto run = editor_.selectedGroup())
            editor_.document().editShapes(app::ungrouping(editor_.shapes(), *run), tr("Ungroup"));
    };
    add(menu_, makeAction(this, tr("Ungroup"), {Qt::CTRL | Qt::SHIFT | Qt::Key_K}), ungroup, isGroup);
    const auto lock = [this] {
        changeGroup(buttons_.lock->isChecked() ? tr("Lock") : tr("Unlock"),
                    [](app::Group& group) { group.locked = !group.locked; });
    };
    buttons_.lock = add(menu_, makeAction(this, tr("Loc&k")), lock, [this] {
        const std::optional<app::GroupRun> run = editor_.selectedGroup();
        buttons_.lock->setChecked(run && editor_.shapes()[run->first].groups[run->depth].locked);
        return run.has_value();
    });
    buttons_.lock->setCheckable(true);
    QMenu* colours = menu_->addMenu(tr("&Colour of the Group"));
    buttons_.colour = colours->menuAction();
    const auto addColour = [&](const QString& name, std::optional<std::uint32_t> colour) {
        QPixmap swatch(32, 32);
        swatch.fill(colour ? QColor(*colour) : Qt::transparent);
        const auto paint = [this, colour] {
            changeGroup(tr("Change Colour"), [&](app::Group& group) { group.colour = colour; });
        };
        add(colours, makeAction(this, name), paint, isGroup)->setIcon(swatch);
    };
    addColour(tr("By Material"), std::nullopt);
    for (const auto& [name, colour] : {std::pair(tr("Red"), 0xE5544BU),
                                       {tr("Yellow"), 0xE8C21AU},
                                       {tr("Green"), 0x3FB65EU},
                                       {tr("Teal"), 0x1FB5B0U},
                                       {tr("Blue"), 0x3F8CF2U},
                                       {tr("Violet"), 0xA574E8U},
                                       {tr("Pink"), 0xEE7FB4U}})
        addColour(name, colour);
}

void ShapeActions::addArranging() {
    QMenu* menu = menu_->addMenu(tr("Al&ign"));
    const auto atLeast = [this](std::size_t count) {
        return [this, count] { return editor_.selection().shapes().size() >= count; };
    };
    for (int axis = 0; axis < 3; ++axis) {
        const QString name = worldAxes()[axis].name;
        for (const auto& [edge, text] : {std::pair(app::Edge::Lowest, tr("Lowest Edges in %1")),
                                         {app::Edge::Middle, tr("Middles in %1")},
                                         {app::Edge::Highest, tr("Highest Edges in %1")}}) {
            add(
                menu, makeAction(this, text.arg(name)),
                [this, axis, which = edge] {
                    editor_.document().editShapes(
                        app::aligning(editor_.shapes(), editor_.selection().shapes(), axis, which), tr("Align"));
                },
                atLeast(2));
        }
        add(
            menu, makeAction(this, tr("Distribute along &%1").arg(name)),
            [this, axis] {
                editor_.document().editShapes(app::distributing(editor_.shapes(), editor_.selection().shapes(), axis),
                                              tr("Distribute"));
            },
            atLeast(3));
        menu->addSeparator();
    }
}

}  // namespace phantomscope::ui
