#include <fmt/format.h>

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QElapsedTimer>
#include <QSlider>
#include <numeric>

#include "app/io/import.h"
#include "app/scan/export.h"
#include "app/scan/projections.h"
#include "tests/support/accuracy.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/theme.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class LearnTest : public WindowTest {
protected:
    template <class Pane>
    Pane& showPane() {
        press(Qt::Key_F7);
        reveal(find<Pane>());
        waitForPicture();
        return find<Pane>();
    }

    void loadScene(const app::Scene& wanted) { editor().document().replaceScene(wanted, "Test"); }
    const ui::BuiltSlice& slice() { return *window().learn().reconstruction().slice(); }
    std::string textOf(const QString& label) { return find<QLabel>(label).text().toStdString(); }

    /// The mean of a few pixels of a level slice, since single ones carry the streaks of a finite scan.
    double resultAt(double xMm, double yMm) {
        const app::SliceGrid& grid = slice().grid;
        const auto column = static_cast<int>((xMm - grid.leftMm) / grid.pixelMm);
        const auto row = static_cast<int>((grid.topMm - yMm) / grid.pixelMm);
        double sum = 0;
        for (int pixel = 0; pixel < 49; ++pixel)
            sum += slice().result[(row + pixel / 7 - 3) * grid.columns + column + pixel % 7 - 3];
        return sum / 49;
    }

    /// Whether the colour is drawn within a few pixels of the point.
    static bool drawsNear(QWidget& widget, const QPointF& point, const QColor& colour) {
        const QImage patch = widget.grab(QRect(point.toPoint() - QPoint(5, 5), QSize(11, 11))).toImage();
        for (int pixel = 0; pixel < patch.width() * patch.height(); ++pixel) {
            const QColor found = patch.pixelColor(pixel % patch.width(), pixel / patch.width());
            if (std::abs(found.hue() - colour.hue()) < 12 && found.saturation() > 70) return true;
        }
        return false;
    }
};

app::Scene ballScene(const app::Triple& centerMm, double radiusMm) {
    return {{.shapes = {{.name = "<b>Ball", .centerMm = centerMm, .halfAxesMm = {radiusMm, radiusMm, radiusMm}}}}};
}

TEST_F(LearnTest, PointingAtACellDrawsItsRayAndWritesOutItsSum) {
    app::Scene two = ballScene({}, 50);
    two.phantom.shapes.push_back({.name = "Hole", .density = -0.5, .halfAxesMm = {20, 20, 20}});
    loadScene(two);
    auto& pane = showPane<ui::RayPane>();
    editor().selection().select({});
    const auto terms = [&] {
        QStringList words;
        for (const QLabel* label : find<QWidget>("ray terms").findChildren<QLabel*>()) words << label->text();
        return words.join(' ').simplified().toStdString();
    };
    EXPECT_EQ(terms(), "<b>Ball 100 mm × 1 = 100 Hole 39.999 mm × −0.5 = −19.999");
    EXPECT_EQ(textOf("ray total"), "80");
    EXPECT_EQ(textOf("ray transmission"), "0.202");
    const QPolygonF curve = pane.plot().plot().curves.front().samples;
    EXPECT_NEAR(curve[4].x(), 980, 0.01);
    EXPECT_EQ(curve[4].y(), 0.5);

    auto& detector = find<ui::DetectorView>();
    const QPoint at = detector.canvas().topLeft() + window().state().view.pixelOf({49.2, 0}).toPoint();
    QTest::mouseMove(window().windowHandle(), detector.mapTo(&window(), at));
    waitForPicture();
    EXPECT_NEAR(std::stod(textOf("ray total")), 60, 2);
    const gpu::Vec3 onRayMm(-60, 42.4, 0);
    auto& level = find<ui::SliceView>("slice z");
    auto& space = find<ui::SpaceView>();
    EXPECT_TRUE(drawsNear(level, level.canvas().topLeft() + *level.pixelOf(onRayMm), ui::rayColour));
    EXPECT_FALSE(drawsNear(level, level.canvas().topLeft() + *level.pixelOf({-60, -42.4, 0}), ui::rayColour));
    EXPECT_TRUE(drawsNear(space, *space.pixelOf({100, 36, 0}), ui::rayColour));

    QTest::mouseMove(window().windowHandle(), pane.mapTo(&window(), pane.rect().center()));
    EXPECT_EQ(textOf("ray total"), "80") << "the pointer left without a click";
    press(Qt::Key_F5);
    EXPECT_FALSE(editor().markedRay().segment());
}

