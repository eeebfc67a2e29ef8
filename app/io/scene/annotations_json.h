// The parts of a scene file that change no picture: groups and measurements.
#pragma once

#include "app/io/scene/json_entry.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

inline constexpr std::array<std::string_view, 5> measurementTypeNames{"ruler", "angle", "profile", "circle",
                                                                      "rectangle"};
inline constexpr std::array<std::string_view, 3> pictureKindNames{"detector", "slice", "reconstruction"};

/// Gives each shape, which has been read already, the groups that its "group" names. Throws InputError.
void readGroups(const Json& phantom, Shapes& shapes);
/// The value of a shape's "group". It must have one.
std::string groupNamesToText(const Shape& shape);
/// The value of the phantom's "groups". Empty if it needs none.
std::string groupsToText(const Shapes& shapes);

Measurements measurementsFromJson(const JsonEntry& entry);
std::string measurementsToText(const Measurements& measurements);

}  // namespace phantomscope::app
