#include "ui/check/compare_pane.h"

#include <QActionGroup>
#include <QEvent>
#include <QPushButton>
#include <QToolButton>

#include "ui/widgets/dock.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

ComparePane::ComparePane(CheckState& state, const ViewState& look, const QList<QAction*>& offers,
                         const QList<QAction*>& tools, QMenu* menu)
    : state_(state),
      look_(look),
      profiles_(new CompareProfiles(state, look)),
      subtitle_(makeMutedLabel()),
      window_(new GreyWindowControl(tr("compared pictures' window"), this)),
      range_(new NumberField({"±", "", {0, 1e30, true}})) {
    views_ = {new CompareView(state, tr("Exact")), new CompareView(state, tr("Yours")),
              new CompareView(state, tr("Difference"))};
    views_[0]->installEventFilter(this);
    auto* inner = new QVBoxLayout(pictures_);
    inner->setContentsMargins({});
    inner->setSpacing(2);
    inner->addLayout(makeControls(menu));
    inner->addLayout(grid_, 1);
    grid_->setVerticalSpacing(0);
    grid_->setHorizontalSpacing(fontMetrics().height());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 2);
    column->setSpacing(0);
    column->addLayout(makeHeader(tools));
    column->addWidget(pictures_, 1);
    column->addWidget(empty_ = makeEmpty(offers), 1);

    blink_.setInterval(500);
    connect(&blink_, &QTimer::timeout, this, [this] {
        blinkShowsTheirs_ = !blinkShowsTheirs_;
        dealLayers();
    });
    connect(&state, &CheckState::picturesChanged, this, &ComparePane::paintLayers);
    connect(&state, &DetectorFrame::cursorChanged, this, &ComparePane::showProbe);
    connect(&look, &ViewState::lookChanged, this, &ComparePane::paintLayers);
    arrange();
    paintLayers();
}

QLayout* ComparePane::makeHeader(const QList<QAction*>& tools) {
    QLabel* title = makeLabel(tr("Comparison"), "title");
    title->setContentsMargins(10, 7, 10, 7);
    subtitle_->setObjectName("compared view");
    subtitle_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 6, 0);
    row->addWidget(title);
    row->addWidget(makeTools(tools, subtitle_), 1);
    return row;
}

QLayout* ComparePane::makeControls(QMenu* menu) {
    modes_->setObjectName("compare mode");
    modes_->setAccessibleName(tr("How the pictures are shown"));
    auto* group = new QActionGroup(this);
    const QStringList names{tr("Side by Side"), tr("Difference Alone"), tr("Blink"), tr("Wipe")};
    const std::array keys{Qt::Key_G, Qt::Key_D, Qt::Key_B, Qt::Key_W};
    for (int index = 0; index < names.size(); ++index) {
        modes_->addItem(names[index]);
        QAction* action =
            menu->addAction(names[index], keys.at(index), this, [this, index] { modes_->setCurrentIndex(index); });
        group->addAction(action)->setCheckable(true);
    }
    group->actions().constFirst()->setChecked(true);
    connect(modes_, &QComboBox::currentIndexChanged, this, [this, group](int index) {
        group->actions().at(index)->setChecked(true);
        arrange();
    });

    connect(window_, &GreyWindowControl::refused, this, &ComparePane::refused);
    connect(window_, &GreyWindowControl::chosen, this, [this](const std::optional<app::GreyWindow>& window) {
        manualWindow_ = window;
        paintLayers();
    });
    connect(window_->automatic(), &QCheckBox::clicked, this, [this](bool on) {
        if (on) manualRange_.reset();
        paintLayers();
    });
    range_->setObjectName("difference range");
    range_->setAccessibleName(tr("Range of the difference's colours"));
    range_->setToolTip(plainToolTip(range_->accessibleName() + tr(". Type a value, or drag sideways.")));
    range_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(range_, &NumberField::unreadable, this, &ComparePane::refused);
    connect(range_, &NumberField::edited, this, [this](double value) {
        if (!(std::abs(value) > 1e-30 && std::abs(value) < 1e30)) {
            Q_EMIT refused(tr("The difference's range must be from 1e-30 to 1e30."));
            return;
        }
        manualRange_ = std::abs(value);
        paintLayers();
    });

    auto* row = new QHBoxLayout;
    row->setContentsMargins(10, 0, 10, 0);
    row->setSpacing(6);
    row->addWidget(modes_);
    row->addStretch();
    for (QWidget* part : std::initializer_list<QWidget*>{makeLabel(tr("Window")), window_->lower(), window_->upper(),
                                                         makeLabel(tr("Difference")), range_, window_->automatic()}) {
        row->addWidget(part);
    }
    return row;
}

QWidget* ComparePane::makeEmpty(const QList<QAction*>& offers) {
    QLabel* headline = makeLabel({}, "headline");
    QLabel* text = makeMutedLabel();
    text->setObjectName("why nothing is compared");
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QAction* action : offers) {
        QPushButton* button = makePushButton(action);
        buttons->addWidget(button);
        connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    }
    buttons->addStretch();
    auto* empty = new QWidget;
    auto* column = new QVBoxLayout(empty);
    column->setContentsMargins(QMargins(4, 0, 4, 4) * fontMetrics().height());
    column->setSpacing(14);
    column->addStretch();
    for (QLabel* label : {headline, text}) {
        label->setAlignment(Qt::AlignHCenter);
        label->setWordWrap(true);
        column->addWidget(label);
    }
    column->addLayout(buttons);
    column->addStretch();
    const auto explain = [this, headline, text] {
        const bool idle = !state_.stack() && !state_.isPinned();
        headline->setText(idle                         ? tr("Is your projector right?")
                          : state_.trouble().isEmpty() ? tr("Reading…")
                                                       : tr("These cannot be compared"));
        text->setText(idle ? tr("Open its projections of this scene. Phantomscope compares them with exact ones,\n"
                                "and names the mistake: a flipped row, a reversed turn, a wrong distance.")
                           : state_.trouble());
    };
    connect(&state_, &CheckState::findingsChanged, empty, explain);
    explain();
    return empty;
}

