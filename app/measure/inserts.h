#pragma once

#include <map>
#include "app/scene/scene.h"

namespace phantomscope::app {

struct InsertRegions {
    /// On axial reconstructions: for each slice a background in the body, and then a circle in each of its inserts.
    Measurements regions;
    std::size_t leftOut = 0;  ///< Inserts that are too small for a region, not uniform, or past the limits.
};

/// At most 200 regions on 12 slices. Each is 60% as wide as its insert. Throws InputError if there is none.
InsertRegions regionsOfInserts(const Scene& scene);

/// For each round axial region that is named after a shape and centred on it, its place and its height under the shape.
using RegionTies = std::map<std::string, std::pair<std::size_t, double>>;
RegionTies tiesOf(const Scene& scene);
/// Moves those regions to where the first shapes of their names are now.
void followTies(Scene& scene, RegionTies ties);

/// Adds them to the scene's measurements, in place of any earlier ones of the same names.
void mergeMeasurements(Measurements& all, const Measurements& added);

}  // namespace phantomscope::app
