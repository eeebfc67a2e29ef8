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
    const std::optional<std::vector<Surroundings>> surroundings = surroundingsOf(model);
    if (!surroundings) return std::nullopt;

    std::vector<Solid> adding, layers;
    std::vector<double> addedInside;  // For each solid: the sum of those that add, where it shows.
    for (std::size_t index = 0; index < model.solids.size(); ++index) {
        const auto [container, crosses] = (*surroundings)[index];
        const double addedBeneath = container ? addedInside[*container] : 0;
        Solid solid = model.solids[index];
        if (crosses) {
            solid.density -= addedBeneath;
            layers.push_back(solid);
            addedInside.push_back(addedBeneath);
        } else {
            solid.density -= container ? model.solids[*container].density : 0;
            if (solid.density != 0) adding.push_back(solid);
            addedInside.push_back(addedBeneath + solid.density);
        }
    }
    const auto firstLayer = static_cast<int>(adding.size());
    adding.insert(adding.end(), layers.begin(), layers.end());
    return NestedModel{std::move(adding), firstLayer};
}

}  // namespace phantomscope::gpu
