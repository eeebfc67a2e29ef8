// phantomscope: reads the flags and opens the window. Exit codes are those of phantomscope-cli.
#include <QApplication>
#include <QBuffer>
#include <QTimer>
#include <QWindow>
#include <cstdio>

#include "app/base/spelling.h"
#include "app/cli/boundary.h"
#include "app/commands/scene_input.h"
#include "app/io/images/open_stack.h"
#include "app/io/import.h"
#include "app/lessons/lesson_file.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"
#include "ui/window/main_window.h"

namespace phantomscope::ui {
namespace {

using app::cli::ExitCode;

struct Options {
    std::string scene = "preset:head";
    app::Backend backend = app::Backend::Auto;
    std::optional<double> angleDeg;
    Workspace workspace = Workspace::Design;
    std::string screenshot;
};

/// Only the import dialog offers the choices that the command line has flags for.
app::ImportedScene importWithoutChoices(const std::string& source) {
    try {
        const auto print = [](const app::Diagnostic& note) { std::fprintf(stderr, "note: %s\n", note.text().c_str()); };
        return app::openScene({.scene = source, .note = print});
    } catch (const app::InputError& error) {
        if (!error.diagnostic().namesAnyOption()) throw;
        throw app::InputError("{}. That is a flag of phantomscope-cli. In the window, use File → Open or Import…",
                              error.what());
    }
}

void checkOptions(const Options& options) {
    if (app::isStackName(options.scene) && app::kindOfFile(options.scene) == app::FileKind::Unknown) {
        throw app::InputError(
            "{:?} is named as a stack of projections; start with its scene, then drop it on the window", options.scene);
    }
    if (options.screenshot.empty()) return;
    if (!app::lowerCase(options.screenshot).ends_with(".png")) {
        throw app::InputError("the screenshot's name {:?} must end in .png", options.screenshot);
    }
    app::checkOutputPath(options.screenshot);
}

/// Qt aborts when it cannot reach a display. This turns that into a message and an exit code.
void explainMissingDisplay(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type != QtFatalMsg) {
        if (type != QtInfoMsg) std::fprintf(stderr, "%s\n", qPrintable(message));
        return;
    }
    std::fputs("error: cannot open a window; run this on a desktop or under xvfb-run, or use phantomscope-cli\n",
               stderr);
    std::_Exit(ExitCode::MachineFailed);
}

void takeScreenshot(MainWindow& window, const std::string& path) {
    const LiveTexture& texture = window.state().texture;
    const auto isReady = [&] { return window.windowHandle()->isExposed() && window.isSettled(); };
    do {
        QApplication::processEvents(isReady() ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
    } while (!isReady());
    // The status bar has just been given its text, and must make room for it.
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    window.statusBar()->layout()->activate();
    for (const QString& failure : {texture.failure(), window.surface().failure()}) {
        if (!failure.isEmpty()) throw app::MachineError("{}", failure.toStdString());
    }

    QBuffer png;
    if (!window.grab().save(&png, "PNG")) throw app::MachineError("cannot encode the screenshot");
    app::AtomicFile file(path);
    file.write(std::string_view(png.data().constData(), png.size()));
    file.commit();
    if (!texture.reason().isEmpty()) std::fprintf(stderr, "note: %s\n", qPrintable(texture.reason()));
    std::puts(nameOf(texture.path().value()));
}

ExitCode run(int argc, char** argv) {
    Options options;
    CLI::App program("Edit a CT phantom and watch its projection", "phantomscope");
    program.add_option("SCENE", options.scene,
                       "A scene file, another tool's phantom, a lesson, or preset:NAME (default: the gallery)");
    app::cli::addBackendFlag(program, options.backend);
    app::cli::addNumber(program, "--angle", options.angleDeg, "The angle to start at")->type_name("DEG");
    app::cli::addChoice(program, "--workspace", options.workspace, {"design", "check", "learn"}, "The one to start in");
    program.add_option("--screenshot", options.screenshot, "Save the window, print the display path and exit")
        ->type_name("FILE.png");
    if (!app::cli::parseFlags(program, argc, argv)) return ExitCode::Done;

    checkOptions(options);
    const std::string lesson = app::isLessonFile(options.scene) ? std::exchange(options.scene, Options().scene) : "";
    if (!lesson.empty()) {
        app::loadLesson(lesson);
        if (options.angleDeg || (program.count("--workspace") > 0 && options.workspace != Workspace::Learn)) {
            throw app::InputError("a lesson sets its own angle and workspace; leave out --angle and --workspace");
        }
    }
    app::ImportedScene source = importWithoutChoices(options.scene);
    if (!lesson.empty()) source.files.emplace_back(lesson);
    app::checkSparesInputs({options.screenshot}, source.files);
    app::Scene& scene = source.scene;
    const bool imported = source.kind != app::FileKind::Scene;
    if (options.angleDeg) app::positionAtAngle(scene.scanner.trajectory, *options.angleDeg);
    app::ChosenProjector projector = app::chooseProjector({options.backend});

    prepareOpenGl();
    int qtArgumentCount = 1;
    const QtMessageHandler usualHandler = qInstallMessageHandler(explainMissingDisplay);
    const QApplication application(qtArgumentCount, argv);
    qInstallMessageHandler(usualHandler);
    QApplication::setOrganizationName("Phantomscope");
    QApplication::setApplicationName("Phantomscope");
    QApplication::setApplicationDisplayName("Phantomscope");
    // Wayland finds the window's icon through the desktop entry.
    QApplication::setDesktopFileName("phantomscope");
    // These have no window that an OpenGL widget could draw in.
    if (const QString platform = QApplication::platformName();
        QStringList{"offscreen", "minimal", "vnc"}.contains(platform)) {
        throw app::MachineError(
            "Qt's platform {:?} cannot show OpenGL; unset QT_QPA_PLATFORM, and without a desktop run this under "
            "xvfb-run",
            platform.toStdString());
    }
    if (!isOpenGlAvailable()) {
        throw app::MachineError("the window needs OpenGL 3.3; install the graphics driver, or Mesa (libgl1-mesa-dri)");
    }

    WindowState state(std::move(projector));
    MainWindow window(state, std::move(scene), imported ? QString() : toQt(options.scene), source.files);
    window.workspaces().show(options.workspace);
    if (options.angleDeg) state.editor.gantry().setAngle(*options.angleDeg);
    if (program.count("SCENE") + program.count("--angle") + program.count("--workspace") +
            program.count("--screenshot") ==
        0)
        window.gallery().present();
    window.show();
    if (!lesson.empty()) window.learn().open(toQt(lesson));
    if (imported) window.statusBar()->showMessage(sentenceOf(source.notes.front()), 20'000);
    if (options.screenshot.empty()) {
        QTimer::singleShot(0, &window, [&] { state.recovery.offerLeftovers(&window); });
        QApplication::exec();
    } else {
        takeScreenshot(window, options.screenshot);
    }
    return ExitCode::Done;
}

}  // namespace
}  // namespace phantomscope::ui

int main(int argc, char** argv) {
    return phantomscope::app::cli::runProgram([&] { return phantomscope::ui::run(argc, argv); });
}
