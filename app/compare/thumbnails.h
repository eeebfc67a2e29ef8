// Small, smooth copies of views, for the search.
#pragma once

#include <span>

#include "app/compare/views.h"
#include "app/io/images/view_source.h"

namespace phantomscope::app::diagnosis {

/// Appends the view's means over the cells of `to`, which cover the same area.
void appendBinned(const View& view, const gpu::Detector& to, std::vector<float>& bins);

enum class Along : std::uint8_t { Rows, Columns };

/// The second differences of each view, and 0 at its sides.
std::vector<float> bendsOf(std::span<const float> views, const gpu::Detector& grid, Along along);

/// Smooths each view by about one cell.
void blur(std::span<float> views, const gpu::Detector& grid);

}  // namespace phantomscope::app::diagnosis
