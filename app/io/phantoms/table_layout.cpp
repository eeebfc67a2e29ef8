#include "app/io/phantoms/table_layout.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/phantoms/phantom_formats.h"

namespace phantomscope::app {
namespace table {
namespace {

/// Between spaces, a unit is a word of its own. It joins the name before it, as does a remark in brackets.
std::vector<std::string> headingsAmong(const std::vector<std::string_view>& words) {
    std::vector<std::string> cells;
    bool inBrackets = false;
    for (const std::string_view word : words) {
        const bool opens = word.starts_with('(') || word.starts_with('[');
        if (!cells.empty() && (inBrackets || opens || word == "/" || unitNamed(word))) {
            cells.back() += fmt::format(" {}", word);
        } else {
            cells.emplace_back(word);
        }
        inBrackets = (inBrackets || opens) && word.find_first_of(")]") == std::string_view::npos;
    }
    return cells;
}

struct Header {
    explicit Header(const Row& given) : row(&given), cells(given.cells) {
        if (isComment()) cells = headingsAmong(wordsOf(row->comment, " \t,;|\""));
        if (!isComment() && row->separator == ' ') cells = headingsAmong(row->filled());
        // No header is so wide, and the rest would only take time.
        cells.resize(std::min<std::size_t>(cells.size(), 100));
        for (const std::string& cell : cells) columns.push_back(columnNamed(Heading(cell).name));

        // If letter case does not tell A from a, the half axis is the one before b.
        for (std::size_t index = 1; index < columns.size(); ++index) {
            if (Heading(cells[index - 1]).name == "A" && Heading(cells[index]).name == "B") {
                columns[index - 1] = FirstHalfAxis;
            }
        }
        for (const int twice : {Density, FirstHalfAxis}) {
            if (std::ranges::count(columns, twice) != 2 || std::ranges::count(columns, 1 - twice) != 0) continue;
            for (std::size_t index = 0; index < columns.size(); ++index) {
                const bool beforeB = index + 1 < columns.size() && columns[index + 1] == 2;
                if (columns[index] == twice) columns[index] = beforeB ? FirstHalfAxis : Density;
            }
        }
    }

    bool isComment() const { return row->cells.empty(); }

    bool isComplete() const {
        for (int column = 0; column < columnCount; ++column) {
            if (std::ranges::count(columns, column) != 1) return false;
        }
        return true;
    }

    /// Whether it heads the columns, whatever it calls them, and is no title or sentence.
    bool looksLikeOne() const {
        const auto known = std::ranges::count_if(columns, [](int column) { return column < columnCount; });
        if (known >= 4 && 2 * known > std::ssize(cells)) return true;
        if (std::ssize(cells) - std::ranges::count(cells, "") < columnCount) return false;
        if (!isComment() && row->isDecoration()) return false;
        const auto isSymbol = [](const std::string& cell) {
            return !cell.empty() && isLetter(cell.front()) &&
                   (cell.size() == 1 || cell.find_first_of("_0123456789") != std::string::npos);
        };
        return row->separator != ' ' || known >= 4 || 2 * std::ranges::count_if(cells, isSymbol) > std::ssize(cells) ||
               (!isComment() && cells.size() == columnCount);
    }

    std::vector<std::string_view> unknownCells() const {
        std::vector<std::string_view> unknown;
        for (std::size_t index = 0; index < cells.size() && unknown.size() < columnCount; ++index) {
            if (columns[index] == Unknown) unknown.push_back(excerpt(cells[index]));
        }
        return unknown;
    }

