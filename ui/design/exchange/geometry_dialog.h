#pragma once

#include <QWidget>
#include <optional>

#include "app/scene/scene.h"

namespace phantomscope::ui {

/// Shows the views that a geometry file gives, with a choice for what its numbers leave open: the unit of a list of
/// angles, or the beam of ASTRA's vectors. Returns the changed scanner, or nothing if it is cancelled. Throws
/// InputError for a file that is no geometry.
std::optional<app::Scanner> askToImportGeometry(const QString& path, const app::Scanner& present, QWidget* parent);

}  // namespace phantomscope::ui