TEST_F(LearnTest, TheSinogramFollowsTheRowAndIsTiedToTheAngleBothWays) {
    app::Scene bead = ballScene({60, 0, 0}, 8);
    bead.scanner.trajectory.startDeg = 360;
    bead.scanner.trajectory.arcDeg = -360;
    loadScene(bead);
    auto& pane = showPane<ui::SinogramPane>();
    const auto greyAt = [&](double angleDeg, double acrossMm) {
        return qGray(pane.grab(QRect(pane.pixelOf(angleDeg, acrossMm).toPoint(), QSize(1, 1))).toImage().pixel(0, 0));
    };
    editor().selection().select({0});
    EXPECT_TRUE(drawsNear(pane, pane.pixelOf(86.6, -73.9), ui::selectionColour));
    editor().selection().select({});
    EXPECT_FALSE(drawsNear(pane, pane.pixelOf(86.6, -73.9), ui::selectionColour));
    EXPECT_GT(greyAt(86.6, -73.9), 240);
    EXPECT_EQ(greyAt(86.6, 73.9), 0);

    const QColor cursorColour = QApplication::palette().color(QPalette::Link);
    auto& slider = find<QSlider>("angle slider");
    slider.setValue(180);
    EXPECT_TRUE(drawsNear(pane, pane.pixelOf(270, -100), cursorColour));
    clickOn(pane, pane.pixelOf(150, 20).toPoint());
    EXPECT_NEAR(editor().gantry().position().angleDeg, 150, 1);
    EXPECT_NEAR(slider.value(), 420, 2);
    EXPECT_FALSE(drawsNear(pane, pane.pixelOf(270, -100), cursorColour));

    type("sinogram row", "100");
    waitForPicture();
    EXPECT_EQ(greyAt(86.6, -73.9), 0);
    editor().selection().select({0});
    editor().editSelected([](app::Shape& shape) { shape.centerMm[2] = 58.5; }, "Raise");
    editor().selection().select({});
    waitForPicture();
    EXPECT_GT(greyAt(86.6, -73.9), 240);
}

TEST_F(LearnTest, TheSliceIsBuiltViewByViewWithTheFilterOnOrOff) {
    app::Scene ball = ballScene({30, 20, 0}, 20);
    ball.scanner.trajectory.views = 180;
    loadScene(ball);
    showPane<ui::ReconstructionPane>();
    EXPECT_NEAR(resultAt(30, 20), 1, 0.005);
    EXPECT_NEAR(resultAt(30, -20), 0, 0.05);
    const std::vector<float> whole = slice().result;

    choose("No filter");
    press(Qt::Key_V);
    waitForPicture();
    EXPECT_THAT(textOf("reconstruction figures"), HasSubstr("1 of 180 views"));
    EXPECT_NEAR(resultAt(0, 20.6), 40, 0.2) << "the one view is smeared along x";
    EXPECT_NEAR(resultAt(30, -20), 0, 1e-4);
    choose("Ramp");
    for (const double view : {100, 40, 179}) {
        editor().gantry().setView(view);
        waitForPicture();
        EXPECT_EQ(slice().views, view + 1);
    }
    EXPECT_THAT(slice().result, testing::Pointwise(testing::FloatNear(1e-5F), whole));

    ball.scanner.detector.offsetMm = {500, 0};
    loadScene(ball);
    waitForPicture();
    EXPECT_THAT(window().learn().reconstruction().trouble().toStdString(), HasSubstr("no ray passes the axis"));
}

