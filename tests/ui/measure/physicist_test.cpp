#include "app/shapes/repeat.h"
#include "tests/support/accuracy.h"
#include "tests/ui/window_fixture.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QComboBox>
#include <QListView>
#include <QScreen>
#include <QScrollBar>
#include <QTextBrowser>

namespace phantomscope::test {
namespace {

class PhysicistTest : public WindowTest {
protected:
    /// A water body with a ring of materials, on a coarse scanner that sees it whole.
    void openRing() {
        app::Scene small;
        small.scanner.detector = {200, 60, {1.4, 1.4}, 1};
        small.scanner.trajectory.views = 180;
        editor().open(small, {});
        choose("Ring of materials");
        waitForPicture();
    }

    ui::ShapeCanvas& axial() { return find<ui::ShapeCanvas>("slice z"); }
    QPoint onAxial(double xMm, double yMm) {
        return axial().pixelOf({xMm, yMm, 0}).value_or(QPointF()).toPoint() + axial().canvas().topLeft();
    }

    /// The cell of the table in that row, under that heading.
    double reading(const QString& name, const QString& heading) {
        waitForPicture();
        choose("Copy the Table");
        const QStringList lines = QApplication::clipboard()->text().split('\n');
        return lines.filter(QRegularExpression("^" + name + "\t"))
            .value(0)
            .split('\t')
            .value(lines[0].split('\t').indexOf(heading), "nan")
            .toDouble();
    }
};

TEST_F(PhysicistTest, AnInsertsRegionGoesWithIt) {
    openRing();
    choose("Measure Every Insert");
    const app::Measurements before = scene().measurements;
    const auto placeOf = [](const auto& all) {
        return std::ranges::find_if(all, [](const auto& one) { return one.name == "air"; }) - all.begin();
    };
    editor().document().setField(app::fieldOf(&app::Shape::centerMm), placeOf(shapes()), app::Numbers{20, -25, 0});
    EXPECT_EQ(scene().measurements.at(placeOf(before)).pointsMm[0], (app::Pair{20, -25}));
    EXPECT_LT(reading("air", "Mean"), -950);
    editor().histories().undo();
    EXPECT_EQ(scene().measurements.at(placeOf(before)).pointsMm[0], before[placeOf(before)].pointsMm[0]);
}

TEST_F(PhysicistTest, BuildsMeasuresAndExportsInFewActions) {
    if (!optimised) GTEST_SKIP() << "too slow without optimisation";
    window().resize(1366, 768);
    window().gallery().present();
    QTest::mouseClick(&find<QAbstractButton>("New Phantom"), Qt::LeftButton);
    EXPECT_TRUE(window().gallery().isHidden());
    for (const char* module : {"Ring of materials", "Line-pair gauge", "Contrast-detail"}) choose(module);
    // Only so that the test is quick.
    editor().document().setField(app::fieldOf(&app::Detector::subsamples), 0, app::Numbers{1});
    editor().document().setField(app::fieldOf(&app::Trajectory::views), 0, app::Numbers{240});
    waitForPicture();
    auto& offer = find<QAbstractButton>("notes offer");
    ASSERT_TRUE(offer.isVisible());
    QTest::mouseClick(&offer, Qt::LeftButton);
    waitForPicture();
    EXPECT_FALSE(offer.isVisible());

    choose("Measure Every Insert");
    EXPECT_NEAR(reading("air", "Mean"), -1000, 15);
    EXPECT_NEAR(reading("pmma", "Mean"), 115, 30);
    EXPECT_NEAR(reading("1% rod 1", "Mean"), 10, 3);
    EXPECT_EQ(reading("1% rod 1", "True"), 10);
    withDialog([&] { choose("Export Volume or DICOM…"); },
               [&](QWidget& dialog) {
                   EXPECT_TRUE(find<QLineEdit>("file", &dialog).text().endsWith("/phantom/####.dcm"));
                   find<QLineEdit>("file", &dialog).setText(ui::toQt(folder / "series/####.dcm"));
                   Q_EMIT find<ui::NumberField>("slices", &dialog).edited(1, 0);
                   dynamic_cast<QDialog&>(dialog).accept();
               });
    waitFor([&] { return window().statusBar()->currentMessage().contains("Exported"); });
    EXPECT_GT(std::filesystem::file_size(folder / "series/0000.dcm"), 2 * 512 * 512);
    EXPECT_EQ(window().size(), QSize(1366, 768));
}

TEST_F(PhysicistTest, DrawsMovesAndDeletesARegion) {
    openRing();
    choose("Round Region");
    dragOn(axial(), onAxial(0, 0), {4, 0}, {});
    EXPECT_EQ(reading("Region 1", "Mean"), 0);
    dragOn(axial(), onAxial(0, 0), onAxial(58, 0) - onAxial(0, 0), {});
    EXPECT_NEAR(reading("Region 1", "Mean"), -999, 1);
    EXPECT_EQ(editor().document().history().count(), 3);

    // Delete takes the region, and not the selected shapes.
    press(Qt::Key_Delete);
    EXPECT_TRUE(scene().measurements.empty());
    EXPECT_EQ(shapes().size(), 7);
    choose("Ruler");
    dragOn(axial(), onAxial(-80, -20), onAxial(80, -20) - onAxial(-80, -20), {});
    EXPECT_NEAR(reading("Ruler 1", "Length (mm)"), 160, 1.5);
}

TEST_F(PhysicistTest, SetsTheLevelAndTheWidth) {
    openRing();
    const ui::SliceState& slices = window().state().slices;
    choose("Low Contrast");
    EXPECT_EQ(find<QLineEdit>("Width of the slices' window").text(), "50");
    type("Level of the slices' window", "100");
    EXPECT_NEAR(slices.colourScale().window.black, 1.075, 1e-9);
    dragOn(axial(), onAxial(0, 0), {50, 0}, {Qt::RightButton, Qt::ShiftModifier});
    EXPECT_NEAR(slices.colourScale().window.white, 1.15, 1e-9);
}

TEST_F(PhysicistTest, AGroupMovesAsOneLocksAndStaysEditable) {
    openRing();
    auto& list = find<QListView>("shapes");
    EXPECT_EQ(list.model()->rowCount(), 2);
    editor().selection().select({});
    dragOn(axial(), onAxial(58, 0), onAxial(58, 20) - onAxial(58, 0), {});
    const gpu::Vec3 middleMm = app::middleOf(std::span(shapes()).subspan(1));
    EXPECT_NEAR(middleMm.y, 20, 1.5);

    withDialog([&] { choose("Edit the Repeat…"); },
               [&](QWidget& dialog) {
                   EXPECT_EQ(find<QLineEdit>("Radius", &dialog).text(), "58");
                   Q_EMIT find<ui::NumberField>("Count", &dialog).edited(8, 0);
                   dynamic_cast<QDialog&>(dialog).accept();
               });
    ASSERT_EQ(shapes().size(), 9);
    EXPECT_EQ(shapes()[7].material, "air");
    EXPECT_LT(glm::distance(app::middleOf(std::span(shapes()).subspan(1)), middleMm), 1e-9);

    type("shape.diameter", "15/2");
    EXPECT_EQ(shapes()[3].halfAxesMm, (app::Triple{3.75, 3.75, 12.5}));
    type("shape.name", "Rod");
    EXPECT_EQ(shapes()[8].name, "Rod 8");
    choose("Lock");
    type("shape.height", "2 cm");
    EXPECT_THAT(errorsShown(), testing::HasSubstr("is locked"));
    editor().selection().select({2});
    EXPECT_EQ(list.model()->rowCount(), 10);
}

TEST_F(PhysicistTest, AHandleTurnsAClipPlane) {
    openRing();
    editor().selection().select({0});
    editor().editSelected([](app::Shape& shape) { shape.clipPlanes = {{1, 0, 0, 0}}; }, "Clip");
    choose("Only the Axial Slice");
    waitForPicture();
    const std::vector<ui::Handle> handles = axial().handles();
    const QPoint knob = std::ranges::find(handles, ui::Handle::Kind::Tilt, &ui::Handle::kind)->path[0].toPoint() +
                        axial().canvas().topLeft();
    const QPoint arm = knob - onAxial(0, 0);
    dragOn(axial(), knob, (QPoint(arm.y(), -arm.x()) - arm) / 2, {});
    EXPECT_NEAR(shapes()[0].clipPlanes[0][0], std::sqrt(0.5), 1e-9);
    EXPECT_NEAR(shapes()[0].clipPlanes[0][1], std::sqrt(0.5), 1e-9);
}

TEST_F(PhysicistTest, ADoubleClickMaximisesAPaneAndBringsTheOthersBack) {
    auto& slices = find<QDockWidget>("slices");
    const QSize before = slices.size();
    const auto doubleClick = [&] {
        QTest::mouseDClick(window().windowHandle(), Qt::LeftButton, {}, slices.mapTo(&window(), QPoint(30, 10)));
        waitForPicture();
    };
    doubleClick();
    EXPECT_FALSE(slices.isFloating());
    EXPECT_GT(slices.width(), window().width() - 10);
    doubleClick();
    EXPECT_EQ(slices.size(), before);
    EXPECT_TRUE(window().surface().isVisible());
}

TEST_F(PhysicistTest, TheManualFollowsItsLinks) {
    choose("Manual");
    auto& page = find<QTextBrowser>("manual");
    Q_EMIT page.anchorClicked(QUrl("scene-file.md#presets"));
    EXPECT_TRUE(page.toPlainText().startsWith("The scene file"));
    EXPECT_GT(page.verticalScrollBar()->value(), 0);
}

}  // namespace
}  // namespace phantomscope::test
