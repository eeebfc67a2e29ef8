#include "app/compare/fit_level.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "app/compare/thumbnails.h"
#include "app/compare/view_pairs.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// One step of a fit moves no parameter by more units than this.
constexpr double longestStep = 3;

bool isValueParameter(Parameter parameter) {
    return parameter == Parameter::ExtraGain || parameter == Parameter::AddedValue;
}

/// The picture is proportional to these, so a step in them may have any length.
bool isLinear(Parameter parameter) {
    return isValueParameter(parameter) || parameter == Parameter::ShapeExtraDensity;
}

void flipEach(std::span<float> views, const gpu::Detector& grid, bool rows, bool columns) {
    for (std::size_t first = 0; first < views.size(); first += grid.cells())
        flip(views.subspan(first, grid.cells()), grid.columns, rows, columns);
}

/// Keeps the scanner one that can be projected.
bool isSane(const Mistakes& mistakes) {
    using enum Parameter;
    return std::ranges::all_of(std::array{LogRadius, LogSourceToAxis, LogSourceToDetector, LogSize},
                               [&](Parameter length) { return std::abs(mistakes[length]) < 8; }) &&
           std::abs(mistakes[TiltDeg]) < 60 && std::abs(mistakes[SlantDeg]) < 60;
}

}  // namespace

Level::Level(MistakenScan& scan, const Probes& probes, Kind kind, double side)
    : scan_(scan), probes_(probes), kind_(kind), side_(side) {}

gpu::Detector Level::gridOf(const Mistakes& mistakes) const {
    const gpu::Detector whole = scan_.gridOf(mistakes);
    const double longest = std::max(whole.columns, whole.rows);
    const double bin = std::max({1.0, std::sqrt(static_cast<double>(whole.cells())) / side_, longest / side_ / 2});
    gpu::Detector grid = whole;
    grid.columns = static_cast<int>(std::ceil(whole.columns / bin));
    grid.rows = static_cast<int>(std::ceil(whole.rows / bin));
    grid.cellWidthMm = whole.widthMm() / grid.columns;
    grid.cellHeightMm = whole.heightMm() / grid.rows;
    const double most = kind_ == Kind::Exact || whole.rows == 1 ? 4 : 2;
    grid.subsamples =
        static_cast<int>(std::clamp(std::ceil(scan_.scene().scanner.detector.subsamples * bin), 2.0, most));
    return grid;
}

double Level::unitOf(const Mistakes& mistakes, Parameter parameter) const {
    const gpu::Detector whole = scan_.gridOf(mistakes);
    const gpu::Detector grid = gridOf(mistakes);
    const Scanner gantry = scan_.scanner().gantryOf(mistakes);
    const double share = 2.0 / std::max({grid.columns, grid.rows, 8});
    const double binMm = grid.cellWidthMm * cellScaleOf(mistakes) / magnificationOf(gantry);
    const double fanRadians = std::max(grid.widthMm() / 2 / sourceToDetectorMm(gantry), 0.1);
    double turnedDeg = 1e-3;
    double turns = 1e-3;
    for (const SelectedView& view : probes_.views) {
        turnedDeg = std::max(turnedDeg, std::abs(view.position.angleDeg - scan_.scanner().first().angleDeg));
        turns = std::max(turns, std::abs(scan_.scanner().turnsAt(view.position)));
    }
    using enum Parameter;
    switch (parameter) {
        case ExtraGain:
        case AddedValue:
            return 1;
        case StartDeg:
        case RollDeg:
            return glm::degrees(share);
        case ExtraArc:
            return glm::degrees(share) / turnedDeg;
        case ExtraPitchMm:
            return binMm / turns;
        case ShiftColumns:
            return static_cast<double>(whole.columns) / grid.columns;
        case ShiftRows:
            return static_cast<double>(whole.rows) / grid.rows;
        case TiltDeg:
        case SlantDeg:
            return std::min(glm::degrees(share) / fanRadians, 5.0);
        case LogTubeKv:
            return 0.15;
        case LogFilter:
        case LogRadius:
            return 0.3;
        case LogSourceToAxis:
        case LogSourceToDetector:
        case LogSize:
            return share;
        case ShapeExtraDensity:
            return std::max(std::abs(scan_.model().solids[mistakes.shapes.back().solid].density), 1e-3);
        case ShapeX:
        case ShapeY:
        case ShapeZ:
            if (const ShapeChange& change = mistakes.shapes.back(); change.kind == ShapeChange::Kind::Turned) {
                const double reachMm = glm::length(scan_.model().solids[change.solid].halfAxesMm);
                return std::min(glm::degrees(binMm / phantomScaleOf(mistakes) / reachMm), 10.0);
            }
            [[fallthrough]];
        case FaceLowXMm:
        case FaceHighXMm:
        case FaceLowYMm:
        case FaceHighYMm:
        case FaceLowZMm:
        case FaceHighZMm:
            return binMm / phantomScaleOf(mistakes);
        case AxisOffsetMm:
        case PhantomXMm:
        case PhantomYMm:
        case PhantomZMm:
            break;
    }
    return binMm;
}

