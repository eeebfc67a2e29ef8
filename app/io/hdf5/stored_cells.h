// Whether an array's cells are really there. HDF5 gives a fill value, and no error, for those that are not.
#pragma once

#include "app/io/hdf5/hdf5_file.h"

namespace phantomscope::app::hdf5 {

/// Throws InputError for an array that is not of real numbers, was not written whole, needs a filter that the library
/// lacks, or is virtual and lacks one of its sources.
void requireCells(const File& file, const Array& array);

}  // namespace phantomscope::app::hdf5
