// Holds a reconstruction to the geometry that its stack records, and works out what would match it.
#pragma once

#include <filesystem>

#include "app/io/images/view_source.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// Throws an InputError if the scanner's views are not those that the stack at `path` records: in the descriptions of
/// one of our TIFFs, or in RTK's geometry beside a MetaImage. The scanner has the detector that a MetaImage states,
/// and the stack fits it.
void checkRecordedGeometry(const Scanner& scanner, const ViewSelection& views, ViewSource& source,
                           const std::filesystem::path& path);

}  // namespace phantomscope::app
