#include "app/requests/stack_input.h"

#include "app/errors.h"
#include "app/formats/scene_overrides.h"
#include "app/stacks/stack_fit.h"

namespace phantomscope::app {

std::unique_ptr<ViewSource> openStackFor(Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                         const Request& request) {
    auto source = stack.array ? openArray(*stack.array, stack.layout)
                              : openStack(stack.path, scene.scanner.detector, stack.layout, views);
    if (!stack.array) std::ranges::copy(filesOfStack(stack.path), std::back_inserter(request.filesRead));
    const StackShape& shape = source->shape();
    if (shape.stated) {
        request.note(detectorNote(shape));
        scene = withOverrides(withDetectorOf(shape, std::move(scene)), request.overrides);
    }
    checkFit(shape, scene.scanner.detector, views);
    if (!shape.numbers.empty() && !std::ranges::equal(shape.numbers, views, {}, {}, &SelectedView::number)) {
        request.note(fmt::format("the files numbered {} to {} are taken, in order, for views {} to {}",
                                 shape.numbers.front(), shape.numbers.back(), views.front().number,
                                 views.back().number));
    }
    return source;
}

}  // namespace phantomscope::app
