// Generalised least squares, for data whose errors are larger along a few known patterns than elsewhere.
#pragma once

#include "app/compare/least_squares.h"

namespace phantomscope::app::diagnosis {

class Whitening {
public:
    /// Each pattern is one standard deviation of an error of its own. `variance` is that of the rest, in each entry.
    Whitening(std::vector<Column> patterns, double variance);

    double variance() const { return variance_; }
    /// Takes the likeliest amounts of the patterns out of each column, and appends what those amounts cost. Plain sums
    /// of squares and products of the results are then those of the generalised fit.
    void apply(std::span<Column> columns) const;
    /// The amounts that `apply` took out of a column.
    std::vector<double> amountsIn(const Column& whitened) const;

private:
    std::vector<Column> patterns_;
    double variance_;
    mutable NormalEquations equations_;
};

}  // namespace phantomscope::app::diagnosis
