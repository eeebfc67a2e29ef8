// Numbers that users think in, and that the scene holds only as a sum of others.
#pragma once

#include <span>

#include "ui/document/editor.h"
#include "ui/widgets/number_field.h"

namespace phantomscope::ui {

struct DerivedField {
    app::Section section;
    std::string_view after;  ///< The key of the field that it follows in the form.
    QString name;            ///< The editor's object name.
    QString label;
    QString help;
    NumberField::Options options;
    /// One for each thing that it describes. None hides the field.
    std::vector<double> (*values)(const Editor&);
    /// Throws InputError.
    void (*set)(Editor&, const std::vector<double>& values, Gesture);
};

std::span<const DerivedField> derivedFields();

/// Gives each selected shape the density of its CT number. Throws InputError.
void setCtNumbers(Editor& editor, const std::vector<double>& values, Gesture gesture);

}  // namespace phantomscope::ui
