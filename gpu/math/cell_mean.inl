// The mean over a cell's sub-rays, for one ellipsoid that uses the closed form. It leaves out the factor `secantAt`,
// which all shapes share, for the caller to apply to their sum.
// `Real` is one number on CUDA and a vector of cells on the CPU.
//
// Highway compiles this once for each instruction set, so it has no include guard and no namespace. The file that
// includes it has included shadow.h, and defines PS_PER_CELL and these functions of Real:
// reciprocal, inverseRoot, root, rootOfPositive (0 below 0), rootOfFraction (the same, up to 1), and atMostOne (of what
// is not negative).

/// A cell's centre, on the detector and in the shadow's circle.
template <class Real>
struct CellCenter {
    Real column, row;
    Real x, y, q;
};

template <class Real, class Scalar>
PS_PER_CELL CellCenter<Real> centerOf(const CircleMap<Scalar>& map, Real column, Real row) {
    const Real down = row - map.originRow;
    const Real x = (column - map.originColumn) * map.xPerColumn + (down * map.xPerRow + map.xAtOrigin);
    const Real y = down * map.yPerRow + map.yAtOrigin;
    return {column, row, x, y, (Real(1) - y * y) - x * x};
}

/// The secant of the angle between a cell's ray and the detector's normal.
template <class Real>
PS_PER_CELL Real secantAt(const Obliquity& obliquity, Real column, Real row) {
    const Real across = column * obliquity.acrossPerColumn + obliquity.acrossAtFirst;
    const Real down = row * obliquity.downPerRow + obliquity.downAtFirst;
    return root(down * down + (across * across + 1.0F));
}

/// The weight at a cell's centre, and the slopes per cell of q and of the logarithm of weight times secant.
template <class Real>
struct Slopes {
    Real weight, slant;
    Real qPerColumn, qPerRow;
    Real weightPerColumn, weightPerRow;
};

template <class Real>
PS_PER_CELL Slopes<Real> slopesAt(const Shadow& shadow, const Obliquity& obliquity, const CellCenter<Real>& cell) {
    const Real qPerColumn = cell.x * (-2 * shadow.map.xPerColumn);
    const Real qPerRow = cell.x * (-2 * shadow.map.xPerRow) + cell.y * (-2 * shadow.map.yPerRow);

    const Real across = cell.column * obliquity.acrossPerColumn + obliquity.acrossAtFirst;
    const Real down = cell.row * obliquity.downPerRow + obliquity.downAtFirst;
    const Real perLengthSquared = reciprocal(across * across + (down * down + 1.0F));

    const Real slant = cell.x * shadow.slantPerX + (cell.y * shadow.slantPerY + 1.0F);
    const Real perDenominator = reciprocal(slant * slant - cell.q * shadow.perspective);
    return {perDenominator * shadow.scale,
            slant,
            qPerColumn,
            qPerRow,
            across * obliquity.acrossPerColumn * perLengthSquared +
                (qPerColumn * shadow.perspective - slant * (2 * shadow.slantPerColumn)) * perDenominator,
            down * obliquity.downPerRow * perLengthSquared +
                (qPerRow * shadow.perspective - slant * (2 * shadow.slantPerRow)) * perDenominator};
}

/// The means of `runRows` cells down a column. Well inside the silhouette, the mean of the line integral f is
/// f + laplacianShare * ∇²f at the centre, with no sub-rays. The weight's slopes enter only that small correction, so
/// the run takes those of its middle.
template <class Real>
class InteriorRun {
public:
    static PS_PER_CELL CellCenter<Real> middleOf(const Shadow& shadow, Real column, Real firstRow) {
        return centerOf(shadow.map, column, firstRow + (runRows - 1) / 2.0F);
    }

    static PS_PER_CELL Real qInRow(const CircleMap<float>& map, const CellCenter<Real>& middle, int row) {
        const Real x = middle.x + Real(map.xPerRow) * fromMiddle(row);
        const Real y = middle.y + Real(map.yPerRow) * fromMiddle(row);
        return (Real(1) - y * y) - x * x;
    }

    PS_PER_CELL InteriorRun(const Shadow& shadow, const Obliquity& obliquity, float laplacianShare,
                            const CellCenter<Real>& middle)
        : InteriorRun(shadow, slopesAt(shadow, obliquity, middle), laplacianShare) {}

    /// The mean in a row with this q, divided by the shadow's scale. It is valid only for an interior cell.
    PS_PER_CELL Real meanInRow(int row, Real q) const {
        const float down = fromMiddle(row);
        const Real slant = slant_ + slantPerRow_ * down;
        const Real divisor = (slant * slant - q * perspective_) * q;
        const Real fall = fall_ + (fallPerRow_ + fallPerRowSquared_ * down) * down;
        return ((q + (tilt_ + tiltPerRow_ * down)) * q + fall) * inverseRoot(divisor * divisor * q);
    }

private:
    static PS_PER_CELL float fromMiddle(int row) { return static_cast<float>(row) - (runRows - 1) / 2.0F; }

