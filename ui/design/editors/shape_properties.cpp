#include "ui/design/editors/shape_properties.h"

#include <QPushButton>
#include <QVBoxLayout>

#include "app/base/errors.h"
#include "ui/design/editors/field_form.h"
#include "ui/design/editors/group_editor.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

/// It shows while the selected shape has a material that, for want of a spectrum, has no effect.
QWidget* makeSpectrumOffer(Editor& editor) {
    auto* offer = new QWidget;
    QLabel* why = makeMutedLabel(QObject::tr("Without a spectrum, only the density counts."));
    why->setWordWrap(true);
    auto* button = new QPushButton(QObject::tr("Use a Tube"));
    auto* row = new QHBoxLayout(offer);
    row->setContentsMargins({});
    row->addWidget(why, 1);
    row->addWidget(button);
    offer->hide();
    QObject::connect(button, &QPushButton::clicked, offer, [&editor, offer] {
        try {
            editor.document().setField(app::fieldOf(&app::Spectrum::type), 0, std::string("tube"));
        } catch (const app::InputError& error) {
            showMessage(offer, QMessageBox::Warning, QObject::tr("The beam is unchanged."), sentenceOf(error));
        }
    });
    const auto follow = [&editor, offer] {
        const auto first = editor.selection().first();
        offer->setVisible(first && !editor.scene().exposure.hasSpectrum() &&
                          editor.shapes()[*first].material != app::Shape().material);
    };
    QObject::connect(&editor, &Editor::sceneChanged, offer, follow);
    QObject::connect(&editor.selection(), &Selection::changed, offer, follow);
    return offer;
}

}  // namespace

QWidget* makeShapeProperties(Editor& editor, ShapeActions& actions) {
    auto* panel = new QWidget;
    auto* form = new FieldForm(editor, app::Section::Shape);
    QLabel* remark = makeMutedLabel();
    remark->setObjectName("selection remark");
    remark->setWordWrap(true);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(10, 0, 10, 6);
    column->addWidget(makeGroupEditor(editor, actions));
    column->addWidget(remark);
    column->addWidget(makeSpectrumOffer(editor));
    column->addWidget(form);
    auto* motion = new FieldForm(editor, app::Section::Motion);
    QLabel* heading = makeLabel(QObject::tr("Motion"), "heading");
    column->addWidget(heading);
    column->addWidget(motion);
    column->addStretch();
    QObject::connect(&editor.selection(), &Selection::changed, panel, [&editor, form, heading, motion, remark] {
        const std::size_t count = editor.selection().shapes().size();
        remark->setText(count > 1                 ? QObject::tr("%L1 shapes. An edit changes them all.").arg(count)
                        : editor.shapes().empty() ? QObject::tr("Start with Add, above.")
                                                  : QObject::tr("Click a shape in the list or in any pane."));
        remark->setVisible(count != 1);
        for (QWidget* part : std::initializer_list<QWidget*>{form, heading, motion}) part->setVisible(count > 0);
    });
    return panel;
}

}  // namespace phantomscope::ui
