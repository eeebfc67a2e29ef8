// Solids as convex bodies in the world: how they lie to a point, and to each other.
#pragma once

#include <span>
#include <vector>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

struct ConvexBody {
    ConvexBody(const Model& model, std::size_t index);

    /// The length that rounding errors in its place and size are proportional to.
    double extentMm() const;
    /// Distances outward, which are exact only near 0: from the solid's own surface, and from its clip planes.
    double beyondSurfaceMm(const Vec3& pointMm) const;
    double beyondClipsMm(const Vec3& pointMm) const;

    Solid solid;
    std::vector<Plane> faces;  ///< In the world: the solid's own flat faces, and then its clip planes.
    std::size_t ownFaces = 0;
};

/// Whether they share a volume. Bodies that only touch do not.
bool shareVolume(const ConvexBody& one, const ConvexBody& other);
/// Against a curved surface the inner body is taken without its clip planes, so a "no" may be too careful.
bool encloses(const ConvexBody& outer, const ConvexBody& inner);

/// A tree of bounding boxes, so that a foam costs n log n and not n².
class Neighbours {
public:
    explicit Neighbours(std::span<const ConvexBody> bodies);

    /// The bodies before this one in the list whose boxes meet its box, or its centre. The last comes first.
    std::vector<std::size_t> earlierNear(std::size_t body) const;
    std::vector<std::size_t> earlierAtCenter(std::size_t body) const;
    /// All the bodies whose boxes hold the point.
    std::vector<std::size_t> at(const Vec3& pointMm) const { return find({pointMm, pointMm}, boxes_.size()); }

private:
    struct Box {
        Vec3 low, high;
    };

    void build(std::size_t first, std::size_t end);
    std::vector<std::size_t> find(const Box& box, std::size_t before) const;

    std::vector<Box> boxes_;
    /// The middle of a range of `order_` is the root of that range, and `bounds_` there covers all of it.
    std::vector<std::size_t> order_;
    std::vector<Box> bounds_;
};

}  // namespace phantomscope::gpu
