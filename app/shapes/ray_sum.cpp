#include "app/shapes/ray_sum.h"

#include <algorithm>
#include <set>

#include "app/scene/scan_geometry.h"
#include "app/scene/transforms.h"
#include "app/shapes/chord.h"

namespace phantomscope::app {

RaySum sumAlong(const Phantom& phantom, const Ray& ray, const std::function<bool(std::size_t)>& counts) {
    const bool adds = phantom.overlap == Overlap::Add;
    RaySum sum;
    std::vector<std::pair<double, std::size_t>> surfaces;  // Each with its term.
    for (std::size_t index = 0; index < phantom.shapes.size(); ++index) {
        const Shape& shape = phantom.shapes[index];
        const double missMm = glm::length(glm::cross(vectorOf(shape.centerMm) - ray.startMm, ray.direction));
        if (!shape.enabled || missMm > glm::length(vectorOf(shape.halfAxesMm)) || (counts && !counts(index))) continue;
        const gpu::Model model = modelOf(shape);
        const Chord chord = chordOf(model.solids.front(), model.planes.data(), ray);
        if (chord.lengthMm == 0) continue;
        for (const double endMm : {chord.enterMm, chord.leaveMm}) surfaces.emplace_back(endMm, sum.terms.size());
        sum.terms.push_back({index, adds ? chord.lengthMm : 0, shape.density, chord.enterMm});
    }
    std::ranges::sort(surfaces);

    std::set<std::size_t> around;
    double added = 0;
    double largest = 0;
    for (std::size_t index = 0; index + 1 < surfaces.size(); ++index) {
        const auto [fromMm, term] = surfaces[index];
        const bool enters = around.insert(term).second;
        if (!enters) around.erase(term);
        added += enters ? sum.terms[term].density : -sum.terms[term].density;
        largest = std::max(largest, std::abs(added));
        RaySum::Stretch stretch{fromMm, surfaces[index + 1].first, adds && !around.empty() ? tidy(added, largest) : 0};
        if (!adds && !around.empty()) {
            RaySum::Term& top = sum.terms[*around.rbegin()];
            top.chordMm += stretch.toMm - fromMm;
            stretch.density = top.density;
        }
        if (stretch.toMm > fromMm) sum.stretches.push_back(stretch);
    }
    std::erase_if(sum.terms, [](const RaySum::Term& term) { return term.chordMm == 0; });
    for (const RaySum::Term& term : sum.terms) sum.total += term.chordMm * term.density;
    return sum;
}

}  // namespace phantomscope::app
