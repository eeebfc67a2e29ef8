#include "app/compare/residual.h"

#include <algorithm>
#include <cmath>

namespace phantomscope::app::diagnosis {
namespace {

/// The shares of all cells, and of the shaded ones, that may lie outside the bound after a fit.
constexpr double strayShare = 1e-3;
constexpr double shadedStrayShare = 0.02;

enum class Ground : std::uint8_t { Background, Interior, Edge };

struct Grounds {
    std::vector<Ground> cells;
    double shaded = 0;
};

/// An edge is where the picture bends more than the root mean square over its shadow.
Grounds groundsOf(const Image& image) {
    const std::size_t columns = image.columns;
    const std::size_t rows = image.rows;
    std::vector<float> bends(image.cells.size());
    Grounds grounds{std::vector<Ground>(bends.size())};
    double total = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t down = row > 0 && row + 1 < rows ? columns : 0;
        for (std::size_t column = 0, cell = row * columns; column < columns; ++column, ++cell) {
            const std::size_t across = column > 0 && column + 1 < columns ? 1 : 0;
            const float* at = &image.cells[cell];
            const float bend =
                std::abs(*(at - across) + at[across] - 2 * *at) + std::abs(*(at - down) + at[down] - 2 * *at);
            total += bends[cell] = bend * bend;
            grounds.shaded += *at != 0 ? 1 : 0;
        }
    }
    const auto sharp = static_cast<float>(total / std::max(grounds.shaded, 1.0));
    for (std::size_t cell = 0; cell < bends.size(); ++cell) {
        grounds.cells[cell] =
            bends[cell] > sharp ? Ground::Edge : (image.cells[cell] != 0 ? Ground::Interior : Ground::Background);
    }
    return grounds;
}

/// Whether their cell lies among the values of ours at and around it, as it does if it is only slightly misplaced.
bool isAmongNeighbours(const ViewPair& pair, std::size_t cell, double bound) {
    const auto columns = static_cast<std::size_t>(pair.ours.columns);
    const std::size_t row = cell / columns;
    const std::size_t column = cell % columns;
    bool above = false, below = false;
    for (std::size_t y = std::max<std::size_t>(row, 1) - 1; y < std::min<std::size_t>(row + 2, pair.ours.rows); ++y) {
        for (std::size_t x = std::max<std::size_t>(column, 1) - 1; x < std::min(column + 2, columns); ++x) {
            const double excess = pair.theirs.cells[cell] - pair.ours.cells[y * columns + x];
            above |= excess >= -bound;
            below |= excess <= bound;
        }
    }
    return above && below;
}

/// The noise's standard deviation, from the median step between neighbours, in the background if there is enough.
double scatterOf(const Image& difference, const Grounds& grounds) {
    const std::size_t total = difference.cells.size();
    const Ground quiet = grounds.shaded < 0.9 * static_cast<double>(total) ? Ground::Background : Ground::Interior;
    std::vector<float> steps;
    for (std::size_t cell = 1; cell < total; cell += total / 4099 + 1) {
        const float step = std::abs(difference.cells[cell] - difference.cells[cell - 1]);
        if (grounds.cells[cell] == quiet && std::isfinite(step)) steps.push_back(step);
    }
    if (steps.empty()) return 0;
    const auto middle = steps.begin() + std::ssize(steps) / 2;
    std::nth_element(steps.begin(), middle, steps.end());
    return *middle / 0.954;
}

/// Spreads each cell over the four nearest nodes of a wide grid, and sums the nodes' sizes above the noise.
double sizeAfterSmoothing(const Image& difference, double shaded, double scatter) {
    const double shadowSide = shaded / std::clamp<double>(std::sqrt(shaded), 1, difference.rows);
    const int spacing = std::max(8, static_cast<int>(shadowSide / 5));
    const std::size_t across = difference.columns / spacing + 2;
    std::vector<double> nodes(across * (difference.rows / spacing + 2));
    const double perCell = 1.0 / spacing;
    for (int row = 0; row < difference.rows; ++row) {
        const double down = (row % spacing) * perCell;
        const float* cells = &difference.cells[static_cast<std::size_t>(row) * difference.columns];
        for (int first = 0; first < difference.columns; first += spacing) {
            double sum = 0;
            double right = 0;
            for (int step = 0; step < std::min(spacing, difference.columns - first); ++step) {
                if (!std::isfinite(cells[first + step])) continue;
                sum += cells[first + step];
                right += cells[first + step] * (step * perCell);
            }
            double* node = &nodes[row / spacing * across + first / spacing];
            node[0] += (1 - down) * (sum - right);
            node[1] += (1 - down) * right;
            node[across] += down * (sum - right);
            node[across + 1] += down * right;
        }
    }
    const double fromNoise = 2 * scatter * std::sqrt(spacing * std::min(spacing, difference.rows));
    double size = 0;
    for (const double node : nodes) size += std::max(std::abs(node) - fromNoise, 0.0);
    return size;
}

/// The sum of squares at the edges that a shift, a turn and a stretch of the picture account for, by least squares.
double powerOfMotion(const Image& ours, const Image& difference, const Grounds& grounds) {
    constexpr std::size_t terms = 6;
    std::array<std::array<double, terms + 1>, terms> normal{};
    const std::size_t columns = ours.columns;
    for (std::size_t cell = columns; cell + columns < ours.cells.size(); ++cell) {
        if (grounds.cells[cell] != Ground::Edge || !std::isfinite(difference.cells[cell])) continue;
        const double across = ours.cells[cell + 1] - ours.cells[cell - 1];
        const double down = ours.cells[cell + columns] - ours.cells[cell - columns];
        const std::size_t row = cell / columns;
        const double x = static_cast<double>(cell % columns) / ours.columns - 0.5;
        const double y = static_cast<double>(row) / ours.rows - 0.5;
        const std::array<double, terms + 1> term{
            across, down, across * x, across * y, down * x, down * y, difference.cells[cell]};
        for (std::size_t a = 0; a < terms; ++a) {
            for (std::size_t b = a; b <= terms; ++b) normal[a][b] += term[a] * term[b];
        }
    }
    // Each step of the elimination gives what one more term accounts for.
    const double negligible = 1e-9 * (normal[0][0] + normal[1][1]);
    double power = 0;
    for (std::size_t pivot = 0; pivot < terms; ++pivot) {
        const auto& own = normal[pivot];
        if (own[pivot] <= negligible) continue;
        power += own[terms] * own[terms] / own[pivot];
        for (std::size_t a = pivot + 1; a < terms; ++a) {
            for (std::size_t b = a; b <= terms; ++b) normal[a][b] -= own[a] * own[b] / own[pivot];
        }
    }
    return power;
}

}  // namespace

