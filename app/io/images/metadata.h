// What an exported picture says about itself: one line of ASCII JSON. docs/commands.md lists its keys.
#pragma once

#include <string>
#include <string_view>

#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// Describes the pictures made from one scene. It keeps no shapes, so it is cheap to copy.
class Metadata {
public:
    /// `content` says what the pictures hold, such as "line-integral".
    Metadata(const Scene& scene, std::string_view content, std::string_view unit = {});

    std::string ofView(const SelectedView& view, const gpu::Pose& pose) const;
    /// A section across `axis`, which is 'x', 'y' or 'z'.
    std::string ofSlice(char axis, double placeMm, double pixelMm) const;
    /// A slice of a volume, across the axis with this index, with the place of its middle in the world.
    std::string ofVolumeSlice(int axis, const gpu::Vec3& middleMm, double voxelMm) const;
    /// One detector row through the scan.
    std::string ofRow(int row) const;
    /// Sections through a point.
    std::string ofSections(const gpu::Vec3& pointMm) const;

private:
    std::string common_;  ///< An object without its closing brace.
    Beam beam_;
};

}  // namespace phantomscope::app
