// A few views of their stack at one resolution, and how well a set of mistakes fits them.
#pragma once

#include <map>

#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// The views that the search works on.
struct Probes {
    ViewSelection views;
    std::vector<std::vector<float>> cells;  ///< As they were read.
};

struct Fit {
    Mistakes mistakes;
    double loss = 0;  ///< The mean square of the difference, in their units after any logarithm.
};

class Level {
public:
    enum class Kind : std::uint8_t {
        Blurred,  ///< So that a guess which is some way off still overlaps.
        Binned,
        Whole,
    };

    /// Unless it is whole, a view has about `side` × `side` cells. One level serves mistakes that all have
    /// Transmission, or all lack it.
    Level(MistakenScan& scan, const Probes& probes, Kind kind, double side = 0);

    const ViewSelection& views() const { return probes_.views; }
    gpu::Detector gridOf(const Mistakes& mistakes) const;
    /// View after view, arranged and with any logarithm taken. Cells that may be unwritten are NaN.
    const std::vector<float>& theirs(const Mistakes& mistakes);
    std::vector<float> ours(const Mistakes& mistakes, std::span<const SelectedView> views);

    /// Sets the brightness and the value scale, where the mistakes have them, by least squares.
    Fit fitValues(const Mistakes& mistakes, std::span<const float> ours);
    Fit measure(const Mistakes& mistakes);
    /// Moves the angle, shift and size too, by Gauss-Newton steps.
    Fit refine(const Mistakes& mistakes, int steps);

private:
    /// `difference` becomes theirs minus ours, and 0 where theirs is left out.
    Fit measure(const Mistakes& mistakes, std::vector<float>& difference);
    Mistakes moved(Mistakes mistakes, int parameter, double steps) const;

    MistakenScan& scan_;
    const Probes& probes_;
    Kind kind_;
    double side_;
    std::map<int, std::vector<float>> theirs_;  ///< Their cells, in each orientation.
};

}  // namespace phantomscope::app::diagnosis
