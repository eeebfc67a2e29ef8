#pragma once

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// Integrates one ray under Overlap::Replace, given its intervals in the solids from the last to the first.
/// Each solid counts only where no later one has covered the ray.
///
/// There is no cap on the solids along a ray. When there are more separate covered runs than `capacity`, the
/// farthest is deferred, and `finishRound` asks for the solids again, for the rest of the ray.
class Layers {
public:
    static constexpr int capacity = 12;

    PS_HOST_DEVICE void add(double enter, double leave, double density) {
        enter = enter > from_ ? enter : from_;
        leave = leave < to_ ? leave : to_;
        if (!(leave > enter)) return;
        Run merged{enter, leave, 0};
        double uncovered = leave - enter;
        for (int index = count_ - 1; index >= 0; --index) {
            const Run run = runs_[index];
            if (run.leave < enter || run.enter > leave) continue;
            uncovered -= (run.leave < leave ? run.leave : leave) - (run.enter > enter ? run.enter : enter);
            merged = {run.enter < merged.enter ? run.enter : merged.enter,
                      run.leave > merged.leave ? run.leave : merged.leave, merged.integral + run.integral};
            runs_[index] = runs_[--count_];
        }
        if (uncovered > 0) merged.integral += density * uncovered;
        runs_[count_++] = merged;
        if (count_ > capacity) deferFarthest();
    }

    /// Returns whether the solids must be given again. Once it has said no, further rounds add nothing.
    PS_HOST_DEVICE bool finishRound() {
        for (; count_ > 0; --count_) integral_ += runs_[count_ - 1].integral;
        from_ = to_;
        to_ = far;
        return from_ < far;
    }

    /// Density times length, in units of t.
    PS_HOST_DEVICE double integral() const { return integral_; }

private:
    static constexpr double far = 1e300;

    struct Run {
        double enter, leave, integral;
    };

    PS_HOST_DEVICE void deferFarthest() {
        int farthest = 0;
        for (int index = 1; index < count_; ++index) {
            if (runs_[index].enter > runs_[farthest].enter) farthest = index;
        }
        to_ = runs_[farthest].enter;
        runs_[farthest] = runs_[--count_];
    }

    double from_ = -far;
    double to_ = far;
    double integral_ = 0;
    int count_ = 0;
    Run runs_[capacity + 1];
};

}  // namespace phantomscope::gpu
