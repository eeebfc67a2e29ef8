#pragma once

#include "ui/document/editor.h"

class QWidget;

namespace phantomscope::ui {

/// Gives the selected shapes a material, and its usual density if it has one. If densities add and one of them lies in
/// another material, it first offers to let the phantom's shapes replace one another. Throws InputError.
void giveMaterialToSelection(Editor& editor, const std::string& name, QWidget* parent);

}  // namespace phantomscope::ui
