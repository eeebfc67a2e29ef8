// The formats that projections and volumes are written in. To add one, write its opener and give it a row in
// stack_formats.cpp.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "app/base/atomic_file.h"
#include "app/base/grey_window.h"
#include "app/io/geometry/rtk_views.h"
#include "gpu/images.h"

namespace phantomscope::app {

/// The size of a view or of a slice.
struct ImageSize {
    int columns = 0;
    int rows = 0;
    double cellWidthMm = 0;
    double cellHeightMm = 0;

    std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
};

/// What a CT series says of its origin.
struct CtStudy {
    std::string phantomName;
    std::size_t digest;  ///< Series of the same phantom share their study and their frame of reference.
    std::optional<double> tubeKv;
    bool isReconstructed = false;
};

struct CtSeries {
    std::string phantomName;
    std::optional<double> tubeKv;
    bool isReconstructed = false;
    std::string studyUid, frameUid, seriesUid, date, time;
};

CtSeries newSeriesOf(const CtStudy& study);

/// What one file will hold.
struct StackLayout {
    ImageSize image;
    std::size_t views = 0;
    gpu::Precision precision = gpu::Precision::Single;
    GreyWindow window;  ///< The range of all the images, for a picture or a CT series.
    /// The metadata of the file's image with this index.
    std::function<std::string(std::size_t)> describe;
    bool isVolume = false;
    gpu::Vec3 centerMm{};               ///< A volume's centre, in its own axes.
    double stepMm = 1;                  ///< From one image to the next.
    std::span<const RtkView> rtkViews;  ///< The file's views, if it is to have RTK's geometry beside it.
    CtSeries series;
    int slices = 1;  ///< In the whole volume.
    std::size_t firstImage = 0;
};

class StackWriter {
public:
    virtual ~StackWriter() = default;
    /// After the layout's last view, the file is whole.
    virtual void write(const gpu::HostCells& view) = 0;
};

struct StackFormat {
    std::string_view extension;
    std::string_view description;
    /// Bytes for each cell under single and double precision, to check the disk's space.
    std::size_t singleBytes, doubleBytes;
    bool oneViewPerFile;
    bool isPicture;
    std::unique_ptr<StackWriter> (*open)(AtomicFile& file, const StackLayout& layout);
    bool followsRtk = false;  ///< It has RTK's axes and row order, and projections get their geometry beside them.
    bool isCtSeries = false;  ///< It is only written, and holds a volume in HU.
};

std::span<const StackFormat> stackFormats();

/// Returns the format that the name's ending stands for, or null.
const StackFormat* findStackFormat(const std::filesystem::path& path);

/// The cells as float32, rounded into `scratch` if they are not.
std::span<const float> asFloats(const gpu::HostCells& cells, std::vector<float>& scratch);

/// The file that holds this one's cells, if its format has two.
std::optional<std::filesystem::path> companionOf(std::filesystem::path file);
/// Where RTK's geometry goes, beside a stack.
std::filesystem::path geometryFileOf(std::filesystem::path file);

std::unique_ptr<StackWriter> openMetaImage(AtomicFile& file, const StackLayout& layout);
std::unique_ptr<StackWriter> openRaw(AtomicFile& file, const StackLayout& layout);
std::unique_ptr<StackWriter> openNpy(AtomicFile& file, const StackLayout& layout);
std::unique_ptr<StackWriter> openTiff(AtomicFile& file, const StackLayout& layout);
std::unique_ptr<StackWriter> openDicom(AtomicFile& file, const StackLayout& layout);
std::unique_ptr<StackWriter> openPng(AtomicFile& file, const StackLayout& layout);

}  // namespace phantomscope::app
