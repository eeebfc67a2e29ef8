// Goes through a stack while another thread reads the next view.
#pragma once

#include <functional>
#include <future>

#include "app/io/images/view_source.h"

namespace phantomscope::app::diagnosis {

/// Is told how many views are done, and may throw to stop the work.
using ViewProgress = std::function<void(std::size_t done)>;

/// Calls `use(place, prepare(cells))` for each view in order. `prepare` runs on the reading thread. Neither may read
/// the source.
template <class Prepare, class Use>
void forEachView(ViewSource& source, Prepare prepare, Use use) {
    // A small view is read sooner than a thread starts.
    const auto policy = source.shape().cells() > 50'000 ? std::launch::async : std::launch::deferred;
    const auto start = [&](int place) {
        return std::async(policy, [&, place] { return prepare(source.read(place)); });
    };
    auto next = start(0);
    for (int place = 0; place < source.shape().views; ++place) {
        auto view = next.get();
        if (place + 1 < source.shape().views) next = start(place + 1);
        use(static_cast<std::size_t>(place), std::move(view));
    }
}

template <class Use>
void forEachView(ViewSource& source, Use use) {
    forEachView(
        source, [](std::vector<float> cells) { return cells; }, use);
}

}  // namespace phantomscope::app::diagnosis
