#include "ui/design/exchange/convert_dialog.h"

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/commands/convert.h"
#include "app/io/convert.h"
#include "app/io/images/series.h"
#include "ui/design/exchange/rules_dialog.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr std::size_t previewBytes = 20'000;

/// Whether the format holds the phantom whole.
bool fits(const app::Scene& scene, const app::ConvertTarget& target) {
    using enum app::ConvertFormat;
    const bool hasMaterials = std::ranges::any_of(
        scene.phantom.shapes, [](const app::Shape& shape) { return shape.material != app::Shape().material; });
    if (target.format != Scad && (hasMaterials || (target.format != Table && target.format != Forbild))) return false;
    try {
        app::convertScene(scene, target);
        return true;
    } catch (const app::InputError&) {
        return false;
    }
}

class ConvertDialog final : public RulesDialog {
public:
    ConvertDialog(const Editor& editor, const app::ConvertTarget& first, const DocumentFiles& files, QWidget* parent)
        : RulesDialog(tr("Export for Another Tool"), tr("&Save…"), parent),
          scene_(std::make_shared<const app::Scene>(editor.scene())),
          fileStem_(editor.document().fileStem()),
          files_(files),
          target_(&first) {
        // A scene is what Save writes.
        const auto targets = app::convertTargets().subspan(1);
        QStringList names;
        for (const app::ConvertTarget& target : targets)
            names << sentenceOf(std::string(target.description)).chopped(1);
        addChoice(tr("Format"), names, static_cast<int>(target_ - targets.data()), [this, targets](int index) {
            target_ = &targets[index];
            asked = {};
        });
        addRuleRows();
        showText({});
    }

    QString outcome;

protected:
    LatestJobWorker::Job preview() override {
        showRules(app::settled(asked, target_->defaults));
        return [this, scene = scene_, target = target_, rules = asked](const gpu::StopCheck& /*stop*/) {
            const app::Converted result =
                app::convertScene(*scene, *target, rules, "any" + std::string(target->extension));
            const std::string_view text = result.text;
            const QString start =
                text.size() > previewBytes ? toQt(text.substr(0, text.rfind('\n', previewBytes))) + "\n…" : toQt(text);
            return [this, start, notes = result.notes] {
                showText(start);
                showRemark(textOf(notes));
            };
        };
    }

    bool finish() override {
        const QString path = askWhereToSave(this, toQt(target_->description),
                                            fileStem_ + (target_->format == app::ConvertFormat::Stl ? "-###" : ""),
                                            toQt(target_->extension).mid(1));
        if (path.isEmpty()) return false;
        // The file dialog has asked about a file that was there, so that one may be replaced.
        app::Request request{.sceneInMemory = scene_,
                             .import = {asked},
                             .output = path.toStdString(),
                             .force = app::isNameTaken(path.toStdString()),
                             .filesRead = files_.allInputs()};
        if (target_->format == app::ConvertFormat::Stl && !request.force &&
            !app::filesOfSeries(request.output).empty()) {
            if (showMessage(this, QMessageBox::Question, tr("Replace the meshes of that name?"),
                            tr("What is there now will be lost."), QMessageBox::Yes | QMessageBox::No,
                            QMessageBox::No) != QMessageBox::Yes)
                return false;
            request.force = true;
        }
        runWhileDrawing([&] { app::writeConverted(request, target_->format); });
        outcome = tr("Exported %1").arg(path);
        return true;
    }

private:
    std::shared_ptr<const app::Scene> scene_;
    QString fileStem_;
    const DocumentFiles& files_;
    const app::ConvertTarget* target_;
};

}  // namespace

QString askToConvert(const Editor& editor, const DocumentFiles& files, QWidget* parent) {
    const auto targets = app::convertTargets().subspan(1);
    const auto first = computeWhileDrawing([targets, scene = editor.scene()] {
        return std::ranges::find_if(targets, [&](const app::ConvertTarget& target) { return fits(scene, target); });
    });
    ConvertDialog dialog(editor, first == targets.end() ? targets.front() : *first, files, parent);
    dialog.exec();
    return dialog.outcome;
}

}  // namespace phantomscope::ui
