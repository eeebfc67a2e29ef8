// The SIMD twin of the per-ray path. Included once for each instruction set, after per_ray.inl.

/// Adds a band's per-ray solids to the image, one patch at a time. A patch is a vector of cells, about square.
class TracedBand {
public:
    explicit TracedBand(const Band& band) : band_(band), tiles_((band.detector.columns - 1) / tileColumns + 1) {
        for (std::size_t word = band.present.size(); word-- > 0;) {
            for (std::uint64_t bits = band.present[word]; bits != 0;) {
                const int bit = 63 - std::countl_zero(bits);
                bits ^= std::uint64_t{1} << bit;
                const std::size_t solid = word * 64 + bit;
                if (band.shadows[solid].method != Method::PerRay) continue;
                const CellBox& box = band.shadows[solid].box;
                for (int tile = box.firstColumn / tileColumns; tile * tileColumns < box.endColumn; ++tile) {
                    tiles_[tile].push_back({box, static_cast<int>(solid)});
                }
            }
        }
    }

    void add() {
        for (int column = 0; column < band_.detector.columns; column += patchColumns) {
            const std::vector<Entry>& inTile = tiles_[column / tileColumns];
            for (int row = band_.firstRow; row < band_.endRow && !inTile.empty(); row += patchRows) {
                patch_ = {column, std::min(band_.detector.columns, column + patchColumns), row,
                          std::min(band_.endRow, row + patchRows)};
                addPatch(inTile);
            }
        }
    }

    template <class Visit>
    HWY_INLINE void forEach(Visit& visit) {
        for (const int solid : inReach_) visit(band_.rays[solid]);
        countHits(inReach_.size());
    }

    HWY_INLINE Floats settle(int subRay, Floats excess, Floats integrals) {
        if (!anyLess(Floats(0), excess)) return integrals;
        std::array<float, Floats::count> values = integrals.values();
        settleLanes(subRay, excess.values(), values);
        return Floats::load(values.data());
    }

private:
    static constexpr int tileColumns = 16;
    static constexpr int patchColumns = std::min(Floats::count, 4);
    static constexpr int patchRows = Floats::count / patchColumns;

    struct Entry {
        CellBox box;
        int solid;
    };

    void addPatch(const std::vector<Entry>& inTile) {
        std::array<float, Floats::count> across, down;
        for (int lane = 0; lane < Floats::count; ++lane) {
            across[lane] = static_cast<float>(columnOf(lane));
            down[lane] = static_cast<float>(rowOf(lane));
        }
        const Floats columns = Floats::load(across.data());
        const Floats rows = Floats::load(down.data());
        inReach_.clear();
        for (const Entry& entry : inTile) {
            if (entry.box.meets(patch_) &&
                anyLess(Floats(0), mayMeet(band_.rays[entry.solid], band_.planes, band_.grid, columns, rows))) {
                inReach_.push_back(entry.solid);
            }
        }
        countHits(inTile.size());
        if (inReach_.empty()) return;

        const RayGrid grid = band_.grid;
        const int subRays = grid.subsamples * grid.subsamples;
        const Floats means = band_.model.overlap == Overlap::Add
                                 ? tracedMean<Overlap::Add, 1>(*this, band_.planes, grid, columns, rows, 0, subRays)
                                 : tracedMean<Overlap::Replace, thresholds::maxCutsOnHost>(*this, band_.planes, grid,
                                                                                           columns, rows, 0, subRays);
        const std::array<float, Floats::count> values = means.values();
        for (int lane = 0; lane < Floats::count; ++lane) {
            if (columnOf(lane) >= patch_.endColumn || rowOf(lane) >= patch_.endRow) continue;
            band_.image[static_cast<std::size_t>(rowOf(lane)) * band_.detector.columns + columnOf(lane)] +=
                values[lane];
        }
    }

    int columnOf(int lane) const { return patch_.firstColumn + lane % patchColumns; }
    int rowOf(int lane) const { return patch_.firstRow + lane / patchColumns; }

    HWY_NOINLINE void settleLanes(int subRay, const std::array<float, Floats::count>& excess,
                                  std::array<float, Floats::count>& integrals) const {
        for (int lane = 0; lane < Floats::count; ++lane) {
            if (excess[lane] > 0) integrals[lane] = exactIntegral(band_, inReach_, columnOf(lane), rowOf(lane), subRay);
        }
    }

    /// Reading the clock for every patch would cost more than a light one.
    HWY_INLINE void countHits(std::size_t hits) {
        hitsSinceCheck_ += hits;
        if (hitsSinceCheck_ < 10'000) return;
        hitsSinceCheck_ = 0;
        throwIfStopped(band_.stop);
    }

    const Band& band_;
    std::vector<std::vector<Entry>> tiles_;
    CellBox patch_;
    std::vector<int> inReach_;
    std::size_t hitsSinceCheck_ = 0;
};
