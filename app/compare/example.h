// A stack to try `compare` on, which needs no file.
#pragma once

#include <memory>

#include "app/compare/mistakes.h"
#include "app/io/images/view_source.h"
#include "app/scan/backend.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// Rows upside down, and a start 30° late.
Mistakes exampleMistakes();

/// The scene's views as a projector with these mistakes would give them, free of noise. Each is computed when it is
/// read, by a projector of the source's own, and throws Cancelled when `stop` says so.
std::unique_ptr<ViewSource> exampleStack(const Scene& scene, const ViewSelection& views,
                                         const Mistakes& mistakes = exampleMistakes(), Backend backend = Backend::Cpu,
                                         gpu::StopCheck stop = {});

}  // namespace phantomscope::app
