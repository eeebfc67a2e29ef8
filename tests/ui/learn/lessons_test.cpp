#include <fmt/format.h>

#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QInputDialog>
#include <QRadioButton>
#include <QSlider>
#include <fstream>

#include "app/base/text_file.h"
#include "app/io/import.h"
#include "app/io/scene/scene_file.h"
#include "app/lessons/artefact_case.h"
#include "app/lessons/grade.h"
#include "tests/support/accuracy.h"
#include "tests/support/lesson_answers.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class LessonTest : public WindowTest {
protected:
    ui::Course& course() { return window().learn().course(); }
    std::string textOf(const QString& label) { return find<QLabel>(label).text().toStdString(); }

    void click(const QString& button) {
        QApplication::processEvents();
        QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton);
        QApplication::processEvents();
    }

    void start(int lesson) {
        press(Qt::Key_L, Qt::ControlModifier);
        click(QString("lesson %1").arg(lesson));
    }

    std::string verdict() {
        waitFor([this] { return find<ui::TaskCard>().isSettled(); });
        return textOf("verdict");
    }

    std::string check() {
        click("check answer");
        return verdict();
    }

    /// Gives these paths to the dialogs of an action, and returns the message that it ends in.
    std::string throughDialogs(const QString& action, std::vector<std::string> paths) {
        std::string message;
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, [&] {
            QWidget* dialog = QApplication::activeModalWidget();
            if (auto* box = qobject_cast<QMessageBox*>(dialog)) {
                message = box->text().toStdString();
                box->accept();
            } else if (qobject_cast<QFileDialog*>(dialog) != nullptr) {
                answerFileDialog(*dialog, paths.at(0));
                paths.erase(paths.begin());
            }
        });
        timer.start(10);
        choose(action);
        return message;
    }

    /// A lesson file of one question, whose every text is `words`.
    std::string writeLesson(const std::string& words, const std::string& measure = "magnification") {
        std::string path = folder / "mine.json";
        std::ofstream(path) << fmt::format(
            R"({{"format": "phantomscope-lesson", "version": 1, "title": {0:?}, "steps": [
            {{"title": {0:?}, "text": {0:?}, "scene": "preset:beads", "panes": ["sinogram", "shape", "scanner"],
              "controls": [{{"field": "phantom.shapes.0.enabled", "label": {0:?}}}],
              "question": {{"text": {0:?}, "hint": {0:?}, "measure": {1:?}}}}}]}})",
            words, measure);
        return path;
    }

    /// What a student does to reach each goal.
    void solve(const std::string& title) {
        const std::map<std::string, std::function<void()>> moves{
            {"Away from the centre",
             [&] {
                 auto& detector = find<ui::DetectorView>();
                 clickOn(detector, detector.canvas().topLeft() + window().state().view.pixelOf({49.2, 0}).toPoint());
             }},
            {"Set a magnification",
             [&] {
                 type("control scanner.source_to_axis_mm", "400");
                 type("control scanner.axis_to_detector_mm", "800");
             }},
            {"Read a sinogram",
             [&] {
                 type("control phantom.shapes.0.center_mm.0", "0");
                 type("control phantom.shapes.0.center_mm.1", "0");
             }},
            {"Cure the truncation", [&] { type("control scanner.detector.offset_mm.0", "60"); }},
            {"The filter", [&] { choose("Ramp"); }},
            {"Too few views", [&] { QTest::keyClick(&find<QSlider>({}, &find<ui::LessonPanel>()), Qt::Key_End); }},
            {"Rescue the top disc", [&] { type("control scanner.trajectory.start_z_mm", "60"); }},
            {"A full turn for every point", [&] { type("control scanner.trajectory.pitch_mm", "158"); }},
            {"Trade sharpness for noise", [&] { choose("Hann"); }},
            {"Less magnification", [&] { type("control scanner.axis_to_detector_mm", "240"); }},
            {"Thinner slices", [&] { type("control scanner.detector.cell_mm.1", "4"); }},
            {"Iodine's K edge", [&] { type("control exposure.spectrum.energy_kev", "34"); }},
            {"Cupping", [&] { find<QAbstractButton>("control exposure.water_correction").click(); }},
            {"Lessen the band",
             [&] { QTest::keyClick(&find<QComboBox>("control exposure.spectrum.type"), Qt::Key_Up); }},
            {"Flatten the field", [&] { type("control exposure.gain_spread", "0.001"); }},
            {"Pick the moment", [&] { type("control phantom.shapes.1.motion.phase_deg", "67.5"); }},
            {"Pay in views", [&] { type("control scanner.trajectory.views", "151"); }},
            {"Add what you know", [&] { choose("TV"); }},
            {"Calibrate it", [&] { type("control scanner.detector.offset_mm.0", "4,9 mm"); }},
            {"A turned detector", [&] { type("control scanner.detector.rotation_deg.2", "-3"); }},
        };
        moves.at(title)();
    }

    std::string answer(const app::Step& step, bool right) {
        if (step.task.kind == app::Task::Kind::Number) {
            const double known = std::stod(std::string(knownNumbers.at(step.title)));
            type("answer", QString::number(right ? known : known * 1.06));
            return verdict();
        }
        if (step.task.kind == app::Task::Kind::Choice) {
            const auto buttons = find<ui::TaskCard>().findChildren<QRadioButton*>();
            QTest::mouseClick(buttons.at(knownChoices.at(step.title) - (right ? 0 : 1)), Qt::LeftButton);
        } else if (right) {
            solve(step.title);
        }
        return check();
    }
};

