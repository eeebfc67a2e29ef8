// What is left between two stacks, summed view by view, and what it looks like.
#pragma once

#include "app/compare/compare.h"

namespace phantomscope::app::diagnosis {

/// What is left once some mistakes are undone. A fitted geometry is never exact, so `Pass` allows a few stray cells.
/// It guides the diagnosis, and has no say in whether a stack passes.
enum class Verdict : std::uint8_t { Pass, Noise, Edges, EdgesAndNoise, Unexplained };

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

class Residual {
public:
    /// `bound` is the tolerance in our units.
    Residual(double bound, double attenuationPerMm) : bound_(bound), attenuationPerMm_(attenuationPerMm) {}

    /// Returns the view's own errors.
    Errors add(const ViewPair& pair);
    Errors errors() const;
    Verdict verdict() const;
    /// Whether some cell or view is further off than a slightly inexact fit could leave it.
    bool hasLocalFault() const { return hasLocalFault_; }
    /// The part of the difference that smoothing does not cancel.
    double lasting() const { return lasting_; }
    double noiseVariance() const { return scatter_.mean(); }
    /// The logarithm of a small count is biased by half its variance. This bounds the share of the difference's
    /// power that such a bias may have.
    double biasShare() const;

private:
    void addBlocks(const Image& difference);
    bool looksRandom() const;
    bool looksLikeVoxels() const;

    double bound_, attenuationPerMm_;
    double max_ = 0;
    double sizes_ = 0;                ///< The sum of the errors' sizes.
    double shaded_ = 0, strays_ = 0;  ///< The cells in our shadows, and those outside the bound.
    bool hasLocalFault_ = false;
    SquareSum all_, ours_;
    SquareSum edges_, interior_, background_;  ///< Where ours bends sharply, where it is smooth, and where it is 0.
    SquareSum edgesPerPhoton_;                 ///< The same, scaled for the growth of Poisson noise in matter.
    SquareSum scatter_;                        ///< Each view's noise, as estimated away from edges.
    SquareSum blocks_;
    double biasedBlocks_ = 0, wrongEdges_ = 0;
    double moved_ = 0;                 ///< The part of the edges' sum that moving each whole view would take away.
    double excess_ = 0, lasting_ = 0;  ///< Sums of the difference's size above the noise, before and after smoothing.
};

}  // namespace phantomscope::app::diagnosis
