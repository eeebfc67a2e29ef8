#pragma once

#include "app/scene/scene.h"
#include "app/shapes/chord.h"
#include "gpu/math/bounds.h"

namespace phantomscope::app {

/// Asks single rays about one solid in one view, whatever the solid and the scanner.
/// Points are in millimetres along the detector's surface, rightward and upward of its centre.
class RayProbe {
public:
    RayProbe(const gpu::Model& model, std::size_t solid, const gpu::Pose& pose, const gpu::Detector& detector)
        : solid_(model.solids[solid]),
          planes_(model.planes.data()),
          pose_(pose),
          detector_(detector),
          box_(gpu::boundsOf(solid_, gpu::frameOf(pose, detector), detector)) {}

    /// The cells that the shadow may cover.
    const gpu::CellBox& box() const { return box_; }

    /// From 0 to 1 across the box, and down it.
    Pair pointInBox(double across, double down) const {
        return {(box_.firstColumn + across * box_.columns() - detector_.columns / 2.0) * detector_.cellWidthMm,
                (detector_.rows / 2.0 - box_.firstRow - down * box_.rows()) * detector_.cellHeightMm};
    }

    bool shades(const Pair& point) const {
        return chordOf(solid_, planes_, rayThrough(pose_, detector_, point)).lengthMm > 0;
    }

    /// Whether the detector's own surface, from its bottom to its top at this distance across, runs through the solid.
    bool cutsColumn(double acrossMm) const {
        const gpu::Vec3 bottomMm = placeOnDetector(pose_, detector_, {acrossMm, -detector_.heightMm() / 2});
        const Chord chord = chordOf(solid_, planes_, {bottomMm, pose_.up});
        return chord.lengthMm > 0 && chord.enterMm < detector_.heightMm();
    }

private:
    const gpu::Solid& solid_;
    const gpu::Plane* planes_;
    gpu::Pose pose_;
    gpu::Detector detector_;
    gpu::CellBox box_;
};

}  // namespace phantomscope::app
