// Linear least squares, through the normal equations.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace phantomscope::app::diagnosis {

using Column = std::vector<float>;

/// Sums short stretches in float32 and those sums in float64, which is fast and loses little.
double dotOf(std::span<const float> a, std::span<const float> b);

/// Subtracts `factor` times the column.
void subtract(Column& from, double factor, const Column& column);
Column scaled(Column column, double factor);

/// The sum of squares of (residual − Σ step[i] · columns[i]), as a function of the step.
class NormalEquations {
public:
    NormalEquations() = default;
    NormalEquations(std::span<const Column> columns, const Column& residual);

    std::size_t size() const { return pull_.size(); }
    /// The sum of squares of one column.
    double powerOf(std::size_t column) const { return matrix_[column * size() + column]; }
    /// Takes another residual for the same columns.
    void setResidual(std::span<const Column> columns, const Column& residual);

    /// Sets the `free` entries of `step` to those that lower the sum most, and returns by how much the whole step
    /// lowers it. Each entry of `damping` is added to its column's power.
    double solve(std::span<const std::size_t> free, std::span<double> step, std::span<const double> damping = {}) const;
    /// For each of the `free` columns, the power of the part that the others cannot imitate.
    std::vector<double> distinctPowers(std::span<const std::size_t> free, std::span<const double> damping = {}) const;
    /// Steps in the first `count` columns that each add 1 to the sum, whatever is done along the others.
    std::vector<std::vector<double>> independentSteps(std::size_t count) const;

private:
    std::vector<double> matrix_, pull_;
};

}  // namespace phantomscope::app::diagnosis
