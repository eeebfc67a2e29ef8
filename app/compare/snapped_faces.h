// Voxels that are sampled at their centres move a flat face that lies along their grid, by up to half their size.
// That can look like another size or place of the whole phantom, so such faces are fitted before it is blamed.
#pragma once

#include "app/compare/fit_level.h"

namespace phantomscope::app::diagnosis {

/// The moves of one solid's faces. It puts them last in the list, where a fit finds its parameters.
SnappedFaces& snappedFacesOf(Mistakes& mistakes, std::size_t solid);

/// The mistakes, with those faces of the largest shapes fitted too. No face moves further than voxels of a few cells
/// could move it.
Mistakes withFacesSnapped(Level& level, Mistakes mistakes);

Mistakes withOnlyFlatFacesMoved(const MistakenScan& scan, Mistakes mistakes);

/// The width of a cell, in millimetres of our phantom.
double cellAtAxisMm(const MistakenScan& scan, const Mistakes& mistakes);

/// Whether voxels that move such faces could imitate this mistake.
bool mayBeSnapping(const MistakenScan& scan, const Mistakes& mistakes, CauseId id);

/// Whether the last changed shape has another size, but only as voxels could give it by moving its flat faces.
bool movesOnlyFlatFaces(const MistakenScan& scan, const Mistakes& mistakes);

/// One ray in each cell would then meet a face by whole rows, so the picture would jump as the face moves, and no fit
/// could follow it.
bool singleRaysRunAlongFaces(const MistakenScan& scan, const Mistakes& mistakes);

/// The furthest that any face has moved.
double largestSnapMm(const Mistakes& mistakes);

}  // namespace phantomscope::app::diagnosis
