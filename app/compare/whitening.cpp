#include "app/compare/whitening.h"

#include <cmath>
#include <numeric>

namespace phantomscope::app::diagnosis {

Whitening::Whitening(std::vector<Column> patterns, double variance)
    : patterns_(std::move(patterns)), variance_(variance), equations_(patterns_, Column(patterns_.at(0).size())) {}

void Whitening::apply(std::span<Column> columns) const {
    std::vector<std::size_t> all(patterns_.size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<double> damping(all.size(), variance_);
    std::vector<double> amounts(all.size());
    for (Column& column : columns) {
        equations_.setResidual(patterns_, column);
        equations_.solve(all, amounts, damping);
        for (const std::size_t pattern : all) subtract(column, amounts[pattern], patterns_[pattern]);
        for (const double amount : amounts) column.push_back(static_cast<float>(amount * std::sqrt(variance_)));
    }
}

std::vector<double> Whitening::amountsIn(const Column& whitened) const {
    std::vector<double> amounts(whitened.end() - std::ssize(patterns_), whitened.end());
    for (double& amount : amounts) amount /= std::sqrt(variance_);
    return amounts;
}

}  // namespace phantomscope::app::diagnosis