const Level::Target& Level::unflipped(const Mistakes& mistakes) {
    Target& target = theirs_[4 * mistakes.formOf(Transposed)];
    if (!target.cells.empty()) return target;
    const Mistakes layout = Mistakes().with(Transposed, mistakes.formOf(Transposed));
    const gpu::Detector grid = gridOf(layout);
    Target made;
    bool leavesOut = false;
    for (const View& stored : probes_.cells) {
        scan_.throwIfStopped();
        const View cells = scan_.arranged(layout, stored);
        appendBinned(masked(cells, cells, 0), grid, made.cells);
        appendBinned(madeLike(cells, gpu::Mask{nullptr, cells.data(), 0}), grid, made.shares);
        if (kind_ != Kind::Exact) continue;
        made.patterns.push_back(cells);
        leavesOut = leavesOut || std::isnan(runOver(cells, gpu::SumCells{cells.data()}).sums[0]);
    }
    if (!leavesOut) made.patterns.clear();
    made.constant = made.shares;
    blur(made.cells, grid);
    blur(made.constant, grid);
    return target = std::move(made);
}

const Level::Target& Level::theirs(const Mistakes& mistakes) {
    const int orientation =
        mistakes.formOf(FlipRows) + 2 * mistakes.formOf(FlipColumns) + 4 * mistakes.formOf(Transposed);
    const Target& plain = unflipped(mistakes);
    const auto [place, isNew] = theirs_.try_emplace(orientation, plain);
    if (!isNew) return place->second;
    // Their flips come before any transposition.
    const bool rows = mistakes.has(mistakes.has(Transposed) ? FlipColumns : FlipRows);
    const bool columns = mistakes.has(mistakes.has(Transposed) ? FlipRows : FlipColumns);
    Target& target = place->second;
    for (Column* bins : {&target.cells, &target.shares, &target.constant})
        flipEach(*bins, gridOf(mistakes), rows, columns);
    for (std::size_t probe = 0; probe < target.patterns.size(); ++probe)
        target.patterns[probe] = scan_.arranged(mistakes, probes_.cells[probe]);
    return target;
}

Column Level::sketch(const Mistakes& mistakes, std::span<const SelectedView> views) {
    const gpu::Detector grid = gridOf(mistakes);
    Column bins = scan_.sketch(mistakes, grid, views);
    blur(bins, grid);
    return bins;
}

Column Level::rough(const Mistakes& mistakes) {
    const gpu::Detector grid = gridOf(mistakes);
    Column bins = scan_.sketch(mistakes, grid, probes_.views);
    std::ranges::transform(bins, theirs(mistakes).shares, bins.begin(), std::multiplies());
    blur(bins, grid);
    return bins;
}

