#include <QAbstractButton>
#include <QListView>

#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;
using EditingTest = WindowTest;

TEST_F(EditingTest, EveryEditorHasATooltipAndChangesOnlyItsOwnNumber) {
    const app::Scene before = scene();
    int edited = 0;
    for (const auto section : {app::Section::Shape, app::Section::Scanner, app::Section::Detector,
                               app::Section::Trajectory, app::Section::Exposure}) {
        for (const app::Field& field : app::fieldsOf(section)) {
            const app::FieldValue value = field.get(before, 0);
            if (field.kind != app::FieldKind::Real && field.kind != app::FieldKind::Whole) continue;
            if (field.applies != nullptr && !field.applies(before, 0)) continue;
            for (std::size_t component = 0; component < field.components; ++component) {
                // Half axes are typed as whole sizes.
                const bool isSize = &field == &app::fieldOf(&app::Shape::halfAxesMm);
                const QString name =
                    isSize ? std::array{"shape.width", "shape.depth", "shape.height"}.at(component)
                           : (section == app::Section::Shape ? "shape" : ui::toQt(app::pathOf(section, 0))) + "." +
                                 ui::toQt(field.key) + (field.components > 1 ? QString(".%1").arg(component) : "");
                auto numbers = std::get<app::Numbers>(value);
                numbers[component] = std::min(3.0, field.range.most);
                app::Scene expected = before;
                field.set(expected, 0, numbers);
                type(name, QString::number(numbers[component] * (isSize ? 2 : 1)));
                EXPECT_EQ(scene(), expected) << name.toStdString();
                EXPECT_TRUE(find<QLineEdit>(name).toolTip().contains(ui::toQt(field.key)));
                editor().document().history().undo();
                ++edited;
            }
        }
    }
    EXPECT_EQ(edited, 35);
    EXPECT_EQ(scene(), before);
}

TEST_F(EditingTest, VisitingAFieldDoesNotRoundIt) {
    QTest::mouseClick(&find<QLineEdit>("shape.width"), Qt::LeftButton);
    press(Qt::Key_Return);
    press(Qt::Key_Tab);
    EXPECT_FALSE(editor().ownDocument().isModified());
}

TEST_F(EditingTest, ADragIsOneUndoStepAndEscapeTakesItBack) {
    auto& field = find<ui::NumberField>("shape.center_mm.1");
    drag(field, {60, 0});
    EXPECT_EQ(shapes()[0].centerMm[1], 10);
    drag(field, {-30, 0});
    EXPECT_EQ(shapes()[0].centerMm[1], 5);
    EXPECT_EQ(editor().document().history().count(), 2);

    drag(field, {90, 0}, /*release=*/false);
    EXPECT_EQ(shapes()[0].centerMm[1], 20);
    press(Qt::Key_Escape);
    QTest::mouseRelease(window().windowHandle(), Qt::LeftButton);
    EXPECT_EQ(shapes()[0].centerMm[1], 5);
    EXPECT_EQ(editor().document().history().count(), 2);

    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(field.text(), "10");
    press(Qt::Key_Y, Qt::ControlModifier);
    EXPECT_EQ(field.text(), "5");
}

TEST_F(EditingTest, BadValuesAreRefusedWithTheCause) {
    const app::Scene before = scene();
    type("shape.depth", "-3");
    EXPECT_THAT(errorsShown(), HasSubstr("Depth must be from 2e-06"));
    EXPECT_EQ(find<QLineEdit>("shape.depth").text().left(6), "181.49");
    type("shape.density", "dense");
    EXPECT_THAT(errorsShown(), HasSubstr("is not a number"));
    type("scanner.trajectory.passes", "7");
    EXPECT_THAT(errorsShown(), HasSubstr("multiple of its passes"));
    type("source to detector", "-1230");
    EXPECT_THAT(errorsShown(), HasSubstr("negative arc"));
    EXPECT_EQ(scene(), before);
    type("shape.density", "2");
    EXPECT_THAT(errorsShown(), testing::Not(HasSubstr("must be")));
}

TEST_F(EditingTest, BothDecimalMarksWorkInAGermanLocale) {
    window().setLocale(QLocale::German);
    type("shape.density", "1.5");
    EXPECT_EQ(shapes()[0].density, 1.5);
    type("scanner.source_to_axis_mm", "800,25 mm");
    EXPECT_EQ(scene().scanner.sourceToAxisMm, 800.25);
}

