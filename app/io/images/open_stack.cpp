#include "app/io/images/open_stack.h"

#include <algorithm>
#include <functional>
#include <map>

#include "app/base/errors.h"
#include "app/base/foreign_format.h"
#include "app/base/text_parsing.h"
#include "app/io/images/hdf5_reader.h"
#include "app/io/images/matlab_reader.h"
#include "app/io/images/other_formats.h"
#include "app/io/images/raw_reader.h"
#include "app/io/images/series.h"
#include "app/io/images/stack_formats.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;
using stacks::Pages;
using Opener = std::function<std::unique_ptr<Pages>(const fs::path&)>;

std::string_view endingOf(const fs::path& path) {
    if (ArrayName(path).container != Container::None) return {};
    const StackFormat* format = findStackFormat(path);
    return format == nullptr || format->isPicture || format->isCtSeries ? "" : format->extension;
}

bool isMetaImage(const fs::path& path) {
    return endingOf(path) == ".mha" || endingOf(path) == ".mhd";
}

/// A file for each page. They are opened one at a time, as there may be more than a process can hold.
class FilePages final : public Pages {
public:
    FilePages(std::vector<fs::path> files, Opener open) : files_(std::move(files)), open_(std::move(open)) {
        for (std::size_t page = 0; page < files_.size(); ++page) withFile(page, [](Pages& /*pages*/) {});
        storage = common_.value();
        storage.extents[0] = files_.size();
    }

    std::vector<double> read(int page, const gpu::CellBox& box) override {
        std::vector<double> numbers;
        withFile(page, [&](Pages& pages) { numbers = pages.read(0, box); });
        return numbers;
    }

    std::string descriptionOf(int page) override {
        std::string description;
        withFile(page, [&](Pages& pages) { description = pages.descriptionOf(0); });
        return description;
    }

private:
    void withFile(std::size_t page, const std::function<void(Pages&)>& use) {
        try {
            const std::unique_ptr<Pages> pages = open_(files_[page]);
            if (pages->storage.extents[0] != 1) throw InputError("it holds several views; give it by its own name");
            if (!common_) common_ = pages->storage;
            if (pages->storage != *common_) {
                throw InputError("its size, number type, layout or content differs from that of {:?}",
                                 files_[0].string());
            }
            use(*pages);
        } catch (const InputError& error) {
            throw InputError("{:?}: {}", files_[page].string(), error.diagnostic());
        }
    }

    std::vector<fs::path> files_;
    Opener open_;
    std::optional<stacks::Storage> common_;
};

/// Where a reader fails on a file of another format, the error names that format.
Opener openerOfFormat(std::string_view title, Opener read) {
    return [title, read = std::move(read)](const fs::path& file) {
        try {
            return read(file);
        } catch (const InputError&) {
            stacks::refuseOtherContent(file, title);
            throw;
        }
    };
}

[[noreturn]] void refuseOrder() {
    throw InputError("this {} is for one .raw, .npy, .tif, HDF5 or .mat file that holds every view; leave it out",
                     Option::Order);
}

Opener openerOfArray(const ArrayName& name) {
    return [name](const fs::path& file) {
        const bool isMatlab = name.container == Container::Matlab;
        // Asked first, because HDF5 would open a MAT-file of version 7.3, with its axes in another order.
        stacks::refuseOtherContent(file, isMatlab ? matlabTitle : hdf5Title);
        ArrayName own = name;
        own.file = file;
        return isMatlab ? stacks::readMatlab(own) : stacks::readHdf5(own, FrameKind::Projections);
    };
}

Opener openerOf(const ArrayName& name, const Detector& detector, const RawLayout& layout, std::size_t views) {
    const fs::path& path = name.file;
    if (!isStackName(path)) stacks::refuseEnding(path);
    if (isSeries(path) && !mayHaveOrder(path, layout.order)) refuseOrder();
    if (isHeaderless(path)) {
        return [=](const fs::path& file) {
            // Whoever skips a header knows that there is one.
            if (layout.headerBytes == 0) stacks::refuseOtherContent(file);
            return stacks::readRaw(file, layout, detector, views);
        };
    }
    if (layout != RawLayout{.order = layout.order}) {
        throw InputError("its header gives its layout; leave out {}, {} and {}", Option::Dtype, Option::BigEndian,
                         Option::HeaderBytes);
    }
    if (name.container != Container::None) return openerOfArray(name);
    if (isMetaImage(path)) return openerOfFormat(metaImageTitle, stacks::readMetaImage);
    if (endingOf(path) == ".npy") return openerOfFormat(npyTitle, stacks::readNpy);
    return openerOfFormat(tiffTitle, stacks::readTiff);
}

