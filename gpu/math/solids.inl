// Where a ray is inside each kind of solid, in float64 and without branches on the ray. The other half of solids.h.
// It is included like cell_mean.inl, and also needs ifLess(a, b, then, otherwise).

template <class Real>
struct Triple {
    Real x, y, z;

    PS_PER_CELL Real dot(const Vec3& other) const { return x * other.x + y * other.y + z * other.z; }
    PS_PER_CELL Real dot(const Triple& other) const { return x * other.x + y * other.y + z * other.z; }
};

/// The points origin + t * step. The origin is taken from the frame's anchor.
template <class Real>
struct Ray {
    Triple<Real> origin, step;
};

/// A stretch of t, which is empty unless `leave` is the greater.
template <class Real>
struct Stretch {
    Real enter, leave;

    PS_PER_CELL void keepWithin(Real from, Real to) {
        enter = greater(enter, from);
        leave = lesser(leave, to);
    }
};

inline constexpr double endless = 1e150;

/// For a divisor. A ray along a face or an axis then meets it very far away, and needs no case of its own.
template <class Real>
PS_PER_CELL Real nonZero(Real value) {
    return ifLess(value * value, Real(1e-240), Real(1e-120), value);
}

template <class Real>
PS_PER_CELL void keepInSlab(Stretch<Real>& stretch, Real origin, Real step) {
    const Real perStep = reciprocal(nonZero(step));
    const Real toBottom = (Real(-1) - origin) * perStep;
    const Real toTop = (Real(1) - origin) * perStep;
    stretch.keepWithin(lesser(toBottom, toTop), greater(toBottom, toTop));
}

/// The wall of a cylinder or a cone, between its two ends.
template <class Real>
PS_PER_CELL void keepInTaper(Stretch<Real>& stretch, const Taper& taper, const Ray<Real>& ray) {
    const Triple<Real>& o = ray.origin;
    const Triple<Real>& d = ray.step;
    const Real radius = o.z * taper.slope + taper.middle;
    const Real widening = d.z * taper.slope;
    const Real a = d.x * d.x + d.y * d.y - widening * widening;
    const Real safeA = nonZero(a);
    const Real b = o.x * d.x + o.y * d.y - radius * widening;
    const Real c = o.x * o.x + o.y * o.y - radius * radius;
    const Real discriminant = b * b - safeA * c;
    // The form of the roots that stays exact as `a` passes through 0, for a ray parallel to the wall.
    const Real half = rootOfPositive(discriminant);
    const Real q = nonZero(ifLess(b, Real(0), half - b, Real(0) - half - b));
    const Real one = q * reciprocal(safeA);
    const Real other = c * reciprocal(q);
    const Real first = lesser(one, other);
    const Real second = ifLess(Real(0), discriminant, greater(one, other), first);
    // A ray steeper than the wall is inside beyond the roots, and the real cone is on the side where it widens.
    stretch.keepWithin(ifLess(safeA, Real(0), ifLess(widening, Real(0), Real(-endless), second), first),
                       ifLess(safeA, Real(0), ifLess(widening, Real(0), first, Real(endless)), second));
}

/// A ray's stretch in a solid is `middle` plus `near`, so that a small and distant solid keeps its length exactly.
template <class Real>
struct Hit {
    Real middle;
    Stretch<Real> near;
};

/// Only t from `start` on counts.
template <class Real>
PS_PER_CELL Hit<Real> hitOf(const Target& target, const Ray<Real>& world, double start) {
    const Solid& solid = target.solid;
    const Triple<Real> from{world.origin.x - target.centerMm.x, world.origin.y - target.centerMm.y,
                            world.origin.z - target.centerMm.z};
    const Triple<Real> far{from.dot(target.toX), from.dot(target.toY), from.dot(target.toZ)};
    const Triple<Real> d{world.step.dot(target.toX), world.step.dot(target.toY), world.step.dot(target.toZ)};
    // From the ray's nearest point to the centre, every number is small and nothing cancels.
    const Real perSquare = reciprocal(nonZero(d.dot(d)));
    const Real middle = Real(0) - far.dot(d) * perSquare;
    const Triple<Real> o{far.x + middle * d.x, far.y + middle * d.y, far.z + middle * d.z};

    Stretch<Real> stretch{Real(start) - middle, Real(endless)};
    if (solid.kind == SolidKind::Ellipsoid) {
        const Real half = rootOfPositive((Real(1) - o.dot(o)) * perSquare);
        stretch.keepWithin(Real(0) - half, half);
    } else if (solid.kind == SolidKind::Box) {
        keepInSlab(stretch, o.x, d.x);
        keepInSlab(stretch, o.y, d.y);
        keepInSlab(stretch, o.z, d.z);
    } else {
        keepInSlab(stretch, o.z, d.z);
        keepInTaper(stretch, taperOf(solid), Ray<Real>{o, d});
    }
    for (int index = solid.firstPlane; index < solid.endPlane; ++index) {
        const Vec3 normal = target.planes[index].normal * solid.halfAxesMm;
        const Real rate = nonZero(d.dot(normal));
        const Real crossing = (Real(target.planes[index].offsetMm) - o.dot(normal)) * reciprocal(rate);
        stretch.keepWithin(ifLess(rate, Real(0), crossing, Real(-endless)),
                           ifLess(rate, Real(0), Real(endless), crossing));
    }
    return {middle, stretch};
}
