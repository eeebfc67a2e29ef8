#include "app/compare/guesses.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "app/compare/equivalents.h"
#include "app/compare/shadow_shape.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr int angles = 36;
constexpr double angleStepDeg = 360.0 / angles;

/// The 48 ways to exchange and mirror three axes are these 12, each followed by a quarter turn about z or several.
gpu::Mat3 axesOfKind(int kind) {
    const std::array cycles{gpu::Mat3(1), gpu::Mat3(0, 0, 1, 1, 0, 0, 0, 1, 0), gpu::Mat3(0, 1, 0, 0, 0, 1, 1, 0, 0)};
    return gpu::Mat3(1, 0, 0, 0, kind % 2 == 0 ? 1 : -1, 0, 0, 0, kind % 4 < 2 ? 1 : -1) * cycles[kind / 4];
}

Mistakes sized(const Mistakes& mistakes, CauseId id, int how, Parameter parameter, double value) {
    Mistakes changed = mistakes.with(id, how);
    changed[parameter] = value;
    return changed;
}

void appendAxes(const MistakenScan& scan, const Mistakes& base, std::vector<Mistakes>& all) {
    for (int kind = 1; kind < 12; ++kind) {
        if (!scan.scanner().hasOneRow() || kind % 4 < 2)
            all.emplace_back(base.with(PhantomAxes)).axes = axesOfKind(kind);
    }
}

void appendFeeds(const MistakenScan& scan, const Mistakes& base, std::span<const double> factors,
                 std::vector<Mistakes>& all) {
    const double pitchMm = scan.scene().scanner.trajectory.pitchMm;
    if (pitchMm == 0 || !scan.allows(base, Pitch)) return;
    for (const double factor : factors) {
        all.push_back(sized(base, Pitch, form::plain, Parameter::ExtraPitchMm, (factor - 1) * pitchMm));
        if (scan.scanner().first().heightMm != 0) all.push_back(all.back().with(Pitch, form::aboutZero));
    }
}

/// The phantoms and scanners that each need thumbnails of their own.
std::vector<Mistakes> setupsFor(const MistakenScan& scan, const Mistakes& given, Breadth breadth) {
    std::vector<Mistakes> scanners{given};
    if (scan.allows(given, OtherBeam)) scanners.push_back(given.with(OtherBeam));
    for (int how = form::detectorTooFar; how < form::detectorMoved && scan.allows(given, Distances); ++how) {
        if (how == form::detectorTooFar || scan.scene().scanner.axisToDetectorMm > 0)
            scanners.push_back(given.with(Distances, how));
    }
    for (std::size_t index = 0, before = scanners.size(); index < before; ++index) {
        if (scan.allows(given, RaysEndAtDetector)) scanners.push_back(scanners[index].with(RaysEndAtDetector));
    }
    std::vector<Mistakes> all;
    const auto addSize = [&](int how, double factor) {
        all.push_back(sized(given, SizeScale, how, Parameter::LogSize, std::log(factor)));
    };
    if (breadth == Breadth::Usual) {
        all = scanners;
        appendAxes(scan, given, all);
        for (const double factor : {2.0, 10.0}) addSize(form::ofPhantom, factor);
        appendFeeds(scan, given, std::array{-1.0, 2 * std::numbers::pi}, all);
        return all;
    }
    for (const Mistakes& scanner : std::span(scanners).subspan(1)) appendAxes(scan, scanner, all);
    for (int rung = 1; rung <= 22; ++rung) {
        const double factor = std::pow(5.0, rung / 14.0);
        addSize(form::ofPhantom, factor);
        addSize(form::plain, factor);
    }
    for (const double factor : {1.5, 2.0}) {
        addSize(form::plain, factor);
        appendAxes(scan, Mistakes(all.back()), all);
    }
    appendFeeds(scan, given, std::array{0.0, 0.5, 2.0, 3.0, 4.0, 5.0, 8.0, 10.0, -2.0, -2 * std::numbers::pi}, all);
    if (scan.scene().scanner.trajectory.pitchMm != 0 || !scan.allows(given, Pitch)) return all;
    const double coverageMm = figuresOf(scan.scene().scanner).coverageMm;
    for (const double share : {-0.8, -0.4, -0.25, -0.15, -0.08, 0.08, 0.15, 0.25, 0.4, 0.8})
        all.push_back(sized(given, Pitch, form::plain, Parameter::ExtraPitchMm, share * coverageMm));
    return all;
}

