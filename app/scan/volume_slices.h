// Lays out a volume from the user's options, and streams its slices.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "app/io/images/metadata.h"
#include "app/scan/image_stream.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

enum class VolumeUnit : std::uint8_t { Density, Hu, PerMm };
inline constexpr std::array<std::string_view, 3> unitNames{"density", "hu", "per-mm"};

/// What the user asks for with --size, --voxel, --slice, --samples, --center and --unit.
struct VolumeOptions {
    std::array<int, 3> size{256, 256, 256};
    std::optional<double> voxelMm;  ///< By default the wider of x and y spans the field of view.
    int samples = 1;
    Triple centerMm{};
    VolumeUnit unit = VolumeUnit::Density;
    std::optional<double> sliceMm;  ///< The spacing along z. With it, a voxel is the mean over its height.
};

enum class VolumeAxes : std::uint8_t {
    Native,  ///< Slices of ascending z, rows of ascending y, and x along a row.
    Rtk,     ///< The same in RTK's axes, whose x, y and z are our y, z and x.
};

/// Throws InputError for options past the limits.
gpu::Volume volumeOf(const Scanner& scanner, const VolumeOptions& options, VolumeAxes axes = VolumeAxes::Native);

/// The points that a voxel is the mean of, along x, y and z. The options must have a voxel.
glm::ivec3 samplesOf(const VolumeOptions& options);

/// The rotation from the world's axes into those of a volume: along a row, down a column, across the slices.
gpu::Mat3 rotationInto(const gpu::Volume& volume);

/// The slices of a volume. A subclass supplies their values.
class VolumeSlices : public ImageStream {
public:
    Content content() const override { return Content::Voxels; }
    ImageSize imageSize() const override;
    std::size_t count() const override { return volume_.slices; }
    int countInWhole() const override { return volume_.slices; }
    int numberOf(std::size_t image) const override { return static_cast<int>(image); }
    std::string metadataOf(std::size_t image) const override;
    const gpu::Volume* volume() const override { return &volume_; }
    std::optional<CtStudy> ctStudy() const override { return study_; }
    std::unique_ptr<gpu::Images> allocate(gpu::Projector& projector, int count) const override;

protected:
    /// `contentName` goes into the metadata.
    VolumeSlices(const Scene& scene, const gpu::Volume& volume, VolumeUnit unit, std::string_view contentName);
    const gpu::VoxelScale& unit() const { return unit_; }

private:
    gpu::Volume volume_;
    gpu::VoxelScale unit_;
    Metadata metadata_;
    CtStudy study_;
};

/// The phantom's density. Each voxel is the mean of its samples.
class VoxelizedPhantom final : public VolumeSlices {
public:
    /// `model` is the scene's, at rest or in some view.
    VoxelizedPhantom(const Scene& scene, gpu::Model model, const gpu::Volume& volume, const VolumeOptions& options);

    void fill(gpu::Projector& projector, std::size_t first, gpu::Images& images,
              const gpu::StopCheck& stop) const override;

private:
    gpu::Model model_;  ///< In the volume's own axes, with the volume's centre as the origin.
    /// Each solid's bottom and top. They stand apart, since each slab reads them all.
    std::vector<std::pair<double, double>> heightsMm_;
    glm::ivec3 samples_;  ///< Along the volume's own axes.
};

}  // namespace phantomscope::app
