// Filtered backprojection. It knows the axis plane of math/fdk.h, and nothing of scanners.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gpu/errors.h"
#include "gpu/images.h"
#include "gpu/math/fdk.h"

namespace phantomscope::gpu {

/// What is the same for every view.
struct FdkSetup {
    AxisPlane plane;
    std::vector<CellSource> sources;  ///< One for each cell of the plane.
    std::vector<float> taps;          ///< The filter, by distance in columns. One for each column.
    VolumeOf<float> grid;             ///< Its heights are measured from the source.
};

/// Some views, with the weight of each column of the axis plane in each.
struct FdkBatch {
    std::vector<FdkView> views;
    std::vector<float> weights;
};

/// Holds a volume, which starts at 0 and stays so outside the field. One thread at a time may use it.
class Backprojector {
public:
    virtual ~Backprojector() = default;

    /// `images` are from a projector on the same hardware. After Cancelled or GpuError the volume is of no use.
    virtual void add(const FdkBatch& batch, Images& images, const StopCheck& stop) = 0;
    virtual void read(std::size_t firstVoxel, std::span<float> voxels) = 0;
};

/// `threads` of 0 uses every core.
std::unique_ptr<Backprojector> makeCpuBackprojector(FdkSetup setup, int threads = 0);
/// For a card on which a projector has been made.
std::unique_ptr<Backprojector> makeCudaBackprojector(const FdkSetup& setup, int device = 0);

}  // namespace phantomscope::gpu
