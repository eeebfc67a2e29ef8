#include "ui/views/probed_ray.h"

#include <QGuiApplication>
#include <algorithm>
#include <cmath>

#include "ui/widgets/theme.h"

namespace phantomscope::ui {
namespace {

/// Wide enough that an evenly spaced table has an energy in every bin.
double binWidthKevOf(const app::Photons& photons) {
    constexpr std::size_t fewestOfAContinuum = 10;
    const double spanKev = photons.back().kev - photons.front().kev;
    const double spacingKev =
        photons.size() < fewestOfAContinuum ? 0 : spanKev / static_cast<double>(photons.size() - 1);
    return std::max({1.0, spacingKev, std::round(photons.back().kev / 200)});
}

/// In percent of the photons for each keV.
QPolygonF histogramOf(const app::Photons& photons, double widthKev, double lastKev) {
    const double total = app::totalOf(photons);
    if (!(total > 0)) return {};
    // A table's energies may lie on whole multiples of the width, and must not straddle the bins' ends.
    const auto binOf = [&](double kev) { return static_cast<qsizetype>(kev / widthKev + 0.01); };
    QPolygonF bins;
    for (qsizetype bin = 0; bin <= binOf(lastKev); ++bin)
        bins << QPointF((static_cast<double>(bin) + 0.5) * widthKev, 0);
    for (const auto& [kev, count] : photons) bins[binOf(kev)].ry() += count / total * 100 / widthKev;
    return bins;
}

}  // namespace

app::Ray rayOf(const ViewState& state) {
    const QPointF mm = state.millimetresOf(state.cursor());
    return app::rayThrough(state.editor().gantry().pose(), state.detector(), {mm.x(), mm.y()});
}

app::RaySum sumAlongRayOf(const ViewState& state) {
    const Editor& editor = state.editor();
    return app::sumAlong(editor.phantomInView(), rayOf(state),
                         [&](std::size_t shape) { return editor.selection().shows(shape); });
}

Plot spectrumPlotOf(const app::XRayBeam& beam, std::span<const app::MaterialPath> paths) {
    // The axis holds still while a tube's voltage is dragged.
    const double lastKev = std::max(160.0, 1.1 * beam.emitted.back().kev);
    const double widthKev = binWidthKevOf(beam.emitted);
    Plot plot{0, lastKev, QObject::tr("Energy (keV)"), QObject::tr("% per keV")};
    plot.curves = {
        {histogramOf(beam.emitted, widthKev, lastKev), QGuiApplication::palette().color(QPalette::Text),
         QObject::tr("Before")},
        {histogramOf(app::behind(beam.emitted, paths), widthKev, lastKev), rayColour, QObject::tr("Behind")}};
    plot.fromZero = true;
    return plot;
}

}  // namespace phantomscope::ui
