#pragma once

#include <optional>

#include "ui/document/editor.h"

class QWidget;

namespace phantomscope::ui {

/// Lets the user search for a material, type a formula, or define a mixture. A new or changed mixture is an edit of the
/// document at once. Empty if it is cancelled.
std::optional<std::string> pickMaterial(Editor& editor, const std::string& current, QWidget* parent);

}  // namespace phantomscope::ui
