// One try at an explanation: some rough fits are made exact, and then as simple as the views allow.
#pragma once

#include "app/compare/judge.h"
#include "app/compare/search.h"

namespace phantomscope::app::diagnosis {

/// The probes that some rough fit leaves no reason to doubt.
struct Evidence {
    Evidence(MistakenScan& scan, const Probes& probes, const Mistakes& rough, double bound);

    Probes asRead, prepared;
};

class Attempt {
public:
    /// `level` is an exact one on the prepared evidence, which must outlive the attempt.
    Attempt(Level level, const Evidence& evidence, const std::vector<Fit>& rough, double bound);

    /// Tries changed shapes and a wobble on what is left, and returns the result.
    Explanation conclude(const Mistakes& given);
    /// The loss as a share of the power of their views about their mean.
    double leftShare();
    /// Sub-rays hardly show in bins, so they are judged on the cells themselves.
    Mistakes withBetterRays(const Mistakes& mistakes) const;

    Level& level() { return level_; }
    const Judge& judge() const { return judge_; }
    const Evidence& evidence() const { return evidence_; }
    double bound() const { return bound_; }
    /// The rough fits, made exact.
    const std::vector<Fit>& exactFits() const { return exact_; }

private:
    bool isDone() const { return judge_.isPerfect() || judge_.verdict() == Verdict::Noise; }
    Fit refinedWhilePromising(const Mistakes& mistakes);
    void tryOtherScanners();
    void settle();
    void trySize(const Mistakes& same);
    bool leavesLittle(const Fit& before, Fit& fit);
    bool addShape(const Mistakes& given);
    std::optional<Mistakes> withWobble(const Fit& winner);
    Mistakes withoutTrifles(Mistakes mistakes);

    MistakenScan& scan_;
    double bound_;
    const Evidence& evidence_;
    Level level_;
    Judge judge_;
    std::vector<Fit> exact_;
    double loosenedAt_ = HUGE_VAL;  ///< The best loss when the winner was last fitted with every size free.
};

}  // namespace phantomscope::app::diagnosis
