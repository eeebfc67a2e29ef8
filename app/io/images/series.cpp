#include "app/io/images/series.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;
using Files = std::map<int, fs::path>;

constexpr std::size_t maxDigits = 9;

/// Whether the name is the pattern, with each run of # either kept or made `number`, padded with zeros.
bool matches(std::string_view pattern, std::string_view name, int number) {
    while (!pattern.empty()) {
        const std::size_t width = std::min(pattern.find_first_not_of('#'), pattern.size());
        const std::string_view part = pattern.substr(0, std::max<std::size_t>(width, 1));
        const std::string expected =
            width == 0 || name.starts_with(part) ? std::string(part) : fmt::format("{:0{}}", number, width);
        if (!name.starts_with(expected)) return false;
        name.remove_prefix(expected.size());
        pattern.remove_prefix(part.size());
    }
    return name.empty();
}

std::vector<int> shifted(std::vector<int> numbers, int shift) {
    for (int& number : numbers) number += shift;
    return numbers;
}

/// Files that are taken in order must be all there. Numbers with no usual step, such as times, cannot show a gap.
void requireNoGap(const std::vector<int>& found) {
    if (found.size() < 3) return;
    std::vector<int> steps(found.size());
    std::adjacent_difference(found.begin(), found.end(), steps.begin());
    steps.erase(steps.begin());
    const int least = std::ranges::min(steps);
    const auto gap = std::ranges::find_if(steps, [&](int step) { return step / 2 >= least; });
    if (gap == steps.end() || 2 * std::ranges::count(steps, least) <= std::ssize(steps)) return;
    throw InputError(
        "its files are numbered {} to {}, and number {} is missing; restore that file, or number them without gaps",
        found.front(), found.back(), found[gap - steps.begin()] + least);
}

}  // namespace

bool isSeries(const fs::path& path) {
    std::error_code error;
    return path.filename().string().find('#') != std::string::npos && !fs::exists(path, error);
}

Files filesOfSeries(const fs::path& pattern) {
    const std::string wanted = pattern.filename().string();
    // A name may have a # of its own before its number. Such files count only if no others match.
    std::map<std::size_t, Files> byStart;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(pattern.has_parent_path() ? pattern.parent_path() : ".", error)) {
        const std::string name = entry.path().filename().string();
        const std::size_t start = std::ranges::mismatch(wanted, name).in1 - wanted.begin();
        if (wanted[start] != '#') continue;
        // Digits may follow the run, so every length is tried.
        for (std::size_t end = start + 1; end <= std::min(name.size(), start + maxDigits); ++end) {
            int number = -1;
            std::from_chars(&name[start], &name[end], number);
            if (number >= 0 && matches(wanted.substr(start), name.substr(start), number)) {
                byStart[start][number] = pattern.parent_path() / name;
            }
        }
    }
    return byStart.empty() ? Files() : std::move(byStart.begin()->second);
}

std::optional<fs::path> seriesAround(const fs::path& file) {
    constexpr std::string_view digits = "0123456789";
    const std::string stem = file.stem().string();
    const std::size_t end = stem.find_last_of(digits) + 1;
    if (end == 0) return std::nullopt;
    const std::size_t start = stem.find_last_not_of(digits, end - 1) + 1;

    // p12 may be padded to one digit or to two, and only its neighbours tell which.
    fs::path best;
    Files most;
    for (std::size_t width = end - start; width > 0; --width) {
        const fs::path pattern = file.parent_path() / file.filename().string().replace(start, end - start, width, '#');
        Files found = filesOfSeries(pattern);
        const auto isOwn = [&](const Files::value_type& match) { return match.second == file; };
        if (std::ranges::none_of(found, isOwn) || std::ranges::includes(most, found)) continue;
        if (!std::ranges::includes(found, most)) return std::nullopt;
        best = pattern;
        most = std::move(found);
    }
    return most.size() > 1 ? std::optional(best) : std::nullopt;
}

std::vector<int> fileNumbersOf(const std::vector<int>& found, const ViewSelection& views, int scanViews) {
    if (views.empty()) return found;
    std::vector<int> own(views.size());
    std::ranges::transform(views, own.begin(), &SelectedView::number);
    const auto hasAll = [&](const std::vector<int>& numbers) {
        return std::ranges::all_of(numbers, [&](int number) { return std::ranges::binary_search(found, number); });
    };
    const bool justAsMany = found.size() == views.size();
    const bool pastTheScan = found.back() >= scanViews;
    if (!pastTheScan && hasAll(own) && (found.front() != 1 || justAsMany)) return own;
    if (justAsMany && hasAll(shifted(own, 1))) return shifted(own, 1);

    if (pastTheScan) requireNoGap(found);
    if (std::ssize(found) == scanViews) {
        for (int& number : own) number = found[number];
        return own;
    }
    if (justAsMany) {
        const bool countsFiles = found.front() <= 1 && found.back() - found.front() + 1 == std::ssize(found);
        if (countsFiles || pastTheScan) return found;
        const Diagnostic advice = adviceOnSeries(found);
        throw InputError("its files have the numbers of other views than {} to {}; {}", own.front(), own.back(),
                         advice.empty() ? "number them as the views, or from 0" : advice);
    }
    if (pastTheScan) {
        throw InputError(
            "it has {0} files, numbered {1} to {2}, and the scan has {3} views; use {4}, or say with {5} which {0} "
            "views they are, or move away the files of "
            "another scan",
            found.size(), found.front(), found.back(), scanViews, assigning("scanner.trajectory.views", found.size()),
            Option::Views);
    }
    if (found.front() == 1 && (hasAll(own) || hasAll(shifted(own, 1)))) {
        const Diagnostic advice = adviceOnSeries(found);
        throw InputError("its {} files are not the whole scan, so file 1 may be view 0 or view 1; {}", found.size(),
                         advice.empty() ? "keep only the files of the views that you want"
                                        : diagnostic("take them all: {}", advice));
    }
    return found;
}

std::string rangeOf(const std::vector<int>& numbers) {
    if (numbers.size() == 1) return std::to_string(numbers[0]);
    const int step = numbers[1] - numbers[0];
    const auto isUneven = [&](int before, int after) { return after - before != step; };
    if (step == 0 || std::ranges::adjacent_find(numbers, isUneven) != numbers.end()) return {};
    const int end = numbers.back() + (step > 0 ? 1 : -1);
    return fmt::format("{}:{}{}", numbers.front(), end < 0 ? "" : std::to_string(end),
                       step == 1 ? "" : fmt::format(":{}", step));
}

Diagnostic adviceOnSeries(const std::vector<int>& numbers) {
    const std::string range = rangeOf(numbers);
    if (range.empty()) return {};
    if (numbers.front() != 1) return diagnostic("its files are numbered as {}", setting(Option::Views, range));
    return diagnostic("use {} if file 1 is view 0, or {} if it is view 1",
                      setting(Option::Views, rangeOf(shifted(numbers, -1))), setting(Option::Views, range));
}

std::filesystem::path numberedName(std::filesystem::path pattern, int number) {
    std::string name = pattern.filename().string();
    for (std::size_t start = name.find('#'); start != std::string::npos; start = name.find('#')) {
        const std::size_t width = std::min(name.find_first_not_of('#', start), name.size()) - start;
        name.replace(start, width, fmt::format("{:0{}}", number, width));
    }
    return pattern.replace_filename(name);
}

}  // namespace phantomscope::app
