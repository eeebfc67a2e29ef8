// The picture on the screen.
#include <QApplication>
#include <QDialogButtonBox>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>

#include "app/io/import.h"
#include "gpu/hardware.h"
#include "tests/support/accuracy.h"
#include "tests/ui/window_fixture.h"
#include "ui/views/profile_plot.h"
#include "ui/widgets/axis.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class DetectorTest : public WindowTest {
protected:
    double referenceAt(const QPoint& cell) {
        return viewOf(scene(), editor().gantry().position()).referenceAt(cell.x(), cell.y());
    }

    QPoint inWindow(const QPointF& onCanvas) { return window().surface().mapTo(&window(), onCanvas.toPoint()); }
    std::string blankReason() { return find<ui::ImageOverlay>().blankReason().toStdString(); }
};

TEST_F(DetectorTest, DrawsTheReferenceAfterAnEditATurnAndAnUndo) {
    const app::Scene head = app::loadScene("preset:head");
    EXPECT_TRUE(drawsReference(head, 0));

    app::Scene edited = head;
    edited.phantom.shapes[3].centerMm[2] = -12.5;
    editor().selection().select({3});
    type("shape.center_mm.2", "-12.5");
    EXPECT_TRUE(drawsReference(edited, 0));
    EXPECT_FALSE(drawsReference(head, 0));

    auto& slider = find<QSlider>("angle slider");
    drag(slider, {-slider.width() / 5, 0});
    const double angleDeg = editor().gantry().position().angleDeg;
    EXPECT_NEAR(angleDeg, 108, 6);
    EXPECT_TRUE(drawsReference(edited, angleDeg));

    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(drawsReference(head, angleDeg));
}

TEST_F(DetectorTest, DrawsAResizedDetectorAsTransmissionInAManualWindow) {
    type("scanner.detector.columns", "333");
    type("scanner.detector.rows", "251");
    type("exposure.attenuation_per_mm", "0.03");
    type("angle", "-47.25");
    choose("Transmission");
    waitForPicture();
    type("Lower end of the grey window", "0.3");
    type("Upper end of the grey window", "0.6");
    EXPECT_EQ(window().state().view.greyWindow(), (app::GreyWindow{0.3, 0.6}));
    EXPECT_TRUE(drawsReference(scene(), -47.25));
}

TEST_F(DetectorTest, DrawsOtherShapesRulesAndScannersChosenInThePanels) {
    app::Scene expected = scene();
    const auto pick = [this](const QString& name, Qt::Key key) { QTest::keyClick(&find<QComboBox>(name), key); };
    type("scanner.detector.subsamples", "2");
    pick("phantom.overlap", Qt::Key_End);
    editor().selection().select({4});
    EXPECT_FALSE(find<QLineEdit>("shape.top_scale").isVisible());
    pick("shape.type", Qt::Key_End);
    type("shape.top_scale", "0.4");
    find<QAbstractButton>("add clip plane").click();
    type("clip plane 1 offset", "12");
    type("source to detector", "1400");
    type("scanner.detector.curve_radius_mm", "500");
    type("scanner.detector.offset_mm.0", "15");
    type("scanner.detector.rotation_deg.2", "8");
    expected.phantom.overlap = app::Overlap::Replace;
    expected.phantom.shapes[4].type = app::ShapeType::Cone;
    expected.phantom.shapes[4].topScale = 0.4;
    expected.phantom.shapes[4].clipPlanes = {{0, 0, 1, 12}};
    expected.scanner.axisToDetectorMm = 400;
    expected.scanner.detector = {960, 768, {0.254, 0.254}, 2, {15, 0}, {0, 0, 8}, 500};
    EXPECT_EQ(scene(), expected);
    EXPECT_TRUE(drawsReference(expected, 0));

    pick("scanner.beam", Qt::Key_End);
    withDialog([this] { find<QAbstractButton>({}, &find<QWidget>("scanner.trajectory.angles_deg")).click(); },
               [this](QWidget& dialog) {
                   QAbstractButton& ok = *find<QDialogButtonBox>({}, &dialog).button(QDialogButtonBox::Ok);
                   find<QPlainTextEdit>({}, &dialog).setPlainText("10\n77,5");
                   ok.click();
                   EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("Line 2"));
                   find<QPlainTextEdit>({}, &dialog).setPlainText("10\n77.5\n\n-3");
                   ok.click();
               });
    choose("Next View");
    expected.scanner.beam = app::Beam::Parallel;
    expected.scanner.trajectory.anglesDeg = {10, 77.5, -3};
    EXPECT_EQ(find<QLabel>("scan position").text(), "view 1 of 3, z = 0 mm");
    EXPECT_TRUE(drawsReference(expected, 1));
    while (editor().document().history().canUndo()) editor().document().history().undo();
    EXPECT_EQ(scene(), app::loadScene("preset:head"));
}

