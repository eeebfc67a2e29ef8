#include "ui/learn/ray_pane.h"

#include <algorithm>
#include <cmath>

#include "app/scene/transforms.h"
#include "ui/design/space/scanner_marks.h"
#include "ui/views/probed_ray.h"
#include "ui/widgets/dock.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// The last line of a longer sum stands for all the rest.
constexpr std::size_t mostTerms = 24;

/// How far along the ray it comes nearest to the rotation axis.
double nearestToAxisMm(const app::Ray& ray) {
    const glm::dvec2 level(ray.direction);
    return -glm::dot(glm::dvec2(ray.startMm), level) / std::max(glm::dot(level, level), 1e-12);
}

QString withSign(double value, int digits) {
    return formatNumber(value, digits).replace(0, value < 0 ? 1 : 0, value < 0 ? QString(QChar(0x2212)) : QString());
}

Plot plotOf(const app::RaySum& sum, const app::Ray& ray, double fieldRadiusMm) {
    // The field of view is always in the plot, so that its scale holds while the ray moves.
    const double middleMm = nearestToAxisMm(ray);
    const double zeroMm = ray.bothWays ? middleMm : 0;
    Plot plot{middleMm - zeroMm - fieldRadiusMm, middleMm - zeroMm + fieldRadiusMm,
              ray.bothWays ? RayPane::tr("Past the axis (mm)") : RayPane::tr("From the source (mm)"),
              RayPane::tr("Density")};
    QPolygonF steps;
    for (const app::RaySum::Stretch& stretch : sum.stretches) {
        steps << QPointF(stretch.fromMm - zeroMm, stretch.density) << QPointF(stretch.toMm - zeroMm, stretch.density);
    }
    if (!steps.empty()) {
        plot.first = std::min(plot.first, steps.front().x() - fieldRadiusMm / 20);
        plot.last = std::max(plot.last, steps.back().x() + fieldRadiusMm / 20);
        steps.prepend({steps.front().x(), 0});
        steps.append({steps.back().x(), 0});
    }
    plot.curves = {{QPolygonF{{plot.first, 0}} + steps + QPolygonF{{plot.last, 0}}, rayColour, {}, 2}};
    return plot;
}

}  // namespace

Segment probedRay(const ViewState& state) {
    const QPointF mm = state.millimetresOf(state.cursor());
    return rayTo(state, {mm.x(), mm.y()});
}

Segment rayTo(const ViewState& state, const app::Pair& onDetectorMm) {
    const gpu::Pose pose = state.editor().gantry().pose();
    const gpu::Vec3 endMm = app::placeOnDetector(pose, state.detector(), onDetectorMm);
    return {beamStartOf(state.editor().scene().scanner, pose, endMm), endMm};
}

NumberField* makeCellField(ViewState& state, Qt::Orientation along, bool followsCursor, WatchedPane* owner) {
    const bool column = along == Qt::Horizontal;
    auto* field = new NumberField({column ? RayPane::tr("column") : RayPane::tr("row"), "", {0, 16383}, 1, true});
    field->setAccessibleName(column ? RayPane::tr("The detector's column") : RayPane::tr("The detector's row"));
    field->setToolTip(plainToolTip(field->accessibleName() + RayPane::tr(". A click on the detector chooses it too.")));
    field->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QObject::connect(field, &NumberField::unreadable, owner, &WatchedPane::refused);
    QObject::connect(field, &NumberField::edited, owner, [&state, column](double value) {
        QPoint cell = state.chosenCell();
        (column ? cell.rx() : cell.ry()) = qRound(std::clamp(value, 0.0, 1e6));
        state.chooseCell(cell);
    });
    const auto show = [&state, field, column, followsCursor] {
        const QPoint cell = followsCursor ? state.cursor() : state.chosenCell();
        field->setValue(column ? cell.x() : cell.y());
    };
    QObject::connect(&state, &ViewState::cursorChanged, field, show);
    QObject::connect(&state, &ViewState::cellChosen, field, show);
    QObject::connect(&state.editor(), &Editor::sceneChanged, field, show);
    return field;
}

