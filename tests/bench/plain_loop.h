// The yardstick: the textbook discriminant for every sub-ray and shape, with all that can be hoisted hoisted.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "gpu/math/view_frame.h"

namespace phantomscope::bench {

/// The ray to (u, v), in cells, is first + u * perColumn + v * perRow.
template <class Real>
struct PlainRays {
    glm::vec<3, Real> first, perColumn, perRow;

    PS_HOST_DEVICE_INLINE glm::vec<3, Real> to(Real u, Real v) const { return first + u * perColumn + v * perRow; }
};

template <class Real>
struct PlainShape {
    PlainRays<Real> rays;
    glm::vec<3, Real> source;
    Real power, density;
};

template <class Real>
struct PlainScan {
    PlainScan(std::span<const gpu::Solid> solids, std::span<const gpu::Pose> poses, const gpu::Detector& detector) {
        for (const gpu::Pose& pose : poses) {
            const gpu::ViewFrame frame = gpu::frameOf(pose, detector);
            views.push_back({frame.first, frame.perColumn, frame.perRow});
            for (const gpu::Solid& solid : solids) {
                const auto inBall = [&](const gpu::Vec3& vector) { return (vector * solid.axes) / solid.halfAxesMm; };
                const gpu::Vec3 source = inBall(pose.sourceMm - solid.centerMm);
                shapes.push_back({{inBall(frame.first), inBall(frame.perColumn), inBall(frame.perRow)},
                                  source,
                                  static_cast<Real>(glm::dot(source, source) - 1),
                                  static_cast<Real>(solid.density)});
            }
        }
    }

    std::vector<PlainRays<Real>> views;
    std::vector<PlainShape<Real>> shapes;  ///< [view][solid]
};

template <class Real>
PS_HOST_DEVICE_INLINE Real plainCell(const PlainRays<Real>& view, const PlainShape<Real>* shapes, int shapeCount, int n,
                                     int column, int row) {
    const Real step = 1 / Real(n);
    Real total = 0;
    for (int index = 0; index < shapeCount; ++index) {
        const PlainShape<Real> shape = shapes[index];
        Real sum = 0;
        for (int j = 0; j < n; ++j) {
            const Real firstU = Real(column) + (step - 1) / 2;
            const Real v = Real(row) + (Real(j) + Real(0.5)) * step - Real(0.5);
            auto ray = shape.rays.to(firstU, v);
            auto inWorld = view.to(firstU, v);
            for (int i = 0; i < n; ++i, ray += step * shape.rays.perColumn, inWorld += step * view.perColumn) {
                const Real a = glm::dot(ray, ray);
                const Real b = glm::dot(ray, shape.source);
                const Real discriminant = b * b - a * shape.power;
                if (discriminant > 0) sum += std::sqrt(discriminant * glm::dot(inWorld, inWorld)) / a;
            }
        }
        total += shape.density * sum;
    }
    return 2 * total * step * step;
}

}  // namespace phantomscope::bench