/// One way in which their angle may advance.
struct Stepping {
    Mistakes mistakes;
    bool isNamed = true;     ///< Otherwise it is one rung of a ladder of arcs.
    std::vector<int> steps;  ///< The nearest thumbnail to each probe.
};

std::vector<Stepping> steppingsFor(const MistakenScan& scan, const ViewSelection& views) {
    std::vector<Stepping> all{{}};
    if (scan.allows({}, Arc)) {
        const auto addArc = [&](double factor, bool isNamed) {
            all.push_back({sized({}, Arc, form::plain, Parameter::ExtraArc, factor - 1), isNamed});
        };
        double spanDeg = angleStepDeg;
        for (const SelectedView& view : views)
            spanDeg = std::max(spanDeg, std::abs(view.position.angleDeg - scan.scanner().first().angleDeg));
        if (spanDeg / (scan.scene().scanner.trajectory.viewCount() - 1) > angleStepDeg)
            all.push_back({Mistakes().with(EndAngleRepeated)});
        all.push_back({Mistakes().with(Arc, form::degreesAsRadians)});
        all.push_back({Mistakes().with(Arc, form::radiansAsDegrees)});
        addArc(0.5, true);
        addArc(2, true);
        const double rung = std::max(2 * angleStepDeg / spanDeg, 0.02);
        for (int index = 1; index * rung < std::max(2.2, 400 / spanDeg); ++index) addArc(index * rung, false);
    }
    for (std::size_t index = 0, before = all.size(); index < before; ++index)
        all.push_back({all[index].mistakes.with(ReversedTurn), all[index].isNamed});
    for (Stepping& stepping : all) {
        for (const SelectedView& view : views) {
            const double angleDeg = scan.scanner().positionOf(stepping.mistakes, view.position).angleDeg;
            stepping.steps.push_back(
                static_cast<int>(std::lround(std::remainder(angleDeg, 360) / angleStepDeg) + angles));
        }
    }
    return all;
}

/// The least or the greatest value, whichever is nearer to that of the first and last bins of the views.
float airOf(const Column& bins, std::size_t size) {
    const auto [least, most] = std::ranges::minmax(bins);
    double above = 0;
    for (std::size_t first = 0; first < bins.size(); first += size)
        above += bins[first] + bins[first + size - 1] - least - most;
    return above > 0 ? most : least;
}

/// Their probes in one orientation.
struct Layout {
    Mistakes mistakes;
    std::vector<ShadowShape> shapes;
    std::vector<Column> shares;  ///< Empty for a view that leaves nothing out.
};

Layout layoutOf(Level& level, const Mistakes& mistakes) {
    const Level::Target& target = level.theirs(mistakes);
    const gpu::Detector grid = level.gridOf(mistakes);
    const std::size_t size = grid.cells();
    // Air goes to 0, so that it does not matter whether it was left out.
    Column filled;
    for (std::size_t bin = 0; bin < target.cells.size(); ++bin)
        filled.push_back(target.constant[bin] > 0.5F ? target.cells[bin] / target.constant[bin] : 0);
    const float air = airOf(filled, size);
    for (std::size_t bin = 0; bin < filled.size(); ++bin) filled[bin] = target.cells[bin] - air * target.constant[bin];
    Layout layout{mistakes};
    for (std::size_t first = 0; first < filled.size(); first += size) {
        layout.shapes.emplace_back(std::span(filled).subspan(first, size), grid, 0.0F);
        const auto shares = std::span(target.constant).subspan(first, size);
        layout.shares.push_back(std::ranges::min(shares) > 0.9F ? Column() : Column(shares.begin(), shares.end()));
    }
    return layout;
}