class EveryLesson : public LessonTest, public testing::WithParamInterface<int> {};

TEST_P(EveryLesson, IsPlayedWithAWrongAndARightAnswerAtEachStep) {
    if (!optimised && GetParam() >= 8 && GetParam() != 14) GTEST_SKIP() << "too slow without optimisation";
    const app::Scene own = scene();
    start(GetParam());
    const app::Lesson lesson = course().current()->lesson;
    for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
        const app::Step& step = lesson.steps[index];
        SCOPED_TRACE(step.title);
        ASSERT_EQ(course().stepIndex(), index);
        EXPECT_EQ(scene(), *step.scene);
        for (const char* name : {"detector", "slices", "ray", "sinogram", "reconstruction"}) {
            const auto pane = static_cast<app::Pane>(std::ranges::find(app::paneNames, name) - app::paneNames.begin());
            const bool comesAlong =
                pane == app::Pane::Detector && std::ranges::count(step.panes, app::Pane::Profile) > 0;
            EXPECT_EQ(find<QDockWidget>(name).isVisible(), comesAlong || std::ranges::count(step.panes, pane) > 0)
                << name;
        }
        EXPECT_THAT(answer(step, false), testing::AnyOf("Too high.", "Not that one.", StartsWith("Not yet")));
        EXPECT_NE(textOf("advice"), "");
        EXPECT_NE(textOf("advice"), step.task.explanation);
        EXPECT_FALSE(ui::Course::solvedIn(*course().current())[index]);

        EXPECT_THAT(answer(step, true), StartsWith("Right"));
        EXPECT_EQ(textOf("advice"), step.task.explanation);
        EXPECT_TRUE(ui::Course::solvedIn(*course().current())[index]);
        click("next step");
    }
    EXPECT_EQ(textOf("score"), fmt::format("{0} of {0} steps solved", lesson.steps.size()));
    click("next step");
    EXPECT_EQ(course().current(), nullptr);
    EXPECT_EQ(scene(), own);
}

INSTANTIATE_TEST_SUITE_P(Lessons, EveryLesson, testing::Range(0, 15));

