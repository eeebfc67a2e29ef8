#pragma once

#include <QWidget>

#include "ui/document/document.h"

namespace phantomscope::ui {

/// The fields of the selected shapes, or the reason why there are none.
QWidget* makeShapeProperties(Document& document);

}  // namespace phantomscope::ui
