#include "ui/design/exchange/import_dialog.h"

#include <QFileInfo>
#include <glm/common.hpp>

#include "app/base/errors.h"
#include "ui/design/exchange/rules_dialog.h"
#include "ui/design/figures/pane_figures.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

using Reader = std::function<app::ImportedScene(const app::ImportOptions&)>;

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
    void refresh() override {
        try {
            result_ = read_({asked, model_});
        } catch (const app::InputError& error) {
            askForRulesNamedIn(error.diagnostic());
            throw;
        }
        if (kept_ != nullptr) result_.scene = {std::move(result_.scene.phantom), kept_->scanner, kept_->exposure};
        showRules(result_.rules);
        Document preview;
        SliceState slices(preview);
        preview.reset(result_.scene, {});
        const std::optional<app::Extent> extent = app::extentOf(*preview.model());
        const gpu::Vec3 sizeMm = extent ? 2.0 * extent->halfMm() : gpu::Vec3();
        preview.setCrosshair(extent ? glm::round(extent->middleMm() * 10.0) / 10.0 : gpu::Vec3());
        Figure figure = figureOfSlices(slices, {2, 1, 0});
        figure.pageArea *= 0.7;  // Larger letters, for so small a picture.
        const int width = pictureRoom().width();
        showPicture(pictureOf(figure, {{width, qRound(width / figure.aspect)}, false}));
        showRemark(tr("This is %1 with %L2 shapes, about %3 × %4 × %5 mm in all.\n%6")
                       .arg(toQt(app::titleOf(result_.kind)))
                       .arg(preview.shapes().size())
                       .arg(formatNumber(sizeMm.x, 4), formatNumber(sizeMm.y, 4), formatNumber(sizeMm.z, 4),
                            textOf(result_.notes)));
    }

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
        kind == app::FileKind::TomoPhantom ? app::modelsIn(source) : std::vector<app::LibraryModel>(),
        [source](const app::ImportOptions& options) { return app::importScene(source, options); }, parent);
    dialog.offerScannerOf(open);
    return dialog.run();
}

std::optional<app::ImportedScene> askToImportTable(const std::string& text, QWidget* parent) {
    return ImportDialog(
               QObject::tr("Paste a Table"), app::FileKind::Table, {},
               [&text](const app::ImportOptions& options) { return app::importTable(text, options.rules); }, parent)
        .run();
}

}  // namespace phantomscope::ui
