// The SIMD twin of the per-ray path. Included once for each instruction set, after block_survey.inl.

/// Adds a band's per-ray solids to the image, one patch at a time. A patch is a vector of cells, about square.
class TracedBand {
public:
    explicit TracedBand(const Band& band) : band_(band), tiles_((band.detector.columns - 1) / tileSide + 1) {
        for (std::size_t word = band.present.size(); word-- > 0;) {
            for (std::uint64_t bits = band.present[word]; bits != 0;) {
                const int bit = 63 - std::countl_zero(bits);
                bits ^= std::uint64_t{1} << bit;
                const std::size_t solid = word * 64 + bit;
                if (band.shadows[solid].method != Method::PerRay) continue;
                const CellBox& box = band.shadows[solid].box;
                for (int tile = box.firstColumn / tileSide; tile * tileSide < box.endColumn; ++tile) {
                    tiles_[tile].push_back({box, static_cast<int>(solid)});
                }
            }
        }
    }

    void add() {
        static_assert(bandRows == tileSide);
        for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
            std::vector<Entry>& inTile = tiles_[tile];
            if (inTile.empty()) continue;
            const int firstColumn = static_cast<int>(tile) * tileSide;
            const int endColumn = std::min(band_.detector.columns, firstColumn + tileSide);
            survey(inTile, firstColumn);
            for (int row = band_.firstRow; row < band_.endRow; row += patchRows) {
                for (int column = firstColumn; column < endColumn; column += patchColumns) {
                    patch_ = {column, std::min(endColumn, column + patchColumns), row,
                              std::min(band_.endRow, row + patchRows)};
                    if (band_.nodes.groups > 0) {
                        addSpectralPatch(inTile);
                    } else {
                        addPatch(inTile);
                    }
                }
            }
        }
    }

    template <class Visit>
    HWY_INLINE void forEach(Visit& visit) {
        for (const int solid : inReach_) visit(band_.rays[solid]);
        countHits(inReach_.size());
    }

    HWY_INLINE Cells settle(const SubRayShare<Cells>& share, Cells subRays, Cells excess, Cells integrals,
                            int material) {
        if (!anyLess(Cells(0), excess)) return integrals;
        Values values = integrals.values();
        settleLanes(share.column.values(), share.row.values(), subRays.values(), excess.values(), values, material);
        return Cells::load(values.data());
    }

