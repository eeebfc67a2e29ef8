// The mean over a cell's sub-rays from its middle ray alone, for any solid and any scanner. Included after faces.inl
// and per_ray.inl. It also needs anyLessInPatch(a, b), which asks all the cells that are worked on together.
//
// While a ray stays on one face, the depth t at which it crosses that face is a smooth function of its place on the
// detector, and the face's equation gives the derivatives. The mean over the sub-rays is t + laplacianShare * ∇²t.
// A cell that a silhouette, an edge or a crossing of two layers may pass through is an edge cell, and needs its
// sub-rays.

/// Truncation is a real error, where the other terms of an error are cautious bounds, so it counts for more.
inline constexpr float truncationWeight = thresholds::maxError / thresholds::maxTruncation;

/// Finds the face on which a point of the solid's surface lies.
template <class Real>
struct NearestFace {
    PS_PER_CELL NearestFace() : height(-endless<Real>), gradient{Real(0), Real(0), Real(0)}, curved(0) {}

    template <class Face>
    PS_PER_CELL void operator()(const Face& face) {
        const Triple<Real> other = face.gradient();
        gradient = {ifLess(height, face.height, other.x, gradient.x), ifLess(height, face.height, other.y, gradient.y),
                    ifLess(height, face.height, other.z, gradient.z)};
        curved = ifLess(height, face.height, Real(Face::curved ? 1 : 0), curved);
        height = greater(height, face.height);
    }

    Real height;
    Triple<Real> gradient;
    Real curved;  ///< 1 or 0.
};

/// Counts the faces that a point may reach as its ray moves over the cell.
template <class Real>
struct FacesInReach {
    template <class Face>
    PS_PER_CELL void operator()(const Face& face) {
        Real reach = (magnitude(face.along(perColumn)) + magnitude(face.along(perRow))) * 0.5F +
                     magnitude(face.along(step)) * slack + margin;
        if constexpr (Face::curved) reach = reach + (perColumn.dot(perColumn) + perRow.dot(perRow)) * 0.25F;
        count = ifLess(face.height + reach, Real(0), count, count + 1.0F);
    }

    const Triple<Real>& perColumn;  ///< How the point moves from cell to cell.
    const Triple<Real>& perRow;
    const Triple<Real>& step;  ///< It may also stray along the ray, by `slack` of these steps.
    Real slack, margin;
    Real count;
};

/// Where the sub-rays of a cell enter a solid, or leave it. Depths count in the ray's steps.
template <class Real>
struct ChordEnd {
    Real mean;               ///< Each sub-ray weighs as much as its step is long in the world.
    Real perColumn, perRow;  ///< The slopes of the depth.
    Real slack;              ///< No sub-ray is further than this from the plane with those slopes.
    Real sharpness;          ///< One over the squared distance to the face's silhouette, in cells.
    Real truncation;         ///< An estimate of the error of `mean`, rounding aside. It is endless in an edge cell.
    Triple<Real> perShift;   ///< How the depth changes as the whole ray is moved.
};

/// The middle ray of each cell as one solid sees it, and how that ray changes across the cell.
template <class Real>
class CellRay {
public:
    PS_PER_CELL CellRay(const LocalRays& rays, const ClipPlane<float>* planes, const RayGrid& grid,
                        const RayPlace<Real>& place)
        : rays_(rays), planes_(planes), grid_(grid), ray_(rays, grid, place) {
        const Real sine = ray_.offset.x * grid.anglePerColumn;
        const Real cosine = Real(1) - ray_.offset.z * grid.anglePerColumn;
        shiftPerColumn_ = mixed(cosine, sine);
        shiftCurvature_ = mixed(sine * -grid.anglePerColumn, cosine * grid.anglePerColumn);
        shiftPerRow_ = {Real(rays.perRow.x), Real(rays.perRow.y), Real(rays.perRow.z)};

        const Triple<Real>& world = ray_.worldStepMm;
        const Real perSquare = reciprocal(ray_.squareMm);
        lengthPerColumn_ = (world.x * cosine + world.z * sine) * grid.columnMm * perSquare;
        lengthPerRow_ = world.y * grid.rowMm * perSquare;
        const Real spread = perSquare * (grid.columnMm * grid.columnMm + grid.rowMm * grid.rowMm);
        lengthLaplacian_ = spread - lengthPerColumn_ * lengthPerColumn_ - lengthPerRow_ * lengthPerRow_ +
                           (world.z * cosine - world.x * sine) * (grid.columnMm * grid.anglePerColumn) * perSquare;
        angleSquared_ = spread + grid.anglePerColumn * grid.anglePerColumn;
    }

