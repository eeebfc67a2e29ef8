// What SART and total variation do for one ray or one voxel. Lengths are in voxels, as in math/sheets.h.
#pragma once

#include "gpu/math/fdk.h"
#include "gpu/math/sheets.h"

namespace phantomscope::gpu {

/// Where the object may be: an upright cylinder, or with no radius the whole volume.
struct Support {
    glm::ivec3 size;
    glm::vec3 voxelMm;
    glm::vec2 axis;
    float radiusMm;
    float edgeVoxels;  ///< A ray keeps this far from the top and the bottom.

    PS_HOST_DEVICE bool holds(const glm::ivec3& voxel) const {
        return radiusMm == 0 || glm::length((glm::vec2(voxel) + 0.5F - axis) * glm::vec2(voxelMm)) <= radiusMm;
    }

    /// One over a length that the ray's weights do not sum beyond. It is 0 for a ray that is not used.
    PS_HOST_DEVICE float weightOf(const CellRay& ray) const {
        const float stepMm = glm::length(ray.step * voxelMm);
        const float slackMm = 2 * glm::max(voxelMm.x, voxelMm.y);
        if (radiusMm == 0) {
            const glm::vec3 steps = (glm::vec3(size) + 4.0F) / glm::abs(ray.step);
            return 1 / (stepMm * glm::min(glm::min(steps.x, steps.y), steps.z));
        }
        const glm::vec2 startMm = (glm::vec2(ray.start) - axis) * glm::vec2(voxelMm);
        const glm::vec2 levelMm = glm::vec2(ray.step * voxelMm);
        const float squared = glm::dot(levelMm, levelMm);
        const float nearest = -glm::dot(startMm, levelMm) / squared;
        const glm::vec2 missMm = startMm + nearest * levelMm;
        const float half = std::sqrt(glm::max(radiusMm * radiusMm - glm::dot(missMm, missMm), 0.0F) / squared);
        const float height = ray.start.z + nearest * ray.step.z;
        const float rise = half * std::fabs(ray.step.z) + edgeVoxels;
        if (!(height - rise >= 0 && height + rise <= static_cast<float>(size.z))) return 0;
        return 1 / (2 * half * stepMm + std::sqrt(radiusMm * slackMm) + slackMm);
    }
};

struct RoundCell {
    const double* from;
    float* to;

    PS_HOST_DEVICE void operator()(std::int64_t place) const { to[place] = static_cast<float>(from[place]); }
};

struct UsedRay {
    Support support;

    PS_HOST_DEVICE float operator()(const CellRay& ray, const Warp& /*warp*/, std::int64_t /*place*/,
                                    glm::vec2& /*sums*/) const {
        return support.weightOf(ray) > 0 ? 1 : 0;
    }
};

/// Sums the squares of the residuals and of the measurements, in units of `scale`.
struct WeightedResidual {
    Support support;
    const float *sheets, *measured;
    float scale;

    PS_HOST_DEVICE float operator()(const CellRay& ray, const Warp& warp, std::int64_t place, glm::vec2& sums) const {
        const float weight = support.weightOf(ray);
        if (weight == 0) return 0;
        const glm::vec2 values(measured[place] - warp.valueIn(sheets), measured[place]);
        sums += (values * scale) * (values * scale);
        return weight * values.x;
    }
};

/// Keeps the greatest sum of a voxel's weights in any subset. One step size for all subsets cannot make the error grow.
struct KeepGreatest {
    Support support;
    float *sums, *greatest;

    PS_HOST_DEVICE void operator()(const glm::ivec3& voxel, std::int64_t place) const {
        if (support.holds(voxel)) greatest[place] = glm::max(greatest[place], sums[place]);
        sums[place] = 0;
    }
};

struct AddCorrection {
    const float* weights;
    float *corrections, *densities;

