// Real CUDA errors while the window is open. A process can have only one that is fatal.
#include "tests/ui/render/gpu_fault.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

class GpuLossTest : public WindowTest {
protected:
    void expectRecovery(const std::function<void()>& meetTheFault) {
        if (window().state().texture.path() == ui::DisplayPath::Cpu) GTEST_SKIP() << "no working GPU";
        type("shape.density", "1.1");
        waitForPicture();
        const app::Scene before = scene();
        ASSERT_TRUE(poisonCuda());
        meetTheFault();
        waitFor([this] { return window().state().texture.path() == ui::DisplayPath::Cpu; });
        EXPECT_TRUE(drawsReference(before, editor().gantry().position().angleDeg));
        EXPECT_EQ(scene(), before);
        EXPECT_TRUE(editor().document().history().canUndo());
        EXPECT_THAT(window().state().texture.reason().toStdString(), testing::HasSubstr("the GPU failed"));
    }
};

TEST_F(GpuLossTest, AFullCardGivesWayToTheCpu) {
    if (window().state().texture.path() == ui::DisplayPath::Cpu) GTEST_SKIP() << "no working GPU";
    type("scanner.detector.subsamples", "1");
    type("scanner.detector.rows", "4000");
    waitForPicture();
    app::Scene expected = scene();
    expected.scanner.detector.columns = 4000;
    {
        const FullCard full;
        type("scanner.detector.columns", "4000");
        waitFor([this] { return window().state().texture.path() == ui::DisplayPath::Cpu; });
    }
    EXPECT_THAT(window().state().texture.reason().toStdString(), testing::HasSubstr("out of memory"));
    EXPECT_EQ(scene(), expected);
    editor().document().history().setIndex(0);
    EXPECT_TRUE(drawsReference(scene(), 0));
}

TEST_F(GpuLossTest, MetByTheProjector) {
    expectRecovery([this] { editor().gantry().setAngle(33); });
}

TEST_F(GpuLossTest, MetByTheReconstruction) {
    press(Qt::Key_F7);
    reveal(find<ui::ReconstructionPane>());
    expectRecovery([this] {
        choose("Hann");
        waitForPicture();
        ASSERT_NE(window().learn().reconstruction().slice(), nullptr);
        EXPECT_LT(window().learn().reconstruction().slice()->rmsError, 0.06);
        press(Qt::Key_F5);
        editor().gantry().setAngle(33);
    });
}

TEST_F(GpuLossTest, MetByTheProbe) {
    expectRecovery([this] { window().state().view.setCursor({10, 10}); });
}

}  // namespace
}  // namespace phantomscope::test
