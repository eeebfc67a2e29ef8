#include "ui/check/calibration_dialog.h"

#include <QFileInfo>

#include "app/commands/calibrate.h"
#include "ui/widgets/preview_dialog.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

class CalibrationDialog final : public PreviewDialog {
public:
    CalibrationDialog(const CheckState& state, QWidget* parent)
        : PreviewDialog(state.stack()->isExample()
                            ? tr("Calibrate from the Example")
                            : tr("Calibrate from %1").arg(QFileInfo(state.stack()->path).fileName()),
                        tr("Use This Scanner"), parent),
          state_(state) {
        addChoice(tr("Fit"), {tr("One scanner for all views"), tr("A pose for each view")}, 0,
                  [this](int index) { perView_ = index == 1; });
    }

    const app::Scene& fitted() const { return fitted_; }

protected:
    LatestJobWorker::Job preview() override {
        showText(tr("Fitting the scanner…"));
        showRemark({});
        return [this, stack = *state_.stack(), values = state_.values().given(), perView = perView_,
                backend = state_.backend(),
                scene = std::make_shared<const app::Scene>(state_.editor().scene())](const gpu::StopCheck& stop) {
            app::Calibration result;
            app::FallbackProjector projector({backend});
            StackReader(backend).use(stack, scene->scanner, stop, [&](const app::GivenStack& given) {
                result =
                    app::runCalibration(stack.requestFor(scene), {given, values, perView}, projector, {.stop = stop});
            });
            return [this, result] { present(result); };
        };
    }

    void refused(const app::Diagnostic& /*cause*/) override { showText({}); }

private:
    void present(const app::Calibration& result) {
        fitted_ = result.scene;
        showText(toQt(app::tableOf(result)));
        QStringList remarks{tr("The error was %1 rms, and is %2 with this scanner.")
                                .arg(formatNumber(result.before.rms, 3), formatNumber(result.after.rms, 3))};
        for (const app::Cause& cause : result.left) remarks << sentenceOf(cause.message);
        showRemark(remarks.join('\n'));
    }

    const CheckState& state_;
    bool perView_ = false;
    app::Scene fitted_;
};

}  // namespace

bool askToCalibrate(CheckState& state, QWidget* parent) {
    CalibrationDialog dialog(state, parent);
    if (dialog.exec() != QDialog::Accepted) return false;
    state.editor().document().replaceScene(dialog.fitted(), QObject::tr("Calibrate the Scanner"));
    return true;
}

}  // namespace phantomscope::ui
