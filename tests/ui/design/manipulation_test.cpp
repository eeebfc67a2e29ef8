// Picking and dragging with real mouse events. CMake runs these again at a device pixel ratio of 2.
#include <glm/trigonometric.hpp>

#include "tests/ui/picture_measures.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::ElementsAre;
using Kind = ui::Handle::Kind;

class ManipulationTest : public WindowTest {
protected:
    void load(const app::Shapes& shapes) {
        editor().open({.phantom = {.shapes = shapes}}, {});
        waitForPicture();
    }

    ui::ShapeCanvas& pane(const QString& name) {
        if (name == "detector") return find<ui::DetectorView>();
        if (name == "space") return find<ui::SpaceView>();
        return find<ui::SliceView>(name);
    }

    static QPoint inPane(ui::ShapeCanvas& canvas, const QPointF& pixel) {
        return pixel.toPoint() + canvas.canvas().topLeft();
    }
    static QPoint pointOf(ui::ShapeCanvas& canvas, const gpu::Vec3& mm) {
        return inPane(canvas, canvas.pixelOf(mm).value());
    }

    /// Drags from one place in the world to another.
    void dragBetween(ui::ShapeCanvas& canvas, const gpu::Vec3& fromMm, const gpu::Vec3& toMm, const Hold& hold) {
        dragOn(canvas, pointOf(canvas, fromMm), pointOf(canvas, toMm) - pointOf(canvas, fromMm), hold);
    }

    static QPoint handleOf(ui::ShapeCanvas& canvas, Kind kind, int index = 0) {
        for (const ui::Handle& handle : canvas.handles()) {
            if (handle.kind == kind && handle.index == index)
                return inPane(canvas, handle.path[handle.path.size() / 2]);
        }
        throw std::logic_error("no such handle");
    }
};

struct PaneCase {
    const char* name;
    const char* command;  ///< Makes the pane large, or square to the axes.
    gpu::Vec3 right, up;
};

std::ostream& operator<<(std::ostream& out, const PaneCase& pane) {
    return out << pane.name;
}

class KnownDrag : public ManipulationTest, public testing::WithParamInterface<PaneCase> {
protected:
    QImage picture() {
        waitForPicture();
        ui::ShapeCanvas& canvas = pane(GetParam().name);
        auto* surface = canvas.findChild<QOpenGLWidget*>();
        return surface != nullptr ? surface->grabFramebuffer() : barePictureOf(canvas, canvas.canvas());
    }

    /// Where the first shape is drawn.
    QRectF drawnBox() {
        const QImage with = picture();
        choose("Switch On or Off");
        const QImage without = picture();
        editor().document().history().undo();
        // A white ball on black ends where a pixel is half covered. The 3D view's is faint.
        return changedBox(without, with, window().devicePixelRatioF(), QString(GetParam().name) == "space" ? 12 : 382);
    }
};

TEST_P(KnownDrag, MovesTheShapeByItsMillimetresAndThePictureByItsPixels) {
    // Specks far out set the zoom. In the 3D view the detector's image is held black, so that only the ball changes.
    const app::Shape speck{.centerMm = {60, 60, 60}, .halfAxesMm = {0.01, 0.01, 0.01}};
    load({{.halfAxesMm = {30, 30, 30}}, speck, {.centerMm = {-60, -60, -60}, .halfAxesMm = speck.halfAxesMm}});
    const bool inSpace = QString(GetParam().name) == "space";
    window().state().view.set(&ui::Look::manualWindow, inSpace ? app::GreyWindow{1e3, 1e4} : app::GreyWindow{0, 1});
    choose("Snap Drags");
    choose(GetParam().command);
    ui::ShapeCanvas& canvas = pane(GetParam().name);
    const QRectF before = drawnBox();
    ASSERT_GT(before.width(), 80);
    const double mmPerPixel = 60 / before.width();

    dragOn(canvas, inPane(canvas, before.center()), {36, -21}, {});
    const gpu::Vec3 movedMm = app::vectorOf(shapes()[0].centerMm);
    const gpu::Vec3 expectedMm = (36.0 * GetParam().right + 21.0 * GetParam().up) * mmPerPixel;
    // The ruler is the drawn ball, good to a pixel at each end.
    EXPECT_LT(glm::distance(movedMm, expectedMm), glm::length(expectedMm) * 2 / before.width());
    EXPECT_EQ(glm::dot(movedMm, glm::cross(GetParam().right, GetParam().up)), 0);
    EXPECT_EQ(editor().document().history().index(), 1);
    EXPECT_LE(ui::lengthOf(drawnBox().center() - before.center() - QPointF(36, -21)), 1);
}

INSTANTIATE_TEST_SUITE_P(Panes, KnownDrag,
                         testing::Values(PaneCase{"detector", "Fit", {0, 1, 0}, {0, 0, 1}},
                                         PaneCase{"space", "From −y", {1, 0, 0}, {0, 0, 1}},
                                         PaneCase{"slice z", "Only the Axial Slice", {1, 0, 0}, {0, 1, 0}},
                                         PaneCase{"slice y", "Only the Coronal Slice", {1, 0, 0}, {0, 0, 1}},
                                         PaneCase{"slice x", "Only the Sagittal Slice", {0, 1, 0}, {0, 0, 1}}),
                         [](const auto& each) { return QString(each.param.name).remove(' ').toStdString(); });

