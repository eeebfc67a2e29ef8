// Decides which mistakes a few views really show. Each must remove more of the error than chance or voxels could.
#pragma once

#include "app/compare/fit_level.h"
#include "app/compare/residual.h"

namespace phantomscope::app::diagnosis {

/// On a whitened level a mistake must gain this many variances, which is as much as four standard deviations would.
inline constexpr double gainAmongVoxels = 16;

class Judge {
public:
    /// `level` is an exact one, and `asRead` are its probes before any logarithm. `bound` is the tolerance in our
    /// units.
    Judge(Level& level, const Probes& asRead, double bound);

    /// What is left in the probes' own cells once these mistakes are undone.
    Residual residualOf(const Mistakes& mistakes) const;
    /// The part of the loss that one mistake must remove to be named. It follows the best fit so far.
    double leastGain() const { return leastGain_; }
    /// The same if all that is left were noise.
    double chanceGain() const { return floor_ + byChance_; }
    /// The same beside a remainder of this power, from noise and the steps of voxels.
    double leastGainAmongSteps(double power) const;
    /// The part of a loss that the noise in the views does not account for.
    double beyondNoise(double loss) const { return std::max(loss - fromNoise_, 0.15 * loss); }
    /// The gain that one standard deviation of a size stands for.
    double variance() const;
    const Fit& bestFit() const { return best_; }
    Verdict verdict() const { return verdict_; }
    /// Whether it leaves noise in which no voxels can be hidden.
    bool isPureNoise() const { return isPureNoise_; }
    /// Whether the best fit leaves nothing but rounding.
    bool isPerfect() const { return best_.loss < floor_; }

    /// Keeps the fit as an explanation, as it stands.
    void add(const Fit& fit);
    /// Keeps it, and also fits and keeps the likeliest explanations that have only some of its mistakes.
    void addSimplified(const Mistakes& mistakes);
    /// The explanation with the best balance between its loss and its cost. There must be one.
    Fit winner() const;
    /// Others that fit as well, are hardly less likely, and do not merely add to it.
    std::vector<Mistakes> alikeTo(const Fit& winner) const;

private:
    double scoreOf(const Fit& fit) const;
    void weighResidual();

    Level& level_;
    const Probes& asRead_;
    double bound_;
    std::vector<Fit> fits_;
    Fit best_{{}, HUGE_VAL};
    double weighedLoss_ = HUGE_VAL;  ///< The loss of the fit whose residual gave the members below.
    Verdict verdict_ = Verdict::Unexplained;
    bool isPureNoise_ = false;
    double binVariance_ = 0, floor_ = 0, byChance_ = 0, fromNoise_ = 0;
    double leastGain_ = 0;
};

}  // namespace phantomscope::app::diagnosis
