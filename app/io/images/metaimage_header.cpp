#include "app/io/images/metaimage_header.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"

namespace phantomscope::app::stacks {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr std::size_t maxAxes = 10;
constexpr std::size_t maxNameBytes = 500;
constexpr std::size_t maxListBytes = 64U << 20U;

bool isComment(std::string_view text) {
    return text.starts_with('#') || text.starts_with("//");
}

/// "LIST 2D" puts the first two axes in each file. Without the number, each file has all axes but the last.
Names listedNames(const MetaHeader& header, InputFile& file) {
    const MetaEntry& entry = header.at("ElementDataFile");
    const std::vector<std::uint64_t> sides = header.sides();
    const std::vector<std::string_view> words = wordsOf(entry.value);
    std::size_t axes = 0;
    if (words.size() > 1) std::from_chars(words[1].begin(), words[1].end(), axes);
    if (axes == 0 || axes > sides.size()) axes = sides.size() - 1;
    std::uint64_t count = 1;
    for (; axes < sides.size(); ++axes) count *= sides[axes];
    if (count > maxViews) entry.refuse(fmt::format("but that takes {} files, past the limit of {}", count, maxViews));
    if (file.size() > maxListBytes) entry.refuse(fmt::format("but is past the limit of {} MB", maxListBytes >> 20U));

    const std::string text = file.head(maxListBytes).substr(header.end());
    Names names;
    for (Lines lines(text); names.size() < count && lines.next();) {
        if (!trimmed(lines.text()).empty()) names.emplace_back(trimmed(lines.text()));
    }
    if (names.size() < count)
        entry.refuse(fmt::format("but {} names follow, and DimSize needs {}", names.size(), count));
    return names;
}

/// What printf makes of a format with one %d, %3d, %03d or %.3d. The format is the user's, so printf never sees it.
std::string printed(const MetaEntry& entry, std::string_view format, std::int64_t number) {
    std::string name;
    int fields = 0;
    for (std::size_t at = 0; at < format.size(); ++at) {
        const bool isEscape = format[at] == '%';
        if (isEscape) ++at;
        if (!isEscape || format.substr(at).starts_with('%')) {
            name += format[at];
            continue;
        }
        const std::size_t end = std::min(format.find_first_not_of(".0123456789", at), format.size());
        const bool zeros = at < end && (format[at] == '0' || format[at] == '.');
        const std::string_view digits = format.substr(at, end - at).substr(zeros ? 1 : 0);
        const double width = digits.empty() ? 0 : numberIn(digits).value_or(-1);
        if (format.find_first_of("diu", end) != end || width < 0 || width > 20 || width != std::floor(width)) {
            fields = 0;
            break;
        }
        const std::string text = std::to_string(number);
        name.append(std::max(static_cast<std::size_t>(width), text.size()) - text.size(), zeros ? '0' : ' ') += text;
        ++fields;
        at = end;
    }
    if (fields != 1) entry.refuse("which is no file, nor a pattern with one number such as view%03d.raw");
    return name;
}

/// The value is a format, and then perhaps the first number, the last and the step.
Names patternNames(const MetaHeader& header) {
    const MetaEntry& entry = header.at("ElementDataFile");
    const auto count = static_cast<std::int64_t>(header.sides().back());
    std::vector<std::string_view> words = wordsOf(entry.value);
    std::vector<std::int64_t> range;
    for (; words.size() > 1 && range.size() < 3; words.pop_back()) {
        const std::optional<double> number = numberIn(words.back());
        if (!number || *number != std::floor(*number) || std::abs(*number) > 1e9) break;
        range.insert(range.begin(), static_cast<std::int64_t>(*number));
    }
    const std::string_view format(words.front().begin(), words.back().end());
    const std::int64_t first = range.empty() ? 1 : range[0];
    const std::int64_t last = range.size() < 2 ? first + count - 1 : range[1];
    const std::int64_t step = range.size() < 3 ? std::max<std::int64_t>((last - first) / count, 1) : range[2];
    if (step == 0 || (last - first) / step + 1 < count) {
        entry.refuse(fmt::format("but its first number, last number and step must give {} files", count));
    }
    Names names;
    for (std::int64_t index = 0; index < count; ++index) names.push_back(printed(entry, format, first + index * step));
    return names;
}

}  // namespace

void MetaEntry::refuse(std::string_view cause) const {
    throw InputError("line {}: {} is {:?}, {}", line, key, value.substr(0, 200), cause);
}