TEST_F(ManipulationTest, AShadowMovesParallelToTheDetectorByItsMagnification) {
    load({{.centerMm = {0, 300, 0}, .halfAxesMm = {30, 30, 30}}});
    type("angle", "90");
    choose("One Cell to a Pixel");
    ui::ShapeCanvas& detector = pane("detector");
    dragOn(detector, detector.canvas().center() + QPoint(-12, 22), {100, 50}, {.modifiers = Qt::ShiftModifier});
    const double mmPerPixel = 0.254 * window().devicePixelRatioF() * 700 / 1230;
    EXPECT_NEAR(shapes()[0].centerMm[0], -100 * mmPerPixel, 1e-6);
    EXPECT_EQ(shapes()[0].centerMm[1], 300);
    EXPECT_NEAR(shapes()[0].centerMm[2], -50 * mmPerPixel, 1e-6);
    EXPECT_TRUE(drawsReference(scene(), 90));
}

TEST_F(ManipulationTest, ClicksReachTheShapesBehindInEveryPane) {
    load({{}, {.centerMm = {0, 25, 0}, .halfAxesMm = {9, 9, 9}}, {.centerMm = {0, 25, 0}, .halfAxesMm = {18, 18, 18}}});
    choose("The Phantom");
    for (const char* name : {"detector", "space", "slice z", "slice x"}) {
        ui::ShapeCanvas& canvas = pane(name);
        editor().crosshair().moveTo({});
        for (const std::size_t expected : {1, 2, 0, 1}) {
            clickOn(canvas, pointOf(canvas, {0, 25, 0}));
            EXPECT_THAT(editor().selection().shapes(), ElementsAre(expected)) << name;
        }
        clickOn(canvas, pointOf(canvas, {0, -30, 0}), Qt::ControlModifier);
        EXPECT_THAT(editor().selection().shapes(), ElementsAre(0, 1)) << name;
        clickOn(canvas, canvas.canvas().topLeft() + QPoint(3, 3));
        EXPECT_THAT(editor().selection().shapes(), testing::IsEmpty()) << name;
    }
    EXPECT_FALSE(editor().ownDocument().isModified());
}

TEST_F(ManipulationTest, ADragGrabsAnInsertThroughItsSelectedBody) {
    load({{.halfAxesMm = {80, 80, 80}}, {.centerMm = {0, 50, -40}, .halfAxesMm = {9, 9, 9}}});
    dragBetween(pane("detector"), {0, 50, -40}, {0, 30, -40}, {});
    EXPECT_EQ(shapes()[0].centerMm, app::Triple{});
    EXPECT_EQ(shapes()[1].centerMm, (app::Triple{0, 30, -40}));
    EXPECT_EQ(editor().crosshair().pointMm(), gpu::Vec3(0, 30, -40));
}

TEST_F(ManipulationTest, HandlesResizeTurnAndSlideWithSnapping) {
    load({{.type = app::ShapeType::Box, .halfAxesMm = {40, 20, 60}, .clipPlanes = {{1, 0, 0, 25}}}});
    choose("Only the Axial Slice");
    waitForPicture();
    ui::ShapeCanvas& slice = pane("slice z");
    const auto pixels = [&](const gpu::Vec3& mm) { return (*slice.pixelOf(mm) - *slice.pixelOf({})).toPoint(); };
    dragBetween(slice, {0, -20, 0}, {0, -32, 0}, {});
    EXPECT_EQ(shapes()[0].halfAxesMm, (app::Triple{40, 32, 60}));
    dragOn(slice, handleOf(slice, Kind::Clip), pixels({-9, 3, 0}), {});
    EXPECT_EQ(shapes()[0].clipPlanes[0][3], 16);
    dragOn(slice, handleOf(slice, Kind::Scale), pixels(glm::normalize(gpu::Vec3(1, 1, 0)) * 20.0),
           {.modifiers = Qt::ControlModifier});
    EXPECT_EQ(shapes()[0].halfAxesMm, (app::Triple{20, 16, 30}));
    EXPECT_EQ(shapes()[0].clipPlanes[0][3], 8);

    const QPoint arc = handleOf(slice, Kind::Arc, 2);
    const QPoint spoke = arc - pointOf(slice, {});
    dragOn(slice, arc, QTransform().rotate(-31).map(3 * spoke) - spoke, {});
    EXPECT_EQ(shapes()[0].rotationDeg, (app::Triple{0, 0, 30}));
    dragOn(slice, handleOf(slice, Kind::Arrow, 0), pixels({17, 9, 0}), {.modifiers = Qt::ControlModifier});
    EXPECT_EQ(shapes()[0].centerMm, (app::Triple{20, 0, 0}));
    EXPECT_EQ(editor().document().history().count(), 5);
}

