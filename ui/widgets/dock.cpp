#include "ui/widgets/dock.h"

#include <QAction>
#include <QHBoxLayout>
#include <QLabel>
#include <QMainWindow>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

#include <QApplication>
#include <QLibraryInfo>
#include <QMouseEvent>
#include <QWindow>
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

class Scroller final : public QScrollArea {
public:
    QSize sizeHint() const override { return {minimumSizeHint().width(), widget()->sizeHint().height()}; }
    QSize minimumSizeHint() const override {
        return {widget()->minimumSizeHint().width() + verticalScrollBar()->sizeHint().width(), 60};
    }
};

}  // namespace

Dock::Dock(const QString& title, const char* name, QWidget* content, QWidget* tools)
    : QDockWidget(title), title_(makeLabel(title, "title")), hasTools_(tools != nullptr) {
    setObjectName(name);
    setWidget(content);
    // The bar leaves the mouse to the dock, which can be dragged by it.
    title_->setContentsMargins(10, 7, 10, 7);
    auto* row = new QHBoxLayout(bar_);
    row->setContentsMargins(0, 0, 6, 0);
    row->setSpacing(0);
    row->addWidget(title_, hasTools_ ? 0 : 1);
    if (hasTools_) row->addWidget(tools, 1);
    const auto addButton = [&](QAction* action, auto act) {
        connect(action, &QAction::triggered, this, act);
        QToolButton* button = makeToolButton(action);
        row->addWidget(button);
        button->hide();
        connect(this, &QDockWidget::topLevelChanged, button, &QWidget::setVisible);
    };
    addButton(makeAction(this, tr("Dock"), {}, "dock"), [this] { setFloating(false); });
    addButton(makeAction(this, tr("Close"), {}, "close"),
              [this] { features().testFlag(DockWidgetClosable) ? hide() : setFloating(false); });
    setTitleBarWidget(bar_);

    (new QHBoxLayout(noBar_))->setContentsMargins(0, 6, 0, 0);
    noBar_->hide();
    connect(this, &QDockWidget::visibilityChanged, this, &Dock::suitTitle, Qt::QueuedConnection);
    connect(this, &QDockWidget::topLevelChanged, this, &Dock::suitTitle, Qt::QueuedConnection);
}

void Dock::hideWhenCovered() {
    QSizePolicy policy = widget()->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    widget()->setSizePolicy(policy);
    connect(this, &QDockWidget::visibilityChanged, widget(), &QWidget::setVisible);
}

void Dock::suitTitle() {
    const auto* host = qobject_cast<QMainWindow*>(parentWidget());
    if (host == nullptr) return;
    // One that joins or leaves a group of tabs changes the others too.
    for (QDockWidget* each : host->findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) {
        auto* dock = dynamic_cast<Dock*>(each);
        const bool tabbed = !dock->isFloating() &&
                            std::ranges::any_of(host->tabifiedDockWidgets(dock),
                                                [](auto* other) { return !other->isHidden() && !other->isFloating(); });
        dock->title_->setVisible(!tabbed);
        dock->bar_->layout()->setContentsMargins(tabbed ? 10 : 0, tabbed ? 3 : 0, 6, tabbed ? 3 : 0);
        QWidget* wanted = tabbed && !dock->hasTools_ ? dock->noBar_ : dock->bar_;
        if (dock->titleBarWidget() == wanted) continue;
        dock->titleBarWidget()->hide();
        dock->setTitleBarWidget(wanted);
        wanted->show();
    }
}

bool Dock::event(QEvent* event) {
    if (event->type() == QEvent::MouseButtonDblClick && !isFloating()) {
        if (titleBarWidget()->geometry().contains(static_cast<QMouseEvent*>(event)->pos())) Q_EMIT maximiseWanted();
        return true;
    }
    auto* mouse = dynamic_cast<QMouseEvent*>(event);
    return (mouse != nullptr && dragOnWayland(*mouse)) || QDockWidget::event(event);
}

bool Dock::dragOnWayland(const QMouseEvent& event) {
    // A window cannot place itself there, so the compositor moves a floating dock. An older Qt also stops taking
    // input once a dock has been dragged to another side, so there the drag only floats it.
    const bool qtCanDrag = !isFloating() && QLibraryInfo::version() >= QVersionNumber(6, 11);
    if (qtCanDrag || !QGuiApplication::platformName().startsWith("wayland")) return false;

    const QPoint point = event.position().toPoint();
    if (event.type() != QEvent::MouseMove) {
        const bool grabs = event.type() == QEvent::MouseButtonPress && event.button() == Qt::LeftButton &&
                           titleBarWidget()->geometry().contains(point);
        grabbedAt_ = grabs ? std::optional(point) : std::nullopt;
        return grabs;
    }
    if (!grabbedAt_) return false;
    // Nothing happens within a few pixels, so that a double click still works.
    if ((point - *grabbedAt_).manhattanLength() < QApplication::startDragDistance()) return true;
    grabbedAt_.reset();
    if (isFloating()) {
        windowHandle()->startSystemMove();
    } else if (features().testFlag(DockWidgetFloatable)) {
        setFloating(true);
    }
    return true;
}

void Dock::paintEvent(QPaintEvent* /*event*/) {
    if (!isFloating()) return;
    QPainter painter(this);
    painter.setPen(palette().color(QPalette::Dark));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

QWidget* makeTools(const QList<QAction*>& actions, QWidget* lead) {
    auto* tools = new QWidget;
    auto* row = new QHBoxLayout(tools);
    row->setContentsMargins({});
    row->setSpacing(1);
    lead != nullptr ? row->addWidget(lead, 1) : row->addStretch();
    for (QAction* action : actions) row->addWidget(makeToolButton(action));
    return tools;
}

QWidget* makeScroller(QWidget* content) {
    auto* scroller = new Scroller;
    scroller->setWidget(content);
    content->setAutoFillBackground(false);
    scroller->viewport()->setAutoFillBackground(false);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroller;
}

}  // namespace phantomscope::ui
