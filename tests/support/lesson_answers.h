// The answers of the built-in lessons, worked out from their geometry, by each step's title.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace phantomscope::test {

/// Right to the last digit given.
inline const std::map<std::string, std::string_view> knownNumbers{
    {"One ray", "100.0"},
    {"Transmission", "0.135"},
    {"Shapes add up", "60.0"},
    {"A ball on the axis", "49.2"},
    {"Nearer the source", "98.5"},
    {"A bead draws a sine", "60.0"},
    {"When it turns back", "90.0"},
    {"In a cone beam", "73.9"},
    {"Not quite a sine", "86.6"},
    {"The circle that every view sees", "98.6"},
    {"Slide the detector", "177.6"},
    {"The short scan", "191.3"},
    {"The cone angle", "3.4"},
    {"Bring the source closer", "13.5"},
    {"Coverage", "158.6"},
    {"Pitch", "1.26"},
    {"How long a point is seen", "285."},
    {"Counting photons", "1353.4"},
    {"Noise in the line integral", "1.36"},
    {"Four times the dose", "0.68"},
    // A draw about 1.36, which only the seed decides.
    {"Measure it", "1.32"},
    {"Partial volume", "250.0"},
    // From NIST's cortical bone and water.
    {"The Hounsfield scale", "1788."},
    {"Raise the energy", "1015."},
    {"Which cell draws which ring", "80.3"},
    {"Time it", "0.125"},
};

/// The place of the right choice.
inline const std::map<std::string, int> knownChoices{{"Larger, but not denser", 1},
                                                     {"Too wide to fit", 2},
                                                     {"Smear it back", 2},
                                                     {"What comes back", 2},
                                                     {"The discs come back", 1},
                                                     {"The cells set a limit", 1},
                                                     {"The focal spot", 1},
                                                     {"False twins", 2},
                                                     {"The beam hardens", 2},
                                                     {"A path and its reading", 2},
                                                     {"Metal", 2},
                                                     {"Cells differ", 1},
                                                     {"A dead cell", 1},
                                                     {"A trace that wobbles", 2},
                                                     {"What comes back of it", 2},
                                                     {"Gaps between the views", 1},
                                                     {"Guess, compare, correct", 2},
                                                     {"Off the middle", 1},
                                                     {"A point becomes a ring", 2}};

}  // namespace phantomscope::test
