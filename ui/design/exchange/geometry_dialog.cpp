#include "ui/design/exchange/geometry_dialog.h"

#include <QFileInfo>

#include "app/base/errors.h"
#include "app/io/geometry_file.h"
#include "app/scene/scan_geometry.h"
#include "ui/design/exchange/rules_dialog.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

constexpr int mostListedViews = 1000;

/// The first entry of a choice leaves it to the file.
template <class Enum>
std::optional<Enum> choiceAfterFirst(int index) {
    return index == 0 ? std::nullopt : std::optional(static_cast<Enum>(index - 1));
}

class GeometryDialog final : public RulesDialog {
public:
    GeometryDialog(const QString& path, app::GeometryFormat format, const app::Scanner& present, QWidget* parent)
        : RulesDialog(tr("Import %1").arg(QFileInfo(path).fileName()), tr("Import"), parent),
          path_(path.toStdString()),
          present_(present) {
        if (format == app::GeometryFormat::Angles) {
            addChoice(tr("Angle unit"), {tr("From the file"), tr("Degrees"), tr("Radians")}, 0,
                      [this](int index) { options_.angleUnit = choiceAfterFirst<app::AngleUnit>(index); });
        }
        if (format == app::GeometryFormat::AstraVectors) {
            addChoice(tr("Beam"), {tr("From the file"), tr("Cone"), tr("Parallel")}, 0,
                      [this](int index) { options_.beam = choiceAfterFirst<app::Beam>(index); });
        }
        showText({});
    }

    std::optional<app::Scanner> run() { return exec() == Accepted ? std::optional(std::move(result_)) : std::nullopt; }

protected:
    LatestJobWorker::Job preview() override {
        return [this, present = present_, path = path_, options = options_](const gpu::StopCheck& /*stop*/) {
            app::Scanner scanner = present;
            const app::Notes notes = app::applyGeometry(scanner, path, options);
            if (options.beam && options.beam != scanner.beam) {
                throw app::InputError("the file names its own beam, which is the other one");
            }
            return [this, scanner, notes] { showViews(scanner, notes); };
        };
    }

private:
    void showViews(const app::Scanner& scanner, const app::Notes& notes) {
        result_ = scanner;
        showRemark(textOf(notes));
        const auto lineOf = [](const QString& view, const QString& angle, const QString& height) {
            return QString("%1%2%3").arg(view, 6).arg(angle, 16).arg(height, 16);
        };
        QStringList lines{lineOf(tr("View"), tr("Angle (°)"), tr("Height (mm)"))};
        const int views = result_.trajectory.viewCount();
        for (int view = 0; view < std::min(views, mostListedViews); ++view) {
            const app::ScanPosition position = app::positionOfView(result_.trajectory, view);
            lines << lineOf(QString::number(view), formatNumber(position.angleDeg, 6),
                            formatNumber(position.heightMm, 6));
        }
        if (views > mostListedViews) lines << "…";
        showText(lines.join('\n'));
    }

    std::string path_;
    const app::Scanner& present_;
    app::GeometryOptions options_;
    app::Scanner result_;
};

}  // namespace

std::optional<app::Scanner> askToImportGeometry(const QString& path, const app::Scanner& present, QWidget* parent) {
    const auto format = computeWhileDrawing([&] { return app::geometryFormatOf(path.toStdString()); });
    return GeometryDialog(path, format, present, parent).run();
}

}  // namespace phantomscope::ui
