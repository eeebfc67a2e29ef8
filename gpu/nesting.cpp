#include "gpu/nesting.h"

#include "gpu/convex_bodies.h"

namespace phantomscope::gpu {
namespace {

/// With more neighbours than this for each solid, on average, the solids lie in a heap.
constexpr std::size_t mostNeighbours = 64;

struct Surroundings {
    std::optional<std::size_t> container;  ///< The last earlier solid that encloses this one.
    bool crosses = false;  ///< Its surface may cross that of a solid which it covers or which covers it.
};

std::optional<std::vector<Surroundings>> surroundingsOf(const Model& model) {
    std::vector<ConvexBody> bodies;
    bodies.reserve(model.solids.size());
    for (std::size_t index = 0; index < model.solids.size(); ++index) bodies.emplace_back(model, index);
    const Neighbours neighbours(bodies);
    std::vector<Surroundings> all(bodies.size());
    std::size_t pairs = 0;
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const std::vector<std::size_t> near = neighbours.earlierNear(index);
        pairs += near.size();
        if (pairs > mostNeighbours * bodies.size()) return std::nullopt;
        for (const std::size_t earlier : near) {
            // Two layers are right however they lie.
            if (all[index].crosses && all[earlier].crosses) continue;
            if (!shareVolume(bodies[index], bodies[earlier])) continue;
            if (encloses(bodies[earlier], bodies[index])) {
                all[index].container = earlier;
                break;
            }
            all[index].crosses = all[earlier].crosses = true;
        }
    }
    return all;
}

}  // namespace

std::optional<NestedModel> nested(const Model& model, std::size_t mostSolids) {
    if (model.overlap == Overlap::Add || model.solids.size() > mostSolids) return std::nullopt;
    std::optional<std::vector<Surroundings>> surroundings = surroundingsOf(model);
    if (!surroundings) return std::nullopt;

    NestedModel adding{}, layers{};
    std::vector<Displaced> addedInside;  // For each solid: the sum of those that add, where it shows.
    for (std::size_t index = 0; index < model.solids.size(); ++index) {
        auto& [container, crosses] = (*surroundings)[index];
        if (model.spectrum && container && (*surroundings)[*container].crosses) crosses = true;
        const Displaced addedBeneath = container ? addedInside[*container] : Displaced{};
        Displaced displaced = addedBeneath;
        if (!crosses && container) displaced.density = model.solids[*container].density;
        Solid solid = model.solids[index];
        solid.density -= displaced.density;
        addedInside.push_back(crosses ? addedBeneath : Displaced{addedBeneath.density + solid.density, solid.material});

        const bool changesMaterial = displaced.density != 0 && displaced.material != solid.material;
        if (!crosses && solid.density == 0 && !changesMaterial) continue;
        NestedModel& group = crosses ? layers : adding;
        group.solids.push_back(solid);
        if (model.spectrum) group.displaced.push_back(displaced);
    }
    adding.firstLayer = static_cast<int>(adding.solids.size());
    adding.solids.insert(adding.solids.end(), layers.solids.begin(), layers.solids.end());
    adding.displaced.insert(adding.displaced.end(), layers.displaced.begin(), layers.displaced.end());
    return adding;
}

}  // namespace phantomscope::gpu
