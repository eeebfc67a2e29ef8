#include "ui/window/volume_dialog.h"

#include "app/scene/transforms.h"
#include "app/shapes/slice.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/viewpoint.h"
#include "ui/widgets/widget_factory.h"

#include <QCheckBox>

namespace phantomscope::ui {
namespace {

/// Slices of 512² about the axis, through as much of the phantom as the scan covers.
app::VolumeOptions usualGridFor(const Editor& editor) {
    const app::Scanner& scanner = editor.scene().scanner;
    const app::ScannerFigures figures = app::figuresOf(scanner);
    const app::Extent extent = app::extentOf(*editor.model()).value_or(app::Extent{gpu::Vec3(-1), gpu::Vec3(1)});
    const gpu::Vec3 reachMm = glm::abs(extent.middleMm()) + extent.halfMm();
    const double exactMm = 2.5 * std::max(reachMm.x, reachMm.y) / 512;
    const double unitMm = roundStepAbove(exactMm / 10);
    const double voxelMm = app::tidy(std::ceil(exactMm / unitMm) * unitMm);
    double lowMm = extent.leastMm.z, highMm = extent.mostMm.z;
    if (!scanner.trajectory.isList() && scanner.trajectory.pitchMm == 0) {
        const double halfMm = figures.coverageMm / 2;
        lowMm = std::clamp(lowMm, scanner.trajectory.startZMm - halfMm, scanner.trajectory.startZMm + halfMm);
        highMm = std::clamp(highMm, lowMm, scanner.trajectory.startZMm + halfMm);
    }
    const double sliceMm = roundStepAbove(std::max((highMm - lowMm) / 100, voxelMm));
    const int slices = 2 * static_cast<int>((highMm - lowMm) / sliceMm / 2) + 1;
    return {.size = {512, 512, slices},
            .voxelMm = voxelMm,
            .centerMm = {0, 0, app::tidy(std::round((lowMm + highMm) / 2 / sliceMm) * sliceMm)},
            .sliceMm = sliceMm};
}

class VolumeDialog final : public ExportDialog {
public:
    VolumeDialog(const ReconstructionState& reconstruction, const DocumentFiles& files, app::Backend backend,
                 QWidget* parent)
        : ExportDialog(tr("Export a Volume"), reconstruction.editor(), files, true, parent),
          choices_(reconstruction.choices()),
          stack_(choices_.fromStack && reconstruction.hasStack() ? reconstruction.stack() : std::nullopt),
          backend_(backend),
          inHu_(reconstruction.editor().showsHu()) {
        const app::VolumeOptions grid = usualGridFor(reconstruction.editor());
        content_->setObjectName("content");
        content_->addItems(
            {stack_ ? tr("The reconstruction of the stack") : tr("The reconstruction"), tr("The true phantom")});
        form().addRow(tr("&Export"), content_);
        const NumberField::Options count{.range = {1, 2048}, .whole = true},
            length{.unit = "mm", .range = {1e-6, 1e7}, .step = 0.05};
        form().addRow(tr("Pixels a side"), side_ = makeNumber("side", grid.size[0], count));
        form().addRow(tr("Pixel size"), voxel_ = makeNumber("pixel", grid.voxelMm.value_or(1), length));
        form().addRow(tr("Slices"), slices_ = makeNumber("slices", grid.size[2], count));
        form().addRow(tr("Slice thickness"), thickness_ = makeNumber("thickness", grid.sliceMm.value_or(1), length));
        auto* row = new QHBoxLayout;
        for (int axis = 0; axis < 3; ++axis) {
            const QString name = worldAxes()[axis].name;
            row->addWidget(center_.at(axis) =
                               makeNumber("centre " + name, grid.centerMm.at(axis), {name, "mm", {-1e7, 1e7}}));
        }
        form().addRow(tr("Centre"), row);
        form().addRow(" ", span_);
        incomplete_->setToolTip(tr("Reconstruct a scan that cannot determine the volume"));
        form().addRow(" ", incomplete_);
        addFileRows();
        connect(content_, &QComboBox::currentIndexChanged, incomplete_,
                [this](int index) { incomplete_->setEnabled(index == 0); });
        showSpan();
    }

private:
    NumberField* makeNumber(const QString& name, double value, const NumberField::Options& options) {
        auto* field = new NumberField(options);
        field->setObjectName(name);
        field->setValue(value);
        connect(field, &NumberField::unreadable, span_, &QLabel::setText);
        connect(field, &NumberField::edited, this, [this, field, options](double typed) {
            field->setValue(
                std::clamp(options.whole ? std::round(typed) : typed, options.range.least, options.range.most));
            showSpan();
        });
        return field;
    }

    void showSpan() {
        const double halfMm = slices_->value() * thickness_->value() / 2;
        span_->setText(tr("%1 mm across, from z = %2 to %3 mm")
                           .arg(formatNumber(side_->value() * voxel_->value()),
                                formatNumber(center_[2]->value() - halfMm),
                                formatNumber(center_[2]->value() + halfMm)));
    }

    bool hasManyImages() const override { return true; }

    std::function<ExportOrder(app::Request)> orderer() const override {
        const auto side = static_cast<int>(side_->value());
        const bool isTrue = content_->currentIndex() == 1;
        const app::VolumeOptions grid{{side, side, static_cast<int>(slices_->value())},
                                      voxel_->value(),
                                      isTrue ? 2 : 1,
                                      {center_[0]->value(), center_[1]->value(), center_[2]->value()},
                                      inHu_ ? app::VolumeUnit::Hu : app::VolumeUnit::Density,
                                      thickness_->value()};
        return [grid, isTrue, choices = choices_, stack = stack_, backend = backend_,
                incomplete = incomplete_->isChecked()](app::Request request) {
            ExportOrder order;
            request.grid = grid;
            request.backend = {backend};
            request.note = order.noteHandler();
            std::optional<app::ReconstructionOptions> how;
            if (!isTrue) {
                const bool iterates = choices.method == app::Method::Sart || choices.method == app::Method::Tv;
                how.emplace();
                how->how = {iterates ? app::Filter::Ramp : choices.filter, choices.method,
                            iterates ? choices.iterations : std::nullopt};
                how->allowIncomplete = incomplete;
            }
            if (how && stack) {
                if (stack->isExample())
                    throw app::InputError(
                        "the example's stack is not in a file; untick “Stack” in the reconstruction's pane");
                request.views = stack->requestFor(request.sceneInMemory).views;
                how->stack = {.path = stack->path.toStdString(), .layout = stack->layout};
                how->values = choices.values.given();
            }
            order.volume = std::make_shared<app::VolumeExport>(request, how);
            order.plan = order.volume->plan();
            return order;
        };
    }

    SliceChoices choices_;
    std::optional<TheirStack> stack_;
    app::Backend backend_;
    bool inHu_;
    QComboBox* content_ = new QComboBox;
    QLabel* span_ = makeMutedLabel();
    QCheckBox* incomplete_ = new QCheckBox(tr("&Allow artefacts"));
    NumberField *side_, *voxel_, *slices_, *thickness_;
    std::array<NumberField*, 3> center_{};
};

}  // namespace

std::optional<ExportOrder> askForVolume(const ReconstructionState& reconstruction, const DocumentFiles& files,
                                        app::Backend backend, QWidget* parent) {
    VolumeDialog dialog(reconstruction, files, backend, parent);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.takeOrder()) : std::nullopt;
}

}  // namespace phantomscope::ui
