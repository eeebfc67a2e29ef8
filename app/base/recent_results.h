#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace phantomscope::app {

/// Remembers the last few results of a costly function, for any thread. The same key gives the same object while it is
/// remembered, so that callers may compare pointers.
template <class Key, class Result>
class RecentResults {
public:
    template <class Make>
    std::shared_ptr<const Result> of(const Key& key, Make make) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(entries_, key, &Entry::first);
        if (found == entries_.end()) {
            entries_.emplace_front(key, std::make_shared<const Result>(make()));
            if (entries_.size() > capacity) entries_.pop_back();
        } else {
            entries_.splice(entries_.begin(), entries_, found);
        }
        return entries_.front().second;
    }

private:
    using Entry = std::pair<Key, std::shared_ptr<const Result>>;
    static constexpr std::size_t capacity = 16;

    std::mutex mutex_;
    std::list<Entry> entries_;  ///< The newest first.
};

}  // namespace phantomscope::app