Errors Residual::add(const ViewPair& pair) {
    Image difference = pair.theirs;
    for (std::size_t cell = 0; cell < difference.cells.size(); ++cell) difference.cells[cell] -= pair.ours.cells[cell];
    const Grounds grounds = groundsOf(pair.ours);
    const double scatter = scatterOf(difference, grounds);

    std::array<SquareSum, 3> byGround;
    Errors errors;
    double strays = 0;
    for (std::size_t cell = 0; cell < difference.cells.size(); ++cell) {
        const double error = std::abs(difference.cells[cell]);
        if (!std::isfinite(error)) continue;
        if (error > errors.max) errors = {.max = error, .worstCell = cell};
        sizes_ += error;
        byGround[static_cast<std::size_t>(grounds.cells[cell])].add(error);
        ours_.add(pair.ours.cells[cell]);
        if (error > bound_) {
            ++strays;
            hasLocalFault_ = hasLocalFault_ || !isAmongNeighbours(pair, cell, bound_);
        }
        excess_ += std::max(error - 2 * scatter, 0.0);
        if (grounds.cells[cell] != Ground::Edge) continue;
        wrongEdges_ += error > std::max(bound_ / 4, 2 * scatter) ? 1 : 0;
        edgesPerPhoton_.add(error * std::exp(-attenuationPerMm_ * pair.ours.cells[cell] / 2));
    }
    background_.merge(byGround[0]);
    interior_.merge(byGround[1]);
    edges_.merge(byGround[2]);
    SquareSum view;
    for (const SquareSum& part : byGround) view.merge(part);
    all_.merge(view);
    max_ = std::max(max_, errors.max);
    shaded_ += grounds.shaded;
    strays_ += strays;
    hasLocalFault_ = hasLocalFault_ || strays > 3 + shadedStrayShare * grounds.shaded;
    scatter_.add(scatter);
    lasting_ += sizeAfterSmoothing(difference, grounds.shaded, scatter);
    moved_ += powerOfMotion(pair.ours, difference, grounds);
    addBlocks(difference);
    errors.rms = std::sqrt(view.mean());
    return errors;
}