/// p##.tif would leave p0 to p9 out of a series that is not padded.
void requireFirstFiles(const fs::path& pattern, int first) {
    std::string name = pattern.filename().string();
    const std::size_t run = name.rfind("##");
    if (run == std::string::npos) return;
    const std::map<int, fs::path> narrower = filesOfSeries(pattern.parent_path() / name.erase(run, 1));
    if (!narrower.contains(first) || !narrower.contains(first - 1)) return;
    throw InputError("it leaves out {:?}, whose number has fewer digits; write one # for numbers that are not padded",
                     narrower.at(first - 1).string());
}

/// Puts the numbers of the files that it takes in `numbers`.
std::unique_ptr<Pages> openSeries(const fs::path& pattern, const ViewSelection& views, int scanViews, Opener open,
                                  std::vector<int>& numbers) {
    const std::map<int, fs::path> found = filesOfSeries(pattern);
    if (found.empty()) throw InputError("no file has such a name; each # stands for one digit of the view's number");
    requireFirstFiles(pattern, found.begin()->first);
    for (const auto& file : found) numbers.push_back(file.first);
    numbers = fileNumbersOf(numbers, views, scanViews);
    std::vector<fs::path> files(numbers.size());
    std::ranges::transform(numbers, files.begin(), [&](int number) { return found.at(number); });
    return std::make_unique<FilePages>(std::move(files), std::move(open));
}

void requireOneMeaning(const fs::path& file) {
    if (file.filename().string().find('#') == std::string::npos) return;
    const std::map<int, fs::path> found = filesOfSeries(file);
    if (found.empty()) return;
    throw InputError("it is the name of a file, and also the pattern of others, such as {:?}; rename the file",
                     found.begin()->second.string());
}

}  // namespace

bool isStackName(const fs::path& path) {
    return !endingOf(path).empty() || ArrayName(path).container != Container::None;
}

bool isHeaderless(const fs::path& path) {
    return endingOf(path) == ".raw" || endingOf(path) == ".proj";
}

bool mayHaveOrder(const fs::path& path, ArrayOrder order) {
    if (order == ArrayOrder::ViewRowColumn) return true;
    return !isMetaImage(path) && (order == ArrayOrder::ViewColumnRow || !isSeries(ArrayName(path).file));
}

std::vector<fs::path> filesOfStack(const fs::path& name) {
    const fs::path path = ArrayName(name).file;
    std::vector<fs::path> files;
    for (const auto& match : isSeries(path) ? filesOfSeries(path) : std::map<int, fs::path>{{0, path}}) {
        files.push_back(match.second);
        try {
            if (isMetaImage(path))
                std::ranges::copy(stacks::dataFilesOfMetaImage(match.second), std::back_inserter(files));
        } catch (const InputError&) {
            continue;  // A header that cannot be read yet names no data.
        }
    }
    return files;
}

std::unique_ptr<ViewSource> openStack(const fs::path& path, const Detector& detector, const RawLayout& layout,
                                      const ViewSelection& views, int scanViews) {
    try {
        StackShape shape{.name = path.string(), .headerless = isHeaderless(path)};
        const ArrayName name(path);
        const bool series = isSeries(name.file);
        if (!series) requireOneMeaning(name.file);
        const Opener open = openerOf(name, detector, layout, series ? 1 : views.size());
        std::unique_ptr<Pages> pages =
            series ? openSeries(name.file, views, scanViews, open, shape.numbers) : open(name.file);
        stacks::Storage& storage = pages->storage;
        if (!mayHaveOrder(path, layout.order) && !stacks::mayBeSinogram(storage, detector)) refuseOrder();
        storage = series || shape.headerless ? stacks::reordered(storage, layout.order)
                                             : stacks::arranged(storage, layout.order, detector, views.size());
        return stacks::viewsOf(std::move(pages), std::move(shape));
    } catch (const InputError& error) {
        throw InputError("{:?}: {}", path.string(), error.diagnostic());
    }
}

std::unique_ptr<ViewSource> openFramesOf(const StackShape& stack, FrameKind kind, const Detector& detector,
                                         ArrayOrder order) {
    return inFile(stack.name, [&] {
        std::unique_ptr<Pages> pages = stacks::readHdf5(ArrayName(stack.name), kind);
        pages->storage = stacks::arranged(pages->storage, order, detector, 0);
        return stacks::viewsOf(std::move(pages), {.name = stack.name});
    });
}

}  // namespace phantomscope::app
