#include "app/stacks/open_stack.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>

#include "app/errors.h"
#include "app/formats/stack_formats.h"
#include "app/stacks/raw_reader.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;
using stacks::Pages;
using Opener = std::function<std::unique_ptr<Pages>(const fs::path&)>;

std::string_view endingOf(const fs::path& path) {
    const StackFormat* format = findStackFormat(path);
    return format == nullptr || format->isPicture ? "" : format->extension;
}

bool isMetaImage(const fs::path& path) {
    return endingOf(path) == ".mha" || endingOf(path) == ".mhd";
}

bool isPattern(const fs::path& path) {
    return path.filename().string().find('#') != std::string::npos;
}

/// Whether every run of # becomes `number`, padded with zeros.
bool matches(std::string_view pattern, std::string_view name, int number) {
    std::string expected;
    for (std::size_t at = 0; at < pattern.size();) {
        const std::size_t width = std::min(pattern.find_first_not_of('#', at), pattern.size()) - at;
        expected += width == 0 ? std::string(1, pattern[at]) : fmt::format("{:0{}}", number, width);
        at += std::max<std::size_t>(width, 1);
    }
    return expected == name;
}

std::map<int, fs::path> matchesOf(const fs::path& path) {
    const std::string pattern = path.filename().string();
    const std::size_t start = pattern.find('#');
    std::map<int, fs::path> files;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", error)) {
        const std::string name = entry.path().filename().string();
        // Digits may follow the run, so every length is tried.
        for (std::size_t end = start + 1; end <= std::min(name.size(), start + 9); ++end) {
            int number = -1;
            std::from_chars(&name[start], &name[end], number);
            if (number >= 0 && matches(pattern, name, number)) files[number] = path.parent_path() / name;
        }
    }
    return files;
}

/// A file for each page. They are opened one at a time, as there may be more than a process can hold.
class FilePages final : public Pages {
public:
    FilePages(std::vector<fs::path> files, Opener open) : files_(std::move(files)), open_(std::move(open)) {
        for (std::size_t page = 0; page < files_.size(); ++page) withFile(page, [](Pages& /*pages*/) {});
        storage = *common_;
        storage.extents[0] = files_.size();
    }

    std::vector<double> read(int page, const gpu::CellBox& box) override {
        std::vector<double> numbers;
        withFile(page, [&](Pages& pages) { numbers = pages.read(0, box); });
        return numbers;
    }

private:
    void withFile(std::size_t page, const std::function<void(Pages&)>& use) {
        try {
            const std::unique_ptr<Pages> pages = open_(files_[page]);
            if (pages->storage.extents[0] != 1) throw InputError("it holds several views; give it by its own name");
            if (!common_) common_ = pages->storage;
            if (pages->storage != *common_) {
                throw InputError("its size, number type or layout differs from that of {:?}", files_[0].string());
            }
            use(*pages);
        } catch (const InputError& error) {
            throw InputError("{:?}: {}", files_[page].string(), error.what());
        }
    }

    std::vector<fs::path> files_;
    Opener open_;
    std::optional<stacks::Storage> common_;
};

Opener openerOf(const fs::path& path, const Detector& detector, const RawLayout& layout, std::size_t views) {
    if (!isStackName(path)) {
        throw InputError("a stack's name ends in .proj, .raw, .npy, .tif, .mha or .mhd, and not in {:?}",
                         path.extension().string());
    }
    if (layout.order != ArrayOrder::ViewRowColumn && (isMetaImage(path) || isPattern(path))) {
        throw InputError("--order is for one .raw, .npy or .tif file that holds every view; leave it out");
    }
    if (isHeaderless(path)) return [=](const fs::path& file) { return stacks::readRaw(file, layout, detector, views); };
    if (layout != RawLayout{.order = layout.order}) {
        throw InputError("its header gives its layout; leave out --dtype, --big-endian and --header-bytes");
    }
    if (isMetaImage(path)) return stacks::readMetaImage;
    return endingOf(path) == ".npy" ? stacks::readNpy : stacks::readTiff;
}

/// The files with the views' own numbers, or if any of those is missing, all of them.
std::unique_ptr<Pages> openPattern(const fs::path& path, const ViewSelection& views, Opener open,
                                   std::vector<int>& numbers) {
    const std::map<int, fs::path> found = matchesOf(path);
    if (found.empty()) throw InputError("no file has such a name; each # stands for one digit of the view's number");
    if (std::ranges::all_of(views, [&](const SelectedView& view) { return found.contains(view.number); })) {
        for (const SelectedView& view : views) numbers.push_back(view.number);
    }
    if (numbers.empty()) {
        for (const auto& file : found) numbers.push_back(file.first);
    }
    std::vector<fs::path> files(numbers.size());
    std::ranges::transform(numbers, files.begin(), [&](int number) { return found.at(number); });
    return std::make_unique<FilePages>(std::move(files), std::move(open));
}

}  // namespace

bool isStackName(const fs::path& path) {
    return !endingOf(path).empty();
}

bool isHeaderless(const fs::path& path) {
    return endingOf(path) == ".raw" || endingOf(path) == ".proj";
}

std::vector<fs::path> filesOfStack(const fs::path& path) {
    std::vector<fs::path> files;
    for (const auto& match : isPattern(path) ? matchesOf(path) : std::map<int, fs::path>{{0, path}}) {
        files.push_back(match.second);
        try {
            if (const auto data = isMetaImage(path) ? stacks::dataFileOfMetaImage(match.second) : std::nullopt) {
                files.push_back(*data);
            }
        } catch (const InputError&) {
            continue;  // A header that cannot be read yet names no data.
        }
    }
    return files;
}

std::unique_ptr<ViewSource> openStack(const fs::path& path, const Detector& detector, const RawLayout& layout,
                                      const ViewSelection& views) {
    try {
        StackShape shape{.name = path.string(), .headerless = isHeaderless(path)};
        const Opener open = openerOf(path, detector, layout, isPattern(path) ? 1 : views.size());
        std::unique_ptr<Pages> pages = isPattern(path) ? openPattern(path, views, open, shape.numbers) : open(path);
        if (layout.order == ArrayOrder::RowViewColumn) std::swap(pages->storage.axisOf[0], pages->storage.axisOf[1]);
        return stacks::viewsOf(std::move(pages), std::move(shape));
    } catch (const InputError& error) {
        throw InputError("{:?}: {}", path.string(), error.what());
    }
}

}  // namespace phantomscope::app