    PS_PER_CELL InteriorRun(const Shadow& shadow, const Slopes<Real>& at, float share)
        : slant_(at.slant), slantPerRow_(shadow.slantPerRow), perspective_(shadow.perspective) {
        const CircleMap<float>& map = shadow.map;
        const float rowCurvature = map.xPerRow * map.xPerRow + map.yPerRow * map.yPerRow;
        const float curvature = map.xPerColumn * map.xPerColumn + rowCurvature;
        // How the two slopes of q change from row to row.
        const float acrossChange = -2 * map.xPerColumn * map.xPerRow;
        const float downChange = -2 * rowCurvature;
        tilt_ = (at.qPerColumn * at.weightPerColumn + (at.qPerRow * at.weightPerRow - curvature)) * share;
        tiltPerRow_ = (at.weightPerColumn * acrossChange + at.weightPerRow * downChange) * share;
        fall_ = (at.qPerColumn * at.qPerColumn + at.qPerRow * at.qPerRow) * (share * -0.25F);
        fallPerRow_ = (at.qPerColumn * acrossChange + at.qPerRow * downChange) * (share * -0.5F);
        fallPerRowSquared_ = Real((acrossChange * acrossChange + downChange * downChange) * (share * -0.25F));
    }

    Real slant_, slantPerRow_, perspective_;
    // The mean is weight * sqrt(q) * (1 + tilt / q + fall / q²).
    Real tilt_, tiltPerRow_;
    Real fall_, fallPerRow_, fallPerRowSquared_;
};

/// Sub-rays are summed in mirrored pairs. With an odd count, the middle one is met twice, so its weight is a half.
template <class Real>
PS_PER_CELL Real shareOf(Real offset) {
    return atMostOne(offset + 0.5F);
}

/// Near the silhouette every sub-ray is summed. Each q is a small step from the centre's, which must be good to its
/// own last digits.
template <class Real>
PS_PER_CELL Real silhouetteMean(const Shadow& shadow, const Obliquity& obliquity, const Sampling& sampling,
                                const CellCenter<Real>& cell) {
    const CircleMap<float>& map = shadow.map;
    const Slopes<Real> at = slopesAt(shadow, obliquity, cell);
    // From here on, offsets are whole numbers of half spacings.
    const float half = sampling.halfSpacing;
    const float xPerAcross = map.xPerColumn * half;
    const float xPerDown = map.xPerRow * half;
    const float yPerDown = map.yPerRow * half;
    const float acrossCurvature = xPerAcross * xPerAcross;
    const float mixedCurvature = 2 * xPerAcross * xPerDown;
    const float downCurvature = xPerDown * xPerDown + yPerDown * yPerDown;
    const Real qPerAcross = at.qPerColumn * half;
    const Real qPerDown = at.qPerRow * half;
    const Real weightPerAcross = at.weightPerColumn * half;
    const Real weightPerDown = at.weightPerRow * half;
    const auto last = static_cast<float>(sampling.count - 1);
    const int pairs = (sampling.count + 1) / 2;
    Real total(0);
    // Four mirror images at a time share their terms, and their roots overlap in the pipeline.
    float down = last;
    for (int j = 0; j < pairs; ++j, down -= 2) {
        const Real even = cell.q - downCurvature * down * down;
        const Real belowQ = even + qPerDown * down;
        const Real aboveQ = even - qPerDown * down;
        const Real belowSlope = qPerAcross - mixedCurvature * down;
        const Real aboveSlope = qPerAcross + mixedCurvature * down;
        Real below(0), above(0);
        Real across(last);
#ifdef __CUDACC__
#pragma unroll 2
#endif
        for (int i = 0; i < pairs; ++i, across = across - 2.0F) {
            const Real square = across * across;
            const Real belowEven = belowQ - square * acrossCurvature;
            const Real aboveEven = aboveQ - square * acrossCurvature;
            const Real right = shareOf(across) + weightPerAcross * across;
            const Real left = shareOf(across) - weightPerAcross * across;
            below = below + rootOfFraction(belowEven + belowSlope * across) * right +
                    rootOfFraction(belowEven - belowSlope * across) * left;
            above = above + rootOfFraction(aboveEven + aboveSlope * across) * right +
                    rootOfFraction(aboveEven - aboveSlope * across) * left;
        }
        total = total + (below + above) * shareOf(Real(down)) + (below - above) * weightPerDown * down;
    }
    return total * at.weight * (4 * half * half);
}
