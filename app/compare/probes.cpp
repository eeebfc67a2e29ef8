#include "app/compare/probes.h"

#include <cmath>
#include <numbers>

namespace phantomscope::app::diagnosis {

Probes spreadProbes(const MistakenScan& scan, std::vector<int> places, std::size_t wanted, const ViewSelection& views,
                    ViewSource& source) {
    Probes probes;
    // Each step of the golden ratio lands in the widest gap so far.
    for (double share = 0.09; probes.views.size() < wanted && !places.empty();
         share = std::fmod(share + std::numbers::phi, 1)) {
        const auto place = places.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(places.size()));
        probes.views.push_back(views[*place]);
        probes.cells.push_back(scan.read(source, *place));
        places.erase(place);
    }
    return probes;
}

}  // namespace phantomscope::app::diagnosis
