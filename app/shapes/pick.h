// Which shapes are at a point, or along a ray. Shapes that are switched off are nowhere.
#pragma once

#include <vector>

#include "app/scene/detector_rays.h"

namespace phantomscope::app {

/// The radius of a ball with the same product of half axes.
double sizeOf(const Shape& shape);
/// How far the shape may reach from its centre along a unit vector.
double reachOf(const Shape& shape, const gpu::Vec3& direction);
/// Whether the point is inside the shape, even one that is switched off.
bool holds(const Shape& shape, const gpu::Vec3& pointMm);

double densityAt(const Phantom& phantom, const gpu::Vec3& pointMm);
double densityAt(const gpu::Model& model, const gpu::Vec3& pointMm);

// A shape smaller than `slackMm` counts as a ball of that radius, so that a tiny one can be hit.

/// In the order in which the ray leaves them: front to back, but an insert before the body around it.
std::vector<std::size_t> shapesAlong(const Shapes& shapes, const Ray& ray, double slackMm);
/// The smallest first.
std::vector<std::size_t> shapesAround(const Shapes& shapes, const gpu::Vec3& pointMm, double slackMm);

}  // namespace phantomscope::app
