// Materials by name, and how much they attenuate. The numbers are xraylib's. docs/physics.md lists the names.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace phantomscope::app {

inline constexpr double leastKev = 1;
inline constexpr double mostKev = 800;
inline constexpr std::size_t maxMixtures = 256;

/// Atomic numbers in rising order, each with its share of the mass.
using Composition = std::vector<std::pair<int, double>>;

/// A material that a user defines.
struct Mixture {
    std::string name;
    std::optional<double> density;
    std::map<std::string, double> massFractions;  ///< Of materials, by any of their names.

    bool operator==(const Mixture&) const = default;
};

using Mixtures = std::vector<Mixture>;

struct Material {
    std::string name;
    std::optional<double> density;  ///< The usual one, in g/cm³. A formula has none.
    Composition composition;
    std::string description;  ///< Where the numbers come from, and any other names.
};

/// One of the mixtures, a short name or a NIST compound in any letter case, or else an element or a formula. Throws an
/// InputError with the nearest names.
Material findMaterial(std::string_view name, std::span<const Mixture> mixtures = {});
/// The mixtures, the short names, and then with `all` the NIST compounds and the elements.
std::vector<Material> listMaterials(std::span<const Mixture> mixtures, bool all);
/// Whether each word of the search occurs in the name or the description.
bool matchesSearch(const Material& material, std::string_view search);
/// Throws an InputError that names the first mixture that cannot be used.
void checkMixtures(std::span<const Mixture> mixtures);

/// So many milligrams of the solute in each millilitre, which keeps all of the solvent. Throws InputError.
Mixture solutionOf(std::string name, std::string_view solute, double mgPerMl, std::string_view solvent,
                   std::span<const Mixture> mixtures);

const Composition& waterComposition();
std::string symbolOf(int atomicNumber);

/// μ/ρ, with coherent scatter, in cm²/g.
double massAttenuation(const Composition& composition, double kev);
/// μ of that density, per millimetre.
inline double attenuationPerMm(const Composition& composition, double density, double kev) {
    return 0.1 * density * massAttenuation(composition, kev);
}
/// The density of the water that attenuates as much as 1 g/cm³ of this.
double waterEquivalent(const Composition& composition, double kev);
/// The energies of the K and L edges of its elements, in any order.
std::vector<double> absorptionEdgesKev(const Composition& composition);

/// The CT number of a water-equivalent density, and the reverse.
constexpr double huOf(double density) {
    return 1000 * (density - 1);
}
constexpr double densityOfHu(double hu) {
    return 1 + hu / 1000;
}
/// The number in a text such as "350 HU".
std::optional<double> huIn(std::string_view text);

}  // namespace phantomscope::app
