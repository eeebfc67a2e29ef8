#include "ui/views/view_state.h"

#include <algorithm>
#include <cmath>

namespace phantomscope::ui {

ViewState::ViewState(Editor& editor, LiveProjection& live, LiveTexture& texture)
    : editor_(editor), live_(live), texture_(texture) {
    connect(&editor, &Editor::sceneReplaced, this, [this] {
        set(&Look::manualWindow, std::nullopt);
        startOver();
        if (chosen_) chooseCell(cursor());
    });
}

void ViewState::setKeepsChosenCell(bool on) {
    chosen_ = on ? std::optional(cursor()) : std::nullopt;
}

QPoint ViewState::chosenCell() const {
    if (!chosen_) return cursor();
    return {std::min(chosen_->x(), detector().columns - 1), std::min(chosen_->y(), detector().rows - 1)};
}

void ViewState::chooseCell(const QPoint& cell) {
    setCursor(cell);
    if (chosen_) chosen_ = cursor();
    Q_EMIT cellChosen();
}

void ViewState::setLook(const Look& look) {
    if (look == look_) return;
    // A window chosen for one quantity means nothing for the other.
    const bool newQuantity = look.quantity != look_.quantity;
    look_ = look;
    if (newQuantity) look_.manualWindow.reset();
    Q_EMIT lookChanged();
}

gpu::BeamLaw ViewState::law() const {
    const app::Exposure& exposure = editor_.scene().exposure;
    return exposure.hasSpectrum() ? editor_.model()->spectrum->law : gpu::BeamLaw(exposure.attenuationPerMm);
}

double ViewState::shown(double lineIntegral) const {
    if (look_.quantity == app::Quantity::LineIntegral) return lineIntegral;
    const double transmission = law().transmissionOf(lineIntegral);
    return transmission < darkness() ? 0 : transmission;
}

double ViewState::darkness() const {
    const double photons = editor_.scene().exposure.photons;
    return photons > 0 ? std::min(0.75 / photons, 1e30) : 0;
}

app::GreyWindow ViewState::greyWindow() const {
    if (look_.manualWindow) return *look_.manualWindow;
    const gpu::Statistics& range = live_.frame().range;
    // The shader works in float32, where a transmission far above 1 would overflow.
    const auto [least, greatest] = std::minmax({std::min(shown(range.min), 1e30), std::min(shown(range.max), 1e30)});
    return range.finite() > 0 ? app::automaticWindow(least, greatest) : app::GreyWindow{};
}

ColourScale ViewState::colourScale() const {
    const QString integral = tr("Line integral (%1)").arg(lineIntegralUnit());
    return {look_.colourMap, greyWindow(),
            look_.quantity == app::Quantity::LineIntegral ? integral : tr("Transmission")};
}

QString ViewState::lineIntegralUnit() const {
    return editor_.scene().exposure.hasSpectrum() ? tr("mm of water") : tr("density × mm");
}

}  // namespace phantomscope::ui
