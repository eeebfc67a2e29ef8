// From a request to the stack that it names.
#pragma once

#include "app/requests/request.h"

namespace phantomscope::app {

/// A stack that holds these views. The scene takes the detector that its header states.
std::unique_ptr<ViewSource> openStackFor(Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                         const Request& request);

}  // namespace phantomscope::app
