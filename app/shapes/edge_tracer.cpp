#include "app/shapes/edge_tracer.h"

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <numbers>

namespace phantomscope::app {
namespace {

class EdgeTracer {
public:
    EdgeTracer(const std::function<Pair(double, double)>& pointAt, const std::function<bool(const Pair&)>& isInside)
        : pointAt_(pointAt), isInside_(isInside) {}

    std::vector<Polyline> trace() {
        if (!findMiddle()) return {};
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
        bool onEdge;  ///< Otherwise the region leaves the box there.
    };

    bool covers(const Point& point) const { return isInside_(pointAt_(point.x, point.y)); }

    bool findMiddle() {
        // The finer search is for needles and small clipped remains.
        for (const int side : {15, 151}) {
            Point sum(0);
            int hits = 0;
            for (int index = 0; index < side * side; ++index) {
                const Point point = (Point(index % side, index / side) + 0.5) / static_cast<double>(side);
                if (!covers(point)) continue;
                middle_ = point;
                sum += point;
                ++hits;
            }
            if (hits == 0) continue;
            if (covers(sum / static_cast<double>(hits))) middle_ = sum / static_cast<double>(hits);
            return true;
        }
        return false;
    }

    Spoke spokeAt(double angle) const {
        const Point direction(std::cos(angle), std::sin(angle));
        const Point room = (glm::step(0.0, direction) - middle_) / direction;
        double inside = 0;
        double outside = std::fmin(std::abs(room.x), std::abs(room.y));
        if (covers(middle_ + outside * direction)) return {angle, middle_ + outside * direction, false};
        for (int step = 0; step < 20; ++step) {
            const double half = (inside + outside) / 2;
            (covers(middle_ + half * direction) ? inside : outside) = half;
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
            pieces_.back().push_back(pointAt_(spoke.end.x, spoke.end.y));
        } else if (!pieces_.back().empty()) {
            pieces_.emplace_back();
        }
    }

    const std::function<Pair(double, double)>& pointAt_;
    const std::function<bool(const Pair&)>& isInside_;
    Point middle_{};
    std::vector<Polyline> pieces_{1};
};

}  // namespace

std::vector<Polyline> traceEdge(const std::function<Pair(double, double)>& pointAt,
                                const std::function<bool(const Pair&)>& isInside) {
    return EdgeTracer(pointAt, isInside).trace();
}

}  // namespace phantomscope::app
