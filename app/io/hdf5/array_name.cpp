#include "app/io/hdf5/array_name.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "app/base/errors.h"
#include "app/base/spelling.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t mostListed = 12;

Container containerOf(const std::filesystem::path& file) {
    const std::string ending = lowerCase(file.extension().string());
    if (ending == ".mat") return Container::Matlab;
    const bool isHdf5 = ending == ".h5" || ending == ".hdf5" || ending == ".hdf" || ending == ".nxs" || ending == ".nx";
    return isHdf5 ? Container::Hdf5 : Container::None;
}

/// Scalars and vectors, which MATLAB gives two axes, are no pictures.
bool holdsPictures(const ListedArray& array) {
    const auto longAxes = std::ranges::count_if(array.sides, [](std::uint64_t side) { return side > 1; });
    return longAxes == 2 || longAxes == 3;
}

std::string listOf(std::span<const ListedArray> arrays, std::span<const std::size_t> places) {
    std::vector<std::string> items;
    for (const std::size_t place : places.first(std::min(places.size(), mostListed))) {
        items.push_back(fmt::format("{:?} ({})", arrays[place].name, fmt::join(arrays[place].sides, " × ")));
    }
    if (places.size() > mostListed) items.push_back(fmt::format("and {} more", places.size() - mostListed));
    return fmt::format("{}", fmt::join(items, ", "));
}

}  // namespace

ArrayName::ArrayName(const std::filesystem::path& name) : file(name), container(containerOf(name)) {
    const std::string text = name.string();
    std::error_code error;
    if (text.find(':') == std::string::npos || std::filesystem::exists(name, error)) return;
    for (std::size_t colon = 0; (colon = text.find(':', colon)) != std::string::npos; ++colon) {
        const std::filesystem::path before = text.substr(0, colon);
        if (containerOf(before) == Container::None) continue;
        file = before;
        container = containerOf(before);
        member = text.substr(colon + 1);
        if (container == Container::Hdf5 && !member.empty() && !member.starts_with('/')) member = '/' + member;
        while (member.size() > 1 && member.ends_with('/')) member.pop_back();
        return;
    }
}

std::size_t chooseArray(std::span<const ListedArray> arrays, const ArrayName& name) {
    std::vector<std::size_t> choices, stacks;
    for (std::size_t place = 0; place < arrays.size(); ++place) {
        if (arrays[place].name == name.member) return place;
        if (!holdsPictures(arrays[place])) continue;
        choices.push_back(place);
        if (arrays[place].sides.size() > 2) stacks.push_back(place);
    }
    if (!name.member.empty()) {
        throw InputError("it has no array of real numbers named {:?}{}", name.member,
                         choices.empty() ? "" : "; it has " + listOf(arrays, choices));
    }
    if (choices.empty()) {
        std::vector<std::size_t> all(arrays.size());
        std::iota(all.begin(), all.end(), 0);
        throw InputError("it has no array of real numbers with two or three axes{}",
                         all.empty() ? "" : ", only " + listOf(arrays, all));
    }
    const std::vector<std::size_t>& best = stacks.empty() ? choices : stacks;
    if (best.size() == 1) return best.front();
    throw InputError("it has several arrays: {}; choose one, as in {:?}", listOf(arrays, choices),
                     fmt::format("{}:{}", name.file.string(), arrays[best.front()].name));
}

std::vector<std::size_t> axesOfStack(const ListedArray& array) {
    std::vector<std::size_t> axes(array.sides.size());
    std::iota(axes.begin(), axes.end(), 0);
    const auto isSingle = [&](std::size_t axis) { return array.sides[axis] == 1; };
    while (axes.size() > 3 && isSingle(axes.back())) axes.pop_back();
    while (axes.size() > 3 && std::ranges::any_of(axes, isSingle)) axes.erase(std::ranges::find_if(axes, isSingle));
    if (axes.size() == 2 || axes.size() == 3) return axes;
    throw InputError("{:?} has the shape ({}), and a stack has two or three axes", array.name,
                     fmt::join(array.sides, ", "));
}

}  // namespace phantomscope::app
