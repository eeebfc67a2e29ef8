// Rows of numbers, as they come from MATLAB, NumPy, a spreadsheet or a paper.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace phantomscope::app {

struct Row {
    int line = 0;
    std::vector<std::string> cells;  ///< Without quotes. Those between two separators are empty.
    std::string comment;             ///< What followed a % or a #.

    /// The cells that are not empty.
    std::vector<std::string_view> filled() const;
};

struct NumberRows {
    std::vector<Row> above;  ///< Titles, headers and comments before the first row that is mostly numbers.
    std::vector<Row> rows;   ///< From there on, every row that has a cell.
    int unclosedLine = 0;    ///< Of a bracket that is still open at the end.
    bool bracketed = false;
};

/// Stops after `maxRows` rows of numbers. Throws InputError.
NumberRows splitRows(std::string_view text, std::size_t maxRows);

/// The whole text. Throws InputError if it has no numbers, has more rows than the limit, or is cut short.
NumberRows readRows(std::string_view text, std::size_t limit);

/// Reads a file's cells, which may have decimal points or decimal commas, but not both.
class CellReader {
public:
    /// Throws an InputError with the line.
    double numberOf(std::string_view cell, int line);

private:
    std::string withPoint_;
    std::string withComma_;
};

}  // namespace phantomscope::app
