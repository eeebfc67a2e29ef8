#include "ui/design/slices/slices_pane.h"

#include <QActionGroup>
#include <QGuiApplication>
#include <QLabel>
#include <QToolButton>

#include "app/shapes/matter.h"
#include "app/shapes/pick.h"
#include "ui/widgets/level_control.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// The grey scale, lying down.
class GreyBar final : public QWidget {
public:
    explicit GreyBar(const SliceState& state) : state_(state) {
        setFixedHeight(fontMetrics().height() + 13);
        connect(&state, &SliceState::windowChanged, this, qOverload<>(&QWidget::update));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const ColourScale scale = state_.colourScale();
        const QRectF bar(20, 1, width() - 31, 6);
        painter.drawImage(bar, colourMaps().at(scale.map).colours);
        painter.setPen(QGuiApplication::palette().color(QPalette::PlaceholderText));
        painter.drawRect(bar.adjusted(-1, -1, 0, 0));
        drawAxis(painter, {scale.labelledWindow().black, scale.labelledWindow().white, bar.left(), bar.right()}, bar,
                 Qt::BottomEdge);
    }

private:
    const SliceState& state_;
};

}  // namespace

SlicesPane::SlicesPane(const Editing& editing, SliceState& state, QMenu* menu) : state_(state) {
    grid_->setContentsMargins(4, 0, 8, 4);
    grid_->setSpacing(4);
    // The same in every arrangement. Otherwise a row of slices would keep the pane too wide to leave the row.
    setMinimumSize(QSize(25, 16) * fontMetrics().height());
    QMenu* own = menu->addMenu(tr("&Slices"));
    QAction* fit = makeAction(this, tr("&Fit the Slices"), {Qt::SHIFT | Qt::Key_F}, "fit");
    connect(fit, &QAction::triggered, &state_, &SliceState::fit);
    QAction* home = makeAction(this, tr("Crosshair to the &Origin"), {Qt::SHIFT | Qt::Key_O}, "origin");
    connect(home, &QAction::triggered, this, [&editor = editing.editor] { editor.crosshair().moveTo({}); });
    tools_ = {home, fit};
    own->addActions(tools_);
    own->addSeparator();

    auto* group = new QActionGroup(this);
    group->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    connect(group, &QActionGroup::triggered, this, &SlicesPane::arrange);
    for (const int normal : {2, 1, 0}) cells_ << makeCell(editing, normal, own);
    for (QAction* action : enlarge_) group->addAction(action);
    controls_ = makeControls();
    arrange();
}

bool SlicesPane::isCurrent() const {
    return std::ranges::all_of(views_, &SliceView::isCurrent);
}

QWidget* SlicesPane::makeCell(const Editing& editing, int normal, QMenu* menu) {
    Editor& editor = editing.editor;
    const QString name = worldAxes()[normal].name;
    auto* view = new SliceView(editing, state_, normal);
    views_.at(normal) = view;
    auto* place = new NumberField({name, "mm", {-1e7, 1e7}, 0.5});
    place->setObjectName("crosshair " + name);
    place->setAccessibleName(tr("Place of the %1 slice").arg(sliceNameOf(normal).toLower()));
    place->setToolTip(plainToolTip(place->accessibleName() + tr(". Shift and the wheel over the slice also move it.")));
    connect(place, &NumberField::unreadable, this, &SlicesPane::refused);
    connect(place, &NumberField::edited, this, [&editor, normal](double mm) { editor.crosshair().moveTo(normal, mm); });
    connect(&editor.crosshair(), &Crosshair::moved, place,
            [&editor, place, normal] { place->setValue(editor.crosshair().pointMm()[normal]); });
    QAction* enlarge = makeAction(this, tr("Only the &%1 Slice").arg(sliceNameOf(normal)),
                                  {static_cast<Qt::Key>(Qt::Key_X + normal)}, "single");
    enlarge->setCheckable(true);
    enlarge->setIconVisibleInMenu(false);
    menu->addAction(enlarge);
    enlarge_ << enlarge;

    auto* header = new QHBoxLayout;
    header->setContentsMargins({});
    header->addStretch();
    header->addWidget(place);
    header->addWidget(makeToolButton(enlarge));
    auto* cell = new QWidget(this);
    auto* column = new QVBoxLayout(cell);
    column->setContentsMargins({});
    column->setSpacing(1);
    column->addLayout(header);
    column->addWidget(view, 1);
    return cell;
}

