#include "app/shapes/quality_phantoms.h"

#include <fmt/format.h>

#include "app/shapes/patterns.h"
#include "app/shapes/random_fill.h"

namespace phantomscope::app {

namespace {

Shapes numbered(Shapes shapes) {
    for (std::size_t index = 0; index < shapes.size(); ++index) shapes[index].name += fmt::format(" {}", index + 1);
    return shapes;
}

}  // namespace

Shapes contrastDetailRods() {
    const std::array contrasts{0.5, 0.2, 0.1, 0.05, 0.02, 0.01};
    Shapes rods;
    for (const auto& [diameterMm, fromAxisMm] : {Pair{16, 58}, Pair{8, 41}, Pair{4, 29}, Pair{2, 20}, Pair{1, 12}}) {
        Shapes sameSize = ring({{.type = ShapeType::Cylinder,
                                 .centerMm = {fromAxisMm, 0, 0},
                                 .halfAxesMm = {diameterMm / 2, diameterMm / 2, 30}}},
                               contrasts.size());
        for (std::size_t spoke = 0; spoke < contrasts.size(); ++spoke) {
            sameSize[spoke].density = contrasts[spoke];
            sameSize[spoke].name = fmt::format("Rod, {} mm, {:g}%", diameterMm, 100 * contrasts[spoke]);
        }
        rods.insert(rods.end(), sameSize.begin(), sameSize.end());
    }
    return rods;
}

Shapes resolutionBars() {
    const std::array pairsPerMm{0.2, 0.3, 0.4, 0.5, 0.75, 1.0, 1.5, 2.0};
    // Each group has its own height, so that none hides another in a projection.
    const Shapes places = ring({{.centerMm = {48, 0, 0}}}, pairsPerMm.size());
    Shapes bars;
    for (std::size_t group = 0; group < pairsPerMm.size(); ++group) {
        const double periodMm = 1 / pairsPerMm[group];
        const Triple& place = places[group].centerMm;
        const Shapes four =
            numbered(row({{.name = fmt::format("{} lp/mm, bar", pairsPerMm[group]),
                           .type = ShapeType::Box,
                           .density = 2,
                           .centerMm = {place[0], place[1] - 1.5 * periodMm, 42 - 12 * static_cast<double>(group)},
                           .halfAxesMm = {4, periodMm / 4, 5}}},
                         4, {0, periodMm, 0}));
        bars.insert(bars.end(), four.begin(), four.end());
    }
    return bars;
}

Shapes foamVoids() {
    const Shape body{.type = ShapeType::Cylinder, .halfAxesMm = {60, 60, 60}};
    return numbered(randomFill({.name = "Void", .density = -1}, body, {}, {2000, 1.5, 8}));
}

}  // namespace phantomscope::app
