#include "app/io/scene/json_entry.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/base/spelling.h"

namespace phantomscope::app {

void refuseType(std::string_view path, const Json& found, std::string_view expected) {
    const std::string shown = found.is_array()    ? fmt::format("a list of {}", found.size())
                              : found.is_object() ? "an object"
                              : found.is_string() ? fmt::format("the text {:?}", found.get<std::string>().substr(0, 40))
                                                  : found.dump();
    throw InputError("{} is {}, but must be {}", path, shown, expected);
}

void checkKeys(const Json& object, const std::string& prefix, const Words& known) {
    for (const auto& item : object.items()) {
        if (std::ranges::count(known, item.key()) > 0) continue;
        throw InputError("the key {:?} is unknown; the nearest known key is {:?}", prefix + item.key().substr(0, 60),
                         nearestWord(item.key(), known));
    }
}

void checkHeader(const Json& document, std::string_view format, std::string_view what, int version) {
    if (!document.contains("format") || document["format"] != format) {
        const bool namesOther = document.contains("format") && document["format"].is_string();
        throw InputError(
            R"(this is not {}, which is an object with "format": {:?}{})", what, format,
            namesOther ? fmt::format("; it has {:?}", document["format"].get<std::string>().substr(0, 60)) : "");
    }
    if (!document.contains("version")) throw InputError(R"(version is missing; write "version": {})", version);
    const Json& stated = document["version"];
    if (stated.is_number() && stated > version) {
        throw InputError("the file is of version {}, and this Phantomscope reads version {}; update the program",
                         stated.dump(), version);
    }
    if (stated != version) refuseType("version", stated, fmt::format("the number {}", version));
}

void JsonEntry::allow(const Words& keys) const {
    if (!json_->is_object()) refuse("an object in braces");
    checkKeys(*json_, prefix(), keys);
}

JsonEntry JsonEntry::operator[](std::string_view key) const {
    const std::string path = prefix() + std::string(key);
    if (!has(key)) throw InputError("{} is missing, and has no default", path);
    return JsonEntry(json_->at(key), path);
}

std::vector<JsonEntry> JsonEntry::items(std::size_t fewest, std::size_t most) const {
    if (!json_->is_array() || json_->size() < fewest || json_->size() > most) {
        refuse(fewest == most ? fmt::format("a list of {}", most) : fmt::format("a list of {} to {}", fewest, most));
    }
    std::vector<JsonEntry> entries;
    for (const Json& item : *json_) entries.emplace_back(item, prefix() + std::to_string(entries.size()));
    return entries;
}

bool JsonEntry::flag() const {
    if (!json_->is_boolean()) refuse("true or false");
    return json_->get<bool>();
}

std::string JsonEntry::text(std::size_t mostBytes) const {
    if (!json_->is_string()) refuse("text in quotes");
    std::string value = json_->get<std::string>();
    if (value.empty() || value.size() > mostBytes) refuse(fmt::format("from 1 to {} bytes long", mostBytes));
    return value;
}

std::size_t JsonEntry::choice(std::span<const std::string_view> words) const {
    const auto found = std::ranges::find(words, json_->is_string() ? lowerCase(json_->get<std::string>()) : "");
    if (found == words.end()) refuse(fmt::format("one of {}", fmt::join(words, ", ")));
    return found - words.begin();
}

double JsonEntry::number(double least, double most) const {
    if (!json_->is_number()) refuse("a number");
    const double value = json_->get<double>();
    if (!(value >= least && value <= most)) refuse(fmt::format("from {:g} to {:g}", least, most));
    return value;
}

int JsonEntry::whole(int least, int most) const {
    const double value = number(least, most);
    if (value != std::floor(value)) refuse("a whole number");
    return static_cast<int>(value);
}

}  // namespace phantomscope::app
