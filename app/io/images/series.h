// A series is a stack with a file for each view. In its name, a run of # stands for the number of each file.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/base/diagnostic.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// Whether the name has a #, and is not that of a file.
bool isSeries(const std::filesystem::path& path);

/// Puts the number in place of each run of #.
std::filesystem::path numberedName(std::filesystem::path pattern, int number);

/// The files that the pattern stands for, by their numbers.
std::map<int, std::filesystem::path> filesOfSeries(const std::filesystem::path& pattern);

/// The pattern of the series that a file belongs to: CT####.proj for CT0007.proj, and p#.tif for p12.tif beside p9.tif.
/// There is none for a file without such neighbours, or one that could belong to two series.
std::optional<std::filesystem::path> seriesAround(const std::filesystem::path& file);

/// The number of the file for each of `views`, in a scan of `scanViews`. `found` ascends. Throws InputError where the
/// numbers can be read in two ways, or contradict the scan. If files are merely missing it returns `found`, for
/// `checkFit` to refuse.
std::vector<int> fileNumbersOf(const std::vector<int>& found, const ViewSelection& views, int scanViews);

/// The value of --views for these numbers, or nothing if they are unevenly spaced.
std::string rangeOf(const std::vector<int>& numbers);

/// Names the --views that takes all of the files with these numbers. It is empty if there is none.
Diagnostic adviceOnSeries(const std::vector<int>& numbers);

}  // namespace phantomscope::app
