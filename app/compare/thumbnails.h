// Small copies of views, for the search. NaN marks a cell that is left out.
#pragma once

#include <span>

#include "app/io/images/view_source.h"

namespace phantomscope::app::diagnosis {

/// Makes infinite each run of zeros that ends at a straight cliff, as an unwritten block does and a shadow does not.
void markBlocks(Image& image);

/// Means over equal parts of the same area. A part is left out if it holds an infinite cell, or many that are NaN.
std::vector<float> binned(const Image& image, int columns, int rows);

/// Smooths each of the views in `cells` by about one cell.
void blur(std::span<float> cells, int columns, int rows);

}  // namespace phantomscope::app::diagnosis
