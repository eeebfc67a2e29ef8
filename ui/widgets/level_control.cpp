#include "ui/widgets/level_control.h"

#include "app/physics/materials.h"
#include "app/scene/transforms.h"
#include "ui/widgets/widget_factory.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace phantomscope::ui {

void addCtWindows(QMenu* menu, const std::function<void(const std::optional<app::GreyWindow>&)>& choose) {
    menu->addAction(QObject::tr("&Whole Range"), menu, [choose] { choose(std::nullopt); });
    for (const auto& [name, level, width] : {std::tuple(QObject::tr("Low &Contrast"), 5.0, 50.0),
                                             {QObject::tr("B&rain"), 40, 80},
                                             {QObject::tr("&Soft Tissue"), 40, 400},
                                             {QObject::tr("&Bone"), 400, 1800},
                                             {QObject::tr("&Lung"), -600, 1500}}) {
        const app::GreyWindow window{app::densityOfHu(level - width / 2), app::densityOfHu(level + width / 2)};
        menu->addAction(name, menu, [choose, window] { choose(window); })
            ->setToolTip(QObject::tr("Level %1 HU, width %2 HU").arg(level).arg(width));
    }
    menu->setToolTipsVisible(true);
}

LevelControl::LevelControl(const QString& name) {
    QAction* presets = makeAction(this, tr("Presets of the %1").arg(name), {}, "presets");
    presets->setMenu(new QMenu(this));
    addCtWindows(presets->menu(), [this](const std::optional<app::GreyWindow>& window) { Q_EMIT chosen(window); });
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (const auto& [field, title] : {std::pair(level_, tr("Level of the %1")), {width_, tr("Width of the %1")}}) {
        field->setObjectName(title.arg(name));
        field->setAccessibleName(field->objectName());
        field->setToolTip(plainToolTip(field->objectName() +
                                       tr(". A drag on the picture with Shift and the right button sets both.")));
        field->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        connect(field, &NumberField::unreadable, this, &LevelControl::refused);
        row->addWidget(field);
    }
    row->addWidget(makeToolButton(presets));
    row->addWidget(automatic_);
    automatic_->setToolTip(plainToolTip(tr("The %1 follows the least and the greatest value, metal aside.").arg(name)));

    const auto choose = [this](double level, double width) {
        width > std::abs(level) * 1e-7 ? Q_EMIT chosen(app::GreyWindow{level - width / 2, level + width / 2})
                                       : Q_EMIT refused(tr("The width must be above 0."));
    };
    connect(automatic_, &QCheckBox::clicked, this,
            [this](bool on) { Q_EMIT chosen(on ? std::nullopt : std::optional(window_)); });
    connect(level_, &NumberField::edited, this, [this, choose](double level) {
        choose(inHu_ ? app::densityOfHu(level) : level, window_.white - window_.black);
    });
    connect(width_, &NumberField::edited, this, [this, choose](double width) {
        choose((window_.black + window_.white) / 2, inHu_ ? app::densityOfHu(width) - 1 : width);
    });
}

void LevelControl::display(const app::GreyWindow& window, bool isAutomatic, bool inHu) {
    window_ = window;
    inHu_ = inHu;
    automatic_->setChecked(isAutomatic);
    const double black = inHu ? app::huOf(window.black) : window.black;
    const double white = inHu ? app::huOf(window.white) : window.white;
    const double step = std::pow(10, std::round(std::log10(white - black)) - 2);
    for (const auto& [field, value] : {std::pair(level_, (black + white) / 2), {width_, white - black}}) {
        field->setValue(app::tidy(value, 1e10 * step));
        field->setStep(step);
        field->setImpliedUnit(inHu ? "HU" : "");
    }
}

}  // namespace phantomscope::ui
