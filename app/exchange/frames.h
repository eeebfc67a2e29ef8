// Between our millimetres, axes and angles and those of a file.
#pragma once

#include "app/exchange/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// RTK's x, y and z are our y, z and x.
inline gpu::Vec3 toRtk(const gpu::Vec3& ours) {
    return {ours.y, ours.z, ours.x};
}

inline gpu::Vec3 fromRtk(const gpu::Vec3& theirs) {
    return {theirs.z, theirs.x, theirs.y};
}

inline gpu::Vec3 asVector(const Triple& triple) {
    return {triple[0], triple[1], triple[2]};
}

inline Triple asTriple(const gpu::Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// Drops the dust that arithmetic leaves: rounds where the 14th digit of `magnitude`, or of the value, stands.
double tidy(double value, double magnitude = 0);
gpu::Vec3 tidy(const gpu::Vec3& vector, double magnitude = 0);
/// The direction of (x, y), in tidy degrees above -180 and up to 180.
double angleDegOf(double x, double y);

gpu::Mat3 aboutX(double angleDeg);
gpu::Mat3 aboutY(double angleDeg);
gpu::Mat3 aboutZ(double angleDeg);
/// The inverse of `rotationOf`.
Triple anglesOf(const gpu::Mat3& rotation);

/// From the file's units and axes to the scene's. Throws InputError for a shape past the scene's limits.
Shape intoScene(Shape shape, const PhantomRules& rules);
/// The other way.
Shape intoFile(Shape shape, const PhantomRules& rules);

/// Appends the shape, and names it by its type and number if it has no name. Throws InputError past the limit.
void addShape(Phantom& phantom, Shape shape);

}  // namespace phantomscope::app
