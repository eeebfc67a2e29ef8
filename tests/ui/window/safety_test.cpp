// Nothing is lost: recovery after a kill, files that change on disk, and dropped files.
#include <QAbstractButton>
#include <QApplication>
#include <QDir>
#include <QDropEvent>
#include <QListView>
#include <QMimeData>
#include <QProcess>

#include "app/io/import.h"
#include "app/io/scene/scene_file.h"
#include "app/io/scene/scene_json.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class SafetyTest : public WindowTest {
protected:
    static QStringList copies() {
        return QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/phantomscope/unsaved").entryList({"*.json"});
    }

    void waitForCopy() {
        waitFor([this] { return window().state().recovery.isUpToDate(); });
    }

    QString offer(QMessageBox::StandardButton answer) {
        return withMessage([this] { window().state().recovery.offerLeftovers(&window()); }, answer);
    }

    app::Scene openSaved() {
        app::saveScene(scene(), folder / "a.json");
        window().files().open(ui::toQt(folder / "a.json"));
        return scene();
    }

    void answerWhenAsked(QMessageBox::StandardButton answer) {
        bool asked = false;
        withDialog([&] { waitFor([&] { return asked; }); },
                   [&](QWidget& dialog) {
                       asked = true;
                       dynamic_cast<QMessageBox&>(dialog).button(answer)->click();
                   });
    }

    std::string status() { return window().statusBar()->currentMessage().toStdString(); }
};

/// The process that the next test kills.
TEST_F(SafetyTest, EditsAndWaitsToBeKilled) {
    if (qEnvironmentVariableIsEmpty("KILLED_DATA_HOME")) GTEST_SKIP() << "only the next test starts this one";
    qputenv("XDG_DATA_HOME", qgetenv("KILLED_DATA_HOME"));
    openWindow(app::chooseProjector({app::Backend::Cpu}));
    editor().ownDocument().markSaved("/nowhere/<b>mine</b>.json");
    editor().editSelected([](app::Shape& shape) { shape.density = 1.125; }, {});
    QTest::qWait(120'000);
    FAIL() << "it was not killed";
}

TEST_F(SafetyTest, AfterAKillTheNextStartOffersTheScene) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"GTEST_SHARD_INDEX", "GTEST_TOTAL_SHARDS"}) environment.remove(name);
    environment.insert("KILLED_DATA_HOME", qEnvironmentVariable("XDG_DATA_HOME"));
    environment.insert("TMPDIR", ui::toQt(folder / ""));
    QProcess victim;
    victim.setProcessEnvironment(environment);
    victim.start("/proc/self/exe", {"--gtest_filter=*ToBeKilled"});
    ASSERT_TRUE(victim.waitForStarted());
    waitFor([] { return !copies().empty(); });
    window().state().recovery.offerLeftovers(
        &window());  // It would wait for an answer if it offered a live window's copy.
    victim.kill();
    victim.waitForFinished();

    EXPECT_THAT(offer(QMessageBox::Cancel).toStdString(), HasSubstr("b>.json"));
    EXPECT_EQ(shapes()[0].density, 1);
    offer(QMessageBox::Open);
    app::Scene expected = app::loadScene("preset:head");
    expected.phantom.shapes[0].density = 1.125;
    EXPECT_EQ(scene(), expected);
    EXPECT_EQ(editor().ownDocument().path(), "/nowhere/<b>mine</b>.json");
    EXPECT_TRUE(window().isWindowModified());
    waitForCopy();
    EXPECT_EQ(copies().size(), 1);
    pickFile("Save As…", folder / "kept.json");
    waitForCopy();
    EXPECT_THAT(copies(), testing::IsEmpty());
}

TEST_F(SafetyTest, ACopyGoesWhenTheEditsAreUndoneOrGivenUp) {
    const auto editAndExpectCopy = [this] {
        editor().editSelected([](app::Shape& shape) { shape.density = 2; }, {});
        waitForCopy();
        EXPECT_EQ(copies().size(), 1);
    };
    editAndExpectCopy();
    editor().document().history().undo();
    waitForCopy();
    EXPECT_THAT(copies(), testing::IsEmpty());

    editAndExpectCopy();
    openWindow(app::chooseProjector({}));
    offer(QMessageBox::Discard);
    EXPECT_THAT(copies(), testing::IsEmpty());

    editAndExpectCopy();
    withMessage([this] { choose("Quit"); }, QMessageBox::Discard);
    EXPECT_THAT(copies(), testing::IsEmpty());
}

