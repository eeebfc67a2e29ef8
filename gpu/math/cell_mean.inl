// The mean over a cell's sub-rays, for one ellipsoid that takes the shortcuts.
// `Real` is one number on CUDA and a vector of cells on the CPU.
//
// Highway compiles this once for each instruction set, so it has no include guard and no namespace. The file that
// includes it has included shadow.h, and defines PS_PER_CELL and these functions of Real:
// reciprocal, inverseRoot, root, rootOfPositive (0 below 0), lesser and greater.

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

/// The weight at a cell's centre, and the slopes per cell of q and of the weight's logarithm.
template <class Real>
struct Slopes {
    Real weight;
    Real qPerColumn, qPerRow;
    Real weightPerColumn, weightPerRow;
};

template <class Real>
PS_PER_CELL Slopes<Real> slopesAt(const Shadow& shadow, const Obliquity& obliquity, const CellCenter<Real>& cell) {
    const Real qPerColumn = cell.x * (-2 * shadow.map.xPerColumn);
    const Real qPerRow = cell.x * (-2 * shadow.map.xPerRow) + cell.y * (-2 * shadow.map.yPerRow);

    const Real across = cell.column * obliquity.acrossPerColumn + obliquity.acrossAtFirst;
    const Real down = cell.row * obliquity.downPerRow + obliquity.downAtFirst;
    const Real lengthSquared = across * across + (down * down + 1.0F);
    const Real perLength = inverseRoot(lengthSquared);
    const Real perLengthSquared = perLength * perLength;

    const Real slant = cell.x * shadow.slantPerX + (cell.y * shadow.slantPerY + 1.0F);
    const Real perDenominator = reciprocal(slant * slant - cell.q * shadow.bulge);
    return {lengthSquared * perLength * perDenominator * shadow.scale, qPerColumn, qPerRow,
            across * obliquity.acrossPerColumn * perLengthSquared +
                (qPerColumn * shadow.bulge - slant * (2 * shadow.slantPerColumn)) * perDenominator,
            down * obliquity.downPerRow * perLengthSquared +
                (qPerRow * shadow.bulge - slant * (2 * shadow.slantPerRow)) * perDenominator};
}

/// Well inside the silhouette the mean is f + laplacianShare * ∇²f at the centre, with no sub-rays.
template <class Real>
PS_PER_CELL Real interiorMean(const Shadow& shadow, const Obliquity& obliquity, const Sampling& sampling,
                              const CellCenter<Real>& cell) {
    const CircleMap<float>& map = shadow.map;
    const Slopes<Real> at = slopesAt(shadow, obliquity, cell);
    const float qCurvature = map.xPerColumn * map.xPerColumn + map.xPerRow * map.xPerRow + map.yPerRow * map.yPerRow;
    const Real perRoot = inverseRoot(cell.q);
    const Real fall = perRoot * perRoot * -0.25F;
    const Real laplacianTimesRoot = at.qPerColumn * (at.qPerColumn * fall + at.weightPerColumn) +
                                    (at.qPerRow * (at.qPerRow * fall + at.weightPerRow) - qCurvature);
    return at.weight * perRoot * (laplacianTimesRoot * sampling.laplacianShare + cell.q);
}

/// Near the silhouette every sub-ray is summed. Each q is a small step from the centre's, which came from float64.
template <class Real>
PS_PER_CELL Real silhouetteMean(const Shadow& shadow, const Obliquity& obliquity, const Sampling& sampling,
                                const CellCenter<Real>& cell) {
    const CircleMap<float>& map = shadow.map;
    const Slopes<Real> at = slopesAt(shadow, obliquity, cell);
    const float columnCurvature = map.xPerColumn * map.xPerColumn;
    const float mixedCurvature = 2 * map.xPerColumn * map.xPerRow;
    const float rowCurvature = map.xPerRow * map.xPerRow + map.yPerRow * map.yPerRow;
    Real total(0);
    // Four mirror images at a time share their terms, and their roots overlap in the pipeline.
    for (int j = 0; j < sampling.pairs; ++j) {
        const Sampling::Pair down = sampling.pair[j];
        const Real even = cell.q - rowCurvature * down.offset * down.offset;
        const Real belowQ = even + at.qPerRow * down.offset;
        const Real aboveQ = even - at.qPerRow * down.offset;
        const Real belowSlope = at.qPerColumn - mixedCurvature * down.offset;
        const Real aboveSlope = at.qPerColumn + mixedCurvature * down.offset;
        Real below(0), above(0), moment(0);
        for (int i = 0; i < sampling.pairs; ++i) {
            const Real across(sampling.pair[i].offset);
            const Real share(sampling.pair[i].share);
            const Real bend = across * columnCurvature;
            const Real belowRight = rootOfPositive(belowQ + (belowSlope - bend) * across);
            const Real belowLeft = rootOfPositive(belowQ - (belowSlope + bend) * across);
            const Real aboveRight = rootOfPositive(aboveQ + (aboveSlope - bend) * across);
            const Real aboveLeft = rootOfPositive(aboveQ - (aboveSlope + bend) * across);
            below = below + (belowRight + belowLeft) * share;
            above = above + (aboveRight + aboveLeft) * share;
            moment = moment + ((belowRight - belowLeft) + (aboveRight - aboveLeft)) * (across * share);
        }
        const Real tilt = (below - above) * at.weightPerRow * down.offset + moment * at.weightPerColumn;
        total = total + (below + above + tilt) * down.share;
    }
    return total * at.weight;
}
