// The window's wording of errors and notes.
#pragma once

#include <exception>

#include <QString>

#include "app/base/diagnostic.h"

namespace phantomscope::ui {

/// The diagnostic with a capital and a full stop, and with the window's controls for its options.
QString sentenceOf(const app::Diagnostic& diagnostic);
QString sentenceOf(const std::exception& error);

}  // namespace phantomscope::ui
