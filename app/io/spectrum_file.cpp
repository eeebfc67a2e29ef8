#include "app/io/spectrum_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/base/spelling.h"
#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/io/tables/number_rows.h"

namespace phantomscope::app {
namespace {

/// Below 1 keV, so few photons are dropped in silence. No air lets them through.
constexpr double negligiblePhotons = 1e-6;

/// Blanks SpekCalc's header, which has lines of numbers too, and XCIST's lone numbers before and after its rows. Line
/// numbers stay. Sets `statedRows` to XCIST's count.
std::string rowsAloneOf(std::string_view text, std::optional<double>& statedRows) {
    std::vector<std::string_view> lines;
    for (Lines line(text); line.next();) {
        if (lines.size() > 4 * maxSpectrumRows) throw InputError("it has more than {} rows", maxSpectrumRows);
        if (trimmed(line.text()).starts_with("Energy[keV]")) std::ranges::fill(lines, "");
        lines.push_back(line.text());
    }
    const auto holdsData = [](std::string_view line) {
        return !trimmed(line).empty() && isDigit(trimmed(line).front());
    };
    // A spreadsheet fills a short row up with separators.
    const auto loneNumberIn = [](std::string_view line) {
        return numberIn(trimmed(line.substr(0, line.find_last_not_of(",; \t") + 1)));
    };
    const auto first = std::ranges::find_if(lines, holdsData);
    const auto second = first == lines.end() ? first : std::find_if(first + 1, lines.end(), holdsData);
    if (second != lines.end() && loneNumberIn(*first) && !loneNumberIn(*second)) {
        statedRows = loneNumberIn(std::exchange(*first, ""));
        auto last = lines.end() - 1;
        while (!holdsData(*last)) --last;
        if (loneNumberIn(*last)) *last = "";
    }
    std::string rows;
    for (const std::string_view line : lines) rows.append(line).push_back('\n');
    return rows;
}

/// Whether a header names the energy after the photons. Throws for a first row whose energy is not a number.
bool hasEnergySecond(const NumberRows& table) {
    if (table.above.empty()) return false;
    const Row& last = table.above.back();
    if (const auto cells = last.filled();
        cells.size() == table.rows.front().filled().size() && cells.size() > 1 && isNumberCell(cells.back()))
        throw InputError("line {}: {:?} is not an energy", last.line, excerpt(last.text()));
    const std::string header = lowerCase(last.text());
    const auto startsWith = [&](const char* word) { return trimmed(header).starts_with(word); };
    return header.find("energy") != std::string::npos &&
           std::ranges::any_of(std::array{"photons", "counts", "fluence", "intensity"}, startsWith);
}

std::vector<Pair> binsIn(const NumberRows& table) {
    const std::size_t energy = hasEnergySecond(table) ? 1 : 0;
    CellReader reader;
    std::vector<Pair> bins;
    const std::size_t columns = table.rows.front().filled().size();
    for (const Row& row : table.rows) {
        const std::vector<std::string_view> cells = row.filled();
        if (cells.size() < 2 || cells.size() > 3 || cells.size() != columns) {
            throw InputError("line {} has {} number{}; each row needs an energy, and its photons", row.line,
                             cells.size(), cells.size() == 1 ? "" : "s");
        }
        const Pair bin{reader.numberOf(cells[energy], row.line), reader.numberOf(cells[1 - energy], row.line)};
        if (bin[0] < 0 || bin[1] < 0) throw InputError("line {} has a negative energy or count", row.line);
        bins.push_back(bin);
    }
    std::ranges::stable_sort(bins, {}, [](const Pair& bin) { return bin[0]; });
    return bins;
}

/// Without a stated unit, the only one that puts the energies within the range.
double kevPerUnit(std::string_view header, const std::vector<Pair>& bins, Notes& notes) {
    if (header.find("kev") != std::string_view::npos) return 1;
    if (header.find("mev") != std::string_view::npos) return 1000;
    const bool isMev = bins.back()[0] <= mostKev / 1000;
    const bool isEv = bins.front()[0] >= leastKev * 1000;
    if (isMev || isEv) notes.push_back(fmt::format("the spectrum's energies are read in {}", isMev ? "MeV" : "eV"));
    return isMev ? 1000 : isEv ? 0.001 : 1;
}

bool isPerKev(std::string_view header) {
    return std::ranges::any_of(std::array{"spekpy", "energy[kev]", "per kev", "/kev", "kev^-1"},
                               [&](const char* mark) { return header.find(mark) != std::string_view::npos; });
}

/// A bin reaches half way to each neighbour.
void multiplyByWidths(std::vector<Pair>& bins) {
    for (std::size_t bin = 0; bin < bins.size() && bins.size() > 1; ++bin) {
        const std::size_t below = bin == 0 ? 0 : bin - 1, above = std::min(bin + 1, bins.size() - 1);
        bins[bin][1] *= (bins[above][0] - bins[below][0]) / static_cast<double>(above - below);
    }
}

}  // namespace

std::vector<Pair> spectrumFromText(std::string_view bytes, Notes& notes) {
    const std::string_view text = checkedText(bytes);
    if (trimmed(text).empty()) throw InputError("the spectrum is empty");
    std::optional<double> statedRows;
    const NumberRows table = readRows(rowsAloneOf(text, statedRows), maxSpectrumRows);
    std::vector<Pair> bins = binsIn(table);
    if (statedRows && *statedRows != static_cast<double>(bins.size()))
        throw InputError("it starts with a count of {} energies, but has {}", *statedRows, bins.size());
    std::string header;
    for (const Row& row : table.above) header += lowerCase(row.text()) + "\n";
    if (isPerKev(header)) multiplyByWidths(bins);

    std::erase_if(bins, [](const Pair& bin) { return bin[1] == 0; });
    if (bins.empty()) throw InputError("the spectrum is empty: every row has 0 photons");
    const double factor = kevPerUnit(header, bins, notes);
    double greatest = 0;
    for (auto& [kev, photons] : bins) {
        kev *= factor;
        greatest = std::max(greatest, photons);
    }
    if (!std::isfinite(greatest)) throw InputError("its photons are too many to add up; scale them down");
    std::erase_if(bins, [&](const Pair& bin) { return bin[0] < leastKev && bin[1] < negligiblePhotons * greatest; });
    if (bins.front()[0] < leastKev || bins.back()[0] > mostKev) {
        throw InputError("it has photons from {:g} to {:g} keV, and energies must be from {} to {} keV",
                         bins.front()[0], bins.back()[0], leastKev, mostKev);
    }
    return bins;
}

Notes applySpectrumFile(Exposure& exposure, const std::filesystem::path& path) {
    Notes notes;
    exposure.spectrum = {.type = SpectrumType::Table,
                         .table = inFile(path.string(), [&] { return spectrumFromText(readText(path), notes); })};
    return notes;
}

}  // namespace phantomscope::app
