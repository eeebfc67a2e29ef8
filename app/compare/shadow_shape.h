// Compares thumbnails by the shape of their shadows, whatever their brightness, and if asked their place and size.
#pragma once

#include <glm/vec2.hpp>

#include "app/compare/least_squares.h"
#include "gpu/geometry.h"

namespace phantomscope::app::diagnosis {

class ShadowShape {
public:
    /// `air` is the value where nothing is in the way.
    ShadowShape(std::span<const float> bins, const gpu::Detector& grid, float air);

    /// In bins from the detector's centre, toward higher columns and rows.
    const glm::dvec2& center() const { return center_; }
    /// In bins, and 0 for a blank view.
    double radius() const { return radius_; }

    /// 0 for pictures that differ only in gain and offset, and 1 for those that have nothing in common. Bins count by
    /// `shares`, which `theirs` already holds as a factor.
    double mismatchInPlace(const ShadowShape& theirs, std::span<const float> shares) const;
    /// The same once both shadows are centred, and brought to one size.
    double mismatchAligned(const ShadowShape& theirs) const;

private:
    Column bins_, aligned_;  ///< Each with a mean of 0 and a length of 1.
    float mean_ = 0;         ///< What was taken from `bins_`, in their present scale.
    glm::dvec2 center_{0};
    double radius_ = 0;
};

}  // namespace phantomscope::app::diagnosis
