#include "gpu/views/workspace.h"

#include <bit>

namespace phantomscope::gpu {

std::shared_ptr<Workspace> makeWorkspace(std::optional<int> card) {
    return card ? makeCudaWorkspace(*card) : makeHostWorkspace();
}

std::shared_ptr<void> Workspace::lease(std::size_t bytes) {
    // In eighths of an octave, so that arrays of nearly one size serve for each other.
    const std::size_t unit = std::max<std::size_t>(std::bit_floor(bytes) / 8, 4096);
    bytes = (bytes / unit + 1) * unit;
    std::shared_ptr<void> memory;
    if (const std::scoped_lock lock(spareInUse_); !spare_[bytes].empty()) {
        memory = std::move(spare_[bytes].back());
        spare_[bytes].pop_back();
    }
    if (!memory) memory = claim(bytes);
    return {memory.get(), [self = shared_from_this(), memory, bytes](void* /*leased*/) {
                const std::scoped_lock lock(self->spareInUse_);
                self->spare_[bytes].push_back(memory);
            }};
}

Array<float> Workspace::copyOf(const View& view) {
    Array<float> own = allocate<float>(view.size());
    (card_ ? *this : view.workspace()).copy(own.data(), view.data(), view.cells() * sizeof(float));
    return own;
}

View Workspace::take(const View& view) {
    return view.workspace().card() == card_ ? view : copyOf(view);
}

View Workspace::borrow(const float* cells, Size size) {
    return {shared_from_this(), {std::shared_ptr<void>(), cells}, size};
}

View Workspace::borrow(Images& images) {
    const Size size{images.detector().columns, images.detector().rows};
    const void* cells =
        card_ ? images.data() : std::visit([](auto all) -> const void* { return all.data(); }, images.onHost());
    if (images.precision() == Precision::Single) return borrow(static_cast<const float*>(cells), size);
    return make(size, Convert<double, float>{static_cast<const double*>(cells)});
}

LoadedLaw Workspace::load(const BeamLaw& law) {
    if (law.water == nullptr) return {{law.attenuationPerMm}};
    const Array<WaterCurve> curve = copyOf(law.water, {1});
    return {{law.attenuationPerMm, curve.data()}, curve};
}

}  // namespace phantomscope::gpu
