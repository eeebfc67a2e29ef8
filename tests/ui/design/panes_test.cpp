// What the 3D view and the slices show, docked and floating.
#include "app/io/import.h"
#include "app/shapes/pick.h"
#include "tests/support/heavy_scenes.h"
#include "tests/ui/picture_measures.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

class PanesTest : public WindowTest {
protected:
    ui::SpaceView& space() { return find<ui::SpaceView>(); }

    QImage spacePicture() {
        waitForPicture();
        return space().surface().grabFramebuffer();
    }

    QRgb colourAt(const QImage& picture, const QPointF& pixel) {
        const QPointF exact = pixel * window().devicePixelRatioF();
        return picture.pixel(static_cast<int>(exact.x()), static_cast<int>(exact.y()));
    }

    /// The panel in the 3D view is bright where the first shape's shadow is, and dark opposite.
    void expectShadowOnThePanel() {
        choose("From +x");
        const gpu::Vec3 centerMm = app::vectorOf(shapes()[0].centerMm);
        const gpu::Vec3 shadowMm =
            gpu::Vec3(1000, 0, 0) + (centerMm - gpu::Vec3(1000, 0, 0)) * 1230.0 / (1000 - centerMm.x);
        const QImage picture = spacePicture();
        EXPECT_GT(qGray(colourAt(picture, *space().pixelOf(shadowMm))), 240);
        EXPECT_LT(qGray(colourAt(picture, *space().pixelOf(shadowMm * gpu::Vec3(1, -1, 1)))), 10);
        EXPECT_LT(qGray(colourAt(picture, *space().pixelOf(shadowMm * gpu::Vec3(1, 1, -1)))), 10);
    }
};

TEST_F(PanesTest, DrawsEachSolidWhereItsRaysHitIt) {
    window().state().view.set(&ui::Look::manualWindow, app::GreyWindow{1e3, 1e4});
    const app::Shapes mixed = mixedShapes().phantom.shapes;
    for (const char* sight : {"The Phantom", "From +z"}) {
        for (app::Shape shape : std::span(mixed).subspan(1, 4)) {
            shape.centerMm = {};
            // Seen along its axis, a cone is crossed once by each ray.
            if (QString(sight) == "From +z" && shape.type == app::ShapeType::Cone) shape.rotationDeg = {3, 0, 0};
            // Two specks keep the floor where it is once the shape has gone.
            const auto speck = [](double mm) {
                return app::Shape{.centerMm = {mm, mm, mm}, .halfAxesMm = {1e-3, 1e-3, 1e-3}};
            };
            editor().document().editShapes(app::ShapeEdit::inserting(0, {shape}, app::indicesFrom(0, shapes().size())),
                                           {});
            choose(sight);
            editor().document().editShapes(app::ShapeEdit::inserting(1, {speck(-60), speck(60)}), {});
            editor().selection().select({0});
            const QImage with = spacePicture();
            choose("Switch On or Off");
            const QImage without = spacePicture();
            int hits = 0;
            for (int y = 2; y < space().height(); y += 2) {
                for (int x = 2; x < space().width(); x += 3) {
                    int near = 0;
                    for (const QPointF off : {QPointF(-2, -2), {3, -2}, {-2, 3}, {3, 3}, {0.5, 0.5}}) {
                        near +=
                            static_cast<int>(app::shapesAlong({shape}, space().rayAt(QPointF(x, y) + off), 0).size());
                    }
                    if (near % 5 != 0) continue;  // On the edge.
                    hits += near / 5;
                    ASSERT_EQ(colourAt(with, QPointF(x, y)) != colourAt(without, QPointF(x, y)), near == 5)
                        << sight << ", type " << static_cast<int>(shape.type) << " at " << x << ", " << y;
                }
            }
            EXPECT_GT(hits, 50);
        }
    }
}

TEST_F(PanesTest, FromTheSourceAShapeCoversItsOwnShadow) {
    choose("From the Source");
    type("angle", "70");
    const gpu::Vec3 pointMm(30, -40, 25);
    const gpu::Pose pose = editor().gantry().pose();
    const gpu::Vec3 onPanelMm = app::Ray{pose.sourceMm, glm::normalize(pointMm - pose.sourceMm)}
                                    .meet(pose.detectorCenterMm, pose.direction)
                                    .value();
    EXPECT_LT(ui::lengthOf(*space().pixelOf(pointMm) - *space().pixelOf(onPanelMm)), 1e-6);
    EXPECT_GT(ui::lengthOf(*space().pixelOf(pointMm) - *space().pixelOf({})), 20);
}

