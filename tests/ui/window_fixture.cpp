#include "tests/ui/window_fixture.h"

#include <QAbstractButton>
#include <QApplication>
#include <QSettings>
#include <QTimer>

#include "app/io/import.h"
#include "tests/support/accuracy.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::test {
namespace {

/// Made on first use, so that listing the tests needs no display.
class Application final : public testing::Environment {
public:
    void start() {
        if (application_) return;
        ui::prepareOpenGl();
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        application_ = std::make_unique<QApplication>(argumentCount_, &argument_);
        QApplication::setOrganizationName("Phantomscope");
    }

    void TearDown() override { application_.reset(); }

private:
    std::string name_ = "window_tests";
    int argumentCount_ = 1;
    char* argument_ = name_.data();
    std::unique_ptr<QApplication> application_;
};

auto* const application = static_cast<Application*>(testing::AddGlobalTestEnvironment(new Application));

}  // namespace

void WindowTest::SetUp() {
    if (qEnvironmentVariableIsEmpty("DISPLAY")) GTEST_SKIP() << "no display";
    application->start();
    ASSERT_TRUE(ui::isOpenGlAvailable());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, ui::toQt(settingsFolder_ / ""));
    qputenv("XDG_DATA_HOME", (settingsFolder_ / "").c_str());
    openWindow(app::chooseProjector({}));
    waitForPicture();
}

void WindowTest::openWindow(app::ChosenProjector projector) {
    window_.reset();
    state_.reset();
    state_ = std::make_unique<ui::WindowState>(std::move(projector));
    window_ = std::make_unique<ui::MainWindow>(*state_, app::loadScene("preset:head"), "preset:head");
    window_->showNormal();
    window_->resize(1500, 900);
    window_->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window_.get(), 60'000));
}

void WindowTest::waitFor(const std::function<bool()>& condition) {
    // Unlike QTest::qWaitFor, this wakes on each event, and so does not miss a short-lived state.
    QTimer heartbeat;
    heartbeat.start(20);
    for (const QDeadlineTimer deadline(optimised ? 60'000 : 240'000); !condition();
         QApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
        if (deadline.hasExpired()) throw std::runtime_error("waited in vain");
    }
}

void WindowTest::waitForPicture() {
    // Each pass lets a change of layout reach one level deeper.
    for (int pass = 0; pass < 3; ++pass) QApplication::processEvents();
    waitFor([this] { return window_->isSettled(); });
    QApplication::processEvents();
}

void WindowTest::waitForPreview(QWidget& dialog) {
    QApplication::processEvents();
    const auto workers = dialog.findChildren<ui::LatestJobWorker*>();
    waitFor([&] { return std::ranges::all_of(workers, &ui::LatestJobWorker::isIdle); });
}

void WindowTest::type(const QString& field, const QString& text) {
    auto& input = find<QLineEdit>(field);
    reveal(input);
    // A dialog that has closed leaves no window active, where there is no window manager.
    input.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(input.window(), 60'000));
    QTest::mouseClick(&input, Qt::LeftButton);
    ASSERT_TRUE(input.hasFocus());
    input.selectAll();
    QTest::keyClicks(&input, text);
    QTest::keyClick(&input, Qt::Key_Return);
}

void WindowTest::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    // A dialog that has closed leaves no window active, where there is no window manager.
    window_->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window_.get(), 60'000));
    QTest::keyClick(window_->windowHandle(), key, modifiers);
}

void WindowTest::drag(QWidget& widget, const QPoint& by, bool release) {
    dragOn(widget, widget.rect().center(), by, {.release = release});
}

void WindowTest::dragOn(QWidget& widget, const QPoint& start, const QPoint& by, const Hold& hold) {
    QWindow* top = widget.window()->windowHandle();
    const QPoint from = widget.mapTo(widget.window(), start);
    QTest::mouseMove(top, from);
    QTest::mousePress(top, hold.button, hold.modifiers, from);
    for (int step = 1; step <= 10; ++step)
        QTest::mouseEvent(QTest::MouseMove, top, Qt::NoButton, hold.modifiers, from + by * step / 10);
    if (hold.release) QTest::mouseRelease(top, hold.button, hold.modifiers, from + by);
}

void WindowTest::clickOn(QWidget& widget, const QPoint& point, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(widget.window()->windowHandle(), Qt::LeftButton, modifiers, widget.mapTo(widget.window(), point));
}

