#include "app/compare/guesses.h"

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>
#include <tuple>

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr int angles = 36;
constexpr double angleStepDeg = 360.0 / angles;

/// Where the shadows lie, in cells from the detector's centre, and how wide they are.
struct Moments {
    glm::dvec2 center{0};
    double radius = 0;
};

/// Over the cells that are known in `mask`. Squares are the weights, so that noise and sign do not count.
Moments momentsOf(std::span<const float> cells, std::span<const float> mask, const gpu::Detector& grid, bool offset) {
    float base = offset ? HUGE_VALF : 0;
    for (std::size_t cell = 0; offset && cell < cells.size(); ++cell) base = std::fmin(base, cells[cell]);
    double total = 0, spread = 0;
    glm::dvec2 sum(0);
    for (std::size_t cell = 0; cell < cells.size();) {
        double weight = 0;
        glm::dvec2 first(0);
        for (int row = 0; row < grid.rows; ++row) {
            for (int column = 0; column < grid.columns; ++column, ++cell) {
                if (std::isnan(mask[cell])) continue;
                const double x = column - (grid.columns - 1) / 2.0;
                const double y = row - (grid.rows - 1) / 2.0;
                const double own = static_cast<double>(cells[cell] - base) * (cells[cell] - base);
                weight += own;
                first.x += own * x;
                first.y += own * y;
                spread += own * (x * x + y * y);
            }
        }
        if (weight > 0) spread -= glm::dot(first, first) / weight;
        total += weight;
        sum += first;
    }
    return total > 0 ? Moments{sum / total, std::sqrt(std::max(spread, 0.0) / total)} : Moments{};
}

/// Each view magnified about its centre and then shifted. The border cells go on outward.
std::vector<float> warped(std::span<const float> cells, const gpu::Detector& grid, double size, glm::dvec2 shift) {
    struct Tap {
        std::size_t low, high;
        float share;
    };
    const auto tapsOf = [size](int count, double move) {
        std::vector<Tap> taps;
        for (int to = 0; to < count; ++to) {
            const double from =
                std::clamp((to - (count - 1) / 2.0 - move) / size + (count - 1) / 2.0, 0.0, count - 1.0);
            taps.push_back({static_cast<std::size_t>(from), static_cast<std::size_t>(std::ceil(from)),
                            static_cast<float>(from - std::floor(from))});
        }
        return taps;
    };
    const std::vector<Tap> across = tapsOf(grid.columns, shift.x);
    const std::vector<Tap> down = tapsOf(grid.rows, shift.y);
    std::vector<float> result(cells.size());
    for (std::size_t cell = 0; cell < cells.size();) {
        const float* view = &cells[cell];
        for (const Tap& y : down) {
            const float* low = view + y.low * grid.columns;
            const float* high = view + y.high * grid.columns;
            for (const Tap& x : across) {
                result[cell++] = (1 - y.share) * (low[x.low] + x.share * (low[x.high] - low[x.low])) +
                                 y.share * (high[x.low] + x.share * (high[x.high] - high[x.low]));
            }
        }
    }
    return result;
}

/// The 48 ways to exchange and mirror three axes are these 12, each followed by a quarter turn about z or several.
gpu::Mat3 axesOfKind(int kind) {
    const std::array cycles{gpu::Mat3(1), gpu::Mat3(0, 0, 1, 1, 0, 0, 0, 1, 0), gpu::Mat3(0, 1, 0, 0, 0, 1, 1, 0, 0)};
    return gpu::Mat3(1, 0, 0, 0, kind % 2 == 0 ? 1 : -1, 0, 0, 0, kind % 4 < 2 ? 1 : -1) * cycles[kind / 4];
}

/// The mistakes that change a picture too much for small steps to find them. Sets with the same axes are together.
std::vector<Mistakes> grossSets(const MistakenScan& scan, const Mistakes& given) {
    std::vector<Mistakes> sets{given};
    const Trajectory& trajectory = scan.scene().scanner.trajectory;
    const SelectedView last{0, positionOfView(trajectory, trajectory.viewCount() - 1)};
    const double overshootDeg = scan.positionOf(given.with(EndAngleRepeated), last).angleDeg - last.position.angleDeg;
    for (const CauseId id :
         {FlipRows, FlipColumns, Transposed, ReversedTurn, EndAngleRepeated, Distances, RaysEndAtDetector}) {
        if (given.has(id) || (id == EndAngleRepeated && std::abs(overshootDeg) < angleStepDeg)) continue;
        const std::vector<int> forms = scan.formsOf(id);
        for (std::size_t set = 0, before = sets.size(); set < before; ++set) {
            if (sets[set].count() == maxMistakes) continue;
            for (const int how : forms) sets.push_back(sets[set].with(id, how));
        }
    }
    const std::size_t unturned = sets.size();
    for (int kind = 1; kind < 12; ++kind) {
        for (std::size_t set = 0; set < unturned; ++set) {
            if (sets[set].count() < maxMistakes) sets.emplace_back(sets[set].with(PhantomAxes)).axes = axesOfKind(kind);
        }
    }
    return sets;
}

/// Thumbnails at whole steps of the angle, which many sets of mistakes share. It keeps those of the latest axes.
class Bank {
public:
    Bank(MistakenScan& scan, Level& level) : scan_(scan), level_(level) {}

