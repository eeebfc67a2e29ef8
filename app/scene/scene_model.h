// Turns a scene's shapes into the projector's model, with their materials and their motion.
#pragma once

#include <map>

#include "app/scene/xray_beam.h"

namespace phantomscope::app {

/// The different materials among some shapes, numbered as they are met.
class MaterialsInUse {
public:
    /// The mixtures must outlive it.
    explicit MaterialsInUse(const Mixtures& mixtures) : mixtures_(mixtures) {}

    /// Throws InputError for an unknown name, and for one material too many.
    std::size_t placeOf(const std::string& name);
    const std::vector<Material>& all() const { return materials_; }

private:
    const Mixtures& mixtures_;
    std::vector<Material> materials_;
    std::map<std::string, std::size_t> places_;
};

/// The shapes that are switched on, at rest, under this exposure. With a spectrum their densities are water-equivalent.
/// `views` is the number in the scan, which sets the pace of any motion.
gpu::Model modelOf(const Phantom& phantom, const Exposure& exposure, int views);

inline gpu::Model modelOf(const Scene& scene) {
    return modelOf(scene.phantom, scene.exposure, scene.scanner.trajectory.viewCount());
}

/// What a shape's density is multiplied by, to give that of the water which attenuates as much. 1 without a spectrum.
double waterEquivalentOf(const std::string& material, const Scene& scene);

bool hasMotion(const Shapes& shapes);
/// The shapes as they stand in that view of the scene's scan.
Shapes shapesInView(Shapes shapes, const Trajectory& trajectory, double view);

}  // namespace phantomscope::app
