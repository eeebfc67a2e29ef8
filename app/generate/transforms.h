// Moving, turning, resizing and mirroring shapes. Their clip planes go with them.
#pragma once

#include "app/scene/scene.h"

namespace phantomscope::app {

/// Without the last digits, which hold only rounding, so that a file shows 0.3 and not 0.30000000000000004.
/// `size` is the largest number that the value came from.
double tidy(double value, double size);

/// The angles whose rotationOf is this matrix.
Triple anglesOf(const gpu::Mat3& rotation);
/// A right-handed turn about a unit vector.
gpu::Mat3 turnAbout(const gpu::Vec3& axis, double angleDeg);

void move(Shape& shape, const gpu::Vec3& byMm);
void turn(Shape& shape, const gpu::Mat3& rotation, const gpu::Vec3& aboutMm);
void scale(Shape& shape, double factor, const gpu::Vec3& aboutMm);
/// Sets one half axis. The clip planes stretch with it, so that they cut the same share.
void stretch(Shape& shape, int axis, double halfAxisMm);
/// Across the plane on which that coordinate is 0.
void mirror(Shape& shape, int axis);

}  // namespace phantomscope::app