std::vector<Layout> layoutsFor(Level& level, const Mistakes& given) {
    std::vector<Mistakes> sets{given};
    for (const CauseId id : {Transposed, FlipRows, FlipColumns}) {
        for (std::size_t set = 0, before = sets.size(); set < before; ++set) {
            if (!given.has(id) && level.scan().allows(sets[set], id)) sets.push_back(sets[set].with(id));
        }
    }
    std::vector<Layout> layouts;
    layouts.reserve(sets.size());
    for (const Mistakes& set : sets) layouts.push_back(layoutOf(level, set));
    return layouts;
}

/// Thumbnails of one setup at whole steps of the angle. On a circle, all the probes share them.
class Bank {
public:
    Bank(Level& level, const Mistakes& setup) {
        const MistakenScanner& scanner = level.scan().scanner();
        const bool differ = scanner.hasPoses() || scanner.feedMmOf(setup) != 0;
        const gpu::Detector grid = level.gridOf(setup);
        for (const SelectedView& view : std::span(level.views()).first(differ ? level.views().size() : 1)) {
            for (int step = 0; step < angles; ++step) {
                Mistakes onStep = setup;
                onStep[Parameter::StartDeg] = step * angleStepDeg - view.position.angleDeg;
                shapes_.emplace_back(level.sketch(onStep, {&view, 1}), grid, 0.0F);
            }
        }
    }

    const ShadowShape& at(std::size_t probe, int step) const {
        return shapes_[(probe * angles + step % angles) % shapes_.size()];
    }

private:
    std::vector<ShadowShape> shapes_;
};

struct Guess {
    const Mistakes* setup;
    const Layout* layout;
    const Stepping* stepping;
    std::shared_ptr<const Bank> bank;
    int start;
    bool aligned;
    double mismatch;
    int count;  ///< Of the mistakes that it needs.

    double score() const { return (mismatch + 0.002) * (1 + 0.15 * count); }

    Mistakes mistakes() const {
        Mistakes all = *setup;
        for (const Mistakes* part : {&layout->mistakes, &stepping->mistakes}) {
            for (const CauseId id : part->ids()) all = all.with(id, part->formOf(id));
        }
        all[Parameter::ExtraArc] = stepping->mistakes[Parameter::ExtraArc];
        return start == 0 ? all : sized(all, StartAngle, form::plain, Parameter::StartDeg, start * angleStepDeg);
    }
};

/// For each named stepping the best two starts and the scene's own, and the best of all the ladder's.
void appendGuesses(Guess guess, const std::vector<Stepping>& steppings, std::vector<Guess>& all) {
    const Layout& layout = *guess.layout;
    std::vector<double> table;
    for (std::size_t probe = 0; probe < layout.shapes.size(); ++probe) {
        for (int step = 0; step < angles; ++step) {
            const ShadowShape& ours = guess.bank->at(probe, step);
            table.push_back(guess.aligned ? ours.mismatchAligned(layout.shapes[probe])
                                          : ours.mismatchInPlace(layout.shapes[probe], layout.shares[probe]));
        }
    }
    const int count = guess.count;
    std::optional<Guess> bestRung;
    for (const Stepping& stepping : steppings) {
        std::array<double, angles> means{};
        for (std::size_t probe = 0; probe < layout.shapes.size(); ++probe) {
            for (int start = 0; start < angles; ++start)
                means[start] += table[probe * angles + (stepping.steps[probe] + start) % angles];
        }
        const auto at = [&](std::ptrdiff_t start) {
            guess.stepping = &stepping;
            guess.start = static_cast<int>(start);
            guess.mismatch = means[start] / static_cast<double>(layout.shapes.size());
            guess.count = count + stepping.mistakes.count() + (start == 0 ? 0 : 1) + (stepping.isNamed ? 0 : 1);
            return guess;
        };
        const std::ptrdiff_t best = std::ranges::min_element(means) - means.begin();
        if (!stepping.isNamed) {
            if (!bestRung || at(best).score() < bestRung->score()) bestRung = at(best);
            continue;
        }
        all.push_back(at(0));
        all.push_back(at(best));
        for (std::ptrdiff_t near = best + angles - 3; near <= best + angles + 3; ++near)
            means[near % angles] = HUGE_VAL;
        all.push_back(at(std::ranges::min_element(means) - means.begin()));
    }
    if (bestRung) all.push_back(*bestRung);
}

