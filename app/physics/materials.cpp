#include "app/physics/materials.h"

#include <fmt/ranges.h>
#include <xraylib.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/physics/material_library.h"

namespace phantomscope::app {
namespace {

/// Tables of tissues round their fractions.
constexpr double mostFractionError = 0.011;

bool isSameName(std::string_view one, std::string_view other) {
    return one.size() == other.size() && lowerCase(one) == lowerCase(other);
}

[[noreturn]] void refuseUnknownMaterial(std::string_view name, std::span<const Mixture> mixtures) {
    std::vector<std::string_view> known;
    for (const Mixture& mixture : mixtures) known.push_back(mixture.name);
    std::ranges::copy(builtInNames(), std::back_inserter(known));
    std::vector<std::string> nearest;
    for (const std::string_view word : nearestWords(name, known, 3)) nearest.push_back(fmt::format("{:?}", word));
    throw InputError(
        "the material {:?} is unknown; the nearest names are {}. An element or a formula needs chemistry's case, as in "
        "\"CaCO3\"",
        excerpt(name), fmt::join(nearest, ", "));
}

/// Looks names up, and works each mixture out once.
class MixtureResolver {
public:
    explicit MixtureResolver(std::span<const Mixture> mixtures) : mixtures_(mixtures) {}

    /// Inside a mixture, its own name means the built-in material.
    Material find(std::string_view name, const Mixture* inside = nullptr) {
        name = trimmed(name);
        for (const Mixture& mixture : mixtures_) {
            if (&mixture != inside && isSameName(trimmed(mixture.name), name))
                return {mixture.name, mixture.density, compositionOf(mixture), "defined in the scene"};
        }
        if (std::optional<Material> builtIn = builtInMaterial(name)) return std::move(*builtIn);
        refuseUnknownMaterial(name, mixtures_);
    }

    const Composition& compositionOf(const Mixture& mixture) {
        const auto [entry, isNew] = done_.try_emplace(&mixture);
        if (!isNew && entry->second.empty())
            throw InputError("the material {:?} is made of itself", excerpt(mixture.name));
        if (!isNew) return entry->second;
        std::map<int, double> shares;
        double total = 0;
        for (const auto& [part, fraction] : mixture.massFractions) {
            if (!(fraction >= 0)) throw InputError("the mass fraction of {:?} must not be negative", excerpt(part));
            total += fraction;
            for (const auto& [element, share] : find(part, &mixture).composition) shares[element] += fraction * share;
        }
        if (!(std::abs(total - 1) <= mostFractionError))
            throw InputError("the mass fractions of {:?} sum to {:.6g}, and must sum to 1", excerpt(mixture.name),
                             total);
        for (const auto& [element, share] : shares) {
            if (share > 0) entry->second.emplace_back(element, share / total);
        }
        return entry->second;
    }

private:
    std::span<const Mixture> mixtures_;
    std::map<const Mixture*, Composition> done_;  ///< Empty while it is being worked out.
};

}  // namespace

Material findMaterial(std::string_view name, std::span<const Mixture> mixtures) {
    return MixtureResolver(mixtures).find(name);
}

std::vector<Material> listMaterials(std::span<const Mixture> mixtures, bool all) {
    std::vector<Material> list;
    MixtureResolver resolver(mixtures);
    for (const Mixture& mixture : mixtures) list.push_back(resolver.find(mixture.name));
    for (const Material& material : all ? builtInMaterials() : shortNamedMaterials()) {
        const auto hides = [&](const Mixture& mixture) { return isSameName(mixture.name, material.name); };
        if (std::ranges::none_of(mixtures, hides)) list.push_back(material);
    }
    return list;
}

bool matchesSearch(const Material& material, std::string_view search) {
    const std::string text = lowerCase(material.name + " " + material.description);
    return std::ranges::all_of(wordsOf(search),
                               [&](std::string_view word) { return text.find(lowerCase(word)) != std::string::npos; });
}

void checkMixtures(std::span<const Mixture> mixtures) {
    if (mixtures.size() > maxMixtures)
        throw InputError("there are {} materials, and the limit is {}", mixtures.size(), maxMixtures);
    MixtureResolver resolver(mixtures);
    for (std::size_t index = 0; index < mixtures.size(); ++index) {
        const Mixture& mixture = mixtures[index];
        if (trimmed(mixture.name).empty()) throw InputError("a material needs a name");
        for (const Mixture& earlier : mixtures.first(index)) {
            if (isSameName(trimmed(earlier.name), trimmed(mixture.name)))
                throw InputError("two materials are called {:?}, in any letter case", excerpt(mixture.name));
        }
        resolver.compositionOf(mixture);
    }
}

Mixture solutionOf(std::string name, std::string_view solute, double mgPerMl, std::string_view solvent,
                   std::span<const Mixture> mixtures) {
    const Material dissolved = findMaterial(solute, mixtures);
    const Material liquid = findMaterial(solvent, mixtures);
    if (!liquid.density) throw InputError("{:?} has no usual density, so it cannot be a solvent", excerpt(liquid.name));
    if (dissolved.name == liquid.name) throw InputError("a solution needs two different materials");
    const double density = *liquid.density + mgPerMl / 1000;
    const double share = mgPerMl / 1000 / density;
    return {std::move(name), density, {{dissolved.name, share}, {liquid.name, 1 - share}}};
}

const Composition& waterComposition() {
    static const Composition water = findMaterial("water").composition;
    return water;
}

double massAttenuation(const Composition& composition, double kev) {
    double sum = 0;
    // xraylib's tables end a rounding short of their last energy.
    for (const auto& [element, share] : composition)
        sum += share * CS_Total(element, std::min(kev, mostKev * (1 - 1e-6)), nullptr);
    return sum;
}

double waterEquivalent(const Composition& composition, double kev) {
    return massAttenuation(composition, kev) / massAttenuation(waterComposition(), kev);
}

std::vector<double> absorptionEdgesKev(const Composition& composition) {
    std::vector<double> edges;
    for (const auto& [element, share] : composition) {
        for (const int shell : {K_SHELL, L1_SHELL, L2_SHELL, L3_SHELL}) {
            if (const double kev = EdgeEnergy(element, shell, nullptr); kev > leastKev) edges.push_back(kev);
        }
    }
    return edges;
}

std::optional<double> huIn(std::string_view text) {
    const std::string plain = lowerCase(withPlainSigns(text));
    std::string_view number = trimmed(plain);
    if (!number.ends_with("hu")) return std::nullopt;
    number = trimmed(number.substr(0, number.size() - 2));
    return numberIn(number.starts_with('+') ? number.substr(1) : number);
}

}  // namespace phantomscope::app
