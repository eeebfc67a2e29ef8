#include "ui/check/stack_dialog.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QSpinBox>
#include <limits>

#include "app/base/errors.h"
#include "app/commands/compare.h"
#include "app/io/images/series.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/colour_maps.h"
#include "ui/widgets/preview_dialog.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// CT0007.proj stands for CT####.proj, if it has such neighbours and holds one view.
QString seriesOf(const QString& path, const app::Detector& detector) {
    const std::optional<std::filesystem::path> pattern = app::seriesAround(path.toStdString());
    if (!pattern) return path;
    try {
        return QFileInfo(path).suffix().toLower() == "proj" ||
                       app::openStack(path.toStdString(), detector)->shape().views == 1
                   ? toQt(pattern->string())
                   : path;
    } catch (const app::InputError&) {
        return path;
    }
}

/// The range that the files' numbers give, or else the one that spreads the stack's views over the scan. Part of
/// a scan whose files start at 1 can be read in two ways, so it gets the whole scan, and the error says what to type.
QString likelyViews(const app::StackShape& shape, int scanViews) {
    const std::vector<int>& numbers = shape.numbers;
    if (shape.views == scanViews || shape.views == 0) return QString("0:%1").arg(scanViews);
    if (!numbers.empty() && numbers.front() == 1) return QString("0:%1").arg(scanViews);
    if (!numbers.empty() && numbers.back() < scanViews) {
        return QString("%1:%2:%3")
            .arg(numbers.front())
            .arg(numbers.back() + 1)
            .arg(numbers.size() > 1 ? numbers[1] - numbers[0] : 1);
    }
    if (shape.views > 1 && scanViews % shape.views == 0)
        return QString("0:%1:%2").arg(scanViews).arg(scanViews / shape.views);
    return QString("0:%1").arg(std::min(shape.views, scanViews));
}

/// The number type in which a headerless stack holds just the scan's views, or else the usual one.
app::RawType likelyType(const QString& path, const app::Scanner& scanner) {
    for (const auto type : {app::RawType::Uint16, app::RawType::Float64}) {
        try {
            if (app::openStack(path.toStdString(), scanner.detector, {type})->shape().views ==
                scanner.trajectory.viewCount())
                return type;
        } catch (const app::InputError&) {
            continue;
        }
    }
    return app::RawType::Float32;
}

/// Why the stack cannot be compared with a scene that has this scanner, or nothing if it can.
std::optional<app::Diagnostic> refusalOf(const TheirStack& stack, const app::Scanner& scanner) {
    try {
        const app::RequestedComparison opened(
            stack.requestFor(std::make_shared<const app::Scene>(app::Scene{.scanner = scanner})),
            {.path = stack.path.toStdString(), .layout = stack.layout});
        return std::nullopt;
    } catch (const app::InputError& error) {
        return error.diagnostic();
    }
}

/// The greys run between two percentiles, since a wrong number type makes a few cells enormous.
QImage pictureOf(const std::vector<float>& cells, int columns) {
    std::vector<float> sample;
    for (std::size_t cell = 0; cell < cells.size(); cell += cells.size() / 20'011 + 1) {
        if (std::isfinite(cells[cell])) sample.push_back(cells[cell]);
    }
    std::ranges::sort(sample);
    const std::size_t tail = sample.size() / 1000;
    const app::GreyWindow window =
        sample.empty() ? app::GreyWindow() : app::automaticWindow(sample[tail], sample[sample.size() - 1 - tail]);
    return ColourScale{0, window}.paint(cells, columns);
}