TEST_F(LearnTest, TheSliceZoomsAndIsReconstructedForTheScreenInEveryWorkspace) {
    app::Scene ball = ballScene({30, 20, 0}, 20);
    ball.scanner.detector = {120, 3, {2, 2}, 1};
    ball.scanner.trajectory.views = 40;
    loadScene(ball);
    const QSize before = window().size();
    auto& view = find<ui::ReconstructionView>();
    for (const Qt::Key workspace : {Qt::Key_F6, Qt::Key_F7, Qt::Key_F5}) {
        press(workspace);
        if (workspace == Qt::Key_F6) find<QDockWidget>("reconstruction").toggleViewAction()->trigger();
        reveal(find<ui::ReconstructionPane>());
        waitForPicture();
        ASSERT_TRUE(view.isVisible());
        EXPECT_EQ(window().size(), before);
        EXPECT_NEAR(resultAt(30, 20), 1, 0.02);
    }
    const app::SliceGrid whole = slice().grid;
    EXPECT_GT(whole.columns, view.width() / 2);
    choose("Further In");
    QTest::keyClick(&view, Qt::Key_Right);
    waitForPicture();
    EXPECT_NEAR(slice().grid.pixelMm, whole.pixelMm / 1.5, 1e-9);
    EXPECT_GT(slice().grid.leftMm, whole.leftMm / 1.5 + 1);
    EXPECT_NEAR(resultAt(30, 20), 1, 0.02);
    choose("The Whole Slice");
    waitForPicture();
    EXPECT_EQ(slice().grid, whole);
}

