#include "app/io/images/stack_fit.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/io/images/series.h"
#include "app/scene/detector_rays.h"
#include "app/scene/transforms.h"

namespace phantomscope::app {
namespace {

void recenter(Scanner& scanner, const Pair& centerMm) {
    const double radiusMm = detectorOf(scanner).curveRadiusMm;
    std::vector<ListedPose>& poses = scanner.trajectory.poses;
    for (std::size_t view = 0; view < poses.size(); ++view) {
        const gpu::Pose pose = movedAlong(poseOf(scanner, {.view = static_cast<double>(view)}), radiusMm, centerMm);
        for (int axis = 0; axis < 3; ++axis) {
            poses[view][3 + axis] = pose.detectorCenterMm[axis];
            poses[view][6 + axis] = pose.right[axis];
            poses[view][9 + axis] = pose.up[axis];
        }
    }
    if (!poses.empty()) return;

    // In the gantry's axes: side, z and out.
    const gpu::Mat3 axes = rotationOf(scanner.detector.rotationDeg);
    const gpu::Pose pose = movedAlong({{}, {}, axes[0], axes[1]}, radiusMm, centerMm);
    scanner.detector.offsetMm[0] += pose.detectorCenterMm.x;
    scanner.detector.offsetMm[1] += pose.detectorCenterMm.y;
    scanner.axisToDetectorMm -= pose.detectorCenterMm.z;
    if (pose.right == axes[0]) return;
    scanner.detector.rotationDeg = anglesOf({pose.right, pose.up, glm::cross(pose.right, pose.up)});
}

Diagnostic adviceOnViews(const StackShape& stack, const ViewSelection& views) {
    if (stack.numbers.empty()) {
        return diagnostic("say which views it holds, as in {}, or use {}",
                          setting(Option::Views, fmt::format("0:{}", stack.views)),
                          assigning("scanner.trajectory.views", stack.views));
    }
    if (Diagnostic advice = adviceOnSeries(stack.numbers); !advice.empty()) return advice;
    const auto missing = std::ranges::find_if(
        views, [&](const SelectedView& view) { return !std::ranges::binary_search(stack.numbers, view.number); });
    return diagnostic("{}say which views to take with {}",
                      missing == views.end() ? "" : fmt::format("there is no file for view {}; ", missing->number),
                      Option::Views);
}

}  // namespace

gpu::Pose movedAlong(gpu::Pose pose, double curveRadiusMm, const Pair& moveMm) {
    const double turn = curveRadiusMm > 0 ? moveMm[0] / curveRadiusMm : 0;
    pose.detectorCenterMm += offsetOnDetector(pose, curveRadiusMm, moveMm);
    pose.right = std::cos(turn) * pose.right + std::sin(turn) * glm::cross(pose.right, pose.up);
    return pose;
}

Scene withDetectorOf(const StackShape& stack, Scene scene) {
    if (!stack.stated) return scene;
    scene.scanner.detector.columns = stack.columns;
    scene.scanner.detector.rows = stack.rows;
    scene.scanner.detector.cellMm = stack.stated->cellMm;
    if (stack.stated->centerMm != Pair{}) recenter(scene.scanner, stack.stated->centerMm);
    return scene;
}

std::string detectorNote(const StackShape& stack) {
    if (!stack.stated) return {};
    const auto& [cellMm, centerMm] = *stack.stated;
    return fmt::format("{:?} sets the detector to {} columns × {} rows of {:.7g} × {:.7g} mm{}", stack.name,
                       stack.columns, stack.rows, cellMm[0], cellMm[1],
                       centerMm == Pair{} ? ""
                                          : fmt::format(", and its Offset moves it {:.7g} mm right and {:.7g} mm up",
                                                        centerMm[0], centerMm[1]));
}

Settings detectorSizeSettings(const StackShape& stack) {
    return {assigning("scanner.detector.columns", stack.columns), assigning("scanner.detector.rows", stack.rows)};
}

void checkFit(const StackShape& stack, const Detector& detector, const ViewSelection& views) {
    const auto wanted = static_cast<int>(views.size());
    const bool cellsFit = std::minmax(stack.columns, stack.rows) == std::minmax(detector.columns, detector.rows);
    if (cellsFit && stack.views == wanted) return;

    Diagnostic advice;
    if (!cellsFit) advice = diagnostic("use {}", detectorSizeSettings(stack));
    if (stack.views != wanted) advice += diagnostic("{}{}", cellsFit ? "" : ", and ", adviceOnViews(stack, views));
    throw InputError("{:?} has {} view{} of {} columns × {} rows, and the scene has {} of {} × {}; {}", stack.name,
                     stack.views, stack.views == 1 ? "" : "s", stack.columns, stack.rows, wanted, detector.columns,
                     detector.rows, advice);
}

}  // namespace phantomscope::app
