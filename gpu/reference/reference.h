// The definition of a cell's value, as a plain float64 loop for the host and the card.
// It judges the tuned projectors, so it must share no maths with them.
#pragma once

#include <cmath>

#include "gpu/geometry.h"

namespace phantomscope::gpu::reference {

inline constexpr double endless = 1e200;

/// The points start + t * step, for t from `least` on.
struct Line {
    Vec3 start, step;
    double least;
};

/// The t from `offset + enter` to `offset + leave`.
struct Interval {
    double offset, enter, leave;

    PS_HOST_DEVICE double length() const { return leave > enter ? leave - enter : 0; }

    /// Keeps the t for which value + t * rate <= limit.
    PS_HOST_DEVICE void keep(double value, double rate, double limit) {
        if (rate > 0) leave = std::fmin(leave, (limit - value) / rate);
        if (rate < 0) enter = std::fmax(enter, (limit - value) / rate);
        if (rate == 0 && value > limit) leave = -endless;
    }

    /// Keeps the t for which value + t * rate lies from -1 to 1.
    PS_HOST_DEVICE void keepBetweenFaces(double value, double rate) {
        keep(value, rate, 1);
        keep(-value, -rate, 1);
    }
};

/// Cuts the interval where it crosses the wall, and keeps the pieces whose middles are inside.
PS_HOST_DEVICE_INLINE void keepInsideWall(Interval& interval, const Vec3& start, const Vec3& step, double topScale) {
    if (interval.length() == 0) return;
    const double radius = 1 + (topScale - 1) * (start.z + 1) / 2;
    const double growth = (topScale - 1) * step.z / 2;
    const double a = step.x * step.x + step.y * step.y - growth * growth;
    const double b = 2 * (start.x * step.x + start.y * step.y - radius * growth);
    const double c = start.x * start.x + start.y * start.y - radius * radius;
    const double discriminant = b * b - 4 * a * c;
    if (discriminant <= 0) {
        // It never crosses the wall, though it may touch it.
        if (a > 0 || (a == 0 && c > 0)) interval.leave = -endless;
        return;
    }
    const double q = -(b + std::copysign(std::sqrt(discriminant), b)) / 2;
    const double other = a == 0 ? endless : q / a;
    const double cuts[4] = {
        interval.enter, std::fmin(std::fmax(std::fmin(c / q, other), interval.enter), interval.leave),
        std::fmin(std::fmax(std::fmax(c / q, other), interval.enter), interval.leave), interval.leave};
    interval = {interval.offset, endless, -endless};
    for (int piece = 0; piece < 3; ++piece) {
        const double t = (cuts[piece] + cuts[piece + 1]) / 2;
        if (cuts[piece + 1] <= cuts[piece] || (a * t + b) * t + c > 0) continue;
        interval = {interval.offset, std::fmin(interval.enter, cuts[piece]), cuts[piece + 1]};
    }
}

PS_HOST_DEVICE_INLINE Interval intervalOf(const Solid& solid, const Plane* planes, const Line& line) {
    const Vec3 step = (line.step * solid.axes) / solid.halfAxesMm;
    const double stepSquared = glm::dot(step, step);
    if (stepSquared == 0) return {};
    // The cross-product form: b² - 4ac cancels for a small, distant shape even in float64.
    const Vec3 from = ((line.start - solid.centerMm) * solid.axes) / solid.halfAxesMm;
    const Vec3 moment = glm::cross(from, step);
    const double miss = glm::dot(moment, moment);
    // Every solid lies within √3 of its centre.
    if (miss >= (solid.kind == SolidKind::Ellipsoid ? 1 : 4) * stepSquared) return {};
    const Vec3 nearest = glm::cross(step, moment) / stepSquared;
    const double offset = -glm::dot(from, step) / stepSquared;

    Interval interval{offset, line.least - offset, endless};
    switch (solid.kind) {
        case SolidKind::Ellipsoid: {
            const double half = std::sqrt(stepSquared - miss) / stepSquared;
            interval = {offset, std::fmax(interval.enter, -half), half};
            break;
        }
        case SolidKind::Box:
            for (int axis = 0; axis < 3; ++axis) interval.keepBetweenFaces(nearest[axis], step[axis]);
            break;
        case SolidKind::Cylinder:
            interval.keepBetweenFaces(nearest.z, step.z);
            keepInsideWall(interval, nearest, step, 1);
            break;
        case SolidKind::Cone:
            interval.keepBetweenFaces(nearest.z, step.z);
            keepInsideWall(interval, nearest, step, solid.topScale);
            break;
    }
    for (int index = solid.firstPlane; index < solid.endPlane; ++index) {
        const Plane& plane = planes[index];
        interval.keep(glm::dot(plane.normal, nearest * solid.halfAxesMm),
                      glm::dot(plane.normal, step * solid.halfAxesMm), plane.offsetMm);
    }
    return interval;
}

/// The detector's point s along its surface and t upward, from its centre.
PS_HOST_DEVICE_INLINE Vec3 detectorOffset(const Pose& pose, const Detector& detector, double s, double t) {
    const double radius = detector.curveRadiusMm;
    if (radius == 0) return s * pose.right + t * pose.up;
    const double halfSine = std::sin(s / radius / 2);
    return radius * std::sin(s / radius) * pose.right + t * pose.up +
           2 * radius * halfSine * halfSine * glm::cross(pose.right, pose.up);
}

PS_HOST_DEVICE_INLINE Line lineThrough(const Pose& pose, const Detector& detector, double s, double t) {
    const Vec3 offset = detectorOffset(pose, detector, s, t);
    if (detector.beam == Beam::Parallel) return {pose.detectorCenterMm + offset, pose.direction, -endless};
    return {pose.sourceMm, (pose.detectorCenterMm - pose.sourceMm) + offset, 0};
}

/// Passes `visit` each solid with a length, in units of t, over which it counts.
template <class Visit>
PS_HOST_DEVICE_INLINE void walkAlong(const ModelView& model, const Line& line, Visit visit) {
    if (model.overlap == Overlap::Add) {
        for (int index = 0; index < model.solidCount; ++index) {
            visit(model.solids[index], intervalOf(model.solids[index], model.planes, line).length());
        }
        return;
    }
    // Walk from surface to surface. Each step belongs to the last solid that holds it.
    for (double t = -endless; t < endless;) {
        double next = endless;
        for (int index = model.solidCount - 1; index >= 0; --index) {
            const Interval inside = intervalOf(model.solids[index], model.planes, line);
            if (inside.length() == 0 || inside.offset + inside.leave <= t) continue;
            const bool holds = inside.offset + inside.enter <= t;
            next = std::fmin(next, inside.offset + (holds ? inside.leave : inside.enter));
            if (!holds) continue;
            visit(model.solids[index], next - t);
            break;
        }
        t = next;
    }
}

/// In units of t.
PS_HOST_DEVICE_INLINE double integralAlong(const ModelView& model, const Line& line) {
    double total = 0;
    walkAlong(model, line, [&](const Solid& solid, double length) { total += solid.density * length; });
    return total;
}

/// Sub-ray i across and j down, in a cell.
PS_HOST_DEVICE_INLINE Line subRayOf(const Pose& pose, const Detector& detector, int column, int row, int i, int j) {
    const int n = detector.subsamples;
    return lineThrough(pose, detector, (column + (i + 0.5) / n - detector.columns / 2.0) * detector.cellWidthMm,
                       (detector.rows / 2.0 - row - (j + 0.5) / n) * detector.cellHeightMm);
}

/// The mean over the cell's sub-rays of the line integral of density.
PS_HOST_DEVICE_INLINE double cellValue(const ModelView& model, const Pose& pose, const Detector& detector, int column,
                                       int row) {
    const int n = detector.subsamples;
    double total = 0;
    for (int j = 0; j < n; ++j) {
        for (int i = 0; i < n; ++i) {
            const Line line = subRayOf(pose, detector, column, row, i, j);
            total += integralAlong(model, line) * glm::length(line.step);
        }
    }
    return total / (n * n);
}

}  // namespace phantomscope::gpu::reference
