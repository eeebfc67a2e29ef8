// The Check workspace. The stacks come from the reference loop, with their mistakes made here.
#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QSpinBox>
#include <bit>

#include "app/base/errors.h"
#include "app/scan/export.h"
#include "app/scan/projections.h"
#include "tests/support/accuracy.h"
#include "tests/ui/picture_measures.h"
#include "tests/ui/window_fixture.h"
#include "ui/learn/slice_builder.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CheckTest : public WindowTest {
protected:
    void SetUp() override {
        WindowTest::SetUp();
        if (IsSkipped()) return;
        app::Scene small = scene();
        small.scanner.detector = {80, 64, {3, 3}, 1};
        small.scanner.trajectory.views = 12;
        editor().open(small, {});
    }

    ui::CheckState& state() { return window().state().check; }

    /// Float32, with each cell given by `valueOf(reference view, column, row)`.
    std::string cellsOf(const app::Scene& theirs, const std::function<double(const View&, int, int)>& valueOf,
                        int step = 1) {
        std::string bytes;
        for (int number = 0; number < 12; number += step) {
            const View view = viewOf(theirs, app::positionOfView(theirs.scanner.trajectory, number));
            for (int cell = 0; cell < view.detector.columns * view.detector.rows; ++cell) {
                const auto value =
                    static_cast<float>(valueOf(view, cell % view.detector.columns, cell / view.detector.columns));
                bytes.append(std::bit_cast<std::array<char, 4>>(value).data(), 4);
            }
        }
        return bytes;
    }

    static double right(const View& view, int column, int row) { return view.referenceAt(column, row); }
    static double upsideDown(const View& view, int column, int row) { return view.referenceAt(column, 63 - row); }

    void openRaw(const std::string& path, const std::function<void(QWidget&)>& adjust = {}) {
        withDialog([&] { window().files().open(ui::toQt(path)); },
                   [&](QWidget& dialog) {
                       if (adjust) adjust(dialog);
                       dynamic_cast<QDialog&>(dialog).accept();
                       EXPECT_EQ(find<QLabel>("error", &dialog).text(), "");
                       dialog.close();
                   });
        waitForPicture();
    }

    std::vector<std::string> causes() {
        std::vector<std::string> ids;
        for (const QLabel* label : window().findChildren<QLabel*>("cause")) ids.push_back(label->text().toStdString());
        return ids;
    }

    /// How much of the drawn difference is far from the colour of 0.
    double colouredShare() {
        waitForPicture();
        auto& view = find<ui::CompareView>("Difference");
        const QImage picture = barePictureOf(
            view, (state().detectorRect().toRect() - QMargins(2, 2, 2, 2)).translated(view.canvas().topLeft()));
        int coloured = 0;
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x) coloured += qGray(picture.pixel(x, y)) < 235 ? 1 : 0;
        }
        return static_cast<double>(coloured) / (picture.width() * picture.height());
    }
};

TEST_F(CheckTest, NamesTheMistakesAndUndoingThemFlattensTheDifference) {
    app::Scene theirs = scene();
    theirs.scanner.trajectory.startDeg = 40;
    openRaw(folder.write("theirs.raw", cellsOf(theirs, upsideDown)));
    EXPECT_EQ(window().workspaces().current(), ui::Workspace::Check);
    EXPECT_THAT(causes(), ElementsAre("flip-rows", "start-angle"));
    EXPECT_GT(colouredShare(), 0.2);
    const double range = find<ui::NumberField>("difference range").value();

    find<QAbstractButton>("undo mistakes").click();
    EXPECT_LT(colouredShare(), 0.002);
    EXPECT_NEAR(find<ui::NumberField>("difference range").value(), range, 1e-4);
    const ui::Plot errors = find<ui::ErrorByView>().plot();
    ASSERT_EQ(errors.curves.size(), 2);
    ASSERT_EQ(errors.curves[1].samples.size(), 12);
    EXPECT_LT(errors.curves[1].samples[5].y(), errors.curves[0].samples[5].y() / 100);
    EXPECT_FALSE(editor().ownDocument().isModified());

    // Mending the scene instead leaves the one mistake.
    choose("Show the Scene's Panels");
    type("scanner.trajectory.start_deg", "40");
    waitForPicture();
    EXPECT_THAT(causes(), ElementsAre("flip-rows"));
}

