// Streams projections or slices through a projector, in memory that does not grow with their number.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "app/scene/view_selection.h"
#include "gpu/projector.h"

namespace phantomscope::app {

enum class Quantity : std::uint8_t { LineIntegral, Transmission };

/// A recipe for images of one size. It holds its own copy of all that it needs.
struct Stack {
    enum class Content : std::uint8_t { LineIntegrals, Transmissions, Volume };

    Content content = Content::LineIntegrals;
    gpu::Detector detector;
    std::vector<int> numbers;  ///< One for each image, to name its file.
    /// Computes the images from `first` on. Batches come in order, from 0, and all on one projector.
    std::function<void(gpu::Projector&, std::size_t first, gpu::Images&, const gpu::StopCheck&)> fill;
    /// An image's metadata, for the formats that hold some.
    std::function<std::string(std::size_t image)> describe;
    std::vector<gpu::Pose> poses;  ///< One for each projection, for the formats that get a geometry file.
    gpu::Vec3 centerMm{};          ///< Of a volume, in its own axes.
};

gpu::Exposure exposureOf(const Exposure& exposure, Quantity quantity);

Stack projectionsOf(const Scene& scene, const ViewSelection& views, Quantity quantity = Quantity::LineIntegral);

/// Cubic voxels.
struct VolumeGrid {
    std::array<int, 3> size{256, 256, 256};
    std::optional<double> voxelMm;  ///< By default the wider of x and y spans the field of view.
    int samples = 1;
    Triple centerMm{};
};

enum class VolumeAxes : std::uint8_t {
    Native,  ///< Slices of ascending z, rows of ascending y, and x along a row.
    Rtk,     ///< The same in RTK's axes, whose x, y and z are our y, z and x.
};

/// From the world's axes.
gpu::Mat3 rotationInto(VolumeAxes axes);

/// `content` is for the metadata. Throws InputError for a grid past the limits.
Stack volumeOf(const Scene& scene, const VolumeGrid& grid, VolumeAxes axes = VolumeAxes::Native,
               std::string_view content = "density");

/// How a caller follows and stops a job. Either may be empty, and both are called from any thread.
struct JobControl {
    std::function<void(std::size_t done, std::size_t total)> progress;
    gpu::StopCheck stop;
};

/// Calls `handle` for each batch in order, on another thread, while the next batch is computed.
void forEachBatch(const Stack& stack, gpu::Projector& projector, const JobControl& control,
                  const std::function<void(gpu::Images&)>& handle);

/// The same, with each batch's cells in host memory. The next batch leaves the card while this one is handled.
void forEachBatchOnHost(const Stack& stack, gpu::Projector& projector, const JobControl& control,
                        const std::function<void(gpu::Images&, const gpu::HostCells&)>& handle);

/// Reduces where the projector works, so that from a GPU only the totals reach the host.
gpu::Statistics statisticsOf(const Stack& stack, const gpu::CellFilter& filter, gpu::Projector& projector,
                             const JobControl& control);

}  // namespace phantomscope::app
