// The surfaces that bound each kind of solid, as seen from one point of its scaled frame. Included after solids.inl.
//
// Each is where some function of the point is 0. `height` is that function, which is positive outside, and along(v) is
// its gradient times v. The gradient's sign is left open, and its length is about 1 or less.

/// The nearer of the two faces across an axis.
template <class Real, int axis>
struct SlabFace {
    static constexpr bool curved = false;

    PS_PER_CELL explicit SlabFace(const Triple<Real>& point) : height(magnitude(along(point)) - 1.0F) {}

    static PS_PER_CELL Real along(const Triple<Real>& v) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
    static PS_PER_CELL Triple<Real> gradient() {
        return {Real(axis == 0 ? 1 : 0), Real(axis == 1 ? 1 : 0), Real(axis == 2 ? 1 : 0)};
    }

    Real height;
};

/// A clip plane, or a surface whose second derivatives along the axes are 1, 1 and bendAlongZ.
template <class Real, bool isCurved>
struct TurnedFace {
    static constexpr bool curved = isCurved;

    PS_PER_CELL Real along(const Triple<Real>& v) const { return normal.dot(v); }
    PS_PER_CELL Triple<Real> gradient() const { return normal; }

    Real height;
    Triple<Real> normal;
};

PS_PER_CELL float bendAlongZ(const Body<float>& body) {
    switch (body.kind) {
        case SolidKind::Ellipsoid:
            return 1;
        case SolidKind::Box:
        case SolidKind::Cylinder:
        case SolidKind::Cone:
            break;
    }
    return -body.slope * body.slope;
}

/// Passes `visit` each face of the solid. `planes` is the model's whole list.
template <class Real, class Visit>
PS_PER_CELL void forEachFace(const Body<float>& body, const ClipPlane<float>* planes, const Triple<Real>& point,
                             Visit& visit) {
    switch (body.kind) {
        case SolidKind::Ellipsoid:
            visit(TurnedFace<Real, true>{point.dot(point) * 0.5F - 0.5F, point});
            break;
        case SolidKind::Box:
            visit(SlabFace<Real, 0>(point));
            visit(SlabFace<Real, 1>(point));
            visit(SlabFace<Real, 2>(point));
            break;
        case SolidKind::Cylinder:
        case SolidKind::Cone: {
            const Real radius = point.z * body.slope + body.middle;
            visit(TurnedFace<Real, true>{(point.x * point.x + point.y * point.y - radius * radius) * 0.5F,
                                         {point.x, point.y, radius * -body.slope}});
            visit(SlabFace<Real, 2>(point));
            break;
        }
    }
    for (int index = body.firstPlane; index < body.endPlane; ++index) {
        const ClipPlane<float> plane = planes[index];
        const float x = plane.x * body.halfX;
        const float y = plane.y * body.halfY;
        const float z = plane.z * body.halfZ;
        const float perSize = 1 / (std::fabs(x) + std::fabs(y) + std::fabs(z));
        const Triple<Real> normal{Real(x * perSize), Real(y * perSize), Real(z * perSize)};
        visit(TurnedFace<Real, false>{point.dot(normal) - plane.offsetMm * perSize, normal});
    }
}
