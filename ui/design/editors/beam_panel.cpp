#include "ui/design/editors/beam_panel.h"

#include <QFileDialog>
#include <QPushButton>

#include "app/base/errors.h"
#include "app/io/spectrum_file.h"
#include "ui/views/probed_ray.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

BeamPanel::BeamPanel(Editor& editor, ViewState& state)
    : editor_(editor),
      state_(state),
      column_(new QVBoxLayout(this)),
      plot_(new StoredPlot(tr("The beam's spectrum"))),
      meanEnergy_(makeLabel()),
      halfValueLayer_(makeLabel()),
      referenceEnergy_(makeLabel()),
      figures_(makeFigures()),
      detectorHeading_(makeLabel(tr("Detector"), "heading")),
      withoutSpectrum_(makeMutedLabel(tr("Choose a spectrum for materials to matter, and for the beam to harden."))) {
    column_->setContentsMargins(10, 0, 10, 8);
    column_->setSpacing(4);
    withoutSpectrum_->setWordWrap(true);
    addForm(app::Section::Spectrum, {"type", "tube_kv", "energy_kev", "table"})
        ->setChoiceHandler([this](const std::string& type) {
            const bool needsFile = type == "table" && editor_.scene().exposure.spectrum.table.empty();
            if (needsFile) chooseSpectrum();
            return needsFile;
        });
    addForm(app::Section::Exposure, {"attenuation_per_mm"});
    column_->addWidget(withoutSpectrum_);
    column_->addWidget(figures_);
    addForm(app::Section::Spectrum, {"anode_deg", "filters"});
    auto* open = new QPushButton(tr("Open a Spectrum…"));
    open->setToolTip(tr("From SpekPy, SpekCalc, XCIST or gVirtualXray"));
    column_->addWidget(open);
    column_->addWidget(detectorHeading_);
    addForm(app::Section::Exposure, {"response", "energy_window_kev", "water_correction"});
    addForm(app::Section::Absorber);
    column_->addWidget(makeLabel(tr("Noise and faults"), "heading"));
    addForm(app::Section::Exposure, {"photons", "electronic_noise", "gain_spread", "dead_cells", "seed"});
    column_->addStretch();

    connect(open, &QPushButton::clicked, this, &BeamPanel::chooseSpectrum);
    connect(this, &WatchedPane::shownChanged, this, &BeamPanel::refresh);
    connect(&editor, &Editor::sceneChanged, this, &BeamPanel::refresh);
    connect(&editor.gantry(), &Gantry::moved, this, &BeamPanel::refresh);
    connect(&state, &ViewState::cursorChanged, this, &BeamPanel::refresh);
}

FieldForm* BeamPanel::addForm(app::Section section, const std::vector<std::string_view>& keys) {
    auto* form = new FieldForm(editor_, section, keys);
    form->setLabelWidth(fontMetrics().horizontalAdvance("Water correction "));
    column_->addWidget(form);
    return form;
}

QWidget* BeamPanel::makeFigures() {
    auto* figures = new QWidget;
    auto* grid = new QGridLayout(figures);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    plot_->setFixedHeight(9 * fontMetrics().height());
    plot_->setToolTip(
        plainToolTip(tr("The photons along the ray to the probed cell. Both curves have the same area.")));
    grid->addWidget(plot_, 0, 0, 1, 2);
    const auto add = [&](QLabel* value, const QString& name, const QString& help) {
        QLabel* label = makeMutedLabel(name);
        value->setObjectName(name);
        value->setAlignment(Qt::AlignRight);
        value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        for (QLabel* part : {label, value}) part->setToolTip(plainToolTip(help));
        const int row = grid->rowCount();
        grid->addWidget(label, row, 0);
        grid->addWidget(value, row, 1);
    };
    add(meanEnergy_, tr("Mean energy"),
        tr("That of the photons before the phantom, and behind it along the probed ray."));
    add(halfValueLayer_, tr("Half-value layer"),
        tr("The aluminium that halves the air kerma, before the phantom and behind it."));
    add(referenceEnergy_, tr("CT numbers at"), tr("The mean energy of the detector's signal behind 200 mm of water."));
    grid->setColumnStretch(1, 1);
    return figures;
}

void BeamPanel::chooseSpectrum() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Open a Spectrum"));
    if (!path.isEmpty()) openSpectrum(path);
}

void BeamPanel::openSpectrum(const QString& path) {
    try {
        app::Scene scene = editor_.scene();
        const app::Notes notes = app::applySpectrumFile(scene.exposure, path.toStdString());
        app::checkTogether(scene);
        editor_.document().replaceScene(std::move(scene), tr("Open a Spectrum"));
        Q_EMIT fileRead(path);
        for (const std::string& note : notes) showMessage(this, QMessageBox::Information, sentenceOf(note), {});
    } catch (const app::InputError& error) {
        showMessage(this, QMessageBox::Warning, tr("The spectrum was not opened."), sentenceOf(error));
    }
}

void BeamPanel::refresh() {
    if (!isShown()) return;
    const std::shared_ptr<const app::XRayBeam> beam = app::beamOf(editor_.scene());
    figures_->setVisible(beam != nullptr);
    detectorHeading_->setVisible(beam != nullptr);
    withoutSpectrum_->setVisible(beam == nullptr);
    if (!beam) return;
    const std::vector<app::MaterialPath> paths = app::pathsOf(editor_.scene().phantom, sumAlongRayOf(state_));
    plot_->display(spectrumPlotOf(*beam, paths));
    const app::Photons behind = app::behind(beam->emitted, paths);
    const auto beforeAndBehind = [&](auto figureOf, int decimals) {
        const QString before = QString::number(figureOf(beam->emitted), 'f', decimals);
        return app::totalOf(behind) > 1e-290 ? before + " → " + QString::number(figureOf(behind), 'f', decimals)
                                             : before;
    };
    meanEnergy_->setText(beforeAndBehind(app::meanKevOf, 1) + " keV");
    halfValueLayer_->setText(
        beforeAndBehind([](const app::Photons& photons) { return app::halfValueLayersOf(photons).firstMm; }, 2) +
        " mm Al");
    referenceEnergy_->setText(QString::number(beam->referenceKev, 'f', 1) + " keV");
}

}  // namespace phantomscope::ui