    const Row* row;
    std::vector<std::string> cells;
    std::vector<int> columns;
};

bool isUnitless(std::string_view text) {
    std::string word = lowerCase(text);
    std::erase_if(word, [](char letter) { return std::string_view(" .()[]").find(letter) != std::string::npos; });
    return word.empty() ||
           std::ranges::count(wordsOf("- 1 au unit units rel relative normalized normalised"), word) > 0;
}

bool isUnitOfDensity(std::string_view text) {
    std::string word = lowerCase(text);
    std::erase_if(word, [](char letter) { return std::string_view(" ^()[]").find(letter) != std::string::npos; });
    return std::ranges::count(wordsOf("g/cm3 g/cm³ g/cc g/ccm g/ml gcm-3 gcm⁻³"), word) > 0;
}

bool isRowOfUnits(const std::vector<std::string>& cells) {
    const auto units =
        std::ranges::count_if(cells, [](const std::string& cell) { return unitNamed(cell).has_value(); });
    return units > 0 && 2 * units >= std::ssize(cells) - std::ranges::count_if(cells, isUnitless);
}

std::vector<std::string> cellsOrWordsOf(const Row& row) {
    if (!row.cells.empty()) return row.cells;
    const auto words = wordsOf(row.comment, " \t,;|\"");
    return {words.begin(), words.end()};
}

/// The last row that names all ten columns, or else the last that looks like a header. One in a comment gives way to
/// one that is not.
std::optional<Header> headerOf(const NumberRows& table) {
    std::optional<Header> best;
    for (const Row& row : table.above) {
        if (row.comment.starts_with("name:") || isRowOfUnits(cellsOrWordsOf(row))) continue;
        Header header(row);
        if (!header.isComplete() && !header.looksLikeOne()) continue;
        const auto rank = [](const Header& one) {
            return (one.isComplete() ? 2 : 0) + (one.row->separator != ' ' ? 3 : 0);
        };
        if (!best || rank(header) >= rank(*best)) best = std::move(header);
    }
    return best;
}

void takeUnit(Layout& layout, int column, std::string_view text, int line) {
    if (column >= columnCount || isUnitless(text)) return;
    if (column == Density) {
        if (isUnitOfDensity(text)) return;
        throw InputError("line {}: the density is in {:?}; give it in g/cm³, so that water is 1", line, excerpt(text));
    }
    const std::optional<Unit> unit = unitNamed(text);
    std::optional<Unit>& stated = layout.units.at(column);
    if (!unit || unit->dimension != dimensionOf(column) || (stated && stated != unit)) {
        throw InputError("line {}: {:?} is not understood as the unit of {}; write one unit, such as {}", line,
                         excerpt(text), wordsOf(columnList).at(column),
                         column < FirstAngle ? "mm or cm" : "deg or rad");
    }
    stated = unit;
}

void takeRowOfUnits(Layout& layout, const Row& row, std::vector<int> columns) {
    const std::vector<std::string> cells = cellsOrWordsOf(row);
    // Between spaces, nothing marks the place of a column that has no unit.
    if (row.separator == ' ' && cells.size() < columns.size()) {
        std::erase_if(columns, [](int column) { return column == Density || column >= columnCount; });
    }
    if (cells.size() > columns.size() || (row.separator == ' ' && cells.size() != columns.size())) {
        throw InputError("line {}: these units do not line up with the columns; give one for each", row.line);
    }
    for (std::size_t index = 0; index < cells.size(); ++index) takeUnit(layout, columns[index], cells[index], row.line);
}

void takeHeader(Layout& layout, const Header& header, const Row& firstRow, Notes& notes) {
    const std::vector<std::string_view> unknown = header.unknownCells();
    if (!header.isComplete()) {
        throw InputError(
            "line {}: this header does not name each of the columns {} once{}; rename them to say which is "
            "which, with the angles of Rz(phi)·Rx(theta)·Rz(psi)",
            header.row->line, columnList,
            unknown.empty() ? "" : fmt::format(", and has the unknown {:?}", fmt::join(unknown, ", ")));
    }
    if (!unknown.empty() && !header.isComment()) {
        throw InputError(
            "line {}: the column {:?} is unknown, and may change the shapes; delete it, or head it "
            "\"remark\" to have it ignored",
            header.row->line, unknown.front());
    }
    for (std::size_t index = 0; index < header.cells.size(); ++index) {
        const Heading heading(header.cells[index]);
        layout.isTigres |= lowerCase(heading.name) == "phi1";
        // A comment may go on with a remark in brackets.
        const bool remark = header.isComment() && !unitNamed(heading.unitText) && wordsOf(heading.unitText).size() > 1;
        if (!remark) takeUnit(layout, header.columns[index], heading.unitText, header.row->line);
        if (header.columns[index] == Remark && !header.isComment()) {
            notes.push_back(fmt::format("the column {:?} is ignored", excerpt(header.cells[index])));
        }
    }
    layout.columns = header.columns;
    // An unnamed first column with numbers under it is an index, as pandas writes one.
    const bool indexed = layout.columns.front() == Blank && !firstRow.cells.front().empty();
    const bool extra = std::ranges::any_of(layout.columns, [](int column) { return column >= Name && column < Blank; });
    layout.keepsEmptyCells = !header.isComment() && (indexed || extra);
    if (!layout.keepsEmptyCells) std::erase_if(layout.columns, [](int column) { return column >= columnCount; });
}

/// `prose` has the rows that are neither the header nor its units.
std::optional<Unit> unitOfTitles(const NumberRows& prose, Dimension dimension) {
    const std::vector<Unit> units = prose.statedUnits(dimension);
    if (units.size() > 1) {
        throw InputError(
            "the text above the numbers speaks of both {} and {}; put each column's unit in the header, "
            "and delete that text",
            units[0].name, units[1].name);
    }
    return units.empty() ? std::nullopt : std::optional(units.front());
}

}  // namespace

Layout layoutOf(const NumberRows& table, Notes& notes) {
    Layout layout;
    const std::optional<Header> header = headerOf(table);
    if (header) takeHeader(layout, *header, table.rows.front(), notes);
    NumberRows prose;
    for (const Row& row : table.above) {
        if (header && &row == header->row) {
            // What follows the names, as in "… psi (lengths in mm)".
            const std::string_view last = header->cells.back();
            if (!unitNamed(Heading(last).unitText)) prose.above.push_back({row.line, {std::string(last)}});
            if (!header->isComment()) prose.above.push_back({row.line, {}, row.comment});
            if (header->isComment() && !header->unknownCells().empty()) prose.above.push_back(row);
        } else if (const auto cells = cellsOrWordsOf(row); cells.size() >= 6 && isRowOfUnits(cells)) {
            takeRowOfUnits(layout, row, header ? header->columns : layout.columns);
        } else {
            const bool underHeader = header && !header->isComment() && &row > header->row && row.filled().size() > 1 &&
                                     row.separator == header->row->separator;
            if (!row.isDecoration() && (underHeader || std::ranges::count_if(row.cells, isNumberCell) > 3)) {
                throw InputError("line {}: {:?} is neither a shape nor a row of units; correct it, or start it with #",
                                 row.line, excerpt(row.text()));
            }
            prose.above.push_back(row);
        }
    }
    if (table.commentedRowLine > 0 && layout.columns.front() >= Name) {
        throw InputError(
            "line {} may be a comment, or a shape whose name starts with # or %; delete the line, or put "
            "the name in double quotes",
            table.commentedRowLine);
    }
    layout.lengthOfTitle = unitOfTitles(prose, Dimension::Length);
    layout.angleOfTitle = unitOfTitles(prose, Dimension::Angle);
    return layout;
}

}  // namespace table

bool hasTableHeader(const NumberRows& table) {
    const std::optional<table::Header> header = table::headerOf(table);
    return header && header->isComplete();
}

}  // namespace phantomscope::app
