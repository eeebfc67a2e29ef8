#include "app/compare/shadow_shape.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace phantomscope::app::diagnosis {
namespace {

/// An aligned shadow has this many bins to its radius, and the picture reaches this many to each side.
constexpr double alignedRadius = 4;
constexpr int alignedReach = 8;

/// Returns the mean that it took away, in the new scale.
float normalise(Column& bins) {
    const auto mean = static_cast<float>(std::reduce(bins.begin(), bins.end(), 0.0) / static_cast<double>(bins.size()));
    for (float& bin : bins) bin -= mean;
    const double length = std::sqrt(dotOf(bins, bins));
    const auto factor = static_cast<float>(length > 1e-30 && std::isfinite(length) ? 1 / length : 0);
    for (float& bin : bins) bin = factor > 0 ? factor * bin : 0;
    return factor * mean;
}

/// The bins at the border go on outward.
float interpolated(const Column& bins, const gpu::Detector& grid, const glm::dvec2& fromCenter) {
    const double x = std::clamp(fromCenter.x + (grid.columns - 1) / 2.0, 0.0, grid.columns - 1.0);
    const double y = std::clamp(fromCenter.y + (grid.rows - 1) / 2.0, 0.0, grid.rows - 1.0);
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    const auto alongRow = [&](std::size_t which) {
        const float* line = &bins[which * grid.columns];
        return line[column] + (x - column) * (line[std::min(column + 1, grid.columns - 1)] - line[column]);
    };
    return static_cast<float>((1 - (y - row)) * alongRow(row) + (y - row) * alongRow(std::min(row + 1, grid.rows - 1)));
}

}  // namespace

ShadowShape::ShadowShape(std::span<const float> bins, const gpu::Detector& grid, float air)
    : bins_(bins.begin(), bins.end()) {
    // Squares are the weights, so that noise and sign do not count.
    double weight = 0;
    double spread = 0;
    for (int row = 0, bin = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.columns; ++column, ++bin) {
            const glm::dvec2 place(column - (grid.columns - 1) / 2.0, row - (grid.rows - 1) / 2.0);
            const double own = static_cast<double>(bins[bin] - air) * (bins[bin] - air);
            weight += own;
            center_ += own * place;
            spread += own * glm::dot(place, place);
        }
    }
    mean_ = normalise(bins_);
    if (!(weight > 0) || !std::isfinite(spread)) {
        center_ = glm::dvec2(0);
        return;
    }
    center_ /= weight;
    radius_ = std::sqrt(std::max(spread / weight - glm::dot(center_, center_), 0.01));
    // A single row can afford finer steps.
    const int reach = grid.rows == 1 ? 4 * alignedReach : alignedReach;
    const double step = radius_ / alignedRadius * alignedReach / reach;
    for (int row = grid.rows == 1 ? reach : -reach; row <= reach; ++row) {
        for (int column = -reach; column <= reach; ++column)
            aligned_.push_back(interpolated(bins_, grid, center_ + step * glm::dvec2(column, row)));
    }
    normalise(aligned_);
}

double ShadowShape::mismatchInPlace(const ShadowShape& theirs, std::span<const float> shares) const {
    if (shares.empty()) return 1 - std::pow(dotOf(bins_, theirs.bins_), 2);
    Column known(bins_.size());
    for (std::size_t bin = 0; bin < known.size(); ++bin) known[bin] = (bins_[bin] + mean_) * shares[bin];
    normalise(known);
    return 1 - std::pow(dotOf(known, theirs.bins_), 2);
}

double ShadowShape::mismatchAligned(const ShadowShape& theirs) const {
    return aligned_.empty() || theirs.aligned_.empty() ? 1 : 1 - std::pow(dotOf(aligned_, theirs.aligned_), 2);
}

}  // namespace phantomscope::app::diagnosis
