// The window with a projector that is slow, or fails.
#include <QElapsedTimer>
#include <atomic>

#include "app/io/import.h"
#include "tests/support/accuracy.h"
#include "tests/support/faulty_projector.h"
#include "tests/support/heavy_scenes.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;
using WorkerTest = WindowTest;

TEST_F(WorkerTest, ASlowProjectionShowsAMarkedCoarsePictureAndNeverBlocksEditing) {
    static std::atomic<bool> held;
    held = true;
    openWindow({std::make_unique<FaultyProjector>([](const gpu::Detector& detector, const gpu::StopCheck& stop) {
        while (held && detector.subsamples > 1) {
            gpu::throwIfStopped(stop);
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        return true;
    })});
    const ui::Frame& frame = window().state().view.live().frame();
    waitFor([&] { return frame.coarse; });
    EXPECT_TRUE(find<QLabel>("coarse mark").isVisible());

    const double peak = frame.range.max;
    type("shape.density", "2");
    waitFor([&] { return frame.range.max > 2 * peak; });
    EXPECT_TRUE(frame.coarse);

    held = false;
    EXPECT_TRUE(drawsReference(scene(), 0));
    EXPECT_FALSE(find<QLabel>("coarse mark").isVisible());
}

TEST_F(WorkerTest, HeavyScenesShowACoarsePictureBeforeTheExactOne) {
    for (const app::Scene& heavy : {mixedShapes(), smallSpheres()}) {
        openWindow(app::chooseProjector({app::Backend::Cpu, gpu::Precision::Single, 2}));
        waitForPicture();
        const auto expectCoarseFirst = [&](const std::function<void()>& act) {
            const ui::LiveProjection& live = window().state().view.live();
            std::optional<double> coarseMean;
            const QObject listener;
            QObject::connect(&live, &ui::LiveProjection::frameChanged, &listener, [&] {
                if (live.frame().coarse && !coarseMean) coarseMean = live.frame().range.mean();
            });
            act();
            waitFor([&] { return coarseMean.has_value(); });
            if (!optimised) return;
            waitForPicture();
            EXPECT_EQ(live.frame().images->detector().columns, 960);
            EXPECT_NEAR(*coarseMean / live.frame().range.mean(), 1, 0.03);
        };
        app::Scene loaded = heavy;
        expectCoarseFirst([&] { editor().open(std::move(loaded), {}); });
        expectCoarseFirst(
            [&] { editor().document().setField(app::fieldOf(&app::Shape::density), 0, app::Numbers{0.7}); });
    }
}

TEST_F(WorkerTest, AGpuErrorDropsToTheCpuWithTheSceneIntact) {
    openWindow({std::make_unique<FaultyProjector>([](const gpu::Detector& detector, auto&) {
        return detector.rows != 700 ? true : throw gpu::GpuError("error 719");
    })});
    type("shape.density", "1.1");
    waitForPicture();
    type("scanner.detector.rows", "700");
    app::Scene expected = app::loadScene("preset:head");
    expected.phantom.shapes[0].density = 1.1;
    expected.scanner.detector.rows = 700;
    EXPECT_TRUE(drawsReference(expected, 0));
    EXPECT_EQ(scene(), expected);
    EXPECT_EQ(editor().document().history().count(), 2);
    EXPECT_THAT(find<QLabel>("display path").text().toStdString(), HasSubstr("the GPU failed: error 719"));
}

TEST_F(WorkerTest, RunningOutOfMemorySaysSoAndRecovers) {
    openWindow({std::make_unique<FaultyProjector>(
        [](const gpu::Detector& detector, auto&) { return detector.rows != 700 ? true : throw std::bad_alloc(); })});
    type("scanner.detector.rows", "700");
    waitForPicture();
    EXPECT_THAT(find<ui::ImageOverlay>().blankReason().toStdString(), HasSubstr("not enough memory"));
    editor().document().history().undo();
    EXPECT_TRUE(drawsReference(scene(), 0));
}

}  // namespace
}  // namespace phantomscope::test
