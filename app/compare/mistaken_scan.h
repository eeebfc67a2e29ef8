// Projects a scene as a projector with some mistakes would, and moves cells between their layout and ours.
#pragma once

#include <span>

#include "app/compare/mistakes.h"
#include "app/io/images/view_source.h"
#include "app/scan/forward_model.h"
#include "app/scene/view_selection.h"
#include "gpu/projector.h"

namespace phantomscope::app::diagnosis {

class MistakenScan {
public:
    MistakenScan(const Scene& scene, StackShape stack, gpu::Projector& projector, gpu::StopCheck stop);

    const Scene& scene() const { return scene_; }
    void throwIfStopped() const { gpu::throwIfStopped(stop_); }

    /// The least that makes the stack's sides fit: nothing, or a transposition.
    Mistakes forced() const;
    /// The ways in which this scanner allows the mistake to be made: none, if it could make no difference.
    std::vector<int> formsOf(CauseId id) const;
    ScanPosition positionOf(const Mistakes& mistakes, const SelectedView& view) const;
    /// The cells that the stack's views stand for, once they are arranged.
    gpu::Detector gridOf(const Mistakes& mistakes) const;

    /// Line integrals with the mistakes of geometry, view after view. `grid` is `gridOf`, or other cells on the same
    /// area. `noisy` adds the scene's own noise.
    std::vector<float> project(const Mistakes& mistakes, const gpu::Detector& grid, std::span<const SelectedView> views,
                               bool noisy = false);
    Image image(const Mistakes& mistakes, const SelectedView& view, bool noisy = false);
    /// A view of the stack with its flips and transposition undone.
    Image arranged(const Mistakes& mistakes, std::vector<float> cells) const;

private:
    bool detectorCuts() const;
    gpu::Pose poseOf(const Mistakes& mistakes, const SelectedView& view) const;
    void render(const CompiledScene& scene, std::span<const PosedView> views, const gpu::Detector& detector,
                std::vector<float>& cells);

    const Scene& scene_;
    StackShape stack_;
    gpu::Projector& projector_;
    gpu::StopCheck stop_;
    gpu::Model model_;
    Scanner gantry_;                                 ///< The scanner without its trajectory, which may be long to copy.
    std::shared_ptr<const gpu::Model> mappedModel_;  ///< The model under `map_`, kept from one call to the next.
    gpu::Mat3 map_{};
    std::unique_ptr<gpu::Images> images_;
};

/// The scanner with the two distances that this form of the mistake takes.
Scanner withDistances(Scanner scanner, int how);

void flip(Image& image, const Mistakes& mistakes);
Image transposed(const Image& image);

}  // namespace phantomscope::app::diagnosis
