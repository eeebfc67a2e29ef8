#include "app/compare/judge.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/compare/equivalents.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// A mistake must gain as much as five standard deviations of noise would, where that noise is twice its mean power.
constexpr double noiseGain = 50;
/// What it must gain besides, as a share of a remainder that is not noise: for voxels, and for anything more orderly.
constexpr double voxelGain = 0.5;
constexpr double orderlyGain = 1.5;
/// A difference of this share of the tolerance in every cell is rounding.
constexpr double roundingShareOfBound = 0.01;
/// The slopes are rough, so a prediction may be off by this share of the power of the move that it stands on.
constexpr double slopeError = 0.005;
constexpr int mostTriedOfEachCount = 3;
constexpr std::size_t mostAlike = 2;

Mistakes without(const Mistakes& mistakes, CauseId id) {
    return mistakes.with(id, id == StartAngle ? form::quarterTurns : 0);
}

/// Without the mistakes of the scanner that move the picture by well under a bin.
Mistakes withoutSmallSizes(Level& level, Mistakes mistakes) {
    for (const CauseId id : {StartAngle, Arc, Pitch, DetectorShift, AxisOffset, DetectorRoll, DetectorTilt, Distances,
                             SizeScale, PhantomShift}) {
        const Mistakes dropped = without(mistakes, id);
        const Parameters own = mistakes.parametersOf(id);
        const auto isSmall = [&](Parameter size) {
            return std::abs(mistakes[size] - dropped[size]) < 0.4 * level.unitOf(mistakes, size);
        };
        if (!own.empty() && std::ranges::all_of(own, isSmall)) mistakes = dropped;
    }
    const Mistakes bare = mistakes.with(ValueOffset, 0).with(ValueScale, 0);
    return std::abs(mistakes[Parameter::ExtraGain]) < 1e-4 && !mistakes.has(Transmission) ? bare : mistakes;
}

/// Predicts, from the slopes at one fit, the loss that remains with only some of its mistakes.
class Subsets {
public:
    struct Prediction {
        Fit fit;
        double doubt;  ///< By how much the true loss may be lower.
    };

    Subsets(Level& level, const Measured& measured)
        : full_(measured.fit), slopes_(level.slopesAt(measured, level.scan().parametersOf(full_.mistakes))) {
        for (const CauseId id : full_.mistakes.ids()) {
            const Parameters own = level.scan().parametersOf(full_.mistakes, id);
            if (own.empty() || id == Transmission || id == BeamHardening || id == CurvedDetector || id == OtherShape)
                continue;
            const Mistakes dropped = without(full_.mistakes, id);
            Group& group = groups_.emplace_back(Group{id});
            for (const Parameter parameter : own) {
                const std::size_t column =
                    std::ranges::find(slopes_.parameters, parameter) - slopes_.parameters.begin();
                group.steps.emplace_back(column,
                                         (dropped[parameter] - full_.mistakes[parameter]) / slopes_.units[column]);
            }
        }
    }

    int groups() const { return static_cast<int>(groups_.size()); }

    /// Each bit of `kept` keeps one mistake. Nothing if the loss cannot be under `ceiling`.
    std::optional<Prediction> predict(unsigned kept, double ceiling) const {
        std::vector<double> step(slopes_.columns.size());
        std::vector<bool> isFixed(step.size());
        double moved = 0;
        for (int group = 0; group < groups(); ++group) {
            if ((kept >> group & 1U) != 0) continue;
            for (const auto& [column, toZero] : groups_[group].steps) {
                step[column] = toZero;
                isFixed[column] = true;
                moved += toZero * toZero * slopes_.equations.powerOf(column);
            }
        }
        std::vector<std::size_t> free;
        std::vector<double> damping(step.size());
        for (std::size_t column = 0; column < step.size(); ++column) {
            if (!isFixed[column]) free.push_back(column);
            damping[column] = 1e-7 * slopes_.equations.powerOf(column);
        }
        const double loss = std::max(full_.loss - slopes_.equations.solve(free, step, damping), 0.0);
        if (loss - slopeError * moved > ceiling) return std::nullopt;
        Prediction prediction{{full_.mistakes, loss}, slopeError * moved};
        Mistakes& mistakes = prediction.fit.mistakes;
        for (int group = 0; group < groups(); ++group) {
            if ((kept >> group & 1U) == 0) mistakes = without(mistakes, groups_[group].id);
        }
        // A long step is along something that the views hardly show, so it is better left to the fit.
        for (const std::size_t column : std::span(free).first(free.size() - 2)) {
            if (std::abs(step[column]) < 20)
                mistakes[slopes_.parameters[column]] += step[column] * slopes_.units[column];
        }
        return prediction;
    }

private:
    struct Group {
        CauseId id;
        std::vector<std::pair<std::size_t, double>> steps;  ///< For each of its columns, the step that takes it away.
    };

