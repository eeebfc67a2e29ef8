#include "app/physics/material_library.h"

#include <fmt/ranges.h>
#include <xraylib.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"

namespace phantomscope::app {
namespace {

/// xraylib has cross sections up to californium.
constexpr int lastElement = 98;
constexpr std::size_t longestFormula = 100;

struct ShortName {
    std::string_view name;
    std::string_view source;  ///< A NIST compound, an element or a formula.
    std::string_view aliases;
    double density = 0;  ///< 0 keeps that of the source.
};

constexpr std::array shortNames{
    ShortName{"air", "Air, Dry (near sea level)"},
    ShortName{"water", "Water, Liquid"},
    ShortName{"soft-tissue", "Tissue, Soft (ICRP)", "tissue"},
    ShortName{"adipose", "Adipose Tissue (ICRP)", "fat"},
    ShortName{"muscle", "Muscle, Skeletal"},
    ShortName{"brain", "Brain (ICRP)"},
    ShortName{"blood", "Blood (ICRP)"},
    ShortName{"lung", "Lung (ICRP)", "", 0.26},
    ShortName{"skin", "Skin (ICRP)"},
    ShortName{"cortical-bone", "Bone, Cortical (ICRP)", "bone"},
    ShortName{"pmma", "Polymethyl Methacralate (Lucite, Perspex)", "acrylic perspex lucite plexiglas plexiglass"},
    ShortName{"ptfe", "Polytetrafluoroethylene (Teflon)", "teflon"},
    ShortName{"delrin", "Polyoxymethylene", "pom acetal"},
    ShortName{"polystyrene", "Polystyrene"},
    ShortName{"ldpe", "C2H4", "", 0.92},
    ShortName{"pmp", "C6H12", "tpx", 0.83},
    ShortName{"aluminium", "Al", "aluminum"},
    ShortName{"calcium", "Ca"},
    ShortName{"titanium", "Ti"},
    ShortName{"iron", "Fe"},
    // Stainless, with 17% of chromium, 12% of nickel, 2.5% of molybdenum and 2% of manganese by mass.
    ShortName{"steel", "Fe11.908Cr3.269Ni2.045Mo0.261Mn0.364", "stainless-steel", 8},
    ShortName{"copper", "Cu"},
    ShortName{"silver", "Ag"},
    ShortName{"iodine", "I"},
    ShortName{"barium", "Ba"},
    ShortName{"gadolinium", "Gd"},
    ShortName{"tungsten", "W"},
    ShortName{"gold", "Au"},
    ShortName{"lead", "Pb"},
    ShortName{"CsI", "Cesium Iodide", "caesium-iodide"},
    ShortName{"GOS", "Gadolinium Oxysulfide", "gadox"},
    ShortName{"CdTe", "Cadmium Telluride"},
};

template <class Compound>
Composition compositionIn(const Compound& compound) {
    Composition composition;
    for (int index = 0; index < compound.nElements; ++index)
        composition.emplace_back(compound.Elements[index], compound.massFractions[index]);
    std::ranges::sort(composition);
    return composition;
}

std::optional<Material> formulaMaterial(std::string_view text) {
    const auto isAllowed = [](char letter) {
        return isDigit(letter) || (isLetter(letter) && static_cast<unsigned char>(letter) < 128) || letter == '(' ||
               letter == ')' || letter == '.';
    };
    if (text.size() > longestFormula || !std::ranges::all_of(text, isAllowed)) return std::nullopt;
    const std::string formula(text);
    // The parser sets the locale of numbers for the whole process, and leaves it so.
    static std::mutex parsing;
    const std::scoped_lock lock(parsing);
    const std::string locale = std::setlocale(LC_NUMERIC, nullptr);
    const std::unique_ptr<compoundData, void (*)(compoundData*)> parsed(CompoundParser(formula.c_str(), nullptr),
                                                                        FreeCompoundData);
    if (locale != "C") std::setlocale(LC_NUMERIC, locale.c_str());
    if (!parsed) return std::nullopt;
    Composition composition = compositionIn(*parsed);
    const auto isSound = [](const auto& part) { return part.first <= lastElement && part.second > 0; };
    if (composition.empty() || !std::ranges::all_of(composition, isSound)) return std::nullopt;
    return Material{formula, std::nullopt, std::move(composition), "a formula"};
}

/// In any letter case, and with spaces or underscores for hyphens.
std::string keyOfName(std::string_view name) {
    std::string key = lowerCase(name);
    std::ranges::replace_if(
        key, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
    return key;
}

struct MaterialLibrary {
    MaterialLibrary() : materials(shortNames.size()) {
        for (int index = 0;; ++index) {
            const std::unique_ptr<compoundDataNIST, void (*)(compoundDataNIST*)> compound(
                GetCompoundDataNISTByIndex(index, nullptr), FreeCompoundDataNIST);
            if (!compound) break;
            inAnyCase[keyOfName(compound->name)] = materials.size();
            materials.push_back({compound->name, compound->density, compositionIn(*compound), "a NIST compound"});
        }
        for (int element = 1; element <= lastElement; ++element) {
            const double density = ElementDensity(element, nullptr);
            bySymbol[symbolOf(element)] = materials.size();
            materials.push_back(
                {symbolOf(element), density > 0 ? std::optional(density) : std::nullopt, {{element, 1}}, "an element"});
        }
        for (std::size_t index = 0; index < shortNames.size(); ++index) addShortName(index);
        for (const Material& material : materials) names.emplace_back(material.name);
    }

    void addShortName(std::size_t index) {
        const auto& [name, source, aliases, density] = shortNames[index];
        Material& material = materials[index] = find(source).value();
        material.name = name;
        if (density > 0) material.density = density;
        const std::vector<std::string_view> others = wordsOf(aliases);
        material.description =
            others.empty() ? std::string(source) : fmt::format("{}; also {}", source, fmt::join(others, ", "));
        inAnyCase[keyOfName(name)] = index;
        for (const std::string_view other : others) inAnyCase[std::string(names.emplace_back(other))] = index;
    }

    std::optional<Material> find(std::string_view name) const {
        if (const auto found = inAnyCase.find(keyOfName(name)); found != inAnyCase.end())
            return materials[found->second];
        if (const auto found = bySymbol.find(name); found != bySymbol.end()) return materials[found->second];
        return formulaMaterial(name);
    }

    std::vector<Material> materials;
    std::vector<std::string_view> names;
    std::map<std::string, std::size_t, std::less<>> inAnyCase, bySymbol;
};

const MaterialLibrary& materialLibrary() {
    static const MaterialLibrary library;
    return library;
}

}  // namespace

std::string symbolOf(int atomicNumber) {
    const std::unique_ptr<char, void (*)(void*)> symbol(AtomicNumberToSymbol(atomicNumber, nullptr), xrlFree);
    return symbol ? symbol.get() : "";
}

std::span<const Material> builtInMaterials() {
    return materialLibrary().materials;
}

std::span<const Material> shortNamedMaterials() {
    return builtInMaterials().first(shortNames.size());
}

std::span<const std::string_view> builtInNames() {
    return materialLibrary().names;
}

std::optional<Material> builtInMaterial(std::string_view name) {
    return materialLibrary().find(name);
}

}  // namespace phantomscope::app
