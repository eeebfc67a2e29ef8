// Chooses the method for a scan, and lays out what it needs. It allocates no volume.
#pragma once

#include "app/reconstruction/findings.h"
#include "app/reconstruction/redundancy.h"
#include "app/reconstruction/voxel_support.h"
#include "app/scan/detector_rows.h"

namespace phantomscope::app {

class ScanPlan {
public:
    /// Throws InputError.
    ScanPlan(const Scene& scene, ViewSelection views, const gpu::Volume& volume, const MethodOptions& options);

    /// Never Method::Auto.
    Method method() const { return options_.method; }
    const MethodOptions& options() const { return options_; }
    /// 0 for filtered backprojection.
    int iterations() const { return support_ ? options_.iterations.value_or(usualIterations(method())) : 0; }
    /// Why Method::Auto did not choose filtered backprojection. Otherwise it is empty.
    const std::string& whyIterative() const { return whyIterative_; }

    const ViewSelection& views() const { return views_; }
    const Orbit& orbit() const { return orbit_; }
    const BeamLayout& layout() const { return layout_; }
    const AngularCoverage& coverage() const { return redundancy_->coverage(); }
    /// The part of the detector that the voxels need.
    const DetectorRows& rows() const { return *rows_; }
    /// Null for filtered backprojection.
    const VoxelSupport* support() const { return support_ ? &*support_ : nullptr; }
    bool needs(std::size_t view) const { return isNeeded_[view]; }
    /// The detector's cells that it needs, in all the views.
    std::size_t cells() const { return rows_->detector().cells() * std::ranges::count(isNeeded_, true); }
    /// Outside it, the volume is 0.
    bool isInField(const gpu::Vec3& pointMm) const {
        return layout_.setup.field.holds(pointMm - gpu::Vec3(0, 0, layout_.levelMm));
    }
    double fieldRadiusMm() const { return layout_.setup.field.radiusMm; }

    gpu::FdkBatch batchOf(std::size_t first, std::size_t count) const;
    /// What keeps this scan of that object from determining the volume.
    Findings findingsOn(const ScannedObject& object) const;

private:
    /// Returns why it cannot, or why it would be incomplete.
    std::string planBackprojection(const gpu::Volume& volume);
    void planIterations(const Scene& scene, const gpu::Volume& volume);

    MethodOptions options_;
    ViewSelection views_;
    Orbit orbit_;
    BeamLayout layout_;
    std::optional<Redundancy> redundancy_;
    std::optional<DetectorRows> rows_;
    std::optional<VoxelSupport> support_;
    std::vector<bool> isNeeded_;
    bool seesEverySide_ = true;  ///< Of a scan that is no circle.
    std::string whyIterative_;
};

}  // namespace phantomscope::app
