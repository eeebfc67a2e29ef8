// Nikon's logs of angles. Each row has a projection's number and then its angle. In a .ang file a colon
// follows the number. A _ctdata.txt starts with a small table of its own, whose first number counts the projections.
#include <algorithm>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/tables/column_names.h"
#include "app/io/tables/number_rows.h"

namespace phantomscope::app {
namespace {

/// The text with a space in place of each colon that follows a line's leading digits.
std::string withoutColons(std::string_view text) {
    std::string plain(text);
    for (Lines lines(text); lines.next();) {
        const std::string_view line = lines.text();
        const std::size_t colon = line.find_first_not_of("\" \t0123456789");
        if (colon == std::string_view::npos || line[colon] != ':') continue;
        if (std::ranges::any_of(line.substr(0, colon), isDigit)) plain[line.data() - text.data() + colon] = ' ';
    }
    return plain;
}

/// Whether a row of numbers stands above the angles' header.
bool startsWithCounts(const NumberRows& table) {
    if (table.above.empty() || table.rows.size() < 2) return false;
    const auto headings = table.rows[1].filled();
    return headings.size() > 1 && !isNumberCell(headings[1]) && likenessToAngle(headings[1]) == 2;
}

/// A plain list's header, with the unit of angle that the log's own states.
Row plainHeaderFor(const Row& header) {
    for (const std::string& cell : header.cells) {
        const std::optional<Unit> unit = unitNamed(unitNamed(cell) ? cell : Heading(cell).unitText);
        if (unit && unit->dimension == Dimension::Angle) return {header.line, {fmt::format("angle ({})", unit->name)}};
    }
    return {header.line, {"angle"}};
}

/// The scanner may log one more than it counts, back at the first angle.
void requireCounted(const NumberRows& log, std::size_t angles) {
    const Row& counts = log.rows.front();
    const bool isCount = lowerCase(log.above.back().text()).starts_with("projections") && !counts.filled().empty();
    const double count = isCount ? CellReader().numberOf(counts.filled().front(), counts.line) : 0;
    if (static_cast<double>(angles) >= count) return;
    throw InputError("line {}: it counts {} projections, and lists {}; is the file cut short?", counts.line, count,
                     angles);
}

}  // namespace

bool isNikonAngles(std::string_view text) {
    text = text.substr(0, 4096);
    const std::string plain = withoutColons(text);
    try {
        const NumberRows table = splitRows(plain, 2);
        if (startsWithCounts(table)) return true;
        if (table.rows.empty() || table.rows.front().filled().size() != 2) return false;
        const auto colon = static_cast<std::size_t>(std::ranges::mismatch(text, plain).in1 - text.begin());
        return colon < text.size() && lineAt(text, colon) == table.rows.front().line;
    } catch (const InputError&) {
        return false;
    }
}

NumberRows angleListInNikonLog(std::string_view text) {
    const NumberRows log = readRows(withoutColons(text), maxViews + 2);
    const bool counted = startsWithCounts(log);
    const auto rows = std::span(log.rows).subspan(counted ? 2 : 0);
    if (rows.empty()) throw InputError("there is no angle under the header; is the file cut short?");
    NumberRows list{.above = {plainHeaderFor(counted ? log.rows[1] : (log.above.empty() ? Row() : log.above.back()))}};

    CellReader reader;
    double next = 0;
    for (const Row& row : rows) {
        const auto cells = row.filled();
        if (cells.size() < 2 || cells.size() != rows.front().filled().size()) {
            throw InputError("line {}: {:?} is not a projection's number and its angle, as in the other rows", row.line,
                             excerpt(row.text()));
        }
        const double number = reader.numberOf(cells[0], row.line);
        if (list.rows.empty()) next = number == 0 ? 0 : 1;
        if (number != next) {
            throw InputError("line {}: this is projection {}, and {} should come next; restore the rows in their order",
                             row.line, number, next);
        }
        next += 1;
        list.rows.push_back({row.line, {std::string(cells[1])}});
    }
    if (counted) requireCounted(log, rows.size());
    return list;
}

}  // namespace phantomscope::app
