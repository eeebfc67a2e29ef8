// Filtered backprojection. It knows the axis plane of math/fdk.h, and nothing of scanners.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gpu/errors.h"
#include "gpu/hardware.h"
#include "gpu/images.h"
#include "gpu/math/fdk.h"

namespace phantomscope::gpu {

/// What is the same for every view. All heights count from one level.
struct FdkSetup {
    AxisPlane plane;
    Field field;
    std::vector<CellSource> sources;  ///< One for each cell of the plane.
    /// The filters, by distance in columns, with one tap for each column. The second is odd, and only a helix has it.
    std::vector<float> taps, hilbertTaps;
    Volume grid;
    int samplesAlongZ = 1;  ///< A voxel is the mean of so many points.
    Helix helix;            ///< Without its sweeps.
    std::vector<HelixSweep> sweeps;

    /// With no pointers yet.
    FdkArrays arrays() const {
        return {plane, field, helix, latticeOf(grid), samplesAlongZ, {}, {}, {}, {}, {}, {}, {}, 0};
    }
};

/// Some views, with the weight of each column of the axis plane in each.
struct FdkBatch {
    std::vector<FdkView> views;
    std::vector<float> weights;
    std::vector<PlaneOnDetector> maps;  ///< Empty on a rigid gantry.
};

/// Holds a volume, which starts at 0 and stays so outside the field. One thread at a time may use it.
class Backprojector {
public:
    virtual ~Backprojector() = default;

    /// `images` are from a projector on the same hardware. After Cancelled or GpuError the volume is of no use.
    virtual void add(const FdkBatch& batch, Images& images, const StopCheck& stop) = 0;
    /// From a card, `voxels` may lie on that card too.
    virtual void read(std::size_t firstVoxel, std::span<float> voxels, const VoxelScale& unit) = 0;
};

std::unique_ptr<Backprojector> makeCpuBackprojector(FdkSetup setup, int threads);
std::unique_ptr<Backprojector> makeCudaBackprojector(const FdkSetup& setup, int device);

inline std::unique_ptr<Backprojector> makeBackprojector(const FdkSetup& setup, const Hardware& hardware) {
    return hardware.onDevice ? makeCudaBackprojector(setup, hardware.device)
                             : makeCpuBackprojector(setup, hardware.threads);
}

}  // namespace phantomscope::gpu
