// A few views of their stack at one resolution, and how well a set of mistakes fits them.
#pragma once

#include "app/compare/least_squares.h"
#include "app/compare/mistaken_scan.h"
#include "app/compare/probes.h"
#include "app/compare/whitening.h"

namespace phantomscope::app::diagnosis {

struct Fit {
    Mistakes mistakes;
    double loss = 0;  ///< The sum of squares of the difference, in their units after any logarithm.
};

/// A fit, and what is left of their views.
struct Measured {
    Fit fit;
    Column ours, residual;
};

/// How the loss changes near a fit.
struct Slopes {
    Parameters parameters;
    std::vector<double> units;  ///< The change in each parameter that its column stands for.
    /// One for each parameter, and then two for a blur along the rows and the columns.
    std::vector<Column> columns;
    NormalEquations equations;
};

/// Both stacks are binned and smoothed before they are compared, which removes most of what voxels and noise add.
/// Every fit may also blur ours a little more or less, so that a projector's own blur is not taken for a mistake.
class Level {
public:
    enum class Kind : std::uint8_t {
        Rough,  ///< Ours are projected onto the bins, with few rays.
        Exact,  ///< Ours are projected onto the whole detector, and binned as theirs are.
    };

    /// A view gets about `side` × `side` bins. The probes have had any logarithm taken, and their NaN cells are left
    /// out. They must outlive the level.
    Level(MistakenScan& scan, const Probes& probes, Kind kind, double side);

    MistakenScan& scan() const { return scan_; }
    const ViewSelection& views() const { return probes_.views; }
    gpu::Detector gridOf(const Mistakes& mistakes) const;
    /// The change that moves the picture by up to about one bin.
    double unitOf(const Mistakes& mistakes, Parameter parameter) const;

    /// View after view, arranged and smoothed. Cells that are left out count as 0 in both.
    struct Target {
        Column cells;
        Column shares;               ///< The share of each bin that is not left out, before smoothing.
        Column constant;             ///< What a 1 in every cell would give.
        std::vector<View> patterns;  ///< For an exact level that leaves cells out, the arranged probes.
    };
    const Target& theirs(const Mistakes& mistakes);
    /// Ours for any views, with few rays, smoothed, and with nothing left out.
    Column sketch(const Mistakes& mistakes, std::span<const SelectedView> views);

    /// Ours for the probes, with few rays, as the fit sees them.
    Column rough(const Mistakes& mistakes);
    /// From now on, differences along the whitening's patterns count for less. They lie as `layout` arranges the views.
    void whitenWith(Whitening whitening, const Mistakes& layout);
    const std::optional<Whitening>& whitening() const { return whitening_; }

    /// Sets those of the gain and the offset that are among `free` by least squares.
    Measured measure(const Mistakes& mistakes, const Parameters& free);
    Fit measure(const Mistakes& mistakes) { return measure(mistakes, scan_.parametersOf(mistakes)).fit; }
    Slopes slopesAt(const Measured& measured, const Parameters& free);
    /// Moves the `free` parameters by Levenberg-Marquardt steps, and takes the slopes at most `rounds` times.
    Measured refine(const Mistakes& mistakes, const Parameters& free, int rounds);
    Fit refine(const Mistakes& mistakes, int rounds) {
        return refine(mistakes, scan_.parametersOf(mistakes), rounds).fit;
    }

private:
    void whiten(const Mistakes& mistakes, std::span<Column> columns) const;
    Column exact(const Mistakes& mistakes);
    const Target& unflipped(const Mistakes& mistakes);

    MistakenScan& scan_;
    const Probes& probes_;
    Kind kind_;
    double side_;
    std::map<int, Target> theirs_;  ///< In each orientation that has been asked for.
    std::optional<Whitening> whitening_;
    Mistakes whitenedLayout_;
};

}  // namespace phantomscope::app::diagnosis
