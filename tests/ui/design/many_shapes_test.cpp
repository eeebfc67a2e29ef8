// Several shapes at once: shared edits, the clipboard, patterns, and a list of 150,000.
#include <QApplication>
#include <QClipboard>
#include <QListView>

#include "app/io/scene/scene_json.h"
#include "app/shapes/pick.h"
#include "tests/support/accuracy.h"
#include "tests/support/heavy_scenes.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ManyShapesTest : public WindowTest {
protected:
    void clickRow(int row, Qt::KeyboardModifiers modifiers = {}) {
        auto& list = find<QListView>("shapes");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, modifiers,
                          list.visualRect(list.model()->index(row, 0)).center());
    }

    /// Types into the dialog's boxes, and closes it with a key.
    void repeat(const QString& action, const std::vector<std::pair<QString, QString>>& entries,
                Qt::Key end = Qt::Key_Return, const std::function<void(QWidget&)>& look = {}) {
        const auto answer = [&](QWidget& dialog) {
            dialog.activateWindow();
            waitFor([&] { return QApplication::activeWindow() == &dialog; });
            for (const auto& entry : entries) {
                auto& box = find<QLineEdit>(entry.first, &dialog);
                box.setFocus(Qt::TabFocusReason);
                QTest::keyClicks(&box, entry.second);
                QTest::keyClick(&box, Qt::Key_Tab);
            }
            waitForPreview(dialog);
            if (look) look(dialog);
            QTest::keyClick(dialog.focusWidget(), end);
        };
        withDialog([&] { choose(action); }, answer);
    }
};

TEST_F(ManyShapesTest, ATypedNumberSetsAllAndADragShiftsEach) {
    const app::Scene before = scene();
    clickRow(2);
    clickRow(4, Qt::ShiftModifier);
    clickRow(3, Qt::ControlModifier);
    ASSERT_THAT(editor().selection().shapes(), ElementsAre(2, 4));
    EXPECT_EQ(find<QLineEdit>("shape.density").text(), "");
    EXPECT_EQ(find<QLineEdit>("shape.density").placeholderText(), "mixed");
    type("shape.center_mm.2", "7");
    drag(find<QLineEdit>("shape.density"), {30, 0});

    app::Scene expected = before;
    expected.phantom.shapes[2].centerMm[2] = expected.phantom.shapes[4].centerMm[2] = 7;
    expected.phantom.shapes[2].density = -0.1;
    expected.phantom.shapes[4].density = 0.2;
    EXPECT_EQ(scene(), expected);
    EXPECT_EQ(editor().document().history().count(), 2);

    choose("Move Up");
    EXPECT_THAT(editor().selection().shapes(), ElementsAre(1, 2));
    EXPECT_EQ(shapes()[2].name, "Large lesion");
    choose("Delete");
    EXPECT_EQ(shapes().size(), 8);
    while (editor().document().history().canUndo()) editor().document().history().undo();
    EXPECT_EQ(scene(), before);
    EXPECT_EQ(find<QListView>("shapes").selectionModel()->selectedRows().size(), 2);
}

TEST_F(ManyShapesTest, TheClipboardHoldsAScene) {
    editor().selection().select({1, 5});
    choose("Copy");
    const app::Scene copied = app::sceneFromJson(app::parseJson(QApplication::clipboard()->text().toStdString()));
    EXPECT_THAT(copied.phantom.shapes, ElementsAre(shapes()[1], shapes()[5]));
    press(Qt::Key_V, Qt::ControlModifier);
    EXPECT_THAT(editor().selection().shapes(), ElementsAre(10, 11));
    EXPECT_EQ(shapes()[10].name, "Brain 2");
    EXPECT_EQ(shapes()[11].centerMm, shapes()[5].centerMm);

    QApplication::clipboard()->setText(R"({"<b>": 1})");
    EXPECT_THAT(withMessage([this] { choose("Paste"); }, QMessageBox::Ok).toStdString(), HasSubstr("<b>"));
    EXPECT_EQ(editor().document().history().count(), 1);
}