TEST_F(SafetyTest, AFileThatChangesIsReloadedAgainAndAgain) {
    app::Scene theirs = openSaved();
    type("angle", "40");
    for (const double density : {2, 3, 4}) {
        theirs.phantom.shapes[1].density = density;
        // Replaced, as editors do, and written in place, as scripts do.
        density == 3 ? static_cast<void>(folder.write("a.json", app::sceneToText(theirs)))
                     : app::saveScene(theirs, folder / "a.json");
        waitFor([&] { return scene() == theirs; });
        EXPECT_FALSE(window().isWindowModified());
    }
    EXPECT_EQ(editor().gantry().position().angleDeg, 40);
    editor().document().history().undo();
    EXPECT_EQ(shapes()[1].density, 3);
    EXPECT_TRUE(window().isWindowModified());
}

TEST_F(SafetyTest, UnsavedEditsAreAskedAbout) {
    app::Scene theirs = openSaved();
    type("shape.density", "5");
    const app::Scene mine = scene();
    const auto changeAndAnswer = [&](QMessageBox::StandardButton answer) {
        theirs.exposure.seed += 1;
        app::saveScene(theirs, folder / "a.json");
        answerWhenAsked(answer);
    };
    changeAndAnswer(QMessageBox::No);
    EXPECT_EQ(scene(), mine);
    changeAndAnswer(QMessageBox::Yes);
    EXPECT_EQ(scene(), theirs);
    editor().document().history().undo();
    EXPECT_EQ(scene(), mine);
}

TEST_F(SafetyTest, RecoveredEditsAreAskedAboutToo) {
    app::Scene theirs = openSaved();
    type("shape.density", "5");
    waitForCopy();
    openWindow(app::chooseProjector({}));
    offer(QMessageBox::Open);
    theirs.exposure.seed = 2;
    app::saveScene(theirs, folder / "a.json");
    answerWhenAsked(QMessageBox::No);
    EXPECT_EQ(shapes()[0].density, 5);
}

TEST_F(SafetyTest, AFileThatBreaksOrGoesLeavesTheSceneUnsaved) {
    app::Scene good = openSaved();
    folder.write("a.json", "{\n\"format\":");
    waitFor([this] { return window().isWindowModified(); });
    EXPECT_THAT(status(), HasSubstr("Line 2"));
    EXPECT_EQ(scene(), good);
    good.exposure.seed = 7;
    app::saveScene(good, folder / "a.json");
    waitFor([&] { return scene() == good && !window().isWindowModified(); });
    std::filesystem::remove(folder / "a.json");
    waitFor([this] { return window().isWindowModified(); });
    EXPECT_EQ(scene(), good);
}

TEST_F(SafetyTest, AFileDroppedAnywhereOpens) {
    int seed = 10;
    for (QWidget* target : std::initializer_list<QWidget*>{&find<ui::DetectorView>(), &find<QLineEdit>("phantom.name"),
                                                           &find<QListView>("shapes"), &find<ui::SpaceView>()}) {
        const app::Scene dropped{.phantom = {.shapes = {{}}}, .exposure = {.seed = ++seed}};
        const std::string path = folder / (std::to_string(seed) + " ü#.json");
        app::saveScene(dropped, path);
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(ui::toQt(path))});
        const QPoint point = target->mapTo(&window(), target->rect().center());
        // Qt 6.4 has only these constructors, and Qt 6.12 deprecates them.
        QT_WARNING_PUSH
        QT_WARNING_DISABLE_DEPRECATED
        QDragEnterEvent enter(point, Qt::CopyAction | Qt::MoveAction, &files, Qt::LeftButton, {});
        QDragMoveEvent move(point, Qt::CopyAction | Qt::MoveAction, &files, Qt::LeftButton, {});
        QT_WARNING_POP
        QDropEvent drop(point, Qt::CopyAction | Qt::MoveAction, &files, Qt::LeftButton, {});
        for (QEvent* event : std::initializer_list<QEvent*>{&enter, &move, &drop})
            QApplication::sendEvent(window().windowHandle(), event);
        QTest::qWait(50);
        EXPECT_EQ(scene(), dropped) << target->metaObject()->className();
        EXPECT_EQ(drop.dropAction(), Qt::CopyAction);
    }
}

TEST_F(SafetyTest, NoLabelReadsANameAsMarkup) {
    type("shape.name", "<h1>Big</h1>");
    type("scanner.axis_to_detector_mm", "0");
    waitFor([this] { return find<QLabel>("notes").text().contains("<h1>"); });
    EXPECT_THAT(find<QLabel>("notes").toolTip().toStdString(), HasSubstr("&lt;h1&gt;"));
    withDialog([this] { choose("Fill with Random Spheres…"); },
               [this](QWidget& dialog) {
                   int showing = 0;
                   for (const QLabel* label : window().findChildren<QLabel*>()) {
                       if (!label->text().contains("<h1>")) continue;
                       ++showing;
                       EXPECT_EQ(label->textFormat(), Qt::PlainText);
                   }
                   EXPECT_EQ(showing, 2);
                   dialog.close();
               });
}

}  // namespace
}  // namespace phantomscope::test
