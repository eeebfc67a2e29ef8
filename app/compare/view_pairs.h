// Goes through a stack beside our own projections. The calling thread projects, and others read and compare.
#pragma once

#include <algorithm>
#include <functional>
#include <future>
#include <thread>

#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// Is told how many views are done, and may throw to stop the work.
using ViewProgress = std::function<void(std::size_t done)>;

/// How many views to work on at once. Threads gain nothing for those that never leave a card.
inline std::size_t viewsAtOnce(const MistakenScan& scan, const StackShape& stack) {
    constexpr std::size_t mostCellsAtOnce = std::size_t{10} << 20U;
    if (stack.cells() < largeViewCells || (stack.card && scan.workspace().card())) return 1;
    return std::clamp<std::size_t>(mostCellsAtOnce / stack.cells(), 2,
                                   std::max(std::thread::hardware_concurrency(), 2U));
}

/// Calls `measure(place, pair)` for each view on any thread, and then `use(place, result)` in order on this one. The
/// pair has ours with the mistakes of geometry, and their cells as they were read. They are valid until `use` has
/// returned. Neither function may start another such pass.
template <class Measure, class Use>
void forEachPair(MistakenScan& scan, const Mistakes& mistakes, bool noisy, const ViewSelection& views,
                 ViewSource& source, const Measure& measure, Use use) {
    const std::span<ViewMemory> slots = scan.memoryFor(std::min(viewsAtOnce(scan, source.shape()), views.size()));
    std::vector<std::future<std::invoke_result_t<Measure, std::size_t, const ViewPair&>>> results(slots.size());
    const auto policy = slots.size() > 1 ? std::launch::async : std::launch::deferred;
    // It is ready once the last view has been read, or has failed to be.
    std::future<void> lastRead;
    for (std::size_t place = 0; place < views.size() + slots.size(); ++place) {
        ViewMemory& slot = slots[place % slots.size()];
        auto& result = results[place % slots.size()];
        if (result.valid()) use(place - slots.size(), result.get());
        if (place >= views.size()) continue;
        scan.render(mistakes, views[place], noisy, slot.projected);
        std::promise<void> read;
        std::future<void> turn = std::exchange(lastRead, read.get_future());
        auto work = [&source, &slot, &workspace = scan.workspace(), measure, place, turn = std::move(turn),
                     read = std::move(read)]() mutable {
            View stored;
            {
                const std::promise<void> readyAtTheEnd = std::move(read);
                if (turn.valid() && !source.readsInParallel()) turn.wait();
                stored = source.lend(static_cast<int>(place), slot.buffer);
            }
            return measure(place, ViewPair{workspace.borrow(*slot.projected), workspace.take(stored)});
        };
        result = std::async(policy, std::move(work));
    }
}

}  // namespace phantomscope::app::diagnosis
