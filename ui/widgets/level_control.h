#pragma once

#include "app/base/grey_window.h"
#include "ui/widgets/number_field.h"

#include <QCheckBox>
#include <QMenu>

namespace phantomscope::ui {

/// Adds the usual CT windows to a menu, and the automatic one, which is chosen as nothing.
void addCtWindows(QMenu* menu, const std::function<void(const std::optional<app::GreyWindow>&)>& choose);

/// A grey window of densities, as a level and a width, with its presets and its Auto box. Its owner calls `display`.
class LevelControl : public QWidget {
    Q_OBJECT

public:
    /// `name` is such as "slices' window".
    explicit LevelControl(const QString& name);

    void display(const app::GreyWindow& window, bool isAutomatic, bool inHu);

Q_SIGNALS:
    /// Nothing asks for the automatic window.
    void chosen(const std::optional<app::GreyWindow>& window);
    void refused(const QString& message);

private:
    app::GreyWindow window_;
    bool inHu_ = false;
    NumberField* level_ = new NumberField({.prefix = tr("L"), .range = {-1e30, 1e30}});
    NumberField* width_ = new NumberField({.prefix = tr("W"), .range = {1e-30, 1e30}});
    QCheckBox* automatic_ = new QCheckBox(tr("Auto"));
};

}  // namespace phantomscope::ui