    Fit full_;
    Slopes slopes_;
    std::vector<Group> groups_;
};

bool isSameExplanation(const Mistakes& a, const Mistakes& b) {
    return a.forms == b.forms && a.axes == b.axes &&
           std::abs(std::remainder(a[Parameter::StartDeg] - b[Parameter::StartDeg], 360)) < 5;
}

}  // namespace

Judge::Judge(Level& level, const Probes& asRead, double bound) : level_(level), asRead_(asRead), bound_(bound) {}

Residual Judge::residualOf(const Mistakes& mistakes) const {
    return residualIn(level_.scan(), asRead_, mistakes, bound_);
}

void Judge::weighResidual() {
    const Mistakes& mistakes = best_.mistakes;
    const Residual residual = residualOf(mistakes);
    const gpu::Detector grid = level_.gridOf(mistakes);
    const auto bins = static_cast<double>(grid.cells() * level_.views().size());
    const auto cellsInBin =
        static_cast<double>(level_.scan().gridOf(mistakes).cells()) / static_cast<double>(grid.cells());
    const double gainSquared = std::pow(level_.scan().gainOf(mistakes), 2);
    verdict_ = residual.verdict();
    isPureNoise_ = verdict_ == Verdict::Noise && residual.isAsNoisyInAir();
    const double variance =
        gainSquared / cellsInBin *
        (verdict_ == Verdict::Noise ? std::pow(residual.errors().rms, 2) : residual.noiseVariance());
    binVariance_ = variance;
    floor_ = bins * gainSquared * std::pow(roundingShareOfBound * bound_, 2);
    byChance_ = variance * (noiseGain + bins * residual.biasShare());
    // The smoothing keeps 3/8 of the power of noise along each side.
    fromNoise_ = bins * variance * (grid.rows > 2 ? 9.0 / 64 : 3.0 / 8);
    weighedLoss_ = best_.loss;
}

void Judge::add(const Fit& fit) {
    fits_.push_back(fit);
    if (!(fit.loss < best_.loss)) return;
    best_ = fit;
    if (best_.loss < 0.8 * weighedLoss_ && weighedLoss_ > floor_) weighResidual();
    if (level_.whitening()) {
        leastGain_ = gainAmongVoxels * level_.whitening()->variance();
        return;
    }
    const bool isOrderly =
        verdict_ == Verdict::Unexplained || (verdict_ != Verdict::Pass && level_.scan().hasFacesAlongGrid());
    leastGain_ = chanceGain() + (isPureNoise_ ? 0 : (isOrderly ? orderlyGain : voxelGain) * beyondNoise(best_.loss));
}

double Judge::leastGainAmongSteps(double power) const {
    return chanceGain() + voxelGain * beyondNoise(power);
}

double Judge::variance() const {
    if (level_.whitening()) return level_.whitening()->variance();
    return isPureNoise_ ? binVariance_ : leastGain_ / 25;
}

double Judge::scoreOf(const Fit& fit) const {
    return fit.loss + leastGain_ * costOf(level_.scan(), fit.mistakes);
}

