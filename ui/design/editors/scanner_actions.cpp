#include "ui/design/editors/scanner_actions.h"

#include "app/base/errors.h"
#include "app/scene/fields.h"
#include "app/scene/scanner_presets.h"
#include "app/shapes/scanner_fit.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

#include <QActionGroup>

namespace phantomscope::ui {

ScannerActions::ScannerActions(Editor& editor, QWidget* window)
    : QObject(window),
      editor_(editor),
      window_(window),
      presets_(new QMenu(tr("&Scanner Preset"), window)),
      paths_(new QMenu(tr("&Trajectory"), window)),
      fit_(makeAction(this, tr("Fit the Scanner to the P&hantom"))) {
    for (const app::ScannerPreset& preset : app::scannerPresets()) {
        presets_->addAction(toQt(preset.title), this, [this, &preset] {
            change(tr("Choose a Scanner"), [&](app::Scene& scene) { app::applyScannerPreset(scene, preset); });
        });
    }
    auto* group = new QActionGroup(this);
    for (const QString& name : {tr("Circle"), tr("Helix"), tr("List")}) {
        const auto path = static_cast<app::ScanPath>(group->actions().size());
        const auto choose = [path](app::Scene& scene) { scene.scanner.trajectory = app::trajectoryAs(path, scene); };
        group->addAction(paths_->addAction(name, this, [this, choose] { change(tr("Change Trajectory"), choose); }))
            ->setCheckable(true);
    }
    connect(&editor, &Editor::sceneChanged, group, [this, group] {
        group->actions().at(static_cast<int>(app::pathOf(editor_.scene().scanner.trajectory)))->setChecked(true);
    });
    connect(fit_, &QAction::triggered, this, [this] {
        change(tr("Fit the Scanner"), [](app::Scene& scene) { scene.scanner = app::fittedScanner(scene); });
    });
}

void ScannerActions::change(const QString& undoText, const std::function<void(app::Scene&)>& edit) {
    TextField::commitFocused();
    try {
        app::Scene scene = editor_.scene();
        edit(scene);
        app::checkTogether(scene);
        editor_.document().replaceScene(std::move(scene), undoText);
        const app::Scanner& scanner = editor_.scene().scanner;
        Q_EMIT done(tr("The scanner has %1 × %2 cells of %3 mm, and a field of view of %4 mm.")
                        .arg(scanner.detector.columns)
                        .arg(scanner.detector.rows)
                        .arg(formatNumber(scanner.detector.cellMm[0]),
                             formatNumber(2 * app::figuresOf(scanner).fieldRadiusMm, 4)));
    } catch (const app::InputError& error) {
        showMessage(window_, QMessageBox::Warning, tr("The scanner is unchanged."), sentenceOf(error));
    }
}

}  // namespace phantomscope::ui
