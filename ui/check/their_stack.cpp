#include "ui/check/their_stack.h"

#include "app/base/errors.h"
#include "app/commands/recorded_geometry_check.h"
#include "app/compare/example.h"
#include "app/io/images/stack_fit.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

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

app::ViewSelection TheirStack::viewsIn(const app::Trajectory& trajectory) const {
    return app::selectViews(trajectory, QString(views).remove(' ').toStdString());
}

void StackReader::requireRecordedGeometry(const TheirStack& stack, const app::Scene& scene,
                                          const app::ViewSelection& views) {
    const app::Scanner scanner = app::withDetectorOf(source_->shape(), scene).scanner;
    app::checkFit(source_->shape(), scanner.detector, views);
    // A transposed stack fits, and the reconstruction has a plainer refusal for it.
    if (source_->shape().columns != scanner.detector.columns) return;
    app::checkRecordedGeometry(scanner, views, *source_, stack.path.toStdString(),
                               QObject::tr("“Open or Import…” on").toStdString());
}

QString StackReader::use(const TheirStack& stack, const app::Scene& scene, const app::ViewSelection& views,
                         const gpu::StopCheck& stop, const std::function<void(const Opened&)>& work) {
    stop_ = stop;
    try {
        if (!source_ || revision_ != stack.revision || scanner_ != scene.scanner) {
            source_.reset();
            source_ = stack.isExample()
                          ? app::exampleStack(*stack.example, stack.viewsIn(stack.example->scanner.trajectory),
                                              app::exampleMistakes(), backend_, [this] { return stop_(); })
                          : app::openStack(stack.path.toStdString(), scene.scanner.detector, stack.layout, views,
                                           scene.scanner.trajectory.viewCount());
            if (purpose_ == Purpose::Reconstruct) requireRecordedGeometry(stack, scene, views);
            revision_ = stack.revision;
            scanner_ = scene.scanner;
        }
        const app::Scene fitted = app::withDetectorOf(source_->shape(), scene);
        projector_.use([&](gpu::Projector& projector) { work({fitted, *source_, projector}); });
        return {};
    } catch (const gpu::Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        source_.reset();
        return inWindowWords(sentenceOf(error));
    }
}

}  // namespace phantomscope::ui
