#include "gpu/spectrum.h"

#include <algorithm>
#include <numeric>

namespace phantomscope::gpu {
namespace {

/// A function's value, and its first two derivatives.
struct Jet {
    double value, slope, bend;
};

/// The attenuation behind a thickness of water, in the units of WaterCurve.
class Hardening {
public:
    Hardening(std::span<const double> weights, std::span<const double> perMm, double meanPerMm)
        : weights_(weights), least_(std::ranges::min(perMm) / meanPerMm) {
        for (const double each : perMm) extraRates_.push_back(each / meanPerMm - least_);
    }

    Jet operator()(double thickness) const {
        double sum = 0, first = 0, second = 0;
        for (std::size_t energy = 0; energy < weights_.size(); ++energy) {
            const double rate = extraRates_[energy];
            if (rate * thickness > 700) continue;
            const double term = weights_[energy] * std::exp(-rate * thickness);
            sum += term;
            first += term * rate;
            second += term * rate * rate;
        }
        const double mean = first / sum;
        return {thickness == 0 ? 0 : least_ * thickness - std::log(sum), least_ + mean, mean * mean - second / sum};
    }

private:
    std::span<const double> weights_;
    double least_;  ///< The rate of the hardest energy is taken out of the sum, which then cannot underflow.
    std::vector<double> extraRates_;
};

double knotOf(int piece) {
    const double step = static_cast<double>(piece % Curve::piecesPerOctave) / Curve::piecesPerOctave;
    return std::ldexp(Curve::first * (1 + step), piece / Curve::piecesPerOctave) - Curve::first;
}

/// Hermite's polynomials of degree five. `jetAt` is asked for the knots in rising order.
template <class JetAt>
void fit(Curve& curve, const JetAt& jetAt) {
    Jet start = jetAt(0.0);
    for (int index = 0; index + 1 < Curve::pieces; ++index) {
        const double h = knotOf(index + 1) - knotOf(index);
        const Jet end = jetAt(knotOf(index + 1));
        const double value = (end.value - start.value - h * (start.slope + h * start.bend / 2)) / (h * h * h);
        const double slope = (end.slope - start.slope - h * start.bend) / (h * h);
        const double bend = (end.bend - start.bend) / (2 * h);
        curve.piece[index] = {knotOf(index),
                              {start.value, start.slope, start.bend / 2, 10 * value - 4 * slope + bend,
                               (7 * slope - 15 * value - 2 * bend) / h, (6 * value - 3 * slope + bend) / (h * h)}};
        start = end;
    }
    curve.piece[Curve::pieces - 1] = {knotOf(Curve::pieces - 1), {start.value, start.slope}};
}

}  // namespace

BeamLaw lawInWater(std::span<const double> weights, std::span<const double> waterPerMm, bool corrected) {
    const double meanPerMm = std::inner_product(weights.begin(), weights.end(), waterPerMm.begin(), 0.0);
    if (!corrected || weights.size() == 1) return BeamLaw(meanPerMm);

    const Hardening hardening(weights, waterPerMm, meanPerMm);
    auto curve = std::make_shared<WaterCurve>();
    fit(curve->forward, hardening);
    // The function is concave, so Newton's method rises to each root from the one before it.
    double thickness = 0;
    Jet at = hardening(0);
    fit(curve->inverse, [&](double attenuation) {
        for (int round = 0; round < 100 && attenuation - at.value > 1e-7 * attenuation; ++round) {
            thickness += (attenuation - at.value) / at.slope;
            at = hardening(thickness);
        }
        const double rest = (attenuation - at.value) / at.slope;
        const double slope = at.slope + rest * at.bend;
        return Jet{thickness + rest, 1 / slope, -at.bend / (slope * slope * slope)};
    });
    for (int index = 0; index + 1 < Curve::pieces; ++index) {
        Curve::Piece& piece = curve->inverse.piece[index];
        const double middle = (knotOf(index) + knotOf(index + 1)) / 2;
        piece.isRough = !(std::abs(piece.valueAt(middle) / curve->solved(middle, piece.terms[0]) - 1) < 1e-9);
    }
    return BeamLaw(meanPerMm, std::move(curve));
}

}  // namespace phantomscope::gpu