void ComparePane::arrange() {
    const bool all = mode() == Mode::SideBySide;
    for (QWidget* part : std::initializer_list<QWidget*>{views_[0], views_[1], views_[2], profiles_})
        grid_->removeWidget(part);
    for (int index = 0; index < 3; ++index) {
        if (all || index == 0) grid_->addWidget(views_[index], index / 2, index % 2);
        if (index > 0) views_[index]->setVisible(all);
    }
    grid_->addWidget(profiles_, 1, all ? 1 : 0);
    grid_->setColumnStretch(0, 1);
    grid_->setColumnStretch(1, all ? 1 : 0);
    grid_->setRowStretch(0, all ? 1 : 7);
    grid_->setRowStretch(1, all ? 1 : 2);
    mode() == Mode::Blink ? blink_.start() : blink_.stop();
    dealLayers();
}

bool ComparePane::eventFilter(QObject* /*watched*/, QEvent* event) {
    // The views are of one size, to a pixel.
    if (event->type() == QEvent::Resize) state_.setCanvasSize(views_[0]->canvas().size());
    return false;
}

void ComparePane::showEvent(QShowEvent* /*event*/) {
    if (mode() == Mode::Blink) blink_.start();
    paintLayers();
}

void ComparePane::paintLayers() {
    const Pictures* pictures = state_.pictures();
    pictures_->setVisible(pictures != nullptr);
    empty_->setVisible(pictures == nullptr);
    layers_.clear();
    subtitle_->clear();
    if (pictures != nullptr && isVisible()) {
        // One window for both, so that equal greys are equal values, unless your units are plainly not ours.
        const app::GreyWindow& our = pictures->ourRange;
        const app::GreyWindow& their = pictures->theirRange;
        const double ratio = (their.white - their.black) / (our.white - our.black);
        const bool alike = !(ratio > 4 || ratio < 0.25) || ratio == 0 || std::isinf(ratio);
        const app::GreyWindow both =
            app::automaticWindow(std::min(our.black, their.black), std::max(our.white, their.white));
        const app::GreyWindow ours = manualWindow_.value_or(alike ? both : app::automaticWindow(our.black, our.white));
        const app::GreyWindow theirs = alike ? ours : app::automaticWindow(their.black, their.white);
        const double range = manualRange_.value_or(state_.differenceRange());
        window_->display(ours, !manualWindow_ && !manualRange_);
        range_->setValue(range);
        range_->setStep(std::pow(10, std::round(std::log10(range)) - 2));

        const auto add = [&](const QString& title, const app::Image& image, const ColourScale& scale) {
            layers_.push_back({title, scale, scale.paint(image.cells, image.columns)});
        };
        const auto [ourName, theirName] = state_.names();
        const QString unit = look_.lineIntegralUnit();
        add(ourName, pictures->ours, {look_.look().colourMap, ours, unit});
        add(theirName, pictures->theirs, {look_.look().colourMap, theirs, alike ? unit : tr("your units")});
        add(state_.isPinned() ? tr("Now − pinned") : tr("Yours − exact"), pictures->difference,
            {static_cast<int>(colourMaps().size()) - 1, {-range, range}, unit});
        subtitle_->setText(tr("view %1, at %2°%3")
                               .arg(formatNumber(pictures->position.view), formatNumber(pictures->position.angleDeg),
                                    pictures->undone ? tr(", with the mistakes undone") : QString()));
    }
    dealLayers();
    showProbe();
}

void ComparePane::dealLayers() {
    using Layers = std::vector<CompareView::Layer>;
    for (int index = 0; index < 3; ++index)
        views_[index]->setLayers(layers_.empty() ? Layers() : Layers{layers_[index]});
    if (layers_.empty() || mode() == Mode::SideBySide) return;
    views_[0]->setLayers(mode() == Mode::Wipe    ? Layers{layers_[0], layers_[1]}
                         : mode() == Mode::Blink ? Layers{layers_[blinkShowsTheirs_ ? 1 : 0]}
                                                 : Layers{layers_[2]});
}

void ComparePane::showProbe() {
    const Pictures* pictures = state_.pictures();
    if (pictures == nullptr) {
        Q_EMIT probed({});
        return;
    }
    const QPoint cell = state_.cursor();
    const auto valueIn = [&](const app::Image& image) {
        return formatNumber(cellsIn(image, {cell.x(), cell.x() + 1, cell.y(), cell.y() + 1}).front());
    };
    Q_EMIT probed(tr("%1 %2     %3 %4     difference %5     column %6, row %7")
                      .arg(state_.names().first, valueIn(pictures->ours), state_.names().second.toLower(),
                           valueIn(pictures->theirs), valueIn(pictures->difference))
                      .arg(cell.x())
                      .arg(cell.y()));
}

}  // namespace phantomscope::ui