TEST_F(LessonTest, ProgressIsRememberedButAShownAnswerDoesNotCount) {
    start(1);
    type("answer", "49.2 kg");
    EXPECT_THAT(verdict(), HasSubstr("not a number"));
    EXPECT_EQ(find<QLineEdit>("answer").text(), "49.2 kg");
    type("answer", "4,92 cm");
    EXPECT_THAT(verdict(), StartsWith("Right"));
    click("next step");
    EXPECT_EQ(check(), "Type a number first.");
    type("answer", "60");
    EXPECT_EQ(verdict(), "Too low.");
    EXPECT_TRUE(find<QPushButton>("show answer").isHidden());
    check();
    click("show answer");
    EXPECT_THAT(verdict(), HasSubstr("98.48 mm"));

    openWindow(app::chooseProjector({}));
    start(1);
    EXPECT_EQ(course().stepIndex(), 1U);
    withMessage([&] { choose("Forget My Progress…"); }, QMessageBox::Yes);
    start(1);
    EXPECT_EQ(course().stepIndex(), 0U);
}

TEST_F(LessonTest, TheAnswerHasTheKeyboardAndPlayingStopsWithTheStep) {
    start(0);
    EXPECT_TRUE(find<QLineEdit>("answer").hasFocus());
    press(Qt::Key_Space);
    waitFor([&] { return editor().gantry().position().angleDeg > 0; });
    type("answer", "100 mm");
    EXPECT_THAT(verdict(), StartsWith("Right"));
    EXPECT_EQ(find<QPushButton>("next step").property("role"), "primary");
    EXPECT_EQ(find<QPushButton>("check answer").property("role"), "");
    click("next step");
    QTest::qWait(150);
    EXPECT_EQ(editor().gantry().position().angleDeg, 0);

    type("answer", "1,350");
    EXPECT_THAT(verdict(), HasSubstr("could mean either"));
    EXPECT_EQ(find<QPushButton>("comma groups").text(), "1350");
    click("comma is decimal");
    EXPECT_EQ(verdict(), "Too high.");
    EXPECT_TRUE(find<QLineEdit>("answer").hasFocus());
    press(Qt::Key_Return);
    verdict();
    EXPECT_TRUE(find<QLineEdit>("answer").hasFocus());
    EXPECT_EQ(course().work().find("Transmission")->attempts.at(0).answer, "1.350");
}

TEST_F(LessonTest, AStudentsReportIsMarkedFromTheTeachersFile) {
    const std::string path = folder / "homework.json";
    std::ofstream(path)
        << R"({"format": "phantomscope-lesson", "version": 1, "title": "Homework", "vary": {"d": {"min": 100, "max": 900}},
        "steps": [{"title": "Ask", "text": "It is {d} mm.", "scene": "preset:beads", "set": {"scanner.axis_to_detector_mm": "{d}"},
                   "question": {"text": "?", "measure": "magnification"}},
                  {"title": "Reach", "text": ".", "controls": ["scanner.axis_to_detector_mm"],
                   "goal": {"text": "!", "measure": "magnification", "at_least": 2}}]})";
    const auto giveName = [](QWidget& dialog) {
        dynamic_cast<QInputDialog&>(dialog).setTextValue("=Zoë <b>Ng");
        dynamic_cast<QDialog&>(dialog).accept();
    };
    withDialog([&] { window().learn().open(ui::toQt(path)); }, giveName);
    const double distanceMm = scene().scanner.axisToDetectorMm;
    EXPECT_EQ(course().step()->text, fmt::format("It is {} mm.", distanceMm));
    EXPECT_GT(distanceMm, 100);
    type("answer", "9");
    verdict();
    type("answer", QString::number(1 + distanceMm / 1000));
    EXPECT_THAT(verdict(), StartsWith("Right"));

    openWindow(app::chooseProjector({}));
    start(15);
    type("control scanner.axis_to_detector_mm", "1100");
    EXPECT_THAT(check(), StartsWith("Right"));
    pickFile("Export My Report…", folder / "mine.pdf");
    EXPECT_THAT(app::readText(folder / "mine.pdf"), StartsWith("%PDF"));
    const app::StudentReport report = app::reportFromText(app::readText(folder / "mine.json"));
    EXPECT_GT(QImage::fromData(QByteArray::fromBase64(report.steps.at(0).picture.c_str())).width(), 300);
    const app::Report row = app::gradeReports({}, path, {folder / "mine.json"})["students"][0];
    EXPECT_EQ(row["student"], "=Zoë <b>Ng");
    EXPECT_EQ(row.dump(), app::Report({{"student", row["student"]},
                                       {"file", row["file"]},
                                       {"marks", 2},
                                       {"at_first_try", 1},
                                       {"attempts", 3},
                                       {"steps", {1, 1}},
                                       {"remarks", app::Report::array()}})
                              .dump());

    EXPECT_THAT(throughDialogs("Grade Reports…", {folder / "mine.json", folder / "marks.csv"}), StartsWith("Saved"));
    EXPECT_THAT(app::readText(folder / "marks.csv"), HasSubstr("Zoë <b>Ng"));
}

