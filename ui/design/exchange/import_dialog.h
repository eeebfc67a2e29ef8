#pragma once

#include <QWidget>

#include "app/io/import.h"

namespace phantomscope::ui {

/// Each shows the scale and the rules with three slices of the result, and returns nothing if it is cancelled.
std::optional<app::ImportedScene> askToImportFile(const QString& path, app::FileKind kind, const app::Scene& open,
                                                  QWidget* parent);
std::optional<app::ImportedScene> askToImportTable(const std::string& text, QWidget* parent);

}  // namespace phantomscope::ui
