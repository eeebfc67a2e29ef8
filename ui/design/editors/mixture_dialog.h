#pragma once

#include <optional>

#include "ui/document/editor.h"

class QWidget;

namespace phantomscope::ui {

/// Defines a material of the scene, as a solution or by mass fractions, or changes or deletes the one at `place`. That
/// is one edit of the document. Returns the material's name, unless it is cancelled or deleted.
std::optional<std::string> editMixture(Editor& editor, std::optional<std::size_t> place, QWidget* parent);

}  // namespace phantomscope::ui
