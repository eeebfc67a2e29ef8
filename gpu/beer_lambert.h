// The law that links a line integral to the intensity behind the object. It is compiled for the CPU and for CUDA.
//
// An *attenuation* is -ln T, for a transmission T. A line integral is in millimetres of water.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// A rising function that starts as f(x) = x, in polynomial pieces. Their knots lie so that the bits of x + `first`
/// give the piece's index. In the last piece it is a straight line.
struct Curve {
    static constexpr double first = 0x1p-8;
    static constexpr int piecesPerOctave = 16;
    static constexpr int pieces = 28 * piecesPerOctave + 1;

    struct Piece {
        double knot;
        double terms[6];       ///< Of the powers of x - knot, from the constant on.
        bool isRough = false;  ///< The function turns too sharply here, and only the constant is of use.

        PS_HOST_DEVICE double valueAt(double x) const {
            const double u = x - knot;
            return terms[0] + u * (terms[1] + u * (terms[2] + u * (terms[3] + u * (terms[4] + u * terms[5]))));
        }
        PS_HOST_DEVICE double slopeAt(double x) const {
            const double u = x - knot;
            return terms[1] + u * (2 * terms[2] + u * (3 * terms[3] + u * (4 * terms[4] + u * 5 * terms[5])));
        }
    };

    /// `x` must not be negative.
    PS_HOST_DEVICE const Piece& pieceAt(double x) const {
        const double shifted = x + first;
        std::uint64_t bits = 0;
        std::memcpy(&bits, &shifted, sizeof bits);
        const int index = static_cast<int>(bits >> 48U) - (1023 - 8) * piecesPerOctave;
        return piece[index < pieces ? index : pieces - 1];
    }

    Piece piece[pieces];
};

/// How water hardens a beam. A thickness is given here as the attenuation that it would have if it did not.
struct WaterCurve {
    PS_HOST_DEVICE double attenuationOf(double thickness) const {
        return thickness > 0 ? forward.pieceAt(thickness).valueAt(thickness) : thickness;
    }

    PS_HOST_DEVICE double thicknessOf(double attenuation) const {
        if (!(attenuation > 0)) return attenuation;
        const Curve::Piece& piece = inverse.pieceAt(attenuation);
        return piece.isRough ? solved(attenuation, piece.terms[0]) : piece.valueAt(attenuation);
    }

    /// The attenuation is concave, so Newton's method rises to the thickness from any that is less.
    PS_HOST_DEVICE double solved(double attenuation, double thickness) const {
        for (int round = 0; round < 50; ++round) {
            const Curve::Piece& piece = forward.pieceAt(thickness);
            const double step = (attenuation - piece.valueAt(thickness)) / piece.slopeAt(thickness);
            if (!(step > 1e-13 * thickness)) break;
            thickness += step;
        }
        return thickness;
    }

    Curve forward;
    Curve inverse;  ///< It is rough where a few hard photons take over from many soft ones.
};

/// The law, with its curve in host or device memory.
struct LawView {
    double attenuationPerMm = 1;        ///< Of the first, thin layer of water.
    const WaterCurve* water = nullptr;  ///< Null where the attenuation is proportional to the line integral.

    PS_HOST_DEVICE double attenuationOf(double lineIntegral) const {
        const double linear = attenuationPerMm * lineIntegral;
        return water == nullptr ? linear : water->attenuationOf(linear);
    }
    PS_HOST_DEVICE double lineIntegralOf(double attenuation) const {
        return (water == nullptr ? attenuation : water->thicknessOf(attenuation)) / attenuationPerMm;
    }
    PS_HOST_DEVICE double transmissionOf(double lineIntegral) const { return std::exp(-attenuationOf(lineIntegral)); }
    /// The line integral that weakens the `incident` intensity to the `transmitted` one.
    PS_HOST_DEVICE double lineIntegralOf(double incident, double transmitted) const {
        return lineIntegralOf(std::log(incident / transmitted));
    }
    /// A count of zero becomes 0.5, to keep the logarithm finite.
    PS_HOST_DEVICE double lineIntegralOfCount(double count, double photons) const {
        return lineIntegralOf(photons, std::fmax(count, 0.5));
    }
    /// The attenuation that one more millimetre adds, behind this many.
    double slopeAt(double lineIntegral) const {
        if (water == nullptr) return attenuationPerMm;
        const double step = 1e-4 * (std::fabs(lineIntegral) + 1);
        return (attenuationOf(lineIntegral + step) - attenuationOf(lineIntegral - step)) / (2 * step);
    }
    /// The line integral of an intensity that lies `share` of the way from that of one to that of the other.
    PS_HOST_DEVICE double blend(double one, double other, double share) const {
        if (one == other) return one;
        const double from = attenuationOf(one);
        const double to = attenuationOf(other);
        return lineIntegralOf(from < to ? from - std::log1p(share * std::expm1(from - to))
                                        : to - std::log1p((1 - share) * std::expm1(to - from)));
    }

    bool operator==(const LawView&) const = default;
};

/// The law in host memory, which keeps its curve alive.
struct BeamLaw : LawView {
    BeamLaw() = default;
    explicit BeamLaw(double perMm, std::shared_ptr<const WaterCurve> curve = nullptr)
        : LawView{perMm, curve.get()}, owner(std::move(curve)) {}

    bool operator==(const BeamLaw&) const = default;

    std::shared_ptr<const WaterCurve> owner;
};

}  // namespace phantomscope::gpu
