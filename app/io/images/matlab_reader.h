#pragma once

#include "app/io/hdf5/array_name.h"
#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {

/// The variable, or field of a struct, that `chooseArray` picks. A(:, :, k) is view k, as MATLAB shows it.
std::unique_ptr<Pages> readMatlab(const ArrayName& name);

}  // namespace phantomscope::app::stacks
