#include "app/io/images/view_source.h"

#include "gpu/views/workspace.h"

namespace phantomscope::app {

gpu::View ViewSource::lend(int view, std::vector<float>& buffer) {
    readInto(view, buffer);
    return workspace_->borrow(buffer.data(), shape_.viewSize());
}

std::vector<float> WorkspaceViews::read(int view) {
    std::vector<float> buffer;
    return onHost(lend(view, buffer));
}

}  // namespace phantomscope::app