TEST_F(EditingTest, TheListAddsDuplicatesRenamesMovesSwitchesAndDeletes) {
    const app::Scene before = scene();
    auto& list = find<QListView>("shapes");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(list.model()->index(1, 0)).center());
    EXPECT_EQ(find<QLineEdit>("shape.name").text(), "Brain");

    press(Qt::Key_D, Qt::ControlModifier);
    EXPECT_EQ(shapes().at(2).name, "Brain 2");
    EXPECT_EQ(shapes()[2].halfAxesMm, shapes()[1].halfAxesMm);
    press(Qt::Key_F2);
    QTest::keyClicks(list.focusWidget(), "<b>Mine</b>");
    press(Qt::Key_Return);
    waitFor([this] { return shapes()[2].name == "<b>Mine</b>"; });
    press(Qt::Key_Up, Qt::AltModifier);
    EXPECT_EQ(shapes()[1].name, "<b>Mine</b>");
    editor().reorderSelected(5);  // As a drop does.
    EXPECT_EQ(shapes()[4].name, "<b>Mine</b>");
    const QRect row = list.visualRect(list.currentIndex());
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {row.left() + 10, row.center().y()});
    EXPECT_FALSE(shapes()[4].enabled);
    choose("Add Ellipsoid");
    EXPECT_EQ(shapes().at(11).name, "Ellipsoid 1");
    while (!shapes().empty()) choose("Delete");
    EXPECT_FALSE(find<QLineEdit>("shape.density").isVisible());

    while (editor().document().history().canUndo()) editor().document().history().undo();
    EXPECT_EQ(scene(), before);
    EXPECT_FALSE(window().isWindowModified());
}

TEST_F(EditingTest, TheFiguresFollowTheScanner) {
    EXPECT_EQ(find<QLabel>("Field of view").text(), "ø 197.3 mm");
    type("scanner.source_to_axis_mm", "230");
    EXPECT_EQ(find<QLabel>("Magnification").text(), "2 ×");
}

TEST_F(EditingTest, TheAngleStaysOnAHelixThatShrinks) {
    choose("Head on a triple helix");
    type("angle", "700");
    type("scanner.trajectory.arc_deg", "360");
    EXPECT_EQ(editor().gantry().position().angleDeg, 359.75);
    editor().document().history().undo();
    EXPECT_EQ(editor().gantry().position().angleDeg, 700);
}

TEST_F(EditingTest, RemovingAClipPlaneTakesItsHalfTypedTextAlong) {
    editor().document().setField(app::fieldOf(&app::Shape::clipPlanes), 0, app::Numbers{0, 0, 1, 20, 0, 1, 0, 30});
    auto& offset = find<QLineEdit>("clip plane 1 offset");
    QTest::mouseClick(&offset, Qt::LeftButton);
    QTest::keyClicks(&offset, "7");
    find<QAbstractButton>({}, offset.parentWidget()).click();
    press(Qt::Key_Return);
    EXPECT_THAT(shapes()[0].clipPlanes, testing::ElementsAre(app::ClipPlane{0, 1, 0, 30}));
}

TEST_F(EditingTest, ViewsStepByThePasses) {
    choose("Head on a triple helix");
    QTest::mouseClick(&find<QLineEdit>("scanner.trajectory.views"), Qt::LeftButton);
    press(Qt::Key_Up);
    EXPECT_EQ(scene().scanner.trajectory.views, 1443);
}

TEST_F(EditingTest, ANumberIsRoundedToItsBoxAndNeverClipped) {
    type("shape.center_mm.0", "-0.0000123456789");
    EXPECT_EQ(shapes()[0].centerMm[0], -0.0000123456789);
    auto& field = find<QLineEdit>("shape.center_mm.0");
    EXPECT_THAT(field.text().toStdString(), testing::MatchesRegex("-1[.0-9]*e-05"));
    EXPECT_LT(field.fontMetrics().horizontalAdvance(field.text()), field.width() - field.textMargins().left());
}

TEST_F(EditingTest, AfterEnterAClickSelectsAllAndShortcutsWork) {
    type("scanner.source_to_axis_mm", "500");
    QTest::mouseClick(&find<QLineEdit>("scanner.source_to_axis_mm"), Qt::LeftButton);
    EXPECT_EQ(find<QLineEdit>("scanner.source_to_axis_mm").selectedText(), "500");
    press(Qt::Key_T);
    EXPECT_EQ(window().state().view.look().quantity, app::Quantity::Transmission);
}

TEST_F(EditingTest, TabReachesEveryControlAndSpaceWorksACheckBox) {
    std::set<QWidget*> reached;
    for (int step = 0; step < 160; ++step) {
        QTest::keyClick(window().focusWidget(), Qt::Key_Tab);
        reached.insert(window().focusWidget());
    }
    for (QWidget* widget : window().findChildren<QWidget*>()) {
        if (!widget->isVisible() || widget->accessibleName().isEmpty() || widget->focusPolicy() == Qt::NoFocus)
            continue;
        EXPECT_TRUE(reached.contains(widget)) << widget->accessibleName().toStdString();
    }
    find<QWidget>("shape.enabled").setFocus();
    press(Qt::Key_Space);
    EXPECT_FALSE(shapes()[0].enabled);
}

}  // namespace
}  // namespace phantomscope::test
