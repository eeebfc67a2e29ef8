#include "app/reconstruction/stack_profile.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "app/reconstruction/order_statistics.h"
#include "gpu/views/workspace.h"

namespace phantomscope::app {
namespace {

/// Less than this share of the typical line integral is air. A cylinder that is cut there loses a 2000th of its radius.
constexpr double airShare = 0.03;
/// The air beside the object is looked for in this many columns.
constexpr int flankColumns = 16;

/// The noise's standard deviation at the sides, from second differences, which the object's slope does not reach.
/// They skip cells, since a real detector's neighbours share their noise.
double noiseAtSides(const PlaneCells& plane, const gpu::View& view, std::span<const int> sides) {
    const int rowStep = plane.rows() / 64 + 1;
    const gpu::Size samples{std::max(std::min(flankColumns, plane.columns()) - 2 * gpu::SampleSideBends::lag, 0),
                            (plane.rows() + rowStep - 1) / rowStep};
    const auto ofSide = view.workspace().allocate<double>(samples);
    std::vector<double> bends;
    for (const int side : sides) {
        view.workspace().run(samples, gpu::SampleSideBends{plane.of(view), side, rowStep, ofSide.data()});
        std::ranges::copy(onHost(ofSide), std::back_inserter(bends));
    }
    // The median size of a normal variable is 0.6745 of its standard deviation.
    return quantileOf(std::move(bends), 0.5) / 0.6745 / std::sqrt(6.0);
}

double meanOfProfile(std::span<const double> part) {
    return std::reduce(part.begin(), part.end()) / static_cast<double>(std::max<std::size_t>(part.size(), 1));
}

}  // namespace

PlaneCells::PlaneCells(const BeamLayout& layout, int detectorColumns, gpu::Workspace& workspace)
    : rows_(layout.setup.plane.rows) {
    const int columns = layout.setup.plane.columns;
    std::vector<int> measured;
    for (int column = 0; column < columns; ++column) {
        if (!layout.isMeasured(column)) continue;
        measured.push_back(column);
        placesMm_.push_back(layout.placeOf(column));
    }
    std::vector<std::uint32_t> cells(rows_ * measured.size());
    tbb::parallel_for(0, rows_, [&](std::size_t row) {
        for (std::size_t place = 0; place < measured.size(); ++place) {
            const gpu::CellSource& source = layout.setup.sources[row * columns + measured[place]];
            const long across = std::min<long>(std::lround(source.column), detectorColumns - 1);
            const long down = std::max(layout.firstRow + std::lround(source.row), 0L);
            cells[row * measured.size() + place] = static_cast<std::uint32_t>(down * detectorColumns + across);
        }
    });
    cells_ = workspace.copyOf(cells);
    loadedPlacesMm_ = workspace.copyOf(placesMm_);
}

StackProfile::StackProfile(const PlaneCells& plane, std::vector<int> sides)
    : sides_(std::move(sides)), sums_(plane.columns()), largest_(plane.columns()), rows_(plane.rows()) {}

void StackProfile::add(const PlaneCells& plane, const gpu::View& view) {
    gpu::Workspace& workspace = view.workspace();
    const auto sums = workspace.zeros<double>({plane.columns()});
    const auto largest = workspace.zeros<float>({plane.columns()});
    const gpu::Strips strips = workspace.stripsOf(plane.columns());
    const auto tally =
        workspace.run({strips.count}, gpu::SumColumns{plane.of(view), strips, sums.data(), largest.data()});
    std::vector<double>& means = means_.emplace_back(onHost(sums));
    for (double& mean : means) mean /= rows_;
    std::ranges::transform(sums_, means, sums_.begin(), std::plus());
    std::ranges::transform(largest_, onHost(largest), largest_.begin(), std::ranges::max);
    largestAtBottom_ = std::max(largestAtBottom_, tally.highest(0));
    largestAtTop_ = std::max(largestAtTop_, tally.highest(1));
    const auto [sizes, squares] = tally.sums;
    // Each cell counts by its size, so that the air does not.
    typical_.push_back(sizes > 0 ? squares / sizes : 0);
    noise_.push_back(noiseAtSides(plane, view, sides_));
}

void StackProfile::add(const StackProfile& other) {
    std::ranges::transform(sums_, other.sums_, sums_.begin(), std::plus());
    std::ranges::transform(largest_, other.largest_, largest_.begin(), std::ranges::max);
    largestAtBottom_ = std::max(largestAtBottom_, other.largestAtBottom_);
    largestAtTop_ = std::max(largestAtTop_, other.largestAtTop_);
    std::ranges::copy(other.means_, std::back_inserter(means_));
    std::ranges::copy(other.typical_, std::back_inserter(typical_));
    std::ranges::copy(other.noise_, std::back_inserter(noise_));
}

double StackProfile::noise() const {
    return quantileOf(noise_, 0.75);
}

double StackProfile::leastMatter(int cells) const {
    // Averaging helps only so far against noise that neighbours share.
    const double deviations = std::max(7 / std::sqrt(cells), 3.5);
    return std::max(airShare * quantileOf(typical_, 0.75), deviations * noise());
}

bool StackProfile::isMostlyNegative() const {
    double sum = 0, sizes = 0;
    for (const double column : sums_) {
        sum += column;
        sizes += std::abs(column);
    }
    const double noiseOfSum = noise() * std::sqrt(static_cast<double>(sums_.size() * noise_.size()) / rows_);
    return -sum > std::max(sizes / 2, 20 * noiseOfSum);
}

std::vector<double> StackProfile::pastBorder(int side) const {
    std::vector<double> profile = sums_;
    if (side > 0) std::ranges::reverse(profile);
    const double empty = quantileOf(profile, 0.9) / 4;
    const auto first = std::ranges::find_if(profile, [&](double column) { return column > empty; });
    if (first - profile.begin() > std::ssize(profile) / 4) return {};
    return {first, profile.end()};
}

bool StackProfile::isBrightestAtSide() const {
    return std::ranges::any_of(sides_, [&](int side) {
        const std::vector<double> profile = pastBorder(side);
        const std::size_t width = std::clamp<std::size_t>(profile.size() / 16, 2, flankColumns / 2);
        if (profile.size() <= width) return false;
        // The first column may lie half in the border. The wall of a tube is bright too, but it is no plateau.
        const std::span flank = std::span(profile).subspan(1, width);
        const bool bordered = profile.size() < sums_.size();
        if (bordered && (width < 4 || std::ranges::min(flank) < 0.85 * std::ranges::max(flank))) return false;
        const double level = quantileOf(std::vector(flank.begin(), flank.end()), 0.5);
        const double air = leastMatter(rows_) * static_cast<double>(noise_.size());
        const std::span inside = std::span(profile).subspan(profile.size() / 4, profile.size() / 2);
        return level > air && level >= 0.99 * meanOfProfile(inside);
    });
}

bool StackProfile::endsInStep() const {
    return std::ranges::any_of(sides_, [&](int side) {
        const std::vector<double> profile = pastBorder(side);
        const std::size_t border = sums_.size() - profile.size();
        const std::size_t width = std::max<std::size_t>(profile.size() / 16, 12);
        if (border == 0 || profile.size() <= 2 * width) return false;
        // Two columns further out there is nothing, and inward the level holds.
        const std::size_t outside = std::max<std::size_t>(border, 2) - 2;
        const std::span level = std::span(profile).subspan(1, width);
        const double air = leastMatter(rows_) * static_cast<double>(noise_.size());
        return std::abs(sums_[side < 0 ? outside : sums_.size() - 1 - outside]) < 0.1 * level[0] && level[0] > air &&
               profile[0] < 1.1 * level[1] && std::ranges::min(level) > 0.75 * std::ranges::max(level);
    });
}

bool StackProfile::endsInStepInManyViews() const {
    constexpr int levelColumns = 10;
    const auto columns = static_cast<int>(largest_.size());
    const double leastInCell = leastMatter(1), air = leastMatter(rows_);
    const auto borderAt = [&](int side) {
        int depth = 0;
        while (depth < columns && largest_[side < 0 ? depth : columns - 1 - depth] <= leastInCell) ++depth;
        return depth;
    };
    if (columns - borderAt(-1) - borderAt(1) < 2 * levelColumns) return false;
    // Where an object reaches furthest, its surface curves away, so its shadow rises from nothing.
    return std::ranges::any_of(sides_, [&](int side) {
        const int border = borderAt(side);
        const auto hasStep = [&](const std::vector<double>& means) {
            const auto at = [&](int depth) { return means[side < 0 ? border + depth : columns - 1 - border - depth]; };
            std::array<double, levelColumns> level{};
            for (int depth = 0; depth < levelColumns; ++depth) level.at(depth) = at(depth);
            const auto [least, most] = std::ranges::minmax(level);
            // A dense wall about one cell thick makes a step too, but its shadow bends just inside it.
            const auto bendAt = [&](int depth) { return std::abs(at(depth - 1) - 2 * at(depth) + at(depth + 1)); };
            return std::abs(at(-1)) < 0.1 * least && least > std::max(air, 0.6 * most) &&
                   bendAt(1) + bendAt(2) + bendAt(3) < 0.04 * at(0) + air / 2;
        };
        return border > 0 && 3 * std::ranges::count_if(means_, hasStep) >= std::ssize(means_);
    });
}

ScannedObject StackProfile::object(const PlaneCells& plane, const BeamLayout& layout) const {
    const double least = leastMatter(1);
    double reachMm = 0;
    for (int column = 0; column < plane.columns(); ++column) {
        if (largest_[column] > least) reachMm = std::max(reachMm, std::abs(plane.placeMm(column)));
    }
    // The object's farthest point may pass between two of the views.
    return {.radiusMm = layout.radiusOf(1.02 * reachMm + 1 / layout.setup.plane.columnsPerMm),
            .lowestMm = largestAtBottom_ > least ? -HUGE_VAL : HUGE_VAL,
            .highestMm = largestAtTop_ > least ? HUGE_VAL : -HUGE_VAL};
}

}  // namespace phantomscope::app
