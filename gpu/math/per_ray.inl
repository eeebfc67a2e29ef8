// The sub-rays of edge cells: from any scanner, through any solid, in float32. Included after solids.inl, and it also
// needs anyLess(a, b) and roundedDown.
//
// Each ray meets its solid twice: grown, and shrunk, by as much as rounding may have moved the ray. The true chord
// lies between the two, so their difference bounds the error. A sub-ray whose bound is too large is traced in float64.

/// A place on the detector: cells, and an offset from their centres.
template <class Real>
struct RayPlace {
    Real column, row;
    Real across, down;
};

/// One sub-ray of each cell, as one solid sees it.
template <class Real>
class LocalRay {
public:
    PS_PER_CELL LocalRay(const LocalRays& rays, const RayGrid& grid, const RayPlace<Real>& place)
        : LocalRay(rays, grid, fromOrigin(rays, grid, place)) {}

    /// Returns a positive number for the cells in the solid's box. The rays of others mean nothing.
    static PS_PER_CELL Real depthInBox(const LocalRays& rays, const RayPlace<Real>& place) {
        return lesser(Real(rays.halfColumns) - magnitude(place.column - rays.originColumn),
                      Real(rays.halfRows) - magnitude(place.row - rays.originRow));
    }

    /// The interval of the whole ray, from its start on, which keepInside then narrows.
    PS_PER_CELL Interval<Real> whole(const LocalRays& rays, Real growth) const {
        return {growth, Real(rays.start) - centered.middle - growth * mostSteps, Real(endless<Real>)};
    }

    /// The place's offset from the middle of the box, in cells: across, down, and along a curved detector's normal.
    Triple<Real> offset;
    CenteredRay<Real> centered;
    Real mostSteps;            ///< An upper bound on the τ that covers a length of 1. It needs no square root.
    Real rounding;             ///< How far rounding may have moved the ray, in the scaled frame.
    Triple<Real> worldStepMm;  ///< The ray's step, in the axes of LocalRays::worldStepMm.
    Real squareMm;             ///< Its squared length.

private:
    static PS_PER_CELL Triple<Real> fromOrigin(const LocalRays& rays, const RayGrid& grid,
                                               const RayPlace<Real>& place) {
        const Real arc = (place.column - rays.originColumn) + place.across;
        const Real down = (place.row - rays.originRow) + place.down;
        if (grid.anglePerColumn == 0) return {arc, down, Real(0)};
        // The series of sin and of 1 - cos, over the angle.
        const Real angle = arc * grid.anglePerColumn;
        const Real x = angle * angle;
        const Real sine = (((x * (1.0F / 362880) - 1.0F / 5040) * x + 1.0F / 120) * x - 1.0F / 6) * x + 1.0F;
        const Real sag = (((x * (1.0F / 3628800) - 1.0F / 40320) * x + 1.0F / 720) * x - 1.0F / 24) * x + 0.5F;
        return {arc * sine, down, arc * angle * sag};
    }

    static PS_PER_CELL CenteredRay<Real> centeredAt(const LocalRays& rays, const Triple<Real>& at) {
        const Real x = at.x * rays.perColumn.x + at.y * rays.perRow.x + at.z * rays.perSag.x;
        const Real y = at.x * rays.perColumn.y + at.y * rays.perRow.y + at.z * rays.perSag.y;
        const Real z = at.x * rays.perColumn.z + at.y * rays.perRow.z + at.z * rays.perSag.z;
        return {{x * rays.lever + rays.point.x, y * rays.lever + rays.point.y, z * rays.lever + rays.point.z},
                {x * rays.turn + rays.step.x, y * rays.turn + rays.step.y, z * rays.turn + rays.step.z}};
    }

    PS_PER_CELL LocalRay(const LocalRays& rays, const RayGrid& grid, const Triple<Real>& at)
        : offset(at),
          centered(centeredAt(rays, at)),
          mostSteps(centered.perSquare * 0.5F + 0.5F),
          rounding((mostSteps * 2.0F + magnitude(centered.middle)) * rays.roundingPerStep + rays.rounding),
          worldStepMm{at.x * grid.columnMm + rays.worldStepMm.x, at.y * grid.rowMm + rays.worldStepMm.y,
                      at.z * grid.columnMm + rays.worldStepMm.z},
          squareMm(worldStepMm.dot(worldStepMm)) {}
};

