// Tables of ellipsoids in the columns of MATLAB's phantom3d.
#include <algorithm>
#include <cmath>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/phantoms/table_layout.h"

namespace phantomscope::app {
namespace table {
namespace {

/// One row, with its numbers in phantom3d's order.
struct Ellipsoid {
    int line = 0;
    std::string name;
    bool isCalledTotal = false;
    std::array<double, columnCount> numbers{};
    std::array<double, columnCount> unitSizes{};  ///< In millimetres or degrees, and 0 where no unit is stated.

    gpu::Mat3 rotation() const { return aboutZ(numbers[7]) * aboutX(numbers[8]) * aboutZ(numbers[9]); }
    gpu::Vec3 center() const { return {numbers[4], numbers[5], numbers[6]}; }
};

bool namesSummary(std::string_view cell) {
    const std::string text = lowerCase(excerpt(cell));
    const auto words = wordsOf(text, " :.");
    const auto summaries = wordsOf("total totals subtotal sum summe gesamt mean average avg median std min max");
    return !words.empty() && (words.size() == 1 || words.front() == "grand") &&
           std::ranges::count(summaries, words.back()) > 0;
}

std::vector<std::string_view> cellsIn(const Row& row, const Layout& layout, bool isFirst, CellReader& reader) {
    std::vector<std::string_view> cells = row.filled();
    const bool keepsEmptyCells = layout.keepsEmptyCells && row.cells.size() > 1;
    if (keepsEmptyCells) {
        cells.assign(row.cells.begin(), row.cells.end());
        cells.resize(std::max(cells.size(), layout.columns.size()));
    }
    if (cells.size() == layout.columns.size()) return cells;
    for (const std::string_view cell : cells) {
        if (!keepsEmptyCells && !isNumberCell(cell)) reader.numberOf(cell, row.line);
    }
    throw InputError(
        "line {} has {} number{}, and a row of this table needs {} ({}){}", row.line, cells.size(),
        cells.size() == 1 ? "" : "s", layout.columns.size(), columnList,
        isFirst ? diagnostic(". If this is not a scene or a phantom, but geometry, put it after {}", Option::Geometry)
                : "");
}

Ellipsoid ellipsoidIn(const Row& row, const Layout& layout, bool isFirst, CellReader& reader) {
    const std::vector<std::string_view> cells = cellsIn(row, layout, isFirst, reader);
    Ellipsoid result{row.line, row.comment.starts_with('"') ? unquotedName(row.comment) : row.comment};
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const int column = layout.columns[index];
        const std::string_view cell = cells[index];
        if (column == Density) {
            result.numbers[Density] = reader.numberOf(cell, row.line);
        } else if (column < columnCount) {
            const Measure measure = reader.measureOf(cell, dimensionOf(column), row.line);
            const std::optional<Unit> unit = measure.unit ? measure.unit : layout.units.at(column);
            result.numbers.at(column) = measure.number;
            result.unitSizes.at(column) = unit ? unit->size : 0;
        } else if (column == Type && !cell.empty() && lowerCase(cell) != "ellipsoid" && lowerCase(cell) != "sphere") {
            throw InputError(
                "line {}: this shape is {:?}, and a table holds only ellipsoids; write it in a scene or "
                "a FORBILD file",
                row.line, excerpt(cell));
        } else {
            if (column == Name) result.name = unquotedName(cell);
            result.isCalledTotal |= namesSummary(cell);
        }
    }
    return result;
}

/// In a table that we wrote, "Total" may be a shape's name, so there the numbers have to agree as well.
void refuseTotals(const std::vector<Ellipsoid>& rows, bool isOurs) {
    std::array<double, columnCount> sums{};
    const auto agrees = [](double sum, double number) { return std::abs(sum - number) <= 1e-9 * std::abs(sum); };
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const Ellipsoid& row = rows[index];
        const bool isSum = index >= 2 && std::ranges::equal(sums, row.numbers, agrees);
        const bool closesTable = index >= 3 && index + 1 == rows.size() && !isOurs;
        if (row.isCalledTotal ? isSum || (index > 0 && !isOurs) : isSum && closesTable && row.name.empty()) {
            throw InputError(
                "line {} looks like a summary of the rows above; delete it, or if it is a shape, give it a "
                "name of its own",
                row.line);
        }
        std::ranges::transform(sums, row.numbers, sums.begin(), std::plus());
    }
}

/// The size of the first unit that a header or a cell states for this dimension, other than the degree.
std::optional<double> firstUnitSize(const std::vector<Ellipsoid>& rows, Dimension dimension) {
    for (const Ellipsoid& row : rows) {
        for (int column = FirstHalfAxis; column < columnCount; ++column) {
            const double size = row.unitSizes.at(column);
            if (dimensionOf(column) == dimension && size > 0 && (dimension == Dimension::Length || size != 1))
                return size;
        }
    }
    return std::nullopt;
}

/// Brings the angles to degrees and the lengths to one unit, and returns that unit in millimetres if it is stated.
std::optional<double> unifyUnits(std::vector<Ellipsoid>& rows, const Layout& layout) {
    const std::optional<double> lengthMm = firstUnitSize(rows, Dimension::Length);
    const bool otherAngles = firstUnitSize(rows, Dimension::Angle).has_value();
    for (Ellipsoid& row : rows) {
        for (int column = FirstHalfAxis; column < columnCount; ++column) {
            const bool isLength = dimensionOf(column) == Dimension::Length;
            const std::optional<Unit>& ofTitle = isLength ? layout.lengthOfTitle : layout.angleOfTitle;
            double& number = row.numbers.at(column);
            double size = row.unitSizes.at(column);
            if (size == 0 && ofTitle) size = ofTitle->size;
            if (size == 0 && number != 0 && (isLength ? lengthMm.has_value() : otherAngles)) {
                throw InputError("line {}: {} has no unit, while other {} have one; state it in the header too",
                                 row.line, wordsOf(columnList).at(column), isLength ? "lengths" : "angles");
            }
            if (size > 0 && (lengthMm || !isLength)) number *= size / (isLength ? *lengthMm : 1);
            if (std::abs(number) > 1e100) throw InputError("line {}: a number is far too large", row.line);
        }
    }
    return lengthMm;
}

/// The format's rule for centres, unless this table is known to be drawn in two ways.
Centers usualCenters(const std::vector<Ellipsoid>& rows, const Layout& layout) {
    const auto dependsOnRule = [](const Ellipsoid& row) {
        return glm::distance(row.rotation() * row.center(), row.center()) > 1e-9 * glm::length(row.center());
    };
    const auto isKakAndSlaneys = [](const Ellipsoid& row) {
        constexpr std::array ventricle{0.41, 0.16, 0.21, -0.22, 0.0, -0.25, 108.0};
        return std::equal(ventricle.begin(), ventricle.end(), &row.numbers[FirstHalfAxis]);
    };
    const auto turnsOnlyAboutZ = [](const Ellipsoid& row) { return row.numbers[8] == 0 && row.numbers[9] == 0; };
    // TIGRE draws centres as written, except in its copy of phantom3d's table, which alone has a third angle.
    if (layout.isTigres && std::ranges::all_of(rows, turnsOnlyAboutZ)) return Centers::AsWritten;
    const auto ambiguous =
        layout.isTigres ? std::ranges::find_if(rows, dependsOnRule) : std::ranges::find_if(rows, isKakAndSlaneys);
    if (ambiguous == rows.end()) return *tableDefaults.centers;
    throw InputError("line {}: {}; say which with {}", ambiguous->line,
                     layout.isTigres ? "TIGRE turns the centres of its Toft-Schabel table, and not those of its others"
                                     : "Kak and Slaney draw this table's centres as written, and phantom3d turns them",
                     setting(Option::Centers, "turned", "as-written"));
}

}  // namespace
}  // namespace table

