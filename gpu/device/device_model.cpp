#include "gpu/device/device_model.h"

namespace phantomscope::gpu::device {

void DeviceModel::load(const Model& model, const Stream& stream) {
    // If an upload fails, what is left is an empty model.
    solidCount_ = 0;
    small_.reset();
    nested_.reset();
    nestedAreSent_ = false;
    overlap_ = model.overlap;
    spectrum_ = model.spectrum;
    planes_.upload(model.planes, stream);
    roundedPlanes_.upload(gpu::roundedPlanes(model), stream);
    solidsAreSent_ = model.solids.size() > mostSmallSolids;
    if (solidsAreSent_) {
        uploadMany_(std::span(model.solids), solids_, stream);
    } else {
        small_ = model;
        nested_ = nested(model, mostSmallSolids);
    }
    solidCount_ = static_cast<int>(model.solids.size());
}

void DeviceModel::revise(const Model& model, std::size_t firstSolid, std::size_t endSolid, const Stream& stream) {
    const std::span changed = std::span(model.solids).subspan(firstSolid, endSolid - firstSolid);
    if (small_ || changed.size_bytes() >= StagedUpload::minBytes) return load(model, stream);
    check(cudaMemcpyAsync(solids_.get() + firstSolid, changed.data(), changed.size_bytes(), cudaMemcpyHostToDevice,
                          stream.get()),
          "copy to the GPU");
}

ModelView DeviceModel::sent(const Stream& stream) {
    if (small_ && !solidsAreSent_) solids_.upload(small_->solids, stream);
    solidsAreSent_ = true;
    return {solids_.get(), solidCount_, planes_.get(), overlap_};
}

LayeredView DeviceModel::sentLayered(const Stream& stream) {
    if (!nested_) return layeredViewOf(sent(stream));
    if (!nestedAreSent_) {
        nestedSolids_.upload(nested_->solids, stream);
        displaced_.upload(nested_->displaced, stream);
    }
    nestedAreSent_ = true;
    return nested_->view(nestedSolids_.get(), planes_.get(), displaced_.get());
}

std::optional<LayeredView> DeviceModel::smallLayered() const {
    if (!small_) return std::nullopt;
    return nested_ ? nested_->view(small_->planes.data()) : layeredViewOf(small_->view());
}

}  // namespace phantomscope::gpu::device
