// What a reconstruction has to say about its data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/base/diagnostic.h"

namespace phantomscope::app {

/// A reason why the data cannot determine the volume.
struct Shortfall {
    std::string cause;
    Diagnostic remedy;
    bool isOfDirections = false;  ///< Some are missing, of which an iterative method makes the best.
};

/// What is known of the scanned object, from its shapes or from its projections.
struct ScannedObject {
    double radiusMm = 0;  ///< How far it may reach from the rotation axis.
    double lowestMm = 0;  ///< Heights count like a layout's. They are infinite where the object leaves the beam.
    double highestMm = 0;
    std::vector<Shortfall> shortfalls;
    std::vector<std::string> notes;
    std::uint64_t starvedCells = 0;
};

struct Findings {
    std::vector<Shortfall> shortfalls;
    std::vector<std::string> notes;  ///< They inform about a result that is as right as its data.
    std::uint64_t starvedCells = 0;  ///< The cells, in the rows that the volume needs, which no photon reached.

    /// The causes of the shortfalls, and then the notes.
    std::vector<std::string> lines() const {
        std::vector<std::string> all;
        all.reserve(shortfalls.size() + notes.size());
        for (const Shortfall& shortfall : shortfalls) all.push_back(shortfall.cause);
        all.insert(all.end(), notes.begin(), notes.end());
        return all;
    }
};

}  // namespace phantomscope::app
