// MetaImage stacks, as RTK reads them: the axes are u, v and the view, and v ascends.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "app/base/foreign_format.h"
#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/images/metaimage_header.h"

namespace phantomscope::app::stacks {
namespace {

namespace fs = std::filesystem;

NumberType typeOf(const MetaHeader& header) {
    static const std::map<std::string, NumberType> types{
        {"met_char", {'i', 1}},      {"met_uchar", {'u', 1}}, {"met_short", {'i', 2}},  {"met_ushort", {'u', 2}},
        {"met_int", {'i', 4}},       {"met_uint", {'u', 4}},  {"met_long", {'i', 4}},   {"met_ulong", {'u', 4}},
        {"met_long_long", {'i', 8}}, {"met_float", {'f', 4}}, {"met_double", {'f', 8}}, {"met_ulong_long", {'u', 8}}};
    const MetaEntry& entry = header.at("ElementType");
    const std::string name = lowerCase(entry.value);
    const auto found = types.find(name.substr(0, name.find("_array")));
    if (found == types.end()) entry.refuse("which is not a real number; save it as MET_FLOAT");
    if (const MetaEntry* channels = header.find({"ElementNumberOfChannels"});
        channels && channels->numbers(1)[0] != 1) {
        channels->refuse("but a cell must hold one number");
    }
    for (const auto& [key, neutral] :
         {std::pair("ElementToIntensityFunctionSlope", 1), std::pair("ElementToIntensityFunctionOffset", 0)}) {
        if (const MetaEntry* scale = header.find({key}); scale != nullptr && scale->numbers(1)[0] != neutral) {
            scale->refuse("which ITK and RTK do not apply; save the scaled values, or delete the line");
        }
    }
    if (!header.flag({"BinaryData"}, true)) return {'f', sizeof(double)};
    return {found->second.kind, found->second.bytes,
            header.flag({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}, false)};
}

double unitMmOf(const MetaHeader& header) {
    static const std::map<std::string, double> units{{"?", 1},      {"mm", 1},  {"um", 0.001}, {"µm", 0.001},
                                                     {"μm", 0.001}, {"cm", 10}, {"m", 1000}};
    const MetaEntry* entry = header.find({"DistanceUnits"});
    if (entry == nullptr) return 1;
    const auto found = units.find(lowerCase(entry->value));
    if (found == units.end()) entry->refuse("but must be um, mm, cm or m");
    return found->second;
}

/// Finds which stored axis runs along u and which along v, and in which direction.
void place(const MetaHeader& header, std::size_t dimensions, Storage& storage) {
    const MetaEntry* spacing = header.find({"ElementSpacing", "ElementSize"});
    // Where a header has two spellings, ITK takes them in this order.
    const MetaEntry* offset = header.find({"ElementOrigin", "ImagePosition", "Origin", "Position", "Offset"});
    const MetaEntry* matrix = header.find({"ElementDirection", "TransformMatrix", "Rotation", "Orientation"});
    const auto lengthsMm = [&](const MetaEntry* entry, double otherwise) {
        auto lengths = entry != nullptr ? entry->numbers(dimensions, true) : std::vector<double>(dimensions, otherwise);
        for (double& length : lengths) length *= unitMmOf(header);
        return lengths;
    };
    const std::vector<double> stepsMm = lengthsMm(spacing, 1);
    const std::vector<double> firstMm = lengthsMm(offset, 0);
    std::vector<double> directions(dimensions * dimensions);
    directions[0] = directions[dimensions + 1] = 1;
    if (matrix != nullptr) directions = matrix->numbers(dimensions * dimensions);

    StatedCells stated;
    const bool exchanged = std::abs(directions[1]) > 0.5;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::size_t along = exchanged ? 1 - axis : axis;
        for (std::size_t part = 0; matrix != nullptr && part < dimensions; ++part) {
            if (std::abs(std::abs(directions[axis * dimensions + part]) - (part == along ? 1 : 0)) < 1e-6) continue;
            matrix->refuse(
                "but only mirrors and quarter turns within a view are read; put other turns in the geometry");
        }
        const double stepMm = directions[axis * dimensions + along] > 0 ? stepsMm[axis] : -stepsMm[axis];
        if (spacing != nullptr && (std::abs(stepMm) < 1e-6 || std::abs(stepMm) > 1e7)) {
            spacing->refuse("but a cell must be from 1e-06 to 10000000 mm");
        }
        if (offset != nullptr && std::abs(firstMm[along]) > 1e7) offset->refuse("but must be within ±10000000 mm");
        const double centerMm = firstMm[along] + stepMm * static_cast<double>(storage.extents[2 - axis] - 1) / 2;
        stated.cellMm[along] = std::abs(stepMm);
        // What is left of a centred Offset after its digits were rounded.
        stated.centerMm[along] = std::abs(centerMm) < 1e-6 * std::abs(firstMm[along]) ? 0 : centerMm;
        storage.axisOf[2 - along] = static_cast<int>(2 - axis);
        storage.reversed[2 - along] = along == 0 ? stepMm < 0 : stepMm > 0;
    }
    storage.stated = stated;
}

/// Cells that are written as text, which are read at once and kept as doubles.
class TextCells final : public Bytes {
public:
    TextCells(InputFile& file, std::uint64_t start, std::uint64_t count) {
        if (file.size() > maxBytes) {
            throw InputError("its cells as text are past the limit of {} MB; save it as binary", maxBytes >> 20U);
        }
        const std::string text = file.head(maxBytes).substr(start);
        for (const std::string_view word : wordsOf(text)) {
            const std::optional<double> number = numberIn(word);
            if (!number) throw InputError("BinaryData is False, but the cell {:?} is not a number", excerpt(word));
            numbers_.push_back(*number);
        }
        if (numbers_.size() == count) return;
        throw InputError("the header describes {} cells, and there are {}; check DimSize", count, numbers_.size());
    }

