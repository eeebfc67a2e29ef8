#include "app/cli/progress_bar.h"

#include <fmt/format.h>

#include <cstdio>
#include <utility>

#include "app/base/platform.h"

namespace phantomscope::app::cli {

void ProgressBar::show(std::size_t done, std::size_t total) {
    constexpr std::size_t width = 28;
    const Clock::time_point now = Clock::now();
    if (done == 0 || now - lastShown_ < std::chrono::milliseconds(100) || !isStandardErrorATerminal()) return;
    lastShown_ = now;
    visible_ = true;

    const double rate = static_cast<double>(done) / std::chrono::duration<double>(now - start_).count();
    const auto secondsLeft = static_cast<long>(static_cast<double>(total - done) / rate);
    fmt::print(stderr, "\r[{:{}}] {}/{} images, {:.1f} a second, {}:{:02} left\x1b[K",
               std::string(width * done / total, '='), width, done, total, rate, secondsLeft / 60, secondsLeft % 60);
}

void ProgressBar::clear() {
    if (std::exchange(visible_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace phantomscope::app::cli