/// The figures that a group of cells needs about all the solids that it may meet. Start it at {}, and call it with
/// each.
struct SolidSummary {
    float peakLowerBound;     ///< Some cell has at least this magnitude from one solid alone.
    float largestDensity;     ///< Among the layers.
    float depth;              ///< The depth of the last layer given. The layers' depths count from here.
    std::uint32_t materials;  ///< One bit for each.

    PS_PER_CELL void operator()(const LocalRays& rays) {
        const float density = std::fabs(rays.density);
        peakLowerBound = rays.longChordMm * density > peakLowerBound ? rays.longChordMm * density : peakLowerBound;
        materials |= 1U << rays.material | 1U << rays.displacedMaterial;
        if (!rays.isLayer) return;
        largestDensity = density > largestDensity ? density : largestDensity;
        depth = rays.depth;
    }
};

/// Each layer's interval is cut out of the ray, from the last layer on, and the rest closes up. What remains of an
/// earlier layer's interval, after those cuts, is where it counts. That needs no sorting and no branch.
template <class Real>
struct Cut {
    Real place, length;

    PS_PER_CELL Real moved(Real point) const { return lesser(point, greater(place, point - length)); }
};

/// Returns the length of an interval that none of the `count` cuts took, and adds it to them if there is room.
template <class Real>
PS_PER_CELL Real cutOut(Cut<Real>* cuts, int& count, int room, Real enter, Real leave) {
    for (int index = 0; index < count; ++index) {
        const Cut<Real> cut = cuts[index];
        enter = cut.moved(enter);
        leave = cut.moved(leave);
    }
    const Real uncovered = leave - enter;
    if (count < room && anyLess(Real(0), uncovered)) cuts[count++] = {enter, uncovered};
    return uncovered;
}

/// Stands where a spectrum needs the path through each material. See MaterialPaths.
struct NoPaths {
    static constexpr bool kept = false;

    PS_PER_CELL void clear() {}
};

/// Sums one sub-ray in each lane, given the solids from the last to the first. With more than `room` layers along the
/// ray, the error bound is infinite. A room of 0 is for solids that all add.
template <class Real, int room, class Paths>
class RaySum {
public:
    PS_PER_CELL RaySum(const RayGrid& grid, const ClipPlane<float>* planes, const SolidSummary& summary,
                       const RayPlace<Real>& place, Cut<Real>* cuts, Paths& paths)
        : grid_(grid), planes_(planes), summary_(summary), place_(place), cuts_(cuts), paths_(paths) {}

    PS_PER_CELL void operator()(const LocalRays& rays) {
        const Real zero(0);
        const Real inBox = LocalRay<Real>::depthInBox(rays, place_);
        if (!anyLess(zero, inBox)) return;
        if (rays.needsFloat64) return needFloat64Where(inBox);

        const LocalRay<Real> ray(rays, grid_, place_);
        Interval<Real> both[] = {ray.whole(rays, ray.rounding),
                                 ray.whole(rays, greater(zero - ray.rounding, Real(-1)))};
        keepInside(both, rays.body, planes_, ray.centered);
        const Real outer = ifLess(zero, inBox, both[0].length(), zero);
        if (!anyLess(zero, outer)) return;
        const Real inner = ifLess(zero, outer, both[1].length(), zero);
        squareMm_ = ifLess(zero, outer, ray.squareMm, squareMm_);
        Real chord = ifLess(zero, inner, (outer + inner) * 0.5F, zero);
        Real enter = (both[0].enter + both[1].enter) * 0.5F;
        // Where a ray grazes the solid, its chord is far from the middle of the two.
        const Real grazes = outer * thresholds::grazingChordRatio - inner;
        if (anyLess(zero, grazes)) {
            Interval<Real> plain[] = {ray.whole(rays, zero)};
            keepInside(plain, rays.body, planes_, ray.centered);
            chord = ifLess(zero, grazes, plain[0].length(), chord);
            enter = ifLess(zero, grazes, plain[0].enter, enter);
        }
        const Real length = chord * rays.unit;
        const Real error = (outer - inner) * rays.unit;
        if (room == 0 || !rays.isLayer) {
            total_ = total_ + length * rays.density;
            if constexpr (Paths::kept) paths_.add(rays, length * root(ray.squareMm));
            errorBound_ = errorBound_ + error * std::fabs(rays.density);
        } else {
            const Real depth =
                ifLess(zero, chord, (enter + ray.centered.middle) * rays.unit + (rays.depth - summary_.depth), zero);
            errorBound_ = errorBound_ + (error + (magnitude(depth) + length) * 0x1p-22F) * summary_.largestDensity;
            const bool full = count_ == room;
            const Real uncovered = cutOut(cuts_, count_, room, depth, depth + length);
            if (full) needFloat64Where(uncovered);
            total_ = total_ + uncovered * rays.density;
            if constexpr (Paths::kept) paths_.add(rays, uncovered * root(ray.squareMm));
        }
    }

