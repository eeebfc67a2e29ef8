#include "ui/window/window_state.h"

#include "app/io/images/open_stack.h"

namespace phantomscope::ui {
namespace {

DocumentFiles::Paths filesOfOpenStack(const CheckState& check) {
    const std::optional<TheirStack>& stack = check.stack();
    return stack && !stack->isExample() ? app::filesOfStack(stack->path.toStdString()) : DocumentFiles::Paths();
}

}  // namespace

WindowState::WindowState(app::ChosenProjector projector)
    : backend(projector.projector->onDevice() ? app::Backend::Auto : app::Backend::Cpu),
      live(editor, std::move(projector)),
      texture(live),
      view(editor, live, texture),
      slices(editor),
      check(editor, live, backend),
      reconstruction(editor, check, backend),
      measure(editor, reconstruction, backend),
      files(editor.ownDocument(), [this] { return filesOfOpenStack(check); }),
      recovery(editor, files) {}

}  // namespace phantomscope::ui