    PS_PER_CELL const LocalRay<Real>& ray() const { return ray_; }

    PS_PER_CELL Interval<Real> chord() const {
        Interval<Real> inside[] = {ray_.whole(rays_, Real(0))};
        keepInside(inside, rays_.body, planes_, ray_.centered);
        return inside[0];
    }

    /// Returns a positive number where any sub-ray may meet the solid. Moving a ray along itself changes nothing, so
    /// only the part of a sub-ray's shift that lies across the middle ray counts.
    PS_PER_CELL Real mayMeet() const {
        const Triple<Real> across = acrossRay(shiftPerColumn_);
        const Triple<Real> down = acrossRay(shiftPerRow_);
        const Real diagonal = root(across.dot(across) + down.dot(down) + magnitude(across.dot(down)) * 2.0F);
        Interval<Real> grown[] = {ray_.whole(rays_, ray_.rounding + rays_.largestShift * grid_.reach)};
        // The last term is for the rounding of `diagonal`.
        grown[0].growth =
            diagonal * (rays_.farthest * grid_.reach) + ray_.rounding + (rays_.largestSag + rays_.largestShift * 1e-6F);
        keepInside(grown, rays_.body, planes_, ray_.centered);
        return grown[0].leave - grown[0].enter;
    }

    /// The mean length in the world of one of the ray's steps, in units of the view's own t.
    PS_PER_CELL Real meanStepMm() const {
        return root(ray_.squareMm) * (lengthLaplacian_ * grid_.laplacianShare + 1.0F);
    }

    PS_PER_CELL Real lengthMmOf(const Interval<Real>& chord) const {
        return chord.length() * root(ray_.squareMm) * rays_.unit;
    }

    PS_PER_CELL Real meanMmBetween(const ChordEnd<Real>& enter, const ChordEnd<Real>& leave) const {
        return (leave.mean - enter.mean) * meanStepMm() * rays_.unit;
    }

    /// Returns 1 where a chord's error, in steps, is small beside the chord or beside the solid's longest.
    PS_PER_CELL Real isAccurate(Real error, Real chordMm) const {
        const Real allowedMm = greater(chordMm, Real(rays_.longChordMm)) * thresholds::maxError;
        return ifLess(error * root(ray_.squareMm) * rays_.unit, allowedMm, Real(1), Real(0));
    }

