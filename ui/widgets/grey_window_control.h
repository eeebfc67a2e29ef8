#pragma once

#include <QCheckBox>
#include <optional>

#include "app/base/grey_window.h"
#include "ui/widgets/number_field.h"

namespace phantomscope::ui {

/// The two ends of a grey window and its Auto box. Its owner lays them out, and calls `display`.
class GreyWindowControl : public QObject {
    Q_OBJECT

public:
    /// `name` is such as "grey window".
    GreyWindowControl(const QString& name, QWidget* owner);

    NumberField* lower() const { return lower_; }
    NumberField* upper() const { return upper_; }
    QCheckBox* automatic() const { return automatic_; }
    void display(const app::GreyWindow& window, bool isAutomatic);

Q_SIGNALS:
    /// Nothing asks for the automatic window.
    void chosen(const std::optional<app::GreyWindow>& window);
    void refused(const QString& message);

private:
    NumberField* makeEnd(const QString& name, double app::GreyWindow::*end);

    app::GreyWindow window_;
    NumberField* lower_;
    NumberField* upper_;
    QCheckBox* automatic_;
};

}  // namespace phantomscope::ui
