// A list of angles: one a line, all on one line, in brackets, or in one column of a table.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/tables/column_names.h"
#include "app/io/tables/number_rows.h"
#include "app/scene/transforms.h"

namespace phantomscope::app {
namespace {

struct AngleHeader {
    const Row* row = nullptr;
    std::vector<std::string> cells;
    std::size_t column = 0;
};

/// A unit belongs to the name before it, as in "Angle, deg". Words between spaces are one name, unless there is one
/// for each number of a row.
std::vector<std::string> angleHeadingsOf(const Row& row, const Row& firstRow) {
    const auto words = row.cells.empty() ? wordsOf(row.comment, " \t,;")
                                         : std::vector<std::string_view>(row.cells.begin(), row.cells.end());
    std::vector<std::string> cells;
    for (const std::string_view word : words) {
        const bool isUnit = unitNamed(word) || word.starts_with('(') || word.starts_with('[') || word == "/";
        // In "view,deg", the unit is the column's whole name.
        if (isUnit && !cells.empty() && (row.separator == ' ' || likenessToAngle(cells.back()) > 0)) {
            cells.back() += fmt::format(" {}", word);
        } else {
            cells.emplace_back(word);
        }
    }
    return row.separator != ' ' || cells.size() == firstRow.cells.size() ? cells : std::vector{row.text()};
}

/// The last row above the numbers that names an angle. A comment counts only if it heads several columns.
std::optional<AngleHeader> angleHeaderOf(const NumberRows& table) {
    std::optional<AngleHeader> found;
    for (const Row& row : table.above) {
        AngleHeader header{&row, angleHeadingsOf(row, table.rows.front())};
        if (row.cells.empty() && (header.cells.size() < 2 || table.rows.size() < 2 || found)) continue;
        std::vector<int> likeness(header.cells.size());
        std::ranges::transform(header.cells, likeness.begin(), likenessToAngle);
        const auto best = std::ranges::max_element(likeness);
        if (best == likeness.end() || *best == 0) continue;
        header.column = best - likeness.begin();
        const bool isRowOfUnits =
            unitNamed(header.cells[header.column]) || unitNamed(row.filled().empty() ? "" : row.filled().back());
        if (found && !found->row->cells.empty() && found->row->line + 1 == row.line && isRowOfUnits &&
            std::ranges::count(likeness, 2) == 0) {
            continue;
        }
        if (std::ranges::count(likeness, *best) > 1) {
            throw InputError("line {}: several columns may hold the angles; head only the gantry's \"angle\"",
                             row.line);
        }
        found = std::move(header);
    }
    return found;
}

/// Checks that nothing above the numbers is dropped unread, and returns what a row of units says of the angles.
std::string_view checkRowsAbove(const NumberRows& table, const std::optional<AngleHeader>& header, Notes& notes) {
    std::string_view unitText;
    for (const Row& row : table.above) {
        if (row.isDecoration() || (header && &row == header->row)) continue;
        const bool underHeader = header && &row > header->row;
        const std::string_view cell = row.filled().size() == 1 || !header || header->column >= row.cells.size()
                                          ? row.filled().front()
                                          : row.cells[header->column];
        if (underHeader && unitNamed(cell)) {
            unitText = cell;
            continue;
        }
        // A word or two right above the numbers is their name, or a mistyped number.
        const bool setApart = row.line + 1 < table.rows.front().line || (row.separator == ' ' && row.cells.size() > 3);
        if (underHeader ? row.separator != ' ' || row.cells.size() == 1 : !header && !setApart) {
            throw InputError("line {}: {:?} is not understood; head the angles \"angle\", and start a title with #",
                             row.line, excerpt(row.text()));
        }
        notes.push_back(fmt::format("line {}, {:?}, is taken as a title", row.line, excerpt(row.text())));
    }
    return unitText;
}

std::vector<Measure> anglesInColumn(const NumberRows& table, const AngleHeader& header) {
    std::vector<Measure> angles;
    CellReader reader;
    for (const Row& row : table.rows) {
        // Only separators show which of a short row's cells is missing.
        const bool keepsPlaces = header.row->separator != ' ' && (row.separator != ' ' || row.cells.size() == 1);
        if (row.cells.size() > header.cells.size() || (row.cells.size() < header.cells.size() && !keepsPlaces)) {
            throw InputError("line {} has {} cells under a header of {}; write decimals with a point", row.line,
                             row.cells.size(), header.cells.size());
        }
        const bool alone = row.cells.size() == 1 && table.rows.front().cells.size() > 1;
        if (header.column >= row.cells.size() || row.cells[header.column].empty() || alone) {
            throw InputError(
                "line {}: the column {:?} is empty, or the row does not split into cells; fill it in, and write no "
                "thousands mark",
                row.line, excerpt(header.cells[header.column]));
        }
        angles.push_back(reader.measureOf(row.cells[header.column], Dimension::Angle, row.line));
    }
    return angles;
}

std::vector<Measure> anglesInRows(const NumberRows& table) {
    std::vector<Measure> angles;
    CellReader reader;
    const Row* wide = nullptr;
    for (const Row& row : table.rows) {
        for (const std::string_view cell : row.filled()) {
            if (angles.size() == maxViews) throw InputError("there are more angles than the limit of {}", maxViews);
            angles.push_back(reader.measureOf(cell, Dimension::Angle, row.line));
        }
        if (wide == nullptr && row.filled().size() > 1) wide = &row;
        if (table.rows.size() == 1 && std::ranges::count(row.cells, "") > 0) reader.numberOf("", row.line);
    }
    if (wide == nullptr || table.rows.size() == 1) return angles;
    // Lines of equal length in one pair of brackets are a matrix to MATLAB, and a wrapped list to NumPy.
    const bool ragged = angles.size() != table.rows.size() * wide->filled().size();
    const bool inOrder = std::ranges::is_sorted(angles, std::less(), &Measure::number) ||
                         std::ranges::is_sorted(angles, std::greater(), &Measure::number);
    if (table.bracketed && !table.isMatrix && (ragged || inOrder)) return angles;
    throw InputError(
        "line {} has {} numbers; write one angle a line with a decimal point, all angles on one line, a header that "
        "calls one column \"angle\", or ASTRA's 12 numbers a line",
        wide->line, wide->filled().size());
}

void refuseLeadingCount(const std::vector<Measure>& angles, int line) {
    const auto rest = std::span(angles).subspan(1);
    if (rest.size() > 2 && angles[0].number == static_cast<double>(rest.size()) && angles[0].number > rest[0].number &&
        std::ranges::is_sorted(rest, std::less(), &Measure::number)) {
        throw InputError(
            "line {}: {} may be the number of angles; delete it, or if it is an angle, add the header "
            "\"angle\"",
            line, rest.size());
    }
}

/// Whether the numbers stay within a turn or two of radians, or span a whole number of half turns in them.
bool mayBeRadians(const std::vector<Measure>& angles) {
    constexpr double pi = std::numbers::pi;
    const auto [least, most] = std::ranges::minmax(angles, {}, &Measure::number);
    const double span = most.number - least.number;
    const double furthest = std::max(most.number, -least.number);
    if (furthest < 2.01 * pi || (span > 0 && span < 2.01 * pi && furthest < 4.01 * pi)) return furthest > 0;
    const double step = span / static_cast<double>(std::max<std::size_t>(angles.size() - 1, 1));
    const auto isNear = [](double value, double unit) { return std::abs(std::remainder(value, unit)) < 1e-3; };
    if (isNear(span, 0.05) && isNear(step, 0.05)) return false;
    return !isNear(span, 1) && !isNear(span + step, 1) && (isNear(span, pi) || isNear(span + step, pi));
}

/// Settles the unit from those that the file states, and the one that the user gave.
Unit agreedUnit(const std::vector<Unit>& stated, const std::vector<Measure>& angles, std::optional<AngleUnit> asked) {
    const Unit chosen = asked == AngleUnit::Radians ? radianUnit : degreeUnit;
    if (stated.size() == 1 && asked && chosen != stated.front()) {
        throw InputError("the file states {}, and {} says {}; correct one of them", stated.front().name,
                         Option::AngleUnit, chosen.name);
    }
    if (stated.size() == 1) return stated.front();
    if (!asked && (stated.size() > 1 || mayBeRadians(angles))) {
        throw InputError("these angles may be radians or degrees; say which with {}",
                         setting(Option::AngleUnit, "deg", "rad"));
    }
    return chosen;
}

AngleList inDegrees(const std::vector<Measure>& angles, const Unit& unit) {
    AngleList list{.unitName = unit.name};
    for (const Measure& angle : angles) {
        list.anglesDeg.push_back(unit == degreeUnit ? angle.number : tidy(angle.number * unit.size, 360));
    }
    return list;
}

/// The unit of the numbers that carry none of their own.
Unit unitOfAngles(const NumberRows& table, std::string_view headed, const std::vector<Measure>& angles,
                  std::optional<AngleUnit> asked) {
    std::vector<Unit> stated;
    const auto add = [&](const std::optional<Unit>& unit) {
        if (unit && std::ranges::count(stated, *unit) == 0) stated.push_back(*unit);
    };
    const std::optional<Unit> ofHeader = unitNamed(headed);
    if (ofHeader ? ofHeader->dimension != Dimension::Angle : !headed.empty() && !asked) {
        throw InputError("{:?} is not understood as a unit of angle; write deg or rad there{}", excerpt(headed),
                         ofHeader ? "" : diagnostic(", or give {}", Option::AngleUnit));
    }
    add(ofHeader);
    for (const Measure& angle : angles) add(angle.unit);
    if (stated.size() > 1) {
        throw InputError("the angles are in both {} and {}; use one unit", stated[0].name, stated[1].name);
    }
    if (stated.empty()) stated = table.statedUnits(Dimension::Angle);
    if (stated.empty()) stated = unitsStatedIn(table.rows.front().comment, Dimension::Angle);
    return agreedUnit(stated, angles, asked);
}

}  // namespace

bool hasAngleHeader(const NumberRows& table) {
    return std::ranges::any_of(table.above, headsAngles);
}

AngleList readAngleList(const NumberRows& table, std::optional<AngleUnit> asked, Notes& notes) {
    const std::optional<AngleHeader> header = angleHeaderOf(table);
    std::string unitText(checkRowsAbove(table, header, notes));
    if (header && unitText.empty()) {
        const std::string& cell = header->cells[header->column];
        unitText = unitNamed(cell) ? cell : Heading(cell).unitText;
        // In a title, the brackets may hold anything.
        if (!unitNamed(unitText) && wordsOf(unitText).size() > 1) unitText.clear();
    }
    const bool picks = header && header->cells.size() > 1;
    const std::vector<Measure> angles = picks ? anglesInColumn(table, *header) : anglesInRows(table);
    if (picks) notes.push_back(fmt::format("only the column {:?} is used", excerpt(header->cells[header->column])));
    if (!header && !table.bracketed) refuseLeadingCount(angles, table.rows.front().line);

    return inDegrees(angles, unitOfAngles(table, unitText, angles, asked));
}

AngleList angleListOf(std::span<const double> numbers, const std::optional<Unit>& stated,
                      std::optional<AngleUnit> asked) {
    std::vector<Measure> angles(numbers.size());
    std::ranges::transform(numbers, angles.begin(), [](double number) { return Measure{.number = number}; });
    return inDegrees(angles, agreedUnit(stated ? std::vector{*stated} : std::vector<Unit>(), angles, asked));
}

}  // namespace phantomscope::app
