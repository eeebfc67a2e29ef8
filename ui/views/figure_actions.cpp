#include "ui/views/figure_actions.h"

#include <QApplication>

#include "ui/views/figure_dialog.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/waiting.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

FigureActions::FigureActions(const Editor& editor, const DocumentFiles& files, LiveProjection& live, QWidget* window)
    : QObject(window),
      editor_(editor),
      files_(files),
      live_(live),
      window_(window),
      export_(makeAction(this, tr("Export &Figure…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_F}, "figure")),
      copy_(makeAction(this, tr("Copy Pict&ure"), {Qt::CTRL | Qt::SHIFT | Qt::Key_C})) {
    connect(export_, &QAction::triggered, this, [this] { openDialog(currentSource()); });
    connect(copy_, &QAction::triggered, this, [this] {
        try {
            if (!waitForCurrent()) return;
            const Figure figure = currentSource().make();
            copyFigure(figure);
            Q_EMIT done(tr("Copied the picture: %1").arg(figure.name));
        } catch (const std::exception& error) {
            showMessage(window_, QMessageBox::Warning, tr("The picture was not copied."), sentenceOf(error));
        }
    });
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget* /*old*/, const QWidget* now) {
        if (std::ranges::count(sources_, now, &Source::pane) > 0) lastPane_ = now;
    });
}

void FigureActions::add(const QWidget* pane, const QString& tag, std::function<Figure()> make,
                        std::function<bool()> offered, std::function<bool()> ready) {
    sources_.push_back({pane, tag, std::move(make), std::move(offered), std::move(ready)});
}

QAction* FigureActions::makeShortcutTo(const QString& tag) {
    QAction* action = makeAction(this, tr("Export as a Figure…"), {}, "figure");
    connect(action, &QAction::triggered, this, [this, tag] {
        const Source& source = *std::ranges::find(sources_, tag, &Source::tag);
        source.isOffered() ? openDialog(source) : Q_EMIT done(tr("This pane has nothing to show yet."));
    });
    return action;
}

const FigureActions::Source& FigureActions::currentSource() const {
    return *std::ranges::max_element(sources_, {}, [this](const Source& source) {
        return source.pane->isVisible() && source.isOffered() ? 1 + static_cast<int>(source.pane == lastPane_) : 0;
    });
}

bool FigureActions::waitFor(const Source& source) const {
    return waitInDialog(window_, tr("Finishing the exact picture…"), [&] { return source.isReady(); }) &&
           source.isOffered();
}

std::vector<Figure> FigureActions::figures() const {
    std::vector<Figure> made;
    for (const Source& source : sources_) {
        if (source.isOffered() && source.isReady())
            made.insert(&source == &currentSource() ? made.begin() : made.end(), source.make());
    }
    return made;
}

void FigureActions::openDialog(const Source& first) {
    TextField::commitFocused();
    if (!waitFor(first)) return;
    FigureDialog dialog(figures(), first.tag, editor_.document().fileStem(), files_, window_);
    live_.setWantedWhileShown(&dialog);
    connect(&live_, &LiveProjection::frameChanged, &dialog, &FigureDialog::refreshSoon);
    if (dialog.exec() == QDialog::Accepted) Q_EMIT done(dialog.outcome());
}

}  // namespace phantomscope::ui
