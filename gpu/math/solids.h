// Each kind of solid, as the tuned projectors and the voxelizer see it: whether it holds a point, and where a ray is
// inside it. Every solid is convex and lies within -1 to 1 on each axis of its own frame, scaled by its half axes.
#pragma once

#include <cmath>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// The radius of a cylinder or a cone, in the scaled frame, is `middle + slope * z`.
struct Taper {
    double middle, slope;
};

PS_BOTH_SIDES Taper taperOf(const Solid& solid) {
    const double top = solid.kind == SolidKind::Cone ? solid.topScale : 1;
    return {(1 + top) / 2, (top - 1) / 2};
}

/// `planes` is the model's whole list.
PS_BOTH_SIDES bool contains(const Solid& solid, const Plane* planes, const Vec3& pointMm) {
    const Vec3 local = (pointMm - solid.centerMm) * solid.axes;
    const Vec3 q = local / solid.halfAxesMm;
    bool inside = std::fabs(q.z) <= 1;
    if (solid.kind == SolidKind::Ellipsoid) {
        inside = glm::dot(q, q) <= 1;
    } else if (solid.kind == SolidKind::Box) {
        inside = inside && std::fabs(q.x) <= 1 && std::fabs(q.y) <= 1;
    } else {
        const double radius = taperOf(solid).middle + taperOf(solid).slope * q.z;
        inside = inside && q.x * q.x + q.y * q.y <= radius * radius;
    }
    for (int index = solid.firstPlane; inside && index < solid.endPlane; ++index) {
        inside = glm::dot(planes[index].normal, local) <= planes[index].offsetMm;
    }
    return inside;
}

/// How far the solid may reach from its centre along a direction, in units of that direction's length.
PS_BOTH_SIDES double reachAlong(const Solid& solid, const Vec3& direction) {
    const Vec3 spread = (direction * solid.axes) * solid.halfAxesMm;
    if (solid.kind == SolidKind::Ellipsoid) return glm::length(spread);
    const double across = solid.kind == SolidKind::Box ? std::fabs(spread.x) + std::fabs(spread.y)
                                                       : std::sqrt(spread.x * spread.x + spread.y * spread.y);
    return across + std::fabs(spread.z);
}

/// A solid made ready for the rays of one view.
struct Target {
    PS_MEMBER Target(const Solid& of, const Plane* modelPlanes, const Vec3& anchorMm)
        : solid(of),
          planes(modelPlanes),
          toX(of.axes[0] * (1 / of.halfAxesMm.x)),
          toY(of.axes[1] * (1 / of.halfAxesMm.y)),
          toZ(of.axes[2] * (1 / of.halfAxesMm.z)),
          centerMm(of.centerMm - anchorMm) {}

    const Solid& solid;
    const Plane* planes;
    Vec3 toX, toY, toZ;
    Vec3 centerMm;
};

}  // namespace phantomscope::gpu