/// Adds the size and the shifts that bring our shadows onto theirs. `moving` lets the phantom and the table move too.
Mistakes broughtOnto(Level& level, const Guess& guess, bool moving) {
    using enum Parameter;
    const MistakenScan& scan = level.scan();
    Mistakes mistakes = loosened(scan, guess.mistakes(), std::array{DetectorShift, SizeScale, PhantomShift, Pitch});
    const std::size_t probes = level.views().size();
    const auto oursAt = [&](std::size_t probe) -> const ShadowShape& {
        return guess.bank->at(probe, guess.stepping->steps[probe] + guess.start);
    };
    double ourRadii = 1e-9;
    double theirRadii = 1e-9;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        ourRadii += oursAt(probe).radius();
        theirRadii += guess.layout->shapes[probe].radius();
    }
    const double zoom = std::clamp(theirRadii / ourRadii, 0.02, 50.0);
    mistakes[LogSize] += std::log(zoom);

    // Each probe gives two equations, for its columns and its rows.
    const std::array parameters{ShiftColumns, ShiftRows, PhantomXMm, PhantomYMm, ExtraPitchMm};
    std::vector<Column> columns(parameters.size());
    Column left;
    const double binMm = level.unitOf(mistakes, PhantomXMm);
    const double feedMm = scan.allows(mistakes, Pitch) ? level.unitOf(mistakes, ExtraPitchMm) : 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        const ScanPosition& ours = level.views()[probe].position;
        const gpu::Vec3 side = rotationOf({0, 0, scan.scanner().positionOf(mistakes, ours).angleDeg})[1];
        const std::array<glm::dvec2, 5> slopes{
            {{1, 0}, {0, 1}, {side.x, 0}, {side.y, 0}, {0, scan.scanner().turnsAt(ours) * feedMm / binMm}}};
        const glm::dvec2 apart = guess.layout->shapes[probe].center() - zoom * oursAt(probe).center();
        for (int axis = 0; axis < 2; ++axis) {
            left.push_back(static_cast<float>(apart[axis]));
            for (std::size_t column = 0; column < columns.size(); ++column)
                columns[column].push_back(static_cast<float>(slopes[column][axis]));
        }
    }
    const std::array<std::size_t, 5> all{0, 1, 2, 3, 4};
    std::array<double, 5> step{};
    NormalEquations(columns, left)
        .solve(std::span(all).first(moving ? 5 : 2), step, std::array{0.0, 0.0, 0.1, 0.1, 0.01});
    const Mistakes before = mistakes;
    for (const std::size_t column : all)
        mistakes[parameters[column]] += step[column] * level.unitOf(before, parameters[column]);
    return mistakes;
}

Mistakes seedOf(Level& level, const Guess& guess) {
    if (!guess.aligned) return guess.mistakes();
    const auto fitOf = [&](bool moving) {
        return level.measure(
            loosened(level.scan(), broughtOnto(level, guess, moving), std::array{ValueScale, ValueOffset}));
    };
    return std::ranges::min({fitOf(false), fitOf(true)}, {}, &Fit::loss).mistakes;
}

