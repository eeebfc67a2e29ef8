// Draws every screenshot in docs/ by working the real window. `./run pictures` runs it in that folder.
#include <QApplication>
#include <QDialog>
#include <QDockWidget>
#include <QLineEdit>
#include <QPainter>

#include "app/io/import.h"
#include "tests/ui/window_fixture.h"
#include "ui/design/figures/pane_figures.h"
#include "ui/window/animation_file.h"
#include "ui/window/sweep.h"

namespace phantomscope::test {
namespace {

class ManualPictures : public WindowTest {
protected:
    void prepare(const QString& theme, const QSize& size) {
        choose(theme);
        window().resize(size);
        choose("Reset Layout");
        waitForPicture();
    }

    /// The handles show only in the pane under the pointer.
    void pointAt(QWidget& pane, const QPoint& point) {
        QTest::mouseMove(window().windowHandle(), pane.mapTo(&window(), point));
    }

    void save(QWidget& widget, const QString& name) {
        waitForPicture();
        ASSERT_TRUE(widget.grab().save(name));
    }
};

TEST_F(ManualPictures, Design) {
    prepare("Dark", {1536, 864});
    editor().gantry().setAngle(15);
    editor().selection().select({4});
    auto& detector = find<ui::DetectorView>();
    pointAt(detector, {detector.width() * 3 / 4, detector.height() * 2 / 5});
    save(window(), "window.png");
}

TEST_F(ManualPictures, Animation) {
    prepare("Light", {1536, 864});
    editor().selection().select({});
    auto& space = find<ui::SpaceView>();
    waitForPicture();
    const ui::SweepPlan plan{.to = 360, .frames = 48};
    const auto file = ui::makeAnimationFile("scan.gif", plan.frames, 10, window().state().files);
    ui::Sweep sweep(window().state(), plan);
    for (int frame = 0; frame < plan.frames; ++frame) {
        sweep.goTo(frame);
        waitForPicture();
        file->add(ui::pictureOf(ui::snapshotOf(ui::figureOfSpace(window().state().view, space), {{720, 480}})));
    }
    file->finish();
    EXPECT_LT(std::filesystem::file_size("scan.gif"), 2'000'000U);
}

TEST_F(ManualPictures, Measure) {
    prepare("Light", {1536, 864});
    editor().open(app::loadScene("preset:quality"), {});
    choose("Measure Every Insert");
    save(window(), "measure.png");
}

TEST_F(ManualPictures, Physics) {
    prepare("Light", {1536, 864});
    editor().open(app::loadScene("preset:hip-implant"), {});
    editor().gantry().setAngle(80);
    editor().selection().select({});
    find<QDockWidget>("beam").raise();
    save(window(), "physics.png");
}

TEST_F(ManualPictures, Check) {
    prepare("Dark", {1536, 864});
    editor().gantry().setAngle(15);
    choose("Try an Example");
    save(window(), "check.png");
}

TEST_F(ManualPictures, Learn) {
    press(Qt::Key_F7);
    prepare("Light", {1600, 925});
    ui::Course& course = window().state().course;
    const auto isOnMetal = [](const auto& entry) { return entry.lesson.title.starts_with("Beam hardening"); };
    course.start(std::ranges::find_if(course.entries(), isOnMetal) - course.entries().begin());
    course.goTo(4);
    save(window(), "learn.png");
}

TEST_F(ManualPictures, AFirstPhantom) {
    prepare("Light", {1366, 768});
    choose("New");
    choose("Add Cylinder");
    choose("Add Cylinder");
    const auto fillIn = [this](QWidget& dialog) {
        dialog.activateWindow();
        waitFor([&] { return QApplication::activeWindow() == &dialog; });
        for (const auto& [field, text] :
             {std::pair("Radius", "50"), {"First density", "0.1"}, {"Last density", "0.8"}}) {
            auto& input = find<QLineEdit>(field, &dialog);
            input.setFocus(Qt::TabFocusReason);
            QTest::keyClicks(&input, text);
            QTest::keyClick(&input, Qt::Key_Tab);
        }
        waitForPreview(dialog);
        waitForPicture();
        QPixmap picture = window().grab();
        const QRect place(window().mapFromGlobal(dialog.mapToGlobal(QPoint())), dialog.size());
        {
            QPainter painter(&picture);
            painter.drawPixmap(place, dialog.grab());
            painter.setPen(Qt::darkGray);
            painter.drawRect(place);
        }
        EXPECT_TRUE(picture.save("design-ring.png"));
        dynamic_cast<QDialog&>(dialog).accept();
    };
    withDialog([this] { choose("As a Ring…"); }, fillIn);

    const ui::Figure figure = ui::figureOfSlices(window().state().slices, {2});
    ASSERT_TRUE(ui::pictureOf(ui::snapshotOf(figure, {{560, qRound(560 / figure.aspect)}})).save("design-figure.png"));
}

TEST_F(ManualPictures, Handles) {
    prepare("Light", {1536, 864});
    const app::Shape cylinder{.name = "Cylinder",
                              .type = app::ShapeType::Cylinder,
                              .halfAxesMm = {40, 40, 55},
                              .clipPlanes = {{0, 0.7, 0.7, 45}}};
    editor().open({.phantom = {.shapes = {cylinder}}}, {});
    auto& space = find<ui::SpaceView>();
    space.look(ui::SpaceView::Sight::Phantom);
    pointAt(space, {8, 8});
    save(space, "design-handles.png");
}

}  // namespace
}  // namespace phantomscope::test
