// Opening, saving, exporting, and what the window remembers.
#include <QDockWidget>
#include <QFileDialog>
#include <QPlainTextEdit>

#include "app/base/text_file.h"
#include "app/io/import.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class FilesTest : public WindowTest {
protected:
    void startExport(const QString& action, const std::string& name, const QString& views = {}) {
        withDialog([&] { choose(action); },
                   [&](QWidget& dialog) {
                       if (!views.isEmpty()) find<QLineEdit>("views", &dialog).setText(views);
                       find<QLineEdit>("file", &dialog).setText(ui::toQt(folder / name));
                       dynamic_cast<QDialog&>(dialog).accept();
                       EXPECT_EQ(find<QLabel>("error", &dialog).text(), "");
                       dialog.close();
                   });
    }

    void waitForExport() {
        waitFor([this] { return !find<ui::ExportProgress>().isRunning(); });
    }
};

TEST_F(FilesTest, SavesReopensAndRemembersTheFile) {
    type("shape.density", "1.25");
    const app::Scene edited = scene();
    EXPECT_TRUE(window().isWindowModified());
    pickFile("Save", folder / "R&D ü");
    EXPECT_FALSE(window().isWindowModified());
    EXPECT_EQ(app::loadScene(folder / "R&D ü.json"), edited);

    choose("Beads");
    EXPECT_EQ(shapes().size(), 12);
    for (QMenu* menu : window().findChildren<QMenu*>()) Q_EMIT menu->aboutToShow();
    choose(ui::toQt(folder / "RD ü.json"));
    EXPECT_EQ(scene(), edited);
}

TEST_F(FilesTest, SaveTakesWhatIsHalfTyped) {
    pickFile("Save As…", folder / "a.json");
    press(Qt::Key_Shift);
    auto& field = find<QLineEdit>("shape.density");
    QTest::mouseClick(&field, Qt::LeftButton);
    QTest::keyClicks(&field, "7");
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(app::loadScene(folder / "a.json").phantom.shapes[0].density, 7);
    press(Qt::Key_F2);
    QTest::keyClicks(window().focusWidget(), "Renamed");
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(app::loadScene(folder / "a.json").phantom.shapes[0].name, "Renamed");
}

TEST_F(FilesTest, AsksBeforeEditsAreLost) {
    type("phantom.name", "<i>Mine</i>");
    for (const QString action : {"Beads", "New", "Quit"}) {
        EXPECT_THAT(withMessage([&] { choose(action); }, QMessageBox::Cancel).toStdString(), HasSubstr("<i>Mine</i>"));
        EXPECT_EQ(scene().phantom.name, "<i>Mine</i>");
        EXPECT_TRUE(window().isVisible());
    }
    withMessage([this] { choose("New"); }, QMessageBox::Discard);
    EXPECT_EQ(scene(), (app::Scene{.phantom = {.overlap = app::Overlap::Replace}}));
}

TEST_F(FilesTest, ABadFileLeavesTheSceneAndItsHistory) {
    type("shape.density", "3");
    const app::Scene before = scene();
    const QString path = ui::toQt(folder.write("bad.json", "{\n\"format\": oops"));
    EXPECT_THAT(withMessage([&] { window().files().open(path); }, QMessageBox::Ok).toStdString(), HasSubstr("line 2"));
    EXPECT_EQ(scene(), before);
    EXPECT_TRUE(editor().document().history().canUndo());
}

TEST_F(FilesTest, AFailedSaveKeepsTheEdits) {
    editor().ownDocument().markSaved(ui::toQt(folder / "gone/a.json"));
    type("shape.density", "3");
    EXPECT_THAT(withMessage([this] { choose("Save"); }, QMessageBox::Ok).toStdString(), HasSubstr("no folder"));
    EXPECT_TRUE(window().isWindowModified());
}

TEST_F(FilesTest, ExportsTheViewAndTheScan) {
    type("angle", "12.5");
    waitForPicture();
    startExport("Export View…", "view.raw");
    waitForExport();
    startExport("Export Scan…", "CT###.proj", "24:27");
    waitForExport();
    EXPECT_THAT(folder.names(), testing::ElementsAre("CT024.proj", "CT025.proj", "CT026.proj", "view.raw"));
    const std::string bytes = app::readText(folder / "view.raw");
    EXPECT_TRUE(bytes == app::readText(folder / "CT025.proj"));
    float cell = 0;
    std::memcpy(&cell, &bytes.at((300 * 960 + 500) * sizeof cell), sizeof cell);
    EXPECT_EQ(cell, window().state().view.live().read({500, 501, 300, 301}).at(0));
}

TEST_F(FilesTest, AnExportShowsProgressLetsEditingGoOnAndCancels) {
    type("scanner.trajectory.views", "100000");
    type("scanner.detector.rows", "8");
    type("scanner.detector.columns", "200");
    type("scanner.detector.subsamples", "32");
    type("scanner.source_to_axis_mm", "20");
    startExport("Export Scan…", "scan.npy");
    EXPECT_TRUE(find<QProgressBar>().isVisible());
    EXPECT_EQ(find<QProgressBar>().maximum(), 100'000);
    editor().open(app::loadScene("preset:beads"), {});
    waitForPicture();
    choose("Cancel Export");
    waitForExport();
    EXPECT_THAT(folder.names(), testing::IsEmpty());
    EXPECT_THAT(window().statusBar()->currentMessage().toStdString(), HasSubstr("cancelled"));
}

TEST_F(FilesTest, TheExportDialogStaysOpenOnABadAnswerAndAsksBeforeReplacing) {
    folder.write("old.raw", "old");
    withDialog([this] { choose("Export Scan…"); },
               [this](QWidget& widget) {
                   auto& dialog = dynamic_cast<QDialog&>(widget);
                   find<QLineEdit>("file", &dialog).setText(ui::toQt(folder / "old.raw"));
                   find<QLineEdit>("views", &dialog).setText("700:800");
                   dialog.accept();
                   EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("outside the scan"));
                   find<QLineEdit>("views", &dialog).setText("3");
                   withMessage([&] { dialog.accept(); }, QMessageBox::No);
                   EXPECT_TRUE(dialog.isVisible());
                   dialog.reject();
               });
    EXPECT_EQ(app::readText(folder / "old.raw"), "old");
}

TEST_F(FilesTest, RemembersTheLayout) {
    window().addDockWidget(Qt::RightDockWidgetArea, &find<QDockWidget>("scanner"));
    choose("Shape");
    choose("Ember");
    choose("Quit");
    openWindow(app::chooseProjector({}));
    EXPECT_EQ(window().dockWidgetArea(&find<QDockWidget>("scanner")), Qt::RightDockWidgetArea);
    EXPECT_FALSE(find<QDockWidget>("shape").isVisible());
    EXPECT_EQ(find<QComboBox>("Colour Map").currentText(), "Ember");
    choose("Reset Layout");
    EXPECT_EQ(window().dockWidgetArea(&find<QDockWidget>("scanner")), Qt::LeftDockWidgetArea);
    EXPECT_TRUE(find<QDockWidget>("shape").isVisible());
}

TEST_F(FilesTest, TheDoctorIsInTheHelpMenu) {
    choose("Doctor…");
    const auto& report = find<QPlainTextEdit>("doctor's report");
    waitFor([&] { return report.toPlainText().contains("SIMD"); });
    EXPECT_THAT(report.toPlainText().toStdString(), HasSubstr("agrees with the reference"));
}

}  // namespace
}  // namespace phantomscope::test
