// A first look at a large solid, with one ray for each block of 4 × 4 cells. It takes a block for one wide cell, and so
// uses the formulas of math/smooth_cells.inl unchanged. Included once for each instruction set, after that file.

inline constexpr int blockSide = 4;
inline constexpr int tileSide = 16;
inline constexpr int blocksInTile = (tileSide / blockSide) * (tileSide / blockSide);

enum class Block : std::uint8_t {
    Missed,  ///< No sub-ray meets the solid.
    /// The solid adds, and is so smooth that a cell's mean is the chord of its middle ray, plus a correction that the
    /// whole block shares.
    Plain,
    Other,
};

/// What one solid looks like in each block of a tile, row by row.
class BlockSurvey {
public:
    /// Whether a survey is valid, and saves more than it costs.
    static bool suits(const LocalRays& rays, const RayGrid& grid) {
        return !rays.needsFloat64 && std::min(rays.halfColumns, rays.halfRows) >= blockSide &&
               blockSide * rays.largestShift < thresholds::maxCellGrowth &&
               blockSide * grid.anglePerColumn < thresholds::maxCellAngle;
    }

    BlockSurvey(const LocalRays& cellRays, const ClipPlane<float>* planes, const RayGrid& cellGrid, int firstColumn,
                int firstRow) {
        const LocalRays rays = inBlocks(cellRays, firstColumn, firstRow);
        const RayGrid grid = inBlocks(cellGrid);
        constexpr float across = float{tileSide} / blockSide;
        for (int first = 0; first < blocksInTile; first += Cells::count) {
            const Cells zero(0), index = Cells::ramp() + static_cast<float>(first);
            const Cells row = roundedDown(index * (1 / across));
            const CellRay<Cells> block(rays, planes, grid, {index - row * across, row, zero, zero});
            const Interval<Cells> chord = block.chord();
            Cells kind = ifLess(chord.enter, chord.leave, codeOf(Block::Other), codeOf(Block::Missed));
            if (anyLess(kind, codeOf(Block::Other))) kind = ifLess(zero, block.mayMeet(), codeOf(Block::Other), kind);
            if (!rays.isLayer && anyLess(chord.enter, chord.leave)) {
                const ChordEnd<Cells> enter = block.endAt(chord.enter);
                const ChordEnd<Cells> leave = block.endAt(chord.leave);
                const Cells error = greater(block.roundingBetween(enter, leave) * roundingGrowth,
                                            (sharingError(enter) + sharingError(leave)) * truncationWeight);
                const Cells chordMm = block.lengthMmOf(chord);
                const Cells meanMm = block.meanMmBetween(enter, leave);
                const Cells isPlain = block.isAccurate(error, chordMm);
                kind = ifLess(zero, ifLess(chord.enter, chord.leave, isPlain, zero), codeOf(Block::Plain), kind);
                std::ranges::copy((meanMm - chordMm).values(), &correctionsMm_[first]);
                const Cells perCellMm = block.meanStepMm() * (rays.unit / blockSide);
                std::ranges::copy(((leave.perColumn - enter.perColumn) * perCellMm).values(), &mmPerColumn_[first]);
                std::ranges::copy(((leave.perRow - enter.perRow) * perCellMm).values(), &mmPerRow_[first]);
            }
            const std::array codes = kind.values();
            for (int lane = 0; lane < Cells::count; ++lane) {
                blocks_[first + lane] = static_cast<Block>(static_cast<int>(codes[lane]));
            }
        }
    }

    Block operator[](int block) const { return blocks_[block]; }
    float correctionMm(int block) const { return correctionsMm_[block]; }
    /// How the chord changes from cell to cell, in the middle of a plain block.
    float mmPerColumn(int block) const { return mmPerColumn_[block]; }
    float mmPerRow(int block) const { return mmPerRow_[block]; }

private:
    /// A block's middle may lie outside the solid's box, and its corners nearer to a silhouette than its middle.
    static constexpr float roundingGrowth = 1.5F;

    static HWY_INLINE Cells codeOf(Block block) { return static_cast<float>(block); }

    /// How much the correction changes from a block's middle to its corner. That is a third derivative, where the
    /// truncation of the block's own mean is a fourth.
    static HWY_INLINE Cells sharingError(const ChordEnd<Cells>& end) {
        return end.truncation * 1.2F * inverseRoot(nonZero(end.sharpness));
    }

    /// Blocks count from the tile's first.
    static LocalRays inBlocks(LocalRays rays, int firstColumn, int firstRow) {
        constexpr float side = blockSide;
        rays.originColumn = (rays.originColumn - static_cast<float>(firstColumn) - (side - 1) / 2) / side;
        rays.originRow = (rays.originRow - static_cast<float>(firstRow) - (side - 1) / 2) / side;
        for (Float3* shift : {&rays.perColumn, &rays.perRow, &rays.perSag}) {
            *shift = {shift->x * side, shift->y * side, shift->z * side};
        }
        rays.largestShift *= side;
        rays.largestSag *= side * side;
        rays.rounding *= roundingGrowth;
        rays.roundingPerStep *= roundingGrowth;
        return rays;
    }

    /// The share of the Laplacian stays that of one cell.
    static RayGrid inBlocks(RayGrid grid) {
        grid.reach = 0.5F;
        grid.laplacianShare /= blockSide * blockSide;
        grid.anglePerColumn *= blockSide;
        grid.columnMm *= blockSide;
        grid.rowMm *= blockSide;
        return grid;
    }

    std::array<Block, blocksInTile> blocks_;
    std::array<float, blocksInTile> correctionsMm_, mmPerColumn_, mmPerRow_;
};