    /// `depth` is one of the two ends of `chord()`.
    PS_PER_CELL ChordEnd<Real> endAt(Real depth) const {
        const Real zero(0);
        const Triple<Real>& step = ray_.centered.step;
        const Triple<Real> point = plusTimes(ray_.centered.origin, step, depth);
        NearestFace<Real> face;
        forEachFace(rays_.body, planes_, point, face);
        const Triple<Real>& gradient = face.gradient;
        // A ray that starts inside the solid enters at its start, on no face.
        const Real onFace = ifLess(ray_.whole(rays_, zero).enter, depth, Real(1), zero);
        const Real perRate = onFace * reciprocal(nonZero(gradient.dot(step)));

        // The point must stay on the face, which gives the slopes.
        const Real lever = (ray_.centered.middle + depth) * rays_.turn + rays_.lever;
        const Real risePerColumn = gradient.dot(shiftPerColumn_);
        const Real risePerRow = gradient.dot(shiftPerRow_);
        const Real fall = zero - lever * perRate;
        const Real perColumn = risePerColumn * fall;
        const Real perRow = risePerRow * fall;
        const Triple<Real> pointPerColumn = plusTimes(times(shiftPerColumn_, lever), step, perColumn);
        const Triple<Real> pointPerRow = plusTimes(times(shiftPerRow_, lever), step, perRow);

        // The same condition gives the Laplacian: from the face's curvature, the rays' spread and the detector's curve.
        const Real ofFace = (bent(pointPerColumn, pointPerColumn) + bent(pointPerRow, pointPerRow)) * face.curved;
        const Real ofSpread = (perColumn * risePerColumn + perRow * risePerRow) * (2 * rays_.turn);
        const Real ofDetector = gradient.dot(shiftCurvature_) * lever;
        const Real laplacian = zero - (ofFace + ofSpread + ofDetector) * perRate;
        const Real bend = (magnitude(ofFace) + magnitude(ofSpread) + magnitude(ofDetector)) * magnitude(perRate);

        // The series ends where the ray is tangent to the face.
        const Real ratePerColumn = (bent(pointPerColumn, step) * face.curved + risePerColumn * rays_.turn) * perRate;
        const Real ratePerRow = (bent(pointPerRow, step) * face.curved + risePerRow * rays_.turn) * perRate;
        const Real sharpness = (ratePerColumn * ratePerColumn + ratePerRow * ratePerRow) * 4.0F +
                               magnitude(bent(step, step) * face.curved * perRate) * bend + angleSquared_;

        const Triple<Real> perShift = times(gradient, perRate);
        const Real slack = bend * 0.5F + sizeOf(perShift) * ray_.rounding;
        FacesInReach<Real> faces{pointPerColumn, pointPerRow, step, slack, ray_.rounding * 2.0F, zero};
        forEachFace(rays_.body, planes_, point, faces);
        // Each test is written so that a NaN fails it.
        const Real edge(endless<Real>);
        Real truncation = bend * sharpness * fourthOrderShare;
        truncation = ifLess(sharpness, Real(thresholds::maxSharpness), truncation, edge);
        truncation = ifLess(angleSquared_, Real(thresholds::maxCellAngle * thresholds::maxCellAngle), truncation, edge);
        truncation = ifLess(magnitude(faces.count - onFace), Real(0.5F), truncation, edge);

        const Real weighting = (perColumn * lengthPerColumn_ + perRow * lengthPerRow_) * 2.0F;
        return {depth + (laplacian + weighting) * grid_.laplacianShare,
                perColumn,
                perRow,
                slack,
                sharpness,
                truncation,
                perShift};
    }

    /// Bounds what rounding does to the length of a chord. Most of it moves the whole ray, which does not change the
    /// chord between two parallel faces.
    PS_PER_CELL Real roundingBetween(const ChordEnd<Real>& enter, const ChordEnd<Real>& leave) const {
        const Real ofEachEnd = (ray_.mostSteps + 1.0F) * (2 * rays_.roundingPerStep);
        return sizeOf(plusTimes(leave.perShift, enter.perShift, Real(-1))) * ray_.rounding +
               (sizeOf(enter.perShift) + sizeOf(leave.perShift)) * ofEachEnd;
    }

    static PS_PER_CELL Real sizeOf(const Triple<Real>& v) { return magnitude(v.x) + magnitude(v.y) + magnitude(v.z); }

private:
    /// The error of a mean near a silhouette, as a share of the Laplacian times the sharpness.
    static constexpr float fourthOrderShare = 2.6e-3F;

    static PS_PER_CELL Triple<Real> times(const Triple<Real>& v, Real factor) {
        return {v.x * factor, v.y * factor, v.z * factor};
    }

    static PS_PER_CELL Triple<Real> plusTimes(const Triple<Real>& v, const Triple<Real>& other, Real factor) {
        return {v.x + other.x * factor, v.y + other.y * factor, v.z + other.z * factor};
    }

    /// A sum of the detector's tangent and its normal, as they are in the middle of the box.
    PS_PER_CELL Triple<Real> mixed(Real tangent, Real normal) const {
        return {tangent * rays_.perColumn.x + normal * rays_.perSag.x,
                tangent * rays_.perColumn.y + normal * rays_.perSag.y,
                tangent * rays_.perColumn.z + normal * rays_.perSag.z};
    }

    PS_PER_CELL Triple<Real> acrossRay(const Triple<Real>& v) const {
        return plusTimes(v, ray_.centered.step, Real(0) - v.dot(ray_.centered.step) * ray_.centered.perSquare);
    }

    /// The second derivative of the solid's curved face, along two vectors.
    PS_PER_CELL Real bent(const Triple<Real>& a, const Triple<Real>& b) const {
        return a.x * b.x + a.y * b.y + a.z * b.z * bendAlongZ(rays_.body);
    }

