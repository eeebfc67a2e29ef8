#include "app/io/hdf5/stored_cells.h"

#include <hdf5.h>

#include <array>
#include <cmath>
#include <set>

#include "app/base/errors.h"

namespace phantomscope::app::hdf5 {
namespace {

namespace fs = std::filesystem;

/// Virtual arrays may be made of others, and in a damaged file of themselves.
constexpr int maxVirtualDepth = 8;

void requireFilters(const Array& array, const Handle& creation) {
    const auto count = static_cast<unsigned>(checked(H5Pget_nfilters(creation.id())));
    for (unsigned index = 0; index < count; ++index) {
        std::array<char, 64> name{};
        std::size_t values = 0;
        const auto filter = static_cast<H5Z_filter_t>(checked(
            H5Pget_filter2(creation.id(), index, nullptr, &values, nullptr, name.size() - 1, name.data(), nullptr)));
        if (H5Zfilter_avail(filter) > 0) continue;
        const std::string_view title = name.data();
        throw InputError(
            "{:?} is compressed with filter {}{}, which this HDF5 library lacks; set HDF5_PLUGIN_PATH to a folder with "
            "its plug-in, or save the array with gzip",
            array.path(), filter, title.empty() ? "" : fmt::format(" ({:?})", title.substr(0, title.find(';'))));
    }
}

void requireChunks(const Array& array) {
    const Sides chunk = array.chunkSides();
    double wanted = 1;  // The product may not fit an integer.
    for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
        wanted *= std::ceil(static_cast<double>(array.sides()[axis]) / static_cast<double>(chunk[axis]));
    }
    const Handle space(checked(H5Dget_space(array.id())));
    hsize_t written = 0;
    checked(H5Dget_num_chunks(array.id(), space.id(), &written));
    if (static_cast<double>(written) >= wanted) return;
    throw InputError("only {} of the {:.0f} chunks of {:?} have been written; write all of it", written, wanted,
                     array.path());
}

std::string virtualName(decltype(H5Pget_virtual_filename) get, const Handle& creation, std::size_t source) {
    std::string name(checked(get(creation.id(), source, nullptr, 0)), '\0');
    checked(get(creation.id(), source, name.data(), name.size() + 1));
    // A percent sign is stored twice.
    for (std::size_t at = 0; (at = name.find("%%", at)) != std::string::npos; ++at) name.erase(at, 1);
    return name;
}

/// The places in which the library looks, in its order.
fs::path placeOfSource(const File& file, const fs::path& name) {
    if (name == ".") return file.path();
    const fs::path relative = name.is_absolute() ? name.filename() : name;
    const fs::path beside = file.path().parent_path() / relative;
    std::error_code error;
    const fs::path besideTarget = fs::canonical(file.path(), error).parent_path() / relative;
    for (const fs::path& place : {name.is_absolute() ? name : beside, beside, relative, besideTarget}) {
        if (fs::exists(place, error)) return place;
    }
    return beside;
}

/// The library opens a source with the settings of the virtual array's file. Version 1.10 then forgets not to lock.
void requireOpenable(const File& file, const fs::path& source) {
    const Handle access(checked(H5Fget_access_plist(file.id())));
    unsigned intent = 0;
    checked(H5Fget_intent(file.id(), &intent));
    if (Handle(H5Fopen(source.c_str(), intent & H5F_ACC_SWMR_READ, access.id())).isOpen()) return;
    throw InputError(
        "it is locked or being written, and HDF5 would give zeros for it; close it in the other program, or set "
        "HDF5_USE_FILE_LOCKING=FALSE");
}

void requireCellsWithin(const File& file, const Array& array, int depth) {
    if (!array.isReal()) throw InputError("{:?} does not hold real numbers; save it as float32", array.path());
    const Handle creation(checked(H5Dget_create_plist(array.id())));
    requireFilters(array, creation);
    const H5D_layout_t layout = H5Pget_layout(creation.id());
    if (layout == H5D_CHUNKED) requireChunks(array);
    if (layout == H5D_CONTIGUOUS && H5Dget_storage_size(array.id()) == 0 && H5Pget_external_count(creation.id()) == 0) {
        throw InputError("{:?} is declared, but none of its cells have been written", array.path());
    }
    if (layout != H5D_VIRTUAL) return;

    if (depth == maxVirtualDepth) throw InputError("{:?} is a virtual array that is made of itself", array.path());
    std::size_t count = 0;
    checked(H5Pget_virtual_count(creation.id(), &count));
    if (count == 0) throw InputError("{:?} is a virtual array with no sources", array.path());
    std::set<std::pair<std::string, std::string>> sources;
    for (std::size_t source = 0; source < count; ++source) {
        sources.emplace(virtualName(H5Pget_virtual_filename, creation, source),
                        virtualName(H5Pget_virtual_dsetname, creation, source));
    }
    for (const auto& source : sources) {
        // Under a pattern, the array is as long as the sources that exist.
        if ((source.first + source.second).find("%b") != std::string::npos) continue;
        const fs::path place = placeOfSource(file, source.first);
        located([&] { return fmt::format("{:?} takes its cells from {:?}", array.path(), place.string()); },
                [&] {
                    {
                        const File other(place);
                        requireCellsWithin(other, other.array(source.second), depth + 1);
                    }
                    if (source.first != ".") requireOpenable(file, place);
                });
    }
}

}  // namespace

void requireCells(const File& file, const Array& array) {
    requireCellsWithin(file, array, 0);
}

}  // namespace phantomscope::app::hdf5
