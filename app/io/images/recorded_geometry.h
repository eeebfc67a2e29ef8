// The geometry that a stack records of itself, and how a scene's differs from it.
#pragma once

#include <filesystem>

#include "app/io/images/view_source.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

struct RecordedView {
    int place = 0;  ///< The view's index in the stack.
    gpu::Detector detector;
    gpu::Pose pose{};
};

struct RecordedGeometry {
    std::vector<RecordedView> views;
    /// The scanner and the views' numbers, as one of our TIFFs gives them. Its trajectory is unknown if it was a list.
    std::optional<Scanner> scanner;
    bool hasTrajectory = false;
    std::vector<double> numbers;
};

/// Reads the descriptions in one of our TIFFs. It has no views for any other stack. Throws InputError.
RecordedGeometry geometryInDescriptions(ViewSource& source);

/// The files of RTK's geometry that lie beside a MetaImage, or beside the files of a series, by the place in the stack
/// of their first view.
std::vector<std::pair<int, std::filesystem::path>> geometryFilesBeside(const std::filesystem::path& path,
                                                                       const StackShape& stack);

/// The views in such a file, on the detector that the MetaImage states. Throws InputError.
std::vector<RecordedView> viewsInGeometryFile(const std::filesystem::path& file, const StackShape& stack);

/// Says how the first recorded view that does so differs from the scanner's. It is empty if in every view the rays
/// pass the axis within a tenth of a cell of each other, which lets rounded numbers through.
std::string differenceFrom(const std::vector<RecordedView>& recorded, const Scanner& scanner,
                           const ViewSelection& views);

/// The same for the angles in a file of NXtomo or Data Exchange, one for each view. Angles with no unit may
/// agree as degrees or as radians.
std::string differenceFrom(const StoredAngles& angles, const Scanner& scanner, const ViewSelection& views);

}  // namespace phantomscope::app
