#include "app/io/phantoms/overlap_rules.h"

#include <algorithm>
#include <cmath>

#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/scene/scan_geometry.h"
#include "gpu/convex_bodies.h"

namespace phantomscope::app {
namespace {

/// Of a body's extent: a point this near to its surface is on it.
constexpr double surfaceShare = 1e-11;

std::vector<gpu::ConvexBody> bodiesOf(const std::vector<Shape>& shapes) {
    std::vector<gpu::ConvexBody> bodies;
    bodies.reserve(shapes.size());
    for (const Shape& shape : shapes) bodies.emplace_back(modelOf(shape), 0);
    return bodies;
}

/// Names two shapes that are in the way, or rewrites the densities and returns nothing.
std::string changeRule(std::vector<Shape>& shapes, Overlap to) {
    const std::vector<gpu::ConvexBody> bodies = bodiesOf(shapes);
    const gpu::Neighbours neighbours(bodies);
    std::vector<double> inside;  // The whole density in each shape, before later ones are drawn.
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        double background = 0;
        std::vector<std::size_t> crossed;
        for (const std::size_t earlier : neighbours.earlierNear(index)) {
            if (!shareVolume(bodies[index], bodies[earlier])) continue;
            if (encloses(bodies[earlier], bodies[index])) {
                background = inside[earlier];
                break;
            }
            crossed.push_back(earlier);
        }
        for (const std::size_t earlier : crossed) {
            if (inside[earlier] == background) continue;
            return fmt::format("{:?} and {:?}", excerpt(shapes[earlier].name), excerpt(shapes[index].name));
        }
        const double old = shapes[index].density;
        shapes[index].density = tidy(to == Overlap::Add ? old - background : old + background, background);
        inside.push_back(to == Overlap::Add ? old : shapes[index].density);
    }
    return {};
}

double volumeOf(const Shape& shape) {
    const double top = shape.topScale;
    const std::array shareOfBox{0.5236, 1.0, 0.7854, 0.2618 * (1 + top + top * top)};
    return shareOfBox.at(static_cast<std::size_t>(shape.type)) * shape.halfAxesMm[0] * shape.halfAxesMm[1] *
           shape.halfAxesMm[2];
}

/// What the earlier bodies add at a centre.
struct Beneath {
    double density = 0;
    double magnitude = 0;     ///< The size of the greatest term.
    double surfaceGapMm = 0;  ///< Above 0 if the centre is about this near to a surface.
};

Beneath beneath(std::span<const gpu::ConvexBody> bodies, const gpu::Neighbours& neighbours, std::size_t index) {
    Beneath sum;
    for (const std::size_t earlier : neighbours.earlierAtCenter(index)) {
        const gpu::ConvexBody& body = bodies[earlier];
        const double toleranceMm = surfaceShare * body.extentMm();
        const double surfaceMm = body.beyondSurfaceMm(bodies[index].solid.centerMm);
        const double clipsMm = body.beyondClipsMm(bodies[index].solid.centerMm);
        if (std::abs(std::max(surfaceMm, clipsMm)) < 10 * toleranceMm)
            sum.surfaceGapMm = std::max(sum.surfaceGapMm, toleranceMm);
        // In RTK a surface is inside, and a clip plane outside.
        if (surfaceMm > toleranceMm || clipsMm > -toleranceMm) continue;
        sum.density += body.solid.density;
        sum.magnitude = std::max(sum.magnitude, std::abs(body.solid.density));
    }
    return sum;
}

}  // namespace