    void read(std::uint64_t offset, std::span<std::byte> bytes) override {
        std::memcpy(bytes.data(), &numbers_[offset / sizeof(double)], bytes.size());
    }

private:
    static constexpr std::size_t maxBytes = 16U << 20U;

    std::vector<double> numbers_;
};

/// ITK passes over bytes after the last cell. Just enough of them to lengthen an axis mean that the header is wrong.
bool isPadding(std::uint64_t extraBytes, std::uint64_t neededBytes, const Storage& storage) {
    return std::ranges::none_of(storage.extents, [&](std::uint64_t side) {
        const std::uint64_t layerBytes = neededBytes % side == 0 ? neededBytes / side : neededBytes;
        return extraBytes % layerBytes == 0;
    });
}

/// One file's share of the cells. They start at `start`, unless HeaderSize puts them later.
std::unique_ptr<Bytes> cellsIn(const fs::path& path, std::uint64_t start, std::uint64_t bytes, const MetaHeader& header,
                               const Storage& storage) {
    auto file = std::make_unique<InputFile>(path);
    const bool gzipped = path.extension() == ".gz" && fs::path(header.at("ElementDataFile").value).extension() != ".gz";
    const bool compressed = gzipped || header.flag({"CompressedData"}, false);
    const bool whole = bytes == bytesOf(storage);
    const MetaEntry* packed = compressed && whole ? header.find({"CompressedDataSize"}) : nullptr;
    std::uint64_t needed = compressed ? 0 : bytes;
    if (packed != nullptr) needed = static_cast<std::uint64_t>(packed->wholeNumbers(1, 0)[0]);
    if (const MetaEntry* entry = header.find({"HeaderSize"})) {
        const double skip = entry->wholeNumbers(1, -1)[0];
        start = std::max(start,
                         skip < 0 ? file->size() - std::min(needed, file->size()) : static_cast<std::uint64_t>(skip));
    }
    start = std::min(start, file->size());
    const std::uint64_t held = file->size() - start;
    if (!header.flag({"BinaryData"}, true)) return std::make_unique<TextCells>(*file, start, bytes / sizeof(double));
    if (compressed) {
        // Deflate shrinks by 1032 to 1 at the most.
        if (held >= std::max(needed, bytes / 1032)) return inflated(std::move(file), start, bytes);
        throw InputError("the file is cut short, with only {} bytes of compressed data; copy or write it again", held);
    }
    if (const auto format = start == 0 && held != bytes ? foreignFormatOf(path) : std::nullopt) {
        throw InputError("it is {}, and not bare cells; say so with HeaderSize or CompressedData", *format);
    }
    if (held < bytes || !isPadding(held - bytes, bytes, storage)) checkBytes(bytes, held);
    return tailOf(std::move(file), start);
}

}  // namespace

std::vector<fs::path> dataFilesOfMetaImage(const fs::path& path) {
    InputFile file(path);
    return dataFilesOf(MetaHeader(file), file, path);
}

std::unique_ptr<Pages> readMetaImage(const fs::path& path) {
    InputFile file(path);
    const MetaHeader header(file);
    const std::vector<std::uint64_t> sides = header.sides();
    Storage storage{{sides.size() > 2 ? sides[2] : 1, sides[1], sides[0]}, typeOf(header)};
    place(header, sides.size(), storage);

    const std::vector<fs::path> files = dataFilesOf(header, file, path);
    if (files.empty()) return packedPages(cellsIn(path, header.end(), bytesOf(storage), header, storage), 0, storage);
    const std::uint64_t partBytes = bytesOf(storage) / files.size();
    const auto open = [=](std::size_t part) {
        return located([&] { return fmt::format("with its ElementDataFile {:?}", files[part].string()); },
                       [&] { return cellsIn(files[part], 0, partBytes, header, storage); });
    };
    if (files.size() == 1) return packedPages(open(0), 0, storage);
    // A missing or short file is found now, before any work is done.
    for (std::size_t part = 0; part < files.size(); ++part) open(part);
    return packedPages(joined(partBytes, open), 0, storage);
}

}  // namespace phantomscope::app::stacks
