#include "ui/check/their_stack.h"

#include "app/base/errors.h"
#include "app/compare/example.h"

namespace phantomscope::ui {

TheirStack TheirStack::exampleOf(const app::Scene& scene) {
    // Few enough that the diagnosis comes within seconds on a laptop.
    const int mostViews = scene.phantom.shapes.size() <= 50 ? 24 : 5;
    const int step = (scene.scanner.trajectory.viewCount() + mostViews - 1) / mostViews;
    return {.views = QString("::%1").arg(step), .example = std::make_shared<const app::Scene>(scene)};
}

void TheirStack::suitViewsTo(const app::Scanner& scanner) {
    if (isExample() || views == ":") return;
    try {
        const int held = app::openStack(path.toStdString(), scanner.detector, layout)->shape().views;
        if (held == scanner.trajectory.viewCount()) views = ":";
    } catch (const app::InputError&) {
        return;  // The comparison meets the same error, and shows it.
    }
}

app::Request TheirStack::requestFor(std::shared_ptr<const app::Scene> scene) const {
    return {.sceneInMemory = std::move(scene), .views = QString(views).remove(' ').toStdString()};
}

app::ViewSelection TheirStack::viewsIn(const app::Trajectory& trajectory) const {
    return app::selectViews(trajectory, requestFor(nullptr).views);
}

std::shared_ptr<app::ViewSource> StackReader::open(const TheirStack& stack, const app::Scanner& scanner) {
    if (stack.isExample()) {
        return app::exampleStack(*stack.example, stack.viewsIn(stack.example->scanner.trajectory),
                                 app::exampleMistakes(), backend_, [this] { return stop_(); });
    }
    return app::openStack(stack.path.toStdString(), scanner.detector, stack.layout, stack.viewsIn(scanner.trajectory),
                          scanner.trajectory.viewCount());
}

void StackReader::use(const TheirStack& stack, const app::Scanner& scanner, const gpu::StopCheck& stop,
                      const std::function<void(const app::GivenStack&)>& work) {
    stop_ = stop;
    try {
        if (!source_ || revision_ != stack.revision || scanner_ != scanner) {
            source_.reset();
            source_ = open(stack, scanner);
            revision_ = stack.revision;
            scanner_ = scanner;
        }
        work({.path = stack.path.toStdString(), .layout = stack.layout, .opened = source_});
    } catch (const gpu::Cancelled&) {
        throw;
    } catch (const std::exception&) {
        source_.reset();
        throw;
    }
}

}  // namespace phantomscope::ui
