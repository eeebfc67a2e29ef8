// A view that stays where it is worked on: in host memory, or on a card.
#pragma once

#include "gpu/views/step.h"

#include <optional>
#include <type_traits>

namespace phantomscope::gpu {

class Workspace;

/// Values in a workspace, row by row. Copies share them.
template <class T>
class Array {
public:
    Array() = default;
    Array(std::shared_ptr<Workspace> workspace, std::shared_ptr<T> values, Size size)
        : workspace_(std::move(workspace)), values_(std::move(values)), size_(size) {}
    template <class Writable>
    requires std::is_same_v<const Writable, T> Array(const Array<Writable>& other)
        : Array(other.workspace_, other.values_, other.size_) {}

    Workspace& workspace() const { return *workspace_; }
    /// Null for an array that was never made. Only steps may follow it, since it may lie on a card.
    T* data() const { return values_.get(); }
    Size size() const { return size_; }
    int cells() const { return size_.cells(); }

    /// The values from `first` on, in another size.
    Array part(Size size, int first = 0) const { return {workspace_, {values_, values_.get() + first}, size}; }

private:
    template <class>
    friend class Array;

    std::shared_ptr<Workspace> workspace_;
    std::shared_ptr<T> values_;
    Size size_;
};

/// Row 0 is the top.
using View = Array<const float>;

/// In the memory of this card, or else of the host.
std::shared_ptr<Workspace> makeWorkspace(std::optional<int> card = std::nullopt);

}  // namespace phantomscope::gpu
