#include "app/commands/stack_input.h"

#include "app/base/errors.h"
#include "app/commands/recorded_geometry_check.h"
#include "app/io/images/recorded_geometry.h"
#include "app/io/images/stack_fit.h"
#include "app/io/scene/scene_overrides.h"

namespace phantomscope::app {

std::shared_ptr<ViewSource> openStackFor(Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                         const Request& request) {
    std::shared_ptr<ViewSource> source = stack.opened;
    if (stack.array) {
        source = openArray(*stack.array, stack.layout, scene.scanner.detector, views.size());
    } else if (!source) {
        source =
            openStack(stack.path, scene.scanner.detector, stack.layout, views, scene.scanner.trajectory.viewCount());
        std::ranges::copy(filesOfStack(stack.path), std::back_inserter(request.filesRead));
    }
    const StackShape& shape = source->shape();
    if (shape.stated) {
        const Scene stated = withDetectorOf(shape, std::move(scene));
        scene = withOverrides(stated, request.overrides);
        request.note(scene.scanner == stated.scanner
                         ? detectorNote(shape)
                         : diagnostic("{}, except where {} differs", detectorNote(shape), Option::Set));
    }
    refuseOtherOrder(shape, stack.layout.order, scene.scanner.detector, static_cast<int>(views.size()));
    checkFit(shape, scene.scanner.detector, views);
    if (!shape.numbers.empty() && !std::ranges::equal(shape.numbers, views, {}, {}, &SelectedView::number)) {
        request.note(fmt::format("the files numbered {} to {} are taken, in order, for views {} to {}",
                                 shape.numbers.front(), shape.numbers.back(), views.front().number,
                                 views.back().number));
    }
    return source;
}

void requireRecordedGeometry(const Scene& scene, const ViewSelection& views, ViewSource& source,
                             const GivenStack& stack, const Request& request) {
    for (const auto& file : geometryFilesBeside(stack.path, source.shape())) request.filesRead.push_back(file.second);
    checkRecordedGeometry(scene.scanner, views, source, stack.path);
}

}  // namespace phantomscope::app
