#include "app/queries/outline.h"

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <numbers>

#include "app/queries/ray_probe.h"
#include "app/scene/scan_geometry.h"

namespace phantomscope::app {
namespace {

/// Finds any convex shape's edge on the detector by asking rays. Points run from 0 to 1 over the shadow's box.
class EdgeTracer {
public:
    explicit EdgeTracer(const RayProbe& probe) : probe_(probe) {}

    std::vector<Polyline> trace() {
        if (probe_.box().empty() || !findMiddle()) return {};
        constexpr int spokes = 48;
        Spoke last = spokeAt(0);
        keep(last);
        for (int index = 1; index <= spokes; ++index) {
            const Spoke next = spokeAt(2 * std::numbers::pi * index / spokes);
            refine(last, next, 10);
            last = next;
        }
        std::erase_if(pieces_, [](const Polyline& piece) { return piece.size() < 2; });
        return pieces_;
    }

private:
    using Point = glm::dvec2;

    struct Spoke {
        double angle;
        Point end;
        bool onEdge;  ///< Otherwise the shadow runs off the detector there.
    };

    bool shades(const Point& point) const { return probe_.shades(probe_.pointInBox(point.x, point.y)); }

    bool findMiddle() {
        // The finer search is for needles and small clipped remains.
        for (const int side : {15, 151}) {
            Point sum(0);
            int hits = 0;
            for (int index = 0; index < side * side; ++index) {
                const Point point = (Point(index % side, index / side) + 0.5) / static_cast<double>(side);
                if (!shades(point)) continue;
                middle_ = point;
                sum += point;
                ++hits;
            }
            if (hits == 0) continue;
            if (shades(sum / static_cast<double>(hits))) middle_ = sum / static_cast<double>(hits);
            return true;
        }
        return false;
    }

    Spoke spokeAt(double angle) const {
        const Point direction(std::cos(angle), std::sin(angle));
        const Point room = (glm::step(0.0, direction) - middle_) / direction;
        double inside = 0;
        double outside = std::fmin(std::abs(room.x), std::abs(room.y));
        if (shades(middle_ + outside * direction)) return {angle, middle_ + outside * direction, false};
        for (int step = 0; step < 20; ++step) {
            const double half = (inside + outside) / 2;
            (shades(middle_ + half * direction) ? inside : outside) = half;
        }
        return {angle, middle_ + inside * direction, true};
    }

    /// Adds spokes until the line between two follows the edge, which sharpens corners.
    void refine(const Spoke& from, const Spoke& to, int depth) {
        const Spoke between = spokeAt((from.angle + to.angle) / 2);
        const Point chord = to.end - from.end;
        const Point bend = between.end - from.end;
        const bool straight = std::abs(chord.x * bend.y - chord.y * bend.x) <= 1e-4 * glm::length(chord);
        if (depth == 0 || (straight && from.onEdge == to.onEdge && from.onEdge == between.onEdge)) {
            keep(to);
            return;
        }
        refine(from, between, depth - 1);
        refine(between, to, depth - 1);
    }

    void keep(const Spoke& spoke) {
        if (spoke.onEdge) {
            pieces_.back().push_back(probe_.pointInBox(spoke.end.x, spoke.end.y));
        } else if (!pieces_.back().empty()) {
            pieces_.emplace_back();
        }
    }

    const RayProbe& probe_;
    Point middle_{};
    std::vector<Polyline> pieces_{1};
};

/// In closed form, for a whole ellipsoid in a cone beam on a flat detector. It also reaches beyond the detector.
std::vector<Polyline> ellipseOf(const gpu::Solid& solid, const gpu::Pose& pose) {
    // Enough that the chords stay within a hundredth of a cell of a shadow that fills the default detector.
    constexpr int segments = 512;

    // In the unit ball's frame, the rays that graze the solid touch it along a circle.
    const gpu::Vec3 source = ((pose.sourceMm - solid.centerMm) * solid.axes) / solid.halfAxesMm;
    const double distanceSquared = glm::dot(source, source);
    if (distanceSquared <= 1) return {};
    const gpu::Vec3 toward = glm::normalize(source);
    const gpu::Vec3 first =
        glm::normalize(glm::cross(toward, std::abs(toward.x) < 0.5 ? gpu::Vec3(1, 0, 0) : gpu::Vec3(0, 1, 0)));
    const gpu::Vec3 second = glm::cross(toward, first);
    const double radius = std::sqrt(1 - 1 / distanceSquared);

    const gpu::Vec3 middle = pose.detectorCenterMm - pose.sourceMm;
    const gpu::Vec3 normal = glm::cross(pose.right, pose.up);
    std::vector<Polyline> pieces(1);
    for (int step = 0; step <= segments; ++step) {
        const double angle = 2 * std::numbers::pi * step / segments;
        const gpu::Vec3 touch =
            source / distanceSquared + radius * (std::cos(angle) * first + std::sin(angle) * second);
        const gpu::Vec3 ray = solid.centerMm + solid.axes * (touch * solid.halfAxesMm) - pose.sourceMm;
        const double stretch = glm::dot(middle, normal) / glm::dot(ray, normal);
        if (stretch > 0 && std::isfinite(stretch)) {
            const gpu::Vec3 hit = stretch * ray - middle;
            pieces.back().push_back({glm::dot(hit, pose.right), glm::dot(hit, pose.up)});
        } else if (!pieces.back().empty()) {
            pieces.emplace_back();
        }
    }
    if (pieces.back().empty()) pieces.pop_back();
    return pieces;
}

}  // namespace

std::vector<Polyline> outlineOf(Shape shape, const gpu::Pose& pose, const gpu::Detector& detector) {
    if (shape.type == ShapeType::Ellipsoid && shape.clipPlanes.empty() && detector.beam == Beam::Cone &&
        detector.curveRadiusMm == 0) {
        return ellipseOf(solidOf(shape), pose);
    }
    shape.enabled = true;
    const gpu::Model model = modelOf({.shapes = {std::move(shape)}});
    const RayProbe probe(model, 0, pose, detector);
    return EdgeTracer(probe).trace();
}

}  // namespace phantomscope::app