Phantom readTable(std::string_view text, PhantomRules& rules, Notes& notes) {
    NumberRows rows = readRows(text, maxShapes);
    if (rows.rows.size() > 1 && rows.rows.front().filled() == wordsOf("0 1 2 3 4 5 6 7 8 9")) {
        notes.push_back(fmt::format("line {} is taken as the columns' numbers", rows.rows.front().line));
        rows.rows.erase(rows.rows.begin());
    }
    Phantom phantom{""};
    for (const Row& row : rows.above) {
        constexpr std::string_view mark = "name: \"";
        if (!row.comment.starts_with(mark)) continue;
        phantom.name = unquotedName(row.comment.substr(mark.size(), row.comment.find('"', mark.size()) - mark.size()));
    }
    const table::Layout layout = table::layoutOf(rows, notes);
    CellReader reader;
    std::vector<table::Ellipsoid> ellipsoids;
    ellipsoids.reserve(rows.rows.size());
    for (const Row& row : rows.rows) ellipsoids.push_back(table::ellipsoidIn(row, layout, ellipsoids.empty(), reader));
    table::refuseTotals(ellipsoids, recordedIn(text).scaleMm.has_value());

    if (const std::optional<double> statedMm = table::unifyUnits(ellipsoids, layout)) {
        if (rules.scaleMm.value_or(*statedMm) != *statedMm) {
            throw InputError("the table states a unit of {} mm, and {} or its rule comment says {}; leave that out",
                             *statedMm, Option::Scale, *rules.scaleMm);
        }
        rules.scaleMm = statedMm;
    } else if (layout.lengthOfTitle) {
        rules.scaleMm = rules.scaleMm.value_or(layout.lengthOfTitle->size);
        if (rules.scaleMm != layout.lengthOfTitle->size) {
            notes.push_back(fmt::format("the scale overrules the {} of the title", layout.lengthOfTitle->name));
        }
    }
    if (!rules.centers) rules.centers = table::usualCenters(ellipsoids, layout);
    rules = settled(rules, tableDefaults);

    for (table::Ellipsoid& row : ellipsoids) {
        const gpu::Mat3 rotation = row.rotation();
        Shape shape{.name = std::move(row.name),
                    .density = row.numbers[table::Density],
                    .centerMm = asTriple(rules.centers == Centers::Turned ? rotation * row.center() : row.center()),
                    .halfAxesMm = {row.numbers[1], row.numbers[2], row.numbers[3]},
                    .rotationDeg = anglesOf(rotation)};
        atLine(row.line, [&] { addShape(phantom, intoScene(std::move(shape), rules)); });
    }
    return phantom;
}

}  // namespace phantomscope::app