QWidget* SlicesPane::makeControls() {
    QLabel* density = makeLabel({}, "title");
    density->setObjectName("slice probe");
    QLabel* place = makeMutedLabel();
    QLabel* matter = makeLabel();
    matter->setObjectName("slice matter");
    const auto showProbe = [this, density, matter, place] {
        if (!isVisible() && !density->text().isEmpty()) return;
        const gpu::Vec3 mm = state_.probeMm();
        const Editor& editor = state_.editor();
        const double value = app::densityAt(*editor.modelInView(), mm);
        const QString materials = toQt(app::materialsAt(editor.shapesInView(), editor.scene().phantom.overlap, mm));
        density->setText((editor.scene().exposure.hasSpectrum() ? tr("%1 × water") : tr("Density %1"))
                             .arg(formatNumber(value, editor.scene().exposure.hasSpectrum() ? 4 : 6)));
        matter->setText(formatHu(app::huOf(value)) +
                        (materials.isEmpty() ? "" : ", " + materials.left(80).simplified()));
        place->setText(tr("at %1, %2, %3 mm").arg(formatNumber(mm.x, 4), formatNumber(mm.y, 4), formatNumber(mm.z, 4)));
    };
    connect(this, &WatchedPane::shownChanged, density, showProbe);
    connect(&state_, &SliceState::probeChanged, density, showProbe);
    connect(&state_, &SliceState::windowChanged, density, showProbe);
    connect(&state_.editor().crosshair(), &Crosshair::moved, density, showProbe);
    connect(&state_.editor(), &Editor::sceneChanged, density, showProbe);
    connect(&state_.editor(), &Editor::shapesMoved, density, showProbe);

    auto* window = new LevelControl(tr("slices' window"));
    auto* bar = new GreyBar(state_);
    connect(window, &LevelControl::chosen, &state_, &SliceState::setWindow);
    connect(window, &LevelControl::refused, this, &SlicesPane::refused);
    const auto showWindow = [this, window, bar] {
        window->display(state_.colourScale().window, state_.hasAutomaticWindow(), state_.editor().showsHu());
        bar->update();
    };
    connect(&state_, &SliceState::windowChanged, window, showWindow);
    connect(&state_.editor(), &Editor::sceneChanged, window, showWindow);

    auto* controls = new QWidget(this);
    auto* probe = new QVBoxLayout;
    probe->setSpacing(0);
    for (QLabel* label : {density, matter, place}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        probe->addWidget(label);
    }
    auto* greys = new QVBoxLayout;
    greys->setSpacing(2);
    greys->addWidget(window);
    greys->addWidget(bar);
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(8, 2, 0, 0);
    row->addLayout(probe, 1);
    row->addLayout(greys);
    return controls;
}

/// One alone, three in a row where the pane is wide, or else the axial one large beside the others.
void SlicesPane::arrange() {
    const auto chosen = std::ranges::find_if(enlarge_, &QAction::isChecked) - enlarge_.begin();
    const bool single = chosen < enlarge_.size();
    const bool inRow = width() > 2.2 * height();
    for (int index = 0; index < 3; ++index) {
        QWidget* cell = cells_[index];
        grid_->removeWidget(cell);
        cell->setVisible(!single || index == chosen);
        const bool isTall = single || inRow || index == 0;
        if (!cell->isHidden())
            grid_->addWidget(cell, isTall ? 0 : index - 1,
                             single  ? 0
                             : inRow ? index
                                     : std::min(index, 1),
                             isTall ? 2 : 1, 1);
        grid_->setColumnStretch(index, index == 0 ? 5 : single ? 0 : inRow ? 5 : 3 * (2 - index));
        grid_->setRowStretch(index, index < 2 ? 1 : 0);
    }
    grid_->removeWidget(controls_);
    grid_->addWidget(controls_, 2, 0, 1, single ? 1 : inRow ? 3 : 2);
}

}  // namespace phantomscope::ui