TEST_F(DetectorTest, ShowsNotesAndNoise) {
    const auto& notes = find<QLabel>("notes");
    EXPECT_EQ(notes.text(), "");
    type("scanner.axis_to_detector_mm", "0");
    waitFor([&] { return notes.text().contains("The detector cuts \"Skull\""); });

    type("exposure.photons", "2");
    choose("Transmission");
    waitForPicture();
    std::set<double> counts;
    for (const QPointF& sample : find<ui::ProfilePlot>().samples()) counts.insert(std::round(sample.y() * 2000) / 1000);
    EXPECT_THAT(counts, testing::IsSupersetOf({0.0, 1.0, 2.0, 3.0}));
    EXPECT_FALSE(counts.contains(0.5));
}

/// Set PHANTOMSCOPE_EXPECTED_PATH to prove that a machine takes the path that it should.
TEST_F(DetectorTest, TheStatusBarNamesThePathAndWhy) {
    const auto& label = find<QLabel>("display path");
    const QString path = ui::nameOf(window().state().texture.path().value());
    EXPECT_TRUE(label.text().startsWith(qEnvironmentVariable("PHANTOMSCOPE_EXPECTED_PATH", path) + " ·"));
    EXPECT_EQ(path == "cpu", gpu::cudaInventory().devices.empty());
    EXPECT_EQ(window().state().texture.reason().isEmpty(), path == "cuda-gl-interop");
    // Having no card is no fault.
    const QString why = window().state().texture.reason().left(12);
    EXPECT_TRUE((path == "cpu" ? label.toolTip() : label.text()).contains(why));
}

TEST_F(DetectorTest, TheProbeAndTheProfileFollowThePointer) {
    const ui::ViewState& state = window().state().view;
    choose("One Cell to a Pixel");
    const QPoint cell(530, 301);
    QTest::mouseMove(window().windowHandle(), inWindow(state.rectOfCell(cell).topLeft()));
    EXPECT_EQ(state.cursor(), cell);
    const QString probe = find<QLabel>("probe").text();
    EXPECT_NEAR(probe.section(' ', 2, 2).toDouble(), referenceAt(cell), 0.0025);
    EXPECT_THAT(probe.toStdString(), HasSubstr("column 530, row 301     u 12.827 mm, v 20.955 mm"));

    const QPointF inRow = find<ui::ProfilePlot>().samples().at(600 - state.visibleCells().firstColumn);
    EXPECT_NEAR(inRow.x(), 120.5 * 0.254, 1e-9);
    EXPECT_NEAR(inRow.y(), referenceAt({600, 301}), 0.0025);
    choose("Column profile");
    const QPointF inColumn = find<ui::ProfilePlot>().samples().at(400 - state.visibleCells().firstRow);
    EXPECT_NEAR(inColumn.x(), -16.5 * 0.254, 1e-9);
    EXPECT_NEAR(inColumn.y(), referenceAt({530, 400}), 0.0025);
}

