// How much each ray of a helical scan counts at a point. As in Stierstorfer's weighted FBP (2004), a ray's claim falls
// toward the detector's top and bottom, and all rays over the same line of a slice share that line by their claims.
#pragma once

#include <cmath>
#include <glm/common.hpp>
#include <numbers>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// A stretch of the helix with no gap in its views. Angles are radians, and are not wrapped.
struct HelixSweep {
    float first, last;
    float heightMm;  ///< The source's, were the sweep to go on to the angle 0.
};

struct Helix {
    float feedMm = 0;  ///< In one radian. A circle has 0, and none of the rest.
    float nearness = 0;
    float bottomMm = 0, topMm = 0;  ///< The beam's edges at the axis, from the source's height.
    int sweepCount = 0;
    const HelixSweep* sweeps = nullptr;
};

/// An angle of the gantry.
struct Turn {
    float angle, cos, sin;
};

/// The upright plane through a source and a point, in which lie all the rays that share their line.
class HelixPlane {
public:
    PS_HOST_DEVICE HelixPlane(const Helix& helix, const Turn& gantry, float xMm, float yMm)
        : helix_(helix), angle_(gantry.angle), depth_(1 - helix.nearness * (xMm * gantry.cos + yMm * gantry.sin)) {
        const float fan = helix.nearness * (yMm * gantry.cos - xMm * gantry.sin) / depth_;
        farAngle_ = angle_ + std::numbers::pi_v<float> - 2 * std::atan(fan);
        farDepth_ = 2 / (1 + fan * fan) - depth_;
        magnification_ = 1 / depth_;
        farMagnification_ = 1 / farDepth_;
    }

    /// The sum of the claims on the line at this height. Where it is 0, the line is never measured.
    PS_HOST_DEVICE float allClaimsAt(float zMm) const {
        float sum[1] = {};
        addAllClaims(zMm, 0, sum);
        return sum[0];
    }

    /// The share of the line that the ray from this very source gets, at heights that rise from `zMm` in steps.
    template <int Length>
    PS_HOST_DEVICE void sharesAt(const HelixSweep& sweep, float zMm, float stepMm, float (&shares)[Length]) const {
        float own[Length] = {}, all[Length] = {};
        addClaims(sweep, angle_, magnification_, zMm, stepMm, own);
        addAllClaims(zMm, stepMm, all);
        PS_UNROLL_ON_CARD
        for (int index = 0; index < Length; ++index)
            shares[index] = own[index] / glm::max(glm::max(all[index], own[index]), 1e-30F);
    }

private:
    static constexpr float turn = 2 * std::numbers::pi_v<float>;
    /// The share of the beam's height, and the angle, over which a claim rises from 0.
    static constexpr float rowFade = 0.5F, sweepFade = turn / 18;

    PS_HOST_DEVICE static float eased(float share) {
        const float within = glm::min(glm::max(share, 0.0F), 1.0F);
        return within * within * (3 - 2 * within);
    }

    template <int Length>
    PS_HOST_DEVICE void addClaims(const HelixSweep& sweep, float angle, float magnification, float zMm, float stepMm,
                                  float (&sums)[Length]) const {
        const float ofSweep = eased(glm::min(angle - sweep.first, sweep.last - angle) * (1 / sweepFade));
        const float firstMm = magnification * (zMm - sweep.heightMm - helix_.feedMm * angle);
        PS_UNROLL_ON_CARD
        for (int index = 0; index < Length; ++index) {
            const float upMm = firstMm + magnification * stepMm * static_cast<float>(index);
            sums[index] += ofSweep * eased(glm::min(upMm - helix_.bottomMm, helix_.topMm - upMm) * fadePerMm_);
        }
    }

    /// Of the sources at this angle and whole turns from it.
    template <int Length>
    PS_HOST_DEVICE void addClaimsOfTurns(const HelixSweep& sweep, float angle, float depth, float magnification,
                                         float zMm, float stepMm, float (&sums)[Length]) const {
        const float lastMm = zMm + stepMm * (Length - 1);
        const float atTop = (glm::min(zMm, lastMm) - sweep.heightMm - depth * helix_.topMm) * perFeed_;
        const float atBottom = (glm::max(zMm, lastMm) - sweep.heightMm - depth * helix_.bottomMm) * perFeed_;
        const float first = glm::max(glm::min(atTop, atBottom), sweep.first);
        const float last = glm::min(glm::max(atTop, atBottom), sweep.last);
        for (float source = angle + turn * std::ceil((first - angle) * (1 / turn)); source < last; source += turn)
            addClaims(sweep, source, magnification, zMm, stepMm, sums);
    }

    template <int Length>
    PS_HOST_DEVICE void addAllClaims(float zMm, float stepMm, float (&sums)[Length]) const {
        for (int index = 0; index < helix_.sweepCount; ++index) {
            const HelixSweep sweep = helix_.sweeps[index];
            addClaimsOfTurns(sweep, angle_, depth_, magnification_, zMm, stepMm, sums);
            addClaimsOfTurns(sweep, farAngle_, farDepth_, farMagnification_, zMm, stepMm, sums);
        }
    }

    Helix helix_;
    float perFeed_ = 1 / helix_.feedMm;
    float fadePerMm_ = 1 / (rowFade * (helix_.topMm - helix_.bottomMm));
    /// A depth is the point's distance from a source, along the central ray, as a share of that of the axis.
    float angle_, depth_, magnification_, farAngle_, farDepth_, farMagnification_;
};

}  // namespace phantomscope::gpu
