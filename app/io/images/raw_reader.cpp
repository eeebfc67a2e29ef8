#include "app/io/images/raw_reader.h"

#include <fmt/ranges.h>

#include "app/base/errors.h"

namespace phantomscope::app::stacks {
namespace {

struct NamedType {
    std::string_view name;
    NumberType type;
};

/// In the order of RawType.
constexpr std::array<NamedType, 3> rawTypes{{{"float32", {'f', 4}}, {"float64", {'f', 8}}, {"uint16", {'u', 2}}}};

/// Lists each option that would, on its own, account for the file's size.
Diagnostic adviceOn(std::uint64_t size, const RawLayout& layout, std::uint64_t cells, std::uint64_t count) {
    const std::uint64_t viewBytes = cells * rawTypes[static_cast<int>(layout.type)].type.bytes;
    const std::uint64_t held = size - std::min(size, layout.headerBytes);
    std::vector<Diagnostic> repairs;
    for (const NamedType& other : rawTypes) {
        const std::uint64_t bytes = cells * other.type.bytes;
        if (held > 0 && (count == 0 ? held % bytes == 0 : held == count * bytes)) {
            repairs.emplace_back(setting(Option::Dtype, other.name));
        }
    }
    if (held > 0 && held % viewBytes == 0)
        repairs.emplace_back(setting(Option::Views, fmt::format("0:{}", held / viewBytes)));
    if (size >= viewBytes && (count == 0 || size / viewBytes == count)) {
        repairs.emplace_back(setting(Option::HeaderBytes, size % viewBytes));
    }
    if (!repairs.empty())
        return diagnostic("unless it is cut short, it would fit with {}", joined(repairs, ", or with "));
    return diagnostic("unless it is cut short, give its size with {}",
                      Settings{assigning("scanner.detector.columns", "N"), assigning("scanner.detector.rows", "N")});
}

}  // namespace

std::unique_ptr<Pages> readRaw(const std::filesystem::path& path, const RawLayout& layout, const Detector& detector,
                               std::uint64_t count) {
    auto file = std::make_unique<InputFile>(path);
    const NamedType& named = rawTypes[static_cast<int>(layout.type)];
    const std::uint64_t rows = detector.rows;
    const std::uint64_t columns = detector.columns;
    const std::uint64_t viewBytes = rows * columns * named.type.bytes;
    const std::uint64_t held = file->size() - std::min(file->size(), layout.headerBytes);
    const std::uint64_t views = count > 0 ? count : std::max<std::uint64_t>(held / viewBytes, 1);
    if (held != views * viewBytes) {
        throw InputError("it has {} bytes{}, and {} of {} columns × {} rows in {} would have {}; {}", held,
                         layout.headerBytes > 0 ? " after its header" : "",
                         views == 1 ? "one view" : fmt::format("{} views", views), columns, rows, named.name,
                         views * viewBytes, adviceOn(file->size(), layout, rows * columns, count));
    }
    const Storage storage{extentsIn(layout.order, {views, rows, columns}),
                          {named.type.kind, named.type.bytes, layout.bigEndian}};
    return packedPages(std::move(file), layout.headerBytes, storage);
}

}  // namespace phantomscope::app::stacks
