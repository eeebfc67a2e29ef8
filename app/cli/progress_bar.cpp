#include "app/cli/progress_bar.h"

#include <fmt/format.h>

#include <cstdio>
#include <utility>

#include "app/base/platform.h"

namespace phantomscope::app::cli {

constexpr std::size_t barWidth = 28;

bool ProgressBar::isDue() {
    if (Clock::now() - lastShown_ < std::chrono::milliseconds(100) || !isStandardErrorATerminal()) return false;
    lastShown_ = Clock::now();
    return visible_ = true;
}

void ProgressBar::showIteration(int done, int total, double residual) {
    if (!isDue()) return;
    fmt::print(stderr, "\r[{:{}}] iteration {}/{}, residual {:.3g}%\x1b[K", std::string(barWidth * done / total, '='),
               barWidth, done, total, 100 * residual);
}

void ProgressBar::show(std::size_t done, std::size_t total) {
    if (done == 0 || !isDue()) return;
    const double rate = static_cast<double>(done) / std::chrono::duration<double>(lastShown_ - start_).count();
    const auto secondsLeft = static_cast<long>(static_cast<double>(total - done) / rate);
    fmt::print(stderr, "\r[{:{}}] {}/{} images, {:.1f} a second, {}:{:02} left\x1b[K",
               std::string(barWidth * done / total, '='), barWidth, done, total, rate, secondsLeft / 60,
               secondsLeft % 60);
}

void ProgressBar::clear() {
    if (std::exchange(visible_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace phantomscope::app::cli
