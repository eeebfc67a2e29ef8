// Reads values out of a JSON document. Each fault is an InputError that starts with the value's path.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "app/base/errors.h"
#include "app/io/scene/json_text.h"

namespace phantomscope::app {

using Words = std::vector<std::string_view>;

[[noreturn]] void refuseType(std::string_view path, const Json& found, std::string_view expected);
/// Names the nearest known key for one that is unknown.
void checkKeys(const Json& object, const std::string& prefix, const Words& known);
/// The keys "format" and "version". `what` is such as "a scene".
void checkHeader(const Json& document, std::string_view format, std::string_view what, int version);

/// A value with its path. The document must outlive it.
class JsonEntry {
public:
    explicit JsonEntry(const Json& json, std::string path = {}) : json_(&json), path_(std::move(path)) {}

    const Json& json() const { return *json_; }
    const std::string& path() const { return path_; }
    [[noreturn]] void refuse(std::string_view expected) const { refuseType(path_, *json_, expected); }
    /// Puts the path before any InputError of `work`.
    template <class Work>
    auto within(Work work) const {
        return located([this] { return path_; }, work);
    }

    /// It must be an object, with no other keys.
    void allow(const Words& keys) const;
    bool has(std::string_view key) const { return json_->contains(key); }
    /// A key that must be there.
    JsonEntry operator[](std::string_view key) const;
    std::vector<JsonEntry> items(std::size_t fewest, std::size_t most) const;

    bool flag() const;
    /// The result is never empty.
    std::string text(std::size_t mostBytes) const;
    /// Its place among the words, in any letter case.
    std::size_t choice(std::span<const std::string_view> words) const;
    double number(double least = -1e12, double most = 1e12) const;
    int whole(int least, int most) const;
    template <std::size_t Count>
    std::array<double, Count> numbers() const {
        std::array<double, Count> values{};
        const std::vector<JsonEntry> parts = items(Count, Count);
        for (std::size_t index = 0; index < Count; ++index) values[index] = parts[index].number(-1e7, 1e7);
        return values;
    }

private:
    std::string prefix() const { return path_.empty() ? "" : path_ + "."; }

    const Json* json_;
    std::string path_;
};

}  // namespace phantomscope::app
