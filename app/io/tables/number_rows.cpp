#include "app/io/tables/number_rows.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/tables/column_names.h"

namespace phantomscope::app {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t maxLineBytes = std::size_t{8} << 20U;
constexpr std::size_t maxRowsAbove = 10'000;
constexpr int maxLinesInCell = 100;
/// A header with this many cells heads a spreadsheet's table, whose rows may hold any text.
constexpr std::size_t sheetColumns = 10;
constexpr auto nowhere = std::string_view::npos;

std::optional<double> numberWithEitherMark(std::string_view cell) {
    const std::size_t comma = cell.find(',');
    if (comma == nowhere) return numberIn(cell);
    if (comma == 0 || comma + 1 == cell.size() || !isDigit(cell[comma + 1])) return std::nullopt;
    std::string withPoint(cell);
    withPoint[comma] = '.';
    return numberIn(withPoint);
}

std::optional<Measure> measureIn(std::string_view cell) {
    if (const auto number = numberWithEitherMark(cell)) return Measure{*number};
    if (cell.size() > 100) return std::nullopt;
    const std::string plain = withPlainSigns(cell);
    const std::size_t end = plain.find_last_of("0123456789.") + 1;
    const auto number = numberWithEitherMark(trimmed(std::string_view(plain).substr(0, end)));
    if (!number) return std::nullopt;
    const std::string_view rest = trimmed(std::string_view(plain).substr(end));
    const std::optional<Unit> unit = unitNamed(rest);
    return unit || rest.empty() ? std::optional(Measure{*number, unit}) : std::nullopt;
}

/// A quotation opens only at the start of a cell or a word, so that the mark in `2" insert` is a letter.
bool opensQuote(std::string_view line, std::size_t index) {
    return line[index] == '"' && (index == 0 || std::string_view(" \t,;|[").find(line[index - 1]) != nowhere);
}

/// Where the quotation that opens here closes, if it does. Two marks in a row are one letter.
std::size_t endOfQuote(std::string_view line, std::size_t open) {
    std::size_t index = line.find('"', open + 1);
    while (index != nowhere && line.substr(index).starts_with("\"\"")) index = line.find('"', index + 2);
    return index;
}

/// The first of these letters outside quotes. A quotation with no end is found instead, at its opening mark.
std::size_t findUnquoted(std::string_view line, std::string_view letters, std::size_t index = 0) {
    for (; index < line.size(); ++index) {
        if (letters.find(line[index]) != nowhere) return index;
        if (!opensQuote(line, index)) continue;
        const std::size_t end = endOfQuote(line, index);
        if (end == nowhere) return index;
        index = end;
    }
    return nowhere;
}

std::string withoutQuotes(std::string_view cell) {
    cell = trimmed(cell);
    if (!cell.starts_with('"') || endOfQuote(cell, 0) != cell.size() - 1) return std::string(cell);
    std::string text;
    for (std::size_t index = 1; index + 1 < cell.size(); index += cell[index] == '"' ? 2 : 1) text += cell[index];
    return std::string(trimmed(text));
}

/// It keeps the empty cells at the end.
Cells splitAt(std::string_view line, std::string_view separators) {
    Cells cells;
    for (std::size_t start = 0; start <= line.size();) {
        const std::size_t end = std::min(findUnquoted(line, separators, start), line.size());
        cells.push_back(withoutQuotes(line.substr(start, end - start)));
        start = end + 1;
    }
    return cells;
}

Cells withoutEmptyEnd(Cells cells) {
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

/// A unit stays with the number before it.
Cells wordsAt(std::string_view line, std::string_view separators) {
    Cells words;
    for (std::string& word : splitAt(line, separators)) {
        if (word.empty()) continue;
        if (!isDigit(word.back()) && !words.empty() && numberWithEitherMark(words.back()) && unitNamed(word)) {
            words.back() += ' ' + word;
        } else {
            words.push_back(std::move(word));
        }
    }
    return words;
}

/// A cell that a finer separator would split into numbers.
bool holdsSeveral(std::string_view cell) {
    if (isNumberCell(cell)) return false;
    const Cells words = wordsAt(cell, " \t,");
    return words.size() > 1 && std::ranges::count_if(words, isNumberCell) * 2 > std::ssize(words);
}

/// The row, if this is the line's separator.
std::optional<Row> rowBetween(std::string_view line, char separator) {
    if (line.find(separator) == nowhere) return std::nullopt;
    Cells cells = withoutEmptyEnd(splitAt(line, {&separator, 1}));
    const auto isPlain = [](std::string_view cell) { return !holdsSeveral(cell) && !cell.ends_with(','); };
    const bool several = std::ssize(cells) - std::ranges::count(cells, "") > 1;
    if (!several || !std::ranges::all_of(cells, isPlain)) return std::nullopt;
    return Row{.cells = std::move(cells), .separator = separator};
}

Row rowOfCells(std::string_view text) {
    for (const char separator : {'\t', '|'}) {
        if (auto row = rowBetween(text, separator)) return std::move(*row);
    }
    // Between spaces, a comma inside a number is its decimal mark.
    if (Cells words = wordsAt(text, " \t"); words.size() > 1 && std::ranges::all_of(words, isNumberCell)) {
        return {.cells = std::move(words)};
    }
    if (auto row = rowBetween(text, ',')) return std::move(*row);
    return {.cells = wordsAt(text, " \t,")};
}

/// A semicolon parts the cells of a spreadsheet, and the rows of MATLAB.
std::vector<Row> rowsOf(std::string_view line, bool bracketed) {
    if (auto row = bracketed ? std::nullopt : rowBetween(line, ';')) return {std::move(*row)};
    std::vector<Row> rows;
    for (std::size_t start = 0; start <= line.size();) {
        const std::size_t end = std::min(findUnquoted(line, ";", start), line.size());
        if (Row row = rowOfCells(line.substr(start, end - start)); !row.cells.empty()) rows.push_back(std::move(row));
        start = end + 1;
    }
    return rows;
}

/// Whether the text opens with a spreadsheet's error, such as #DIV/0! or #N/A, which is a cell and no comment.
bool opensWithError(std::string_view text) {
    if (!text.starts_with('#')) return false;
    const std::string_view code = text.substr(0, text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?", 1));
    return code == "#N/A" || code == "#NV" || (code.size() > 3 && (code.ends_with('!') || code.ends_with('?')));
}

/// Where the next # or % could start a comment, or a quotation has no end.
std::size_t findCommentMark(std::string_view line, std::size_t index = 0) {
    for (; (index = findUnquoted(line, "#%", index)) != nowhere; ++index) {
        // "50%" is a cell, which must not be read as 50. "#" may head a column of row numbers.
        const bool percent = line[index] == '%' && index > 0 && isDigit(line[index - 1]);
        const bool heading = index == 0 && (line.starts_with("#,") || line.starts_with("#;"));
        if (!percent && !heading && !opensWithError(line.substr(index))) break;
    }
    return index;
}

bool isMostlyNumbers(const Row& row) {
    const auto cells = row.filled();
    if (cells.size() == 2 && isNumberCell(cells[0]) && cells[1] == "*") {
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
    const auto numbers = std::ranges::count_if(cells, isNumberCell);
    return numbers >= 5 || 2 * numbers > std::ssize(cells);
}

class RowSplitter {
public:
    explicit RowSplitter(std::string_view text) : text_(text), lines_(text) {}

    NumberRows split(std::size_t maxRows) {
        while (table_.rows.size() < maxRows && table_.above.size() < maxRowsAbove && lines_.next()) {
            if (pending_.empty()) firstLine_ = lines_.number();
            const std::string line = wholeLine();
            if (!takeSheetRow(line)) takeLine(line);
        }
        return std::move(table_);
    }

private:
    /// A cell in quotes may run over several lines.
    std::string wholeLine() {
        std::string line(lines_.text());
        for (int count = 1;; ++count) {
            if (pending_.size() + line.size() > maxLineBytes) {
                throw InputError("line {} is longer than the limit of {} MB", firstLine_, maxLineBytes >> 20U);
            }
            const std::size_t stop = findUnquoted(line, isInSheet(line) ? "" : "#%");
            if (stop == nowhere || line[stop] != '"') return line;
            if (count == maxLinesInCell || !lines_.next()) {
                throw InputError("line {}: this quotation has no end within {} lines; close it", firstLine_,
                                 maxLinesInCell);
            }
            line += '\n';
            line += lines_.text();
        }
    }

    /// Whether the line is under a spreadsheet's header, and does not start as a comment.
    bool isInSheet(std::string_view line) const {
        line = trimmed(line);
        const bool isComment = line.starts_with('%') || (line.starts_with('#') && !opensWithError(line));
        return sheetSeparator_ != ' ' && depth_ == 0 && !isComment;
    }

    /// Under a spreadsheet's header, # and % and brackets are letters of a name, except after the row's last number.
    bool takeSheetRow(std::string_view line) {
        if (sheetSeparator_ == ' ' || depth_ > 0) return false;
        const std::string_view separator(&sheetSeparator_, 1);
        Cells cells = splitAt(line, separator);
        if (std::ranges::count_if(cells, isNumberCell) < 5) return false;
        if (!isInSheet(line)) {
            if (table_.commentedRowLine == 0 && cells.size() >= sheetCells_) table_.commentedRowLine = firstLine_;
            return false;
        }
        std::string_view comment;
        std::size_t mark = findCommentMark(line);
        for (int tries = 0; mark != nowhere && tries < 100; mark = findCommentMark(line, mark + 1), ++tries) {
            Cells before = splitAt(line.substr(0, mark), separator);
            const bool isInText = before.size() == sheetCells_ && (sheetEndsInText_ || !isNumberCell(before.back()));
            if (before.size() < sheetCells_ || isInText) continue;
            cells = std::move(before);
            comment = trimmed(line.substr(mark + 1));
            break;
        }
        cells = withoutEmptyEnd(std::move(cells));
        // MATLAB's arrays stand under a header too.
        if (cells.empty() || cells.back().ends_with(';') || cells.back().ends_with("],") ||
            (cells.front().find('[') != nowhere && cells.front().find(']') == nowhere)) {
            return false;
        }
        table_.rows.push_back({firstLine_, std::move(cells), std::string(comment), sheetSeparator_});
        return true;
    }

    /// The angle may be the only number of its row, beside a file's name.
    bool isUnderAngleHeader(const Row& row) const {
        return !table_.above.empty() && headsAngles(table_.above.back()) &&
               std::ranges::any_of(row.cells, isNumberCell);
    }

    void takeLine(std::string_view line) {
        // A spreadsheet may have put a comment in quotes.
        const bool quoted = line.starts_with("\"%") || (line.starts_with("\"#") && !opensWithError(line.substr(1)));
        const std::size_t mark = quoted ? 1 : std::min(findCommentMark(line), line.size());
        const std::string_view comment = trimmed(line.substr(std::min(mark + 1, line.size())));
        std::string code = withPlainSigns(line.substr(0, quoted ? 0 : mark));

        const bool wasOpen = depth_ > 0;
        const bool bracketed = stripBrackets(code) || wasOpen;
        table_.bracketed |= bracketed;
        table_.unclosedLine = depth_ == 0 ? 0 : wasOpen ? table_.unclosedLine : lines_.number();
        pending_ += code + ' ';
        // MATLAB's continuation. Alone on a line, the dots are NumPy's mark for rows that it left out.
        const bool continued = depth_ > 0 && trimmed(code).ends_with("...") && (!wasOpen || trimmed(code).size() > 3);
        if (continued) pending_.resize(pending_.rfind("..."));
        // NumPy wraps a long row inside its own brackets.
        if ((continued || depth_ > 1) && text_.end() - lines_.text().end() > 2) return;

        std::vector<Row> rows = rowsOf(std::exchange(pending_, {}), bracketed);
        if (rows.empty() && table_.rows.empty() && !comment.empty()) rows.emplace_back();
        for (Row& row : rows) {
            row.line = firstLine_;
            row.comment = comment;
            const bool isAbove = table_.rows.empty() && !isMostlyNumbers(row) && !isUnderAngleHeader(row);
            if (isAbove && row.separator != ' ' && row.cells.size() >= std::max(sheetColumns, sheetCells_)) {
                sheetSeparator_ = row.separator;
                sheetCells_ = row.cells.size();
                sheetEndsInText_ = headsText(row.cells.back());
            }
            (isAbove ? table_.above : table_.rows).push_back(std::move(row));
        }
    }

    /// Takes off `e = np.array(` and its like. The name may state a unit, and a function may change the numbers.
    void takeAssignment(std::string_view start) {
        const std::size_t equals = start.find('=');
        if (std::exchange(assigned_, true)) {
            throw InputError("line {}: a second array starts here; keep only one in the file", lines_.number());
        }
        for (const std::string_view call : wordsOf(start.substr(equals + 1), " \t(")) {
            const std::string_view function = call.substr(call.rfind('.') + 1);
            const auto plain = wordsOf("array asarray matrix tensor float32 float64 single double");
            if (std::ranges::count(plain, function) > 0) continue;
            throw InputError("line {}: {:?} is not worked out; write only the numbers, and state their unit",
                             lines_.number(), excerpt(call));
        }
        if (equals != nowhere && table_.rows.empty()) {
            table_.above.push_back({lines_.number(), {}, std::string(trimmed(start.substr(0, equals)))});
        }
    }

    /// Turns `e = [`, `];` and their like into spaces and row ends, and says whether there were any. A header's "[mm]"
    /// stays.
    bool stripBrackets(std::string& line) {
        const std::size_t open = findUnquoted(line, "[");
        if (open == nowhere && depth_ == 0) return false;
        if (open != nowhere) {
            const std::size_t inside = line.find_first_not_of(" \t", open + 1);
            const bool isUnit = inside != nowhere && (isLetter(line[inside]) || line[inside] == ']' ||
                                                      line.substr(inside, 2) == "-]" || line.substr(inside, 2) == "1/");
            if (depth_ == 0 && isUnit) return false;
            const std::string_view before = trimmed(std::string_view(line).substr(0, open));
            if (before.ends_with('=') || before.ends_with('(')) {
                takeAssignment(before);
                line.erase(0, open);
            }
        }
        bool closed = false;
        for (char& letter : line) {
            table_.isMatrix |= depth_ > 1 || (depth_ > 0 && letter == ';');
            if (letter == '[') {
                table_.isMatrix |= std::exchange(opened_, true);
                ++depth_;
                letter = ' ';
            } else if (letter == ']' || (closed && letter == ')')) {
                depth_ = std::max(0, depth_ - (letter == ']' ? 1 : 0));
                closed = true;
                letter = ';';
            }
        }
        return true;
    }

    std::string_view text_;
    Lines lines_;
    NumberRows table_;
    std::string pending_;  ///< The part of a row that earlier lines hold.
    int firstLine_ = 0;
    int depth_ = 0;
    bool opened_ = false;
    bool assigned_ = false;
    char sheetSeparator_ = ' ';
    std::size_t sheetCells_ = 0;
    bool sheetEndsInText_ = false;
};

}  // namespace

std::vector<std::string_view> Row::filled() const {
    std::vector<std::string_view> result(cells.begin(), cells.end());
    std::erase(result, "");
    return result;
}

std::string Row::text() const {
    return std::string(trimmed(fmt::format("{} {}", fmt::join(filled(), " "), comment)));
}

bool Row::isDecoration() const {
    const auto isRule = [](std::string_view cell) { return cell.find_first_not_of("-=_:+* ") == nowhere; };
    return std::ranges::all_of(cells, isRule) || (cells.size() == 1 && cells.front().starts_with("sep="));
}

std::vector<Unit> NumberRows::statedUnits(Dimension dimension, const Row* except) const {
    std::vector<Unit> units;
    for (const Row& row : above) {
        // The phantom's name, in a table that we wrote, is no statement.
        if (&row == except || row.comment.starts_with("name:")) continue;
        for (const Unit& unit : unitsStatedIn(row.text(), dimension)) {
            if (std::ranges::count(units, unit) == 0) units.push_back(unit);
        }
    }
    return units;
}

NumberRows splitRows(std::string_view text, std::size_t maxRows) {
    return RowSplitter(text).split(maxRows);
}

NumberRows readRows(std::string_view text, std::size_t limit) {
    NumberRows table = splitRows(text, limit + 1);
    if (table.rows.size() > limit) throw InputError("there are more rows than the limit of {}", limit);
    if (table.unclosedLine > 0) {
        throw InputError("line {}: this bracket is never closed; is the text cut short?", table.unclosedLine);
    }
    if (table.rows.empty()) throw InputError("there is no row of numbers");
    return table;
}

bool isNumberCell(std::string_view cell) {
    return measureIn(cell).has_value();
}

double CellReader::numberOf(std::string_view cell, int line) {
    const Measure measure = read(cell, line);
    if (measure.unit) throw InputError("line {}: {:?} must be a number with no unit", line, excerpt(cell));
    return measure.number;
}

Measure CellReader::measureOf(std::string_view cell, Dimension dimension, int line) {
    const Measure measure = read(cell, line);
    if (measure.unit && measure.unit->dimension != dimension) {
        throw InputError("line {}: {:?} stands where {} should; check the order of the columns", line, excerpt(cell),
                         dimension == Dimension::Angle ? "an angle" : "a length");
    }
    return measure;
}

Measure CellReader::read(std::string_view cell, int line) {
    const std::optional<Measure> measure = measureIn(cell);
    if (cell.empty()) throw InputError("line {}: a cell is empty; fill it in", line);
    if (!measure) {
        throw InputError("line {}: {:?} is not a number; correct it, or start a comment with #", line, excerpt(cell));
    }
    if (withPoint_.empty() && cell.find('.') != nowhere) withPoint_ = excerpt(cell);
    if (withComma_.empty() && cell.find(',') != nowhere) withComma_ = excerpt(cell);
    if (!withPoint_.empty() && !withComma_.empty()) {
        throw InputError("line {}: {:?} has a point and {:?} a comma; use one decimal mark, and no thousands mark",
                         line, withPoint_, withComma_);
    }
    return *measure;
}

}  // namespace phantomscope::app