std::vector<double> MetaEntry::numbers(std::size_t count, bool mayHaveMore) const {
    std::vector<double> found;
    for (const std::string_view word : wordsOf(value)) {
        if (isComment(word)) break;
        const std::optional<double> number = numberIn(word);
        if (!number) refuse("but must be plain numbers with decimal points, and spaces between them");
        found.push_back(*number);
    }
    if (mayHaveMore && found.size() > count) found.resize(count);
    if (found.size() != count) refuse(fmt::format("but must have {} number{}", count, count == 1 ? "" : "s"));
    return found;
}

std::vector<double> MetaEntry::wholeNumbers(std::size_t count, double least) const {
    std::vector<double> found = numbers(count);
    for (const double number : found) {
        if (number != std::floor(number) || number < least || number > 1e15) {
            refuse(fmt::format("but must be whole, from {} to 1e15", least));
        }
    }
    return found;
}

MetaHeader::MetaHeader(InputFile& file) {
    const std::string text = file.head(maxBytes);
    end_ = text.size() - withoutByteOrderMark(text).size();
    for (int number = 1; !entries_.contains("elementdatafile"); ++number) {
        if (end_ >= text.size()) {
            throw InputError("its header does not end in ElementDataFile: the file is cut short, or no MetaImage");
        }
        const std::string_view whole = std::string_view(text).substr(end_, text.find('\n', end_) - end_);
        end_ = std::min(end_ + whole.size() + 1, text.size());
        const std::string_view line = trimmed(whole);
        if (line.empty() || isComment(line)) continue;
        const std::size_t separator = line.find_first_of("=:");
        if (separator == std::string_view::npos || line.find('\0') != std::string_view::npos) {
            throw InputError("line {}: {:?} is not of the form Key = value, in UTF-8", number, line.substr(0, 40));
        }
        const std::string key(trimmed(line.substr(0, separator)));
        const std::size_t start = std::min(line.find_first_not_of("=: \t", separator), line.size());
        entries_[lowerCase(key)] = {key, std::string(line.substr(start)), number};
    }
}

const MetaEntry* MetaHeader::find(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
        if (const auto found = entries_.find(lowerCase(key)); found != entries_.end()) return &found->second;
    }
    return nullptr;
}

const MetaEntry& MetaHeader::at(std::string_view key) const {
    if (const MetaEntry* entry = find({key})) return *entry;
    throw InputError("its header has no {}; add it before ElementDataFile", key);
}

bool MetaHeader::flag(std::initializer_list<std::string_view> keys, bool otherwise) const {
    const MetaEntry* entry = find(keys);
    if (entry == nullptr) return otherwise;
    // ITK looks at the first letter alone, and so would take "Yes" for false.
    const std::size_t letter = std::string_view("Tt1Ff0").find(entry->value[0]);
    if (letter == std::string_view::npos) entry->refuse("but must be True or False");
    return letter < 3;
}

std::vector<std::uint64_t> MetaHeader::sides() const {
    const auto axes = static_cast<std::size_t>(at("NDims").wholeNumbers(1, 1)[0]);
    const auto refuseAxes = [this] { at("NDims").refuse("but a stack has 3 axes, and one view has 2"); };
    if (axes < 2 || axes > maxAxes) refuseAxes();
    std::vector<std::uint64_t> sides;
    for (const double side : at("DimSize").wholeNumbers(axes, 1)) {
        if (sides.size() >= 3 && side > 1) refuseAxes();
        sides.push_back(static_cast<std::uint64_t>(side));
    }
    checkExtents({axes > 2 ? sides[2] : 1, sides[1], sides[0]});
    return sides;
}

std::vector<fs::path> dataFilesOf(const MetaHeader& header, InputFile& file, const fs::path& path) {
    const MetaEntry& entry = header.at("ElementDataFile");
    if (lowerCase(entry.value) == "local") return {};
    const auto pathOf = [&](const std::string& name) {
        if (name.empty() || name.size() > maxNameBytes || name.find('\0') != std::string::npos) {
            entry.refuse(fmt::format("but a file's name must be text of 1 to {} bytes", maxNameBytes));
        }
        return path.parent_path() / name;
    };
    // A file's own name, such as "50% dose.raw", may look like a pattern or a list.
    const fs::path plain = pathOf(entry.value);
    std::error_code error;
    if (fs::is_regular_file(plain, error)) return {plain};

    const bool listed = entry.value.substr(0, entry.value.find_first_of(" \t")) == "LIST";
    if (!listed && entry.value.find('%') == std::string::npos) {
        // ITK finds a data file that has since been gzipped.
        const fs::path gzipped = plain.string() + ".gz";
        return {fs::is_regular_file(gzipped, error) ? gzipped : plain};
    }
    std::vector<fs::path> files;
    for (const std::string& name : listed ? listedNames(header, file) : patternNames(header)) {
        files.push_back(pathOf(name));
    }
    return files;
}

}  // namespace phantomscope::app::stacks
