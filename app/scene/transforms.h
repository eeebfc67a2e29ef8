// Moving, turning, resizing and mirroring shapes. Their clip planes go with them.
#pragma once

#include "app/scene/scene.h"

namespace phantomscope::app {

/// Drops the dust that arithmetic leaves: rounds where the 14th digit of `magnitude`, or of the value, stands.
double tidy(double value, double magnitude = 0);
gpu::Vec3 tidy(const gpu::Vec3& vector, double magnitude = 0);
/// The direction of (x, y), in tidy degrees above -180 and up to 180.
double angleDegOf(double x, double y);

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
