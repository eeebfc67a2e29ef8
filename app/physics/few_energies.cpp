#include "app/physics/few_energies.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace phantomscope::app {
namespace {

constexpr double nodeTolerance = 1e-4;
constexpr std::size_t mostNodes = 64;
/// A part of the spectrum with less weight is not worth a node of its own.
constexpr double leastPieceWeight = 1e-4;

/// By Lanczos' recurrence, and Golub and Welsch's eigenvalues. It has fewer nodes where the weights allow no more.
Photons gaussRuleOf(const Photons& piece, std::size_t count) {
    if (count >= piece.size()) return piece;
    const double total = totalOf(piece);
    const auto size = static_cast<Eigen::Index>(piece.size());
    auto order = static_cast<Eigen::Index>(count);
    Eigen::VectorXd logs(size), diagonal(order), beside(order);
    Eigen::MatrixXd basis(size, order + 1);
    for (Eigen::Index bin = 0; bin < size; ++bin) {
        logs[bin] = std::log(piece[bin].kev);
        basis(bin, 0) = std::sqrt(piece[bin].count / total);
    }
    for (Eigen::Index step = 0; step < order; ++step) {
        Eigen::VectorXd next = logs.cwiseProduct(basis.col(step));
        diagonal[step] = next.dot(basis.col(step));
        for (int pass = 0; pass < 2; ++pass) {
            for (Eigen::Index earlier = 0; earlier <= step; ++earlier)
                next -= basis.col(earlier) * next.dot(basis.col(earlier));
        }
        beside[step] = next.norm();
        if (beside[step] < 1e-10) order = step + 1;
        basis.col(step + 1) = next / std::max(beside[step], 1e-10);
    }
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(diagonal.head(order), beside.head(order - 1));
    Photons rule;
    for (Eigen::Index node = 0; node < order; ++node) {
        const double weight = total * std::pow(solver.eigenvectors()(0, node), 2);
        const double kev = std::clamp(std::exp(solver.eigenvalues()[node]), piece.front().kev, piece.back().kev);
        if (weight > 1e-300) rule.push_back({kev, weight});
    }
    return rule;
}

std::vector<Photons> piecesOf(const Photons& weights, std::vector<double> edgesKev) {
    std::ranges::sort(edgesKev);
    std::vector<Photons> pieces(1);
    auto edge = edgesKev.begin();
    for (const PhotonBin& bin : weights) {
        const auto next = std::upper_bound(edge, edgesKev.end(), bin.kev);
        if (next != edge && totalOf(pieces.back()) >= leastPieceWeight) pieces.emplace_back();
        edge = next;
        pieces.back().push_back(bin);
    }
    return pieces;
}

/// Each material alone and behind the first, and all together, from thick to thin.
class TrialPaths {
public:
    TrialPaths(std::span<const Attenuator> materials, const Photons& weights) : materials_(materials) {
        const auto count = static_cast<Eigen::Index>(materials.size());
        constexpr int thicknesses = 6;
        pathsMm_.setZero(2 * count * thicknesses, count);
        for (Eigen::Index step = 0; step < thicknesses; ++step) {
            for (Eigen::Index material = 0; material < count; ++material) {
                const double mm = materials[material].thickestMm * std::pow(1.0 / 3, step);
                const Eigen::Index row = 2 * (step * count + material);
                pathsMm_(row, material) = pathsMm_(row + 1, material) = mm;
                if (material > 0) pathsMm_(row + 1, 0) = materials[0].thickestMm / 4;
                pathsMm_(2 * step * count + 1, material) = mm;
            }
        }
        least_.setConstant(pathsMm_.rows(), HUGE_VAL);
        for (const PhotonBin& bin : weights) least_ = least_.min(exponentsAt(bin.kev));
    }

    /// What each path transmits of these photons, as a share of what it would at its most penetrating energy.
    Eigen::ArrayXd transmitted(const Photons& photons) const {
        Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(pathsMm_.rows());
        for (const auto& [kev, weight] : photons) sums += weight * (least_ - exponentsAt(kev)).min(100).exp();
        return sums;
    }

    /// The error of each path's line integral, as a share of it.
    Eigen::ArrayXd errorsOf(const Eigen::ArrayXd& found, const Eigen::ArrayXd& exact, const gpu::LawView& law) const {
        Eigen::ArrayXd errors(exact.size());
        for (Eigen::Index path = 0; path < exact.size(); ++path) {
            const auto lineIntegralOf = [&](double sum) {
                return law.lineIntegralOf(least_[path] - std::log(std::max(sum, 1e-305)));
            };
            errors[path] = std::abs(lineIntegralOf(found[path]) / lineIntegralOf(exact[path]) - 1);
        }
        return errors;
    }

private:
    Eigen::ArrayXd exponentsAt(double kev) const {
        Eigen::ArrayXd exponents = Eigen::ArrayXd::Zero(pathsMm_.rows());
        for (Eigen::Index material = 0; material < pathsMm_.cols(); ++material)
            exponents += pathsMm_.col(material) * materials_[material].perMm(kev);
        return exponents;
    }

    std::span<const Attenuator> materials_;
    Eigen::ArrayXXd pathsMm_;  ///< A row for each path, and a column for each material.
    Eigen::ArrayXd least_;
};

struct SpectrumPiece {
    Photons bins, rule;
    std::size_t wanted = 0;
    Eigen::ArrayXd exact, found;
};

}  // namespace

Photons fewEnergiesOf(const Photons& weights, std::vector<double> edgesKev, std::span<const Attenuator> materials,
                      const gpu::LawView& law, std::size_t group) {
    if (weights.size() <= group) return weights;
    const TrialPaths paths(materials, weights);
    const auto addNode = [&](SpectrumPiece& piece) {
        piece.rule = gaussRuleOf(piece.bins, ++piece.wanted);
        piece.found = paths.transmitted(piece.rule);
    };
    std::vector<SpectrumPiece> pieces;
    for (const Photons& bins : piecesOf(weights, std::move(edgesKev)))
        addNode(pieces.emplace_back(SpectrumPiece{.bins = bins, .exact = paths.transmitted(bins)}));

    for (std::size_t count = pieces.size(); count <= mostNodes && count < weights.size(); ++count) {
        Eigen::ArrayXd exact = pieces.front().exact, found = pieces.front().found;
        for (const SpectrumPiece& piece : std::span(pieces).subspan(1)) {
            exact += piece.exact;
            found += piece.found;
        }
        Eigen::Index worst = 0;
        if (paths.errorsOf(found, exact, law).maxCoeff(&worst) <= nodeTolerance && count % group == 0) {
            Photons few;
            for (const SpectrumPiece& piece : pieces) few.insert(few.end(), piece.rule.begin(), piece.rule.end());
            return few;
        }
        addNode(*std::ranges::max_element(
            pieces, {}, [&](const SpectrumPiece& piece) { return std::abs(piece.found[worst] - piece.exact[worst]); }));
    }
    return weights;
}

}  // namespace phantomscope::app
