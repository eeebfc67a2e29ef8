#include "app/compare/shape_search.h"

#include <algorithm>
#include <numeric>

#include "app/compare/snapped_faces.h"
#include "gpu/math/bounds.h"

namespace phantomscope::app::diagnosis {
namespace {

constexpr std::size_t mostSuspects = 12;
/// So many of the first suspects may also have another size, or be turned.
constexpr std::size_t mostReshaped = 3;
constexpr std::size_t mostFitted = 2;

/// The solids whose shadows hold most of the residual, and little else.
std::vector<std::size_t> suspectsIn(Level& level, const Measured& measured) {
    const Mistakes& mistakes = measured.fit.mistakes;
    MistakenScan& scan = level.scan();
    gpu::Detector grid = level.gridOf(mistakes);
    grid.cellWidthMm *= cellScaleOf(mistakes);
    grid.cellHeightMm *= cellScaleOf(mistakes);
    const std::shared_ptr<const gpu::Model> model = scan.modelWith(mistakes.with(CauseId::OtherShape, 0));
    std::vector<double> powers(model->solids.size());
    std::vector<double> areas(powers.size(), 1);
    for (std::size_t view = 0; view < level.views().size(); ++view) {
        scan.throwIfStopped();
        const gpu::ViewFrame frame = gpu::frameOf(scan.poseOf(mistakes, level.views()[view]), grid);
        for (std::size_t solid = 0; solid < powers.size(); ++solid) {
            const gpu::CellBox box = gpu::boundsOf(model->solids[solid], frame, grid);
            for (int row = box.firstRow; row < box.endRow && !box.empty(); ++row) {
                const auto line =
                    std::span(measured.residual)
                        .subspan((view * grid.rows + row) * grid.columns + box.firstColumn, box.columns());
                powers[solid] += dotOf(line, line);
                areas[solid] += box.columns();
            }
        }
    }
    std::vector<std::size_t> solids(powers.size());
    std::iota(solids.begin(), solids.end(), 0);
    for (const ShapeChange& known : mistakes.shapes) std::erase(solids, known.solid);
    std::ranges::stable_sort(solids, std::greater(),
                             [&](std::size_t solid) { return powers[solid] * powers[solid] / areas[solid]; });
    solids.resize(std::min(solids.size(), mostSuspects));
    return solids;
}

Mistakes withChange(const Mistakes& mistakes, std::size_t solid, ShapeChange::Kind kind) {
    Mistakes changed = mistakes.with(CauseId::OtherShape);
    changed.shapes.push_back({solid, kind});
    return changed;
}

}  // namespace

std::optional<Fit> withOneMoreShape(Level& level, const Mistakes& mistakes) {
    using enum ShapeChange::Kind;
    const MistakenScan& scan = level.scan();
    const Measured before = level.measure(mistakes, scan.parametersOf(mistakes));
    std::vector<Fit> fits;
    std::size_t suspects = 0;
    for (const std::size_t solid : suspectsIn(level, before)) {
        const bool mayBeReshaped = ++suspects <= mostReshaped && !level.whitening();
        fits.push_back(level.measure(withChange(before.fit.mistakes, solid, Missing)));
        for (const ShapeChange::Kind kind : {Density, Moved, Resized, Turned}) {
            if ((kind == Resized || kind == Turned) && !mayBeReshaped) continue;
            const Mistakes changed = withChange(before.fit.mistakes, solid, kind);
            Parameters free = scan.parametersOf(changed, CauseId::OtherShape);
            for (const CauseId id : {CauseId::Transmission, CauseId::ValueScale, CauseId::ValueOffset})
                std::ranges::copy(scan.parametersOf(changed, id), std::back_inserter(free));
            fits.push_back(level.refine(changed, free, 1).fit);
        }
    }
    if (fits.empty()) return std::nullopt;
    // A density that falls to nothing fits as well as a missing shape, and a hair better by chance.
    const auto score = [](const Fit& fit) {
        return fit.loss * (fit.mistakes.shapes.back().kind == Missing ? 1 : 1.05);
    };
    std::ranges::stable_sort(fits, {}, score);
    fits.resize(std::min(fits.size(), mostFitted));
    for (Fit& fit : fits) fit = level.refine(fit.mistakes, 12);
    std::erase_if(fits, [&](const Fit& fit) { return movesOnlyFlatFaces(scan, fit.mistakes); });
    if (fits.empty()) return std::nullopt;
    Fit best = std::ranges::min(fits, {}, score);
    const ShapeChange& change = best.mistakes.shapes.back();
    if (change.kind != Density || std::abs(1 + change.extraDensity / scan.model().solids[change.solid].density) > 0.02)
        return best;
    Mistakes gone = best.mistakes;
    gone.shapes.back() = {change.solid, Missing};
    // Under `replace`, a density of 0 is a hole instead.
    return scan.model().overlap == Overlap::Add ? level.refine(gone, 4) : best;
}

}  // namespace phantomscope::app::diagnosis
