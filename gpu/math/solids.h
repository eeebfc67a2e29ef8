// Each kind of solid, as the tuned projectors and the voxelizer see it: whether it holds a point, and where a ray is
// inside it. Every solid is convex and lies within -1 to 1 on each axis of its own frame, scaled by its half axes.
#pragma once

#include <cmath>
#include <type_traits>
#include <vector>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// What a solid takes the place of. Its own density is that of its Solid plus this one.
struct Displaced {
    double density = 0;
    std::uint8_t material = 0;
};

/// In place of one material: the sum of all.
inline constexpr int everyMaterial = -1;

/// A model as the tuned projectors take it. The solids before `firstLayer` add. Among the others, the layers, the last
/// one at each point wins, and adds to that sum.
struct LayeredView {
    const Solid* solids;
    int solidCount;
    const Plane* planes;
    int firstLayer;
    const Displaced* displaced = nullptr;  ///< For each solid. Null if none displaces another material.

    PS_HOST_DEVICE Displaced displacedBy(int solid) const {
        return displaced == nullptr ? Displaced{} : displaced[solid];
    }
    /// How much of that material the solid adds.
    PS_HOST_DEVICE double densityOf(int solid, int material) const {
        if (material == everyMaterial) return solids[solid].density;
        const Displaced gone = displacedBy(solid);
        return (solids[solid].material == material ? solids[solid].density + gone.density : 0) -
               (gone.material == material ? gone.density : 0);
    }
    PS_HOST_DEVICE bool hasLayers() const { return firstLayer < solidCount; }
    PS_HOST_DEVICE bool isLayer(int solid) const { return solid >= firstLayer; }
};

inline LayeredView layeredViewOf(const ModelView& model) {
    return {model.solids, model.solidCount, model.planes, model.overlap == Overlap::Add ? model.solidCount : 0};
}

/// The radius of a cylinder or a cone, in the scaled frame, is `middle + slope * z`.
struct Taper {
    double middle, slope;
};

PS_HOST_DEVICE_INLINE Taper taperOf(const Solid& solid) {
    switch (solid.kind) {
        case SolidKind::Cone:
            return {(1 + solid.topScale) / 2, (solid.topScale - 1) / 2};
        case SolidKind::Ellipsoid:
        case SolidKind::Box:
        case SolidKind::Cylinder:
            break;
    }
    return {1, 0};
}

/// Whether the solid, without its clip planes, holds the point `q` of its scaled frame.
PS_HOST_DEVICE_INLINE bool containsScaled(const Solid& solid, const Vec3& q) {
    switch (solid.kind) {
        case SolidKind::Ellipsoid:
            return glm::dot(q, q) <= 1;
        case SolidKind::Box:
            return std::fabs(q.x) <= 1 && std::fabs(q.y) <= 1 && std::fabs(q.z) <= 1;
        case SolidKind::Cylinder:
        case SolidKind::Cone:
            break;
    }
    const double radius = taperOf(solid).middle + taperOf(solid).slope * q.z;
    return std::fabs(q.z) <= 1 && q.x * q.x + q.y * q.y <= radius * radius;
}

/// Whether the solid holds a point of the world. `planes` is the model's whole list.
PS_HOST_DEVICE_INLINE bool contains(const Solid& solid, const Plane* planes, const Vec3& pointMm) {
    const Vec3 local = (pointMm - solid.centerMm) * solid.axes;
    bool inside = containsScaled(solid, local / solid.halfAxesMm);
    for (int index = solid.firstPlane; inside && index < solid.endPlane; ++index) {
        inside = glm::dot(planes[index].normal, local) <= planes[index].offsetMm;
    }
    return inside;
}

/// How far the solid may reach from its centre along a direction, in units of that direction's length.
PS_HOST_DEVICE_INLINE double reachAlong(const Solid& solid, const Vec3& direction) {
    const Vec3 spread = (direction * solid.axes) * solid.halfAxesMm;
    switch (solid.kind) {
        case SolidKind::Ellipsoid:
            return glm::length(spread);
        case SolidKind::Box:
            return std::fabs(spread.x) + std::fabs(spread.y) + std::fabs(spread.z);
        case SolidKind::Cylinder:
        case SolidKind::Cone:
            break;
    }
    return std::sqrt(spread.x * spread.x + spread.y * spread.y) + std::fabs(spread.z);
}

/// What solids.inl needs of a solid, once a ray is in its scaled frame.
template <class Scalar>
struct Body {
    Scalar halfX, halfY, halfZ;
    Scalar middle, slope;  ///< These come from its Taper.
    int firstPlane, endPlane;
    SolidKind kind;
};

template <class Scalar>
PS_HOST_DEVICE_INLINE Body<Scalar> bodyOf(const Solid& solid) {
    const glm::vec<3, Scalar> half(solid.halfAxesMm);
    const Taper taper = taperOf(solid);
    return {half.x,
            half.y,
            half.z,
            static_cast<Scalar>(taper.middle),
            static_cast<Scalar>(taper.slope),
            solid.firstPlane,
            solid.endPlane,
            solid.kind};
}

/// A Plane in the precision of the rays that meet it.
template <class Scalar>
struct alignas(16) ClipPlane {
    Scalar x, y, z, offsetMm;
};

template <class Scalar>
PS_HOST_DEVICE_INLINE ClipPlane<Scalar> clipPlaneOf(const Plane& plane) {
    const glm::vec<3, Scalar> normal(plane.normal);
    return {normal.x, normal.y, normal.z, static_cast<Scalar>(plane.offsetMm)};
}

template <class Scalar>
PS_HOST_DEVICE_INLINE ClipPlane<Scalar> clipPlaneOf(const ClipPlane<Scalar>& plane) {
    return plane;
}

inline std::vector<ClipPlane<float>> roundedPlanes(const Model& model) {
    std::vector<ClipPlane<float>> planes;
    planes.reserve(model.planes.size());
    for (const Plane& plane : model.planes) planes.push_back(clipPlaneOf<float>(plane));
    return planes;
}

}  // namespace phantomscope::gpu
