#pragma once

#include <QComboBox>

#include "app/base/diagnostic.h"
#include "app/io/phantoms/phantom_rules.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/preview_dialog.h"

namespace phantomscope::ui {

/// A dialog with a row for each rule that another tool's phantom file leaves open.
class RulesDialog : public PreviewDialog {
protected:
    using PreviewDialog::PreviewDialog;

    void addRuleRows();
    /// Shows the rules in use, and hides those that the format lacks.
    void showRules(const app::PhantomRules& used);
    /// Empties the row of each rule that has no default for this file, which the refusal shows by naming its option.
    void askForRulesNamedIn(const app::Diagnostic& refusal);
    /// One sentence to a line.
    static QString textOf(const app::Notes& notes);

    app::PhantomRules asked;  ///< Only those that the user has set.

private:
    NumberField* scale_ = nullptr;
    QComboBox* axes_ = nullptr;
    QComboBox* centers_ = nullptr;
    QComboBox* overlap_ = nullptr;
};

}  // namespace phantomscope::ui