    PS_PER_CELL Real integral() const { return total_ * root(squareMm_); }
    PS_PER_CELL Real errorBound() const { return errorBound_ * root(squareMm_); }

private:
    PS_PER_CELL void needFloat64Where(Real positive) {
        errorBound_ = ifLess(Real(0), positive, Real(std::numeric_limits<float>::infinity()), errorBound_);
    }

    const RayGrid& grid_;
    const ClipPlane<float>* planes_;
    SolidSummary summary_;
    RayPlace<Real> place_;
    Cut<Real>* cuts_;
    Paths& paths_;
    int count_ = 0;
    Real total_{0}, errorBound_{0}, squareMm_{1};
};

/// The sub-rays that each lane traces in its cell: from `first + lane` on, every `stride`th before `end`.
template <class Real>
struct SubRayShare {
    Real column, row;
    Real lane;  ///< Its place among the `stride` lanes that share a cell.
    int first, end, stride;
};

/// Traces each lane's sub-rays. A sub-ray meets all of its solids before the next begins. Then `take` gets its number,
/// a positive number if it needs float64, and its line integral, and `paths` holds its paths.
/// `solids.forEach(visit)` passes the LocalRays of each solid to trace, from the last to the first.
template <int room, class Real, class Solids, class Paths, class Take>
PS_PER_CELL void traceSubRays(Solids& solids, const ClipPlane<float>* planes, const RayGrid& grid,
                              const SolidSummary& summary, const SubRayShare<Real>& share, Paths& paths, Take& take) {
    const auto n = static_cast<float>(grid.subsamples);
    const float perN = 2 * grid.halfSpacing;
    const Real zero(0), end(static_cast<float>(share.end));
    // Each sub-ray may be in error by a share of its own integral. Any more comes out of the lane's allowance.
    Real allowance(thresholds::maxError * summary.peakLowerBound * static_cast<float>(share.end - share.first) /
                   static_cast<float>(share.stride));
    Cut<Real> cuts[room > 0 ? room : 1];
    for (int first = share.first; first < share.end; first += share.stride) {
        const Real subRay = share.lane + static_cast<float>(first);
        const Real subRow = roundedDown((subRay + 0.5F) * perN);
        const RayPlace<Real> place{share.column, share.row, ((subRay - subRow * n) * 2.0F + (1 - n)) * grid.halfSpacing,
                                   (subRow * 2.0F + (1 - n)) * grid.halfSpacing};
        paths.clear();
        RaySum<Real, room, Paths> sum(grid, planes, summary, place, cuts, paths);
        solids.forEach(sum);
        const Real integral = ifLess(subRay, end, sum.integral(), zero);
        const Real drawn = ifLess(subRay, end, sum.errorBound(), zero) - magnitude(integral) * thresholds::maxError;
        // Written so that a NaN exceeds the allowance too.
        const Real excess = ifLess(drawn, allowance + std::numeric_limits<float>::min(), zero, Real(1));
        allowance = ifLess(zero, excess, allowance, allowance - greater(drawn, zero));
        take(subRay, excess, integral);
    }
}

/// Sums line integrals for `traceSubRays`, by Kahan's method, since there may be a thousand terms.
/// `solids.settle(share, subRay, excess, integral, material)` returns `integral`, with float64's in its place wherever
/// `excess` is positive.
template <class Real, class Solids>
struct IntegralSum {
    PS_PER_CELL void operator()(Real subRay, Real excess, Real integral) {
        const Real term = solids.settle(share, subRay, excess, integral, everyMaterial) - lost;
        const Real next = total + term;
        lost = (next - total) - term;
        total = next;
    }

    Solids& solids;
    const SubRayShare<Real>& share;
    Real total, lost;
};

/// What each lane's sub-rays add to the mean line integral of their cell.
template <int room, class Real, class Solids>
PS_PER_CELL Real tracedShare(Solids& solids, const ClipPlane<float>* planes, const RayGrid& grid,
                             const SolidSummary& summary, const SubRayShare<Real>& share) {
    NoPaths none;
    IntegralSum<Real, Solids> sum{solids, share, Real(0), Real(0)};
    traceSubRays<room>(solids, planes, grid, summary, share, none, sum);
    const auto n = static_cast<float>(grid.subsamples);
    return sum.total * (1 / (n * n));
}