    const LocalRays& rays_;
    const ClipPlane<float>* planes_;
    const RayGrid& grid_;
    LocalRay<Real> ray_;
    Triple<Real> shiftPerColumn_, shiftPerRow_, shiftCurvature_;  ///< The derivatives of LocalRays' `shift`.
    Real lengthPerColumn_, lengthPerRow_, lengthLaplacian_;       ///< Those of the step's length, as shares of it.
    Real angleSquared_;                                           ///< How far the ray and the detector turn in a cell.
};

/// One end of a layer's chord, in the view's own t.
template <class Real>
struct LayerEnd {
    Real depth, perColumn, perRow, slack;

    /// How far the two may pass each other within the cell. The mean is wrong by less than this, times the density.
    PS_PER_CELL Real overshoot(const LayerEnd& other) const {
        const Real reach = (magnitude(perColumn - other.perColumn) + magnitude(perRow - other.perRow)) * 0.5F;
        return greater(reach + (slack + other.slack) - magnitude(depth - other.depth), Real(0));
    }
};

/// Sums the smooth cells of a patch, and finds its edge cells. Give it the solids from the last to the first. With a
/// spectrum, `Paths` is SlopedPaths.
template <class Real, bool withLayers, class Paths = NoPaths>
class SmoothSum {
public:
    PS_PER_CELL SmoothSum(const RayGrid& grid, const ClipPlane<float>* planes, const SolidSummary& summary, Real column,
                          Real row, Paths* paths = nullptr)
        : grid_(grid), planes_(planes), summary_(summary), place_{column, row, Real(0), Real(0)}, paths_(paths) {}

    /// Returns whether the edge cells must trace this solid. They need not if it adds, and is smooth all over the
    /// patch, unless there is a spectrum.
    PS_PER_CELL bool add(const LocalRays& rays) {
        const Real zero(0), one(1);
        const Real inBox = ifLess(zero, LocalRay<Real>::depthInBox(rays, place_), one, zero);
        const bool isLayer = withLayers && rays.isLayer;
        Real meets = inBox, edge = inBox, mean = zero;
        if (!rays.needsFloat64 && rays.largestShift < thresholds::maxCellGrowth) {
            const CellRay<Real> cell(rays, planes_, grid_, place_);
            // Where every cell is an edge cell already, it only matters whether the solid is there at all.
            const Interval<Real> chord = anyLessInPatch(edge_, one) ? cell.chord() : Interval<Real>{zero, zero, zero};
            const Real hit = ifLess(chord.enter, chord.leave, inBox, zero);
            if (anyLessInPatch(hit, inBox)) meets = ifLess(zero, cell.mayMeet(), inBox, hit);
            edge = meets;
            if (anyLessInPatch(zero, hit)) {
                const ChordEnd<Real> enter = cell.endAt(chord.enter);
                const ChordEnd<Real> leave = cell.endAt(chord.leave);
                const Real smooth =
                    isLayer ? addLayer(rays, cell, enter, leave, hit) : meanAlone(rays, cell, enter, leave, hit, mean);
                edge = meets - smooth;
            }
        }
        edge_ = greater(edge_, edge);
        const bool traced = anyLessInPatch(zero, isLayer || Paths::kept ? meets : edge);
        if (traced) {
            ofTraced_ = ofTraced_ + mean;
        } else {
            ofUntraced_ = ofUntraced_ + mean;
        }
        return traced;
    }

    /// Returns 1 for each edge cell, and 0 for the others.
    PS_PER_CELL Real edgeCells() const {
        if constexpr (!withLayers) return edge_;
        const Real allowed = greater(magnitude(ofLayers_), Real(summary_.peakLowerBound)) * thresholds::maxError;
        return ifLess(layerErrorMm_ * summary_.largestDensity, allowed + std::numeric_limits<float>::min(), edge_,
                      Real(1));
    }

    /// The whole value of a smooth cell, and in an edge cell the part that need not be traced.
    PS_PER_CELL Real mean() const {
        return ifLess(Real(0), edgeCells(), ofUntraced_, ofUntraced_ + (ofTraced_ + ofLayers_));
    }

private:
    static constexpr int room = withLayers ? thresholds::maxSmoothLayers : 1;