    std::vector<float> viewsWith(const Mistakes& mistakes) {
        const bool posed = !scan_.scene().scanner.trajectory.poses.empty();
        if (mistakes.axes != axes_) thumbnails_.clear();
        axes_ = mistakes.axes;
        std::vector<float> cells;
        for (const SelectedView& view : level_.views()) {
            const ScanPosition position = scan_.positionOf(mistakes, view);
            const long steps = std::lround(position.angleDeg / angleStepDeg);
            std::vector<float>& thumbnail = thumbnails_[{
                mistakes.formOf(Distances), mistakes.formOf(RaysEndAtDetector), scan_.gridOf(mistakes).columns,
                (steps % angles + angles) % angles, position.heightMm, posed ? view.number : 0}];
            if (thumbnail.empty()) {
                Mistakes onStep = mistakes;
                onStep.startDeg += static_cast<double>(steps) * angleStepDeg - position.angleDeg;
                thumbnail = level_.ours(onStep, {&view, 1});
            }
            cells.insert(cells.end(), thumbnail.begin(), thumbnail.end());
        }
        return cells;
    }

private:
    MistakenScan& scan_;
    Level& level_;
    gpu::Mat3 axes_{1};
    std::map<std::tuple<int, int, int, long, double, int>, std::vector<float>> thumbnails_;
};

struct Guess {
    Mistakes mistakes;
    std::size_t set;
    int count;  ///< Of the mistakes that it needs.
    double loss;

    double score() const { return loss * (1 + 0.05 * count); }
};

/// The best of them, and the best few among those with few mistakes, with no two that would end up alike.
std::vector<Mistakes> pick(std::vector<Guess> guesses) {
    std::ranges::stable_sort(guesses, {}, &Guess::score);
    std::vector<const Guess*> taken;
    std::array<int, maxMistakes + 1> byCount{};
    for (const Guess& guess : guesses) {
        if (taken.size() >= 24 && byCount[guess.count] >= 4) continue;
        const auto isNear = [&](const Guess* other) {
            return other->set == guess.set &&
                   std::abs(std::remainder(other->mistakes.startDeg - guess.mistakes.startDeg, 360)) < 25 &&
                   (other->count <= guess.count || guess.mistakes.startDeg != 0);
        };
        // A symmetric phantom has hundreds of guesses with one picture, which must not crowd out the rest.
        const auto isTied = [&](const Guess* other) { return std::abs(other->loss - guess.loss) <= 1e-4 * guess.loss; };
        if (std::ranges::any_of(taken, isNear) || std::ranges::count_if(taken, isTied) >= 6) continue;
        taken.push_back(&guess);
        ++byCount[guess.count];
    }
    std::vector<Mistakes> picked(taken.size());
    std::ranges::transform(taken, picked.begin(), &Guess::mistakes);
    return picked;
}

}  // namespace

double shadowShare(Level& level, const Mistakes& given) {
    const gpu::Detector grid = level.gridOf(given);
    const std::vector<float>& theirs = level.theirs(given);
    return momentsOf(theirs, theirs, grid, given.has(Transmission)).radius / std::max(grid.columns, grid.rows);
}

std::vector<Mistakes> firstGuesses(MistakenScan& scan, Level& level, const Mistakes& given) {
    const std::vector<Mistakes> sets = grossSets(scan, given);
    Bank bank(scan, level);
    std::vector<Guess> guesses;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        scan.throwIfStopped();
        Mistakes loose = sets[set].with(ValueScale).with(StartAngle).with(DetectorShift).with(SizeScale);
        const gpu::Detector grid = level.gridOf(loose);
        const gpu::Detector whole = scan.gridOf(loose);
        const std::vector<float>& theirs = level.theirs(loose);
        const Moments target = momentsOf(theirs, theirs, grid, given.has(Transmission));
        for (int step = 0; step < angles; ++step) {
            const bool withinAxes = loose.has(PhantomAxes) && step % (angles / 4) == 0;
            const int count = sets[set].count() + (step == 0 || withinAxes ? 0 : 1);
            if (count > maxMistakes) continue;
            loose.startDeg = step * angleStepDeg;
            const std::vector<float> ours = bank.viewsWith(loose);
            const auto add = [&](const Mistakes& mistakes, std::span<const float> cells, int needed) {
                guesses.push_back({mistakes, set, needed, level.fitValues(mistakes, cells).loss});
            };
            add(loose, ours, count);
            const Moments own =
                count < maxMistakes ? momentsOf(ours, theirs, grid, given.has(Transmission)) : Moments{};
            if (own.radius == 0 || target.radius == 0) continue;
            for (const auto& [sized, shifted] : {std::pair(0, 1), std::pair(1, 0), std::pair(1, 1)}) {
                if (count + sized + shifted > maxMistakes) continue;
                Mistakes aligned = loose;
                aligned.sizeScale = sized != 0 ? std::clamp(target.radius / own.radius, 0.01, 100.0) : 1;
                const glm::dvec2 shift = shifted != 0 ? target.center - aligned.sizeScale * own.center : glm::dvec2(0);
                aligned.shiftCells = {shift.x * whole.columns / grid.columns, shift.y * whole.rows / grid.rows};
                add(aligned, warped(ours, grid, aligned.sizeScale, shift), count + sized + shifted);
            }
        }
    }
    return pick(std::move(guesses));
}

}  // namespace phantomscope::app::diagnosis
