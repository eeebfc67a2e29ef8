#pragma once

#include <QWidget>
#include <optional>

#include "ui/check/their_stack.h"
#include "ui/document/editor.h"

namespace phantomscope::ui {

/// Settles how to read the stack that this file is, or is one view of. It asks, with a preview, if the file has no
/// header or does not fit the scene, or if `ask`. The answer may resize the scene's detector, as an undoable edit.
std::optional<TheirStack> settleStack(TheirStack stack, bool ask, Editor& editor, QWidget* parent);

}  // namespace phantomscope::ui