RayPane::RayPane(Editor& editor, ViewState& state)
    : editor_(editor),
      state_(state),
      plot_(new StoredPlot(tr("Density along the ray"))),
      spectrum_(new StoredPlot(tr("Spectrum along the ray"))),
      slice_(makeAction(this, tr("Move the &Slices to the Ray"), {}, "crosshair")) {
    state.live().setWantedWhileShown(this);
    auto* fields = new QHBoxLayout(tools_);
    fields->setContentsMargins({});
    for (const Qt::Orientation along : {Qt::Horizontal, Qt::Vertical}) {
        NumberField* field = makeCellField(state, along, true, this);
        field->setObjectName(along == Qt::Horizontal ? "ray column" : "ray row");
        fields->addWidget(field);
    }
    QLabel* advice = makeMutedLabel(tr("Point at the detector; click to keep a cell."));
    advice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    fields->addWidget(advice, 1);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 10, 4);
    row->setSpacing(0);
    row->addWidget(plot_, 1);
    row->addWidget(spectrum_, 1);
    spectrum_->hide();
    row->addWidget(makeSum());
    plot_->setMinimumWidth(11 * fontMetrics().height());

    connect(slice_, &QAction::triggered, this, [this] {
        const app::Ray ray = rayOf(state_);
        editor_.crosshair().moveTo(app::tidy(ray.startMm + nearestToAxisMm(ray) * ray.direction, 1e11));
    });
    connect(this, &WatchedPane::shownChanged, this, &RayPane::refresh);
    connect(&state, &ViewState::cursorChanged, this, &RayPane::refresh);
    connect(&state.live(), &LiveProjection::frameChanged, this, &RayPane::refresh);
    connect(&editor, &Editor::sceneChanged, this, &RayPane::refresh);
}

QWidget* RayPane::makeSum() {
    const auto makeNumber = [](const char* role, const QString& name = {}) {
        QLabel* label = makeLabel({}, role);
        label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        label->setObjectName(name);
        return label;
    };
    auto* list = new QWidget;
    auto* lines = new QGridLayout(list);
    lines->setContentsMargins({});
    lines->setVerticalSpacing(2);
    lines->setColumnStretch(0, 1);
    for (int line = 0; line < static_cast<int>(mostTerms); ++line) {
        const auto& labels =
            terms_.emplace_back(std::array{makeLabel(), makeNumber(""), makeNumber(""), makeNumber("")});
        labels[0]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        for (int part = 0; part < 4; ++part) lines->addWidget(labels[part], line, part);
    }
    lines->setRowStretch(mostTerms, 1);
    list->setObjectName("ray terms");

    auto* sum = new QWidget;
    sum->setFixedWidth(22 * fontMetrics().height());
    auto* rule = new QFrame;
    rule->setFixedHeight(1);
    rule->setBackgroundRole(QPalette::Dark);
    rule->setAutoFillBackground(true);
    total_ = makeNumber("title", "ray total");
    transmission_ = makeNumber("title", "ray transmission");
    exponent_ = makeLabel();
    cell_ = makeMutedLabel();
    cell_->setToolTip(
        plainToolTip(tr("The sum above is for the one ray through the cell's centre. The cell holds the "
                        "mean of its sub-rays, and any noise.")));
    auto* grid = new QGridLayout(sum);
    grid->setContentsMargins(0, 4, 0, 0);
    grid->setVerticalSpacing(3);
    heading_ = makeMutedLabel();
    grid->addWidget(heading_, 0, 0, 1, 2);
    grid->addWidget(makeScroller(list), 1, 0, 1, 2);
    grid->addWidget(rule, 2, 0, 1, 2);
    grid->addWidget(makeLabel(tr("Line integral"), "title"), 3, 0);
    grid->addWidget(total_, 3, 1);
    grid->addWidget(exponent_, 4, 0);
    grid->addWidget(transmission_, 4, 1);
    grid->addWidget(cell_, 5, 0, 1, 2);
    grid->setRowStretch(1, 1);
    return sum;
}

