#include "app/io/phantoms/xcist_materials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>

#include "app/base/spelling.h"
#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/physics/material_library.h"

namespace phantomscope::app {
namespace {

struct CommonMaterial {
    std::string_view theirs, ours;
    double density;
};

constexpr std::array commonMaterials{
    CommonMaterial{"water", "water", 1},
    CommonMaterial{"air", "air", 0.001205},
    CommonMaterial{"plexi", "pmma", 1.19},
    CommonMaterial{"pmma", "pmma", 1.18},
    CommonMaterial{"polyethylene", "Polyethylene", 0.93},
    CommonMaterial{"polyethylene_hdpe", "Polyethylene", 0.941},
    CommonMaterial{"polyethylene_ldpe", "ldpe", 0.925},
    CommonMaterial{"polystyrene", "polystyrene", 1},
    CommonMaterial{"graphite", "C", 1.76},
    CommonMaterial{"c", "C", 1.7},
};

/// Adult cortical bone, by ICRU's Report 46. It has more calcium than the ICRP's.
Mixture icruBone() {
    return {"icru-cortical-bone",
            1.92,
            {{"H", 0.034},
             {"C", 0.155},
             {"N", 0.042},
             {"O", 0.435},
             {"Na", 0.001},
             {"Mg", 0.002},
             {"P", 0.103},
             {"S", 0.003},
             {"Ca", 0.225}}};
}

/// XCIST finds a file in any letter case.
std::optional<std::filesystem::path> materialFileOf(const std::string& name, const std::filesystem::path& phantom) {
    if (phantom.empty()) return std::nullopt;
    const std::filesystem::path here = phantom.has_parent_path() ? phantom.parent_path() : ".";
    for (const std::filesystem::path& folder : {here, here / "material", here / ".." / "material"}) {
        std::error_code error;
        for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
            if (lowerCase(entry.path().filename().string()) == lowerCase(name) && entry.is_regular_file(error))
                return entry.path();
        }
    }
    return std::nullopt;
}

XcistMaterial defined(const Mixture& mixture, Mixtures& mixtures) {
    if (std::ranges::count(mixtures, mixture) == 0) mixtures.push_back(mixture);
    return {mixture.name, mixture.density.value_or(1)};
}

}  // namespace

Mixture xcistMixtureFromText(std::string name, std::string_view text) {
    std::vector<double> numbers;
    for (Lines line(withoutByteOrderMark(text)); line.next() && numbers.size() < 300;) {
        const std::string_view code = trimmed(line.text().substr(0, line.text().find_first_of("%#")));
        if (code.empty() || !isDigit(code.front())) continue;
        for (const std::string_view word : wordsOf(code)) {
            const std::optional<double> number = numberIn(word);
            if (!number || *number < 0 || *number > 1e7)
                throw InputError("line {}: {:?} is not a count, a density or a fraction", line.number(), excerpt(word));
            numbers.push_back(*number);
        }
    }
    if (numbers.size() < 4 || numbers[0] > 100 || static_cast<double>(numbers.size()) != 2 + 2 * numbers[0])
        throw InputError(
            "it needs the number of elements, the density, and each one's atomic number and mass fraction");
    double total = 0;
    for (std::size_t place = 3; place < numbers.size(); place += 2) total += numbers[place];
    if (total == 0) throw InputError("its mass fractions are all 0");
    Mixture mixture{std::move(name), numbers[1]};
    for (std::size_t place = 2; place + 1 < numbers.size(); place += 2) {
        const std::string symbol = symbolOf(static_cast<int>(numbers[place]));
        if (symbol.empty() || numbers[place] != std::floor(numbers[place]))
            throw InputError("{} is not an atomic number", numbers[place]);
        mixture.massFractions[symbol] += numbers[place + 1] / total;
    }
    return mixture;
}

XcistMaterial xcistMaterial(const std::string& name, const std::filesystem::path& phantom, Mixtures& mixtures,
                            std::vector<std::filesystem::path>& files) {
    const std::string lower = lowerCase(name);
    if (const std::optional<std::filesystem::path> path = materialFileOf(name, phantom)) {
        files.push_back(*path);
        // The prefix keeps it from hiding a built-in material, such as the element that a filter is made of.
        return defined(inFile(path->string(),
                              [&] { return xcistMixtureFromText("xcist-" + lower.substr(0, 150), readText(*path)); }),
                       mixtures);
    }
    if (const auto* common = std::ranges::find(commonMaterials, lower, &CommonMaterial::theirs);
        common != commonMaterials.end())
        return {std::string(common->ours), common->density};
    if (lower == "bone" || lower == "icru_skeleton_cortical_bone_adult") return defined(icruBone(), mixtures);
    std::string symbol = lower;
    symbol.front() = std::toupper(symbol.front(), std::locale::classic());
    if (const std::optional<Material> element = symbol.size() <= 2 ? builtInMaterial(symbol) : std::nullopt;
        element && element->density)
        return {symbol, *element->density};
    throw InputError("its material {:?} is one of XCIST's files; copy that file beside the phantom", excerpt(name));
}

}  // namespace phantomscope::app
