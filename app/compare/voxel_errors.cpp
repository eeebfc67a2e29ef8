#include "app/compare/voxel_errors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/compare/snapped_faces.h"

namespace phantomscope::app::diagnosis {
namespace {

constexpr std::size_t mostPatterns = 96;
/// The sizes of voxel that are allowed for, in cells at the axis, and the one for which the patterns are projected.
constexpr double finestCells = 1, coarsestCells = 3.2, projectedCells = 2;

/// The patterns have few rays, and leave out where two moves meet, so they may miss this share of the moves' power.
constexpr double patternError = 0.01;

/// The nodes and weights of Gauss's rule for a standard normal variable.
constexpr std::array<std::pair<double, double>, 4> normalQuadrature{
    {{-2.334, 0.046}, {-0.742, 0.454}, {0.742, 0.454}, {2.334, 0.046}}};

/// One side of a solid, across one of its own axes.
struct Face {
    std::size_t solid;
    int side;  ///< As in SnappedFaces.
    /// In how many directions the voxels' steps cross it, so that their errors partly cancel.
    int steppedDirections;
    double radiusMm;  ///< Half of its extent in those directions.
    double weight;    ///< What a move of 1 mm adds to the loss, up to a common factor.
    bool isMirrored;  ///< The solid is centred on the grid, so the opposite face errs in the same way.

    /// The standard deviation of its mean move. A face without steps lies anywhere within half a voxel. For the others,
    /// this is about twice the figure for the lattice points in a circle or a sphere, since symmetry makes their errors
    /// add.
    double deviationMm(double voxelMm) const {
        return voxelMm / std::sqrt(isMirrored && steppedDirections == 0 ? 6 : 12) *
               std::min(1.0, std::pow(voxelMm / radiusMm, steppedDirections / 2.0));
    }
};

int steppedDirectionsOf(const MistakenScan& scan, const gpu::Solid& solid, int axis) {
    if (std::ranges::count(scan.snappingAxesOf(solid), axis) > 0) return 0;
    const auto isStraightAlongGrid = [&](int along) {
        const gpu::Vec3 size = glm::abs(solid.axes[along]);
        const bool isStraight =
            solid.kind == gpu::SolidKind::Box || (solid.kind == gpu::SolidKind::Cylinder && along == 2);
        return along != axis && isStraight && std::max({size.x, size.y, size.z}) > 0.999;
    };
    return scan.scanner().hasOneRow() || std::ranges::any_of(std::array{0, 1, 2}, isStraightAlongGrid) ? 1 : 2;
}

/// Those whose moves are likely to show most come first.
std::vector<Face> facesOf(const MistakenScan& scan, double voxelMm) {
    std::vector<Face> faces;
    const gpu::Model& model = scan.model();
    for (std::size_t index = 0; index < model.solids.size(); ++index) {
        const gpu::Solid& solid = model.solids[index];
        // Under `replace`, a shape most often lies in the first.
        const double around = model.overlap == Overlap::Replace && index > 0 ? model.solids[0].density : 0;
        const double contrast = std::max(std::abs(solid.density - around), 0.1 * std::abs(solid.density));
        for (int side = 0; side < 6; ++side) {
            const int axis = side / 2;
            if (scan.scanner().hasOneRow() && std::abs(solid.axes[axis].z) > 0.999) continue;
            const double first = solid.halfAxesMm[(axis + 1) % 3];
            const double second = solid.halfAxesMm[(axis + 2) % 3];
            faces.push_back({index, side, steppedDirectionsOf(scan, solid, axis), std::min(first, second),
                             contrast * contrast * first * second,
                             std::abs(glm::dot(solid.centerMm, solid.axes[axis])) < 1e-6});
        }
    }
    std::ranges::stable_sort(faces, std::greater(),
                             [&](const Face& face) { return face.weight * std::pow(face.deviationMm(voxelMm), 2); });
    return faces;
}

/// The changes of the picture as faces move by one standard deviation, for voxels of `projectedCells`.
class Patterns {
public:
    Patterns(Level& level, const Mistakes& mistakes) : cellMm_(cellAtAxisMm(level.scan(), mistakes)) {
        const MistakenScan& scan = level.scan();
        const Column still = level.rough(mistakes);
        // A shorter move could slip between the rays.
        const double leastMm = level.unitOf(mistakes, Parameter::FaceLowXMm) / level.gridOf(mistakes).subsamples;
        const auto add = [&](const Face& face, double moveMm, double factor) {
            Mistakes moved = mistakes;
            snappedFacesOf(moved, face.solid).outwardMm[face.side] = moveMm;
            Column change = level.rough(moved);
            subtract(change, 1, still);
            columns_.push_back(scaled(std::move(change), factor * scan.gainOf(mistakes)));
            faces_.push_back(face);
            movesMm_.push_back(factor * moveMm);
        };
        for (const Face& face : facesOf(scan, projectedCells * cellMm_)) {
            if (columns_.size() >= mostPatterns) break;
            const double deviationMm = face.deviationMm(projectedCells * cellMm_);
            if (face.steppedDirections > 0) {
                add(face, std::max(deviationMm, leastMm), std::min(1.0, deviationMm / leastMm));
                continue;
            }
            // A flat face may move so far that the picture no longer follows it linearly.
            for (const auto& [deviations, share] : normalQuadrature)
                add(face, deviations * deviationMm, std::sqrt(share));
        }
        all_.resize(columns_.size());
        std::iota(all_.begin(), all_.end(), 0);
    }

