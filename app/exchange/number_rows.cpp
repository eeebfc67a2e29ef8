#include "app/exchange/number_rows.h"

#include <algorithm>

#include "app/exchange/text.h"
#include "app/scene/spelling.h"

namespace phantomscope::app {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t maxLineBytes = std::size_t{8} << 20U;
constexpr std::size_t maxRowsAbove = 10'000;
constexpr auto nowhere = std::string_view::npos;

std::optional<double> numberWithEitherMark(std::string_view cell) {
    const std::size_t comma = cell.find(',');
    if (comma == nowhere) return numberIn(cell);
    if (comma == 0 || comma + 1 == cell.size() || !isDigit(cell[comma + 1])) return std::nullopt;
    std::string withPoint(cell);
    withPoint[comma] = '.';
    return numberIn(withPoint);
}

bool isNumber(std::string_view cell) {
    return numberWithEitherMark(cell).has_value();
}

/// A cell that a finer separator would split into numbers.
bool holdsSeveral(std::string_view cell) {
    const auto words = wordsOf(cell, " \t,");
    return !isNumber(cell) && words.size() > 1 && std::ranges::count_if(words, isNumber) * 2 > std::ssize(words);
}

Cells splitAt(std::string_view line, std::string_view separators) {
    Cells cells(1);
    bool quoted = false;
    for (const char letter : line) {
        if (letter == '"') {
            quoted = !quoted;
        } else if (!quoted && separators.find(letter) != nowhere) {
            cells.emplace_back();
        } else {
            cells.back() += letter;
        }
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

Cells wordsAt(std::string_view line, std::string_view separators) {
    Cells cells = splitAt(line, separators);
    std::erase(cells, "");
    return cells;
}

/// The cells, if this is the line's separator.
std::optional<Cells> cellsBetween(std::string_view line, std::string_view separator) {
    if (line.find(separator) == nowhere) return std::nullopt;
    Cells cells = splitAt(line, separator);
    const auto isPlain = [](std::string_view cell) { return !holdsSeveral(cell) && !cell.ends_with(','); };
    const bool several = std::ssize(cells) - std::ranges::count(cells, "") > 1;
    return several && std::ranges::all_of(cells, isPlain) ? std::optional(std::move(cells)) : std::nullopt;
}

Cells cellsOf(std::string_view row) {
    for (const std::string_view separator : {"\t", "|"}) {
        if (auto cells = cellsBetween(row, separator)) return std::move(*cells);
    }
    // Between spaces, a comma inside a number is its decimal mark.
    if (Cells words = wordsAt(row, " \t"); words.size() > 1 && std::ranges::all_of(words, isNumber)) return words;
    if (auto cells = cellsBetween(row, ",")) return std::move(*cells);
    return wordsAt(row, " \t,");
}

/// A semicolon parts the cells of a spreadsheet, and the rows of MATLAB.
std::vector<Cells> rowsOf(std::string_view line, bool bracketed) {
    if (auto cells = bracketed ? std::nullopt : cellsBetween(line, ";")) return {std::move(*cells)};
    std::vector<Cells> rows;
    bool quoted = false;
    for (std::size_t start = 0, index = 0; index <= line.size(); ++index) {
        quoted = quoted != (index < line.size() && line[index] == '"');
        if (index < line.size() && (quoted || line[index] != ';')) continue;
        rows.push_back(cellsOf(line.substr(start, index - start)));
        start = index + 1;
    }
    std::erase(rows, Cells());
    return rows;
}

/// Whether the text opens with a spreadsheet's error, such as #DIV/0! or #N/A, which is a cell and no comment.
bool opensWithError(std::string_view text) {
    if (!text.starts_with('#')) return false;
    const std::string_view code = text.substr(0, text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?", 1));
    return code == "#N/A" || code == "#NV" || (code.size() > 3 && (code.ends_with('!') || code.ends_with('?')));
}

/// Splits off the comment. A spreadsheet may have put one in quotes, and "#" may head its column of row numbers.
std::pair<std::string_view, std::string_view> splitComment(std::string_view line) {
    if (line.starts_with("\"%") || (line.starts_with("\"#") && !opensWithError(line.substr(1))))
        return {{}, line.substr(2)};
    if (line.starts_with("#,") || line.starts_with("#;")) return {line, {}};
    bool quoted = false;
    for (std::size_t index = 0; index < line.size(); ++index) {
        quoted = quoted != (line[index] == '"');
        // "50%" is a cell, which must not be read as 50.
        const bool percent = line[index] == '%' && index > 0 && isDigit(line[index - 1]);
        if (quoted || percent || (line[index] != '%' && line[index] != '#')) continue;
        if (opensWithError(line.substr(index))) continue;
        return {line.substr(0, index), trimmed(line.substr(index + 1))};
    }
    return {line, {}};
}

/// Turns `e = [`, `];` and their like into spaces and row ends. A header's "[mm]" stays.
void stripBrackets(std::string& line, int& depth) {
    if (const std::size_t open = line.find('['); open != nowhere) {
        const std::size_t inside = line.find_first_not_of(" \t", open + 1);
        if (depth == 0 && inside != nowhere && (isLetter(line[inside]) || line[inside] == ']')) return;
        const std::string_view before = trimmed(std::string_view(line).substr(0, open));
        if (before.ends_with('=') || before.ends_with('(')) line.erase(0, open);
    }
    bool closed = false;
    for (char& letter : line) {
        if (letter == '[') {
            ++depth;
            letter = ' ';
        } else if (letter == ']' || (closed && letter == ')')) {
            depth = std::max(0, depth - (letter == ']' ? 1 : 0));
            closed = true;
            letter = ';';
        }
    }
}

bool isMostlyNumbers(const Row& row) {
    const auto cells = row.filled();
    if (cells.size() == 2 && isNumber(cells[0]) && cells[1] == "*") {
        throw InputError(
            "line {}: MATLAB has pulled out a common factor and rounded the rest; print the numbers "
            "with \"format long g\"",
            row.line);
    }
    // A list's first number may be mistyped or missing, and must not pass for a title.
    if (cells.size() == 1) {
        const std::string word = lowerCase(cells[0]);
        const std::size_t start = word.find_first_not_of("+-.");
        const bool missing = std::ranges::count(wordsOf("nan inf -inf infinity n/a na"), word) > 0;
        if (missing || opensWithError(cells[0]) || (start != nowhere && isDigit(word[start]))) return true;
    }
    const auto numbers = std::ranges::count_if(cells, isNumber);
    return numbers >= 5 || 2 * numbers > std::ssize(cells);
}

}  // namespace

std::vector<std::string_view> Row::filled() const {
    std::vector<std::string_view> result(cells.begin(), cells.end());
    std::erase(result, "");
    return result;
}

NumberRows splitRows(std::string_view text, std::size_t maxRows) {
    NumberRows table;
    int depth = 0;
    std::string line;
    for (Lines lines(text); table.rows.size() < maxRows && table.above.size() < maxRowsAbove && lines.next();) {
        if (line.size() + lines.text().size() > maxLineBytes) {
            throw InputError("line {} is longer than the limit of {} MB", lines.number(), maxLineBytes >> 20U);
        }
        const auto [code, comment] = splitComment(lines.text());
        line += withPlainSigns(code);
        // MATLAB's continuation. Alone on a line, the dots are NumPy's mark for rows that it left out.
        const bool continued = trimmed(line).ends_with("...") && trimmed(line).size() > 3;
        if (continued && text.end() - lines.text().end() > 2 && (depth > 0 || line.find('[') != nowhere)) {
            line.resize(line.rfind("..."));
            line += ' ';
            continue;
        }
        const bool wasOpen = depth > 0;
        const bool hasBracket = line.find('[') != nowhere;
        stripBrackets(line, depth);
        const bool bracketed = wasOpen || (hasBracket && line.find('[') == nowhere);
        table.bracketed |= bracketed;
        table.unclosedLine = depth == 0 ? 0 : wasOpen ? table.unclosedLine : lines.number();

        std::vector<Cells> rows = rowsOf(line, bracketed);
        if (rows.empty() && table.rows.empty() && !comment.empty()) rows.emplace_back();
        for (Cells& cells : rows) {
            Row row{lines.number(), std::move(cells), std::string(comment)};
            (table.rows.empty() && !isMostlyNumbers(row) ? table.above : table.rows).push_back(std::move(row));
        }
        line.clear();
    }
    return table;
}

NumberRows readRows(std::string_view text, std::size_t limit) {
    NumberRows table = splitRows(text, limit + 1);
    if (table.rows.empty()) throw InputError("there is no row of numbers");
    if (table.rows.size() > limit) throw InputError("there are more rows than the limit of {}", limit);
    if (table.unclosedLine > 0) {
        throw InputError("line {}: this bracket is never closed; is the text cut short?", table.unclosedLine);
    }
    return table;
}

double CellReader::numberOf(std::string_view cell, int line) {
    const std::optional<double> number = numberWithEitherMark(cell);
    if (cell.empty()) throw InputError("line {}: a cell is empty; fill it in", line);
    if (!number) {
        throw InputError("line {}: {:?} is not a number; correct it, or start a comment with #", line, excerpt(cell));
    }
    if (withPoint_.empty() && cell.find('.') != nowhere) withPoint_ = excerpt(cell);
    if (withComma_.empty() && cell.find(',') != nowhere) withComma_ = excerpt(cell);
    if (!withPoint_.empty() && !withComma_.empty()) {
        throw InputError("line {}: {:?} has a point and {:?} a comma; use one decimal mark, and no thousands mark",
                         line, withPoint_, withComma_);
    }
    return *number;
}

}  // namespace phantomscope::app
