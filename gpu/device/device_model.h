#pragma once

#include <optional>

#include "gpu/device/staged_upload.h"
#include "gpu/nesting.h"
#include "gpu/spectrum.h"

namespace phantomscope::gpu::device {

/// A model on its way to the card. A small one stays on the host until it is needed, since it may travel as kernel
/// arguments instead. Every call must name the same stream.
class DeviceModel {
public:
    /// Nesting is done on the host at every edit. For more solids, it takes longer than the card would save.
    static constexpr std::size_t mostSmallSolids = 64;

    void load(const Model& model, const Stream& stream);
    /// The model differs from the last one only in this range of its solids.
    void revise(const Model& model, std::size_t firstSolid, std::size_t endSolid, const Stream& stream);

    int solidCount() const { return solidCount_; }
    Overlap overlap() const { return overlap_; }
    const std::shared_ptr<const Spectrum>& spectrum() const { return spectrum_; }

    /// These three are in device memory.
    ModelView sent(const Stream& stream);
    LayeredView sentLayered(const Stream& stream);
    const ClipPlane<float>* roundedPlanes() const { return roundedPlanes_.get(); }

    /// The layered view in host memory, if the model is small.
    std::optional<LayeredView> smallLayered() const;

private:
    int solidCount_ = 0;
    Overlap overlap_ = Overlap::Add;
    std::shared_ptr<const Spectrum> spectrum_;
    std::optional<Model> small_;
    std::optional<NestedModel> nested_;
    bool solidsAreSent_ = false;
    bool nestedAreSent_ = false;

    StagedUpload uploadMany_;
    DeviceArray<Solid> solids_;
    DeviceArray<Solid> nestedSolids_;
    DeviceArray<Displaced> displaced_;
    DeviceArray<Plane> planes_;
    DeviceArray<ClipPlane<float>> roundedPlanes_;
};

}  // namespace phantomscope::gpu::device
