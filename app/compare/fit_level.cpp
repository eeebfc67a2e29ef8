#include "app/compare/fit_level.h"

#include <algorithm>
#include <cmath>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <limits>
#include <numeric>

#include "app/compare/correction.h"
#include "app/compare/thumbnails.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// The mistake that each of the four parameters belongs to.
constexpr std::array owners{StartAngle, DetectorShift, DetectorShift, SizeScale};
/// One step of any parameter moves the picture by up to this many of the level's cells.
constexpr double stepCells = 0.1;

double dot(const std::vector<float>& a, const std::vector<float>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                              [](double x, double y) { return x * y; });
}

}  // namespace

Level::Level(MistakenScan& scan, const Probes& probes, Kind kind, double side)
    : scan_(scan), probes_(probes), kind_(kind), side_(side) {}

gpu::Detector Level::gridOf(const Mistakes& mistakes) const {
    const gpu::Detector whole = scan_.gridOf(mistakes);
    if (kind_ == Kind::Whole) return whole;
    const double longest = std::max(whole.columns, whole.rows);
    const double bin = std::max({1.0, std::sqrt(static_cast<double>(whole.cells())) / side_, longest / side_ / 2});
    gpu::Detector grid = whole;
    grid.columns = static_cast<int>(std::ceil(whole.columns / bin));
    grid.rows = static_cast<int>(std::ceil(whole.rows / bin));
    grid.cellWidthMm = whole.widthMm() / grid.columns;
    grid.cellHeightMm = whole.heightMm() / grid.rows;
    grid.subsamples = static_cast<int>(std::min(kind_ == Kind::Blurred ? 2.0 : 3.0, std::ceil(whole.subsamples * bin)));
    return grid;
}

const std::vector<float>& Level::theirs(const Mistakes& mistakes) {
    const int orientation =
        mistakes.formOf(FlipRows) + 2 * mistakes.formOf(FlipColumns) + 4 * mistakes.formOf(Transposed);
    if (const auto found = theirs_.find(orientation); found != theirs_.end()) return found->second;
    const gpu::Detector grid = gridOf(mistakes);
    std::vector<float> all;
    for (const std::vector<float>& stored : probes_.cells) {
        scan_.throwIfStopped();
        Image image = scan_.arranged(mistakes, stored);
        for (float& cell : image.cells) {
            if (mistakes.has(Transmission)) cell = attenuationOf(cell);
            if (!std::isfinite(cell)) cell = leftOut;
        }
        if (kind_ != Kind::Whole && !mistakes.has(Transmission)) markBlocks(image);
        if (kind_ != Kind::Whole) image.cells = binned(image, grid.columns, grid.rows);
        all.insert(all.end(), image.cells.begin(), image.cells.end());
    }
    if (kind_ == Kind::Blurred) {
        blur(all, grid.columns, grid.rows);
    } else if (!mistakes.has(Transmission)) {
        // Once the shadows overlap, the background says little, and any zero may be unwritten.
        std::ranges::replace(all, 0.0F, leftOut);
    }
    if (kind_ == Kind::Whole) theirs_.clear();
    return theirs_[orientation] = std::move(all);
}

std::vector<float> Level::ours(const Mistakes& mistakes, std::span<const SelectedView> views) {
    const gpu::Detector grid = gridOf(mistakes);
    std::vector<float> cells = scan_.project(mistakes, grid, views);
    if (kind_ == Kind::Blurred) blur(cells, grid.columns, grid.rows);
    return cells;
}

