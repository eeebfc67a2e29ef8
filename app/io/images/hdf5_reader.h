// Stacks in HDF5 files, and in MATLAB's of version 7.3, which are HDF5 too.
#pragma once

#include "app/io/hdf5/array_name.h"
#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {

/// Those frames of the file's scan, or in a file of another layout, the array that `chooseArray` picks.
std::unique_ptr<Pages> readHdf5(const ArrayName& name, FrameKind kind);

/// The pages have MATLAB's axes, last first.
std::unique_ptr<Pages> readMatlabHdf5(const ArrayName& name);

}  // namespace phantomscope::app::stacks