    /// Sets the mean of a solid that adds. Returns 1 for each cell where that is accurate.
    PS_PER_CELL Real meanAlone(const LocalRays& rays, const CellRay<Real>& cell, const ChordEnd<Real>& enter,
                               const ChordEnd<Real>& leave, Real hit, Real& mean) {
        const Real meanMm = cell.meanMmBetween(enter, leave);
        const Real error =
            greater(cell.roundingBetween(enter, leave), (enter.truncation + leave.truncation) * truncationWeight);
        const Real smooth = cell.isAccurate(error, meanMm) * hit;
        mean = ifLess(Real(0), smooth, meanMm * rays.density, Real(0));
        if constexpr (Paths::kept) {
            const Real zero(0), stepMm = cell.meanStepMm() * rays.unit;
            paths_->add(rays, ifLess(zero, smooth, meanMm, zero),
                        ifLess(zero, smooth, (leave.perColumn - enter.perColumn) * stepMm, zero),
                        ifLess(zero, smooth, (leave.perRow - enter.perRow) * stepMm, zero));
        }
        return smooth;
    }

    /// While the ends of all layers keep their order, a sub-ray's sum is linear in them, so their means can be cut as
    /// one ray's depths are. Returns 1 for each cell where this layer's own ends are smooth.
    PS_PER_CELL Real addLayer(const LocalRays& rays, const CellRay<Real>& cell, const ChordEnd<Real>& enter,
                              const ChordEnd<Real>& leave, Real hit) {
        const Real zero(0);
        const Real truncation = enter.truncation + leave.truncation;
        const Real smooth = ifLess(truncation, Real(1), hit, zero);
        if (!anyLess(zero, smooth) || endCount_ == 2 * room) return zero;

        const Real origin = cell.ray().centered.middle * rays.unit + (rays.depth - summary_.depth);
        const LayerEnd<Real> first = layerEndOf(enter, origin, rays.unit, smooth);
        const LayerEnd<Real> second = layerEndOf(leave, origin, rays.unit, smooth);
        const Real rounding = (cell.sizeOf(enter.perShift) + cell.sizeOf(leave.perShift)) * cell.ray().rounding;
        Real error = (truncation * truncationWeight + rounding) * rays.unit +
                     (magnitude(first.depth) + magnitude(second.depth)) * 0x1p-23F;
        for (int index = 0; index < endCount_; ++index) {
            const LayerEnd<Real> other = ends_[index];
            error = error + first.overshoot(other) + second.overshoot(other);
        }
        ends_[endCount_++] = first;
        ends_[endCount_++] = second;

        const Real stepMm = ifLess(zero, smooth, cell.meanStepMm(), zero);
        layerErrorMm_ = layerErrorMm_ + ifLess(zero, smooth, error * stepMm, zero);
        const Real uncovered = cutOut(cuts_, cutCount_, room, first.depth, second.depth);
        ofLayers_ = ofLayers_ + uncovered * stepMm * rays.density;
        if constexpr (Paths::kept) paths_->addLayer(rays, first, second, uncovered, stepMm);
        // Most crossings are far beyond the bound. Marking those now saves the work on the layers to come.
        const Real generous = greater(magnitude(ofLayers_), Real(summary_.peakLowerBound)) * (4 * thresholds::maxError);
        edge_ = ifLess(generous, layerErrorMm_ * summary_.largestDensity, Real(1), edge_);
        return smooth;
    }

    /// Where the cell is not smooth, the end cuts nothing and passes no other.
    static PS_PER_CELL LayerEnd<Real> layerEndOf(const ChordEnd<Real>& end, Real origin, float unit, Real smooth) {
        const Real zero(0);
        return {ifLess(zero, smooth, end.mean * unit + origin, zero), ifLess(zero, smooth, end.perColumn * unit, zero),
                ifLess(zero, smooth, end.perRow * unit, zero),
                ifLess(zero, smooth, end.slack * unit, Real(-endless<Real>))};
    }

    const RayGrid& grid_;
    const ClipPlane<float>* planes_;
    const SolidSummary& summary_;
    RayPlace<Real> place_;
    Paths* paths_;
    Real edge_{0};
    Real ofUntraced_{0}, ofTraced_{0}, ofLayers_{0};
    Real layerErrorMm_{0};
    int endCount_ = 0, cutCount_ = 0;
    LayerEnd<Real> ends_[2 * room];
    Cut<Real> cuts_[room];
};
