#include "app/io/scene/materials_json.h"

#include <fmt/ranges.h>

namespace phantomscope::app {
namespace {

constexpr std::size_t longestMaterialName = 200;
constexpr std::size_t mostFractions = 100;

}  // namespace

Mixtures mixturesFromJson(const JsonEntry& list) {
    Mixtures mixtures;
    for (const JsonEntry& entry : list.items(0, maxMixtures)) {
        entry.allow({"name", "density", "mass_fractions"});
        Mixture& mixture = mixtures.emplace_back(Mixture{entry["name"].text(longestMaterialName)});
        if (entry.has("density")) mixture.density = entry["density"].number(0, 1e7);
        const JsonEntry fractions = entry["mass_fractions"];
        if (!fractions.json().is_object() || fractions.json().size() > mostFractions)
            fractions.refuse(fmt::format(R"(up to {} materials, such as {{"water": 0.99, "I": 0.01}})", mostFractions));
        for (const auto& item : fractions.json().items())
            mixture.massFractions.emplace(item.key(), fractions[item.key()].number(0, 1e7));
    }
    return mixtures;
}

Sheets sheetsFromJson(const JsonEntry& list) {
    Sheets sheets;
    for (const JsonEntry& entry : list.items(0, maxFilters)) {
        entry.allow({"material", "thickness_mm"});
        sheets.push_back({entry["material"].text(longestMaterialName), entry["thickness_mm"].number()});
    }
    return sheets;
}

std::string mixturesToText(const Mixtures& mixtures) {
    std::vector<std::string> entries;
    for (const auto& [name, density, massFractions] : mixtures) {
        std::vector<std::string> parts;
        parts.reserve(massFractions.size());
        for (const auto& [part, fraction] : massFractions)
            parts.push_back(fmt::format("{}: {}", Json(part).dump(), fraction));
        entries.push_back(fmt::format(R"({{"name": {}, {}"mass_fractions": {{{}}}}})", Json(name).dump(),
                                      density ? fmt::format(R"("density": {}, )", *density) : "",
                                      fmt::join(parts, ", ")));
    }
    return fmt::format("[\n      {}\n    ]", fmt::join(entries, ",\n      "));
}

std::string sheetsToText(const Sheets& sheets) {
    std::vector<std::string> entries;
    for (const auto& [material, thicknessMm] : sheets)
        entries.push_back(fmt::format(R"({{"material": {}, "thickness_mm": {}}})", Json(material).dump(), thicknessMm));
    return fmt::format("[{}]", fmt::join(entries, ", "));
}

}  // namespace phantomscope::app
