#include "app/lessons/variation.h"

#include "app/base/dice.h"
#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/scene/json_entry.h"

#include <fmt/ranges.h>
#include <zlib.h>
#include <map>

namespace phantomscope::app {
namespace {

constexpr std::size_t maxVaried = 20;
using Values = std::map<std::string, Json>;

void fillIn(Json& value, const Values& values, bool isText) {
    if (value.is_structured()) {
        for (const auto& item : value.items()) {
            const std::string& key = item.key();
            // Progress and reports go by the titles.
            if (key == "title") continue;
            fillIn(
                item.value(), values,
                value.is_array() ? isText : key == "text" || key == "hint" || key == "explanation" || key == "label");
        }
    }
    for (const auto& [mark, number] : values) {
        if (!value.is_string()) return;
        std::string text = value.get<std::string>();
        for (std::size_t at = 0; isText && (at = text.find(mark, at)) != std::string::npos;)
            text.replace(at, mark.size(), number.dump());
        value = !isText && text == mark ? number : Json(text);
    }
}

}  // namespace

std::string plainNameOf(std::string_view student) {
    return lowerCase(fmt::format("{}", fmt::join(wordsOf(student), " ")));
}

void varyFor(std::string_view student, Json& lesson) {
    const JsonEntry vary = JsonEntry(lesson)["vary"];
    if (!vary.json().is_object() || vary.json().size() > maxVaried)
        vary.refuse(fmt::format(
            R"(an object of up to {} numbers, such as {{"r": {{"min": 30, "max": 60, "step": 1}}}})", maxVaried));
    const std::string name = plainNameOf(student);
    Values values;
    for (const auto& item : vary.json().items()) {
        const JsonEntry entry = vary[item.key()];
        entry.allow({"min", "max", "step"});
        const double least = entry["min"].number(-1e9, 1e9), most = entry["max"].number(least, 1e9);
        const double step = entry.has("step") ? entry["step"].number(1e-6, 1e9) : 1;
        const std::string seed = name + '\n' + item.key();
        Dice dice(crc32_z(0, reinterpret_cast<const Bytef*>(seed.data()), seed.size()));
        const auto steps = name.empty() ? 0 : dice.below(static_cast<std::size_t>((most - least) / step + 1e-9) + 1);
        const double value = std::round((least + step * static_cast<double>(steps)) * 1e6) / 1e6;
        values["{" + item.key() + "}"] = value == std::round(value) ? Json(std::llround(value)) : Json(value);
    }
    if (lesson.contains("steps")) fillIn(lesson["steps"], values, false);
}

}  // namespace phantomscope::app
