#include "app/compare/causes.h"

#include <array>

namespace phantomscope::app {
namespace {

struct CauseWords {
    std::string_view name, title;
};

constexpr std::array<CauseWords, causeCount> causeWords{{
    {"not-finite", "Cells that are not numbers"},
    {"unwritten", "Cells left at zero"},
    {"bad-cells", "Dead or hot cells"},
    {"axis-order", "The array's axes in another order"},
    {"transmission", "Intensities, not line integrals"},
    {"beam-hardening", "Beam hardening"},
    {"value-scale", "Values scaled"},
    {"value-offset", "A constant added"},
    {"cell-gain", "Uneven cells"},
    {"flip-rows", "Upside down"},
    {"flip-columns", "Mirrored left to right"},
    {"transposed", "Rows and columns exchanged"},
    {"reversed-turn", "Turning the other way"},
    {"start-angle", "Another start angle"},
    {"end-angle-repeated", "The end angle included"},
    {"arc", "Another arc"},
    {"pitch", "Another table feed"},
    {"detector-shift", "Detector shifted"},
    {"axis-offset", "Axis off the central ray"},
    {"detector-roll", "Detector rolled"},
    {"detector-tilt", "Detector tilted"},
    {"beam", "Another kind of beam"},
    {"curved-detector", "Another curve of the detector"},
    {"distances", "Other distances"},
    {"size-scale", "Another size"},
    {"phantom-shift", "Phantom moved"},
    {"phantom-axes", "The phantom's axes exchanged or mirrored"},
    {"wobble", "Wobble from view to view"},
    {"shape", "A shape differs"},
    {"rays-end-at-detector", "Rays that end at the detector"},
    {"one-ray-per-cell", "One ray for each cell"},
    {"edges-only", "Voxels at the edges"},
    {"noise", "Noise"},
    {"unexplained", "Not explained"},
}};

}  // namespace

std::string_view nameOf(CauseId id) {
    return causeWords.at(static_cast<std::size_t>(id)).name;
}

std::string_view titleOf(CauseId id) {
    return causeWords.at(static_cast<std::size_t>(id)).title;
}

}  // namespace phantomscope::app
