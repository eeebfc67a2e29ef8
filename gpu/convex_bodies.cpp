#include "gpu/convex_bodies.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>
#include <limits>
#include <numeric>

#include "gpu/math/solids.h"

namespace phantomscope::gpu {
namespace {

/// The body lies behind the plane that has this normal and is `distanceMm` short of a point.
struct Cut {
    double distanceMm = -std::numeric_limits<double>::infinity();
    Vec3 normal{};
};

Cut deeper(const Cut& one, const Cut& other) {
    return one.distanceMm > other.distanceMm ? one : other;
}

/// 1 for each of the solid's own axes along which its surface curves, and 0 for each that ends in two flat faces.
Vec3 curvedAxesOf(SolidKind kind) {
    switch (kind) {
        case SolidKind::Ellipsoid:
            return {1, 1, 1};
        case SolidKind::Box:
            return {0, 0, 0};
        case SolidKind::Cylinder:
        case SolidKind::Cone:
            break;
    }
    return {1, 1, 0};
}

bool hasCurvedSurface(const Solid& solid) {
    return curvedAxesOf(solid.kind) != Vec3(0);
}

Cut curvedCut(const Solid& solid, const Vec3& pointMm) {
    if (!hasCurvedSurface(solid)) return {};
    const Vec3 q = ((pointMm - solid.centerMm) * solid.axes) / solid.halfAxesMm;
    const Taper taper = taperOf(solid);
    const Vec3 radial = q * curvedAxesOf(solid.kind);
    const double radius = glm::length(radial);
    const Vec3 outward = radius > 0 ? radial / radius : Vec3(1, 0, 0);
    const Vec3 gradient = solid.axes * ((outward - Vec3(0, 0, taper.slope)) / solid.halfAxesMm);
    const double steepness = glm::length(gradient);
    return {(radius - taper.middle - taper.slope * q.z) / steepness, gradient / steepness};
}

Cut flatCut(std::span<const Plane> faces, const Vec3& pointMm) {
    Cut cut;
    for (const Plane& face : faces) {
        cut = deeper(cut, {glm::dot(face.normal, pointMm) - face.offsetMm, face.normal});
    }
    return cut;
}

Cut cutOf(const ConvexBody& body, const Vec3& pointMm) {
    return deeper(curvedCut(body.solid, pointMm), flatCut(body.faces, pointMm));
}

/// The point of the scaled frame at which the dot product with `gain` is greatest.
Vec3 furthestScaled(const Solid& solid, const Vec3& gain) {
    switch (solid.kind) {
        case SolidKind::Ellipsoid:
            return glm::normalize(gain);
        case SolidKind::Box:
            return glm::sign(gain);
        case SolidKind::Cylinder:
        case SolidKind::Cone:
            break;
    }
    const Taper taper = taperOf(solid);
    const double across = std::hypot(gain.x, gain.y);
    const double end = gain.z + taper.slope * across > 0 ? 1 : -1;
    const double stretch = across > 0 ? (taper.middle + taper.slope * end) / across : 0;
    return {gain.x * stretch, gain.y * stretch, end};
}

/// The point of the unclipped solid that lies furthest in a direction.
Vec3 furthest(const Solid& solid, const Vec3& direction) {
    const Vec3 gain = (direction * solid.axes) * solid.halfAxesMm;
    return solid.centerMm + solid.axes * (furthestScaled(solid, gain) * solid.halfAxesMm);
}

/// Overlaps thinner than this count as touching.
double marginMm(const ConvexBody& one, const ConvexBody& other) {
    const Vec3 half = glm::min(one.solid.halfAxesMm, other.solid.halfAxesMm);
    return 1e-8 * std::min({half.x, half.y, half.z}) + 1e-12 * (one.extentMm() + other.extentMm());
}

/// Whether the body shares a volume with the convex set that `cutAt` bounds. This is the ellipsoid method: an
/// ellipsoid that holds all common points is halved through its centre until that is one of them, or none can be left.
template <class CutAt>
bool meets(const ConvexBody& body, double margin, CutAt cutAt) {
    Vec3 center = body.solid.centerMm;
    Mat3 axes = body.solid.axes;
    for (int axis = 0; axis < 3; ++axis) axes[axis] *= std::sqrt(3.0) * body.solid.halfAxesMm[axis];
    for (int step = 0; step < 2000; ++step) {
        const Cut cut = deeper(cutOf(body, center), cutAt(center));
        if (cut.distanceMm < -margin) return true;
        const double reachMm = glm::length(cut.normal * axes);
        if (cut.distanceMm + 2 * margin >= reachMm) return false;
        const Vec3 along = (cut.normal * axes) / reachMm;
        center -= axes * along / 4.0;
        axes = (axes - glm::outerProduct(axes * along, along) * (1 - std::sqrt(0.5))) * (3 / std::sqrt(8.0));
    }
    return true;
}

/// How far the solid, without its clip planes, reaches beyond a plane.
double reachBeyondMm(const Solid& solid, const Plane& plane) {
    return glm::dot(plane.normal, furthest(solid, plane.normal)) - plane.offsetMm;
}

/// Whether one of the body's flat faces has all of the other solid outside it.
bool hasSeparatingFace(const ConvexBody& body, const Solid& other, double margin) {
    return std::ranges::any_of(body.faces, [&](const Plane& face) {
        return reachBeyondMm(other, {-face.normal, -face.offsetMm}) <= margin;
    });
}

/// An upper bound on how much the matrix lengthens any vector. It is exact where the rows are perpendicular.
double stretchBound(const Mat3& matrix) {
    const Mat3 square = matrix * glm::transpose(matrix);
    const Mat3 fourth = square * square;
    const Vec3 sums = glm::abs(fourth[0]) + glm::abs(fourth[1]) + glm::abs(fourth[2]);
    return std::sqrt(std::sqrt(std::max({sums.x, sums.y, sums.z})));
}

/// A quick test that `inner` lies within the curved surface of `outer`. It decides every round rod in a round body and
/// every ball in a ball, but may say no to others that do.
bool isClearOfCurve(const Solid& outer, const Solid& inner, double margin) {
    const Vec3 radial = curvedAxesOf(outer.kind);
    const Taper taper = taperOf(outer);
    const auto scaled = [&](const Vec3& vectorMm) { return (vectorMm * outer.axes) / outer.halfAxesMm; };
    const Mat3 axes(scaled(inner.axes[0] * inner.halfAxesMm.x), scaled(inner.axes[1] * inner.halfAxesMm.y),
                    scaled(inner.axes[2] * inner.halfAxesMm.z));
    // The inner solid is the convex hull of one ball, two discs or eight points.
    const Vec3 round = curvedAxesOf(inner.kind);
    const Mat3 piece(axes[0] * round.x, axes[1] * round.y, axes[2] * round.z);
    const double pieceReach = stretchBound({piece[0] * radial, piece[1] * radial, piece[2] * radial}) +
                              std::abs(taper.slope) * glm::length(Vec3(0, 0, 1) * piece);
    const Vec3 center = scaled(inner.centerMm - outer.centerMm);
    const double slack = margin / glm::length(outer.halfAxesMm);
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 side = (Vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0) * (1.0 - round);
        const Vec3 place = center + axes * side;
        const double reach = pieceReach * (taperOf(inner).middle + taperOf(inner).slope * side.z);
        if (glm::length(place * radial) + reach > taper.middle + taper.slope * place.z + slack) return false;
    }
    return true;
}

/// Climbs from 26 directions to the points of `inner` that lie furthest out through the curved surface of `outer`.
bool piercesCurve(const Solid& outer, const Solid& inner, double margin) {
    if (!hasCurvedSurface(outer) || isClearOfCurve(outer, inner, margin)) return false;
    for (int start = 0; start < 27; ++start) {
        const glm::ivec3 corner(start % 3 - 1, start / 3 % 3 - 1, start / 9 - 1);
        if (corner == glm::ivec3(0)) continue;
        Cut cut{0, outer.axes * (Vec3(corner) / outer.halfAxesMm)};
        for (int step = 0; step < 200; ++step) {
            const Cut next = curvedCut(outer, furthest(inner, cut.normal));
            if (next.distanceMm > margin) return true;
            if (glm::length(next.normal - cut.normal) < 1e-6) break;
            cut = next;
        }
    }
    return false;
}

}  // namespace

