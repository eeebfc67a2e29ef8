#include "app/reconstruction/sinogram.h"

#include <algorithm>
#include <cmath>

#include "app/scan/detector_rows.h"

namespace phantomscope::app {
namespace {

/// More than a screen can show.
constexpr std::size_t maxSlots = 2880;
constexpr std::size_t batchSlots = 180;

double angleOf(const SelectedView& view) {
    return view.position.angleDeg;
}

}  // namespace

const SelectedView& SinogramAxis::viewAt(double angleDeg) const {
    const auto count = static_cast<double>(slots.size());
    return slots[static_cast<std::size_t>(
        std::clamp((angleDeg - firstDeg) / (endDeg - firstDeg) * count, 0.0, count - 1))];
}

SinogramAxis sinogramAxisOf(const Trajectory& trajectory) {
    ViewSelection views = selectViews(trajectory, ":");
    std::ranges::stable_sort(views, {}, angleOf);
    const double leastDeg = angleOf(views.front());
    const double spanDeg = angleOf(views.back()) - leastDeg;
    if (spanDeg < 1e-6) return {leastDeg - 0.5, leastDeg + 0.5, {views.front()}};

    // Listed angles may be uneven, and finer slots show each where it belongs.
    const std::size_t count = std::min(views.size() * (trajectory.isList() ? 8 : 1), maxSlots);
    const double stepDeg = spanDeg / static_cast<double>(count - 1);
    SinogramAxis axis{leastDeg - stepDeg / 2, leastDeg + spanDeg + stepDeg / 2};
    auto nearest = views.begin();
    for (std::size_t slot = 0; slot < count; ++slot) {
        const double angleDeg = leastDeg + stepDeg * static_cast<double>(slot);
        while (nearest + 1 != views.end() && angleOf(nearest[1]) - angleDeg <= angleDeg - angleOf(*nearest)) ++nearest;
        axis.slots.push_back(*nearest);
    }
    return axis;
}

std::vector<float> sinogramOf(const std::shared_ptr<const gpu::Model>& model, const Scanner& scanner,
                              const gpu::Exposure& exposure, const SinogramAxis& axis, int row,
                              gpu::Projector& projector, const gpu::StopCheck& stop) {
    const DetectorRows one(scanner, exposure, row, 1);
    const std::size_t columns = one.detector().columns;
    ViewSelection views = axis.slots;
    views.erase(std::ranges::unique(views, {}, [](const auto& view) { return view.number; }).begin(), views.end());
    std::vector<float> picture(axis.slots.size() * columns);
    std::size_t slot = 0;
    for (std::size_t first = 0; first < views.size(); first += batchSlots) {
        const auto batch = std::span(views).subspan(first, std::min(batchSlots, views.size() - first));
        const auto images = projector.allocate(one.detector(), static_cast<int>(batch.size()));
        one.project(model, batch, projector, *images, stop);
        const float* cells = std::get<std::span<const float>>(images->onHost()).data();
        for (const SelectedView& view : batch) {
            for (; slot < axis.slots.size() && axis.slots[slot].number == view.number; ++slot) {
                for (std::size_t column = 0; column < columns; ++column)
                    picture[(columns - 1 - column) * axis.slots.size() + slot] = cells[column];
            }
            cells += columns;
        }
    }
    return picture;
}

}  // namespace phantomscope::app
