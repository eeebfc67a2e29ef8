// What a phantom is made of, at a point and along a ray, and its CT numbers.
#pragma once

#include "app/scene/scene_model.h"
#include "app/shapes/ray_sum.h"

namespace phantomscope::app {

/// The shape's CT number where nothing later covers it. Under `add` it includes the earlier shapes at its centre.
double huOfShape(const Scene& scene, std::size_t shape);
/// The density that gives the shape this CT number.
double densityForHu(const Scene& scene, std::size_t shape, double hu);

/// The names of the materials at a point, such as "blood + iodine". Empty outside every shape.
std::string materialsAt(const Shapes& shapes, Overlap overlap, const gpu::Vec3& pointMm);

/// Throws an InputError with the shape's name, if the scene has a spectrum and some material sums below zero at a
/// shape's centre. No beam could be attenuated so.
void refuseNegativeMatter(const Scene& scene);

/// A ray's path through one material.
struct MaterialPath {
    Material material;
    double lengthMm = 0;        ///< Over which there is any of it.
    double densityTimesMm = 0;  ///< Its line integral.
};

/// `sum` is one over the phantom's shapes.
std::vector<MaterialPath> pathsOf(const Phantom& phantom, const RaySum& sum);
/// What is left of these photons behind the paths.
Photons behind(Photons photons, std::span<const MaterialPath> paths);
/// -ln T, for the detector's signal.
double attenuationOf(const XRayBeam& beam, std::span<const MaterialPath> paths);

}  // namespace phantomscope::app
