// The inserts of the presets that are too many to list. Each fits the body in its preset's file.
#pragma once

#include "app/scene/scene.h"

namespace phantomscope::app {

/// Six spokes of rods. Size falls along each spoke, and contrast from spoke to spoke.
Shapes contrastDetailRods();
/// Eight groups of four bars, from 0.2 to 2 line pairs per millimetre.
Shapes resolutionBars();
Shapes foamVoids();

}  // namespace phantomscope::app
