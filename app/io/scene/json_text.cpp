#include "app/io/scene/json_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>
#include <vector>

#include "app/base/errors.h"
#include "app/scene/scene.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t maxDepth = 32;

/// Reads the text once without building it, so that limits are met before any large allocation.
class Checker final : public nlohmann::json_sax<Json> {
public:
    explicit Checker(std::string_view text) : text_(text) {}

    bool null() override { return value(); }
    bool boolean(bool /*value*/) override { return value(); }
    bool number_integer(number_integer_t /*value*/) override { return value(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return value(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return value(); }
    bool string(string_t& /*value*/) override { return value(); }
    bool binary(binary_t& /*value*/) override { return value(); }
    bool start_object(std::size_t /*size*/) override { return open(false); }
    bool start_array(std::size_t /*size*/) override { return open(true); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        levels_.back().key = name;
        if (levels_.back().keys.insert(name).second) return true;
        throw InputError("the key {:?} is repeated; keep one", path(levels_.size()));
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
        // The library's message opens with its own label and position, and may close with the file's raw bytes.
        std::string_view cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
        cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200));
        const std::string_view before = text_.substr(0, std::max<std::size_t>(position, 1) - 1);
        throw InputError("line {}, near {:?}: {}. The file must be JSON, saved as UTF-8",
                         std::ranges::count(before, '\n') + 1, lineUpTo(before.size()), cause);
    }

private:
    struct Level {
        bool isList;
        std::size_t entries = 0;
        std::string key;
        std::set<std::string> keys;
    };

    /// The last few letters of a line, as they were typed, up to and with the one at `place`.
    std::string_view lineUpTo(std::size_t place) const {
        const auto isWithinLetter = [&](std::size_t at) { return at < text_.size() && (text_[at] & 0xC0) == 0x80; };
        std::size_t first = place;
        while (first > 0 && place - first < 24 && text_[first - 1] != '\n') --first;
        while (first < place && (isWithinLetter(first) || text_[first] == ' ')) ++first;
        std::size_t end = place + 1;
        while (end < place + 4 && isWithinLetter(end)) ++end;
        return text_.substr(first, end - first);
    }

    bool value() {
        if (levels_.empty() || ++levels_.back().entries <= maxShapes) return true;
        throw InputError("{:?} has more than the limit of {} entries", path(levels_.size() - 1), maxShapes);
    }

    bool open(bool isList) {
        value();
        if (levels_.size() == maxDepth) {
            throw InputError("{:?} is nested deeper than the limit of {} levels", path(levels_.size()), maxDepth);
        }
        levels_.push_back({isList});
        return true;
    }

    bool close() {
        levels_.pop_back();
        return true;
    }

    std::string path(std::size_t depth) const {
        std::vector<std::string> steps;
        for (const Level& level : std::span(levels_).first(depth)) {
            steps.push_back(level.isList ? std::to_string(level.entries - 1) : level.key.substr(0, 60));
        }
        return fmt::to_string(fmt::join(steps, "."));
    }

    std::string_view text_;
    std::vector<Level> levels_;
};

}  // namespace

Json parseJson(std::string_view text) {
    Checker checker(text);
    Json::sax_parse(text, &checker, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

}  // namespace phantomscope::app
