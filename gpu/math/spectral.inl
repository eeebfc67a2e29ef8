// From a ray's paths through the materials to its attenuation, -ln T, and from the sub-rays' to their cell's. Included
// after smooth_cells.inl and energy_nodes.h. It also needs powerOfTwo, logarithm and lowestBit.
//
// Attenuations run from 1e-9 in a speck to thousands behind gold, so no intensity is ever held as a plain float32.

/// Below this, a difference from 1 would lose its digits, and a series takes over.
inline constexpr float seriesLimit = 0.06F;
inline constexpr float ln2 = std::numbers::ln2_v<float>;

template <class Real>
PS_PER_CELL Real expMinusOne(Real x) {
    const Real series = x * (x * (x * (x * (1.0F / 24) + 1.0F / 6) + 0.5F) + 1.0F);
    return ifLess(magnitude(x), Real(seriesLimit), series, powerOfTwo(x * (1 / ln2)) - 1.0F);
}

template <class Real>
PS_PER_CELL Real logOfOnePlus(Real x) {
    const Real series = x * (x * (x * (x * (x * 0.2F - 0.25F) + 1.0F / 3) - 0.5F) + 1.0F);
    return ifLess(magnitude(x), Real(seriesLimit), series, logarithm(x + 1.0F));
}

/// A ray's line integral through each material. Only those in `materials` are set.
template <class Real>
struct MaterialPaths {
    static constexpr bool kept = true;

    PS_PER_CELL explicit MaterialPaths(std::uint32_t present) : materials(present) { clear(); }

    PS_PER_CELL void clear() {
        for (std::uint32_t left = materials; left != 0; left &= left - 1) mm[lowestBit(left)] = Real(0);
    }

    PS_PER_CELL void add(const LocalRays& rays, Real lengthMm) {
        mm[rays.material] = mm[rays.material] + lengthMm * (rays.density + rays.displacedDensity);
        if (rays.displacedDensity == 0) return;
        mm[rays.displacedMaterial] = mm[rays.displacedMaterial] - lengthMm * rays.displacedDensity;
    }

    /// Adds the logarithm of what these paths transmit, at each energy of a group.
    PS_PER_CELL void addTo(Real (&exponents)[nodesPerGroup], const EnergyNodes& nodes, int group) const {
        for (std::uint32_t left = materials; left != 0; left &= left - 1) {
            const int material = lowestBit(left);
            const NodeGroup perMm = nodes.perMm[material * nodes.groups + group];
            const Real path = mm[material];
            PS_UNROLL
            for (int node = 0; node < nodesPerGroup; ++node) exponents[node] = exponents[node] + path * perMm.at[node];
        }
    }

    std::uint32_t materials;
    Real mm[maxMaterials];
};

/// A smooth cell's mean paths, and how they change from cell to cell.
template <class Real>
struct SlopedPaths {
    static constexpr bool kept = true;

    PS_PER_CELL explicit SlopedPaths(std::uint32_t materials)
        : mean(materials), perColumn(materials), perRow(materials) {}

    PS_PER_CELL void add(const LocalRays& rays, Real lengthMm, Real mmPerColumn, Real mmPerRow) {
        mean.add(rays, lengthMm);
        perColumn.add(rays, mmPerColumn);
        perRow.add(rays, mmPerRow);
    }

    /// The layers' ends keep their order within the cell, so cutting them again at its sides gives the slopes.
    PS_PER_CELL void addLayer(const LocalRays& rays, const LayerEnd<Real>& enter, const LayerEnd<Real>& leave,
                              Real uncovered, Real stepMm) {
        const Real beside = cutOut(besideCuts_, besideCount_, thresholds::maxSmoothLayers,
                                   enter.depth + enter.perColumn * 0.5F, leave.depth + leave.perColumn * 0.5F);
        const Real below = cutOut(belowCuts_, belowCount_, thresholds::maxSmoothLayers,
                                  enter.depth + enter.perRow * 0.5F, leave.depth + leave.perRow * 0.5F);
        add(rays, uncovered * stepMm, (beside - uncovered) * stepMm * 2.0F, (below - uncovered) * stepMm * 2.0F);
    }

