#pragma once

#include "app/io/images/open_stack.h"
#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {

/// A headerless file of `count` views of the detector, or with a count of 0, of as many as it holds.
std::unique_ptr<Pages> readRaw(const std::filesystem::path& path, const RawLayout& layout, const Detector& detector,
                               std::uint64_t count);

}  // namespace phantomscope::app::stacks
