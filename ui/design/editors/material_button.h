#pragma once

#include <QPushButton>
#include <optional>

#include "ui/document/editor.h"

namespace phantomscope::ui {

/// Shows a material's name, and opens the picker. It only proposes a material: its owner calls `display`.
class MaterialButton : public QPushButton {
    Q_OBJECT

public:
    explicit MaterialButton(Editor& editor);

    /// No name stands for several that differ.
    void display(const std::optional<std::string>& name);

Q_SIGNALS:
    void chosen(const std::string& name);

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { display(name_); }

private:
    std::optional<std::string> name_;
};

}  // namespace phantomscope::ui
