#pragma once

#include "ui/window/export_dialog.h"

namespace phantomscope::ui {

/// Nothing if it is cancelled.
std::optional<ExportOrder> askForProjections(const Editor& editor, const DocumentFiles& files, bool wholeScan,
                                             app::Quantity quantity, QWidget* parent);

}  // namespace phantomscope::ui
