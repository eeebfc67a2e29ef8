// Voxels that are sampled at their centres make each shape a little larger, smaller or displaced. In a plain phantom
// that can look like another size, density or place of the whole. This says how large such errors are likely to be.
#pragma once

#include "app/compare/fit_level.h"
#include "app/compare/judge.h"

namespace phantomscope::app::diagnosis {

struct VoxelErrors {
    /// What one of the whitening's patterns stands for.
    struct Move {
        std::size_t solid;
        int side;  ///< As in SnappedFaces.
        double outwardMm;
    };

    Whitening whitening;
    std::vector<Move> moves;

    /// The mistakes with each face where it likeliest lies. `measured` is from a level with this whitening.
    Mistakes withFacesMoved(const Measured& measured) const;
};

/// The errors of the shapes' faces as `simplest` shows them, for voxels of the size that its remainder suggests.
/// `closest` is the best fit so far, and `judge` knows the noise. Nothing if those errors are too small to matter.
std::optional<VoxelErrors> voxelErrorsOf(Level& level, const Mistakes& simplest, const Mistakes& closest,
                                         const Judge& judge);

}  // namespace phantomscope::app::diagnosis