ConvexBody::ConvexBody(const Model& model, std::size_t index) : solid(model.solids[index]) {
    const auto addFace = [&](const Vec3& local, double offsetMm) {
        const Vec3 normal = solid.axes * local;
        faces.push_back({normal, offsetMm + glm::dot(normal, solid.centerMm)});
    };
    for (int axis = 0; axis < 3; ++axis) {
        if (curvedAxesOf(solid.kind)[axis] != 0) continue;
        for (const double side : {-1.0, 1.0}) addFace(Mat3(side)[axis], solid.halfAxesMm[axis]);
    }
    ownFaces = faces.size();
    for (int plane = solid.firstPlane; plane < solid.endPlane; ++plane) {
        addFace(model.planes[plane].normal, model.planes[plane].offsetMm);
    }
}

double ConvexBody::extentMm() const {
    return glm::length(solid.centerMm) + glm::length(solid.halfAxesMm);
}

double ConvexBody::beyondSurfaceMm(const Vec3& pointMm) const {
    return deeper(curvedCut(solid, pointMm), flatCut(std::span(faces).first(ownFaces), pointMm)).distanceMm;
}

double ConvexBody::beyondClipsMm(const Vec3& pointMm) const {
    return flatCut(std::span(faces).subspan(ownFaces), pointMm).distanceMm;
}