TEST_F(CheckTest, CalibratingMendsTheSceneAsOneEdit) {
    app::Scene theirs = scene();
    theirs.scanner.detector.offsetMm = {4, -2};
    theirs.scanner.detector.rotationDeg = {0, 0, 2};
    openRaw(folder.write("theirs.raw", cellsOf(theirs, right, 3)), [&](QWidget& dialog) { waitForPreview(dialog); });
    ASSERT_THAT(causes(), ElementsAre("detector-shift", "detector-roll"));
    EXPECT_EQ(find<QLabel>("cause title").text(), "Detector shifted");

    // The slider stops only at the stack's views.
    editor().gantry().setView(2.2);
    choose("Next View");
    waitForPicture();
    EXPECT_EQ(find<QLabel>("compared view").text(), "view 6, at 180°");
    EXPECT_THAT(find<QLabel>("scan position").text().toStdString(), testing::StartsWith("view 6 of 12"));

    withDialog([&] { find<QAbstractButton>("calibrate").click(); },
               [&](QWidget& dialog) {
                   waitForPreview(dialog);
                   dynamic_cast<QDialog&>(dialog).accept();
               });
    waitForPicture();
    EXPECT_NEAR(scene().scanner.detector.offsetMm[0], 4, 0.01);
    EXPECT_NEAR(scene().scanner.detector.rotationDeg[2], 2, 0.01);
    EXPECT_EQ(find<QLabel>("verdict").text(), "Passed");
    editor().document().history().undo();
    EXPECT_EQ(scene().scanner.detector.offsetMm, app::Pair());
}

TEST_F(CheckTest, TheZoomTheProbeAndTheProfilesAreLinked) {
    state().setTolerance(1);  // It passes, which spares a long search.
    openRaw(folder.write("theirs.raw", cellsOf(scene(), [](const View& view, int column, int row) {
                             return right(view, column, row) + row / 2.0;
                         })));
    auto& errors = find<ui::ErrorByView>();
    clickOn(errors, {errors.width() - 20, errors.height() / 3});
    waitForPicture();
    EXPECT_EQ(find<QLabel>("compared view").text(), "view 11, at 330°");

    auto& theirs = find<ui::CompareView>("Yours");
    const QPoint cell(50, 20);
    const QPointF pixel = state().rectOfCell(cell).center();
    const QImage before = barePictureOf(find<ui::CompareView>("Exact"), theirs.canvas());
    QWheelEvent wheel(pixel + theirs.canvas().topLeft(), {}, {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&theirs, &wheel);
    EXPECT_NE(barePictureOf(find<ui::CompareView>("Exact"), theirs.canvas()), before);
    QTest::mouseMove(window().windowHandle(), theirs.mapTo(&window(), pixel.toPoint() + theirs.canvas().topLeft()));
    EXPECT_THAT(find<QLabel>("probe").text().toStdString(),
                testing::ContainsRegex("difference (10|9.9999|10.000).* column 50, row 20"));
    const ui::Plot profiles = find<ui::CompareProfiles>().plot();
    EXPECT_LT(profiles.curves.at(0).samples.size(), 50);
    const int index = 50 - state().visibleCells().firstColumn;
    EXPECT_NEAR(profiles.curves[0].samples[index].y(),
                viewOf(scene(), editor().gantry().position()).referenceAt(50, 20), 0.0025);
    EXPECT_NEAR(profiles.curves[1].samples[index].y() - profiles.curves[0].samples[index].y(), 10, 0.0025);

    choose("Copy Picture");
    EXPECT_THAT(QApplication::clipboard()->image().text("Description").toStdString(), HasSubstr("comparison"));
}

TEST_F(CheckTest, BlinkAlternatesAndWipeSplitsAtTheCursor) {
    state().setTolerance(1);
    openRaw(folder.write("theirs.raw",
                         cellsOf(scene(), [](const View& /*view*/, int /*column*/, int /*row*/) { return 30; })));
    auto& view = find<ui::CompareView>("Exact");
    choose("Blink");
    for (const QString title : {"Yours", "Exact", "Yours"}) waitFor([&] { return view.layers().at(0).title == title; });
    choose("Wipe");
    waitForPicture();
    const auto greyOf = [&](const QPoint& cell) {
        return qGray(barePictureOf(view, view.canvas())
                         .pixel((state().rectOfCell(cell).center() * window().devicePixelRatioF()).toPoint()));
    };
    state().setCursor({40, 30});
    EXPECT_EQ(greyOf({2, 2}), 0);
    EXPECT_NEAR(greyOf({77, 2}), 255 * 30 / view.layers().at(1).scale.window.white, 1);
    state().setCursor({79, 30});
    EXPECT_EQ(greyOf({77, 2}), 0);
}

TEST_F(CheckTest, ItFollowsTheirFileThroughABreakAndARepair) {
    const std::string good = cellsOf(scene(), right);
    openRaw(folder.write("theirs.raw", cellsOf(scene(), upsideDown)));
    EXPECT_THAT(causes(), ElementsAre("flip-rows"));
    folder.write("theirs.raw", good.substr(0, 1000));
    waitFor([this] { return !state().trouble().isEmpty(); });
    EXPECT_THAT(find<QLabel>("why nothing is compared").text().toStdString(), HasSubstr("theirs.raw"));
    folder.write("theirs.raw", good);
    waitFor([this] { return state().comparison() != nullptr; });
    EXPECT_EQ(find<QLabel>("verdict").text(), "Passed");
    EXPECT_LT(colouredShare(), 0.002);
}

TEST_F(CheckTest, AHeaderlessFileAsksForItsLayoutWithAPreview) {
    std::string bytes = cellsOf(scene(), right, 3);
    for (auto number = bytes.begin(); number != bytes.end(); number += 4) std::reverse(number, number + 4);
    type("scanner.detector.rows", "70");
    openRaw(folder.write("theirs.raw", "header!" + bytes), [this](QWidget& dialog) {
        waitForPreview(dialog);
        EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("bytes"));
        EXPECT_FALSE(find<QDialogButtonBox>({}, &dialog).button(QDialogButtonBox::Ok)->isEnabled());
        find<QSpinBox>("Header bytes", &dialog).setValue(7);
        find<QSpinBox>("Detector's rows", &dialog).setValue(64);
        QTest::keyClick(&find<QComboBox>("Byte order", &dialog), Qt::Key_Down);
        waitForPreview(dialog);
        EXPECT_EQ(find<QLineEdit>("The scene's views", &dialog).text(), "0:12:3");
        const QImage preview = find<QLabel>("picture", &dialog).pixmap().toImage();
        EXPECT_EQ(qGray(preview.pixel(2, 2)), 0);
        EXPECT_GT(qGray(preview.pixel(preview.rect().center())), 100);
    });
    EXPECT_EQ(scene().scanner.detector.rows, 64);
    EXPECT_EQ(find<QLabel>("verdict").text(), "Passed");
}

