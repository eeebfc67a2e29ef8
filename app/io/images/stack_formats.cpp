#include "app/io/images/stack_formats.h"

#include <algorithm>
#include <array>

#include "app/base/spelling.h"

namespace phantomscope::app {

std::span<const StackFormat> stackFormats() {
    static constexpr std::array formats{
        StackFormat{".tif", "TIFF, float32 pages", 4, 4, false, false, openTiff},
        StackFormat{".npy", "NumPy array", 4, 8, false, false, openNpy},
        StackFormat{".raw", "Headerless float32, one file", 4, 4, false, false, openRaw},
        StackFormat{".proj", "Headerless float32, a file a view", 4, 4, true, false, openRaw},
        StackFormat{".png", "PNG picture, a file a view", 1, 1, true, true, openPng},
        StackFormat{".mha", "MetaImage for RTK", 4, 4, false, false, openMetaImage, true},
        StackFormat{".mhd", "MetaImage for RTK, with a .raw file", 4, 4, false, false, openMetaImage, true},
        StackFormat{".dcm", "DICOM CT series, a file a slice", 2, 2, true, false, openDicom, false, true},
    };
    return formats;
}

const StackFormat* findStackFormat(const std::filesystem::path& path) {
    std::string extension = lowerCase(path.extension().string());
    if (extension == ".tiff") extension = ".tif";
    if (extension == ".bin") extension = ".raw";
    const auto formats = stackFormats();
    const auto found = std::ranges::find(formats, extension, &StackFormat::extension);
    return found == formats.end() ? nullptr : &*found;
}

std::span<const float> asFloats(const gpu::HostCells& cells, std::vector<float>& scratch) {
    if (const auto* floats = std::get_if<std::span<const float>>(&cells)) return *floats;
    const auto doubles = std::get<std::span<const double>>(cells);
    scratch.resize(doubles.size());
    std::ranges::transform(doubles, scratch.begin(), [](double value) { return static_cast<float>(value); });
    return scratch;
}

}  // namespace phantomscope::app
