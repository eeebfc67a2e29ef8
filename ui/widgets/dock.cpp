#include "ui/widgets/dock.h"

#include <QAction>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

#include "ui/widgets/common.h"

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

Dock::Dock(const QString& title, const char* name, QWidget* content) : QDockWidget(title) {
    setObjectName(name);
    setWidget(content);
    // The bar leaves the mouse to the dock, which can be dragged by it.
    auto* bar = new QWidget;
    QLabel* label = makeLabel(title, "title");
    label->setContentsMargins(10, 7, 10, 7);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(0, 0, 4, 0);
    row->setSpacing(0);
    row->addWidget(label, 1);
    const auto addButton = [&](QAction* action, auto act) {
        connect(action, &QAction::triggered, this, act);
        QToolButton* button = makeToolButton(action);
        row->addWidget(button);
        button->hide();
        connect(this, &QDockWidget::topLevelChanged, button, &QWidget::setVisible);
    };
    addButton(makeAction(this, tr("Dock"), {}, "dock"), [this] { setFloating(false); });
    addButton(makeAction(this, tr("Close"), {}, "close"), [this] { close(); });
    setTitleBarWidget(bar);
}

void Dock::paintEvent(QPaintEvent* /*event*/) {
    if (!isFloating()) return;
    QPainter painter(this);
    painter.setPen(palette().color(QPalette::Dark));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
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
