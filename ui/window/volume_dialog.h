#pragma once

#include "ui/learn/reconstruction_state.h"
#include "ui/window/export_dialog.h"

namespace phantomscope::ui {

/// The true phantom or its reconstruction, which is made as the pane makes it. Nothing if it is cancelled.
std::optional<ExportOrder> askForVolume(const ReconstructionState& reconstruction, const DocumentFiles& files,
                                        app::Backend backend, QWidget* parent);

}  // namespace phantomscope::ui
