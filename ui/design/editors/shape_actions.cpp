#include "ui/design/editors/shape_actions.h"

#include <QApplication>
#include <QClipboard>
#include <QSettings>

#include "app/base/errors.h"
#include "app/io/scene/clipboard.h"
#include "app/scene/shape_types.h"
#include "app/scene/transforms.h"
#include "app/shapes/names.h"
#include "ui/design/editors/pattern_dialog.h"
#include "ui/design/exchange/import_dialog.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/viewpoint.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr auto snapKey = "edit/snap";

bool always() {
    return true;
}

/// What the selection steps over: that shape, or the whole of a group that the selection is not in.
app::GroupRun partBeside(const Editor& editor, std::size_t shape) {
    const std::vector<app::Group>& theirs = editor.shapes()[shape].groups;
    const std::vector<app::Group>& ours = editor.shapes()[editor.selection().shapes().front()].groups;
    const std::size_t shared = std::ranges::mismatch(theirs, ours).in1 - theirs.begin();
    return shared < theirs.size() ? app::runAround(editor.shapes(), shape, shared)
                                  : app::GroupRun{shape, shape + 1, shared};
}

}  // namespace

ShapeActions::ShapeActions(Editor& editor, QWidget* window)
    : QObject(window), editor_(editor), window_(window), menu_(new QMenu(tr("&Shape"), window)) {
    addMakers();
    menu_->addSeparator();
    addGroupActions();
    addArranging();
    menu_->addSeparator();
    addListActions();
    menu_->addSeparator();
    addToggles();
}

QAction* ShapeActions::add(QMenu* menu, QAction* action, const std::function<void()>& act, Condition allowed) {
    menu->addAction(action);
    connect(action, &QAction::triggered, this, [this, action, act] {
        TextField::commitFocused();
        try {
            act();
        } catch (const app::InputError& error) {
            showMessage(window_, QMessageBox::Warning, tr("%1 changed nothing.").arg(action->iconText()),
                        sentenceOf(error));
        }
    });
    const auto follow = [this, action, allowed = std::move(allowed)] {
        action->setEnabled(allowed ? allowed() : editor_.selection().first().has_value());
    };
    connect(&editor_.selection(), &Selection::changed, action, follow);
    connect(&editor_, &Editor::sceneChanged, action, follow);
    return action;
}

void ShapeActions::addMakers() {
    QMenu* types = menu_->addMenu(themedIcon("add"), tr("&Add"));
    for (const app::ShapeType type : app::shapeTypes) {
        add(
            types, makeAction(this, tr("Add %1").arg(toQt(app::traitsOf(type).title))),
            [this, type] { addShape(type); }, always);
    }
    types->actions().constFirst()->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_N, Qt::Key_Insert});
    buttons_.add = types->menuAction();
    addModules();
    buttons_.duplicate = add(menu_, makeAction(this, tr("D&uplicate"), {Qt::CTRL | Qt::Key_D}, "duplicate"), [this] {
        insertCopies(app::shapesAt(editor_.shapes(), editor_.selection().shapes()), false, tr("Duplicate"));
    });

    QMenu* repeat = menu_->addMenu(themedIcon("ring"), tr("R&epeat"));
    const auto addPattern = [&](Pattern pattern, const QString& text, const QList<QKeySequence>& keys,
                                Condition allowed = {}) {
        add(
            repeat, makeAction(this, text, keys), [this, pattern] { runPatternDialog(pattern, editor_, window_); },
            std::move(allowed));
    };
    addPattern(Pattern::Ring, tr("As a &Ring…"), {Qt::CTRL | Qt::Key_R});
    addPattern(Pattern::Row, tr("As a Ro&w…"), {});
    addPattern(Pattern::Grid, tr("As a &Grid…"), {});
    buttons_.editRepeat = add(
        repeat, makeAction(this, tr("&Edit the Repeat…")),
        [this] { runPatternDialog(Pattern::Again, editor_, window_); },
        [this] {
            const std::optional<app::GroupRun> run = editor_.selectedGroup();
            return run && editor_.shapes()[run->first].groups[run->depth].repeat != app::RepeatKind::None;
        });
    repeat->addSeparator();
    QMenu* flip = menu_->addMenu(tr("&Mirror"));
    for (int axis = 0; axis < 3; ++axis) {
        const QString name = worldAxes()[axis].name;
        const auto mirror = [axis](app::Shape& shape) { app::mirror(shape, axis); };
        add(flip, makeAction(this, tr("Mirror in &%1").arg(name)),
            [this, mirror] { editor_.editSelected(mirror, tr("Mirror")); });
        add(repeat, makeAction(this, tr("As a Mirror Image in &%1").arg(name)), [this, mirror] {
            app::Shapes copies = app::shapesAt(editor_.shapes(), editor_.selection().shapes());
            std::ranges::for_each(copies, mirror);
            insertCopies(std::move(copies), false, tr("Mirror a Copy"));
        });
    }
    repeat->addSeparator();
    addPattern(Pattern::RandomFill, tr("&Fill with Random Spheres…"), {},
               [this] { return editor_.selection().shapes().size() == 1; });
    buttons_.repeat = repeat->menuAction();
    buttons_.repeat->setToolTip(tr("Repeat the selection as a ring, a row, a grid or a mirror image"));
    buttons_.remove = add(menu_, makeAction(this, tr("&Delete"), {Qt::Key_Delete}, "delete"),
                          [this] { editor_.document().editShapes({editor_.selection().shapes()}, tr("Delete")); });
}

