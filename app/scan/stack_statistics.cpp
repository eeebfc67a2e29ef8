#include "app/scan/stack_statistics.h"

#include <algorithm>
#include <numeric>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

/// Row by row, which keeps the sums' rounding small.
template <class Value>
gpu::Statistics statisticsOfView(const std::vector<Value>& cells, const StackShape& shape,
                                 const gpu::CellFilter& filter) {
    gpu::Statistics view;
    for (int row = 0, cell = 0; row < shape.rows; ++row) {
        gpu::Statistics line;
        for (int column = 0; column < shape.columns; ++column) {
            line = merged(line, gpu::statisticsOfCell(cells[cell++], column, row, filter));
        }
        view = merged(view, line);
    }
    return view;
}

[[noreturn]] void refuseCountingFrom1(const StackShape& stack) {
    throw InputError(
        "{:?} starts at file 1, which may be view 0 or view 1; if the files are a whole scan, say so with {}, or else "
        "name one file",
        stack.name, assigning("scanner.trajectory.views", stack.views));
}

}  // namespace

std::vector<int> placesOf(const StackShape& stack, std::string_view range, bool isWholeScan) {
    std::vector<int> places(stack.views);
    std::iota(places.begin(), places.end(), 0);
    if (range == ":") return places;
    const std::vector<int> numbers = stack.numbers.empty() || isWholeScan ? places : stack.numbers;
    // Files may be numbered by the time of day, and such a range would be too long to list.
    const int end = std::min(numbers.back() + 1, 10'000'000);
    places.clear();
    for (const SelectedView& view : selectViews({.views = end}, range)) {
        const auto found = std::ranges::lower_bound(numbers, view.number);
        if (*found != view.number) {
            if (view.number == 0 && numbers.front() == 1) refuseCountingFrom1(stack);
            throw InputError("{:?} has no file for view {}; change {}", stack.name, view.number, Option::Views);
        }
        places.push_back(static_cast<int>(found - numbers.begin()));
    }
    if (numbers.front() == 1 && places.size() < numbers.size()) refuseCountingFrom1(stack);
    return places;
}

gpu::Statistics statisticsOf(ViewSource& source, const std::vector<int>& places, const gpu::CellFilter& filter,
                             const JobControl& control) {
    const StackShape& shape = source.shape();
    gpu::Statistics total;
    std::size_t done = 0;
    for (const int place : places) {
        gpu::throwIfStopped(control.stop);
        total = merged(total, shape.float32 ? statisticsOfView(source.read(place), shape, filter)
                                            : statisticsOfView(source.readExact(place), shape, filter));
        if (control.progress) control.progress(++done, places.size());
    }
    return total;
}

}  // namespace phantomscope::app
