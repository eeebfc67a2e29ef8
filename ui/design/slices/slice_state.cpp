#include "ui/design/slices/slice_state.h"

#include <algorithm>
#include <glm/common.hpp>

namespace phantomscope::ui {
namespace {

double largestOf(const gpu::Vec3& vector) {
    return std::max({vector.x, vector.y, vector.z});
}

}  // namespace

SliceState::SliceState(Editor& editor) : editor_(editor) {
    connect(&editor, &Editor::sceneReplaced, this, [this] {
        setWindow(std::nullopt);
        fit();
    });
    // After an edit, not during a drag, whose millimetres must stay under the pointer.
    connect(&editor.histories(), &QUndoGroup::indexChanged, this, &SliceState::keepPhantomInSight);
}

app::SliceGrid SliceState::gridOf(int normal, const QSize& pixels) const {
    const app::SlicePlane plane = planeOf(normal);
    const QSize size = pixels.expandedTo({1, 1});
    const double pixelMm = 2 * halfSpanMm_ / std::min(size.width(), size.height());
    return {plane,
            middleMm_[plane.across()] - pixelMm * size.width() / 2,
            middleMm_[plane.up()] + pixelMm * size.height() / 2,
            pixelMm,
            size.width(),
            size.height()};
}

void SliceState::fit() {
    const gpu::Vec3 fieldMm(app::figuresOf(editor_.scene().scanner).fieldRadiusMm);
    app::Extent extent = app::extentOf(*editor_.model()).value_or(app::Extent{-fieldMm, fieldMm});
    extent = {glm::min(extent.leastMm, gpu::Vec3(0)), glm::max(extent.mostMm, gpu::Vec3(0))};
    middleMm_ = extent.middleMm();
    halfSpanMm_ = std::clamp(1.08 * largestOf(extent.halfMm()), 1e-6, 1e8);
    fitted_ = true;
    Q_EMIT transformChanged();
}

void SliceState::keepPhantomInSight() {
    const auto extent = fitted_ ? app::extentOf(*editor_.model()) : std::nullopt;
    if (extent && largestOf(glm::abs(extent->middleMm() - middleMm_) + extent->halfMm()) > 1.1 * halfSpanMm_) fit();
}

void SliceState::panBy(const gpu::Vec3& byMm) {
    middleMm_ = glm::clamp(middleMm_ - byMm, -2e7, 2e7);
    fitted_ = false;
    Q_EMIT transformChanged();
}

void SliceState::zoomBy(double factor, const app::SlicePlane& plane, const gpu::Vec3& fixedMm) {
    const double before = std::exchange(halfSpanMm_, std::clamp(halfSpanMm_ / factor, 1e-6, 1e8));
    panBy((middleMm_ - plane.pointAt(fixedMm[plane.across()], fixedMm[plane.up()])) * (1 - halfSpanMm_ / before));
}

ColourScale SliceState::colourScale() const {
    std::optional<app::GreyWindow> whole;
    for (const auto& range : ranges_) {
        if (!range) continue;
        whole = {std::min(range->black, whole.value_or(*range).black),
                 std::max(range->white, whole.value_or(*range).white)};
    }
    return {0, manualWindow_.value_or(whole ? app::automaticWindow(whole->black, whole->white) : app::GreyWindow{}),
            editor_.showsHu()                        ? tr("CT number (HU)")
            : editor_.scene().exposure.hasSpectrum() ? tr("Density, as water")
                                                     : tr("Density"),
            editor_.showsHu()};
}

void SliceState::setWindow(const std::optional<app::GreyWindow>& window) {
    manualWindow_ = window;
    Q_EMIT windowChanged();
}

void SliceState::setRange(int normal, const std::optional<app::GreyWindow>& range) {
    if (std::exchange(ranges_[normal], range) != range && !manualWindow_) Q_EMIT windowChanged();
}

void SliceState::setProbe(const std::optional<gpu::Vec3>& pointMm) {
    if (std::exchange(probeMm_, pointMm) != pointMm) Q_EMIT probeChanged();
}

}  // namespace phantomscope::ui