void ShapeActions::addListActions() {
    const app::Indices& selection = editor_.selection().shapes();
    add(menu_, makeAction(this, tr("&Rename"), {Qt::Key_F2}), [this] { Q_EMIT renameWanted(); });
    add(menu_, makeAction(this, tr("&Switch On or Off"), {Qt::CTRL | Qt::Key_H}), [this] {
        const bool on = !editor_.shapes()[*editor_.selection().first()].enabled;
        editor_.editSelected([on](app::Shape& shape) { shape.enabled = on; }, on ? tr("Switch On") : tr("Switch Off"));
    });
    buttons_.up = add(
        menu_, makeAction(this, tr("Move U&p"), {Qt::ALT | Qt::Key_Up}, "up"),
        [this, &selection] { editor_.reorderSelected(partBeside(editor_, selection.front() - 1).first); },
        [&selection] { return !selection.empty() && selection.front() > 0; });
    buttons_.down = add(
        menu_, makeAction(this, tr("Move Dow&n"), {Qt::ALT | Qt::Key_Down}, "down"),
        [this, &selection] { editor_.reorderSelected(partBeside(editor_, selection.back() + 1).end); },
        [this, &selection] { return !selection.empty() && selection.back() + 1 < editor_.shapes().size(); });
}

void ShapeActions::addToggles() {
    buttons_.isolate = makeAction(this, tr("Show &Only the Selection"), {Qt::Key_I}, "isolate");
    buttons_.snap = makeAction(this, tr("Snap Dra&gs"), {Qt::Key_S}, "snap");
    for (QAction* toggle : {buttons_.isolate, buttons_.snap}) {
        toggle->setCheckable(true);
        toggle->setIconVisibleInMenu(false);
        menu_->addAction(toggle);
    }
    buttons_.snap->setChecked(QSettings().value(snapKey, true).toBool());
    connect(buttons_.snap, &QAction::toggled, this, [](bool on) { QSettings().setValue(snapKey, on); });
    connect(buttons_.isolate, &QAction::toggled, &editor_.selection(), &Selection::setIsolating);
    connect(&editor_, &Editor::sceneReplaced, this, [this] { buttons_.isolate->setChecked(false); });
}

