// Finds what is wrong with the same cells in every view: dead or hot cells, and an uneven gain.
#pragma once

#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

class CellSurvey {
public:
    /// `bound` is the tolerance in our units.
    explicit CellSurvey(double bound) : bound_(bound) {}

    /// The pair has the other mistakes undone, and no cell left out for being 0.
    void add(const ViewPair& pair);
    /// Null if there are none. It takes three views to tell.
    std::shared_ptr<const CellFaults> faults() const;

private:
    struct Sums {
        float views = 0;
        float errors = 0, errorSquares = 0;
        float products = 0, ourSquares = 0;  ///< Of our value with the error, and with itself.
        float ours = 0, ourFourths = 0;
        float least = HUGE_VALF, most = -HUGE_VALF;
        float spikes = 0;  ///< The views in which the error is far larger than that of the cells around it.
    };

    void addErrors(const ViewPair& pair, int firstRow, int endRow);
    void addSpikes(const ViewPair& pair, int firstRow, int endRow);
    bool isBad(const Sums& cell) const;
    /// Adds the rest of each row or column that is stuck as a whole, which is wrong only where it is shaded.
    void completeLines(std::vector<bool>& bad) const;
    void findGains(CellFaults& faults) const;

    double bound_;
    int views_ = 0;
    int columns_ = 0;
    std::vector<Sums> cells_;
    std::vector<float> errors_;  ///< The sizes of those in the last view.
};

/// The faults that a survey of these views finds once the mistakes are undone, or null.
std::shared_ptr<const CellFaults> cellFaultsIn(MistakenScan& scan, const Mistakes& mistakes, bool noisy,
                                               const ViewSelection& views, ViewSource& source, double bound);

}  // namespace phantomscope::app::diagnosis