/// Over 64 cells of noise, the square of the sum is on average the sum of the squares.
void Residual::addBlocks(const Image& difference) {
    const int height = std::min(difference.rows, 8);
    const int width = 64 / height;
    for (int top = 0; top < difference.rows; top += height) {
        for (int left = 0; left < difference.columns; left += width) {
            double sum = 0;
            SquareSum squares;
            for (std::size_t row = top; row < std::min<std::size_t>(top + height, difference.rows); ++row) {
                for (int column = left; column < std::min(left + width, difference.columns); ++column) {
                    const float error = difference.cells[row * difference.columns + column];
                    if (!std::isfinite(error)) continue;
                    sum += error;
                    squares.add(error);
                }
            }
            blocks_.add(sum);
            if (sum * sum > 22 * squares.sum && std::abs(sum) > bound_ * squares.count) ++biasedBlocks_;
        }
    }
}

Errors Residual::errors() const {
    return {max_, std::sqrt(all_.mean())};
}

double Residual::biasShare() const {
    return std::min(attenuationPerMm_ * attenuationPerMm_ * all_.mean(), 0.1);
}

bool Residual::looksRandom() const {
    const bool white = blocks_.sum <= all_.sum * (1.6 + 32 * biasShare() + 6 / std::sqrt(blocks_.count)) &&
                       biasedBlocks_ <= 1e-3 * blocks_.count;
    const double evenness = 1.5 + 6 / std::sqrt(edges_.count + 1);
    return white && (edges_.mean() <= evenness * std::max(interior_.mean(), background_.mean()) ||
                     edgesPerPhoton_.mean() <= evenness * background_.mean());
}

/// Voxels move every surface a little, this way and that, and keep the mass. A wrong shape is wrong at few edges,
/// or leaves a difference that smoothing does not cancel. A wrong scanner moves all the edges together.
bool Residual::looksLikeVoxels() const {
    return all_.sum <= 0.1 * ours_.sum && wrongEdges_ >= 0.35 * edges_.count && lasting_ <= 0.35 * excess_ &&
           moved_ <= 0.3 * edges_.sum && edges_.mean() >= 1.2 * std::max(interior_.mean(), background_.mean());
}

Verdict Residual::verdict() const {
    // Noise is in most cells, and a few wrong ones are not noise.
    const bool widespread = sizes_ * sizes_ > 0.02 * all_.count * all_.sum;
    const bool random = widespread && looksRandom();
    if (strays_ <= std::min(strayShare * all_.count, shadedStrayShare * shaded_))
        return random && hasLocalFault_ && max_ < 8 * errors().rms ? Verdict::Noise : Verdict::Pass;
    // Under enough noise any phantom would do.
    if (ours_.sum < 1000 * all_.mean()) return Verdict::Unexplained;
    if (random) return Verdict::Noise;
    if (!looksLikeVoxels()) return Verdict::Unexplained;
    const bool noisy = std::sqrt(scatter_.mean()) > bound_ / 3 && background_.count > 0.1 * all_.count;
    return noisy ? Verdict::EdgesAndNoise : Verdict::Edges;
}

}  // namespace phantomscope::app::diagnosis