TEST_F(LessonTest, AttemptsThatCannotBeReadAreSetAside) {
    course().openFile(ui::toQt(writeLesson("Ask")));
    type("answer", "9");
    verdict();
    const QDir stored(qEnvironmentVariable("XDG_DATA_HOME") + "/phantomscope/lessons");
    ASSERT_EQ(stored.entryList(QDir::Files).size(), 1);
    const std::string path = stored.filePath(stored.entryList(QDir::Files).front()).toStdString();
    const std::string damaged = app::readText(path).substr(0, 150);
    std::ofstream(path) << damaged;

    course().openFile(ui::toQt(folder / "mine.json"));
    type("answer", "8");
    verdict();
    type("answer", "7");
    verdict();
    const QStringList files = stored.entryList(QDir::Files);
    ASSERT_EQ(files.size(), 2);
    EXPECT_EQ(app::readText(stored.filePath(files.back()).toStdString()), damaged);
    EXPECT_EQ(app::reportFromText(app::readText(path)).steps.at(0).attempts.size(), 2U);
}

TEST_F(LessonTest, ATeacherChecksTheOpenLesson) {
    course().openFile(ui::toQt(writeLesson("Ask")));
    EXPECT_EQ(throughDialogs("Check the Lesson…", {}),
              "The lesson passes.\n\nok     1. \"Ask\": The answer: the magnification is 1.23.");
}

TEST_F(LessonTest, AnArtefactIsNamedAndCuredAndTheNextCaseFollows) {
    int number = 8;
    while (!app::artefactCase(number).steps[0].scene->scanner.trueMount) ++number;
    course().startCase(number);
    waitForPicture();
    EXPECT_THAT(textOf("reconstruction figures"), testing::Not(HasSubstr("views")));
    const double before = window().state().reconstruction.slice()->rmsError.value_or(0);
    find<ui::TaskCard>().findChildren<QRadioButton*>().at(6)->click();
    EXPECT_EQ(check(), "Right.");
    click("next step");
    type("control scanner.detector.offset_mm.0",
         QString::number(scene().scanner.trueMount.value_or(app::Mount()).offsetMm[0]));
    EXPECT_THAT(check(), StartsWith("Right"));
    waitForPicture();
    EXPECT_LT(window().state().reconstruction.slice()->rmsError.value_or(1), before / 2);
    click("next step");
    EXPECT_EQ(course().current()->caseNumber, number + 1);
}