TEST_F(CheckTest, AStackThatGrowsToTheWholeScanIsTakenWhole) {
    openRaw(folder.write("theirs.raw", cellsOf(scene(), right, 3)));
    EXPECT_EQ(state().views().size(), 4);
    folder.write("theirs.raw", cellsOf(scene(), right));
    waitFor([this] { return state().views().size() == 12 && state().comparison() != nullptr; });
    EXPECT_EQ(find<QLabel>("verdict").text(), "Passed");
}

TEST_F(CheckTest, DesignsKeysAreOffAndAdviceNamesControls) {
    choose("Check");
    press(Qt::Key_T);
    press(Qt::Key_C);
    EXPECT_EQ(window().state().view.look(), (ui::Look{.colourMap = 1}));
    const app::Diagnostic advice =
        app::diagnostic("{:?}: use {} or {}", "a --views", app::assigning("scanner.detector.subsamples", 1),
                        app::setting(app::Option::Dtype, "uint16"));
    EXPECT_EQ(ui::sentenceOf(advice),
              R"("a --views": use the scanner's “Sub-rays a side” at 1 or “Numbers” set to uint16.)");
}

TEST_F(CheckTest, AMetaImageBringsItsDetectorAndOneFileBringsItsSeries) {
    const auto write = [this](const app::Scene& theirs, const std::string& name) {
        const app::Projections stack(theirs, app::selectViews(theirs.scanner.trajectory, ":"));
        app::runExport(stack, app::planExport(stack, folder / name, gpu::Precision::Single),
                       *gpu::makeCpuProjector(gpu::Precision::Single), {});
    };
    write(scene(), "CT###.npy");
    window().files().open(ui::toQt(folder / "CT004.npy"));
    waitForPicture();
    EXPECT_EQ(state().views().size(), 12);
    EXPECT_EQ(find<QLabel>("verdict").text(), "Passed");

    app::Scene theirs = scene();
    theirs.scanner.detector = {50, 30, {5, 7}, 1};
    write(theirs, "theirs.mha");
    window().files().open(ui::toQt(folder / "theirs.mha"));
    waitForPicture();
    EXPECT_EQ(state().detector().columns, 50);
    EXPECT_EQ(find<QLabel>("verdict").text(), "Passed");
    EXPECT_THAT(state().notes().back().toStdString(), HasSubstr("50 × 30 cells of 5 × 7 mm"));
    EXPECT_FALSE(editor().ownDocument().isModified());
}

