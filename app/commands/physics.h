// `materials` and `spectrum`.
#pragma once

#include "app/commands/command_inputs.h"

namespace phantomscope::app {

struct MaterialsQuery {
    std::vector<std::string> names;  ///< Without any, the short names and the scene's own materials are listed.
    std::optional<std::string> search;
    bool all = false;
    std::optional<double> energyKev;  ///< By default the scene's reference energy, or 70 keV.
};

/// The request may name no scene. Throws InputError.
Report describeMaterials(const Request& request, const MaterialsQuery& query);

/// The figures of the scene's beam, with its table under "table". It writes that as CSV too, if the request has an
/// output. Throws InputError, also for a scene without a spectrum.
Report describeSpectrum(const Request& request);

}  // namespace phantomscope::app
