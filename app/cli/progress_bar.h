#pragma once

#include <chrono>
#include <cstddef>

namespace phantomscope::app::cli {

/// A bar with the rate and the time left, on standard error, and only if that is a terminal.
class ProgressBar {
public:
    ProgressBar() = default;
    ~ProgressBar() { clear(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(std::size_t done, std::size_t total);
    void showIteration(int done, int total, double residual);
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    /// Whether it is time to show it again.
    bool isDue();

    Clock::time_point start_ = Clock::now();
    Clock::time_point lastShown_ = start_;
    bool visible_ = false;
};

}  // namespace phantomscope::app::cli