TEST_F(PanesTest, DrawsSlicesThroughTheCrosshairInTheirOwnWindow) {
    type("crosshair z", "24.66");
    type("Level of the slices' window", "0.225");
    type("Width of the slices' window", "0.25");
    choose("Only the Axial Slice");
    waitForPicture();
    auto& slice = find<ui::SliceView>("slice z");
    const QImage picture = barePictureOf(slice, slice.canvas());
    for (const auto& [pointMm, grey] : std::vector<std::pair<gpu::Vec3, int>>{
             {{0, -9.9, 24.66}, 204}, {{0, -40, 24.66}, 102}, {{0, 84, 24.66}, 255}, {{80, 80, 24.66}, 0}}) {
        EXPECT_NEAR(qGray(colourAt(picture, *slice.pixelOf(pointMm))), grey, 1) << pointMm.y;
    }
    EXPECT_FALSE(window().state().view.look().manualWindow);

    const QPoint nodule = slice.pixelOf({0, -9.9, 0})->toPoint() + slice.canvas().topLeft();
    QTest::mouseMove(window().windowHandle(), slice.mapTo(&window(), nodule));
    EXPECT_EQ(find<QLabel>("slice probe").text(), "Density 0.3");
    clickOn(slice, nodule);
    EXPECT_EQ(shapes()[editor().selection().first().value()].name, "Rear nodule");
    EXPECT_NEAR(find<ui::NumberField>("crosshair y").value(), -9.9, 0.7);
    EXPECT_EQ(find<ui::NumberField>("crosshair z").value(), 24.66);
}

TEST_F(PanesTest, EachOpenGlPaneFloatsAndDocksOnTheSamePath) {
    const app::Shape speck{.centerMm = {0, 90, 70}, .halfAxesMm = {0.01, 0.01, 0.01}};
    editor().open({.phantom = {.shapes = {{.centerMm = {500, 20, 15}, .halfAxesMm = {8, 8, 8}},
                                          speck,
                                          {.centerMm = {0, -90, -70}, .halfAxesMm = speck.halfAxesMm}}}},
                  {});
    waitForPicture();
    const QString path =
        qEnvironmentVariable("PHANTOMSCOPE_EXPECTED_PATH", ui::nameOf(window().state().texture.path().value()));
    int step = 0;
    for (const char* action :
         {"Float 3D view", "Float Detector", "Float 3D view", "Float Detector", "Float Detector", "Reset Layout"}) {
        SCOPED_TRACE(++step);
        choose(action);
        for (QWidget* pane : std::initializer_list<QWidget*>{&space(), &window().surface()}) {
            ASSERT_TRUE(QTest::qWaitForWindowExposed(pane->window()));
        }
        editor().editSelected([step](app::Shape& shape) { shape.centerMm[1] = step % 2 == 0 ? 20 : -20; }, {});
        EXPECT_TRUE(drawsReference(scene(), 0));
        expectShadowOnThePanel();
        EXPECT_EQ(ui::nameOf(window().state().texture.path().value()), path);
    }
    EXPECT_EQ(space().window(), &window());
    EXPECT_EQ(window().surface().window(), &window());
}

TEST_F(PanesTest, RearrangingAndIsolatingNeverWidenTheWindow) {
    window().resize(1366, 768);
    waitForPicture();
    const int paneWidth = space().width();
    choose("Show Only the Selection");
    waitForPicture();
    EXPECT_EQ(space().width(), paneWidth);
    window().addDockWidget(Qt::TopDockWidgetArea, &find<QDockWidget>("slices"));
    for (const char* action : {"Reset Layout", "Check", "Show the Scene's Panels", "Reset Layout", "Design"}) {
        waitForPicture();
        choose(action);
        waitForPicture();
        EXPECT_EQ(window().width(), 1366) << action;
        EXPECT_EQ(qobject_cast<QLineEdit*>(window().focusWidget()), nullptr) << action;
    }
    EXPECT_TRUE(space().isVisible());
    EXPECT_FALSE(find<QDockWidget>("diagnosis").isVisible());
}

TEST_F(PanesTest, EveryScannerIsDrawnWithoutFault) {
    for (const char* source : {"preset:triple-helix", "data/version-1.json", "data/version-1-poses.json"}) {
        editor().open(app::loadScene(source), {});
        for (const char* sight : {"The Beam", "The Whole Scan", "From +z", "From the Source"}) {
            choose(sight);
            const QImage picture = spacePicture();
            QImage blank(picture.size(), picture.format());
            blank.fill(QGuiApplication::palette().color(QPalette::AlternateBase));
            EXPECT_GT(changedBox(blank, picture, 1).width(), 20) << source << ", " << sight;
        }
    }
}

}  // namespace
}  // namespace phantomscope::test
