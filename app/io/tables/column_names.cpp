#include "app/io/tables/column_names.h"

#include <algorithm>
#include <array>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"

namespace phantomscope::app {

int table::columnNamed(std::string word) {
    static constexpr std::array<std::string_view, Blank> spellings{
        "density rho ρ value intensity amplitude gray grey",
        "a rx radiusx halfaxisa halfaxisx semiaxisa semiaxisx",
        "b ry radiusy halfaxisb halfaxisy semiaxisb semiaxisy",
        "c rz radiusz halfaxisc halfaxisz semiaxisc semiaxisz",
        "x0 x xc x₀ cx centerx centrex xcenter xcentre",
        "y0 y yc y₀ cy centery centrey ycenter ycentre",
        "z0 z zc z₀ cz centerz centrez zcenter zcentre",
        "phi φ ϕ phi1",
        "theta θ phi2",
        "psi ψ phi3",
        "name label",
        "type shape kind",
        "# no nr n id index number row ellipsoid unnamed:0 remark remarks comment comments note notes description "
        "tissue organ material color colour"};
    if (word.empty()) return Blank;
    std::erase_if(word, [](char letter) { return std::string_view("_$\\ .-{}").find(letter) != std::string::npos; });
    if (word == "A") return Density;
    word = lowerCase(word);
    const auto* found = std::ranges::find_if(
        spellings, [&](std::string_view known) { return std::ranges::count(wordsOf(known), word) > 0; });
    return found == spellings.end() ? int{Unknown} : static_cast<int>(found - spellings.begin());
}

bool headsText(std::string_view heading) {
    const int column = table::columnNamed(Heading(heading).name);
    return column >= table::Name && column < table::Blank;
}

int likenessToAngle(std::string_view cell) {
    const Heading heading(excerpt(cell));
    const std::string name = lowerCase(heading.name);
    if (name.find("angle") != std::string::npos || name.find("winkel") != std::string::npos) return 2;
    const auto aliases = wordsOf("theta thetas θ phi φ ϕ lambda λ beta β alpha α omega ω gantry rotation tilt");
    const auto isAlias = [&](std::string_view word) { return std::ranges::count(aliases, word) > 0; };
    const std::optional<Unit> unit = unitNamed(name.empty() || heading.unitText.empty() ? cell : heading.unitText);
    return std::ranges::any_of(wordsOf(name, " _:"), isAlias) || (unit && unit->dimension == Dimension::Angle) ? 1 : 0;
}

bool headsAngles(const Row& row) {
    return row.separator != ' ' &&
           std::ranges::any_of(row.cells, [](const std::string& cell) { return likenessToAngle(cell) == 2; });
}

}  // namespace phantomscope::app
