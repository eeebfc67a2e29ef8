// One ray at a time in float64, through any solid and from any scanner: for the few that float32 cannot trace well
// enough.
#pragma once

#include "gpu/math/layers.h"
#include "gpu/math/solids.h"
#include "gpu/math/view_frame.h"

namespace phantomscope::gpu::exact {

// These are the operations that solids.inl expects, for float64.
PS_HOST_DEVICE_INLINE double reciprocal(double value) {
    return 1 / value;
}

PS_HOST_DEVICE_INLINE double rootOfPositive(double value) {
    return value > 0 ? std::sqrt(value) : 0;
}

PS_HOST_DEVICE_INLINE double magnitude(double value) {
    return std::fabs(value);
}

PS_HOST_DEVICE_INLINE double ifLess(double a, double b, double then, double otherwise) {
    return a < b ? then : otherwise;
}

PS_HOST_DEVICE_INLINE double lesser(double a, double b) {
    return ifLess(a, b, a, b);
}

PS_HOST_DEVICE_INLINE double greater(double a, double b) {
    return ifLess(b, a, a, b);
}

#define PS_PER_CELL PS_HOST_DEVICE_INLINE
#include "gpu/math/solids.inl"
#undef PS_PER_CELL

/// The points origin + t * step, for t from `start` on. The origin is taken from the frame's anchor.
struct Ray {
    Vec3 origin, step;
    double start;
};

/// The ray to a place on the detector, in cell indices.
PS_HOST_DEVICE_INLINE Ray rayTo(const ViewFrame& frame, const Detector& detector, const ColumnPlace& column,
                                double row) {
    const double upMm = ((detector.rows - 1) / 2.0 - row) * detector.cellHeightMm;
    const Vec3 point = column.across * frame.right + column.sag * frame.normal + (upMm * frame.up + frame.middle);
    return frame.parallel ? Ray{point, frame.direction, -endless<double>} : Ray{Vec3(0), point, 0};
}

/// Takes world vectors into a solid's scaled frame.
class ScaledFrame {
public:
    PS_HOST_DEVICE explicit ScaledFrame(const Solid& solid) : axes_(solid.axes), perMm_(1.0 / solid.halfAxesMm) {}

    PS_HOST_DEVICE Vec3 operator()(const Vec3& vector) const { return (vector * axes_) * perMm_; }

private:
    const Mat3& axes_;
    Vec3 perMm_;
};

/// The ray's interval of t in the solid is `middle` plus `near`, so that a small and distant solid keeps its length.
struct Hit {
    double middle;
    Interval<double> near;
};

/// The ray's origin is measured from `anchorMm`.
PS_HOST_DEVICE_INLINE Hit hitOf(const Solid& solid, const Plane* planes, const Vec3& anchorMm, const Ray& ray,
                                double growth = 0) {
    const ScaledFrame scaled(solid);
    const Vec3 from = scaled(ray.origin - (solid.centerMm - anchorMm));
    const Vec3 step = scaled(ray.step);
    const CenteredRay<double> centered({from.x, from.y, from.z}, {step.x, step.y, step.z});
    Interval<double> inside[] = {{growth, ray.start - centered.middle, endless<double>}};
    keepInside(inside, bodyOf<double>(solid), planes, centered);
    return {centered.middle, inside[0]};
}

/// One of a cell's sub-rays, which `index` counts row by row.
PS_HOST_DEVICE_INLINE Ray subRayOf(const ViewFrame& frame, const Detector& detector, int column, int row, int index) {
    const int n = detector.subsamples;
    const int subRow = index / n;
    return rayTo(frame, detector, placeOf(detector, column + ((index % n + 0.5) / n - 0.5)),
                 row + ((subRow + 0.5) / n - 0.5));
}

/// The line integral of one material, or of all, along one ray. Give it the solids from the last to the first, until
/// `finishRound` says no.
class LineIntegral {
public:
    PS_HOST_DEVICE explicit LineIntegral(const Ray& ray, int material = everyMaterial)
        : ray_(ray), material_(material) {}

    PS_HOST_DEVICE void meet(const LayeredView& model, const ViewFrame& frame, int index) {
        const Solid& solid = model.solids[index];
        const Hit hit = hitOf(solid, model.planes, frame.anchorMm, ray_);
        const double density = model.densityOf(index, material_);
        if (model.isLayer(index)) {
            layers_.add(hit.middle + hit.near.enter, hit.middle + hit.near.leave, density);
        } else if (firstRound_) {
            added_ += hit.near.length() * density;
        }
    }

    /// Returns whether the solids must be given again.
    PS_HOST_DEVICE bool finishRound() {
        firstRound_ = false;
        return layers_.finishRound();
    }

    PS_HOST_DEVICE double value() const { return (added_ + layers_.integral()) * glm::length(ray_.step); }

private:
    Ray ray_;
    int material_;
    double added_ = 0;
    bool firstRound_ = true;
    Layers layers_;
};

}  // namespace phantomscope::gpu::exact
