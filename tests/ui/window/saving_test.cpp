// What the window may replace: nothing that it has read, and nothing that the user has not been asked about.
#include <QAbstractButton>

#include "app/base/text_file.h"
#include "app/io/import.h"
#include "app/io/scene/scene_file.h"
#include "app/io/scene/scene_json.h"
#include "app/shapes/scan_notes.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class SavingTest : public WindowTest {
protected:
    void openAndEdit(const std::string& before = {}) {
        window().files().open(ui::toQt(folder.write("a.json", before + app::sceneToText(scene()))));
        type("shape.density", "5");
    }

    /// Another program changes the file. Returns what it now holds.
    std::string changeOnDisk() {
        app::Scene theirs = app::loadScene(path);
        theirs.exposure.seed += 1;
        app::saveScene(theirs, path);
        return app::readText(path);
    }

    void crashAndRecover(const std::function<void()>& meanwhile) {
        waitFor([this] { return window().state().recovery.isUpToDate(); });
        openWindow(app::chooseProjector({}));
        meanwhile();
        withMessage([this] { window().state().recovery.offerLeftovers(&window()); }, QMessageBox::Open);
    }

    std::string saveAndAnswer(QMessageBox::StandardButton answer) {
        return withMessage([this] { choose("Save"); }, answer).toStdString();
    }

    /// Does `act`, answers its dialog with `first`, and the message box that follows with `second`.
    std::string withTwoDialogs(const std::function<void()>& act, const std::function<void(QWidget&)>& first,
                               QMessageBox::StandardButton second) {
        QString text;
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, [&] {
            auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
            if (box == nullptr) return;
            timer.stop();
            text = box->text();
            box->button(second)->click();
        });
        withDialog(act, [&](QWidget& dialog) {
            first(dialog);
            timer.start(10);
        });
        return text.toStdString();
    }

    std::string saveAsAndAnswer(const std::string& name, QMessageBox::StandardButton answer) {
        return withTwoDialogs([this] { choose("Save As…"); },
                              [&](QWidget& dialog) { answerFileDialog(dialog, folder / name); }, answer);
    }

    static void click(QWidget& box, QMessageBox::StandardButton answer) {
        dynamic_cast<QMessageBox&>(box).button(answer)->click();
    }

    const std::string path = folder / "a.json";
};

TEST_F(SavingTest, AfterARecoverySaveAsksAboutAChangeOnDisk) {
    openAndEdit();
    std::string theirs;
    crashAndRecover([&] { theirs = changeOnDisk(); });
    EXPECT_THAT(saveAndAnswer(QMessageBox::Cancel), HasSubstr("has changed on disk"));
    EXPECT_EQ(app::readText(path), theirs);
    EXPECT_TRUE(window().isWindowModified());
    saveAndAnswer(QMessageBox::Yes);
    EXPECT_EQ(app::loadScene(path).phantom.shapes[0].density, 5);
}

TEST_F(SavingTest, AfterARecoveryAnUnchangedFileIsSavedAtOnce) {
    openAndEdit();
    crashAndRecover([] {});
    choose("Save");
    EXPECT_EQ(app::loadScene(path).phantom.shapes[0].density, 5);
}

TEST_F(SavingTest, AChangeWhileAQuestionIsUpIsAskedAbout) {
    openAndEdit();
    std::string theirs;
    const auto changeAndAnswer = [&](QMessageBox::StandardButton answer) {
        return [&, answer](QWidget& box) {
            theirs = changeOnDisk();
            click(box, answer);
        };
    };
    // The question before the edits are given up, and then Save's own.
    EXPECT_THAT(withTwoDialogs([this] { choose("New"); }, changeAndAnswer(QMessageBox::Save), QMessageBox::Cancel),
                HasSubstr("has changed on disk"));
    EXPECT_THAT(withTwoDialogs([this] { choose("Save"); }, changeAndAnswer(QMessageBox::Yes), QMessageBox::Cancel),
                HasSubstr("has changed on disk"));
    EXPECT_EQ(app::readText(path), theirs);
    EXPECT_EQ(shapes().at(0).density, 5);
}

TEST_F(SavingTest, CommentsAreDroppedOnlyAfterAsking) {
    openAndEdit("// Measured on the bench.\n");
    const std::string commented = app::readText(path);
    EXPECT_THAT(saveAndAnswer(QMessageBox::Cancel), HasSubstr("has comments"));
    EXPECT_EQ(app::readText(path), commented);
    saveAndAnswer(QMessageBox::Yes);
    EXPECT_EQ(app::readText(path), app::sceneToText(scene()));
    window().activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window()));
    type("phantom.name", "a//b");
    for (int round = 0; round < 2; ++round) choose("Save");
    EXPECT_FALSE(window().isWindowModified());
}

TEST_F(SavingTest, SaveAsAsksAboutAnotherFileAndWritesOnlyJson) {
    folder.write("b.json", "theirs");
    EXPECT_THAT(saveAsAndAnswer("b.json", QMessageBox::Cancel), HasSubstr("already exists"));
    EXPECT_EQ(app::readText(folder / "b.json"), "theirs");
    EXPECT_THAT(saveAsAndAnswer("b.pha", QMessageBox::Ok), HasSubstr("end the name in .json"));
    EXPECT_THAT(folder.names(), testing::ElementsAre("b.json"));
}

TEST_F(SavingTest, AnExportSparesTheImportedGeometry) {
    const std::string angles = folder.write("scan.xml", "0\n90\n180\n270\n");
    withDialog([&] { window().files().open(ui::toQt(angles)); },
               [](QWidget& dialog) { dynamic_cast<QDialog&>(dialog).accept(); });
    withDialog([this] { choose("Export Scan…"); },
               [this](QWidget& dialog) {
                   find<QLineEdit>("file", &dialog).setText(ui::toQt(folder / "scan.mha"));
                   dynamic_cast<QDialog&>(dialog).accept();
                   EXPECT_THAT(errorsShown(), HasSubstr("one of the files being read"));
                   dialog.close();
               });
    EXPECT_THAT(folder.names(), testing::ElementsAre("scan.xml"));
}

TEST_F(SavingTest, AnExportShowsTheNotesOfTheCommandLine) {
    type("scanner.detector.columns", "100");
    type("scanner.trajectory.views", "3");
    const auto notes = app::notesOn(scene(), app::selectViews(scene().scanner.trajectory, ":"));
    ASSERT_EQ(notes.size(), 1);
    const QString sentence = ui::sentenceOf(notes[0]);
    withDialog([this] { choose("Export Scan…"); },
               [&](QWidget& dialog) {
                   EXPECT_EQ(find<QLabel>("export notes", &dialog).text(), sentence);
                   EXPECT_TRUE(find<QLabel>("export notes", &dialog).isVisible());
                   find<QLineEdit>("file", &dialog).setText(ui::toQt(folder / "scan.npy"));
                   dynamic_cast<QDialog&>(dialog).accept();
               });
    waitFor([this] { return !find<ui::ExportProgress>().isRunning(); });
    EXPECT_TRUE(window().statusBar()->currentMessage().contains(sentence));
    EXPECT_THAT(folder.names(), testing::ElementsAre("scan.npy"));
}

}  // namespace
}  // namespace phantomscope::test
