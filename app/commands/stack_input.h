// Opens the stack that a request names.
#pragma once

#include "app/commands/request.h"

namespace phantomscope::app {

/// A stack that holds these views. The scene takes the detector that its header states.
std::shared_ptr<ViewSource> openStackFor(Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                         const Request& request);

/// Refuses a scene whose views are not those that the stack records: in the descriptions of one of our TIFFs, or in
/// RTK's geometry beside a MetaImage. The arguments are as `openStackFor` left them.
void requireRecordedGeometry(const Scene& scene, const ViewSelection& views, ViewSource& source,
                             const GivenStack& stack, const Request& request);

}  // namespace phantomscope::app