class StackDialog final : public PreviewDialog {
public:
    StackDialog(const TheirStack& stack, const app::Scene& scene, QWidget* parent)
        : PreviewDialog(tr("Open %1").arg(QFileInfo(stack.path).fileName()), tr("Compare"), parent),
          stack_(stack),
          scene_{.scanner = scene.scanner},
          guessesViews_(stack.views == ":") {
        const bool headerless = app::isHeaderless(stack.path.toStdString());
        app::RawLayout& layout = stack_.layout;
        if (headerless) {
            if (stack.revision == 0) layout.type = likelyType(stack.path, scene.scanner);
            addChoice(tr("Numbers"), {"float32", "float64", "uint16"}, static_cast<int>(layout.type),
                      [&layout](int index) { layout.type = static_cast<app::RawType>(index); });
            addChoice(tr("Byte order"), {tr("Little-endian"), tr("Big-endian")}, static_cast<int>(layout.bigEndian),
                      [&layout](int index) { layout.bigEndian = index == 1; });
            addCount(tr("Header bytes"), 0, std::numeric_limits<int>::max(), static_cast<int>(layout.headerBytes),
                     [&layout](int bytes) { layout.headerBytes = bytes; });
        }
        addChoice(tr("Order"),
                  {tr("View, row, column"), tr("Row, view, column (ASTRA)"), tr("View, column, row"),
                   tr("Row, column, view"), tr("Column, view, row"), tr("Column, row, view")},
                  static_cast<int>(layout.order),
                  [&layout](int index) { layout.order = static_cast<app::ArrayOrder>(index); });
        app::Detector& detector = scene_.scanner.detector;
        // A MetaImage brings its own.
        if (const QString ending = QFileInfo(stack.path).suffix().toLower(); ending != "mha" && ending != "mhd") {
            addCount(tr("Detector's columns"), 1, 16384, detector.columns,
                     [&detector](int count) { detector.columns = count; });
            addCount(tr("Detector's rows"), 1, 16384, detector.rows, [&detector](int count) { detector.rows = count; });
        }
        views_->setText(stack.views);
        views_->setToolTip(
            tr("Which of the scene's views the stack holds: A:B or A:B:STEP. As in Python, B is not included."));
        addRow(tr("The scene's views"), views_);
        connect(views_, &QLineEdit::textEdited, this, [this] {
            guessesViews_ = false;
            refreshSoon();
        });
    }

    const TheirStack& stack() const { return stack_; }
    const app::Detector& detector() const { return scene_.scanner.detector; }

protected:
    LatestJobWorker::Job preview() override {
        stack_.views = views_->text();
        return [this, asked = stack_, scene = scene_, guesses = guessesViews_](const gpu::StopCheck& /*stop*/) {
            app::checkTogether(scene);
            const auto source = app::openStack(asked.path.toStdString(), scene.scanner.detector, asked.layout);
            const app::StackShape& shape = source->shape();
            const QImage picture = pictureOf(source->read(shape.views / 2), shape.columns);
            TheirStack stack = asked;
            if (guesses) stack.views = likelyViews(shape, scene.scanner.trajectory.viewCount());
            // The picture is shown beside a refusal too, since it helps to find the right layout.
            return [this, picture, shape, guesses, views = stack.views, refusal = refusalOf(stack, scene.scanner)] {
                showPicture(picture);
                showRemark(tr("%L1 × %L2 cells in each of %L3 views. This is the middle one.")
                               .arg(shape.columns)
                               .arg(shape.rows)
                               .arg(shape.views));
                if (guesses && guessesViews_) views_->setText(stack_.views = views);
                if (refusal) throw app::InputError("{}", *refusal);
            };
        };
    }

private:
    void addCount(const QString& label, int least, int most, int value, const std::function<void(int)>& store) {
        auto* box = new QSpinBox;
        box->setRange(least, most);
        box->setValue(value);
        addRow(label, box);
        connect(box, &QSpinBox::valueChanged, this, [this, store](int count) {
            store(count);
            refreshSoon();
        });
    }

    TheirStack stack_;
    app::Scene scene_;
    bool guessesViews_;
    QLineEdit* views_ = new QLineEdit;
};

}  // namespace

std::optional<TheirStack> settleStack(TheirStack stack, bool ask, Editor& editor, QWidget* parent) {
    const auto opensAsItIs = [&stack, scanner = editor.scene().scanner] {
        stack.path = seriesOf(stack.path, scanner.detector);
        return !app::isHeaderless(stack.path.toStdString()) && !refusalOf(stack, scanner);
    };
    if (!ask && computeWhileDrawing(opensAsItIs)) return stack;

    StackDialog dialog(stack, editor.scene(), parent);
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    app::Scene resized = editor.scene();
    resized.scanner.detector = dialog.detector();
    editor.document().replaceScene(std::move(resized), QObject::tr("Resize the Detector"));
    return dialog.stack();
}

}  // namespace phantomscope::ui
