// matio reads version 5. Version 7.3 goes straight to HDF5, since matio would lock the file.
#include "app/io/images/matlab_reader.h"

#include <fmt/ranges.h>
#include <matio.h>

#include <algorithm>
#include <cstring>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/io/hdf5/hdf5_library.h"
#include "app/io/images/hdf5_reader.h"
#include "app/io/images/matlab_elements.h"

namespace phantomscope::app::stacks {
namespace {

using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

/// An open file of version 5, whose complaints are kept for the caller and never printed.
class MatFile {
public:
    explicit MatFile(const std::filesystem::path& path) {
        complaint().clear();
        Mat_LogInitFunc("", [](int level, auto* message) {
            if (level <= (MATIO_LOG_LEVEL_CRITICAL) && complaint().empty()) complaint() = message;
        });
        file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
        if (!file_) refuse();
    }

    /// The next variable without its cells. It is null after the last, and for one that matio cannot read.
    MatVariable next() { return {Mat_VarReadNextInfo(file_.get()), Mat_VarFree}; }

    MatVariable read(const std::string& name) {
        complaint().clear();
        MatVariable variable(Mat_VarRead(file_.get(), name.c_str()), Mat_VarFree);
        if (!variable || !complaint().empty()) refuse();
        return variable;
    }

    [[noreturn]] static void refuse() {
        throw InputError("the file is damaged{}; copy or write it again",
                         complaint().empty() ? "" : fmt::format(", and matio says {:?}", complaint()));
    }

private:
    /// The lock guards it.
    static std::string& complaint() {
        static std::string text;
        return text;
    }

    hdf5::LibraryLock lock_;
    std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
};

/// Nothing for complex numbers, text, cells, sparse matrices and objects.
std::optional<NumberType> numberTypeOf(const matvar_t& variable) {
    const matio_classes kind = variable.class_type;
    if (variable.isComplex != 0 || kind < MAT_C_DOUBLE || kind > MAT_C_UINT64) return std::nullopt;
    const bool isSigned = kind == MAT_C_INT8 || kind == MAT_C_INT16 || kind == MAT_C_INT32 || kind == MAT_C_INT64;
    const bool isFloat = kind == MAT_C_DOUBLE || kind == MAT_C_SINGLE;
    return NumberType{isFloat ? 'f' : isSigned ? 'i' : 'u', Mat_SizeOfClass(kind)};
}

struct MatArray {
    ListedArray listed;
    NumberType type;
    const void* cells = nullptr;  ///< Within the variable, if that has been read.
    std::size_t element = 0;
};

/// Adds the variable if it is an array of real numbers, and its fields if it is one struct.
void addArrays(matvar_t& variable, const std::string& name, std::size_t element, std::vector<MatArray>& arrays) {
    if (variable.dims == nullptr || variable.rank < 2) return;
    const std::vector<std::uint64_t> sides(variable.dims, variable.dims + variable.rank);
    if (const auto type = numberTypeOf(variable)) arrays.push_back({{name, sides}, *type, variable.data, element});
    if (variable.class_type != MAT_C_STRUCT || variable.data == nullptr ||
        std::ranges::count(sides, 1) != variable.rank)
        return;
    char* const* fields = Mat_VarGetStructFieldnames(&variable);
    for (unsigned index = 0; fields != nullptr && index < Mat_VarGetNumberOfFields(&variable); ++index) {
        matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, index, 0);
        if (field != nullptr && fields[index] != nullptr)
            addArrays(*field, fmt::format("{}.{}", name, fields[index]), element, arrays);
    }
}

/// A compressed variable can only be read from its start, so it is read whole, when its cells are first needed.
class MatBytes final : public Bytes {
public:
    MatBytes(std::filesystem::path path, MatArray array, MatlabElement element, std::uint64_t cells)
        : path_(std::move(path)), array_(std::move(array)), element_(element), cells_(cells) {}

    void read(std::uint64_t offset, std::span<std::byte> bytes) override {
        if (!variable_) load();
        std::memcpy(bytes.data(), static_cast<const std::byte*>(array_.cells) + offset, bytes.size());
    }

private:
    void load() {
        const std::string& name = array_.listed.name;
        InputFile input(path_);
        // A cell takes a byte or more, as MATLAB stores doubles in the smallest type that holds them.
        if (const std::uint64_t held = unpackedBytesOf(input, element_); held < cells_) {
            throw InputError("the file is damaged: {:?} declares {} cells, and has {} bytes; copy or write it again",
                             name, fmt::join(array_.listed.sides, " × "), held);
        }
        checkMemory(cells_ * array_.type.bytes, "save the array with -v7.3, which is read a few views at a time");
        const std::string top = name.substr(0, name.find('.'));
        MatVariable variable = MatFile(path_).read(top);
        std::vector<MatArray> arrays;
        addArrays(*variable, top, 0, arrays);
        const auto same = std::ranges::find_if(arrays, [&](const MatArray& array) {
            return array.listed.name == name && array.listed.sides == array_.listed.sides && array.type == array_.type;
        });
        if (same == arrays.end() || same->cells == nullptr)
            throw InputError("the cells of {:?} cannot be read; copy or write the file again", name);
        array_.cells = same->cells;
        variable_ = std::move(variable);
    }

    std::filesystem::path path_;
    MatArray array_;
    MatlabElement element_;
    std::uint64_t cells_;
    MatVariable variable_{nullptr, Mat_VarFree};
};

std::unique_ptr<Pages> readMatlab5(const ArrayName& name, const std::vector<MatlabElement>& elements) {
    std::vector<MatArray> arrays;
    MatFile file(name.file);
    for (std::size_t element = 0; element < elements.size(); ++element) {
        const MatVariable variable = file.next();
        if (!variable) MatFile::refuse();
        // MATLAB keeps the data of objects in a variable with no name.
        if (variable->name != nullptr && *variable->name != '\0') addArrays(*variable, variable->name, element, arrays);
    }
    std::vector<ListedArray> listed(arrays.size());
    std::ranges::transform(arrays, listed.begin(), &MatArray::listed);
    const MatArray& array = arrays[chooseArray(listed, name)];

    Storage storage{{1, 1, 1}, array.type};
    std::size_t place = storage.extents.size();
    for (const std::size_t axis : axesOfStack(array.listed)) storage.extents[--place] = array.listed.sides[axis];
    checkExtents(storage.extents);
    const std::uint64_t cells = bytesOf(storage) / array.type.bytes;
    return packedPages(std::make_unique<MatBytes>(name.file, array, elements[array.element], cells), 0, storage);
}

}  // namespace

std::unique_ptr<Pages> readMatlab(const ArrayName& name) {
    InputFile file(name.file);
    std::unique_ptr<Pages> pages =
        isMatlabHdf5(file) ? readMatlabHdf5(name) : readMatlab5(name, matlabElementsOf(file));
    // MATLAB's first axis, the row, runs fastest.
    pages->storage.axisOf = {0, 2, 1};
    return pages;
}

}  // namespace phantomscope::app::stacks
