// Streams projections or slices through a projector, in memory that does not grow with their number.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/base/job_control.h"
#include "app/io/images/stack_formats.h"
#include "gpu/projector.h"
#include "gpu/volume.h"

namespace phantomscope::app {

/// Images of one size that are computed on demand, a batch at a time: the views of a scan, or the slices of a volume.
class ImageStream {
public:
    enum class Content : std::uint8_t { LineIntegrals, NoisyLineIntegrals, Transmissions, Differences, Voxels };

    virtual ~ImageStream() = default;

    virtual Content content() const = 0;
    virtual ImageSize imageSize() const = 0;
    virtual std::size_t count() const = 0;
    /// The number of images in the whole scan or volume, of which the stream may hold only some.
    virtual int countInWhole() const = 0;
    /// An image's number in the whole, which names its file.
    virtual int numberOf(std::size_t image) const = 0;
    virtual std::string metadataOf(std::size_t image) const = 0;
    /// The volume that the images are slices of, or null for projections.
    virtual const gpu::Volume* volume() const { return nullptr; }
    virtual std::optional<CtStudy> ctStudy() const { return std::nullopt; }
    /// The value of dead cells, which an automatic grey window leaves out.
    virtual std::optional<double> deadValue() const { return std::nullopt; }
    /// The geometry of projections in RTK's terms. Throws InputError if RTK cannot describe it.
    virtual std::vector<RtkView> rtkViews() const { return {}; }

    virtual std::unique_ptr<gpu::Images> allocate(gpu::Projector& projector, int count) const = 0;
    /// Computes the images from `first` on, as many as `images` holds.
    virtual void fill(gpu::Projector& projector, std::size_t first, gpu::Images& images,
                      const gpu::StopCheck& stop) const = 0;
};

/// Calls `handle` for each batch in order, on another thread, while the next batch is computed.
void forEachBatch(const ImageStream& stream, gpu::Projector& projector, const JobControl& control,
                  const std::function<void(gpu::Images&)>& handle);

/// The same, with each batch's cells in host memory. The next batch leaves the card while this one is handled.
void forEachBatchOnHost(const ImageStream& stream, gpu::Projector& projector, const JobControl& control,
                        const std::function<void(gpu::Images&, const gpu::HostCells&)>& handle);

/// Reduces where the projector works, so that from a GPU only the totals reach the host.
gpu::Statistics statisticsOf(const ImageStream& stream, const gpu::CellFilter& filter, gpu::Projector& projector,
                             const JobControl& control);

}  // namespace phantomscope::app
