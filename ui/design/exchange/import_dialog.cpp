#include "ui/design/exchange/import_dialog.h"

#include <QFileInfo>
#include <glm/common.hpp>

#include "app/base/errors.h"
#include "ui/design/exchange/rules_dialog.h"
#include "ui/design/figures/pane_figures.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

using Reader = std::function<app::ImportedScene(const app::ImportOptions&)>;

struct Overview {
    QImage picture;
    gpu::Vec3 sizeMm;
};

/// The phantom in that scene's scanner and beam, whose filters may be of the scene's own materials.
app::Scene scannedAs(const app::Scene& scan, app::Phantom phantom) {
    for (const app::Mixture& mixture : scan.exposure.hasSpectrum() ? scan.phantom.materials : app::Mixtures()) {
        if (std::ranges::count(phantom.materials, mixture.name, &app::Mixture::name) == 0)
            phantom.materials.push_back(mixture);
    }
    app::Scene scene{std::move(phantom), scan.scanner, scan.exposure};
    app::checkTogether(scene);
    return scene;
}

/// Three slices through the middle of the phantom, and its size.
Overview overviewOf(const app::Scene& scene, int width, const gpu::StopCheck& stop) {
    Editor editor;
    SliceState slices(editor);
    editor.open(scene, {});
    const std::optional<app::Extent> extent = app::extentOf(*editor.model());
    editor.crosshair().moveTo(extent ? glm::round(extent->middleMm() * 10.0) / 10.0 : gpu::Vec3());
    Figure figure = figureOfSlices(slices, {2, 1, 0});
    figure.pageArea *= 0.7;  // Larger letters, for so small a picture.
    return {pictureOf(snapshotOf(figure, {{width, qRound(width / figure.aspect)}, false}), stop),
            extent ? 2.0 * extent->halfMm() : gpu::Vec3()};
}

class ImportDialog final : public RulesDialog {
public:
    ImportDialog(const QString& title, app::FileKind kind, const std::vector<app::LibraryModel>& models, Reader read,
                 QWidget* parent)
        : RulesDialog(title, tr("Import"), parent), read_(std::move(read)) {
        if (!models.empty()) {
            QStringList names;
            for (const app::LibraryModel& model : models) {
                names << QString("%1  %2%3")
                             .arg(model.number)
                             .arg(model.refusal.empty() ? "" : tr("(not supported) "), toQt(model.title).left(60));
            }
            const auto usable = std::ranges::find(models, "", &app::LibraryModel::refusal);
            const auto first = static_cast<int>(usable == models.end() ? 0 : usable - models.begin());
            model_ = models[first].number;
            addChoice(tr("Model"), names, first, [this, models](int index) { model_ = models[index].number; });
        }
        addRuleRows();
        // A file that fails under its defaults may open under another rule, so the rows are there from the start.
        showRules(kind == app::FileKind::Forbild       ? app::forbildDefaults
                  : kind == app::FileKind::TomoPhantom ? app::tomoPhantomDefaults
                  : kind == app::FileKind::Xcist       ? app::xcistDefaults
                                                       : app::tableDefaults);
    }

    /// Another tool's phantom has no scanner of its own.
    void offerScannerOf(const app::Scene& open) {
        kept_ = &open;
        addChoice(tr("Scanner"), {tr("Keep the present one"), tr("The default one")}, 0,
                  [this, &open](int index) { kept_ = index == 0 ? &open : nullptr; });
    }

    std::optional<app::ImportedScene> run() {
        return exec() == Accepted ? std::optional(std::move(result_)) : std::nullopt;
    }

protected:
    LatestJobWorker::Job preview() override {
        std::optional<app::Scene> kept;
        if (kept_ != nullptr) kept = kept_->withoutShapes();
        return [this, read = read_, options = app::ImportOptions{asked, model_}, kept,
                width = pictureRoom().width()](const gpu::StopCheck& stop) {
            const auto imported = std::make_shared<app::ImportedScene>(read(options));
            if (kept) imported->scene = scannedAs(*kept, std::move(imported->scene.phantom));
            return [this, imported, overview = overviewOf(imported->scene, width, stop)] {
                result_ = std::move(*imported);
                showRules(result_.rules);
                showPicture(overview.picture);
                const gpu::Vec3& sizeMm = overview.sizeMm;
                showRemark(tr("This is %1 with %L2 shapes, about %3 × %4 × %5 mm in all.\n%6")
                               .arg(toQt(app::titleOf(result_.kind)))
                               .arg(result_.scene.phantom.shapes.size())
                               .arg(formatNumber(sizeMm.x, 4), formatNumber(sizeMm.y, 4), formatNumber(sizeMm.z, 4),
                                    textOf(result_.notes)));
            };
        };
    }

    void refused(const app::Diagnostic& cause) override { askForRulesNamedIn(cause); }

private:
    Reader read_;
    const app::Scene* kept_ = nullptr;
    std::optional<int> model_;
    app::ImportedScene result_;
};

}  // namespace

std::optional<app::ImportedScene> askToImportFile(const QString& path, app::FileKind kind, const app::Scene& open,
                                                  QWidget* parent) {
    const std::string source = path.toStdString();
    ImportDialog dialog(
        QObject::tr("Import %1").arg(QFileInfo(path).fileName()), kind,
        kind == app::FileKind::TomoPhantom ? computeWhileDrawing([&] { return app::modelsIn(source); })
                                           : std::vector<app::LibraryModel>(),
        [source](const app::ImportOptions& options) { return app::importScene(source, options); }, parent);
    dialog.offerScannerOf(open);
    return dialog.run();
}

std::optional<app::ImportedScene> askToImportTable(const std::string& text, QWidget* parent) {
    return ImportDialog(
               QObject::tr("Paste a Table"), app::FileKind::Table, {},
               [text](const app::ImportOptions& options) { return app::importTable(text, options.rules); }, parent)
        .run();
}

}  // namespace phantomscope::ui
