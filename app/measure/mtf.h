// The modulation transfer function of axial reconstructions.
#pragma once

#include "app/measure/picture.h"

namespace phantomscope::app {

struct MtfCurve {
    std::optional<std::string> edge;  ///< The name of the shape that it is from. Nothing for the bars.
    std::vector<Pair> points;         ///< Line pairs per millimetre, and the share of the modulation that is kept.

    /// Where it first falls to this share.
    std::optional<double> frequencyAt(double share) const;
};

/// Whether the shape has an edge that serves: it is an upright round cylinder, a ball, or a box with an upright face,
/// and the phantom is uniform on both sides.
bool hasMeasurableEdge(const Scene& scene, std::size_t shape);
/// Of those that do, the insert with the greatest contrast, or else the body.
std::optional<std::size_t> bestEdgeOf(const Scene& scene);

/// Bins the pixels by their distance from the edge, and transforms the slope of that. It runs up to the cells' Nyquist
/// frequency. Throws InputError if the shape does not serve.
MtfCurve mtfOfEdge(const Scene& scene, std::size_t shape, const Reconstructor& reconstruct);

/// One point for each set of equal bars with gaps as wide: the reconstruction's Fourier component at the bars'
/// frequency, over the truth's. It has no points if there are no such sets.
MtfCurve mtfOfBars(const Scene& scene, const Reconstructor& reconstruct);

}  // namespace phantomscope::app