void ShapeActions::addEditActions(QMenu* edit) {
    add(edit, makeAction(this, tr("Cu&t"), {Qt::CTRL | Qt::Key_X}), [this] {
        copy();
        editor_.document().editShapes({editor_.selection().shapes()}, tr("Cut"));
    });
    add(edit, makeAction(this, tr("&Copy"), {Qt::CTRL | Qt::Key_C}), [this] { copy(); });
    const auto paste = [this] {
        const std::string text = QApplication::clipboard()->text().toStdString();
        if (app::kindOfText(text) == app::FileKind::Table) {
            if (auto table = askToImportTable(text, window_))
                insertCopies(std::move(table->scene.phantom.shapes), true, tr("Paste"));
            return;
        }
        try {
            const app::Mixtures known = editor_.scene().phantom.materials;
            pastePhantom(computeWhileDrawing([&] { return app::shapesFromText(text, known); }));
        } catch (const app::InputError& error) {
            throw app::InputError("the clipboard must hold shapes as a scene file has them, or a phantom3d table: {}",
                                  text.empty() ? "it holds no text" : error.what());
        }
    };
    add(edit, makeAction(this, tr("&Paste"), {Qt::CTRL | Qt::Key_V}), paste, always);
    edit->addSeparator();
    add(
        edit, makeAction(this, tr("Select &All"), {Qt::CTRL | Qt::Key_A}),
        [this] { editor_.selection().select(app::indicesFrom(0, editor_.shapes().size())); }, always);
    add(edit, makeAction(this, tr("Select &None"), {Qt::CTRL | Qt::SHIFT | Qt::Key_A}),
        [this] { editor_.selection().select({}); });
}

void ShapeActions::addShape(app::ShapeType type) {
    // The first shape is a body that fits the field of view. Later ones are inserts, at the crosshair.
    const double unitMm =
        std::clamp(roundStepAbove(app::figuresOf(editor_.scene().scanner).fieldRadiusMm / 10), 1e-5, 1e5);
    const double bodyMm =
        std::max(std::floor(0.85 * app::figuresOf(editor_.scene().scanner).fieldRadiusMm / unitMm), 1.0) * unitMm;
    const bool first = editor_.shapes().empty();
    app::Shape shape{first ? "Body" : app::Namer(editor_.shapes()).numbered(std::string(app::traitsOf(type).title)),
                     type, true, first ? 1 : 0.5};
    shape.halfAxesMm = first ? app::Triple{bodyMm, bodyMm, 0.75 * bodyMm} : app::Triple{unitMm, unitMm, unitMm};
    if (!first) app::move(shape, editor_.crosshair().pointMm());
    editor_.document().editShapes(app::ShapeEdit::inserting(editor_.shapes().size(), {shape}), tr("Add Shape"));
}

void ShapeActions::insertCopies(app::Shapes copies, bool atEnd, const QString& undoText) {
    app::Namer namer(editor_.shapes());
    for (app::Shape& shape : copies) shape.name = namer.unique(shape.name);
    const std::size_t row = atEnd ? editor_.shapes().size() : editor_.selection().shapes().back() + 1;
    // Copies within a group stay in it, and whole groups become new ones.
    app::GroupNamer(editor_.shapes())
        .renew(copies, atEnd ? 0 : app::depthAround(editor_.shapes(), editor_.selection().shapes()));
    editor_.document().editShapes(app::ShapeEdit::inserting(row, std::move(copies)), undoText);
}

void ShapeActions::pastePhantom(app::Phantom pasted) {
    if (pasted.materials == editor_.scene().phantom.materials)
        return insertCopies(std::move(pasted.shapes), true, tr("Paste"));
    app::Scene scene = editor_.scene();
    const app::Indices rows = app::indicesFrom(scene.phantom.shapes.size(), pasted.shapes.size());
    app::GroupNamer(scene.phantom.shapes).renew(pasted.shapes, 0);
    app::Namer namer(scene.phantom.shapes);
    for (app::Shape& shape : pasted.shapes) scene.phantom.shapes.emplace_back(shape).name = namer.unique(shape.name);
    scene.phantom.materials = std::move(pasted.materials);
    app::checkTogether(scene);
    editor_.document().replaceScene(std::move(scene), tr("Paste"));
    editor_.selection().select(rows);
}

void ShapeActions::copy() {
    QApplication::clipboard()->setText(toQt(app::shapesToText(editor_.scene(), editor_.selection().shapes())));
    const std::size_t count = editor_.selection().shapes().size();
    Q_EMIT done(count == 1 ? tr("Copied the shape as scene JSON") : tr("Copied %L1 shapes as scene JSON").arg(count));
}

}  // namespace phantomscope::ui
