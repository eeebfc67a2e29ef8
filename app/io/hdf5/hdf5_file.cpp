#include "app/io/hdf5/hdf5_file.h"

#include <fmt/ranges.h>
#include <hdf5.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "app/base/errors.h"
#include "app/base/platform.h"
#include "app/base/text_parsing.h"

namespace phantomscope::app::hdf5 {
namespace {

constexpr std::size_t maxLinks = 1'000'000;
constexpr std::size_t maxAttributeStrings = 8;
constexpr std::size_t maxAttributeBytes = 4096;

/// The library would wait for ever on a pipe, and words the other causes poorly.
void requireOrdinaryFile(const std::filesystem::path& path) {
    SystemFile file;
    if (const auto error = file.openToRead(path)) throw InputError("cannot open the file: {}", error.message());
    if (!file.size()) throw InputError("it is a folder, a pipe or a device; give a file's name");
    if (file.size() == 0) throw InputError("the file is empty");
}

[[noreturn]] void refuseUnopened(const std::string& cause) {
    const auto says = [&](std::string_view words) { return cause.find(words) != std::string::npos; };
    if (says("signature not found")) throw InputError("it does not start as an HDF5 file does");
    if (says("truncated file")) throw InputError("the file is cut short; copy or write it again");
    if (says("already open for write")) {
        throw InputError(
            "it is marked as being written; wait for its writer to close it, or if that has crashed, remove the mark "
            "with HDF5's h5clear");
    }
    throw InputError("the file is damaged, and HDF5 says {:?}; copy or write it again", cause);
}

/// The file that an external link names. It is empty for any other path.
std::string linkedFileOf(hid_t file, const std::string& path) {
    H5L_info_t link{};
    if (H5Lget_info(file, path.c_str(), &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_EXTERNAL) return {};
    std::vector<char> value(link.u.val_size);
    const char* name = nullptr;
    checked(H5Lget_val(file, path.c_str(), value.data(), value.size(), H5P_DEFAULT));
    checked(H5Lunpack_elink_val(value.data(), value.size(), nullptr, &name, nullptr));
    return name;
}

}  // namespace

Array::Array(Handle dataset, std::string path) : dataset_(std::move(dataset)), path_(std::move(path)) {
    const Handle space(checked(H5Dget_space(id())));
    std::vector<hsize_t> sides(checked(H5Sget_simple_extent_ndims(space.id())));
    checked(H5Sget_simple_extent_dims(space.id(), sides.data(), nullptr));
    sides_.assign(sides.begin(), sides.end());

    const Handle type(checked(H5Dget_type(id())));
    const H5T_class_t kind = H5Tget_class(type.id());
    const std::size_t bytes = H5Tget_size(type.id());
    // h5py writes NumPy's booleans as an enumeration.
    isReal_ = (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) && bytes <= sizeof(long double);
    isFloat32_ = kind == H5T_FLOAT && bytes == sizeof(float);
}

Sides Array::chunkSides() const {
    const Handle creation(checked(H5Dget_create_plist(id())));
    std::vector<hsize_t> sides(sides_.size(), 1);
    if (H5Pget_layout(creation.id()) == H5D_CHUNKED) {
        checked(H5Pget_chunk(creation.id(), static_cast<int>(sides.size()), sides.data()));
    }
    if (std::ranges::count(sides, 0) > 0) throw InputError("the file is damaged: {:?} has empty chunks", path_);
    return {sides.begin(), sides.end()};
}

std::string Array::attribute(const char* name) const {
    const Handle attribute(H5Aopen(id(), name, H5P_DEFAULT));
    if (!attribute.isOpen()) return {};
    const Handle type(checked(H5Aget_type(attribute.id())));
    const Handle space(checked(H5Aget_space(attribute.id())));
    const std::size_t count = checked(H5Sget_simple_extent_npoints(space.id()));
    const std::size_t bytes = H5Tget_size(type.id());
    if (H5Tget_class(type.id()) != H5T_STRING || count == 0 || count > maxAttributeStrings || bytes > maxAttributeBytes)
        return {};

    std::vector<std::string> texts;
    if (H5Tis_variable_str(type.id()) > 0) {
        std::vector<char*> strings(count);
        checked(H5Aread(attribute.id(), type.id(), static_cast<void*>(strings.data())));
        for (char* string : strings) {
            texts.emplace_back(trimmed(string == nullptr ? "" : string));
            H5free_memory(string);
        }
    } else {
        std::string padded(count * bytes, '\0');
        checked(H5Aread(attribute.id(), type.id(), padded.data()));
        for (std::size_t index = 0; index < count; ++index) {
            const std::string_view string = std::string_view(padded).substr(index * bytes, bytes);
            texts.emplace_back(trimmed(string.substr(0, string.find('\0'))));
        }
    }
    return fmt::format("{}", fmt::join(texts, ":"));
}

void Array::read(const Sides& first, const Sides& counts, std::span<double> numbers) const {
    const std::vector<hsize_t> start(first.begin(), first.end());
    const std::vector<hsize_t> box(counts.begin(), counts.end());
    const Handle stored(checked(H5Dget_space(id())));
    if (!box.empty()) {
        checked(H5Sselect_hyperslab(stored.id(), H5S_SELECT_SET, start.data(), nullptr, box.data(), nullptr));
    }
    // A box of the same rank is read many times faster than a line of as many numbers.
    const Handle wanted(checked(H5Screate_simple(static_cast<int>(box.size()), box.data(), nullptr)));
    checked(H5Dread(id(), H5T_NATIVE_DOUBLE, wanted.id(), stored.id(), H5P_DEFAULT, numbers.data()));
}

File::File(std::filesystem::path path) : path_(std::move(path)) {
    requireOrdinaryFile(path_);
    const Handle unlocked(checked(H5Pcreate(H5P_FILE_ACCESS)));
    checked(H5Pset_file_locking(unlocked.id(), false, true));
    links_ = Handle(checked(H5Pcreate(H5P_LINK_ACCESS)));
    checked(H5Pset_elink_fapl(links_.id(), unlocked.id()));
    file_ = Handle(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, unlocked.id()));
    if (file_.isOpen()) return;
    const std::string cause = lastFailure();
    if (cause.find("already open for write") != std::string::npos) {
        // A detector's program may be writing it, in the mode that admits readers.
        file_ = Handle(H5Fopen(path_.c_str(), H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, unlocked.id()));
    } else if (cause.find("locking") != std::string::npos) {
        // h5py has it open in this process, and a second opening must lock as the first did.
        file_ = Handle(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    }
    if (!file_.isOpen()) refuseUnopened(cause);
}

Handle File::open(const std::string& path) const {
    return Handle(H5Oopen(file_.id(), path.c_str(), links_.id()));
}

bool File::has(const std::string& path) const {
    return H5Lexists(file_.id(), path.c_str(), links_.id()) > 0;
}

bool File::isGroup(const std::string& path) const {
    return H5Iget_type(open(path).id()) == H5I_GROUP;
}

bool File::isNamedType(const std::string& path) const {
    return H5Iget_type(open(path).id()) == H5I_DATATYPE;
}

std::optional<Array> File::find(const std::string& path) const {
    Handle object = open(path);
    if (H5Iget_type(object.id()) != H5I_DATASET) return std::nullopt;
    return Array(std::move(object), path);
}

Array File::array(const std::string& path) const {
    if (std::optional<Array> found = find(path)) return std::move(*found);
    if (const std::string other = linkedFileOf(file_.id(), path); !other.empty()) {
        throw InputError(
            "{:?} is a link into {:?}, which is missing, unreadable or without that array; keep the files together",
            path, other);
    }
    if (!has(path) || isGroup(path)) throw InputError("it has no array {:?}", path);
    return {Handle(checked(H5Dopen2(file_.id(), path.c_str(), H5P_DEFAULT))), path};
}

std::vector<std::string> File::paths() const {
    struct Found {
        std::vector<std::string> paths;
        std::set<std::uint64_t> addresses;
    } all;
    const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* data) -> herr_t {
        Found& found = *static_cast<Found*>(data);
        // NeXus gives one array several names. A hard link starts with its object's address in every version.
        std::uint64_t address = 0;
        std::memcpy(&address, &link->u, sizeof address);
        if (link->type == H5L_TYPE_EXTERNAL || (link->type == H5L_TYPE_HARD && found.addresses.insert(address).second))
            found.paths.push_back(std::string("/") + name);
        return found.paths.size() > maxLinks ? 1 : 0;
    };
    if (checked(H5Lvisit(file_.id(), H5_INDEX_NAME, H5_ITER_INC, add, &all)) > 0) {
        throw InputError("it has more objects than the limit of {} for a search; name the array", maxLinks);
    }
    return std::move(all.paths);
}

}  // namespace phantomscope::app::hdf5
