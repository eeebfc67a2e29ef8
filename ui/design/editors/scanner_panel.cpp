#include "ui/design/editors/scanner_panel.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/design/editors/field_form.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

QLayout* makeFigures(Editor& editor) {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(3);
    const auto add = [&](const QString& name, const QString& help, auto textOf) {
        QLabel* label = makeMutedLabel(name);
        QLabel* value = makeLabel();
        value->setObjectName(name);
        value->setContentsMargins(0, 0, 6, 0);
        const int row = grid->rowCount();
        grid->addWidget(label, row, 0);
        grid->addWidget(value, row, 1, Qt::AlignRight);
        for (QLabel* part : {label, value}) part->setToolTip(plainToolTip(help));
        QObject::connect(&editor, &Editor::sceneChanged, value,
                         [&editor, value, textOf] { value->setText(textOf(figuresOf(editor.scene().scanner))); });
    };
    using Figures = app::ScannerFigures;
    add(QObject::tr("Magnification"), QObject::tr("How much larger an object on the axis is on the detector."),
        [](const Figures& figures) { return formatNumber(figures.magnification, 4) + " ×"; });
    add(QObject::tr("Field of view"), QObject::tr("The diameter of the circle that a full turn covers."),
        [](const Figures& figures) { return "ø " + formatNumber(2 * figures.fieldRadiusMm, 4) + " mm"; });
    add(QObject::tr("Coverage along z"), QObject::tr("The height of the beam at the axis."),
        [](const Figures& figures) { return formatNumber(figures.coverageMm, 4) + " mm"; });
    add(QObject::tr("Cone angle"), QObject::tr("From the top row to the bottom row, seen from the source."),
        [](const Figures& figures) { return formatNumber(figures.coneAngleDeg, 3) + "°"; });
    return grid;
}

}  // namespace

QWidget* makeScannerPanel(Editor& editor, const ScannerActions& actions) {
    auto* panel = new QWidget;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(10, 0, 10, 8);
    column->setSpacing(4);
    const auto addForm = [&](const QString& heading, app::Section section) {
        if (!heading.isEmpty()) column->addWidget(makeLabel(heading, "heading"));
        auto* form = new FieldForm(editor, section);
        form->setLabelWidth(panel->fontMetrics().horizontalAdvance("Source to detector "));
        column->addWidget(form);
    };
    auto* presets = new QPushButton(QObject::tr("Preset"));
    presets->setMenu(actions.presets());
    QPushButton* fit = makePushButton(actions.fit());
    fit->setText(QObject::tr("Fit to the Phantom"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(presets);
    buttons->addWidget(fit, 1);
    column->addLayout(buttons);
    auto* paths = new QHBoxLayout;
    paths->setSpacing(2);
    for (QAction* action : actions.paths()->actions()) {
        QToolButton* button = makeToolButton(action);
        button->setProperty("role", "segment");
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        paths->addWidget(button);
    }
    column->addLayout(paths);
    addForm({}, app::Section::Scanner);
    column->addLayout(makeFigures(editor));
    addForm(QObject::tr("Detector"), app::Section::Detector);
    addForm(QObject::tr("Trajectory"), app::Section::Trajectory);
    column->addStretch();
    return panel;
}

}  // namespace phantomscope::ui