Fit Level::fitValues(const Mistakes& mistakes, std::span<const float> ours) {
    const std::span<const float> given = theirs(mistakes);
    double count = 1e-9, sumX = 0, sumY = 0, xx = 0, xy = 0, yy = 0;
    for (std::size_t cell = 0; cell < given.size(); ++cell) {
        const double x = ours[cell];
        const double y = given[cell];
        if (std::isnan(y)) continue;
        ++count;
        sumX += x;
        sumY += y;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    const bool intensities = mistakes.has(Transmission);
    if (intensities) {
        xx -= sumX * sumX / count;
        xy -= sumX * sumY / count;
        yy -= sumY * sumY / count;
    }
    const double unit = intensities ? scan_.scene().exposure.attenuationPerMm : 1;
    Fit fit{mistakes};
    const bool scaled = mistakes.has(ValueScale) && xx > 0 && (intensities ? xy > 0 : xy != 0);
    fit.mistakes.valueScale = scaled ? xy / xx / unit : 1;
    const double gain = fit.mistakes.valueScale * unit;
    if (intensities) fit.mistakes.brightness = std::exp(std::clamp((gain * sumX - sumY) / count, -200.0, 200.0));
    // Below this share, the difference of the sums is only rounding.
    fit.loss = std::max(yy - 2 * gain * xy + gain * gain * xx, 1e-12 * yy) / count;
    return fit;
}

Fit Level::measure(const Mistakes& mistakes) {
    return fitValues(mistakes, ours(mistakes, probes_.views));
}

Fit Level::measure(const Mistakes& mistakes, std::vector<float>& difference) {
    difference = ours(mistakes, probes_.views);
    const Fit fit = fitValues(mistakes, difference);
    const std::span<const float> given = theirs(mistakes);
    const double gain =
        fit.mistakes.valueScale * (mistakes.has(Transmission) ? scan_.scene().exposure.attenuationPerMm : 1);
    const double offset = std::log(fit.mistakes.brightness);
    for (std::size_t cell = 0; cell < given.size(); ++cell) {
        difference[cell] =
            std::isnan(given[cell]) ? 0 : static_cast<float>(given[cell] + offset - gain * difference[cell]);
    }
    return fit;
}

Mistakes Level::moved(Mistakes mistakes, int parameter, double steps) const {
    const gpu::Detector whole = scan_.gridOf(mistakes);
    const gpu::Detector grid = gridOf(mistakes);
    const double cells = steps * stepCells;
    const double share = 2 * cells / std::max(grid.columns, grid.rows);
    if (parameter == 0) mistakes.startDeg += glm::degrees(share);
    if (parameter == 1) mistakes.shiftCells[0] += cells * whole.columns / grid.columns;
    if (parameter == 2) mistakes.shiftCells[1] += cells * whole.rows / grid.rows;
    if (parameter == 3) mistakes.sizeScale = std::clamp(mistakes.sizeScale * std::exp(share), 0.01, 100.0);
    return mistakes;
}

Fit Level::refine(const Mistakes& mistakes, int steps) {
    std::vector<float> difference;
    Fit fit = measure(mistakes, difference);
    std::array<std::vector<float>, owners.size()> slopes;
    for (int step = 0; step < steps; ++step) {
        glm::dmat4 normal(0);
        glm::dvec4 pull(0);
        for (int a = 0; a < 4; ++a) {
            if (!mistakes.has(owners[a])) continue;
            measure(moved(fit.mistakes, a, step % 2 == 0 ? 1 : -1), slopes[a]);
            for (std::size_t cell = 0; cell < difference.size(); ++cell) slopes[a][cell] -= difference[cell];
            pull[a] = (step % 2 == 0 ? -1 : 1) * dot(slopes[a], difference);
            for (int b = 0; b <= a; ++b)
                normal[a][b] = normal[b][a] = slopes[b].empty() ? 0 : dot(slopes[a], slopes[b]);
        }
        const double trace = normal[0][0] + normal[1][1] + normal[2][2] + normal[3][3];
        if (!(trace > 0) || !std::isfinite(trace)) break;
        // The damping holds still what the picture does not show, such as the angle of a ball.
        glm::dvec4 move = glm::inverse(normal / trace + glm::dmat4(1e-5)) * (pull / trace);
        move *= std::min(1.0, 3 / stepCells / glm::length(move));

        const double before = fit.loss;
        for (const double share : {1.0, 0.3}) {
            Mistakes tried = fit.mistakes;
            for (int a = 0; a < 4; ++a) tried = moved(tried, a, share * move[a]);
            std::vector<float> left;
            if (const Fit next = measure(tried, left); next.loss < fit.loss) {
                fit = next;
                difference = std::move(left);
                break;
            }
        }
        if (fit.loss > 0.98 * before || glm::length(move) < (kind_ == Kind::Whole ? 0.002 : 0.05)) break;
    }
    return fit;
}

}  // namespace phantomscope::app::diagnosis