void WindowTest::reveal(QWidget& widget) {
    for (QDockWidget* dock : window_->findChildren<QDockWidget*>()) {
        if (dock->isAncestorOf(&widget)) dock->raise();
    }
    QApplication::processEvents();
}

void WindowTest::choose(const QString& text) {
    for (const QMenu* menu : window_->findChildren<QMenu*>()) {
        for (QAction* action : menu->actions()) {
            if (action->text().remove('&') != text || action->menu() != nullptr) continue;
            ASSERT_TRUE(action->isEnabled()) << text.toStdString();
            action->trigger();
            return;
        }
    }
    FAIL() << "no menu has " << text.toStdString();
}

void WindowTest::withDialog(const std::function<void()>& act, const std::function<void(QWidget&)>& answer) {
    bool answered = false;
    QTimer timer;
    QObject::connect(&timer, &QTimer::timeout, [&, before = QApplication::activeModalWidget()] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (dialog == before) return;
        timer.stop();
        answered = true;
        waitForPreview(*dialog);
        answer(*dialog);
    });
    timer.start(10);
    act();
    EXPECT_TRUE(answered) << "no dialog opened";
}

void WindowTest::answerFileDialog(QWidget& dialog, const std::string& path) {
    find<QLineEdit>("fileNameEdit", &dialog).setText(ui::toQt(path));
    dynamic_cast<QDialog&>(dialog).accept();
}

void WindowTest::pickFile(const QString& action, const std::string& path) {
    withDialog([&] { choose(action); }, [&](QWidget& dialog) { answerFileDialog(dialog, path); });
}

QString WindowTest::withMessage(const std::function<void()>& act, QMessageBox::StandardButton answer) {
    QString text;
    withDialog(act, [&](QWidget& dialog) {
        auto& box = dynamic_cast<QMessageBox&>(dialog);
        EXPECT_EQ(box.textFormat(), Qt::PlainText);
        text = box.text();
        box.button(answer)->click();
    });
    return text;
}

std::string WindowTest::errorsShown() {
    QString text;
    for (const QLabel* label : window_->findChildren<QLabel*>()) {
        if (label->property("role") == "error" && label->isVisible()) text += label->text();
    }
    return text.toStdString();
}

testing::AssertionResult WindowTest::drawsReference(const app::Scene& expected, double angleDeg) {
    waitForPicture();
    choose("Fit");
    choose("One Cell to a Pixel");
    waitForPicture();
    const QImage drawn = window_->surface().grabFramebuffer();
    const ui::ViewState& state = window_->state().view;
    const app::GreyWindow greys = state.greyWindow();
    const app::Trajectory& trajectory = expected.scanner.trajectory;
    const View view = viewOf(expected, trajectory.isList() ? app::positionOfView(trajectory, angleDeg)
                                                           : app::positionAtAngle(trajectory, angleDeg));
    const gpu::Detector& detector = view.detector;
    const QPoint corner = (state.detectorRect().topLeft() * window_->devicePixelRatioF()).toPoint();
    const QPointF offCenter =
        QRectF(corner, QSize(detector.columns, detector.rows)).center() - QRectF(drawn.rect()).center();
    if (offCenter.manhattanLength() > 2 * window_->devicePixelRatioF())
        return testing::AssertionFailure() << "off centre";

    const gpu::BeamLaw law = app::lawOf(expected);
    std::set<int> levels;
    const int stride = optimised ? 5 : 23;
    for (int row = 0; row < detector.rows; row += stride) {
        for (int column = row % 3; column < detector.columns; column += stride) {
            if (!drawn.rect().contains(corner + QPoint(column, row))) continue;
            double value = view.referenceAt(column, row);
            if (state.look().quantity == app::Quantity::Transmission) {
                value = law.transmissionOf(value);
            }
            const double grey = 255 * std::clamp((value - greys.black) / (greys.white - greys.black), 0.0, 1.0);
            const int found = qRed(drawn.pixel(corner + QPoint(column, row)));
            if (std::abs(found - grey) > 1) {
                return testing::AssertionFailure()
                       << "cell " << column << ", " << row << " is " << found << ", not " << grey;
            }
            levels.insert(found);
        }
    }
    if (levels.size() < 10) return testing::AssertionFailure() << "the picture is too plain to prove anything";
    return testing::AssertionSuccess();
}

}  // namespace phantomscope::test