void RayPane::refresh() {
    if (!isShown()) return;
    const app::Scene& scene = editor_.scene();
    const app::Ray ray = rayOf(state_);
    const app::RaySum sum = sumAlongRayOf(state_);
    plot_->display(plotOf(sum, ray, std::max(app::figuresOf(scene.scanner).fieldRadiusMm, 1e-6)));
    const std::shared_ptr<const app::XRayBeam> beam = app::beamOf(scene);
    spectrum_->setVisible(beam != nullptr);
    const double attenuation = beam ? showMaterials(sum, *beam) : showShapes(sum);
    exponent_->setText(tr("Transmission, exp(%1)").arg(withSign(0 - attenuation, 4)));
    transmission_->setText(formatNumber(std::exp(-attenuation), 3));
    const QPoint cell = state_.cursor();
    const std::vector<double> value = state_.live().read({cell.x(), cell.x() + 1, cell.y(), cell.y() + 1});
    cell_->setText((scene.exposure.isRandom() ? tr("The whole cell, with its noise: %1") : tr("The whole cell: %1"))
                       .arg(value.empty() ? "…" : withSign(value.front(), 5)));
}

double RayPane::showShapes(const app::RaySum& sum) {
    const double perMm = editor_.scene().exposure.attenuationPerMm;
    std::vector<Term> terms;
    terms.reserve(sum.terms.size());
    for (const app::RaySum::Term& term : sum.terms)
        terms.push_back({editor_.shapes()[term.shape].name, term.chordMm, term.density});
    heading_->setText(tr("Chord × density, for each shape"));
    showTerms(terms);
    total_->setText(withSign(sum.total, 5));
    exponent_->setToolTip(tr("exp(−%1 per mm × the line integral)").arg(formatNumber(perMm)));
    return perMm * sum.total;
}

double RayPane::showMaterials(const app::RaySum& sum, const app::XRayBeam& beam) {
    const std::vector<app::MaterialPath> paths = app::pathsOf(editor_.scene().phantom, sum);
    std::vector<Term> terms;
    for (const auto& [material, lengthMm, densityTimesMm] : paths) {
        if (lengthMm > 0) terms.push_back({material.name, lengthMm, densityTimesMm / lengthMm});
    }
    heading_->setText(tr("Path × density, for each material"));
    showTerms(terms);
    spectrum_->display(spectrumPlotOf(beam, paths));
    const double attenuation = app::attenuationOf(beam, paths);
    total_->setText(tr("%1 mm of water").arg(withSign(beam.law.lineIntegralOf(attenuation), 5)));
    exponent_->setToolTip(tr("The detector's signal over all energies, as a share of that in the open beam"));
    return attenuation;
}

void RayPane::showTerms(std::span<const Term> terms) {
    for (std::size_t line = 0; line < mostTerms; ++line) {
        QStringList texts(4);
        if (line + 1 == mostTerms && terms.size() > mostTerms) {
            double rest = 0;
            for (const auto& term : terms.subspan(line)) rest += term.lengthMm * term.density;
            texts = {tr("%L1 more").arg(terms.size() - line), "", "", "= " + withSign(rest, 5)};
        } else if (line < terms.size()) {
            const Term& term = terms[line];
            texts = {toQt(term.name).left(100).simplified(), formatNumber(term.lengthMm, 5) + " mm",
                     "× " + withSign(term.density, 4), "= " + withSign(term.lengthMm * term.density, 5)};
        } else if (line == 0) {
            texts[0] = tr("No shape is met");
        }
        for (int part = 0; part < 4; ++part) {
            terms_[line][part]->setText(texts[part]);
            terms_[line][part]->setVisible(!texts[part].isEmpty());
        }
        terms_[line][0]->setToolTip(plainToolTip(texts[0]));
    }
    // The names get the room that the numbers leave.
    terms_[0][0]->parentWidget()->layout()->activate();
    for (const auto& labels : terms_)
        labels[0]->setText(fontMetrics().elidedText(labels[0]->text(), Qt::ElideRight, labels[0]->width()));
}

}  // namespace phantomscope::ui
