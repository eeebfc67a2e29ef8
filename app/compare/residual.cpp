#include "app/compare/residual.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "app/compare/correction.h"
#include "app/compare/view_pairs.h"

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

/// The standard deviation of what differs from cell to cell on that ground, from the median step between neighbours.
double scatterOf(const Image& difference, const Grounds& grounds, Ground ground) {
    const std::size_t total = difference.cells.size();
    std::vector<float> steps;
    for (std::size_t cell = 1; cell < total; cell += total / 4099 + 1) {
        const float step = std::abs(difference.cells[cell] - difference.cells[cell - 1]);
        const bool leavesShadow = ground == Ground::Background && grounds.cells[cell - 1] != ground;
        if (grounds.cells[cell] == ground && !leavesShadow && std::isfinite(step)) steps.push_back(step);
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

}  // namespace

double beyondNeighbours(const ViewPair& pair, std::size_t cell) {
    const auto columns = static_cast<std::size_t>(pair.ours.columns);
    const std::size_t row = cell / columns;
    const std::size_t column = cell % columns;
    float least = HUGE_VALF, most = -HUGE_VALF;
    for (std::size_t y = std::max<std::size_t>(row, 1) - 1; y < std::min<std::size_t>(row + 2, pair.ours.rows); ++y) {
        for (std::size_t x = std::max<std::size_t>(column, 1) - 1; x < std::min(column + 2, columns); ++x) {
            least = std::min(least, pair.ours.cells[y * columns + x]);
            most = std::max(most, pair.ours.cells[y * columns + x]);
        }
    }
    return std::max({least - pair.theirs.cells[cell], pair.theirs.cells[cell] - most, 0.0F});
}

Errors errorsOf(const ViewPair& pair, SquareSum* total) {
    using Stretch = Eigen::Map<const Eigen::ArrayXf>;
    constexpr std::size_t stretch = 1024;
    const std::size_t count = pair.ours.cells.size();
    SquareSum squares;
    Errors errors;
    for (std::size_t first = 0; first < count; first += stretch) {
        const std::size_t end = std::min(first + stretch, count);
        const auto size = static_cast<Eigen::Index>(end - first);
        const auto difference = Stretch(&pair.theirs.cells[first], size) - Stretch(&pair.ours.cells[first], size);
        // Most stretches are finite, and do not hold the largest error so far.
        if (const float sum = difference.square().sum();
            std::isfinite(sum) && difference.abs().maxCoeff() <= errors.max) {
            squares.merge({sum, static_cast<double>(size)});
            continue;
        }
        for (std::size_t cell = first; cell < end; ++cell) {
            if (!std::isfinite(pair.theirs.cells[cell])) continue;
            const double error = std::abs(static_cast<double>(pair.theirs.cells[cell]) - pair.ours.cells[cell]);
            squares.add(error);
            if (error > errors.max) errors = {.max = error, .worstCell = cell};
        }
    }
    errors.rms = std::sqrt(squares.mean());
    if (total != nullptr) total->merge(squares);
    return errors;
}

void Residual::add(const ViewPair& pair) {
    Image difference = pair.theirs;
    for (std::size_t cell = 0; cell < difference.cells.size(); ++cell) difference.cells[cell] -= pair.ours.cells[cell];
    const Grounds grounds = groundsOf(pair.ours);
    // Only the air shows noise apart from what voxels add.
    const bool hasAir = grounds.shaded < 0.92 * static_cast<double>(difference.cells.size());
    const double scatter = hasAir ? scatterOf(difference, grounds, Ground::Background) : 0;
    roughness_.add(scatterOf(difference, grounds, Ground::Interior));

    std::array<SquareSum, 3> byGround;
    double strays = 0;
    for (std::size_t cell = 0; cell < difference.cells.size(); ++cell) {
        const double error = std::abs(difference.cells[cell]);
        if (!std::isfinite(error)) continue;
        max_ = std::max(max_, error);
        sizes_ += error;
        byGround[static_cast<std::size_t>(grounds.cells[cell])].add(error);
        ours_.add(pair.ours.cells[cell]);
        if (error > bound_) {
            ++strays;
            const double beyond = beyondNeighbours(pair, cell);
            hasLocalFault_ = hasLocalFault_ || beyond > bound_;
            unplaced_ += std::pow(std::max(beyond - 2 * scatter, 0.0), 2);
        }
        excess_ += std::max(error - 2 * scatter, 0.0);
        if (grounds.cells[cell] == Ground::Background) continue;
        const double perPhoton = error * std::exp(-law_.attenuationOf(pair.ours.cells[cell]) / 2);
        shadowPerPhoton_.add(perPhoton);
        if (grounds.cells[cell] != Ground::Edge) continue;
        wrongEdges_ += error > bound_ / 4 ? 1 : 0;
        edgesPerPhoton_.add(perPhoton);
    }
    background_.merge(byGround[0]);
    interior_.merge(byGround[1]);
    edges_.merge(byGround[2]);
    for (const SquareSum& part : byGround) all_.merge(part);
    shaded_ += grounds.shaded;
    strays_ += strays;
    hasLocalFault_ = hasLocalFault_ || strays > 3 + shadedStrayShare * grounds.shaded;
    if (hasAir) scatter_.add(scatter);
    lasting_ += sizeAfterSmoothing(difference, grounds.shaded, scatter);
    addBlocks(difference);
}

void Residual::merge(const Residual& other) {
    max_ = std::max(max_, other.max_);
    hasLocalFault_ = hasLocalFault_ || other.hasLocalFault_;
    using R = Residual;
    for (const auto sum : {&R::sizes_, &R::shaded_, &R::strays_, &R::unplaced_, &R::biasedBlocks_, &R::wrongEdges_,
                           &R::excess_, &R::lasting_})
        this->*sum += other.*sum;
    for (const auto squares : {&R::all_, &R::ours_, &R::edges_, &R::interior_, &R::background_, &R::edgesPerPhoton_,
                               &R::shadowPerPhoton_, &R::scatter_, &R::roughness_, &R::blocks_})
        (this->*squares).merge(other.*squares);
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
    return std::min(law_.attenuationPerMm * law_.attenuationPerMm * all_.mean(), 0.1);
}

bool Residual::looksRandom() const {
    const bool white = blocks_.sum <= all_.sum * (1.6 + 32 * biasShare() + 6 / std::sqrt(blocks_.count)) &&
                       biasedBlocks_ <= 1e-3 * blocks_.count;
    // What voxels add cancels within a block better than noise does.
    if (blocks_.sum < all_.sum * (0.7 - 4 / std::sqrt(blocks_.count))) return false;
    if (background_.count > 0 && shadowPerPhoton_.mean() > 50 * background_.mean()) return false;
    const double evenness = 1.5 + 6 / std::sqrt(edges_.count + 1);
    return white && (edges_.mean() <= evenness * std::max(interior_.mean(), background_.mean()) ||
                     edgesPerPhoton_.mean() <= evenness * background_.mean());
}

/// Voxels move every surface a little, this way and that, and keep the mass. A wrong shape is wrong at few edges,
/// or leaves a difference that smoothing does not cancel.
bool Residual::looksLikeVoxels() const {
    if (trustsFaces_ && unplaced_ <= 0.25 * all_.sum && all_.sum <= 0.01 * ours_.sum) return true;
    // A flat face along the grid moves as a whole, which smoothing does not cancel. Its cells are then only misplaced,
    // and the steps of the other surfaces still show.
    const double steps = (roughness_.mean() - scatter_.mean()) / all_.mean();
    const bool hasMovedFaces = hasFacesAlongGrid_ && unplaced_ <= 0.25 * all_.sum && (steps >= 1e-3 || mayLackSteps_);
    // Shapes of a few voxels each gain or lose a little mass too.
    const double mostLasting = steps > 0.3 && unplaced_ <= 0.2 * all_.sum ? 0.7 : 0.45;
    // Where the faces happen to lie on the grid, there is only the ripple that a projector leaves inside the shadows.
    if (steps > 1 && lasting_ <= 0.25 * excess_ && all_.sum <= 1e-3 * ours_.sum) return true;
    return all_.sum <= 0.1 * ours_.sum &&
           (mayLackSteps_ || wrongEdges_ >= (hasFittedFaces_ ? 0.1 : 0.3) * edges_.count) &&
           (lasting_ <= mostLasting * excess_ || hasMovedFaces) &&
           edges_.mean() >= std::max((steps > (hasFittedFaces_ ? 0.01 : 0.05) ? 0.1 : 0.6) * interior_.mean(),
                                     1.2 * background_.mean());
}

bool Residual::isAsNoisyInAir() const {
    // An offset leaves an error in the air too, but a smooth one.
    const bool isRough = scatter_.count == 0 || scatter_.mean() > 0.3 * background_.mean();
    return background_.count > 0 && isRough && shadowPerPhoton_.mean() <= 1.5 * background_.mean();
}

Place Residual::place() const {
    if (edges_.sum > 0.5 * all_.sum) return Place::AtEdges;
    if (interior_.sum > 0.5 * all_.sum) return Place::InShadows;
    return background_.sum > 0.5 * all_.sum ? Place::InAir : Place::Everywhere;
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
    const bool noisy = std::sqrt(scatter_.mean()) > bound_ / 3 && scatter_.mean() > 1e-3 * all_.mean();
    return noisy ? Verdict::EdgesAndNoise : Verdict::Edges;
}

Residual residualIn(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes, double bound) {
    const auto measure = [&, none = Residual(bound, scan, mistakes)](std::size_t /*view*/, ViewPair& pair) {
        Residual own = none;
        pair = undo(scan, mistakes, std::move(pair.ours), std::move(pair.theirs.cells), bound).pair;
        own.add(pair);
        return own;
    };
    Residual all(bound, scan, mistakes);
    ProbeViews source(probes, scan.stack());
    forEachPair(scan, mistakes, false, probes.views, source, measure,
                [&](std::size_t /*view*/, const Residual& own) { all.merge(own); });
    return all;
}

}  // namespace phantomscope::app::diagnosis
