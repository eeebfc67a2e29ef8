// Drives the real window with mouse and key events. On a machine with a GPU, the window uses it.
#pragma once

#include <gmock/gmock.h>

#include <QTest>
#include <functional>

#include "tests/support/scratch_folder.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/widget_factory.h"
#include "ui/window/main_window.h"

/// Lets a failed comparison show its text.
inline void PrintTo(const QString& text, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << '"' << text.toStdString() << '"';
}

namespace phantomscope::test {

class WindowTest : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override {
        window_.reset();
        state_.reset();
    }

    /// Replaces the window with one on `head`.
    void openWindow(app::ChosenProjector projector);
    ui::MainWindow& window() { return *window_; }
    ui::Editor& editor() { return window_->state().editor; }
    const app::Scene& scene() { return editor().scene(); }
    const std::vector<app::Shape>& shapes() { return scene().phantom.shapes; }

    template <class Widget>
    Widget& find(const QString& name = {}, QObject* within = nullptr) {
        auto* widget = (within != nullptr ? within : window_.get())->findChild<Widget*>(name);
        if (widget == nullptr) throw std::logic_error("no widget " + name.toStdString());
        return *widget;
    }

    void waitFor(const std::function<bool()>& condition);
    void waitForPicture();
    /// Waits until the dialog shows what its choices give.
    void waitForPreview(QWidget& dialog);
    /// Clicks the field, types, and presses Enter.
    void type(const QString& field, const QString& text);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Presses in the middle of the widget and moves in ten steps. Leaves the button down unless `release`.
    void drag(QWidget& widget, const QPoint& by, bool release = true);
    struct Hold {
        Qt::MouseButton button = Qt::LeftButton;
        Qt::KeyboardModifiers modifiers;
        bool release = true;
    };
    /// The same from any point of the widget, whose window may be a floating dock.
    void dragOn(QWidget& widget, const QPoint& start, const QPoint& by, const Hold& hold);
    void clickOn(QWidget& widget, const QPoint& point, Qt::KeyboardModifiers modifiers = {});
    /// Brings the widget's dock to the front of its tabs.
    void reveal(QWidget& widget);
    /// Triggers the menu action with this text, less its &.
    void choose(const QString& text);
    /// Does `act`, which opens a modal dialog, and answers that with `answer`.
    void withDialog(const std::function<void()>& act, const std::function<void(QWidget&)>& answer);
    void answerFileDialog(QWidget& dialog, const std::string& path);
    /// Chooses an action that asks for a file.
    void pickFile(const QString& action, const std::string& path);
    /// Returns the text of the message box that `act` opens.
    QString withMessage(const std::function<void()>& act, QMessageBox::StandardButton answer);
    /// The errors that the forms show.
    std::string errorsShown();

    /// At one cell to a pixel, the drawn greys are the reference's for this scene and angle, to one level of 255.
    /// For a list of views, give the view's number as the angle.
    testing::AssertionResult drawsReference(const app::Scene& expected, double angleDeg);

    ScratchFolder folder;

private:
    ScratchFolder settingsFolder_;
    std::unique_ptr<ui::WindowState> state_;
    std::unique_ptr<ui::MainWindow> window_;
};

}  // namespace phantomscope::test