TEST_F(LearnTest, IterationsArriveOneByOne) {
    app::Scene ball = ballScene({30, 20, 0}, 20);
    ball.scanner.detector = {40, 3, {6, 6}, 1};
    ball.scanner.trajectory.views = 10;
    loadScene(ball);
    showPane<ui::ReconstructionPane>();
    const std::optional<double> filtered = slice().rmsError;
    std::vector<int> seen;
    const QObject listener;
    QObject::connect(&window().learn().reconstruction(), &ui::ReconstructionState::sliceChanged, &listener, [&] {
        if (!slice().coarse && slice().iteration > 0) seen.push_back(slice().iteration);
    });
    choose("SART");
    waitForPicture();
    EXPECT_THAT(seen, testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
    EXPECT_THAT(textOf("reconstruction figures"), HasSubstr("pass 10, residual"));
    EXPECT_LT(slice().rmsError, filtered);
}

TEST_F(LearnTest, TheStackThatIsOpenInCheckCanBeReconstructed) {
    app::Scene theirs = ballScene({30, 20, 0}, 20);
    theirs.scanner.detector = {120, 9, {2, 2}, 2};
    theirs.scanner.trajectory.views = 60;
    const app::Projections stack(theirs, app::selectViews(theirs.scanner.trajectory, ":"));
    app::runExport(stack, app::planExport(stack, folder / "p.npy", gpu::Precision::Single),
                   *gpu::makeCpuProjector(gpu::Precision::Single), {});
    theirs.phantom.shapes.front().centerMm = {-30, 20, 0};
    loadScene(theirs);
    pickFile("Open a Stack…", folder / "p.npy");
    showPane<ui::ReconstructionPane>();
    EXPECT_NEAR(resultAt(-30, 20), 1, 0.02);
    find<QCheckBox>("Stack").click();
    waitForPicture();
    EXPECT_NEAR(resultAt(30, 20), 1, 0.02);
    EXPECT_NEAR(resultAt(-30, 20), 0, 0.1);
}

TEST_F(LearnTest, AStackOfIntensitiesIsReconstructedOnceItsValuesAreStated) {
    app::Scene ball = ballScene({30, 20, 0}, 20);
    ball.scanner.detector = {120, 9, {2, 2}, 2};
    ball.scanner.trajectory.views = 60;
    const app::Projections stack(ball, app::selectViews(ball.scanner.trajectory, ":"), app::Quantity::Transmission);
    app::runExport(stack, app::planExport(stack, folder / "p.npy", gpu::Precision::Single),
                   *gpu::makeCpuProjector(gpu::Precision::Single), {});
    loadScene(ball);
    pickFile("Open a Stack…", folder / "p.npy");
    showPane<ui::ReconstructionPane>();
    find<QCheckBox>("Stack").click();
    waitForPicture();
    EXPECT_THAT(window().learn().reconstruction().trouble().toStdString(),
                testing::AllOf(HasSubstr("cannot hold line integrals"), testing::Not(HasSubstr("--"))));

    withDialog([&] { choose("The Stack's Values…"); },
               [&](QWidget& dialog) {
                   QTest::keyClick(&find<QComboBox>("Cells hold", &dialog), Qt::Key_Down);
                   dynamic_cast<QDialog&>(dialog).accept();
               });
    waitForPicture();
    ASSERT_EQ(window().learn().reconstruction().trouble(), "");
    EXPECT_NEAR(resultAt(30, 20), 1, 0.02);
}

TEST_F(LearnTest, AnIncompleteScanShowsItsArtefactAndSaysWhatIsMissing) {
    app::Scene ball = ballScene({30, 20, 0}, 20);
    ball.scanner.detector = {50, 9, {2, 2}, 2};
    ball.scanner.trajectory = {.views = 30, .arcDeg = 90};
    loadScene(ball);
    showPane<ui::ReconstructionPane>();
    EXPECT_GT(slice().rmsError, 0.1);
    EXPECT_THAT(textOf("reconstruction notes"),
                testing::AllOf(HasSubstr("A wedge of directions is missing"), HasSubstr("cut off sideways")));
}

TEST_F(LearnTest, TheTruthShowsABarThatIsThinnerThanAPixel) {
    app::Scene bar = ballScene({}, 60);
    bar.scanner.detector = {120, 9, {2, 2}, 1};
    bar.scanner.trajectory.views = 8;
    bar.phantom.shapes.front().halfAxesMm = {0.15, 60, 60};
    loadScene(bar);
    showPane<ui::ReconstructionPane>();
    choose("All three");
    waitForPicture();
    const app::SliceGrid& grid = slice().grid;
    ASSERT_GT(grid.pixelMm, 0.4);
    const auto row = std::span(slice().truth).subspan(slice().truth.size() / grid.rows * (grid.rows / 2), grid.columns);
    EXPECT_NEAR(std::reduce(row.begin(), row.end()) * grid.pixelMm, 0.3, grid.pixelMm / 4);
}

TEST_F(LearnTest, ASliceOfHeadFollowsAnEditOnlyWhileItIsInSight) {
    if (!optimised) GTEST_SKIP() << "too slow without optimisation";
    openWindow(app::chooseProjector({app::Backend::Cpu, gpu::Precision::Single, 2}));
    showPane<ui::ReconstructionPane>();
    EXPECT_LT(slice().rmsError, 0.05);
    double density = 1;
    for (const auto& [across, placeMm] : {std::pair("Axial", 0.0), {"Axial", 60.0}, {"Coronal", 0.0}}) {
        choose(across);
        editor().crosshair().moveTo({0, 0, placeMm});
        waitFor([&] { return window().learn().reconstruction().slice()->grid.plane.placeMm == placeMm; });
        density += 1;
        editor().document().setField(app::fieldOf(&app::Shape::density), 0, app::Numbers{density});
        waitFor([&] { return std::ranges::max(slice().truth) == density; });
        EXPECT_NEAR(slice().result[slice().grid.rows / 2 * slice().grid.columns + slice().grid.columns / 2],
                    density - 0.8, 0.1);
        if (slice().grid.plane.normal == 2) waitForPicture();
    }
    reveal(find<ui::DetectorView>());
    waitForPicture();
    editor().document().setField(app::fieldOf(&app::Shape::density), 0, app::Numbers{9});
    EXPECT_TRUE(window().learn().reconstruction().isSettled());
}

}  // namespace
}  // namespace phantomscope::test
