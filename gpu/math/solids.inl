// Where a ray is inside each kind of solid, without branches on the ray. The other half of solids.h.
// It is included like cell_mean.inl, and also needs ifLess(a, b, then, otherwise) and magnitude.
// `Real` is float32, as one number or a vector, or else float64.

template <class Real>
using ScalarOf = std::conditional_t<std::is_same_v<Real, double>, double, float>;

template <class Real>
inline constexpr auto endless = static_cast<ScalarOf<Real>>(std::is_same_v<Real, double> ? 1e150 : 1e30);

template <class Real>
struct Triple {
    Real x, y, z;

    PS_PER_CELL Real dot(const Triple& other) const { return x * other.x + y * other.y + z * other.z; }
};

/// Keeps a divisor away from 0. A ray along a face or an axis then meets it very far away, and needs no case of its
/// own.
template <class Real>
PS_PER_CELL Real nonZero(Real value) {
    const Real tiny(static_cast<ScalarOf<Real>>(std::is_same_v<Real, double> ? 1e-120 : 1e-18));
    return ifLess(magnitude(value), tiny, tiny, value);
}

/// The points origin + t * step, in a solid's scaled frame. The origin is the ray's nearest point to the centre, so
/// every number is small and nothing cancels.
template <class Real>
struct CenteredRay {
    PS_PER_CELL CenteredRay(const Triple<Real>& from, const Triple<Real>& along)
        : step(along),
          perSquare(reciprocal(nonZero(along.dot(along)))),
          middle(Real(0) - from.dot(along) * perSquare),
          origin{from.x + middle * along.x, from.y + middle * along.y, from.z + middle * along.z} {}

    Triple<Real> step;
    Real perSquare;  ///< One over the squared length of the step.
    Real middle;     ///< The origin lies this many steps past `from`.
    Triple<Real> origin;
};

/// An interval of t, which is empty unless `leave` is the greater. It lies in the solid with every surface moved
/// outward by at least `growth`, in the scaled frame. A growth from -1 to 0 moves them inward.
template <class Real>
struct Interval {
    Real growth, enter, leave;

    PS_PER_CELL Real length() const { return greater(leave - enter, Real(0)); }

    PS_PER_CELL void keepWithin(Real from, Real to) {
        enter = greater(enter, from);
        leave = lesser(leave, to);
    }
};

template <class Real, int count>
PS_PER_CELL void keepInBall(Interval<Real> (&intervals)[count], const CenteredRay<Real>& ray) {
    const Real room = Real(1) - ray.origin.dot(ray.origin);
    for (Interval<Real>& interval : intervals) {
        const Real half = rootOfPositive((room + interval.growth * (interval.growth + Real(2))) * ray.perSquare);
        interval.keepWithin(Real(0) - half, half);
    }
}

template <class Real, int count>
PS_PER_CELL void keepInSlab(Interval<Real> (&intervals)[count], Real origin, Real step) {
    const Real perStep = reciprocal(nonZero(step));
    for (Interval<Real>& interval : intervals) {
        const Real toBottom = (Real(-1) - origin - interval.growth) * perStep;
        const Real toTop = (Real(1) - origin + interval.growth) * perStep;
        interval.keepWithin(lesser(toBottom, toTop), greater(toBottom, toTop));
    }
}

/// Narrows each interval to the inside of the wall of a cylinder or a cone.
template <class Real, int count>
PS_PER_CELL void keepInTaper(Interval<Real> (&intervals)[count], const Body<ScalarOf<Real>>& body,
                             const CenteredRay<Real>& ray) {
    const Triple<Real>& o = ray.origin;
    const Triple<Real>& d = ray.step;
    const Real widening = d.z * body.slope;
    const Real a = nonZero(d.x * d.x + d.y * d.y - widening * widening);
    const Real perA = reciprocal(a);
    const Real acrossWall = magnitude(a) * ray.perSquare;
    const Real moment = o.x * d.y - o.y * d.x;
    const Real far(endless<Real>);
    for (Interval<Real>& interval : intervals) {
        const Real radius = o.z * body.slope + body.middle + interval.growth * (1 - body.slope);
        const Real b = o.x * d.x + o.y * d.y - radius * widening;
        const Real c = o.x * o.x + o.y * o.y - radius * radius;
        // b² - ac cancels near the tip, and its cross-product form on a ray that runs almost along the wall.
        const Real x = radius * d.x - widening * o.x;
        const Real y = radius * d.y - widening * o.y;
        const Real discriminant = ifLess(acrossWall, Real(0x1p-7F), b * b - a * c, x * x + y * y - moment * moment);
        // The form of the roots that stays exact as `a` passes through 0, for a ray parallel to the wall.
        const Real half = rootOfPositive(discriminant);
        const Real q = nonZero(ifLess(b, Real(0), half - b, Real(0) - half - b));
        const Real one = q * perA;
        const Real other = c * reciprocal(q);
        const Real first = lesser(one, other);
        const Real second = ifLess(Real(0), discriminant, greater(one, other), first);
        // A ray steeper than the wall is inside beyond the roots, and the real cone is on the side where it widens.
        interval.keepWithin(ifLess(a, Real(0), ifLess(widening, Real(0), Real(0) - far, second), first),
                            ifLess(a, Real(0), ifLess(widening, Real(0), first, far), second));
    }
}

template <class Real, int count>
PS_PER_CELL void keepBehind(Interval<Real> (&intervals)[count], const ClipPlane<ScalarOf<Real>>& plane,
                            const Body<ScalarOf<Real>>& body, const CenteredRay<Real>& ray) {
    const auto x = plane.x * body.halfX;
    const auto y = plane.y * body.halfY;
    const auto z = plane.z * body.halfZ;
    const Triple<Real> normal{Real(x), Real(y), Real(z)};
    const Real size(std::fabs(x) + std::fabs(y) + std::fabs(z));
    const Real perRate = reciprocal(nonZero(ray.step.dot(normal)));
    const Real room = Real(plane.offsetMm) - ray.origin.dot(normal);
    const Real far(endless<Real>);
    for (Interval<Real>& interval : intervals) {
        const Real crossing = (room + interval.growth * size) * perRate;
        interval.keepWithin(ifLess(perRate, Real(0), crossing, Real(0) - far), ifLess(perRate, Real(0), far, crossing));
    }
}

/// Narrows each interval to where the ray is inside the solid. `planes` is the model's whole list.
template <class Real, int count, class PlaneType>
PS_PER_CELL void keepInside(Interval<Real> (&intervals)[count], const Body<ScalarOf<Real>>& body,
                            const PlaneType* planes, const CenteredRay<Real>& ray) {
    switch (body.kind) {
        case SolidKind::Ellipsoid:
            keepInBall(intervals, ray);
            break;
        case SolidKind::Box:
            keepInSlab(intervals, ray.origin.z, ray.step.z);
            keepInSlab(intervals, ray.origin.x, ray.step.x);
            keepInSlab(intervals, ray.origin.y, ray.step.y);
            break;
        case SolidKind::Cylinder:
        case SolidKind::Cone:
            keepInSlab(intervals, ray.origin.z, ray.step.z);
            keepInTaper(intervals, body, ray);
            break;
    }
    for (int index = body.firstPlane; index < body.endPlane; ++index) {
        keepBehind(intervals, clipPlaneOf<ScalarOf<Real>>(planes[index]), body, ray);
    }
}
