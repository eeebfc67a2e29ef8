#include "ui/design/editors/material_button.h"

#include "ui/design/editors/material_picker.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

MaterialButton::MaterialButton(Editor& editor) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QPushButton::clicked, this, [this, &editor] {
        TextField::commitFocused();
        if (const auto name = pickMaterial(editor, name_.value_or(""), window())) Q_EMIT chosen(*name);
    });
}

void MaterialButton::display(const std::optional<std::string>& name) {
    name_ = name;
    const QString text = name ? toQt(*name).left(80).simplified() : tr("mixed");
    // A lone & would become a mnemonic.
    setText(fontMetrics().elidedText(text, Qt::ElideRight, width() - 2 * fontMetrics().height()).replace('&', "&&"));
}

}  // namespace phantomscope::ui
