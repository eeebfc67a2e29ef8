// NumPy's .npy, versions 1 to 3: a Python dictionary as text, then the array.
#include <algorithm>
#include <charconv>

#include "app/base/errors.h"
#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {
namespace {

constexpr std::size_t maxHeaderBytes = 1U << 17U;

/// The text from the key's value on.
std::string_view after(std::string_view header, std::string_view key) {
    const std::size_t value = header.find_first_not_of(" \t", header.find(':', header.find(key)) + 1);
    if (value == 0 || value == std::string_view::npos) {
        throw InputError("its header has no {:?}; save it again with numpy.save", key);
    }
    return header.substr(value);
}

NumberType typeOf(std::string_view text) {
    const std::string_view name = text.substr(1, text.find(text[0], 1) - 1);
    NumberType type{.bytes = 0};
    if (name.size() > 2 && std::from_chars(name.begin() + 2, name.end(), type.bytes).ptr == name.end()) {
        type = {name[1] == 'b' ? 'u' : name[1], type.bytes, name[0] == '>'};
        if (isReadable(type)) return type;
    }
    throw InputError("its type {:?} is not a real number; save it as float32", name.substr(0, 40));
}

std::vector<std::uint64_t> shapeOf(std::string_view text) {
    const std::string_view tuple = text.substr(0, text.find(')'));
    std::vector<std::uint64_t> sides;
    // Python 2 wrote an L after each.
    for (std::size_t at = 0; (at = tuple.find_first_not_of("(, L", at)) != std::string_view::npos;) {
        const auto [end, error] = std::from_chars(&tuple[at], tuple.end(), sides.emplace_back());
        if (error != std::errc()) throw InputError("its shape {:?} cannot be read", tuple.substr(0, 80));
        at = end - tuple.begin();
    }
    // Batches and channels of one, as learning frameworks add them.
    while (sides.size() > 3 && sides.back() == 1) sides.pop_back();
    while (sides.size() > 3 && std::ranges::find(sides, 1) != sides.end()) sides.erase(std::ranges::find(sides, 1));
    if (sides.size() != 2 && sides.size() != 3) {
        throw InputError(
            "its shape is {:?}; save (views, rows, columns), (rows, columns) for one view, or (views, columns) for one "
            "row",
            std::string(tuple.substr(0, 80)) + ")");
    }
    if (sides.size() == 2) sides.insert(sides.begin(), 1);
    return sides;
}

}  // namespace

std::unique_ptr<Pages> readNpy(const std::filesystem::path& path) {
    auto file = std::make_unique<InputFile>(path);
    const std::string head = file->head(maxHeaderBytes);
    if (!head.starts_with("\x93NUMPY")) {
        throw InputError("it does not start as a NumPy file does; if it has no header, name it .raw");
    }
    if (head.size() < 12) throw InputError("the file is cut short within its header; copy or write it again");
    if (head[6] < 1 || head[6] > 3) throw InputError("its format is version {}, and 1 to 3 are known", int{head[6]});
    const std::size_t lengthBytes = head[6] == 1 ? 2 : 4;
    double length = 0;
    decode({'u', lengthBytes}, reinterpret_cast<const std::byte*>(&head[8]), {&length, 1});
    const std::size_t start = 8 + lengthBytes + static_cast<std::size_t>(length);
    if (start > head.size()) throw InputError("the file is cut short within its header; copy or write it again");

    const std::string_view header = std::string_view(head).substr(0, start).substr(8 + lengthBytes);
    const std::vector<std::uint64_t> sides = shapeOf(after(header, "shape"));
    Storage storage{{sides[0], sides[1], sides[2]}, typeOf(after(header, "descr"))};
    checkExtents(storage.extents);
    if (after(header, "fortran_order").starts_with("True")) {
        // One view alone stays one page, as a pattern's files must be.
        storage.extents = sides[0] == 1 ? Extents{1, sides[2], sides[1]} : Extents{sides[2], sides[1], sides[0]};
        storage.axisOf = sides[0] == 1 ? std::array{0, 2, 1} : std::array{2, 1, 0};
    }
    checkBytes(bytesOf(storage), file->size() - start);
    return packedPages(std::move(file), start, storage);
}

}  // namespace phantomscope::app::stacks
