// Where NeXus's NXtomo and Data Exchange keep the projections, flat fields, dark fields and angles of a scan.
#pragma once

#include "app/io/hdf5/array_name.h"
#include "app/io/hdf5/hdf5_file.h"
#include "app/io/hdf5/stored_angles.h"

namespace phantomscope::app::hdf5 {

/// Pictures of one kind.
struct Frames {
    std::string path;
    std::vector<std::uint64_t> places;  ///< Along the array's first axis. With none, the array is taken whole.
    std::string axes;                   ///< Data Exchange's order of the axes, such as "y:theta:x", if it states one.
};

struct Scan {
    Frames projections;
    std::optional<Frames> flats, darks;
    std::optional<StoredAngles> angles;
};

/// The scan in the group that `name` gives, or else the file's only one. There is none in a file of another layout, or
/// if `name` gives an array. Throws InputError for several, and for one whose frames cannot be told apart.
std::optional<Scan> findScan(const File& file, const ArrayName& name);

/// The angles of that scan. Throws InputError if there are none that can be used.
StoredAngles anglesOfScan(const ArrayName& name);

}  // namespace phantomscope::app::hdf5
