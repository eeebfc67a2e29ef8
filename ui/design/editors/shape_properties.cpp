#include "ui/design/editors/shape_properties.h"

#include <QVBoxLayout>

#include "ui/design/editors/field_form.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

QWidget* makeShapeProperties(Editor& editor) {
    auto* panel = new QWidget;
    auto* form = new FieldForm(editor, app::Section::Shape);
    QLabel* remark = makeMutedLabel();
    remark->setObjectName("selection remark");
    remark->setWordWrap(true);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(10, 0, 10, 6);
    column->addWidget(remark);
    column->addWidget(form);
    column->addStretch();
    QObject::connect(&editor.selection(), &Selection::changed, panel, [&editor, form, remark] {
        const std::size_t count = editor.selection().shapes().size();
        remark->setText(count > 1                 ? QObject::tr("%L1 shapes. An edit changes them all.").arg(count)
                        : editor.shapes().empty() ? QObject::tr("Start with Add, above.")
                                                  : QObject::tr("Click a shape in the list or in any pane."));
        remark->setVisible(count != 1);
        form->setVisible(count > 0);
    });
    return panel;
}

}  // namespace phantomscope::ui
