#include "app/scan/volume_slices.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/xray_beam.h"
#include "gpu/math/voxels.h"

namespace phantomscope::app {
namespace {

std::size_t digestOf(const Phantom& phantom) {
    std::size_t digest = std::hash<std::string>()(phantom.name);
    for (const Shape& shape : phantom.shapes) {
        for (const Triple& numbers : {shape.centerMm, shape.halfAxesMm, shape.rotationDeg, {shape.density}}) {
            for (const double number : numbers) digest = digest * 1'000'003 + std::hash<double>()(number);
        }
    }
    return digest;
}

}  // namespace

gpu::Volume volumeOf(const Scanner& scanner, const VolumeOptions& options, VolumeAxes axes) {
    for (const int side : options.size) {
        if (side < 1 || side > 2048) throw InputError("a volume's size must be from 1 to 2048 a side, not {}", side);
    }
    if (options.samples < 1 || options.samples > 16)
        throw InputError("the samples must be from 1 to 16, not {}", options.samples);
    const double voxelMm = options.voxelMm
                               ? *options.voxelMm
                               : 2 * figuresOf(scanner).fieldRadiusMm / std::max(options.size[0], options.size[1]);
    if (!options.voxelMm && !(voxelMm >= 1e-6))
        throw InputError("this scanner has no field of view to span; give {}", Option::Voxel);
    if (!(voxelMm >= 1e-6 && voxelMm <= 1e7))
        throw InputError("the voxel must be from 1e-06 to 10000000 mm, not {}", voxelMm);
    for (const double placeMm : options.centerMm) {
        if (!(std::abs(placeMm) <= 1e7)) throw InputError("the centre must lie within 10000000 mm, not at {}", placeMm);
    }

    const double sliceMm = options.sliceMm.value_or(voxelMm);
    if (!(sliceMm >= 1e-6 && sliceMm <= 1e7))
        throw InputError("the slice must be from 1e-06 to 10000000 mm, not {}", sliceMm);

    const auto [x, y, z] = options.size;
    if (axes == VolumeAxes::Native)
        return gpu::boxVolume({x, y, z}, {voxelMm, voxelMm, sliceMm}, vectorOf(options.centerMm));
    return {vectorOf(options.centerMm), gpu::Mat3(0, voxelMm, 0, 0, 0, sliceMm, voxelMm, 0, 0), y, z, x};
}

glm::ivec3 samplesOf(const VolumeOptions& options) {
    glm::ivec3 samples(options.samples);
    if (options.sliceMm)
        samples.z = static_cast<int>(
            std::clamp(std::ceil(options.samples * *options.sliceMm / options.voxelMm.value_or(1)), 16.0, 256.0));
    return samples;
}

gpu::Mat3 rotationInto(const gpu::Volume& volume) {
    const gpu::Vec3 spacingMm = volume.spacingMm();
    return glm::transpose(
        gpu::Mat3(volume.stepsMm[0] / spacingMm.x, volume.stepsMm[1] / spacingMm.y, volume.stepsMm[2] / spacingMm.z));
}

VolumeSlices::VolumeSlices(const Scene& scene, const gpu::Volume& volume, VolumeUnit unit, std::string_view contentName)
    : volume_(volume),
      metadata_(scene, contentName, unit == VolumeUnit::Density ? "" : unitNames.at(static_cast<std::size_t>(unit))),
      study_{scene.phantom.name, digestOf(scene.phantom), {}, contentName == "reconstruction"} {
    if (scene.exposure.spectrum.type == SpectrumType::Tube) study_.tubeKv = scene.exposure.spectrum.tubeKv;
    if (unit == VolumeUnit::Hu) unit_ = {huOf(1) - huOf(0), huOf(0)};
    if (unit == VolumeUnit::PerMm) unit_.factor = attenuationOfWaterPerMm(scene);
}

ImageSize VolumeSlices::imageSize() const {
    return {volume_.columns, volume_.rows, volume_.spacingMm().x, volume_.spacingMm().y};
}

std::string VolumeSlices::metadataOf(std::size_t image) const {
    const gpu::Vec3& stepMm = volume_.stepsMm[2];
    const int axis = stepMm.x != 0 ? 0 : stepMm.y != 0 ? 1 : 2;
    gpu::Vec3 middleMm = volume_.centerMm;
    middleMm[axis] += volume_.fromCenter(0, 0, numberOf(image)).z * stepMm[axis];
    return metadata_.ofVolumeSlice(axis, middleMm, volume_.voxelMm());
}

std::unique_ptr<gpu::Images> VolumeSlices::allocate(gpu::Projector& projector, int count) const {
    return projector.allocate({.columns = volume_.columns, .rows = volume_.rows}, count);
}

VoxelizedPhantom::VoxelizedPhantom(const Scene& scene, gpu::Model model, const gpu::Volume& volume,
                                   const VolumeOptions& options)
    : VolumeSlices(scene, volume, options.unit, "density"),
      model_(std::move(model)),
      samples_(rotationInto(volume) * gpu::Vec3(samplesOf(options))) {
    // The voxelizer's rows run along x, so the model is turned and moved to suit it.
    const gpu::Mat3 rotation = rotationInto(volume);
    for (gpu::Solid& solid : model_.solids) {
        solid.centerMm = rotation * (solid.centerMm - volume.centerMm);
        solid.axes = rotation * solid.axes;
        const double reachMm = gpu::reachAlong(solid, {0, 0, 1});
        heightsMm_.emplace_back(solid.centerMm.z - reachMm, solid.centerMm.z + reachMm);
    }
}

void VoxelizedPhantom::fill(gpu::Projector& projector, std::size_t first, gpu::Images& images,
                            const gpu::StopCheck& stop) const {
    const gpu::Volume& whole = *volume();
    const gpu::Slab slab{gpu::boxVolume({whole.columns, whole.rows, whole.slices}, whole.spacingMm()), samples_,
                         numberOf(first), unit()};
    const double lowestMm = slab.centerOf(0, 0, -1).z;
    const double highestMm = slab.centerOf(0, 0, images.views()).z;

    gpu::Model inSlab{{}, model_.planes, model_.overlap};
    for (std::size_t index = 0; index < heightsMm_.size(); ++index) {
        const auto [bottomMm, topMm] = heightsMm_[index];
        if (topMm >= lowestMm && bottomMm <= highestMm) inSlab.solids.push_back(model_.solids[index]);
    }
    projector.setModel(inSlab);
    projector.voxelize(slab, images, stop);
}

}  // namespace phantomscope::app
