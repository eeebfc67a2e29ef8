#include "app/base/text_file.h"
#include "tests/ui/window_fixture.h"
#include "ui/window/animation_file.h"

#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QImageReader>
#include <QScreen>
#include <QSpinBox>
#include <QToolBar>

namespace phantomscope::test {
namespace {

class LectureTest : public WindowTest {
protected:
    void SetUp() override {
        WindowTest::SetUp();
        if (IsSkipped()) return;
        app::Scene small{.phantom = {.shapes = {{.name = "Ball", .centerMm = {40, 0, 0}, .halfAxesMm = {20, 20, 20}}}}};
        small.scanner.detector = {80, 40, {3, 3}, 1};
        small.scanner.trajectory.views = 24;
        editor().open(small, {});
        waitForPicture();
    }

    /// Records three frames, and returns the dialog's error.
    QString record(const QString& pane, const QString& sweep, const std::string& name,
                   const std::function<void(QWidget&)>& more = {}) {
        QString error;
        withDialog([&] { choose("Export Animation…"); },
                   [&](QWidget& dialog) {
                       find<QComboBox>("Pane", &dialog).setCurrentText(pane);
                       find<QComboBox>("Sweep", &dialog).setCurrentText(sweep);
                       find<QSpinBox>("Frames", &dialog).setValue(3);
                       find<QSpinBox>("Width in pixels", &dialog).setValue(301);
                       if (more) more(dialog);
                       QTimer::singleShot(0, &dialog, [&] {
                           auto& files = dynamic_cast<QFileDialog&>(*QApplication::activeModalWidget());
                           files.findChild<QLineEdit*>("fileNameEdit")->setText(ui::toQt(folder / name));
                           static_cast<QDialog&>(files).accept();
                       });
                       dynamic_cast<QDialog&>(dialog).accept();
                       error = find<QLabel>("error", &dialog).text();
                       dialog.close();
                   });
        return error;
    }

    QImage frame(const std::string& name) {
        return QImage(ui::toQt(folder / name)).convertToFormat(QImage::Format_RGB32);
    }
};

TEST_F(LectureTest, AGifHoldsTheFramesOfTheSeries) {
    EXPECT_EQ(record("Detector", "The angle", "turn.png"), "");
    EXPECT_NE(frame("turn-000.png"), frame("turn-001.png"));
    EXPECT_EQ(editor().gantry().position().angleDeg, 0);
    EXPECT_TRUE(record("Detector", "The angle", "turn.png").contains("is there already"));
    if (!QImageReader::supportedImageFormats().contains("gif")) GTEST_SKIP() << "this Qt reads no GIF";
    EXPECT_EQ(record("Detector", "The angle", "turn.gif"), "");
    QImageReader gif(ui::toQt(folder / "turn.gif"));
    ASSERT_EQ(gif.imageCount(), 3);
    for (const char* name : {"turn-000.png", "turn-001.png", "turn-002.png"}) {
        const QImage shown = gif.read(), exact = frame(name);
        ASSERT_EQ(shown.size(), exact.size());
        int worst = 0;
        for (int pixel = 0; pixel < exact.width() * exact.height(); ++pixel) {
            const QPoint at(pixel % exact.width(), pixel / exact.width());
            worst = std::max(worst, std::abs(qGray(shown.pixel(at)) - qGray(exact.pixel(at))));
        }
        EXPECT_LT(worst, 16) << name;
    }
}

TEST_F(LectureTest, ASweepLeavesTheSceneAndItsHistoryAlone) {
    editor().selection().select({0});
    const app::Scene before = scene();
    const auto sweepTo = [&](double to) {
        return [&, to](QWidget& dialog) {
            auto& field = find<QComboBox>("Field", &dialog);
            field.setCurrentIndex(field.findData("phantom.shapes.0.half_axes_mm.2"));
            find<ui::NumberField>("To", &dialog).setValue(to);
        };
    };
    EXPECT_EQ(record("Detector", "A field", "grow-#.png", sweepTo(45)), "");
    EXPECT_NE(frame("grow-0.png"), frame("grow-2.png"));
    EXPECT_NE(record("Detector", "A field", "bad.gif", sweepTo(-5)), "");
    EXPECT_FALSE(std::filesystem::exists(folder / "bad.gif"));

    find<QDockWidget>("reconstruction").raise();
    waitForPicture();
    for (const auto& [sweep, name] : {std::pair("The views so far", "views"), {"The iterations", "passes"}}) {
        EXPECT_EQ(record("Reconstruction", sweep, std::string(name) + "#.png"), "");
        EXPECT_NE(frame(std::string(name) + "0.png"), frame(std::string(name) + "1.png"));
    }
    EXPECT_EQ(window().state().reconstruction.choices().method, app::Method::Auto);
    EXPECT_EQ(scene(), before);
    EXPECT_FALSE(editor().histories().canUndo());
}

TEST_F(LectureTest, AVideoIsWrittenWhereFfmpegIs) {
    if (!ui::canWriteVideo()) GTEST_SKIP() << "ffmpeg is not installed";
    EXPECT_EQ(record("Detector", "The angle", "turn.mp4"), "");
    EXPECT_EQ(app::readText(folder / "turn.mp4").substr(4, 4), "ftyp");
}

TEST_F(LectureTest, PresentingShowsTwoPanesInLargeTextAndGivesTheLayoutBack) {
    auto &detector = find<QDockWidget>("detector"), &result = find<QDockWidget>("reconstruction");
    // Here no window manager does it.
    window().resize(window().screen()->size());
    const int line = detector.widget()->fontMetrics().height();
    withDialog([&] { press(Qt::Key_F9); },
               [&](QWidget& dialog) {
                   find<QComboBox>("first pane", &dialog).setCurrentText("Detector");
                   find<QComboBox>("second pane", &dialog).setCurrentText("Reconstruction");
                   dynamic_cast<QDialog&>(dialog).accept();
               });
    waitForPicture();
    EXPECT_TRUE(window().isFullScreen());
    EXPECT_GT(detector.widget()->fontMetrics().height(), 1.15 * line);
    EXPECT_LT(detector.geometry().right(), result.geometry().left());
    waitFor([&] { return std::min(detector.width(), result.width()) > window().width() * 0.4; });
    EXPECT_FALSE(find<QDockWidget>("phantom").isVisible() || find<QToolBar>("tools").isVisible());
    window().activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window()));
    press(Qt::Key_Period);
    EXPECT_EQ(editor().gantry().position().angleDeg, 15);
    press(Qt::Key_Escape);
    EXPECT_FALSE(window().isFullScreen());
    EXPECT_EQ(detector.widget()->fontMetrics().height(), line);
    EXPECT_TRUE(find<QDockWidget>("phantom").isVisible() && find<QToolBar>("tools").isVisible());
}

}  // namespace
}  // namespace phantomscope::test
