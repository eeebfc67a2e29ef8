// Which solids the samples of a volume fall in, without computing the volume.
#pragma once

#include "gpu/errors.h"
#include "gpu/geometry.h"
#include "gpu/volume.h"

namespace phantomscope::app {

/// The sample points of a volume's voxels. They form one even lattice.
class SampleGrid {
public:
    /// The volume is a `boxVolume`.
    SampleGrid(const gpu::Volume& volume, const glm::ivec3& samples);

    /// Whether the box around the solid overlaps the voxels.
    bool meets(const gpu::Solid& solid) const;
    /// Whether any sample lies in the solid. Throws Cancelled when `stop` says so.
    bool hits(const gpu::Solid& solid, const gpu::Plane* planes, const gpu::StopCheck& stop) const;
    /// Whether every sample does.
    bool liesWithin(const gpu::Solid& solid, const gpu::Plane* planes) const;

private:
    gpu::Vec3 placeOf(const gpu::Vec3& index) const { return centerMm_ + (index - last_ / 2.0) * stepMm_; }
    gpu::Vec3 indexOf(const gpu::Vec3& placeMm) const { return (placeMm - centerMm_) / stepMm_ + last_ / 2.0; }

    gpu::Vec3 last_;  ///< The highest index along each axis.
    gpu::Vec3 stepMm_;
    gpu::Vec3 centerMm_;
};

}  // namespace phantomscope::app
