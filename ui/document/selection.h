#pragma once

#include <algorithm>
#include <optional>

#include <QObject>

#include "app/scene/shape_edit.h"

namespace phantomscope::ui {

/// The selected shapes. The selection is not part of the scene, so it is neither saved nor undone.
class Selection : public QObject {
    Q_OBJECT

public:
    /// In ascending order.
    const app::Indices& shapes() const { return shapes_; }
    std::optional<std::size_t> first() const { return shapes_.empty() ? std::nullopt : std::optional(shapes_.front()); }
    bool contains(std::size_t shape) const { return std::ranges::binary_search(shapes_, shape); }
    void select(app::Indices shapes) {
        if (shapes == shapes_) return;
        shapes_ = std::move(shapes);
        Q_EMIT changed();
    }

    /// While this is on and something is selected, the panes show nothing else.
    void setIsolating(bool on) {
        isolating_ = on;
        Q_EMIT isolatingChanged();
    }
    bool isIsolating() const { return isolating_; }
    bool isIsolated() const { return isolating_ && !shapes_.empty(); }
    bool shows(std::size_t shape) const { return !isIsolated() || contains(shape); }

Q_SIGNALS:
    void changed();
    void isolatingChanged();

private:
    app::Indices shapes_;
    bool isolating_ = false;
};

}  // namespace phantomscope::ui
