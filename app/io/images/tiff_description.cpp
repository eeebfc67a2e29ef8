#include "app/io/images/tiff_description.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "app/base/text_parsing.h"
#include "app/io/scene/json_entry.h"
#include "app/scene/scene.h"

namespace phantomscope::app::stacks {
namespace {

/// Lengths are kept as doubles, whose products cannot wrap round.
using Axes = std::vector<std::pair<std::string_view, double>>;

/// The length of the only axis that is longer than 1.
double lengthOfOnly(const Axes& axes) {
    std::vector<std::string> longer;
    double length = 1;
    for (const auto& [name, size] : axes) {
        if (size <= 1) continue;
        longer.push_back(fmt::format("{} {}", size, name));
        length = size;
    }
    if (longer.size() < 2) return length;
    throw InputError("it is a hyperstack of {}, and views lie along one axis; save only the views",
                     fmt::join(longer, " × "));
}

std::uint64_t countOf(double images) {
    if (images > maxViews) throw InputError("it counts {} images, past the limit of {} views", images, maxViews);
    return static_cast<std::uint64_t>(std::max(images, 0.0));
}

TiffDescription ofImageJ(std::string_view text) {
    std::map<std::string, std::string_view> values;
    for (Lines lines(text); lines.next();) {
        const std::size_t equals = lines.text().find('=');
        if (equals == std::string_view::npos) continue;
        values[std::string(trimmed(lines.text().substr(0, equals)))] = trimmed(lines.text().substr(equals + 1));
    }
    const auto number = [&](const std::string& key, std::optional<double> otherwise) {
        const std::optional<double> found = values.contains(key) ? numberIn(values[key]) : otherwise;
        if (!found) throw InputError("ImageJ's description has no number for {:?}; save it again", key);
        return *found;
    };
    const double length = lengthOfOnly(
        {{"channels", number("channels", 1)}, {"slices", number("slices", 1)}, {"frames", number("frames", 1)}});
    TiffDescription description{true, countOf(std::max(length, number("images", 1)))};

    // ImageJ's functions 0 to 3 are the polynomials of degree 1 to 4.
    constexpr double uncalibrated = 20;
    const double function = number("cf", uncalibrated);
    if (function == uncalibrated) return description;
    if (function < 0 || function > 3 || function != std::floor(function)) {
        throw InputError(
            "ImageJ calibrates its values with function {}, which is no polynomial; in ImageJ, make it 32-bit and save "
            "it again",
            function);
    }
    Calibration& calibration = description.calibration.emplace();
    calibration.clipsAtZero = values["zeroclip"] == "true";
    for (int power = 0; power <= function + 1; ++power) {
        calibration.coefficients.push_back(number(fmt::format("c{}", power), std::nullopt));
    }
    return description;
}

/// Text that is no JSON is someone's remark, and gives null.
Json jsonIn(std::string_view text) {
    try {
        return parseJson(text);
    } catch (const InputError&) {
        return {};
    }
}

/// tifffile records the shape of the array that it was given.
TiffDescription ofShape(const Json& shape, std::uint64_t rows, std::uint64_t columns) {
    if (!shape.is_array() || shape.size() > 32) return {};
    std::vector<std::uint64_t> sides;
    for (const Json& side : shape) {
        if (!side.is_number_unsigned()) return {};
        if (side != 1) sides.push_back(side.get<std::uint64_t>());
    }
    for (const std::uint64_t side : {columns, rows}) {
        if (side == 1) continue;
        if (sides.empty() || sides.back() != side) return {};
        sides.pop_back();
    }
    if (sides.size() > 1) {
        throw InputError("it holds an array of {} images, and views lie along one axis; save (views, rows, columns)",
                         fmt::join(sides, " × "));
    }
    return {.images = sides.empty() ? 1 : countOf(static_cast<double>(sides[0]))};
}

/// OME's images may be spread over many files, so their number says nothing of this one.
void checkOme(std::string_view text) {
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size());
    const pugi::xml_node pixels = document.child("OME").child("Image").child("Pixels");
    lengthOfOnly({{"channels", pixels.attribute("SizeC").as_uint()},
                  {"slices", pixels.attribute("SizeZ").as_uint()},
                  {"frames", pixels.attribute("SizeT").as_uint()}});
}

}  // namespace

double Calibration::valueOf(double stored) const {
    double value = 0;
    for (std::size_t power = coefficients.size(); power > 0; --power) value = value * stored + coefficients[power - 1];
    return clipsAtZero ? std::max(value, 0.0) : value;
}

TiffDescription parseTiffDescription(std::string_view text, std::uint64_t rows, std::uint64_t columns) {
    if (text.starts_with("ImageJ=") || text.starts_with("SCIFIO=")) return ofImageJ(text);
    if (text.starts_with('<')) checkOme(text);
    // Older versions of tifffile wrote a Python tuple.
    if (text.starts_with("shape=(") && text.ends_with(')')) {
        return ofShape(jsonIn(fmt::format("[{}]", text.substr(7, text.size() - 8))), rows, columns);
    }
    if (!text.starts_with('{') || text.find("\"shape\"") == std::string_view::npos) return {};
    const Json json = jsonIn(text);
    return json.contains("shape") ? ofShape(json["shape"], rows, columns) : TiffDescription();
}

std::optional<std::string> contentOf(std::string_view text) {
    constexpr std::size_t maxContentBytes = 100;
    const Json json = text.starts_with('{') ? jsonIn(text) : Json();
    if (!json.contains("format") || json["format"] != "phantomscope-picture") return std::nullopt;
    return located([] { return "its description"; }, [&] { return JsonEntry(json)["content"].text(maxContentBytes); });
}

}  // namespace phantomscope::app::stacks
