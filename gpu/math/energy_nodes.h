// A spectrum's few energies, in the form that math/spectral.inl sums.
#pragma once

#include <numbers>
#include <vector>

#include "gpu/spectrum.h"

namespace phantomscope::gpu {

/// The energies are summed in groups of this many.
inline constexpr int nodesPerGroup = 4;

struct alignas(16) NodeGroup {
    float at[nodesPerGroup];
};

/// Everything is a logarithm to base 2. In host or device memory.
struct EnergyNodes {
    int groups = 0;  ///< 0 for a model without a spectrum.
    const NodeGroup* weights = nullptr;
    const NodeGroup* perMm = nullptr;  ///< [material][group]: what a millimetre transmits.
};

/// The numbers behind EnergyNodes: the weights of both moments, and then the materials.
class PackedNodes {
public:
    PackedNodes() = default;
    explicit PackedNodes(const EnergyTable& table) : groups_((table.energies() - 1) / nodesPerGroup + 1) {
        const std::vector<double>& ofVariance =
            table.varianceWeights.empty() ? table.signalWeights : table.varianceWeights;
        const int energies = table.energies();
        // The last group is filled up with nodes that transmit nothing.
        const auto append = [&](float spare, auto valueOf) {
            for (int node = 0; node < groups_ * nodesPerGroup; ++node) {
                if (node % nodesPerGroup == 0) packed_.emplace_back();
                packed_.back().at[node % nodesPerGroup] = node < energies ? static_cast<float>(valueOf(node)) : spare;
            }
        };
        append(-1e30F, [&](int node) { return std::log2(table.signalWeights[node]); });
        append(-1e30F, [&](int node) { return std::log2(ofVariance[node]); });
        for (int material = 0; material < table.materials(); ++material)
            append(0, [&](int node) { return -std::numbers::log2e * table.perMm[material * energies + node]; });
    }

    const std::vector<NodeGroup>& packed() const { return packed_; }
    /// For a copy of `packed`, in any memory.
    EnergyNodes view(const NodeGroup* copy, Moment moment) const {
        if (groups_ == 0) return {};
        const NodeGroup* ofVariance = copy + groups_;
        return {groups_, moment == Moment::Signal ? copy : ofVariance, ofVariance + groups_};
    }

private:
    int groups_ = 0;
    std::vector<NodeGroup> packed_;
};

}  // namespace phantomscope::gpu
