#include "app/compare/least_squares.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace phantomscope::app::diagnosis {
namespace {

/// This share of each column's power is added to it, since the sums are no more exact than that.
constexpr double roundingRidge = 1e-9;

Eigen::Index countOf(std::size_t size) {
    return static_cast<Eigen::Index>(size);
}

Eigen::LLT<Eigen::MatrixXd> factorsOf(std::span<const double> matrix, std::size_t size,
                                      std::span<const std::size_t> free, std::span<const double> damping) {
    Eigen::MatrixXd part(free.size(), free.size());
    for (Eigen::Index a = 0; a < part.rows(); ++a) {
        for (Eigen::Index b = 0; b < part.cols(); ++b) part(a, b) = matrix[free[a] * size + free[b]];
        part(a, a) += roundingRidge * part(a, a) + 1e-200 + (damping.empty() ? 0 : damping[free[a]]);
    }
    Eigen::LLT<Eigen::MatrixXd> factors(part);
    // Columns that are nearly alike can leave the rounded matrix indefinite.
    for (double ridge = 100 * roundingRidge; factors.info() != Eigen::Success && ridge < 1; ridge *= 10) {
        part.diagonal() *= 1 + ridge;
        factors.compute(part);
    }
    return factors;
}

}  // namespace

double dotOf(std::span<const float> a, std::span<const float> b) {
    using Stretch = Eigen::Map<const Eigen::VectorXf>;
    constexpr std::size_t stretch = 256;
    double sum = 0;
    for (std::size_t first = 0; first < a.size(); first += stretch) {
        const Eigen::Index count = countOf(std::min(stretch, a.size() - first));
        sum += Stretch(&a[first], count).dot(Stretch(&b[first], count));
    }
    return sum;
}

void subtract(Column& from, double factor, const Column& column) {
    const auto share = static_cast<float>(factor);
    for (std::size_t cell = 0; cell < from.size(); ++cell) from[cell] -= share * column[cell];
}

Column scaled(Column column, double factor) {
    for (float& cell : column) cell *= static_cast<float>(factor);
    return column;
}

NormalEquations::NormalEquations(std::span<const Column> columns, const Column& residual)
    : matrix_(columns.size() * columns.size()) {
    const std::size_t count = columns.size();
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b <= a; ++b)
            matrix_[a * count + b] = matrix_[b * count + a] = dotOf(columns[a], columns[b]);
    }
    setResidual(columns, residual);
}

void NormalEquations::setResidual(std::span<const Column> columns, const Column& residual) {
    pull_.clear();
    for (const Column& column : columns) pull_.push_back(dotOf(column, residual));
}

double NormalEquations::solve(std::span<const std::size_t> free, std::span<double> step,
                              std::span<const double> damping) const {
    const auto timesStep = [&](std::size_t row) {
        double sum = 0;
        for (std::size_t column = 0; column < size(); ++column) sum += matrix_[row * size() + column] * step[column];
        return sum;
    };
    for (const std::size_t column : free) step[column] = 0;
    Eigen::VectorXd pull(free.size());
    for (Eigen::Index a = 0; a < pull.size(); ++a) pull[a] = pull_[free[a]] - timesStep(free[a]);
    const Eigen::VectorXd best = factorsOf(matrix_, size(), free, damping).solve(pull);
    for (Eigen::Index a = 0; a < pull.size(); ++a) step[free[a]] = std::isfinite(best[a]) ? best[a] : 0;

    double gain = 0;
    for (std::size_t row = 0; row < size(); ++row) gain += step[row] * (2 * pull_[row] - timesStep(row));
    return gain;
}

std::vector<double> NormalEquations::distinctPowers(std::span<const std::size_t> free,
                                                    std::span<const double> damping) const {
    const auto factors = factorsOf(matrix_, size(), free, damping);
    std::vector<double> powers;
    for (Eigen::Index a = 0; a < countOf(free.size()); ++a) {
        const Eigen::VectorXd unit = Eigen::VectorXd::Unit(countOf(free.size()), a);
        const Eigen::VectorXd inverse = factors.solve(unit);
        powers.push_back(1 / inverse[a]);
    }
    return powers;
}

std::vector<std::vector<double>> NormalEquations::independentSteps(std::size_t count) const {
    std::vector<std::size_t> free(count);
    std::iota(free.begin(), free.end(), 0);
    const auto factors = factorsOf(matrix_, size(), free, {});
    std::vector<std::vector<double>> steps;
    for (Eigen::Index a = 0; a < countOf(count); ++a) {
        Eigen::VectorXd step = Eigen::VectorXd::Unit(countOf(count), a);
        factors.matrixU().solveInPlace(step);
        steps.emplace_back(step.begin(), step.end());
    }
    return steps;
}

}  // namespace phantomscope::app::diagnosis
