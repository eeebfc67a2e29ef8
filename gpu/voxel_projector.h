// The projector of voxels with its exact transpose, and the iterative methods that rest on the two.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gpu/errors.h"
#include "gpu/hardware.h"
#include "gpu/images.h"
#include "gpu/math/fdk.h"

namespace phantomscope::gpu {

struct VoxelScan {
    Volume volume;  ///< Its columns, rows and slices ascend along x, y and z.
    Detector detector;
    std::vector<Pose> poses;
};

/// On a card, the arrays may lie on that card or in host memory. One thread at a time may use it.
class VoxelProjector {
public:
    virtual ~VoxelProjector() = default;

    virtual void project(const float* voxels, float* views, const StopCheck& stop) = 0;
    virtual void backproject(const float* views, float* voxels, const StopCheck& stop) = 0;
};

struct IterativeSetup {
    VoxelScan scan;  ///< Its volume is what the method solves for.
    /// The object lies within this distance of the z axis, and may go on above and below the volume. The rays that
    /// leave it there are not used. With none, the object lies in the volume.
    std::optional<float> radiusMm;
    double edgeMm = 0;  ///< How far a ray's weights reach above and below it.
    /// What is read: these voxels, each the mean of some points, and 0 outside the field.
    Volume wanted;
    int samplesAlongZ = 1;
    Field field;
    bool hasTotalVariation = false;
    std::optional<double> tvWeight;  ///< A density. By default it is a share of the object's.
};

/// Ordered-subset SART, from a volume of 0. One thread at a time may use it, and after an exception it is of no use.
class IterativeSolver {
public:
    virtual ~IterativeSolver() = default;

    /// Takes one of the `images`, from a projector on the same hardware, as the view with that pose.
    virtual void store(std::size_t view, Images& images, int image) = 0;
    /// One pass over all the views, which must have been stored. Returns the rms of the residuals that it met, as a
    /// share of that of the views.
    virtual double iterate(const StopCheck& stop) = 0;
    /// Known after the first pass.
    virtual double tvWeight() const = 0;
    /// From a card, `voxels` may lie on that card too.
    virtual void read(std::size_t firstVoxel, std::span<float> voxels, const VoxelScale& unit) = 0;
};

/// The memory that a solver takes.
inline std::size_t bytesOf(const IterativeSetup& setup) {
    return sizeof(float) * (setup.scan.volume.voxels() * (setup.hasTotalVariation ? 6 : 3) +
                            setup.scan.detector.cells() * setup.scan.poses.size());
}

std::unique_ptr<VoxelProjector> makeCpuVoxelProjector(const VoxelScan& scan, int threads);
std::unique_ptr<VoxelProjector> makeCudaVoxelProjector(const VoxelScan& scan, int device);
std::unique_ptr<IterativeSolver> makeCpuSolver(const IterativeSetup& setup, int threads);
std::unique_ptr<IterativeSolver> makeCudaSolver(const IterativeSetup& setup, int device);

inline std::unique_ptr<VoxelProjector> makeVoxelProjector(const VoxelScan& scan, const Hardware& hardware) {
    return hardware.onDevice ? makeCudaVoxelProjector(scan, hardware.device)
                             : makeCpuVoxelProjector(scan, hardware.threads);
}

inline std::unique_ptr<IterativeSolver> makeSolver(const IterativeSetup& setup, const Hardware& hardware) {
    return hardware.onDevice ? makeCudaSolver(setup, hardware.device) : makeCpuSolver(setup, hardware.threads);
}

}  // namespace phantomscope::gpu
