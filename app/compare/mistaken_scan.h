// Projects a scene as a projector with some mistakes would, and moves cells between their layout and ours.
#pragma once

#include <span>

#include "app/compare/mistaken_scanner.h"
#include "app/compare/views.h"
#include "app/io/images/view_source.h"
#include "app/scan/forward_model.h"
#include "gpu/projector.h"

namespace phantomscope::app::diagnosis {

/// A smaller view is done with sooner than a thread starts, or a card answers.
inline constexpr std::size_t largeViewCells = 50'000;

struct ViewMemory {
    std::unique_ptr<gpu::Images> projected;
    std::vector<float> buffer;  ///< For their view.
};

/// `CellFaults` as views. Any may be null.
struct LoadedFaults {
    View sound;  ///< The bad cells are left out of it.
    View offsets, extraGains;
};

class MistakenScan {
public:
    MistakenScan(const Scene& scene, StackShape stack, gpu::Projector& projector, gpu::StopCheck stop);

    const Scene& scene() const { return scene_; }
    const StackShape& stack() const { return stack_; }
    const MistakenScanner& scanner() const { return scanner_; }
    const gpu::Model& model() const { return model_; }
    const gpu::BeamLaw& law() const { return law_; }
    /// On the projector's card, unless the stack is in host memory and its views are small.
    gpu::Workspace& workspace() const { return *workspace_; }
    void throwIfStopped() const { gpu::throwIfStopped(stop_); }

    /// The solid's own axes across which its faces are flat and lie along a grid of voxels, which moves them as a
    /// whole.
    std::vector<int> snappingAxesOf(const gpu::Solid& solid) const;
    bool hasFacesAlongGrid() const;
    /// Voxels then leave no steps on any surface.
    bool hasOnlyFacesAlongGrid() const;

    /// The least that makes the stack's sides fit: nothing, or a transposition.
    Mistakes forced() const;
    /// Whether this mistake, beside those, could make a difference on this scanner.
    bool allows(const Mistakes& mistakes, CauseId id) const;
    /// The numbers of one mistake, or of all, that a fit may move. A single row shows none that leave its plane.
    Parameters parametersOf(const Mistakes& mistakes, CauseId id) const;
    Parameters parametersOf(const Mistakes& mistakes) const;
    /// The factor from our line integrals to their values, after any logarithm.
    double gainOf(const Mistakes& mistakes) const;
    /// The cells that the stack's views stand for, once they are arranged.
    gpu::Detector gridOf(const Mistakes& mistakes) const;
    gpu::Pose poseOf(const Mistakes& mistakes, const SelectedView& view) const;
    /// Their phantom, but for its shift.
    const std::shared_ptr<const gpu::Model>& modelWith(const Mistakes& mistakes);

    /// Line integrals with the mistakes of geometry. `noisy` adds the scene's own noise.
    View image(const Mistakes& mistakes, const SelectedView& view, bool noisy = false);
    /// The same into `image`, which is allocated if it does not fit.
    void render(const Mistakes& mistakes, const SelectedView& view, bool noisy, std::unique_ptr<gpu::Images>& image);
    /// Memory for the views that are worked on at once. It is kept, since claiming it takes longer than filling it.
    std::span<ViewMemory> memoryFor(std::size_t views);
    /// The same for several views, one after another, in other cells on the same area.
    std::vector<float> sketch(const Mistakes& mistakes, const gpu::Detector& grid, std::span<const SelectedView> views);
    /// A view of the stack with its flips and transposition undone.
    View arranged(const Mistakes& mistakes, const View& stored) const;
    /// A view of the stack as it is stored, in a copy of its own in the workspace.
    View read(ViewSource& source, std::size_t place) const;
    /// Any thread may call it.
    LoadedFaults load(const std::shared_ptr<const CellFaults>& faults, gpu::Size size) const;

private:
    bool detectorCuts() const;
    Exposure exposureWith(const Mistakes& mistakes) const;
    void render(const Mistakes& mistakes, std::span<const SelectedView> views, bool noisy, gpu::Projector& projector,
                gpu::Images& images);
    std::vector<float> project(const Mistakes& mistakes, const gpu::Detector& grid, std::span<const SelectedView> views,
                               gpu::Projector& projector);

    const Scene& scene_;
    MistakenScanner scanner_;
    StackShape stack_;
    gpu::Projector& projector_;
    std::shared_ptr<gpu::Workspace> workspace_;
    gpu::StopCheck stop_;
    gpu::Model model_;
    gpu::BeamLaw law_;
    mutable std::optional<bool> detectorCuts_;
    std::shared_ptr<const gpu::Model> theirModel_;  ///< It has the four below, and is kept between calls.
    Exposure exposure_;
    gpu::Mat3 map_{};
    std::vector<ShapeChange> changes_;
    std::vector<SnappedFaces> snapped_;
    std::unique_ptr<gpu::Projector> sketcher_;
    std::unique_ptr<gpu::Images> image_;
    std::array<std::unique_ptr<gpu::Images>, 2> sketches_;  ///< The projector's, and the sketcher's.
    std::vector<ViewMemory> memory_;
    mutable std::mutex faultsInUse_;
    mutable std::pair<std::shared_ptr<const CellFaults>, LoadedFaults> faults_;  ///< The last that were loaded.
};

}  // namespace phantomscope::app::diagnosis