Column Level::exact(const Mistakes& mistakes) {
    const gpu::Detector grid = gridOf(mistakes);
    const std::vector<View>& patterns = theirs(mistakes).patterns;
    Column bins;
    const auto binned = [&](std::size_t view, const ViewPair& pair) {
        Column own;
        appendBinned(patterns.empty() ? pair.ours : masked(pair.ours, patterns[view], 0), grid, own);
        return own;
    };
    ProbeViews source(probes_, scan_);
    forEachPair(scan_, mistakes, false, probes_.views, source, binned,
                [&](std::size_t /*view*/, const Column& own) { bins.insert(bins.end(), own.begin(), own.end()); });
    blur(bins, grid);
    return bins;
}

void Level::whitenWith(Whitening whitening, const Mistakes& layout) {
    whitening_ = std::move(whitening);
    whitenedLayout_ = layout;
}

void Level::whiten(const Mistakes& mistakes, std::span<Column> columns) const {
    const bool isTransposed = mistakes.has(Transposed);
    if (!whitening_ || isTransposed != whitenedLayout_.has(Transposed)) return;
    const auto differs = [&](CauseId id) { return mistakes.has(id) != whitenedLayout_.has(id); };
    const auto flipAll = [&, bins = columns.front().size()] {
        for (Column& column : columns) {
            flipEach(std::span(column).first(bins), gridOf(mistakes), differs(isTransposed ? FlipColumns : FlipRows),
                     differs(isTransposed ? FlipRows : FlipColumns));
        }
    };
    flipAll();
    whitening_->apply(columns);
    flipAll();
}

