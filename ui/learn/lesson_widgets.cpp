#include "ui/learn/lesson_widgets.h"

#include <QGuiApplication>
#include <QPainter>
#include <QStyle>

#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

QLabel* makeParagraph(const QString& text, const char* role) {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    label->setSizePolicy(policy);
    return label;
}

void StepStrip::display(std::vector<bool> solved, std::size_t current) {
    solved_ = std::move(solved);
    current_ = current;
    setAccessibleName(
        tr("%1 of %2 steps solved").arg(std::count(solved_.begin(), solved_.end(), true)).arg(solved_.size()));
    update();
}

void StepStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    const double gap = solved_.size() > 20 ? 1 : 4;
    const double pitch = (width() + gap) / static_cast<double>(solved_.size());
    for (std::size_t step = 0; step < solved_.size(); ++step) {
        const double thickness = step == current_ ? 7 : 3;
        painter.setBrush(solved_[step]
                             ? QColor(0x2FA84F)
                             : QGuiApplication::palette().color(step == current_ ? QPalette::Link : QPalette::Dark));
        painter.drawRoundedRect(
            QRectF(pitch * static_cast<double>(step), (height() - thickness) / 2, pitch - gap, thickness), 2, 2);
    }
}

void setRole(QWidget& widget, const char* role) {
    widget.setProperty("role", role);
    widget.style()->unpolish(&widget);
    widget.style()->polish(&widget);
    widget.update();
}

}  // namespace phantomscope::ui
