#include "app/shapes/mesh.h"

#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"

#include <map>
#include <set>

namespace phantomscope::app {
namespace {

constexpr int meshSides = 96;

/// A convex body in the shape's own axes, whose faces are convex.
struct Polyhedron {
    std::vector<gpu::Vec3> points;
    std::vector<std::vector<int>> faces;
};

/// Joins rings, each given by its radius and its height, from the bottom up. A ring of no radius is one point.
Polyhedron stackedRings(const std::vector<Pair>& rings, int sides, double firstDeg) {
    Polyhedron body;
    std::vector<int> below;
    for (const auto& [radius, z] : rings) {
        std::vector<int> ring;
        for (int side = 0; side < sides; ++side) {
            if (radius > 0 || side == 0)
                body.points.push_back(rotationOf({0, 0, firstDeg + 360.0 * side / sides}) * gpu::Vec3(radius, 0, z));
            ring.push_back(static_cast<int>(body.points.size()) - 1);
        }
        if (below.empty() && radius > 0) body.faces.emplace_back(ring.rbegin(), ring.rend());
        for (int side = 0; side < sides && !below.empty(); ++side) {
            std::vector<int>& face = body.faces.emplace_back(
                std::vector{below[side], below[(side + 1) % sides], ring[(side + 1) % sides], ring[side]});
            face.erase(std::ranges::unique(face).begin(), face.end());
        }
        below = std::move(ring);
    }
    if (rings.back()[0] > 0) body.faces.push_back(below);
    return body;
}

Polyhedron unitBodyOf(const Shape& shape) {
    if (shape.type == ShapeType::Box) return stackedRings({{std::sqrt(2.0), -1}, {std::sqrt(2.0), 1}}, 4, 45);
    if (shape.type != ShapeType::Ellipsoid)
        return stackedRings({{1, -1}, {traitsOf(shape.type).tapers ? shape.topScale : 1, 1}}, meshSides, 0);
    std::vector<Pair> rings;
    for (int ring = 0; ring <= meshSides / 2; ++ring) {
        const gpu::Vec3 spoke = rotationOf({0, 0, 360.0 * ring / meshSides})[0];
        rings.push_back({spoke.y, -spoke.x});
    }
    return stackedRings(rings, meshSides, 0);
}

/// Cuts off what lies beyond the plane, and closes the cut with one face.
void clip(Polyhedron& body, const gpu::Vec3& normal, double offset, double slack) {
    std::vector<double> beyond;
    for (const gpu::Vec3& point : body.points) {
        const double distance = glm::dot(point, normal) - offset;
        beyond.push_back(std::abs(distance) < slack ? 0 : distance);
    }
    std::map<std::pair<int, int>, int> crossings;
    std::vector<std::vector<int>> kept;
    for (const std::vector<int>& face : body.faces) {
        if (std::ranges::none_of(face, [&](int point) { return beyond[point] < 0; })) continue;
        std::vector<int>& left = kept.emplace_back();
        for (std::size_t corner = 0; corner < face.size(); ++corner) {
            const int from = face[corner], to = face[(corner + 1) % face.size()];
            if (beyond[from] <= 0) left.push_back(from);
            if (beyond[from] * beyond[to] >= 0) continue;
            const auto [crossing, isNew] =
                crossings.try_emplace(std::minmax(from, to), static_cast<int>(body.points.size()));
            if (isNew)
                body.points.push_back(
                    glm::mix(body.points[from], body.points[to], beyond[from] / (beyond[from] - beyond[to])));
            left.push_back(crossing->second);
        }
    }
    // The cut's edges are those that only one face has. The new face runs along each the other way.
    std::set<std::pair<int, int>> open;
    for (const std::vector<int>& face : kept) {
        for (std::size_t corner = 0; corner < face.size(); ++corner) {
            const int from = face[corner], to = face[(corner + 1) % face.size()];
            if (open.erase({from, to}) == 0) open.emplace(to, from);
        }
    }
    while (!open.empty()) {
        std::vector<int>& cap = kept.emplace_back();
        for (auto edge = open.begin(); edge != open.end() && (cap.empty() || edge->first != cap.front());) {
            const auto [from, to] = *edge;
            cap.push_back(from);
            open.erase(edge);
            edge = to == cap.front() ? open.end() : open.lower_bound({to, 0});
        }
    }
    body.faces = std::move(kept);
}

}  // namespace

Mesh meshOf(const Shape& shape) {
    Polyhedron body = unitBodyOf(shape);
    for (gpu::Vec3& point : body.points) point *= vectorOf(shape.halfAxesMm);
    for (const ClipPlane& plane : shape.clipPlanes) {
        // A cut that grazes a corner goes through it, since float32 could not tell the two apart.
        const double slackMm = 1e-4 * glm::length(normalOf(plane) * vectorOf(shape.halfAxesMm));
        clip(body, normalOf(plane), plane[3], slackMm);
    }
    Mesh mesh{std::move(body.points)};
    for (const std::vector<int>& face : body.faces) {
        // A fan from the middle has no slivers, even where corners lie in a line.
        gpu::Vec3 middle(0);
        for (const int point : face) middle += mesh.pointsMm[point] / static_cast<double>(face.size());
        const bool isSmall = face.size() <= 4;
        const int hub = isSmall ? face.front() : static_cast<int>(mesh.pointsMm.size());
        if (!isSmall) mesh.pointsMm.push_back(middle);
        for (std::size_t corner = isSmall ? 1 : 0; corner + (isSmall ? 1 : 0) < face.size(); ++corner)
            mesh.triangles.push_back({hub, face[corner], face[(corner + 1) % face.size()]});
    }
    const gpu::Mat3 rotation = rotationOf(shape.rotationDeg);
    for (gpu::Vec3& point : mesh.pointsMm) point = vectorOf(shape.centerMm) + rotation * point;
    return mesh;
}

}  // namespace phantomscope::app
