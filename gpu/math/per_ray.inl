// The per-ray path: every sub-ray of any scanner, through any solid, in float32. Included after solids.inl, and it
// also needs anyLess(a, b).
//
// Each ray meets its solid twice: grown, and shrunk, by as much as rounding may have moved the ray. The true chord
// lies between the two, so their difference bounds the error. A sub-ray whose bound is too large is traced in float64.

/// A place on the detector: cells, and an offset from their centres.
template <class Real>
struct RayPlace {
    Real column, row;
    float across, down;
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

    CenteredRay<Real> centered;
    Real mostSteps;  ///< An upper bound on the τ that covers a length of 1. It needs no square root.
    Real rounding;   ///< How far rounding may have moved the ray, in the scaled frame.
    Real squareMm;   ///< The squared length of the ray's step, in the world.

private:
    /// The place's offset from the middle of the box, in cells: across, down, and along a curved detector's normal.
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
        : centered(centeredAt(rays, at)),
          mostSteps(centered.perSquare * 0.5F + 0.5F),
          rounding((mostSteps * 2.0F + magnitude(centered.middle)) * rays.roundingPerStep + rays.rounding) {
        const Triple<Real> step{at.x * grid.columnMm + rays.worldStepMm.x, at.y * grid.rowMm + rays.worldStepMm.y,
                                at.z * grid.columnMm + rays.worldStepMm.z};
        squareMm = step.dot(step);
    }
};

/// Returns a positive number for each cell that has a sub-ray which may meet the solid. It costs less than one sub-ray.
template <class Real>
PS_PER_CELL Real mayMeet(const LocalRays& rays, const ClipPlane<float>* planes, const RayGrid& grid, Real column,
                         Real row) {
    const RayPlace<Real> place{column, row, 0, 0};
    const Real inBox = LocalRay<Real>::depthInBox(rays, place);
    if (rays.needsFloat64 || grid.subsamples == 1 || rays.cellGrowth > 1e3F) return inBox;
    const LocalRay<Real> ray(rays, grid, place);
    Interval<Real> grown[] = {ray.whole(rays, ray.rounding + rays.cellGrowth)};
    keepInside(grown, rays.body, planes, ray.centered);
    return ifLess(grown[0].enter, grown[0].leave, inBox, Real(0));
}

/// The figures that a group of cells needs about all the solids that it may meet. Call it with each solid.
struct SolidSummary {
    float peakLowerBound = 0;
    float largestDensity = 0;
    float depth = 0;  ///< The depth of the last solid given. Under Overlap::Replace, depths count from here.

    PS_PER_CELL void operator()(const LocalRays& rays) {
        peakLowerBound = rays.peakLowerBound > peakLowerBound ? rays.peakLowerBound : peakLowerBound;
        largestDensity = std::fabs(rays.density) > largestDensity ? std::fabs(rays.density) : largestDensity;
        depth = rays.depth;
    }
};

/// Under Overlap::Replace, each solid's interval is cut out of the ray, and the rest closes up. What remains of an
/// earlier solid's interval, after those cuts, is where it counts. That needs no sorting and no branch.
template <class Real>
struct Cut {
    Real place, length;

    PS_PER_CELL Real moved(Real point) const { return lesser(point, greater(place, point - length)); }
};