TEST_F(ManyShapesTest, ABodyWithARingOfRisingInserts) {
    choose("New");
    choose("Add Cylinder");
    choose("Add Cylinder");
    repeat("As a Ring…", {{"Radius", "50"}, {"First density", "0.1"}, {"Last density", "0.8"}});
    ASSERT_EQ(shapes().size(), 9);
    for (int insert = 0; insert < 8; ++insert) {
        const gpu::Vec3 placeMm = app::rotationOf({0, 0, 45.0 * insert}) * gpu::Vec3(50, 0, 0);
        EXPECT_LT(glm::distance(app::vectorOf(shapes()[insert + 1].centerMm), placeMm), 1e-9);
        EXPECT_NEAR(app::densityAt(scene().phantom, placeMm), 0.1 + 0.1 * insert, 1e-12);
        EXPECT_EQ(shapes()[insert + 1].name, "Cylinder " + std::to_string(insert + 1));
    }
    EXPECT_EQ(editor().document().history().count(), 3);
    editor().document().history().undo();
    EXPECT_EQ(shapes().size(), 2);
}

TEST_F(ManyShapesTest, APatternShowsAtOnceAndCancelLeavesNoTrace) {
    const app::Scene before = scene();
    editor().selection().select({5, 6});
    const gpu::Vec3 crosshairMm = editor().crosshair().pointMm();
    repeat("As a Grid…", {{"Count z", "2"}, {"Spacing (mm) z", "30"}}, Qt::Key_Escape, [&](QWidget& /*dialog*/) {
        EXPECT_EQ(shapes().size(), 8 + 2 * 18);
        EXPECT_NEAR(shapes()[5].centerMm[2], before.phantom.shapes[5].centerMm[2] - 15, 1e-9);
    });
    repeat("As a Row…", {{"Count", "200000"}}, Qt::Key_Escape, [&](QWidget& dialog) {
        EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("limit is 200000"));
    });
    EXPECT_EQ(scene(), before);
    EXPECT_THAT(editor().selection().shapes(), ElementsAre(5, 6));
    EXPECT_EQ(editor().crosshair().pointMm(), crosshairMm);
    EXPECT_EQ(editor().document().history().count(), 0);
}

TEST_F(ManyShapesTest, MirrorsAndFills) {
    editor().selection().select({2});
    choose("As a Mirror Image in x");
    EXPECT_EQ(shapes()[3].centerMm[0], -shapes()[2].centerMm[0]);
    EXPECT_EQ(shapes()[3].rotationDeg, (app::Triple{-18, 0, 10}));
    choose("Mirror in x");
    EXPECT_EQ(shapes()[3].rotationDeg, shapes()[2].rotationDeg);

    editor().selection().select({1});
    repeat("Fill with Random Spheres…", {{"Count", "50"}, {"Density", "0.5"}, {"Seed", "9"}});
    ASSERT_EQ(shapes().size(), 61);
    for (const std::size_t sphere : editor().selection().shapes()) {
        EXPECT_NEAR(app::densityAt(scene().phantom, app::vectorOf(shapes()[sphere].centerMm)), 0.7, 1e-12);
    }
}

TEST_F(ManyShapesTest, TheTotalAtTheCentreIsShownAndTyped) {
    editor().selection().select({4});
    EXPECT_EQ(find<QLineEdit>("total at centre").text(), "0.3");
    type("total at centre", "1.05");
    EXPECT_EQ(shapes()[4].density, 0.85);
    choose("Switch On or Off");
    type("total at centre", "2");
    EXPECT_THAT(errorsShown(), HasSubstr("switched off"));
    QTest::keyClick(&find<QComboBox>("phantom.overlap"), Qt::Key_End);
    EXPECT_FALSE(find<QLineEdit>("total at centre").isVisible());
}

TEST_F(ManyShapesTest, ShowsOnlyTheSelectionWithoutEditing) {
    const app::Scene whole = scene();
    choose("Show Only the Selection");
    editor().selection().select({0, 4});
    app::Scene two = whole;
    two.phantom.shapes = app::shapesAt(shapes(), {0, 4});
    EXPECT_TRUE(drawsReference(two, 0));
    EXPECT_EQ(scene(), whole);
    choose("Select None");
    EXPECT_TRUE(drawsReference(whole, 0));
}

TEST_F(ManyShapesTest, TheListWorksWith150000Shapes) {
    if (!optimised) GTEST_SKIP() << "too slow without optimisation";
    editor().open(smallSpheres(), {});
    find<QListView>("shapes").scrollToBottom();
    clickRow(149'998);
    choose("Duplicate");
    EXPECT_THAT(editor().selection().shapes(), ElementsAre(149'999));
    choose("Delete");
    choose("Select All");
    choose("Mirror in z");
    EXPECT_EQ(editor().selection().shapes().size(), 150'000);
}

}  // namespace
}  // namespace phantomscope::test
