// The outer structure of a MAT-file. matio reads on through a cut or damaged variable, so these are checked first.
#pragma once

#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {

/// Where one variable of a version 5 file lies.
struct MatlabElement {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    bool isCompressed = false;
};

/// Whether it is of version 7.3 and not of version 5, which MATLAB's -v6 and -v7 write. Throws InputError for neither.
bool isMatlabHdf5(InputFile& file);

/// Throws InputError if the file ends within one.
std::vector<MatlabElement> matlabElementsOf(InputFile& file);

/// The element's size once it is unpacked. Throws InputError if that fails, or gives the wrong checksum.
std::uint64_t unpackedBytesOf(InputFile& file, const MatlabElement& element);

}  // namespace phantomscope::app::stacks
