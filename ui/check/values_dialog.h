#pragma once

#include <optional>

#include "ui/check/stack_values.h"

class QWidget;

namespace phantomscope::ui {

/// Asks what a stack's cells hold, and previews the line integrals that they give. Nothing if it is cancelled.
std::optional<StackValues> askForValues(const StackValues& values, const TheirStack& stack, const app::Scene& scene,
                                        const QString& acceptText, QWidget* parent);

}  // namespace phantomscope::ui
