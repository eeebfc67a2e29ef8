#pragma once

#include "app/commands/stack_values.h"
#include "ui/check/their_stack.h"

namespace phantomscope::ui {

/// What the user has said of a stack's cells, as with --input, --flat and --dark.
struct StackValues {
    std::optional<app::StackInput> input;
    QString flat, dark;  ///< A number or a stack's name, or empty.

    bool operator==(const StackValues&) const = default;

    app::GivenValues given() const {
        app::GivenValues values{input};
        if (input.value_or(app::StackInput::LineIntegral) == app::StackInput::LineIntegral) return values;
        if (!flat.isEmpty()) values.flat = app::fieldFromText(flat.toStdString());
        if (!dark.isEmpty()) values.dark = app::fieldFromText(dark.toStdString());
        return values;
    }
};

}  // namespace phantomscope::ui