void Judge::addSimplified(const Mistakes& mistakes) {
    const Measured measured = level_.measure(mistakes, level_.scan().parametersOf(mistakes));
    add(measured.fit);
    // An explanation this far behind the winner may still be named beside it.
    const auto margin = [this] { return 2.2 * leastGain_; };
    if (!(measured.fit.loss < 2 * scoreOf(winner()) + margin())) return;

    // In an exact stack, the slopes are too rough to show that some small sizes cancel.
    if (verdict_ == Verdict::Pass) {
        const Mistakes plain = withoutSmallSizes(level_, measured.fit.mistakes);
        if (plain.forms != mistakes.forms) add(level_.refine(plain, 2));
    }
    const Subsets subsets(level_, measured);
    const unsigned all = (1U << subsets.groups()) - 1;
    const double least = std::min(best_.loss, measured.fit.loss);
    double bestPredicted = scoreOf(winner());
    std::vector<std::vector<Subsets::Prediction>> byCount;
    for (int count = 0; count <= subsets.groups() && least + count * leastGain_ <= bestPredicted + margin(); ++count) {
        std::vector<Subsets::Prediction>& predictions = byCount.emplace_back();
        for (unsigned kept = 0; kept <= all; ++kept) {
            if (std::popcount(kept) != count) continue;
            if (auto prediction = subsets.predict(kept, bestPredicted + margin() - count * leastGain_)) {
                prediction->fit.loss = std::max(prediction->fit.loss, least);
                bestPredicted = std::min(bestPredicted, scoreOf(prediction->fit));
                predictions.push_back(std::move(*prediction));
            }
        }
    }
    for (std::vector<Subsets::Prediction>& predictions : byCount) {
        std::ranges::stable_sort(predictions, {}, [this](const auto& each) { return scoreOf(each.fit); });
        int tried = 0;
        for (const auto& [fit, doubt] : predictions) {
            const double hoped = scoreOf(fit) - std::min(doubt, fit.loss - least);
            const Fit leader = winner();
            const auto isKnown = [&own = fit, this](const Fit& other) {
                return isSameExplanation(other.mistakes, own.mistakes) && other.loss < own.loss + 0.1 * leastGain_;
            };
            const bool mayLead = hoped < std::min(bestPredicted, scoreOf(leader)) + 0.5 * leastGain_;
            const auto isMade = [&own = fit](CauseId id) { return own.mistakes.has(id); };
            const bool mayTie =
                hoped < scoreOf(leader) + margin() && fit.loss - doubt < leader.loss + 0.3 * leastGain_ &&
                leader.loss < least + 3 * leastGain_ && !std::ranges::all_of(leader.mistakes.ids(), isMade);
            if ((!mayLead && !(mayTie && hoped < bestPredicted + margin())) || std::ranges::any_of(fits_, isKnown))
                continue;
            if (++tried > mostTriedOfEachCount) break;
            add(level_.refine(fit.mistakes, mayLead ? 4 : 1));
        }
    }
}

Fit Judge::winner() const {
    const Fit* leader = &*std::ranges::min_element(fits_, {}, [this](const Fit& fit) { return scoreOf(fit); });
    // Among those that fit equally well, only the cost counts.
    const double asGood = leader->loss + 0.1 * leastGain_;
    const auto rank = [this](const Fit& fit) { return std::pair(costOf(level_.scan(), fit.mistakes), fit.loss); };
    for (const Fit& fit : fits_) {
        if (fit.loss <= asGood && rank(fit) < rank(*leader)) leader = &fit;
    }
    return *leader;
}

std::vector<Mistakes> Judge::alikeTo(const Fit& winner) const {
    const auto cost = [this](const Fit& fit) { return costOf(level_.scan(), fit.mistakes); };
    std::vector<Fit> others = fits_;
    std::erase_if(others, [&](const Fit& fit) {
        return std::abs(fit.loss - winner.loss) > 0.2 * leastGain_ || cost(fit) > cost(winner) + 1.8;
    });
    std::ranges::stable_sort(others, {}, cost);
    std::vector<Mistakes> named{winner.mistakes};
    for (const Fit& other : others) {
        const auto isPartOfIt = [&](const Mistakes& known) {
            return std::ranges::all_of(known.ids(), [&](CauseId id) { return other.mistakes.has(id); });
        };
        if (named.size() <= mostAlike && std::ranges::none_of(named, isPartOfIt)) named.push_back(other.mistakes);
    }
    return {named.begin() + 1, named.end()};
}

}  // namespace phantomscope::app::diagnosis
