#include "ui/check/check_plots.h"

#include <QMouseEvent>

namespace phantomscope::ui {
namespace {

const QColor ourColour(0x3F8CF2);
const QColor theirColour(0xE08A1E);
const QColor differenceColour(0xB05FD6);
const QColor undoneColour(0x2FA84F);

}  // namespace

CompareProfiles::CompareProfiles(const CheckState& state, const ViewState& look)
    : PlotWidget(tr("Profiles")), state_(state), look_(look) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    const auto redraw = qOverload<>(&QWidget::update);
    connect(&state, &CheckState::picturesChanged, this, redraw);
    connect(&state, &DetectorFrame::cursorChanged, this, redraw);
    connect(&state, &DetectorFrame::transformChanged, this, redraw);
    connect(&look, &ViewState::lookChanged, this, redraw);
}

Plot CompareProfiles::plot() const {
    const bool alongRow = look_.look().profileAlongRow;
    Plot plot = state_.emptyProfile(alongRow);
    plot.valueTitle = look_.lineIntegralUnit();
    plot.fullValueTitle = tr("Line integral (%1)").arg(plot.valueTitle);
    plot.whyEmpty = tr("There is no picture yet.");
    const Pictures* pictures = state_.pictures();
    if (pictures == nullptr) return plot;
    const gpu::CellBox line = state_.cellsOfProfile(alongRow);
    const auto curveOf = [&](const app::Image& image, const QColor& colour, const QString& name) {
        const std::vector<float> cells = cellsIn(image, line);
        return Curve{state_.samplesOfProfile(alongRow, {cells.begin(), cells.end()}), colour, name};
    };
    plot.curves = {curveOf(pictures->ours, ourColour, state_.names().first),
                   curveOf(pictures->theirs, theirColour, state_.names().second),
                   curveOf(pictures->difference, differenceColour, tr("Difference"))};
    plot.curves.front().width = 3.5;  // So that it shows from under an equal one.
    return plot;
}

ErrorByView::ErrorByView(const CheckState& state) : PlotWidget(tr("Error by view"), false), state_(state) {
    setToolTip(tr("Click to go to a view"));
    connect(&state, &CheckState::picturesChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &CheckState::findingsChanged, this, qOverload<>(&QWidget::update));
}

Plot ErrorByView::plot() const {
    const app::ViewSelection& views = state_.views();
    Plot plot{0, static_cast<double>(state_.editor().scene().scanner.trajectory.viewCount()), tr("View"),
              tr("RMS error")};
    plot.fromZero = true;
    plot.whyEmpty = state_.isDiagnosing() ? tr("It follows with the diagnosis.")
                    : state_.stack()      ? tr("Nothing could be compared.")
                                          : tr("It needs a stack.");
    const app::Comparison* comparison = state_.comparison();
    if (comparison == nullptr) return plot;
    plot.curves = {{{}, differenceColour, tr("As found")}};
    if (state_.canUndo()) plot.curves.push_back({{}, undoneColour, tr("Undone")});
    for (std::size_t index = 0; index < views.size(); ++index) {
        plot.curves.front().samples << QPointF(views[index].number, comparison->views[index].found.rms);
        if (state_.canUndo())
            plot.curves.back().samples << QPointF(views[index].number, comparison->views[index].left.rms);
    }
    plot.first = std::min(views.front().number, views.back().number) - 0.5;
    plot.last = std::max(views.front().number, views.back().number) + 0.5;
    plot.sampleWidth = 1;
    if (state_.pictures() != nullptr) plot.cursor = state_.pictures()->position.view;
    return plot;
}

void ErrorByView::mouseMoveEvent(QMouseEvent* event) {
    if (state_.comparison() == nullptr) return;
    const Plot shown = plot();
    const double view = Axis{shown.first, shown.last, frame().left(), frame().right()}.valueAt(event->position().x());
    state_.editor().gantry().setView(state_.views()[state_.indexNear(view)].number);
}

}  // namespace phantomscope::ui