TEST_F(ManipulationTest, InPerspectiveAnArrowKeepsToItsAxisAndAnArcToItsPlane) {
    load({{.halfAxesMm = {70, 60, 50}}});
    choose("The Phantom");
    ui::ShapeCanvas& space = pane("space");
    const QPoint arrow = handleOf(space, Kind::Arrow, 1);
    const gpu::Vec3 grabbedMm = space.rayAt(arrow).meet({}, {1, 0, 0}).value();
    dragOn(space, arrow, pointOf(space, grabbedMm + gpu::Vec3(0, 40, 0)) - arrow, {.modifiers = Qt::ControlModifier});
    EXPECT_EQ(shapes()[0].centerMm, (app::Triple{0, 40, 0}));

    const QPoint arc = handleOf(space, Kind::Arc, 0);
    const gpu::Vec3 spoke = space.rayAt(arc).meet({}, {1, 0, 0}).value() - gpu::Vec3(0, 40, 0);
    dragOn(space, arc, pointOf(space, gpu::Vec3(0, 40, 0) + app::rotationOf({-40, 0, 0}) * spoke * 2.0) - arc, {});
    EXPECT_EQ(shapes()[0].rotationDeg, (app::Triple{-40, 0, 0}));
}

TEST_F(ManipulationTest, TheProjectionFollowsADragAndEscapeLeavesNoTrace) {
    type("shape.density", "2");
    editor().document().history().undo();
    const app::Scene before = scene();
    dragBetween(pane("detector"), {0, -50, 45}, {0, -30, 45}, {.release = false});
    ASSERT_EQ(shapes()[0].centerMm, (app::Triple{0, 20, 0}));
    waitForPicture();
    EXPECT_LT(window().state().view.live().read({100, 101, 384, 385}).at(0), 0);  // The brain, with no skull around it.
    press(Qt::Key_Y, Qt::ControlModifier);
    press(Qt::Key_Delete);
    press(Qt::Key_Escape);
    QTest::mouseMove(window().windowHandle(), window().rect().center());
    QTest::mouseRelease(window().windowHandle(), Qt::LeftButton);
    EXPECT_EQ(scene(), before);
    EXPECT_FALSE(editor().ownDocument().isModified());
    EXPECT_TRUE(editor().document().history().canRedo());
}

TEST_F(ManipulationTest, ArrowKeysNudgeAlongThePanesAxes) {
    pane("slice y").setFocus();
    press(Qt::Key_Right);
    press(Qt::Key_Down, Qt::ShiftModifier);
    press(Qt::Key_PageUp);
    EXPECT_EQ(shapes()[0].centerMm, (app::Triple{1, -1, -10}));
    EXPECT_EQ(editor().document().history().count(), 3);
    press(Qt::Key_Escape);
    pane("detector").setFocus();
    const QPoint cell = window().state().view.cursor();
    press(Qt::Key_Left);
    EXPECT_EQ(window().state().view.cursor(), cell - QPoint(1, 0));
}

TEST_F(ManipulationTest, TheSourceIsDraggedAlongItsPath) {
    choose("The Whole Scan");
    ui::ShapeCanvas& space = pane("space");
    const auto sourceAt = [](double angleDeg) { return app::rotationOf({0, 0, angleDeg}) * gpu::Vec3(1000, 0, 0); };
    dragBetween(space, sourceAt(0), sourceAt(50), {});
    EXPECT_NEAR(editor().gantry().position().angleDeg, 50, 1);
    const double kept = editor().gantry().position().angleDeg;
    dragBetween(space, sourceAt(50), sourceAt(-20), {.release = false});
    EXPECT_NEAR(editor().gantry().position().angleDeg, 340, 1);
    press(Qt::Key_Escape);
    QTest::mouseRelease(window().windowHandle(), Qt::LeftButton);
    EXPECT_EQ(editor().gantry().position().angleDeg, kept);
    EXPECT_FALSE(editor().ownDocument().isModified());
}

TEST_F(ManipulationTest, OrbitPanAndZoomLeaveTheSceneAlone) {
    choose("From +x");
    ui::ShapeCanvas& space = pane("space");
    dragOn(space, {10, 10}, {-100, 0}, {});
    EXPECT_NEAR(glm::degrees(std::atan2(space.screenAxes()[2].y, space.screenAxes()[2].x)), 40, 1e-9);
    const QPoint origin = pointOf(space, {});
    dragOn(space, {10, 10}, {30, 20}, {.button = Qt::MiddleButton});
    EXPECT_EQ(pointOf(space, {}), origin + QPoint(30, 20));
    const double mmPerPixel = space.mmPerPixelAt({});
    QWheelEvent wheel(*space.pixelOf({}), {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&space, &wheel);
    EXPECT_NEAR(mmPerPixel / space.mmPerPixelAt({}), 1.35, 1e-6);
    EXPECT_EQ(pointOf(space, {}), origin + QPoint(30, 20));
    EXPECT_FALSE(editor().ownDocument().isModified());
}

}  // namespace
}  // namespace phantomscope::test