TEST_F(DetectorTest, ZoomKeepsThePointUnderThePointerAndADragPans) {
    const ui::ViewState& state = window().state().view;
    auto& view = find<ui::DetectorView>();
    const QRectF fitted = state.detectorRect();
    const QPointF point = fitted.center() + QPointF(90, -60);
    const QPoint cell = state.cellAt(point).value();
    QWheelEvent wheel(point + window().surface().pos(), {}, {}, {0, 120 * 8}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&view, &wheel);
    EXPECT_GT(state.detectorRect().width(), 5 * fitted.width());
    EXPECT_LE((state.cellAt(point).value() - cell).manhattanLength(), 2);

    const QPointF corner = state.detectorRect().topLeft();
    dragOn(view, view.rect().center(), {40, -30}, {.button = Qt::RightButton});
    EXPECT_EQ(state.detectorRect().topLeft(), corner + QPointF(40, -30));
    press(Qt::Key_F);
    EXPECT_EQ(state.detectorRect(), fitted);
}

TEST_F(DetectorTest, OutlinesTheSelectedShadow) {
    editor().open({.phantom = {.shapes = {{.centerMm = {0, 0, 20}}}}}, {});
    waitForPicture();
    const ui::ViewState& state = window().state().view;
    const double topMm = 1230 * std::tan(std::atan(20.0 / 1000) + std::asin(50 / std::hypot(1000, 20)));
    const QPoint top = inWindow({state.acrossAxis().pixelOf(0), state.upAxis().pixelOf(topMm)});
    const auto isOutlined = [&] {
        const QImage near = window().grab(QRect(top - QPoint(0, 1), QSize(1, 3))).toImage().scaled(1, 3);
        return std::ranges::any_of(std::array{0, 1, 2},
                                   [&](int y) { return near.pixelColor(0, y).hsvSaturation() > 150; });
    };
    EXPECT_TRUE(isOutlined());
    editor().selection().select({});
    EXPECT_FALSE(isOutlined());
}

TEST_F(DetectorTest, ABlankViewSaysWhy) {
    EXPECT_EQ(blankReason(), "");
    type("Lower end of the grey window", "800");
    type("Upper end of the grey window", "900");
    EXPECT_EQ(window().state().view.greyWindow(), (app::GreyWindow{800, 900}));
    EXPECT_THAT(blankReason(), HasSubstr("outside the grey window"));
    choose("Head on a triple helix");
    waitForPicture();
    EXPECT_THAT(blankReason(), HasSubstr("passes below every shape"));
}

TEST_F(DetectorTest, ANumberAtTheTopOfAnAxisIsWhole) {
    const auto inkOf = [](double top, Qt::Edge edge) {
        QImage image(200, 200, QImage::Format_Grayscale8);
        image.fill(Qt::white);
        QPainter painter(&image);
        ui::drawAxis(painter, {100, 0, top, top + 100}, QRectF(80, top, 40, 100), edge);
        painter.end();
        return std::count_if(image.constBits(), image.constBits() + image.sizeInBytes(),
                             [](uchar grey) { return grey < 255; });
    };
    for (const Qt::Edge edge : {Qt::LeftEdge, Qt::RightEdge}) EXPECT_EQ(inkOf(1, edge), inkOf(50, edge));
}

TEST_F(DetectorTest, PlayRunsAlongAHelix) {
    choose("Head on a triple helix");
    type("angle", "119");
    type("angle", "721");
    EXPECT_THAT(window().statusBar()->currentMessage().toStdString(), HasSubstr("outside the helix"));
    EXPECT_LT(editor().gantry().position().heightMm, 0);
    choose("Play");
    waitFor([this] { return editor().gantry().position().heightMm > 0; });
    choose("Play");
    type("angle", "120");
    EXPECT_EQ(find<QLabel>("scan position").text(), "view 240 of 1440, z = 0 mm");
    EXPECT_TRUE(drawsReference(app::loadScene("preset:triple-helix"), 120));
    EXPECT_FALSE(editor().ownDocument().isModified());
}

}  // namespace
}  // namespace phantomscope::test
