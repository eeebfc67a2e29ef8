#pragma once

#include <string_view>
#include <vector>

#include "app/io/images/metadata.h"
#include "app/scan/forward_model.h"
#include "app/scan/image_stream.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// Some views of a scene's scan. It keeps its own copy of all that it needs, so the scene may change meanwhile.
class Projections : public ImageStream {
public:
    Projections(const Scene& scene, ViewSelection views, Quantity quantity = Quantity::LineIntegral);

    Content content() const override;
    ImageSize imageSize() const override;
    std::size_t count() const override { return views_.size(); }
    int countInWhole() const override { return viewsInScan_; }
    int numberOf(std::size_t image) const override { return views_.at(image).number; }
    std::string metadataOf(std::size_t image) const override;
    std::optional<double> deadValue() const override;
    std::vector<RtkView> rtkViews() const override;
    std::unique_ptr<gpu::Images> allocate(gpu::Projector& projector, int count) const override;
    void fill(gpu::Projector& projector, std::size_t first, gpu::Images& images,
              const gpu::StopCheck& stop) const override;

protected:
    /// For a stream of other values on the same cells. `contentName` goes into the metadata.
    Projections(const Scene& scene, ViewSelection views, Quantity quantity, std::string_view contentName);
    const ViewSelection& views() const { return views_; }

private:
    CompiledScene scene_;
    gpu::Detector detector_;
    ViewSelection views_;
    std::vector<PosedView> posedViews_;
    int viewsInScan_;
    Metadata metadata_;
};

}  // namespace phantomscope::app
