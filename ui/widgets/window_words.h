#pragma once

#include <QString>

namespace phantomscope::ui {

/// A job's advice names the command line's flags. This puts the window's controls in their place, and leaves what
/// stands in double quotes, which is the user's own text.
QString inWindowWords(const QString& message);

}  // namespace phantomscope::ui
