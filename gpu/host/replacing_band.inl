// The SIMD twin under Overlap::Replace. Included once for each instruction set, after per_ray.inl.

/// Sums a band tile by tile: a vector of cells meets each of its tile's solids, from the last to the first.
class ReplacingBand {
public:
    explicit ReplacingBand(const Band& band) : band_(band), tiles_((band.detector.columns - 1) / tileColumns + 1) {
        for (std::size_t word = band.present.size(); word-- > 0;) {
            for (std::uint64_t bits = band.present[word]; bits != 0;) {
                const int bit = 63 - std::countl_zero(bits);
                bits ^= std::uint64_t{1} << bit;
                const std::size_t solid = word * 64 + bit;
                const CellBox& box = band.shadows[solid].box;
                for (int tile = box.firstColumn / tileColumns; tile * tileColumns < box.endColumn; ++tile) {
                    tiles_[tile].push_back(static_cast<int>(solid));
                }
            }
        }
    }

    void project() {
        const Detector& detector = band_.detector;
        for (int first = 0; first < detector.columns; first += Doubles::count) {
            const std::vector<int>& inTile = tiles_[first / tileColumns];
            if (first % tileColumns == 0) {
                targets_.clear();
                for (const int solid : inTile)
                    targets_.emplace_back(band_.model.solids[solid], band_.model.planes, band_.frame.anchorMm);
            }
            throwIfStopped(band_.stop);
            const ColumnPlace<Doubles> columns = placesOf(detector, [&](int lane) { return first + lane; });
            for (int row = band_.firstRow; row < band_.endRow; ++row) {
                inReach_.clear();
                for (std::size_t index = 0; index < inTile.size(); ++index) {
                    const CellBox& box = band_.shadows[inTile[index]].box;
                    if (box.meets({first, first + Doubles::count, row, row + 1})) inReach_.push_back(&targets_[index]);
                }
                const std::array<double, Doubles::count> means = meansOf(columns, row);
                float* cells = band_.image + static_cast<std::size_t>(row) * detector.columns + first;
                for (int lane = 0; lane < std::min(Doubles::count, detector.columns - first); ++lane) {
                    cells[lane] = static_cast<float>(means[lane]);
                }
            }
        }
    }

private:
    static constexpr int tileColumns = 32;

    std::array<double, Doubles::count> meansOf(const ColumnPlace<Doubles>& columns, int row) {
        std::array<double, Doubles::count> means{};
        const int n = inReach_.empty() ? 0 : band_.grid.count;
        for (int subRay = 0; subRay < n * n; ++subRay) {
            const Ray<Doubles> ray = subRayOf(band_.frame, band_.grid, columns, Doubles(row), subRay % n, subRay / n);
            for (Layers& layers : layers_) layers.restart();
            while (traceRound(ray)) throwIfStopped(band_.stop);
            const auto lengths = root(ray.step.dot(ray.step)).values();
            for (int lane = 0; lane < Doubles::count; ++lane)
                means[lane] += layers_[lane].integral() * lengths[lane] / (n * n);
        }
        return means;
    }

    /// Returns whether any lane needs another.
    bool traceRound(const Ray<Doubles>& ray) {
        for (const Target* target : inReach_) {
            const Hit<Doubles> hit = hitOf(*target, ray, startOf(band_.frame));
            const auto enter = (hit.middle + hit.near.enter).values();
            const auto leave = (hit.middle + hit.near.leave).values();
            for (int lane = 0; lane < Doubles::count; ++lane) {
                if (leave[lane] > enter[lane]) layers_[lane].add(enter[lane], leave[lane], target->solid.density);
            }
        }
        bool again = false;
        for (Layers& layers : layers_) again = layers.finishRound() || again;
        return again;
    }

    const Band& band_;
    std::vector<std::vector<int>> tiles_;
    std::vector<Target> targets_;
    std::vector<const Target*> inReach_;
    std::array<Layers, Doubles::count> layers_;
};
