#include "app/compare/residual.h"

#include <algorithm>
#include <cmath>

#include "app/compare/correction.h"
#include "app/compare/view_pairs.h"

namespace phantomscope::app::diagnosis {
namespace {

/// The shares of all cells, and of the shaded ones, that may lie outside the bound after a fit.
constexpr double strayShare = 1e-3;
constexpr double shadedStrayShare = 0.02;

using gpu::Ground;

/// The standard deviation of what differs from cell to cell on that ground, from the median step between neighbours.
double scatterOf(const View& difference, const gpu::Grounds& grounds, Ground ground) {
    const int stride = difference.cells() / 4099 + 1;
    const auto sample = difference.workspace().allocate<float>({(difference.cells() + stride - 2) / stride});
    runOver(sample, gpu::SampleScatter{difference.data(), grounds, ground, stride, sample.data()});
    std::vector<float> steps = onHost(sample);
    std::erase_if(steps, [](float step) { return !std::isfinite(step); });
    if (steps.empty()) return 0;
    const auto middle = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, middle);
    return *middle / 0.954;
}

/// Spreads each cell over the four nearest nodes of a wide grid, and sums the nodes' sizes above the noise.
double sizeAfterSmoothing(const View& difference, double shaded, double scatter) {
    gpu::Workspace& workspace = difference.workspace();
    const auto [columns, rows] = difference.size();
    const double shadowSide = shaded / std::clamp<double>(std::sqrt(shaded), 1, rows);
    const int spacing = std::max(8, static_cast<int>(shadowSide / 5));
    const auto shares = workspace.allocate<gpu::NodeShares>({(columns + spacing - 1) / spacing, rows});
    workspace.run(shares.size(), gpu::SpreadAlongRows{difference.data(), columns, spacing, shares.data()});
    const double fromNoise = 2 * scatter * std::sqrt(spacing * std::min(spacing, rows));
    const gpu::Size nodes{shares.size().columns + 1, rows / spacing + 2};
    return workspace.run(nodes, gpu::SumNodes{shares.data(), shares.size(), spacing, fromNoise}).sums[0];
}

}  // namespace

SquareSum squaresOf(const ViewPair& pair) {
    const auto [squares, count] = runOver(pair.ours, gpu::SumErrors{pair.cells()}).sums;
    return {squares, count};
}

Errors errorsOf(const ViewPair& pair, SquareSum* total) {
    const auto tally = runOver(pair.ours, gpu::SumErrors{pair.cells()});
    const SquareSum squares{tally.sums[0], tally.sums[1]};
    if (total != nullptr) total->merge(squares);
    const float most = tally.highest();
    const int worst = most > 0 ? -runOver(pair.ours, gpu::FindError{pair.cells(), most}).ranks[0] : 0;
    return {most, std::sqrt(squares.mean()), static_cast<std::size_t>(worst)};
}

void Residual::add(const ViewPair& pair) {
    const View difference = differenceOf(pair);
    const auto bends = pair.ours.workspace().allocate<float>(pair.ours.size());
    const auto [bendSquares, shaded] = runOver(pair.ours, gpu::SquareBends{pair.ours.data(), bends.data()}).sums;
    // An edge is where the picture bends more than the root mean square over its shadow.
    const gpu::Grounds grounds{pair.ours.data(), bends.data(), static_cast<float>(bendSquares / std::max(shaded, 1.0))};
    // Only the air shows noise apart from what voxels add.
    const bool hasAir = shaded < 0.92 * difference.cells();
    const double scatter = hasAir ? scatterOf(difference, grounds, Ground::Background) : 0;
    roughness_.add(scatterOf(difference, grounds, Ground::Interior));
    if (hasAir) scatter_.add(scatter);

    using enum gpu::SumResidual::Sum;
    const auto tally = runOver(pair.ours, gpu::SumResidual{pair.cells(), grounds, law_.view, bound_, scatter});
    const auto& sums = tally.sums;
    const std::array byGround{&background_, &interior_, &edges_};
    for (std::size_t ground = 0; ground < byGround.size(); ++ground) {
        const SquareSum own{sums[Squares + ground], sums[Cells + ground]};
        byGround.at(ground)->merge(own);
        all_.merge(own);
    }
    ours_ = {ours_.sum + sums[OurSquares], all_.count};
    shadowPerPhoton_ = {shadowPerPhoton_.sum + sums[ShadowPerPhoton], interior_.count + edges_.count};
    edgesPerPhoton_ = {edgesPerPhoton_.sum + sums[EdgesPerPhoton], edges_.count};
    max_ = std::max<double>(max_, tally.highest());
    sizes_ += sums[Sizes];
    unplaced_ += sums[Unplaced];
    excess_ += sums[Excess];
    wrongEdges_ += sums[WrongEdges];
    shaded_ += shaded;
    strays_ += sums[Strays];
    hasLocalFault_ = hasLocalFault_ || sums[Faults] > 0 || sums[Strays] > 3 + shadedStrayShare * shaded;
    lasting_ += sizeAfterSmoothing(difference, shaded, scatter);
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
void Residual::addBlocks(const View& difference) {
    const gpu::Size size = difference.size();
    const int height = std::min(size.rows, 8), width = 64 / height;
    const gpu::Size blocks{(size.columns + width - 1) / width, (size.rows + height - 1) / height};
    const auto [squares, biased] =
        difference.workspace().run(blocks, gpu::SumBlocks{difference.data(), size, {width, height}, bound_}).sums;
    blocks_.merge({squares, static_cast<double>(blocks.cells())});
    biasedBlocks_ += biased;
}

Errors Residual::errors() const {
    return {max_, std::sqrt(all_.mean())};
}

double Residual::biasShare() const {
    return std::min(std::pow(law_.view.attenuationPerMm, 2) * all_.mean(), 0.1);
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
    const auto measure = [&, none = Residual(bound, scan, mistakes)](std::size_t /*view*/, const ViewPair& pair) {
        Residual own = none;
        own.add(undo(scan, mistakes, pair, bound).pair);
        return own;
    };
    Residual all(bound, scan, mistakes);
    ProbeViews source(probes, scan);
    forEachPair(scan, mistakes, false, probes.views, source, measure,
                [&](std::size_t /*view*/, const Residual& own) { all.merge(own); });
    return all;
}

}  // namespace phantomscope::app::diagnosis
