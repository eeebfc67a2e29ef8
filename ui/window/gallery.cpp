#include "ui/window/gallery.h"

#include "app/io/images/stack_formats.h"
#include "app/io/scene/presets.h"
#include "app/reconstruction/reconstructed_slice.h"
#include "app/scan/forward_model.h"
#include "app/scene/scene_model.h"
#include "app/scene/shape_edit.h"
#include "ui/widgets/colour_maps.h"
#include "ui/widgets/dock.h"
#include "ui/widgets/widget_factory.h"

#include <QFileInfo>
#include <QKeyEvent>
#include <QLabel>
#include <QMenuBar>
#include <QPainter>
#include <QPainterPath>
#include <QPushButton>

namespace phantomscope::ui {
namespace {

constexpr int thumbnailPixels = 256;

/// The slice with the most edges, in which each density gets a grey of its own, however near it is to the next.
QImage sliceThumbnailOf(const gpu::Model& model, const gpu::StopCheck& stop) {
    const app::Extent extent = app::extentOf(model).value_or(app::Extent{});
    const auto gridOf = [&](const app::SlicePlane& plane, int side) {
        const double halfMm = 1.06 * std::max(extent.halfMm()[plane.across()], extent.halfMm()[plane.up()]);
        return app::SliceGrid{plane,
                              extent.middleMm()[plane.across()] - halfMm,
                              extent.middleMm()[plane.up()] + halfMm,
                              2 * halfMm / side,
                              side,
                              side};
    };
    const auto edgesIn = [&](const app::SlicePlane& plane) {
        std::vector<float> runs = app::sliceOf(model, gridOf(plane, thumbnailPixels / 2), stop);
        return (std::ranges::unique(runs).begin() - runs.begin()) * (plane.normal == 2 ? 3 : 2) *
               (plane.placeMm == 0 ? 9 : 8);
    };
    const std::array planes{app::SlicePlane{2, 0}, app::SlicePlane{2, -0.28 * extent.halfMm().z},
                            app::SlicePlane{2, model.solids.back().centerMm.z}, app::SlicePlane{1, 0}};
    const app::SliceGrid grid = gridOf(*std::ranges::max_element(planes, {}, edgesIn), 2 * thumbnailPixels);
    std::vector<float> values = app::sliceOf(model, grid, stop);
    const std::set<float> distinct(values.begin(), values.end());
    const std::vector<float> levels(distinct.begin(), distinct.end());
    for (float& value : values) value = static_cast<float>(std::ranges::lower_bound(levels, value) - levels.begin());
    return ColourScale{0, {0, static_cast<double>(levels.size()) - 0.5}}
        .paint(values, grid.columns)
        .scaledToWidth(thumbnailPixels, Qt::SmoothTransformation);
}

QImage projectionThumbnailOf(const app::Scene& whole, const std::shared_ptr<const gpu::Model>& model,
                             gpu::Projector& projector, const gpu::StopCheck& stop) {
    const app::Scanner scanner =
        app::withCoarserCells(whole.withoutShapes(), std::max(whole.scanner.detector.columns / thumbnailPixels, 1))
            .scanner;
    const app::Trajectory& trajectory = scanner.trajectory;
    const gpu::Detector detector = app::detectorOf(scanner);
    const double view = trajectory.views / (app::isHelix(trajectory) ? 2.0 * trajectory.passes : 5.0);
    const auto images = projector.allocate(detector, 1);
    app::simulateViews({model}, std::array{app::PosedView{app::poseOf(scanner, app::positionOfView(trajectory, view))}},
                       projector, *images, stop);
    std::vector<float> scratch;
    const std::span<const float> cells = app::asFloats(images->onHost(), scratch);
    return ColourScale{2, app::automaticWindow(0, std::ranges::max(cells))}.paint(cells, detector.columns);
}

/// A preset's slice and projection, above its name.
class PresetCard final : public QAbstractButton {
public:
    explicit PresetCard(const app::Preset& preset) : description_(toQt(preset.description())) {
        setObjectName("preset " + toQt(preset.name));
        setText(toQt(preset.title()));
        setToolTip(plainToolTip(description_ + "\npreset:" + toQt(preset.name)));
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        setMinimumSize(QSize(12, 10) * fontMetrics().height());
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

    void display(std::array<QImage, 2> pictures) {
        pictures_ = std::move(pictures);
        update();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click()
                                                                        : QAbstractButton::keyPressEvent(event);
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        const QPalette colours = QGuiApplication::palette();
        const double line = fontMetrics().height();
        QPainter painter(this);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        QPainterPath card;
        card.addRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 7, 7);
        const QRectF top(0, 0, width(), height() - 5 * line);
        painter.setClipPath(card);
        painter.fillRect(rect(), colours.base());
        painter.fillRect(top, Qt::black);
        for (int half = 0; half < 2; ++half) {
            QRectF place(
                {},
                QSizeF(pictures_.at(half).size()).scaled(top.width() / 2 - 6, top.height() - 8, Qt::KeepAspectRatio));
            place.moveCenter({top.width() * (1 + 2 * half) / 4, top.center().y()});
            painter.drawImage(place, pictures_.at(half));
        }
        painter.setClipping(false);
        const bool isLit = underMouse() || hasFocus();
        painter.strokePath(card, QPen(colours.color(isLit ? QPalette::Link : QPalette::Mid), isLit ? 2 : 1));
        const QRectF words(10, top.bottom() + 0.4 * line, width() - 20, 1.2 * line);
        painter.setPen(colours.color(QPalette::PlaceholderText));
        painter.drawText(QRectF(words.bottomLeft(), QSizeF(words.width(), 3 * fontMetrics().lineSpacing())),
                         Qt::TextWordWrap,
                         fontMetrics().elidedText(description_, Qt::ElideRight, qRound(2.5 * words.width())));
        QFont bold = font();
        bold.setBold(true);
        painter.setFont(bold);
        painter.setPen(colours.color(QPalette::Text));
        painter.drawText(
            words,
            QFontMetrics(bold).elidedText(
                QFontMetrics(bold).horizontalAdvance(text()) > words.width() ? text().section(" (", 0, 0) : text(),
                Qt::ElideRight, qRound(words.width())));
    }

private:
    QString description_;
    std::array<QImage, 2> pictures_;
};

}  // namespace

Gallery::Gallery(QMainWindow& window, FileActions& files) : QWidget(&window), window_(window), files_(files) {
    setObjectName("gallery");
    setAutoFillBackground(true);
    setFocusPolicy(Qt::ClickFocus);
    hide();
    window.installEventFilter(this);
}

void Gallery::present() {
    if (layout() == nullptr) {
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(24, 18, 14, 14);
        row->setSpacing(24);
        row->addWidget(makeSide());
        row->addWidget(makeCards(), 1);
    }
    fillRecent();
    layOut();
    show();
    raise();
    setFocus();
}

QWidget* Gallery::makeSide() {
    auto* side = new QWidget;
    side->setFixedWidth(16 * fontMetrics().height());
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->addWidget(makeLabel(tr("Phantomscope"), "headline"));
    QLabel* purpose =
        makeMutedLabel(tr("Design a CT phantom, and watch its projection and its reconstruction follow."));
    purpose->setWordWrap(true);
    column->addWidget(purpose);
    column->addSpacing(10);
    const auto add = [&](const QString& text, const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        button->setObjectName(text);
        button->setMinimumHeight(2 * fontMetrics().height());
        connect(button, &QPushButton::clicked, this, act);
        column->addWidget(button);
        return button;
    };
    add(tr("New Phantom"), [this] { files_.startAnew(); })->setProperty("role", "primary");
    add(tr("Open or Import…"), [this] { files_.chooseAndOpen(); });
    add(tr("Take a Lesson"), [this] { Q_EMIT lessonsWanted(); });
    add(tr("Check Your Projections"), [this] { Q_EMIT checkWanted(); });
    column->addSpacing(10);
    column->addWidget(makeLabel(tr("Recent files"), "heading"));
    recent_ = new QWidget;
    (new QVBoxLayout(recent_))->setContentsMargins({});
    column->addWidget(recent_);
    column->addStretch();
    return side;
}

void Gallery::fillRecent() {
    qDeleteAll(recent_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    for (const QString& path : FileActions::recentFiles()) {
        // A lone & would become a mnemonic.
        auto* button =
            new QPushButton(fontMetrics()
                                .elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 14 * fontMetrics().height())
                                .replace('&', "&&"));
        button->setProperty("role", "file");
        button->setToolTip(plainToolTip(path));
        connect(
            button, &QPushButton::clicked, this, [this, path] { files_.open(path); }, Qt::QueuedConnection);
        recent_->layout()->addWidget(button);
    }
    if (recent_->layout()->isEmpty()) recent_->layout()->addWidget(makeMutedLabel(tr("None yet")));
}

QWidget* Gallery::makeCards() {
    auto* page = new QWidget;
    grid_ = new QGridLayout(page);
    grid_->setContentsMargins(0, 0, 6, 0);
    grid_->setSpacing(10);
    grid_->addWidget(makeLabel(tr("Or start from a preset"), "title"), 0, 0, 1, -1);
    for (const app::Preset& preset : app::presets()) {
        cards_ << new PresetCard(preset);
        connect(cards_.back(), &QAbstractButton::clicked, this,
                [this, &preset] { files_.open(toQt(app::presetPrefix) + toQt(preset.name)); });
    }
    worker_.submit([this](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        const auto projector = gpu::makeCpuProjector(gpu::Precision::Single);
        std::vector<std::array<QImage, 2>> pictures;
        for (const app::Preset& preset : app::presets()) {
            const app::Scene scene = preset.scene();
            const auto model = std::make_shared<const gpu::Model>(app::modelOf(scene.phantom));
            pictures.push_back({sliceThumbnailOf(*model, stop), projectionThumbnailOf(scene, model, *projector, stop)});
        }
        return [this, pictures] {
            for (int index = 0; index < cards_.size(); ++index)
                static_cast<PresetCard*>(cards_[index])->display(pictures.at(index));
        };
    });
    QWidget* scroller = makeScroller(page);
    scroller->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return scroller;
}

void Gallery::layOut() {
    setGeometry(window_.rect().adjusted(0, window_.menuBar()->sizeHint().height(), 0, 0));
    const int line = fontMetrics().height();
    const int columns = std::clamp((width() - 21 * line) / (13 * line), 1, 5);
    for (int index = 0; index < cards_.size(); ++index) {
        grid_->removeWidget(cards_[index]);
        grid_->addWidget(cards_[index], 1 + index / columns, index % columns);
    }
}

bool Gallery::eventFilter(QObject* /*window*/, QEvent* event) {
    if (event->type() == QEvent::Resize && !isHidden()) layOut();
    // The tabs of docks are made late, and would come to lie on top.
    if (event->type() == QEvent::LayoutRequest && !isHidden()) raise();
    return false;
}

bool Gallery::event(QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    // A plain key must not change the panes that it covers.
    if (event->type() == QEvent::ShortcutOverride && key->modifiers() == Qt::NoModifier &&
        (key->key() < Qt::Key_F1 || key->key() > Qt::Key_F10)) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) hide();
    return QWidget::event(event);
}

}  // namespace phantomscope::ui