Measured Level::measure(const Mistakes& mistakes, const Parameters& free) {
    const Target& target = theirs(mistakes);
    const gpu::Detector grid = gridOf(mistakes);
    Measured measured{{mistakes}, kind_ == Kind::Exact ? exact(mistakes) : rough(mistakes), target.cells};
    Mistakes& fitted = measured.fit.mistakes;
    const auto isFree = [&](Parameter parameter) { return std::ranges::find(free, parameter) != free.end(); };
    const bool gains = isFree(Parameter::ExtraGain);
    const bool offsets = isFree(Parameter::AddedValue);
    // A gain that has not been fitted yet may be so far off that it would drown their cells in rounding.
    const double gain = gains && mistakes[Parameter::ExtraGain] == 0 ? 0 : scan_.gainOf(mistakes);
    subtract(measured.residual, mistakes[Parameter::AddedValue], target.constant);
    subtract(measured.residual, gain, measured.ours);

    std::vector<Column> columns{bendsOf(measured.ours, grid, Along::Rows),
                                bendsOf(measured.ours, grid, Along::Columns)};
    if (offsets) columns.push_back(target.constant);
    if (gains) columns.push_back(measured.ours);
    whiten(mistakes, columns);
    whiten(mistakes, {&measured.residual, 1});
    std::vector<std::size_t> all(columns.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<double> factors(columns.size());
    NormalEquations(columns, measured.residual).solve(all, factors);
    for (const std::size_t column : all) subtract(measured.residual, factors[column], columns[column]);

    if (offsets) fitted[Parameter::AddedValue] += factors[2];
    if (gains && gain + factors.back() != 0) {
        fitted[Parameter::ExtraGain] = 0;
        fitted[Parameter::ExtraGain] = (gain + factors.back()) / scan_.gainOf(fitted) - 1;
    }
    measured.fit.loss = dotOf(measured.residual, measured.residual);
    if (!std::isfinite(measured.fit.loss)) measured.fit = {mistakes, HUGE_VAL};
    return measured;
}

Slopes Level::slopesAt(const Measured& measured, const Parameters& free) {
    const Mistakes& mistakes = measured.fit.mistakes;
    const double gain = scan_.gainOf(mistakes);
    // A slope is a central difference over the spacing of the rays, so that no edge can slip between them.
    const double span = 1.0 / gridOf(mistakes).subsamples;
    Slopes slopes{free};
    for (const Parameter parameter : free) {
        const double unit = slopes.units.emplace_back(unitOf(mistakes, parameter));
        if (parameter == Parameter::ExtraGain) {
            slopes.columns.push_back(scaled(measured.ours, scan_.gainOf(mistakes.with(ValueScale, 0))));
        } else if (parameter == Parameter::AddedValue) {
            slopes.columns.push_back(theirs(mistakes).constant);
        } else {
            const auto movedBy = [&](double units) {
                Mistakes moved = mistakes;
                moved[parameter] += units * unit;
                return rough(moved);
            };
            Column rise = movedBy(span / 2);
            subtract(rise, 1, movedBy(-span / 2));
            slopes.columns.push_back(scaled(std::move(rise), gain / span));
        }
    }
    for (const Along along : {Along::Rows, Along::Columns})
        slopes.columns.push_back(bendsOf(measured.ours, gridOf(mistakes), along));
    whiten(mistakes, slopes.columns);
    slopes.equations = NormalEquations(slopes.columns, measured.residual);
    return slopes;
}

Measured Level::refine(const Mistakes& mistakes, const Parameters& free, int rounds) {
    Measured best = measure(mistakes, free);
    if (std::ranges::all_of(free, isValueParameter)) return best;
    // A gain below this is rounding, or too small a part of the loss to matter.
    const Column& target = theirs(mistakes).cells;
    const double rounding = 1e-14 * dotOf(target, target);
    const double leastShare = kind_ == Kind::Exact ? 0.5 / static_cast<double>(target.size()) : 0.01;
    std::vector<std::size_t> all(free.size() + 2);
    std::iota(all.begin(), all.end(), 0);
    double caution = 1e-4;
    for (int round = 0; round < rounds && std::isfinite(best.fit.loss); ++round) {
        Slopes slopes = slopesAt(best, free);
        double steepest = 0;
        for (std::size_t column = 0; column < free.size(); ++column) {
            if (!isLinear(free[column])) steepest = std::max(steepest, slopes.equations.powerOf(column));
        }
        const double before = best.fit.loss;
        // The same slopes serve for as long as each step gains much.
        for (int failures = 0, steps = 0; failures < 3 && steps < 5;) {
            std::vector<double> step(all.size());
            std::vector<double> damping(all.size());
            for (std::size_t column = 0; column < free.size(); ++column)
                damping[column] = isLinear(free[column]) ? 0 : caution * steepest;
            const double predicted = slopes.equations.solve(all, step, damping);
            if (predicted < leastShare * best.fit.loss + rounding) break;
            double longest = longestStep;
            for (std::size_t column = 0; column < free.size(); ++column) {
                if (!isLinear(free[column])) longest = std::max(longest, std::abs(step[column]));
            }
            const auto after = [&](double share) {
                Mistakes tried = best.fit.mistakes;
                for (std::size_t column = 0; column < free.size(); ++column)
                    tried[free[column]] += share * step[column] * slopes.units[column];
                return isSane(tried) ? measure(tried, free) : best;
            };
            Measured next = after(longestStep / longest);
            // Detail that is finer than the rays makes the slopes too steep, and so the step too short.
            if (const double ratio = (best.fit.loss - next.fit.loss) / predicted; ratio > 1.3) {
                Measured further = after(std::min(1 / std::max(2 - ratio, 0.1), longestStep / longest * 10));
                if (further.fit.loss < next.fit.loss) next = std::move(further);
            }
            if (!(next.fit.loss < best.fit.loss)) {
                if (steps > 0) break;
                caution = std::max(30 * caution, 1e-4);
                ++failures;
                continue;
            }
            const bool gainedMuch = next.fit.loss < 0.5 * best.fit.loss;
            best = std::move(next);
            caution = std::max(caution / 30, 1e-8);
            if (!gainedMuch) break;
            slopes.equations.setResidual(slopes.columns, best.residual);
            ++steps;
        }
        if (before - best.fit.loss < 10 * leastShare * best.fit.loss + rounding) break;
    }
    return best;
}

}  // namespace phantomscope::app::diagnosis