/// Sums one sub-ray of each cell, given the solids from the last to the first. With more than `capacity` of them along
/// the ray under Overlap::Replace, the error bound is infinite.
template <class Real, Overlap overlap, int capacity>
class RaySum {
public:
    PS_PER_CELL RaySum(const RayGrid& grid, const ClipPlane<float>* planes, const SolidSummary& summary,
                       const RayPlace<Real>& place, Cut<Real>* cuts)
        : grid_(grid), planes_(planes), summary_(summary), place_(place), cuts_(cuts) {}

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
        const Real length = ifLess(zero, inner, (outer + inner) * (0.5F * rays.unit), zero);
        const Real error = (outer - inner) * rays.unit;
        if constexpr (overlap == Overlap::Add) {
            total_ = total_ + length * rays.density;
            errorBound_ = errorBound_ + error * std::fabs(rays.density);
        } else {
            const Real enter = (both[0].enter + both[1].enter) * 0.5F + ray.centered.middle;
            const Real depth = ifLess(zero, inner, enter * rays.unit + (rays.depth - summary_.depth), zero);
            errorBound_ = errorBound_ + (error + (magnitude(depth) + length) * 0x1p-22F) * summary_.largestDensity;
            total_ = total_ + cutOut(depth, depth + length) * rays.density;
        }
    }

    PS_PER_CELL Real integral() const { return total_ * root(squareMm_); }
    PS_PER_CELL Real errorBound() const { return errorBound_ * root(squareMm_); }

private:
    PS_PER_CELL void needFloat64Where(Real positive) {
        errorBound_ = ifLess(Real(0), positive, Real(std::numeric_limits<float>::infinity()), errorBound_);
    }

    /// Returns the length that no earlier cut took.
    PS_PER_CELL Real cutOut(Real enter, Real leave) {
        for (int index = 0; index < count_; ++index) {
            const Cut<Real> cut = cuts_[index];
            enter = cut.moved(enter);
            leave = cut.moved(leave);
        }
        const Real uncovered = leave - enter;
        if (count_ == capacity) {
            needFloat64Where(uncovered);
        } else if (anyLess(Real(0), uncovered)) {
            cuts_[count_++] = {enter, uncovered};
        }
        return uncovered;
    }

    const RayGrid& grid_;
    const ClipPlane<float>* planes_;
    SolidSummary summary_;
    RayPlace<Real> place_;
    Cut<Real>* cuts_;
    int count_ = 0;
    Real total_{0}, errorBound_{0}, squareMm_{1};
};

/// The share of the cells' values that comes from a range of their sub-rays. `solids` offers:
/// - forEach(visit), which passes it the LocalRays of each solid in reach, from the last to the first;
/// - settle(subRay, excess, integral), which returns `integral` with float64's in place wherever `excess` is positive.
template <Overlap overlap, int capacity, class Real, class Solids>
PS_PER_CELL Real tracedMean(Solids& solids, const ClipPlane<float>* planes, const RayGrid& grid, Real column, Real row,
                            int firstSubRay, int endSubRay) {
    SolidSummary summary;
    solids.forEach(summary);
    const int n = grid.subsamples;
    // Each sub-ray may be in error by a share of its own integral. Any more comes out of the cell's allowance.
    Real allowance(thresholds::maxError * summary.peakLowerBound * static_cast<float>(endSubRay - firstSubRay));
    Cut<Real> cuts[capacity];
    Real total(0), lost(0);
    int i = firstSubRay % n;
    int j = firstSubRay / n;
    for (int subRay = firstSubRay; subRay < endSubRay; ++subRay) {
        const RayPlace<Real> place{column, row, static_cast<float>(2 * i + 1 - n) * grid.halfSpacing,
                                   static_cast<float>(2 * j + 1 - n) * grid.halfSpacing};
        RaySum<Real, overlap, capacity> sum(grid, planes, summary, place, cuts);
        solids.forEach(sum);
        const Real integral = sum.integral();
        const Real drawn = sum.errorBound() - magnitude(integral) * thresholds::maxError;
        // Written so that a NaN exceeds the allowance too.
        const Real excess = ifLess(drawn, allowance + std::numeric_limits<float>::min(), Real(0), Real(1));
        allowance = ifLess(Real(0), excess, allowance, allowance - greater(drawn, Real(0)));

        // Kahan's sum, since there may be a thousand terms.
        const Real term = solids.settle(subRay, excess, integral) - lost;
        const Real next = total + term;
        lost = (next - total) - term;
        total = next;
        if (++i == n) {
            i = 0;
            ++j;
        }
    }
    return total * (1.0F / static_cast<float>(n * n));
}
