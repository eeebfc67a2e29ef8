#include "ui/widgets/grey_window_control.h"

#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

GreyWindowControl::GreyWindowControl(const QString& name, QWidget* owner)
    : QObject(owner),
      lower_(makeEnd(tr("Lower end of the %1").arg(name), &app::GreyWindow::black)),
      upper_(makeEnd(tr("Upper end of the %1").arg(name), &app::GreyWindow::white)),
      automatic_(new QCheckBox(tr("Auto"))) {
    automatic_->setToolTip(plainToolTip(tr("The %1 follows the least and the greatest value.").arg(name)));
    connect(automatic_, &QCheckBox::clicked, this,
            [this](bool on) { Q_EMIT chosen(on ? std::nullopt : std::optional(window_)); });
}

NumberField* GreyWindowControl::makeEnd(const QString& name, double app::GreyWindow::*end) {
    auto* field = new NumberField({.range = {-1e30, 1e30}});
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setToolTip(plainToolTip(name + tr(". Type a value, or drag sideways.")));
    field->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(field, &NumberField::unreadable, this, &GreyWindowControl::refused);
    connect(field, &NumberField::edited, this, [this, end](double value) {
        app::GreyWindow window = window_;
        const double width = std::max(window.white - window.black, std::abs(value) * 1e-5);
        window.*end = value;
        // An end that passes the other takes it along.
        if (window.black >= window.white) {
            const bool lower = end == &app::GreyWindow::black;
            window = {lower ? value : value - width, lower ? value + width : value};
        }
        Q_EMIT chosen(window);
    });
    return field;
}

void GreyWindowControl::display(const app::GreyWindow& window, bool isAutomatic) {
    window_ = window;
    automatic_->setChecked(isAutomatic);
    lower_->setValue(window.black);
    upper_->setValue(window.white);
    for (NumberField* field : {lower_, upper_}) {
        field->setStep(std::pow(10, std::round(std::log10(window.white - window.black)) - 2));
    }
}

}  // namespace phantomscope::ui
