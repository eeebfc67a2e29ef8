// Converts between our millimetres, axes and angles and those of a file.
#pragma once

#include "app/io/phantoms/phantom_rules.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/transforms.h"

namespace phantomscope::app {

/// RTK's x, y and z are our y, z and x.
inline gpu::Vec3 toRtk(const gpu::Vec3& ours) {
    return {ours.y, ours.z, ours.x};
}

inline gpu::Vec3 fromRtk(const gpu::Vec3& theirs) {
    return {theirs.z, theirs.x, theirs.y};
}

inline Triple asTriple(const gpu::Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

gpu::Mat3 aboutX(double angleDeg);
gpu::Mat3 aboutY(double angleDeg);
gpu::Mat3 aboutZ(double angleDeg);

/// Converts from the file's units and axes to the scene's. Throws InputError for a shape past the scene's limits.
Shape intoScene(Shape shape, const PhantomRules& rules);
/// The other way.
Shape intoFile(Shape shape, const PhantomRules& rules);

/// Appends the shape, and names it by its type and number if it has no name. Throws InputError past the limit.
void addShape(Phantom& phantom, Shape shape);

}  // namespace phantomscope::app