TEST_F(LessonTest, TheStudentsSceneFileAndHistorySurviveALesson) {
    const std::string path = folder / "own.json";
    pickFile("Save As…", path);
    const std::string saved = app::readText(path);
    type("shape.density", "3");
    editor().selection().select({4});
    editor().gantry().setAngle(33);
    const app::Scene edited = scene();

    start(1);
    click("next step");
    type("control phantom.shapes.0.center_mm.0", "500");
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(scene(), *course().step()->scene);
    EXPECT_FALSE(editor().histories().canUndo());
    waitFor([&] { return window().state().recovery.isUpToDate(); });
    const QDir kept(qEnvironmentVariable("XDG_DATA_HOME") + "/phantomscope/unsaved");
    EXPECT_EQ(app::loadScene(kept.entryInfoList({"*.json"}).value(0).filePath().toStdString()), edited);
    pickFile("Save", folder / "copy.json");
    EXPECT_EQ(app::loadScene(folder / "copy.json"), scene());
    EXPECT_EQ(app::readText(path), saved);

    press(Qt::Key_F5);
    EXPECT_EQ(scene(), edited);
    EXPECT_EQ(editor().ownDocument().path().toStdString(), path);
    EXPECT_EQ(editor().selection().shapes(), app::Indices{4});
    EXPECT_EQ(editor().gantry().position().angleDeg, 33);
    EXPECT_TRUE(window().isWindowModified());
    EXPECT_TRUE(window().state().view.look().profile);
    EXPECT_TRUE(find<QDockWidget>("phantom").isVisible());
    EXPECT_FALSE(find<QDockWidget>("lessons").isVisible());

    press(Qt::Key_F7);
    EXPECT_EQ(course().step()->title, "Nearer the source");
    EXPECT_EQ(scene(), *course().step()->scene);
    EXPECT_THAT(withMessage([&] { window().close(); }, QMessageBox::Cancel).toStdString(), HasSubstr("own.json"));
    EXPECT_EQ(scene(), edited);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(shapes()[0].density, 1);
    EXPECT_FALSE(editor().ownDocument().isModified());
}

TEST_F(LessonTest, AChangeOnDiskWaitsForTheLessonToEnd) {
    const std::string path = folder / "own.json";
    pickFile("Save As…", path);
    start(1);
    const app::Scene other = app::loadScene("preset:beads");
    app::saveScene(other, path);
    QTest::qWait(800);
    EXPECT_EQ(scene(), *course().step()->scene);
    choose("All Lessons");
    waitFor([&] { return scene() == other; });
}

TEST_F(LessonTest, ATeachersFileOpensAsPlainTextAndFollowsItsEdits) {
    const std::string words = "<img src='file:///etc/passwd'><a href='x'>R&D %1</a>";
    const std::string path = writeLesson(words);
    pickFile("Open or Import…", path);
    EXPECT_EQ(window().workspaces().current(), ui::Workspace::Learn);
    EXPECT_TRUE(find<QDockWidget>("scanner").isVisible());
    EXPECT_FALSE(find<QDockWidget>("detector").isVisible());
    type("answer", "7");
    EXPECT_EQ(verdict(), "Too high.");
    int shown = 0;
    for (const QLabel* label : find<ui::LessonPanel>().findChildren<QLabel*>()) {
        EXPECT_EQ(label->textFormat(), Qt::PlainText);
        shown += static_cast<int>(label->text().startsWith(ui::toQt(words)));
    }
    EXPECT_EQ(shown, 6);

    writeLesson("Second draft");
    waitFor([&] { return course().step()->title == "Second draft"; });
    editor().selection().select(app::indicesFrom(0, shapes().size()));
    choose("Delete");
    EXPECT_FALSE(find<QWidget>("control phantom.shapes.0.enabled").isEnabled());

    openWindow(app::chooseProjector({}));
    start(15);
    EXPECT_EQ(course().step()->title, "Second draft");
    choose("All Lessons");
    writeLesson("Third draft", "girth");
    EXPECT_THAT(withMessage([&] { click("lesson 15"); }, QMessageBox::Ok).toStdString(),
                HasSubstr(R"(mine.json": steps.0.question.measure)"));
    EXPECT_FALSE(editor().showsLesson());
}

}  // namespace
}  // namespace phantomscope::test