Phantom withOverlap(Phantom phantom, Overlap overlap, const Diagnostic& advice, Notes& notes) {
    if (phantom.overlap == overlap) return phantom;
    std::vector<Shape> shapes = phantom.shapes;
    std::string clash = changeRule(shapes, overlap);
    if (!clash.empty() && overlap == Overlap::Replace) {
        // A sum has no order, so a shape may go before those that it encloses.
        shapes = phantom.shapes;
        std::ranges::stable_sort(shapes, std::greater(), volumeOf);
        clash = changeRule(shapes, overlap);
        if (clash.empty()) notes.emplace_back("the shapes are reordered, the largest first, so that none is hidden");
    }
    if (!clash.empty()) throw InputError("{} overlap in part, {}", clash, advice);
    if (shapes != phantom.shapes) {
        notes.emplace_back("the densities are restated for the file's overlap rule, and give the same phantom");
    }
    return {std::move(phantom.name), overlap, std::move(shapes), std::move(phantom.materials)};
}

Restated asReplacing(Phantom phantom) {
    Shapes shown = phantom.shapes;
    std::erase_if(shown, [](const Shape& shape) { return !shape.enabled; });
    const auto isOfFirst = [&](const Shape& shape) { return shape.material == shown.front().material; };
    const bool isExact = std::ranges::all_of(shown, isOfFirst) && changeRule(shown, Overlap::Replace).empty();

    std::vector<gpu::ConvexBody> bodies = bodiesOf(phantom.shapes);
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        if (!phantom.shapes[index].enabled) bodies[index].solid.density = 0;
    }
    const gpu::Neighbours neighbours(bodies);
    auto exact = shown.begin();
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        Shape& shape = phantom.shapes[index];
        const Beneath sum = beneath(bodies, neighbours, index);
        shape.density = isExact && shape.enabled ? exact++->density : tidy(shape.density + sum.density, sum.magnitude);
    }
    phantom.overlap = Overlap::Replace;
    return {std::move(phantom), isExact};
}

void fromRtkDensities(std::vector<Shape>& shapes, Notes& notes) {
    std::vector<gpu::ConvexBody> bodies = bodiesOf(shapes);
    const gpu::Neighbours neighbours(bodies);
    bool noted = false;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        const Beneath sum = beneath(bodies, neighbours, index);
        shapes[index].density = bodies[index].solid.density = tidy(shapes[index].density - sum.density, sum.magnitude);
        if (sum.surfaceGapMm == 0 || std::exchange(noted, true)) continue;
        notes.push_back(
            fmt::format("the centre of {:?} is on an earlier shape's surface, where rounding decides what "
                        "RTK itself adds",
                        excerpt(shapes[index].name)));
    }
}

void toRtkDensities(std::vector<Shape>& shapes, Notes& notes) {
    std::vector<gpu::ConvexBody> bodies = bodiesOf(shapes);
    const gpu::Neighbours neighbours(bodies);
    std::size_t moved = 0;
    double furthestMm = 0;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        Shape& shape = shapes[index];
        const gpu::Vec3 startMm = vectorOf(shape.centerMm);
        Beneath sum = beneath(bodies, neighbours, index);
        for (int attempt = 1; sum.surfaceGapMm > 0 && attempt <= 16; ++attempt) {
            // Each attempt goes another way, so that no surface lies along them all.
            const gpu::Vec3 way(std::cos(attempt), std::sin(attempt), std::cos(2.5 * attempt));
            shape.centerMm = asTriple(startMm + 100 * sum.surfaceGapMm * attempt * way);
            bodies[index] = gpu::ConvexBody(modelOf(shape), 0);
            sum = beneath(bodies, neighbours, index);
        }
        const double distanceMm = glm::distance(startMm, vectorOf(shape.centerMm));
        moved += distanceMm > 0 ? 1 : 0;
        furthestMm = std::max(furthestMm, distanceMm);
        shape.density = tidy(shape.density + sum.density, sum.magnitude);
    }
    if (moved == 0) return;
    notes.push_back(fmt::format("{} moved by up to {:.1g} mm, off a surface where RTK's rule would depend on rounding",
                                moved == 1 ? "one centre is" : fmt::format("{} centres are", moved), furthestMm));
}

}  // namespace phantomscope::app