    MaterialPaths<Real> mean, perColumn, perRow;

private:
    int besideCount_ = 0, belowCount_ = 0;
    Cut<Real> besideCuts_[thresholds::maxSmoothLayers], belowCuts_[thresholds::maxSmoothLayers];
};

template <class Real>
struct Attenuation {
    Real value;
    /// Powers of the slope of the attenuation at each energy, per cell, as means over the transmitted beam.
    Real slopeSquared, slopeToTheFourth;
};

/// The share of the beam that is lost, summed as such. It keeps its digits however thin the paths are.
template <class Real>
PS_PER_CELL Real lossBehind(const EnergyNodes& nodes, const MaterialPaths<Real>& paths) {
    Real change(0);
    for (int group = 0; group < nodes.groups; ++group) {
        Real exponents[nodesPerGroup] = {Real(0), Real(0), Real(0), Real(0)};
        paths.addTo(exponents, nodes, group);
        const NodeGroup weights = nodes.weights[group];
        PS_UNROLL
        for (int node = 0; node < nodesPerGroup; ++node)
            change = change + expMinusOne(exponents[node] * ln2) * powerOfTwo(Real(weights.at[node]));
    }
    return Real(0) - change;
}

/// Sums the beam behind the paths. `slopes` is null unless `withSlopes`.
template <bool withSlopes, class Real>
PS_PER_CELL Attenuation<Real> attenuationBehind(const EnergyNodes& nodes, const MaterialPaths<Real>& paths,
                                                const SlopedPaths<Real>* slopes) {
    const Real zero(0);
    constexpr float largestExponent = 90;
    Real shift(0), sum(0), squares(0), fourthPowers(0);
    // Where the terms leave float32's range, a second round takes the greatest exponent out of them.
    for (int round = 0; round < 2; ++round) {
        Real greatest(-endless<Real>);
        sum = squares = fourthPowers = zero;
        for (int group = 0; group < nodes.groups; ++group) {
            const NodeGroup weights = nodes.weights[group];
            Real exponents[nodesPerGroup] = {weights.at[0], weights.at[1], weights.at[2], weights.at[3]};
            Real across[nodesPerGroup] = {zero, zero, zero, zero}, down[nodesPerGroup] = {zero, zero, zero, zero};
            paths.addTo(exponents, nodes, group);
            if constexpr (withSlopes) {
                slopes->perColumn.addTo(across, nodes, group);
                slopes->perRow.addTo(down, nodes, group);
            }
            PS_UNROLL
            for (int node = 0; node < nodesPerGroup; ++node) {
                greatest = greater(greatest, exponents[node]);
                const Real term = powerOfTwo(exponents[node] - shift);
                sum = sum + term;
                if constexpr (withSlopes) {
                    const Real square = across[node] * across[node] + down[node] * down[node];
                    squares = squares + term * square;
                    fourthPowers = fourthPowers + term * square * square;
                }
            }
        }
        if (round > 0 || !anyLess(Real(largestExponent), magnitude(greatest))) break;
        shift = greatest;
    }
    Real value = zero - (shift * ln2 + logarithm(sum));

    Real pathsMm(0);
    for (std::uint32_t left = paths.materials; left != 0; left &= left - 1)
        pathsMm = pathsMm + magnitude(paths.mm[lowestBit(left)]);
    const Real isEmpty = ifLess(pathsMm, Real(std::numeric_limits<float>::min()), Real(1), zero);
    const Real thin(seriesLimit / 2);
    if (anyLess(magnitude(value) + isEmpty, thin))
        value = ifLess(magnitude(value), thin, zero - logOfOnePlus(zero - lossBehind(nodes, paths)), value);
    const Real perSum = withSlopes ? reciprocal(sum) * (ln2 * ln2) : zero;
    return {ifLess(zero, isEmpty, zero, value), squares * perSum, fourthPowers * perSum * (ln2 * ln2)};
}

