// What is left between two stacks, summed view by view, and what it looks like.
#pragma once

#include "app/compare/compare.h"
#include "app/compare/mistaken_scan.h"
#include "app/compare/probes.h"

namespace phantomscope::app::diagnosis {

/// What is left once some mistakes are undone. A fitted geometry is never exact, so `Pass` allows a few stray cells.
/// It guides the diagnosis, and has no say in whether a stack passes.
enum class Verdict : std::uint8_t { Pass, Noise, Edges, EdgesAndNoise, Unexplained };

inline bool showsSteps(Verdict verdict) {
    return verdict == Verdict::Edges || verdict == Verdict::EdgesAndNoise;
}

enum class Place : std::uint8_t { AtEdges, InShadows, InAir, Everywhere };

struct SquareSum {
    double sum = 0;
    double count = 0;

    void add(double value) {
        sum += value * value;
        ++count;
    }
    void merge(const SquareSum& other) {
        sum += other.sum;
        count += other.count;
    }
    double mean() const { return count > 0 ? sum / count : 0; }
};

/// Over the cells of theirs that are finite. Their squares are added to any `total`.
Errors errorsOf(const ViewPair& pair, SquareSum* total = nullptr);

SquareSum squaresOf(const ViewPair& pair);

class Residual {
public:
    /// `bound` is the tolerance in our units, and `undone` are the mistakes that the pairs are free of.
    Residual(double bound, const MistakenScan& scan, const Mistakes& undone)
        : bound_(bound),
          law_(scan.workspace().load(scan.law())),
          hasFacesAlongGrid_(scan.hasFacesAlongGrid()),
          hasFittedFaces_(!undone.snapped.empty()),
          mayLackSteps_(hasFittedFaces_ && scan.hasOnlyFacesAlongGrid()) {}

    /// For faces that other views have shown to be those of voxels, so that these need show no steps.
    void trustFittedFaces() { trustsFaces_ = hasFittedFaces_; }
    void add(const ViewPair& pair);
    void merge(const Residual& other);
    Errors errors() const;
    Verdict verdict() const;
    /// Where most of the difference lies.
    Place place() const;
    /// Whether some cell or view is further off than a slightly inexact fit could leave it.
    bool hasLocalFault() const { return hasLocalFault_; }
    /// Whether the noise in the air accounts for that in the shadows.
    bool isAsNoisyInAir() const;
    double noiseVariance() const { return scatter_.mean(); }
    /// The logarithm of a small count is biased by half its variance. This bounds the share of the difference's
    /// power that such a bias may have.
    double biasShare() const;

private:
    void addBlocks(const View& difference);
    bool looksRandom() const;
    bool looksLikeVoxels() const;

    double bound_;
    gpu::LoadedLaw law_;
    bool hasFacesAlongGrid_, hasFittedFaces_, mayLackSteps_;
    bool trustsFaces_ = false;
    double max_ = 0;
    double sizes_ = 0;                ///< The sum of the errors' sizes.
    double shaded_ = 0, strays_ = 0;  ///< The cells in our shadows, and those outside the bound.
    bool hasLocalFault_ = false;
    SquareSum all_, ours_;
    SquareSum edges_, interior_, background_;     ///< Where ours bends sharply, where it is smooth, and where it is 0.
    SquareSum edgesPerPhoton_, shadowPerPhoton_;  ///< The same, scaled for the growth of Poisson noise in matter.
    SquareSum scatter_;                           ///< Each view's noise, as estimated in the air.
    SquareSum roughness_;  ///< The same where ours is smooth, which takes in the steps of voxels.
    double unplaced_ = 0;  ///< The power of the errors that no slight misplacement accounts for.
    SquareSum blocks_;
    double biasedBlocks_ = 0, wrongEdges_ = 0;
    double excess_ = 0, lasting_ = 0;  ///< Sums of the difference's size above the noise, before and after smoothing.
};

/// What is left in the probes' own cells once these mistakes are undone.
Residual residualIn(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes, double bound);

}  // namespace phantomscope::app::diagnosis
