// Rows of numbers, as they come from MATLAB, NumPy, a spreadsheet or a paper.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/tables/units.h"

namespace phantomscope::app {

struct Row {
    int line = 0;
    std::vector<std::string> cells;  ///< Without quotes. Those between two separators are empty.
    std::string comment;             ///< What followed a % or a #, or the name that an array is assigned to.
    char separator = ' ';

    /// The cells that are not empty.
    std::vector<std::string_view> filled() const;
    /// The cells and the comment, as one sentence.
    std::string text() const;
    /// Whether the cells are only a line of dashes, or a spreadsheet's "sep=;".
    bool isDecoration() const;
};

struct NumberRows {
    std::vector<Row> above;    ///< Titles, headers and comments before the first row that is mostly numbers.
    std::vector<Row> rows;     ///< From there on, every row that has a cell.
    int unclosedLine = 0;      ///< Of a bracket that is still open at the end.
    int commentedRowLine = 0;  ///< Of the first comment that has the form of a row under a spreadsheet's header.
    bool bracketed = false;
    bool isMatrix = false;  ///< Inner brackets or semicolons end its rows, so they are not one wrapped list.

    /// What the titles and comments above the numbers state, each unit once. `except` is left out.
    std::vector<Unit> statedUnits(Dimension dimension, const Row* except = nullptr) const;
};

/// Stops after `maxRows` rows of numbers. Throws InputError.
NumberRows splitRows(std::string_view text, std::size_t maxRows);

/// The whole text. Throws InputError if it has no numbers, has more rows than the limit, or is cut short.
NumberRows readRows(std::string_view text, std::size_t limit);

/// A number may have a decimal point or comma, and perhaps a unit.
bool isNumberCell(std::string_view cell);

struct Measure {
    double number = 0;
    std::optional<Unit> unit;
};

/// Reads a file's cells, which may have decimal points or decimal commas, but not both. Each function throws an
/// InputError with the line.
class CellReader {
public:
    double numberOf(std::string_view cell, int line);
    /// The cell may end in a unit of this dimension, as "30°" does.
    Measure measureOf(std::string_view cell, Dimension dimension, int line);

private:
    Measure read(std::string_view cell, int line);

    std::string withPoint_;
    std::string withComma_;
};

}  // namespace phantomscope::app
