#include "ui/design/editors/shape_material.h"

#include "app/io/phantoms/overlap_rules.h"
#include "app/shapes/pick.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// Of a great selection, the first few shapes stand for all.
constexpr std::size_t mostInsertsExamined = 20;

bool anyIsInsertInOther(const Editor& editor, const app::Material& material) {
    const app::Indices& selected = editor.selection().shapes();
    const app::Phantom& phantom = editor.scene().phantom;
    for (const std::size_t insert : std::span(selected).first(std::min(selected.size(), mostInsertsExamined))) {
        const gpu::Vec3 centerMm = app::vectorOf(phantom.shapes[insert].centerMm);
        for (std::size_t index = 0; index < phantom.shapes.size(); ++index) {
            const app::Shape& around = phantom.shapes[index];
            if (!around.enabled || editor.selection().contains(index) || !app::holds(around, centerMm)) continue;
            if (app::sizeOf(around) > app::sizeOf(phantom.shapes[insert]) &&
                app::findMaterial(around.material, phantom.materials).composition != material.composition)
                return true;
        }
    }
    return false;
}

QMessageBox::StandardButton askToConvert(const app::Material& material, bool isExact, QWidget* parent) {
    const QString name = toQt(material.name).left(60);
    return showMessage(
        parent, QMessageBox::Question, QObject::tr("Let the %1 displace what it lies in?").arg(name),
        QObject::tr(
            "In this phantom densities add, so the %1 would be added to its surroundings, as a contrast agent is. "
            "Converting makes each shape replace the earlier ones, and gives it the density that it shows now.")
                .arg(name) +
            (isExact ? "" : QObject::tr(" Where two shapes overlap in part, only the later one will show.")),
        QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, QMessageBox::Yes,
        {{QMessageBox::Yes, QObject::tr("C&onvert the Phantom")}, {QMessageBox::No, QObject::tr("&Keep Adding")}});
}

}  // namespace

void giveMaterialToSelection(Editor& editor, const std::string& name, QWidget* parent) {
    const app::Material material = app::findMaterial(name, editor.scene().phantom.materials);
    const auto give = [&](app::Shape& shape) {
        shape.material = material.name;
        shape.density = material.density.value_or(shape.density);
    };
    const QString undoText = QObject::tr("Change Material");
    if (editor.scene().phantom.overlap == app::Overlap::Replace || !anyIsInsertInOther(editor, material))
        return editor.editSelected(give, undoText);

    app::Restated restated = app::asReplacing(editor.scene().phantom);
    const QMessageBox::StandardButton answer = askToConvert(material, restated.isExact, parent);
    if (answer == QMessageBox::No) editor.editSelected(give, undoText);
    if (answer != QMessageBox::Yes) return;
    app::Scene scene{std::move(restated.phantom), editor.scene().scanner, editor.scene().exposure,
                     editor.scene().measurements};
    for (const std::size_t shape : editor.selection().shapes()) give(scene.phantom.shapes[shape]);
    app::checkTogether(scene);
    editor.document().replaceScene(std::move(scene), undoText);
}

}  // namespace phantomscope::ui
