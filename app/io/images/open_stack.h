// Opens a stack of projections in any form that docs/stacks.md lists. Errors are InputErrors that name the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "app/io/images/array_order.h"
#include "app/io/images/view_source.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

enum class RawType : std::uint8_t { Float32, Float64, Uint16 };

/// What a headerless file cannot say of itself. The order also applies to .npy, .tif, HDF5 and .mat.
struct RawLayout {
    RawType type = RawType::Float32;
    bool bigEndian = false;
    std::uint64_t headerBytes = 0;
    ArrayOrder order = ArrayOrder::ViewRowColumn;

    bool operator==(const RawLayout&) const = default;
};

/// These two go by the name's ending alone, which in scan.h5:/data is that of the file.
bool isStackName(const std::filesystem::path& path);
bool isHeaderless(const std::filesystem::path& path);

/// A MetaImage's header gives its axes, and the files of a series are its views.
bool mayHaveOrder(const std::filesystem::path& path, ArrayOrder order);

/// The files that make up the stack now: a pattern's matches in order, or a header and its data. It throws no
/// InputError, so that a stack can be watched while it is being written.
std::vector<std::filesystem::path> filesOfStack(const std::filesystem::path& name);

/// A headerless file takes the detector's size. Given `views`, it must hold just that many, and a series gives the
/// files of those views, which it takes `scanViews`, the length of the whole scan, to tell. Without them, a stack has
/// as many views as it holds. For a detector of one row, a single picture is a sinogram. `checkFit` checks the other
/// sizes.
std::unique_ptr<ViewSource> openStack(const std::filesystem::path& path, const Detector& detector,
                                      const RawLayout& layout = {}, const ViewSelection& views = {},
                                      int scanViews = maxViews);

/// The flat or dark frames in the file of a stack whose `scan` says that it has them.
std::unique_ptr<ViewSource> openFramesOf(const StackShape& stack, FrameKind kind, const Detector& detector,
                                         ArrayOrder order);

}  // namespace phantomscope::app
