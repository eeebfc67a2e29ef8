#include "ui/check/values_dialog.h"

#include <QAction>
#include <QFileDialog>
#include <QFileInfo>
#include <QLineEdit>
#include <QStyle>
#include <utility>

#include "app/base/errors.h"
#include "app/io/images/stack_fit.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/colour_maps.h"
#include "ui/widgets/preview_dialog.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// A file with its own flat field holds counts, unless the user has said otherwise.
app::StackInput inputOf(const StackValues& values, const TheirStack& stack, const app::Detector& detector) {
    try {
        return app::inputOf(values.given(), app::openStack(stack.path.toStdString(), detector, stack.layout)->shape());
    } catch (const app::InputError&) {
        return values.input.value_or(app::StackInput::LineIntegral);  // The preview meets the same error, and shows it.
    }
}

class ValuesDialog final : public PreviewDialog {
public:
    ValuesDialog(StackValues values, const TheirStack& stack, const app::Scene& scene, const QString& acceptText,
                 QWidget* parent)
        : PreviewDialog(tr("Values of %1").arg(QFileInfo(stack.path).fileName()), acceptText, parent),
          values_(std::move(values)),
          stack_(stack),
          scene_(scene.withoutShapes()) {
        addChoice(tr("Cells hold"), {tr("Line integrals"), tr("Transmission"), tr("Counts")},
                  static_cast<int>(*values_.input),
                  [this](int index) { values_.input = static_cast<app::StackInput>(index); });
        fields_ = {addField(tr("Flat field"), tr("The intensity without the object."), values_.flat),
                   addField(tr("Dark field"), tr("The intensity without the beam."), values_.dark)};
    }

    const StackValues& values() const { return values_; }

protected:
    LatestJobWorker::Job preview() override {
        for (QLineEdit* field : fields_) field->setEnabled(values_.input != app::StackInput::LineIntegral);
        return [this, stack = stack_, scene = scene_, values = values_.given()](const gpu::StopCheck& /*stop*/) {
            const auto source = app::openStack(stack.path.toStdString(), scene.scanner.detector, stack.layout);
            const app::StackShape& shape = source->shape();
            const int view = shape.views / 2;
            std::vector<float> buffer;
            gpu::View shown = source->lend(view, buffer);
            if (const auto fields =
                    app::openReferenceFields(values, app::withDetectorOf(shape, scene), shape, stack.layout))
                shown = app::FlatFieldCorrection(*fields, app::exposureOf(scene), *source, std::array{0, view})
                            .apply(view, shown)
                            .lineIntegrals;
            const std::vector<float> cells = onHost(shown);
            const auto [least, most] = std::ranges::minmax(cells);
            const QImage picture = ColourScale{0, app::automaticWindow(least, most)}.paint(cells, shape.columns);
            const QString remark =
                tr("The middle view gives line integrals from %1 to %2. The air should be black, and near 0. "
                   "A density of 1 attenuates by %3 per millimetre, as the scene's exposure says.")
                    .arg(formatNumber(least, 3), formatNumber(most, 5),
                         formatNumber(app::attenuationOfWaterPerMm(scene)));
            return [this, picture, remark] {
                showPicture(picture);
                showRemark(remark);
            };
        };
    }

private:
    QLineEdit* addField(const QString& label, const QString& help, QString& text) {
        auto* field = new QLineEdit(text);
        field->setPlaceholderText(tr("A number, or a stack"));
        field->setToolTip(plainToolTip(help));
        QAction* browse = field->addAction(style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
        browse->setToolTip(tr("Choose a stack"));
        connect(browse, &QAction::triggered, this, [this, field, label] {
            const QString path = QFileDialog::getOpenFileName(this, label, QFileInfo(stack_.path).path(),
                                                              tr("Stacks (%1)").arg(stackPatterns));
            if (!path.isEmpty()) field->setText(path);
        });
        connect(field, &QLineEdit::textChanged, this, [this, &text](const QString& typed) {
            text = typed.trimmed();
            refreshSoon();
        });
        addRow(label, field);
        return field;
    }

    StackValues values_;
    TheirStack stack_;
    app::Scene scene_;
    std::array<QLineEdit*, 2> fields_{};
};

}  // namespace

std::optional<StackValues> askForValues(const StackValues& values, const TheirStack& stack, const app::Scene& scene,
                                        const QString& acceptText, QWidget* parent) {
    // This waits in the event loop, so it must end before the dialog starts its preview's timer.
    StackValues stated = values;
    stated.input = computeWhileDrawing([&] { return inputOf(values, stack, scene.scanner.detector); });
    ValuesDialog dialog(stated, stack, scene, acceptText, parent);
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    return dialog.values();
}

}  // namespace phantomscope::ui
