// The text at the start of a MetaImage, with the spellings that ITK reads.
#pragma once

#include <map>

#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {

struct MetaEntry {
    std::string key, value;
    int line = 0;

    [[noreturn]] void refuse(std::string_view cause) const;
    /// With `mayHaveMore`, any further numbers are passed over, as ITK does.
    std::vector<double> numbers(std::size_t count, bool mayHaveMore = false) const;
    std::vector<double> wholeNumbers(std::size_t count, double least) const;
};

class MetaHeader {
public:
    static constexpr std::size_t maxBytes = 1U << 20U;

    explicit MetaHeader(InputFile& file);

    /// The first of a key's spellings that is there, or null.
    const MetaEntry* find(std::initializer_list<std::string_view> keys) const;
    const MetaEntry& at(std::string_view key) const;
    bool flag(std::initializer_list<std::string_view> keys, bool otherwise) const;
    /// The length of each axis, fastest first. There are two or more, and any past the third are 1.
    std::vector<std::uint64_t> sides() const;
    /// The offset of the first byte after the header.
    std::size_t end() const { return end_; }

private:
    std::map<std::string, MetaEntry> entries_;
    std::size_t end_ = 0;
};

/// The files that ElementDataFile names, in order, each with an equal share of the cells. There are none if the cells
/// follow the header. `file` is the header's own, at `path`.
std::vector<std::filesystem::path> dataFilesOf(const MetaHeader& header, InputFile& file,
                                               const std::filesystem::path& path);

}  // namespace phantomscope::app::stacks
