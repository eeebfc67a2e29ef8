// Which files an export writes, and whether it can.
#include <fmt/ranges.h>

#include <algorithm>

#include "app/base/errors.h"
#include "app/io/images/open_stack.h"
#include "app/io/images/series.h"
#include "app/scan/export.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;

const StackFormat& formatOf(const fs::path& name) {
    if (const StackFormat* format = findStackFormat(name)) return *format;
    std::vector<std::string_view> endings;
    for (const StackFormat& format : stackFormats()) endings.push_back(format.extension);
    throw InputError("cannot write {:?}: this version does not support the ending {:?}; use one of {}", name.string(),
                     name.extension().string(), fmt::join(endings, ", "));
}

/// The pattern's files that the plan does not write. A series may be written in parts, so these are allowed if they
/// are other views of this scan and nothing is replaced. Otherwise it throws InputError.
std::vector<fs::path> otherPartsOf(const ImageStream& stream, const fs::path& pattern, const ExportPlan& plan) {
    const std::set<fs::path> planned(plan.files.begin(), plan.files.end());
    std::vector<fs::path> others = filesOfStack(pattern);
    std::erase_if(others, [&](const fs::path& file) {
        return file.extension() != pattern.extension() || planned.contains(file) || !isNameTaken(file);
    });
    if (others.empty()) return others;

    std::set<fs::path> whole;
    for (int number = stream.countInWhole() - 1; number >= 0; --number) whole.insert(numberedName(pattern, number));
    const bool ofThisScan = std::ranges::all_of(others, [&](const fs::path& file) { return whole.contains(file); });
    if (!ofThisScan || std::ranges::any_of(plan.files, isNameTaken)) {
        throw InputError(
            "{} would be left from the old series, and be read as part of the new one; delete the old series first, "
            "or give the output another name{}",
            firstAndCount(others), ofThisScan ? ". To write some views again, delete only their files" : "");
    }
    return others;
}

void checkDiskSpace(const ExportPlan& plan, std::uintmax_t bytes) {
    // Old files give their room back only once all the new ones are whole.
    std::error_code error;
    fs::path folder = fs::absolute(plan.files.front()).parent_path();
    if (plan.makesFolder) folder = folder.parent_path();
    const fs::space_info space = fs::space(folder, error);
    if (!error && bytes > space.available) {
        throw MachineError("the export needs {} MiB, and {:?} has {} MiB free; free some space or choose fewer views",
                           (bytes >> 20U) + 1, folder.string(), space.available >> 20U);
    }
}

}  // namespace

std::vector<fs::path> ExportPlan::withCompanions(const fs::path& file) const {
    std::vector<fs::path> group{file};
    if (const auto cells = companionOf(file)) group.push_back(*cells);
    if (!rtkViews.empty()) group.push_back(geometryFileOf(file));
    return group;
}

std::vector<fs::path> ExportPlan::allFiles() const {
    std::vector<fs::path> all;
    for (const fs::path& file : files) std::ranges::copy(withCompanions(file), std::back_inserter(all));
    return all;
}

std::vector<fs::path> ExportPlan::existingFiles() const {
    std::vector<fs::path> existing = allFiles();
    std::erase_if(existing, std::not_fn(isNameTaken));
    return existing;
}

std::vector<fs::path> withGeometryFiles(std::vector<fs::path> inputs) {
    for (std::size_t index = 0, count = inputs.size(); index < count; ++index) {
        const StackFormat* format = findStackFormat(inputs[index]);
        if (format != nullptr && format->followsRtk) inputs.push_back(geometryFileOf(inputs[index]));
    }
    return inputs;
}

std::string firstAndCount(const std::vector<fs::path>& files) {
    const std::string first = fmt::format("{:?}", files.front().string());
    return files.size() == 1 ? first : fmt::format("{} and {} more", first, files.size() - 1);
}

ExportPlan planExport(const ImageStream& stream, const fs::path& name, gpu::Precision precision) {
    ExportPlan plan{&formatOf(name)};
    if (plan.format->isCtSeries && stream.volume() == nullptr)
        throw InputError(
            "a .dcm series holds the slices of a volume, and not projections; use voxelize or reconstruct");
    plan.makesFolder = plan.format->isCtSeries && NewFolder::isNeededFor(name);
    if (name.filename().string().find('#') != std::string::npos) {
        if (plan.format->followsRtk && stream.volume() != nullptr)
            throw InputError("a {} file holds a whole volume; take the # out of its name", plan.format->extension);
        for (std::size_t image = 0; image < stream.count(); ++image)
            plan.files.push_back(numberedName(name, stream.numberOf(image)));
        if (!plan.makesFolder) plan.otherParts = otherPartsOf(stream, name, plan);
    } else if (plan.format->oneViewPerFile && stream.count() > 1) {
        const fs::path pattern = name.parent_path() / (name.stem().string() + "####" + name.extension().string());
        throw InputError("a {} file holds one image, and {} are asked for; put a run of # in the name, as in {:?}",
                         plan.format->extension, stream.count(), pattern.string());
    } else {
        plan.files.push_back(name);
    }
    if (plan.format->followsRtk) {
        plan.rtkViews =
            located([&] { return fmt::format("cannot write {:?}", name.string()); }, [&] { return stream.rtkViews(); });
    }
    for (const fs::path& file : plan.makesFolder ? std::vector{name.parent_path()} : plan.allFiles())
        checkOutputPath(file);

    const std::size_t cellBytes =
        precision == gpu::Precision::Single ? plan.format->singleBytes : plan.format->doubleBytes;
    checkDiskSpace(plan, stream.count() * stream.imageSize().cells() * cellBytes);
    return plan;
}

}  // namespace phantomscope::app
