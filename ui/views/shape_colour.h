#pragma once

#include "app/scene/scene.h"

#include <QColor>

namespace phantomscope::ui {

/// That of its group, or else of its material. Water is told apart by the sign of its density.
QColor colourOfShape(const app::Shape& shape, bool onDark);

}  // namespace phantomscope::ui