/// The best of them, and the best few among those with few mistakes, with no two that would end up alike.
std::vector<Mistakes> pick(Level& level, std::vector<Guess> guesses) {
    constexpr std::size_t mostOfAll = 16;
    constexpr int mostOfEachCount = 4;
    std::ranges::stable_sort(guesses, {}, &Guess::score);
    std::vector<std::pair<const Guess*, Mistakes>> taken;
    std::array<int, 4> byCount{};
    for (const Guess& guess : guesses) {
        const bool isFew = guess.count < std::ssize(byCount);
        if (taken.size() >= mostOfAll && (!isFew || byCount[guess.count] >= mostOfEachCount)) continue;
        const Mistakes mistakes = guess.mistakes();
        const auto isAlike = [&](const auto& other) {
            // Alignment takes away the size and the place, which are most of what the setups differ in.
            const auto same = [&](CauseId id) { return other.second.formOf(id) == mistakes.formOf(id); };
            const bool sameSetup = same(Distances) && same(OtherBeam) && same(Pitch) &&
                                   other.second[Parameter::LogSize] == mistakes[Parameter::LogSize] &&
                                   other.second[Parameter::ExtraPitchMm] == mistakes[Parameter::ExtraPitchMm];
            return (guess.aligned || (sameSetup && !other.first->aligned)) && same(RaysEndAtDetector) &&
                   guess.count >= other.first->count - 1 &&
                   isSameViewing(level.scan(), level.views(), other.second, mistakes, 25);
        };
        // A symmetric phantom has hundreds of guesses with one picture, which must not crowd out the rest.
        const auto isTied = [&](const auto& other) {
            return std::abs(other.first->mismatch - guess.mismatch) <= 1e-3 * guess.mismatch + 1e-6;
        };
        if (std::ranges::count_if(taken, isTied) >= 3 || std::ranges::any_of(taken, isAlike)) continue;
        taken.emplace_back(&guess, mistakes);
        if (isFew) ++byCount[guess.count];
    }
    std::vector<Mistakes> seeds;
    seeds.reserve(taken.size());
    for (const auto& [guess, mistakes] : taken) seeds.push_back(seedOf(level, *guess));
    return seeds;
}

}  // namespace

double shadowShare(Level& level, const Mistakes& given) {
    const gpu::Detector grid = level.gridOf(given);
    const std::vector<ShadowShape> shapes = layoutOf(level, given).shapes;
    return std::ranges::max(shapes, {}, &ShadowShape::radius).radius() / std::max(grid.columns, grid.rows);
}

std::vector<Mistakes> firstGuesses(Level& level, const Mistakes& given, Breadth breadth) {
    const std::vector<Mistakes> setups = setupsFor(level.scan(), given, breadth);
    const std::vector<Layout> layouts = layoutsFor(level, given);
    const std::vector<Stepping> steppings = steppingsFor(level.scan(), level.views());
    std::vector<Guess> guesses;
    for (const Mistakes& setup : setups) {
        std::shared_ptr<const Bank> bank;
        gpu::Detector grid;
        for (const Layout& layout : layouts) {
            level.scan().throwIfStopped();
            const Mistakes arranged = setup.with(Transposed, layout.mistakes.formOf(Transposed));
            if (level.gridOf(arranged) != grid) bank = std::make_shared<const Bank>(level, arranged);
            grid = level.gridOf(arranged);
            const int count = setup.count() + layout.mistakes.count() - 2 * given.count();
            appendGuesses({&setup, &layout, nullptr, bank, 0, false, 0, count}, steppings, guesses);
            appendGuesses({&setup, &layout, nullptr, bank, 0, true, 0, count + 1}, steppings, guesses);
        }
    }
    return pick(level, std::move(guesses));
}

}  // namespace phantomscope::app::diagnosis