    PS_HOST_DEVICE void operator()(const glm::ivec3& /*voxel*/, std::int64_t place) const {
        if (weights[place] > 0) densities[place] += corrections[place] / weights[place];
        corrections[place] = 0;
    }
};

/// Total variation, by the primal-dual steps of Loris and Verhoeven (2011). The `flows` are the dual variable: what
/// passes from each voxel's next neighbour to it along x, y and z. Nothing flows to a voxel that no ray sees.
struct Variation {
    glm::ivec3 size;
    glm::vec3 slopes;  ///< One over the voxel's sides, of which the least counts as 1.
    const float* weights;
    float* flows[3];

    PS_HOST_DEVICE std::int64_t strideOf(int axis) const {
        return axis == 0 ? std::int64_t{size.y} * size.z : axis == 1 ? size.z : 1;
    }
};

struct AddFlows {
    Variation variation;
    const float* from;
    float* to;

    PS_HOST_DEVICE void operator()(const glm::ivec3& voxel, std::int64_t place) const {
        float sum = from[place];
        PS_UNROLL_ON_CARD
        for (int axis = 0; axis < 3; ++axis) {
            const float* flows = variation.flows[axis];
            const float out = partAlong(voxel, axis) > 0 ? flows[place - variation.strideOf(axis)] : 0;
            sum += partAlong(variation.slopes, axis) * (flows[place] - out);
        }
        to[place] = sum;
    }
};

struct UpdateFlows {
    Variation variation;
    const float* densities;
    float weight;

    PS_HOST_DEVICE void operator()(const glm::ivec3& voxel, std::int64_t place) const {
        if (variation.weights[place] == 0) return;
        float flows[3] = {};
        PS_UNROLL_ON_CARD
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t next = place + variation.strideOf(axis);
            if (partAlong(voxel, axis) + 1 == partAlong(variation.size, axis) || variation.weights[next] == 0) continue;
            flows[axis] = variation.flows[axis][place] +
                          partAlong(variation.slopes, axis) * (densities[next] - densities[place]) / 12;
        }
        const float length = glm::length(glm::vec3(flows[0], flows[1], flows[2]));
        const float kept = length > weight ? weight / length : 1;
        PS_UNROLL_ON_CARD
        for (int axis = 0; axis < 3; ++axis) variation.flows[axis][place] = kept * flows[axis];
    }
};

/// Their ratio is a typical density, in which the air does not count.
struct SizesAndSquares {
    const float* densities;
    float scale;

    PS_HOST_DEVICE glm::vec2 operator()(std::int64_t place) const {
        const float size = std::fabs(densities[place]) * scale;
        return {size, size * size};
    }
};

/// One of the voxels that were asked for, from those that were solved for.
struct ReadVoxel {
    const float* densities;
    glm::ivec3 size;
    Vec3 first;  ///< The centre of the first wanted voxel, among the centres of those solved for.
    Mat3 steps;
    Volume wanted;
    float thickness;
    int samplesAlongZ;
    Field field;
    VoxelScale unit;
    std::int64_t firstVoxel;
    float* voxels;

    PS_HOST_DEVICE void operator()(std::int64_t place) const {
        const std::int64_t line = (firstVoxel + place) / wanted.columns;
        const glm::ivec3 index((firstVoxel + place) % wanted.columns, line % wanted.rows, line / wanted.rows);
        const glm::vec3 center = first + steps * Vec3(index);
        const auto samples = static_cast<float>(samplesAlongZ);
        float sum = 0;
        for (int sample = 0; sample < samplesAlongZ && field.holds(wanted.centerOf(index.x, index.y, index.z));
             ++sample) {
            const Between x(center.x, size.x), y(center.y, size.y);
            const Between z(center.z + ((static_cast<float>(sample) + 0.5F) / samples - 0.5F) * thickness, size.z);
            const auto mixed = [](const Between& between, auto valueOf) {
                const float value = valueOf(between.first);
                return between.share == 0 ? value : value + between.share * (valueOf(between.first + 1) - value);
            };
            sum += mixed(x, [&](std::int64_t i) {
                return mixed(y, [&](int j) {
                    return mixed(z, [&](int k) { return densities[(i * size.y + j) * size.z + k]; });
                });
            });
        }
        voxels[place] = static_cast<float>(unit.of(sum / samples));
    }
};

}  // namespace phantomscope::gpu
