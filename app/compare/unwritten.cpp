#include "app/compare/unwritten.h"

#include <algorithm>

namespace phantomscope::app::diagnosis {
namespace {

gpu::WrittenLines writtenLinesOf(const gpu::Array<std::uint8_t>& marks) {
    const std::vector<std::uint8_t> lines = onHost(marks);
    return {marks.data(), static_cast<int>(std::ranges::find(lines, 1) - lines.begin()),
            static_cast<int>(lines.rend() - std::ranges::find(lines.rbegin(), lines.rend(), 1)) - 1};
}

std::uint64_t leaveOutHoles(ViewPair& pair, const gpu::Due& due) {
    gpu::Workspace& workspace = pair.ours.workspace();
    const gpu::Size size = pair.ours.size();
    const auto parents = workspace.allocate<int>(size), numbers = workspace.allocate<int>(size);
    const auto rows = workspace.zeros<std::uint8_t>({size.rows}),
               columns = workspace.zeros<std::uint8_t>({size.columns});
    const auto count = workspace.zeros<int>({1});
    workspace.run(size, gpu::SeedHoles{pair.cells(), due.areIntensities, parents.data(), rows.data(), columns.data()});
    workspace.run(size, gpu::JoinHoles{{parents.data()}});
    workspace.run(size, gpu::NumberHoles{parents.data(), numbers.data(), count.data()});

    const auto holes = workspace.zeros<gpu::Hole>({onHost(count).front()});
    const gpu::NumberedHoles numbered{{parents.data()}, numbers.data(), holes.data()};
    workspace.run(size,
                  gpu::SumHoles{pair.theirs.data(), due, writtenLinesOf(rows), writtenLinesOf(columns), numbered});
    const auto [cutOut, shadowsInMargins, unwritten] =
        workspace.run(holes.size(), gpu::JudgeHoles{holes.data(), std::min(size.rows, 3), due.least}).sums;
    // One whole shadow that is absent may as well be a shape that their phantom lacks.
    if (cutOut == 0 && shadowsInMargins < 2) return 0;
    pair.theirs = workspace.make(size, gpu::LeaveOutHoles{pair.theirs.data(), numbered});
    return static_cast<std::uint64_t>(unwritten);
}

}  // namespace

std::uint64_t leaveOutUnwritten(ViewPair& pair, const gpu::Due& due, double bound) {
    const auto [zeros, misses] = runOver(pair.ours, gpu::CountZeros{pair.cells(), static_cast<float>(bound)}).sums;
    if ((due.areIntensities ? zeros : misses) == 0) return 0;
    if (zeros < pair.ours.cells()) return leaveOutHoles(pair, due);
    pair.theirs = madeLike(pair.theirs, gpu::SetCells{gpu::leftOut});
    return pair.ours.cells();
}

View withoutBlocks(const View& view) {
    const gpu::Array<float> marked = view.workspace().copyOf(view);
    const float peak = peakOf(view);
    for (const gpu::Lines& lines : gpu::Lines::rowsAndColumnsOf(view.size()))
        view.workspace().run({lines.count}, gpu::MarkRuns{view.data(), lines, peak, marked.data()});
    return marked;
}

}  // namespace phantomscope::app::diagnosis