private:
    static constexpr int patchColumns = std::min(Cells::count, 4);
    static constexpr int patchRows = Cells::count / patchColumns;

    using Values = std::array<float, Cells::count>;

    struct Entry {
        CellBox box;
        int solid;
        int survey = -1;  ///< Its place in `surveys_`, if it has one.
    };

    void survey(std::vector<Entry>& inTile, int firstColumn) {
        surveys_.clear();
        for (Entry& entry : inTile) {
            const LocalRays& rays = band_.rays[entry.solid];
            if (!BlockSurvey::suits(rays, band_.grid)) continue;
            entry.survey = static_cast<int>(surveys_.size());
            // NOLINTNEXTLINE(modernize-use-emplace): the library's code is not compiled for this instruction set.
            surveys_.push_back(BlockSurvey(rays, band_.planes, band_.grid, firstColumn, band_.firstRow));
            countHits(1);
        }
    }

    HWY_INLINE RayPlace<Cells> cellsOfPatch() const {
        const Cells down = roundedDown(Cells::ramp() * (1.0F / patchColumns));
        return {Cells::ramp() - down * patchColumns + static_cast<float>(patch_.firstColumn),
                down + static_cast<float>(patch_.firstRow), Cells(0), Cells(0)};
    }

    int blockOfPatch() const {
        return patch_.firstRow % tileSide / blockSide * (tileSide / blockSide) +
               patch_.firstColumn % tileSide / blockSide;
    }

    HWY_INLINE Block kindOf(const Entry& entry, int block) const {
        if (!entry.box.meets(patch_)) return Block::Missed;
        return entry.survey < 0 ? Block::Other : surveys_[entry.survey][block];
    }

    HWY_INLINE Cells plainChordMm(const Entry& entry, int block, const RayPlace<Cells>& cells) const {
        const CellRay<Cells> cell(band_.rays[entry.solid], band_.planes, band_.grid, cells);
        return cell.lengthMmOf(cell.chord()) + surveys_[entry.survey].correctionMm(block);
    }

    void addPatch(const std::vector<Entry>& inTile) {
        const RayPlace<Cells> cells = cellsOfPatch();
        const Cells columns = cells.column, rows = cells.row;
        const int block = blockOfPatch();
        inReach_.clear();
        summary_ = {};
        Cells sum(0);
        bool anyMet = false;
        for (const Entry& entry : inTile) {
            const Block kind = kindOf(entry, block);
            if (kind == Block::Missed) continue;
            const LocalRays& rays = band_.rays[entry.solid];
            summary_(rays);
            anyMet = true;
            if (kind == Block::Other) {
                inReach_.push_back(entry.solid);
            } else {
                sum = sum + plainChordMm(entry, block, cells) * rays.density;
            }
        }
        countHits(inTile.size());
        if (!anyMet) return;
        if (!inReach_.empty()) {
            const Values others = band_.grid.subsamples == 1 ? traced({columns, rows, Cells(0), 0, 1, 1})
                                  : reachesLayers()          ? meansOf<true>(columns, rows)
                                                             : meansOf<false>(columns, rows);
            sum = sum + Cells::load(others.data());
        }
        addToImage(sum.values());
    }

    HWY_NOINLINE void addSpectralPatch(const std::vector<Entry>& inTile) {
        const int block = blockOfPatch();
        inReach_.clear();
        summary_ = {};
        for (const Entry& entry : inTile) {
            if (kindOf(entry, block) == Block::Missed) continue;
            summary_(band_.rays[entry.solid]);
            inReach_.push_back(entry.solid);
        }
        countHits(inTile.size() + band_.nodes.groups);
        if (inReach_.empty()) return;
        const RayPlace<Cells> cells = cellsOfPatch();
        if (band_.grid.subsamples == 1)
            return addToImage(intensities({cells.column, cells.row, Cells(0), 0, 1, 1}).least.values());

        SlopedPaths<Cells> paths(summary_.materials);
        SmoothSum<Cells, true, SlopedPaths<Cells>> smooth(band_.grid, band_.planes, summary_, cells.column, cells.row,
                                                          &paths);
        inReach_.clear();
        for (const Entry& entry : inTile) {
            const Block kind = kindOf(entry, block);
            const LocalRays& rays = band_.rays[entry.solid];
            if (kind == Block::Plain) {
                const BlockSurvey& survey = surveys_[entry.survey];
                paths.add(rays, plainChordMm(entry, block, cells), survey.mmPerColumn(block), survey.mmPerRow(block));
            }
            if (kind == Block::Plain || (kind == Block::Other && smooth.add(rays))) inReach_.push_back(entry.solid);
        }
        if (inReach_.empty()) return;
        Cells isEdge = smooth.edgeCells();
        Values attenuations = smoothAttenuation(band_.nodes, paths, band_.grid, isEdge).values();
        if (anyLess(Cells(0), isEdge)) setSpectralEdgeCells(isEdge.values(), attenuations);
        addToImage(attenuations);
    }

    HWY_INLINE void addToImage(const Values& means) const {
        float* cells =
            band_.image + static_cast<std::size_t>(patch_.firstRow) * band_.detector.columns + patch_.firstColumn;
        const hn::CappedTag<float, patchColumns> tag;
        for (int row = 0; row < patch_.rows(); ++row, cells += band_.detector.columns) {
            const float* inRow = &means[static_cast<std::size_t>(row) * patchColumns];
            if (patch_.columns() == patchColumns && hn::Lanes(tag) == patchColumns) {
                hn::StoreU(hn::Add(hn::LoadU(tag, cells), hn::LoadU(tag, inRow)), tag, cells);
            } else {
                std::transform(cells, cells + patch_.columns(), inRow, cells, std::plus());
            }
        }
    }

    /// The layers are the model's last solids, and so the list's first.
    bool reachesLayers() const { return inReach_.front() >= band_.model.firstLayer; }

    template <bool withLayers>
    HWY_NOINLINE Values meansOf(Cells columns, Cells rows) {
        SmoothSum<Cells, withLayers> smooth(band_.grid, band_.planes, summary_, columns, rows);
        std::size_t kept = 0;
        for (const int solid : inReach_) {
            if (smooth.add(band_.rays[solid])) inReach_[kept++] = solid;
        }
        inReach_.resize(kept);
        Values means = smooth.mean().values();
        if (kept > 0) addEdgeCells(smooth.edgeCells().values(), means);
        return means;
    }

    /// Some of a patch's edge cells, with their sub-rays dealt out to the lanes. Lane k has the cell k modulo `size`.
    struct EdgeGroup {
        SubRayShare<Cells> share;
        int size;
        std::span<const int> cells;
    };

    /// Goes through a patch's edge cells in groups.
    class EdgeCells {
    public:
        HWY_INLINE EdgeCells(const Values& isEdge, const CellBox& patch, int subsamples)
            : patch_(patch), subRays_(subsamples * subsamples) {
            for (int cell = 0; cell < Cells::count; ++cell) {
                cells_[count_] = cell;
                count_ +=
                    isEdge[cell] > 0 && cell % patchColumns < patch.columns() && cell / patchColumns < patch.rows();
            }
        }

        bool anyLeft() const { return first_ < count_; }

        HWY_INLINE EdgeGroup next() {
            const int size = groupSizeFor(count_ - first_, subRays_, Cells::count);
            const auto members = std::span<const int>(cells_).subspan(first_, std::min(size, count_ - first_));
            Values columns, rows, places;
            for (int lane = 0; lane < Cells::count; ++lane) {
                // Spare lanes repeat the last cell.
                const int cell = cells_[std::min(count_ - 1, first_ + (lane & (size - 1)))];
                const int row = patch_.firstRow + cell / patchColumns;
                columns[lane] = static_cast<float>(patch_.firstColumn + cell % patchColumns);
                rows[lane] = static_cast<float>(row);
                places[lane] = static_cast<float>(lane >> std::countr_zero(static_cast<unsigned>(size)));
            }
            first_ += size;
            return {{Cells::load(columns.data()), Cells::load(rows.data()), Cells::load(places.data()), 0, subRays_,
                     Cells::count / size},
                    size,
                    members};
        }

    private:
        const CellBox& patch_;
        int subRays_;
        std::array<int, Cells::count> cells_{};
        int count_ = 0, first_ = 0;
    };

    static float sumOfMember(const Values& lanes, int member, int size) {
        float sum = 0;
        for (int lane = member; lane < Cells::count; lane += size) sum += lanes[lane];
        return sum;
    }

    HWY_NOINLINE void addEdgeCells(const Values& isEdge, Values& means) {
        for (EdgeCells edges(isEdge, patch_, band_.grid.subsamples); edges.anyLeft();) {
            const EdgeGroup group = edges.next();
            const Values shares = traced(group.share);
            for (int member = 0; member < std::ssize(group.cells); ++member)
                means[group.cells[member]] += sumOfMember(shares, member, group.size);
        }
    }

    HWY_NOINLINE void setSpectralEdgeCells(const Values& isEdge, Values& attenuations) {
        for (EdgeCells edges(isEdge, patch_, band_.grid.subsamples); edges.anyLeft();) {
            const EdgeGroup group = edges.next();
            const IntensitySum<Cells> ofLanes = intensities(group.share);
            Values least = ofLanes.least.values();
            for (int lane = Cells::count - 1; lane >= group.size; --lane)
                least[lane - group.size] = std::min(least[lane - group.size], least[lane]);
            for (int lane = group.size; lane < Cells::count; ++lane) least[lane] = least[lane - group.size];
            Values shortfalls = ofLanes.shortfallBelow(Cells::load(least.data())).values();
            for (int member = 0; member < group.size; ++member)
                shortfalls[member] = sumOfMember(shortfalls, member, group.size);
            const IntensitySum<Cells> ofCells{Cells::load(least.data()), Cells::load(shortfalls.data()),
                                              static_cast<float>(group.share.end)};
            const Values means = ofCells.mean().values();
            for (int member = 0; member < std::ssize(group.cells); ++member)
                attenuations[group.cells[member]] = means[member];
        }
    }

    HWY_NOINLINE IntensitySum<Cells> intensities(const SubRayShare<Cells>& share) {
        const RayGrid grid = band_.grid;
        return tracedIntensities<thresholds::maxCutsOnHost>(*this, band_.planes, grid, summary_, share, band_.nodes);
    }

    HWY_NOINLINE Values traced(const SubRayShare<Cells>& share) {
        const RayGrid grid = band_.grid;
        return (reachesLayers() ? tracedShare<thresholds::maxCutsOnHost>(*this, band_.planes, grid, summary_, share)
                                : tracedShare<0>(*this, band_.planes, grid, summary_, share))
            .values();
    }

    HWY_NOINLINE void settleLanes(const Values& columns, const Values& rows, const Values& subRays,
                                  const Values& excess, Values& integrals, int material) const {
        for (int lane = 0; lane < Cells::count; ++lane) {
            if (excess[lane] <= 0) continue;
            integrals[lane] = exactIntegral(band_, inReach_, static_cast<int>(columns[lane]),
                                            static_cast<int>(rows[lane]), static_cast<int>(subRays[lane]), material);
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
    std::vector<BlockSurvey> surveys_;
    CellBox patch_;
    std::vector<int> inReach_;  ///< From the last solid to the first.
    SolidSummary summary_;
    std::size_t hitsSinceCheck_ = 0;
};