TEST_F(CheckTest, AnyFileOfAnUnpaddedSeriesBringsAllOfIt) {
    const app::Projections stack(scene(), app::selectViews(scene().scanner.trajectory, ":"));
    app::runExport(stack, app::planExport(stack, folder / "v##.tif", gpu::Precision::Single),
                   *gpu::makeCpuProjector(gpu::Precision::Single), {});
    for (int view = 0; view < 12; ++view) {
        std::filesystem::rename(folder / fmt::format("v{:02}.tif", view), folder / fmt::format("run#1 p{}.tif", view));
    }
    window().files().open(ui::toQt(folder / "run#1 p11.tif"));
    waitForPicture();
    EXPECT_EQ(state().views().size(), 12);
    EXPECT_EQ(find<QLabel>("verdict").text(), "Passed");
}

TEST_F(CheckTest, AStackThatRecordsAnotherGeometryIsComparedButNotReconstructed) {
    app::Scene theirs = scene();
    theirs.scanner.trajectory.startDeg = 90;
    const app::Projections stack(theirs, app::selectViews(theirs.scanner.trajectory, ":"));
    for (const auto& [name, advice] : {std::pair("theirs.tif", "” at 90"), std::pair("theirs.mha", "theirs.xml")}) {
        app::runExport(stack, app::planExport(stack, folder / name, gpu::Precision::Single),
                       *gpu::makeCpuProjector(gpu::Precision::Single), {});
        window().files().open(ui::toQt(folder / name));
        waitForPicture();
        ASSERT_NE(state().comparison(), nullptr);

        ui::SliceBuilder builder(app::Backend::Cpu, false);
        ui::SliceRecipe recipe{.model = std::make_shared<const gpu::Model>(app::modelOf(theirs.phantom)),
                               .scan = {.scanner = scene().scanner},
                               .stack = state().stack()};
        const auto build = [&] { return builder.build(recipe, {12}, {}); };
        const auto inWindow = [](const app::InputError& error) { return ui::sentenceOf(error).toStdString(); };
        EXPECT_THAT(build, testing::Throws<app::InputError>(testing::ResultOf(
                               inWindow, testing::AllOf(HasSubstr("records another geometry"), HasSubstr(advice)))));
        recipe.scan.scanner = theirs.scanner;
        EXPECT_EQ(build().views, 12);
    }
}

TEST_F(CheckTest, WithNothingOpenItOffersAnExample) {
    choose("Check");
    for (QPushButton* button : find<ui::ComparePane>().findChildren<QPushButton*>()) {
        if (button->isVisible() && button->text() == "Try an Example") button->click();
    }
    waitForPicture();
    EXPECT_THAT(causes(), ElementsAre("flip-rows", "start-angle"));
    choose("Close the Comparison");
    EXPECT_TRUE(find<QLabel>("why nothing is compared").isVisible());
}

TEST_F(CheckTest, TheDiagnosisBringsTheCommandsNotesOnTheScan) {
    editor().document().setField(app::fieldOf(&app::Detector::columns), 0, app::Numbers{40});
    choose("Try an Example");
    waitForPicture();
    EXPECT_THAT(state().notes().join(' ').toStdString(), HasSubstr("the phantom is cut off sideways"));
}

TEST_F(CheckTest, APinnedViewShowsWhatAnEditChanged) {
    waitForPicture();
    choose("Pin This View");
    EXPECT_LT(colouredShare(), 0.002);
    editor().selection().select({4});
    type("shape.density", "0.6");
    waitForPicture();
    app::Scene added = scene();
    added.phantom.shapes = {shapes()[4]};
    added.phantom.shapes[0].density = 0.5;
    const ui::Pictures& pictures = *state().pictures();
    for (int cell = 0; cell < 80 * 64; ++cell) {
        ASSERT_NEAR(pictures.difference.cells[cell], viewOf(added, {}).referenceAt(cell % 80, cell / 80), 0.005);
    }
    EXPECT_GT(pictures.largestDifference, 15);
    type("scanner.detector.rows", "10");
    waitForPicture();
    EXPECT_THAT(state().trouble().toStdString(), HasSubstr("pin again"));
}

}  // namespace
}  // namespace phantomscope::test
