#pragma once

#include "app/scan/backend.h"

namespace phantomscope::ui {

/// A projector for work beside the live picture, made on first use. One thread at a time may use it.
class SideProjector {
public:
    explicit SideProjector(app::Backend backend) : backend_(backend) {}

    /// If the card fails, the work is done again on the CPU, and so is all later work.
    template <class Work>
    auto use(Work work) {
        if (!projector_) projector_ = app::chooseProjector({backend_}).projector;
        return app::withCpuFallback(projector_, {backend_}, {}, work);
    }

private:
    app::Backend backend_;
    std::unique_ptr<gpu::Projector> projector_;
};

}  // namespace phantomscope::ui
