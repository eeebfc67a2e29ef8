// How soon the window answers. `./run bench-window` runs these, through the fixture of the window's tests.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

#include <QElapsedTimer>
#include <QListView>
#include <QProcess>

#include "tests/support/heavy_scenes.h"
#include "tests/support/insert_phantoms.h"
#include "tests/ui/window_fixture.h"
#include "ui/learn/slice_builder.h"

namespace phantomscope::test {
namespace {

double millisecondsOn(const QElapsedTimer& clock) {
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

/// The time that the calling thread has spent on a processor.
double threadMilliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

class ResponseTimes : public WindowTest {
protected:
    void setDensity(double density) {
        editor().document().setField(app::fieldOf(&app::Shape::density), 0, app::Numbers{density});
    }
};

TEST_F(ResponseTimes, FromAnEditOfHeadToItsTexture) {
    if (window().state().texture.path() != ui::DisplayPath::CudaGlInterop) GTEST_SKIP() << "no CUDA-GL interop";
    std::vector<double> times;
    QElapsedTimer clock;
    const QObject listener;
    QObject::connect(&window().state().texture, &ui::LiveTexture::changed, &listener,
                     [&] { times.push_back(millisecondsOn(clock)); });
    for (std::size_t edit = 1; edit <= 1000; ++edit) {
        clock.start();
        setDensity(static_cast<double>(edit) / 1000);
        waitFor([&] { return times.size() == edit; });
        waitForPicture();
    }
    std::ranges::sort(times);
    fmt::print("median {:.3f} ms, 99th percentile {:.3f} ms, worst {:.3f} ms\n", times[500], times[990], times.back());
    EXPECT_LT(times[990], 1.5);
}

/// The work of the pane's two threads, from a changed model to the slice with its truth and its error.
TEST_F(ResponseTimes, OfAReconstructedSlice) {
    for (const app::Backend backend : {app::Backend::Cuda, app::Backend::Cpu}) {
        const bool onCard = backend == app::Backend::Cuda;
        if (onCard && gpu::cudaInventory().devices.empty()) continue;
        app::Scene edited = onCard ? app::loadScene("preset:head-tissues") : rods();
        const int side = onCard ? 512 : 256;
        for (const bool preview : {true, false}) {
            ui::SliceBuilder builder(backend, preview);
            std::vector<double> times;
            bool coarse = false;
            for (int edit = 0; edit < 9; ++edit) {
                edited.phantom.shapes.back().centerMm[0] += 0.1;
                QElapsedTimer clock;
                clock.start();
                coarse =
                    builder
                        .build({app::sharedModelOf(edited), edited.withoutShapes(), {2, 0}, {{side, side}}}, {720}, {})
                        .coarse;
                times.push_back(millisecondsOn(clock));
            }
            std::ranges::sort(times);
            fmt::print("{}, {}², {} picture ({}): median {:.1f} ms\n", onCard ? "CUDA" : "CPU", side,
                       preview ? "first" : "last", coarse ? "coarse" : "exact", times[4]);
            EXPECT_TRUE(preview || !coarse);
        }
    }
}

/// The mouse reports through the X server, 125 times a second. A picture counts once the detector's pane has drawn it.
TEST_F(ResponseTimes, OfDraggingARodOnTheCpu) {
    openWindow(app::chooseProjector({app::Backend::Cpu, gpu::Precision::Single, 2}));
    editor().open(rods(), {});
    editor().selection().select({1});
    waitForPicture();
    auto& pane = find<ui::SliceView>("slice z");
    ASSERT_TRUE(pane.isVisible() && find<ui::SpaceView>().isVisible());
    const QPoint start =
        pane.mapToGlobal(pane.pixelOf(app::vectorOf(shapes()[1].centerMm)).value().toPoint() + pane.canvas().topLeft());
    QString script = QString("mousemove %1 %2 mousedown 1").arg(start.x()).arg(start.y());
    for (int report = 0; report < 500; ++report) {
        const QPoint place = start + QPointF(std::cos(report * 0.08) * 12 - 12, std::sin(report * 0.08) * 12).toPoint();
        script += QString(" mousemove %1 %2 sleep 0.008").arg(place.x()).arg(place.y());
    }

    std::set<std::uint64_t> exact, coarse;
    const QObject listener;
    QObject::connect(&window().surface(), &QOpenGLWidget::frameSwapped, &listener, [&] {
        const ui::Frame& frame = window().state().live.frame();
        (frame.coarse ? coarse : exact).insert(frame.request);
    });
    QProcess mouse;
    mouse.start("xdotool", (script + " mouseup 1").split(' '));
    if (!mouse.waitForStarted()) GTEST_SKIP() << "no xdotool";
    QElapsedTimer clock;
    clock.start();
    waitFor([&] { return mouse.state() == QProcess::NotRunning; });
    const double perSecond = 1000 / millisecondsOn(clock);
    EXPECT_NE(shapes()[1], rods().phantom.shapes[1]);
    fmt::print("{:.1f} exact and {:.1f} coarse pictures a second\n", static_cast<double>(exact.size()) * perSecond,
               static_cast<double>(coarse.size()) * perSecond);
    EXPECT_GE(static_cast<double>(exact.size()) * perSecond, 20);
}

TEST_F(ResponseTimes, ToTheCoarseAndTheExactPictureOfAHeavySceneOnTheCpu) {
    for (const app::Scene& heavy : {mixedShapes(), smallSpheres()}) {
        openWindow(app::chooseProjector({app::Backend::Cpu, gpu::Precision::Single, 2}));
        waitForPicture();
        const auto measure = [&](const char* event, const std::function<void()>& act) {
            const ui::LiveProjection& live = window().state().live;
            QElapsedTimer clock;
            std::optional<double> coarseMs;
            const QObject listener;
            QObject::connect(&live, &ui::LiveProjection::frameChanged, &listener, [&] {
                if (live.frame().coarse && !coarseMs) coarseMs = millisecondsOn(clock);
            });
            clock.start();
            act();
            waitForPicture();
            ASSERT_TRUE(coarseMs);
            fmt::print("{} shapes, after {}: coarse in {:.0f} ms, exact in {:.0f} ms\n", heavy.phantom.shapes.size(),
                       event, *coarseMs, millisecondsOn(clock));
        };
        app::Scene loaded = heavy;
        measure("opening", [&] { editor().open(std::move(loaded), {}); });
        measure("an edit", [&] { setDensity(0.7); });
    }
}

TEST_F(ResponseTimes, OfTheListOf150000Shapes) {
    editor().open(smallSpheres(), {});
    auto& list = find<QListView>("shapes");
    const auto measure = [&](double boundMs, const char* what, const std::function<void()>& act) {
        waitForPicture();
        const double startMs = threadMilliseconds();
        act();
        list.viewport()->repaint();
        const double tookMs = threadMilliseconds() - startMs;
        fmt::print("{}: {:.0f} ms on the window's thread\n", what, tookMs);
        EXPECT_LT(tookMs, boundMs) << what;
    };
    measure(100, "scroll", [&] { list.scrollToBottom(); });
    measure(100, "click",
            [&] { clickOn(*list.viewport(), list.visualRect(list.model()->index(149'998, 0)).center()); });
    measure(250, "duplicate", [&] { choose("Duplicate"); });
    measure(250, "delete", [&] { choose("Delete"); });
    measure(500, "select all", [&] { choose("Select All"); });
    measure(1000, "edit all", [&] { choose("Mirror in z"); });
}

}  // namespace
}  // namespace phantomscope::test