bool shareVolume(const ConvexBody& one, const ConvexBody& other) {
    const double margin = marginMm(one, other);
    if (hasSeparatingFace(one, other.solid, margin) || hasSeparatingFace(other, one.solid, margin)) return false;
    return meets(one, margin, [&](const Vec3& pointMm) { return cutOf(other, pointMm); });
}

bool encloses(const ConvexBody& outer, const ConvexBody& inner) {
    const double margin = marginMm(outer, inner);
    const auto piercesFace = [&](const Plane& face) {
        return reachBeyondMm(inner.solid, face) > margin && meets(inner, margin, [&](const Vec3& pointMm) {
                   return Cut{face.offsetMm - glm::dot(face.normal, pointMm), -face.normal};
               });
    };
    return std::ranges::none_of(outer.faces, piercesFace) && !piercesCurve(outer.solid, inner.solid, margin);
}

Neighbours::Neighbours(std::span<const ConvexBody> bodies) : order_(bodies.size()), bounds_(bodies.size()) {
    for (const ConvexBody& body : bodies) {
        Vec3 reach(1e-6 * body.extentMm());
        for (int axis = 0; axis < 3; ++axis) reach[axis] += reachAlong(body.solid, Mat3(1)[axis]);
        boxes_.push_back({body.solid.centerMm - reach, body.solid.centerMm + reach});
    }
    std::iota(order_.begin(), order_.end(), 0);
    build(0, order_.size());
}

void Neighbours::build(std::size_t first, std::size_t end) {
    if (first == end) return;
    const std::span range = std::span(order_).subspan(first, end - first);
    const auto centerOf = [&](std::size_t body) { return (boxes_[body].low + boxes_[body].high) / 2.0; };
    Box all = boxes_[range.front()];
    Box centers{centerOf(range.front()), centerOf(range.front())};
    for (const std::size_t body : range) {
        all = {glm::min(all.low, boxes_[body].low), glm::max(all.high, boxes_[body].high)};
        centers = {glm::min(centers.low, centerOf(body)), glm::max(centers.high, centerOf(body))};
    }
    const Vec3 spread = centers.high - centers.low;
    const int axis = spread.x > std::max(spread.y, spread.z) ? 0 : spread.y > spread.z ? 1 : 2;
    std::nth_element(range.begin(), range.begin() + std::ssize(range) / 2, range.end(),
                     [&](std::size_t one, std::size_t other) { return centerOf(one)[axis] < centerOf(other)[axis]; });
    const std::size_t middle = (first + end) / 2;
    bounds_[middle] = all;
    build(first, middle);
    build(middle + 1, end);
}

std::vector<std::size_t> Neighbours::find(const Box& box, std::size_t before) const {
    const auto touches = [&](const Box& other) {
        return glm::all(glm::lessThanEqual(box.low, other.high)) && glm::all(glm::lessThanEqual(other.low, box.high));
    };
    std::vector<std::size_t> found;
    std::vector<std::pair<std::size_t, std::size_t>> ranges{{0, order_.size()}};
    while (!ranges.empty()) {
        const auto [first, end] = ranges.back();
        ranges.pop_back();
        const std::size_t middle = (first + end) / 2;
        if (first == end || !touches(bounds_[middle])) continue;
        if (order_[middle] < before && touches(boxes_[order_[middle]])) found.push_back(order_[middle]);
        ranges.emplace_back(first, middle);
        ranges.emplace_back(middle + 1, end);
    }
    std::ranges::sort(found, std::greater());
    return found;
}

std::vector<std::size_t> Neighbours::earlierNear(std::size_t body) const {
    return find(boxes_[body], body);
}

std::vector<std::size_t> Neighbours::earlierAtCenter(std::size_t body) const {
    const Vec3 center = (boxes_[body].low + boxes_[body].high) / 2.0;
    return find({center, center}, body);
}

}  // namespace phantomscope::gpu