    bool empty() const { return columns_.empty(); }

    /// The power of the part of a remainder that no move of the faces accounts for.
    double powerBeside(const Column& remainder) const {
        std::vector<double> amounts(all_.size());
        const double power = dotOf(remainder, remainder);
        return std::max(power - NormalEquations(columns_, remainder).solve(all_, amounts), 1e-4 * power);
    }

    /// The size of voxel, in cells, for which the remainder's amounts of the patterns are as large as expected.
    double likeliestCells(const Column& remainder, double variance) const {
        const NormalEquations equations(columns_, remainder);
        std::vector<double> amounts(all_.size()), damping(all_.size());
        double cells = projectedCells;
        for (int round = 0; round < 6; ++round) {
            for (const std::size_t pattern : all_) damping[pattern] = variance / std::pow(scaleOf(pattern, cells), 2);
            equations.solve(all_, amounts, damping);
            const std::vector<double> powers = equations.distinctPowers(all_, damping);
            // Where few faces show the size, it stays near the usual one.
            double found = 2 * std::pow(projectedCells / cells, 2), expected = 2;
            for (const std::size_t pattern : all_) {
                found += std::pow(amounts[pattern] / scaleOf(pattern, cells), 2);
                expected += 1 - damping[pattern] / powers[pattern];
            }
            cells = std::clamp(cells * std::pow(found / expected, 0.4), finestCells, coarsestCells);
        }
        return cells;
    }

    /// The mean power of what the faces' moves add to a picture.
    double powerFor(double cells) const {
        double power = 0;
        for (const std::size_t pattern : all_)
            power += dotOf(columns_[pattern], columns_[pattern]) * std::pow(scaleOf(pattern, cells), 2);
        return power;
    }

    /// Leaves out those that are lost in the rest of the error.
    std::optional<VoxelErrors> forVoxelsOf(double cells, double variance) const {
        std::vector<Column> kept;
        std::vector<VoxelErrors::Move> moves;
        for (const std::size_t pattern : all_) {
            const double scale = scaleOf(pattern, cells);
            Column column = scaled(columns_[pattern], scale);
            if (dotOf(column, column) < 0.1 * variance) continue;
            kept.push_back(std::move(column));
            moves.push_back({faces_[pattern].solid, faces_[pattern].side, scale * movesMm_[pattern]});
        }
        if (kept.empty()) return std::nullopt;
        return VoxelErrors{{std::move(kept), variance}, std::move(moves)};
    }

private:
    double scaleOf(std::size_t pattern, double cells) const {
        return faces_[pattern].deviationMm(cells * cellMm_) / faces_[pattern].deviationMm(projectedCells * cellMm_);
    }

    double cellMm_;
    std::vector<Column> columns_;
    std::vector<Face> faces_;
    std::vector<double> movesMm_;
    std::vector<std::size_t> all_;
};

}  // namespace

Mistakes VoxelErrors::withFacesMoved(const Measured& measured) const {
    Mistakes mistakes = measured.fit.mistakes;
    const std::vector<double> amounts = whitening.amountsIn(measured.residual);
    for (std::size_t pattern = 0; pattern < moves.size(); ++pattern) {
        const Move& move = moves[pattern];
        snappedFacesOf(mistakes, move.solid).outwardMm[move.side] += amounts[pattern] * move.outwardMm;
    }
    return mistakes;
}

std::optional<VoxelErrors> voxelErrorsOf(Level& level, const Mistakes& simplest, const Mistakes& closest,
                                         const Judge& judge) {
    const Patterns patterns(level, simplest);
    if (patterns.empty()) return std::nullopt;
    const auto remainderOf = [&](const Mistakes& mistakes) {
        return level.measure(mistakes, level.scan().parametersOf(mistakes)).residual;
    };
    const Column remainder = remainderOf(simplest);
    double steps = patterns.powerBeside(remainder);
    const auto same = [&](CauseId id) { return simplest.has(id) == closest.has(id); };
    if (same(CauseId::FlipRows) && same(CauseId::FlipColumns) && same(CauseId::Transposed))
        steps = std::min(steps, patterns.powerBeside(remainderOf(closest)));
    double variance = judge.leastGainAmongSteps(steps) / gainAmongVoxels;
    // A mistake that was fitted has taken some of the faces' errors out of the remainder.
    const double cells = 1.2 * patterns.likeliestCells(remainder, variance);
    // Where no surface has steps, that error is all that is left, so it gets a wider margin.
    const double margin = level.scan().hasOnlyFacesAlongGrid() ? 5 : 1;
    variance += margin * patternError * patterns.powerFor(cells) / gainAmongVoxels;
    return patterns.forVoxelsOf(cells, variance);
}

}  // namespace phantomscope::app::diagnosis