/// The attenuation of smooth cells. The mean of an exponential with slope g is 1 + laplacianShare * g² times that of
/// its mean. `isEdge` becomes 1 where that series is too short.
template <class Real>
PS_PER_CELL Real smoothAttenuation(const EnergyNodes& nodes, const SlopedPaths<Real>& paths, const RayGrid& grid,
                                   Real& isEdge) {
    const Attenuation<Real> middle = attenuationBehind<true>(nodes, paths.mean, &paths);
    const Real gain = middle.slopeSquared * grid.laplacianShare;
    // Written so that a NaN fails the tests.
    isEdge = ifLess(gain, Real(thresholds::maxSlopeShare), isEdge, Real(1));
    const Real allowed = magnitude(middle.value) * thresholds::maxSlopeFourthPower + std::numeric_limits<float>::min();
    isEdge = ifLess(middle.slopeToTheFourth, allowed, isEdge, Real(1));
    return middle.value - gain;
}

/// The intensities of some rays, as shares of that of the brightest.
template <class Real>
struct IntensitySum {
    /// `counts` is 1 for each lane that has a ray, and 0 for the others.
    PS_PER_CELL void add(Real attenuation, Real counts) {
        const Real zero(0);
        const Real change = expMinusOne(zero - magnitude(attenuation - least));
        const Real next = shortfall + change * ifLess(attenuation, least, shortfall + rays, Real(1));
        shortfall = ifLess(zero, counts, next, shortfall);
        least = ifLess(zero, counts, lesser(least, attenuation), least);
        rays = rays + counts;
    }

    /// The shortfall against a ray that is at least as bright.
    PS_PER_CELL Real shortfallBelow(Real brighter) const {
        return shortfall + (shortfall + rays) * expMinusOne(brighter - least);
    }

    /// The attenuation of their mean intensity. A NaN stays one.
    PS_PER_CELL Real mean() const {
        const Real perRay = reciprocal(rays);
        const Real share = shortfall * perRay;
        return least - logOfOnePlus(ifLess(share, perRay - 1.0F, perRay - 1.0F, share));
    }

    Real least{endless<Real>};  ///< The attenuation of the brightest.
    Real shortfall{0};          ///< The sum of the shares, less the number of rays.
    Real rays{0};
};

/// Sums intensities for `traceSubRays`. `solids` is as for IntegralSum.
template <class Real, class Solids>
struct SubRayIntensities {
    PS_PER_CELL void operator()(Real subRay, Real excess, Real /*integral*/) {
        const Real zero(0);
        if (anyLessInPatch(zero, excess)) {
            for (std::uint32_t left = paths.materials; left != 0; left &= left - 1) {
                const int material = lowestBit(left);
                paths.mm[material] = solids.settle(share, subRay, excess, paths.mm[material], material);
            }
        }
        sum.add(attenuationBehind<false, Real>(nodes, paths, nullptr).value,
                ifLess(subRay, Real(static_cast<float>(share.end)), Real(1), zero));
    }

    Solids& solids;
    const SubRayShare<Real>& share;
    const EnergyNodes& nodes;
    MaterialPaths<Real>& paths;
    IntensitySum<Real> sum;
};

/// The intensities of each lane's sub-rays.
template <int room, class Real, class Solids>
PS_PER_CELL IntensitySum<Real> tracedIntensities(Solids& solids, const ClipPlane<float>* planes, const RayGrid& grid,
                                                 const SolidSummary& summary, const SubRayShare<Real>& share,
                                                 const EnergyNodes& nodes) {
    MaterialPaths<Real> paths(summary.materials);
    SubRayIntensities<Real, Solids> intensities{solids, share, nodes, paths, {}};
    traceSubRays<room>(solids, planes, grid, summary, share, paths, intensities);
    return intensities.sum;
}
