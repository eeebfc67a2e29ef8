#include "ui/widgets/background_task.h"

#include <atomic>
#include <thread>

#include <QTimer>

#include "app/base/errors.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using BackgroundTaskTest = WindowTest;

TEST_F(BackgroundTaskTest, TheWindowsThreadStaysFreeWhileItWaits) {
    // The work can end only once the window's thread has handled a timer.
    std::atomic<bool> handled = false;
    QTimer::singleShot(0, &window(), [&] { handled = ui::isWaiting(); });
    const std::thread::id worker = ui::computeWhileDrawing([&] {
        while (!handled) std::this_thread::yield();
        return std::this_thread::get_id();
    });
    EXPECT_NE(worker, std::this_thread::get_id());
    EXPECT_FALSE(ui::isWaiting());
    EXPECT_THROW(ui::runWhileDrawing([] { throw app::InputError("bad"); }), app::InputError);
}

}  // namespace
}  // namespace phantomscope::test
