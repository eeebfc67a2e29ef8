// Tables of ellipsoids in the columns of MATLAB's phantom3d.
#include <algorithm>

#include "app/exchange/frames.h"
#include "app/exchange/number_rows.h"
#include "app/exchange/phantom_formats.h"
#include "app/exchange/text.h"
#include "app/scene/spelling.h"

namespace phantomscope::app {
namespace {

constexpr int columnCount = 10;
constexpr std::string_view columnList = "A a b c x0 y0 z0 phi theta psi";

/// What a header's cell names: one of the ten columns, or one of these.
enum Column : int { Density = 0, FirstHalfAxis = 1, Name = columnCount, Other, Blank };

int columnNamed(std::string_view cell) {
    static constexpr std::array<std::string_view, columnCount + 1> spellings{
        "density rho ρ value intensity amplitude gray grey",
        "a",
        "b",
        "c",
        "x0 x xc x₀",
        "y0 y yc y₀",
        "z0 z zc z₀",
        "phi φ ϕ",
        "theta θ",
        "psi ψ",
        "name label"};
    if (cell.empty()) return Blank;
    std::string word(trimmed(cell.substr(0, cell.find_first_of("([/"))));
    std::erase_if(word, [](char letter) { return letter == '_' || letter == '$' || letter == '\\' || letter == ' '; });
    if (word == "A") return Density;
    word = lowerCase(word);
    if (word.ends_with("deg")) word.resize(word.size() - 3);
    const auto* found = std::ranges::find_if(
        spellings, [&](std::string_view known) { return std::ranges::count(wordsOf(known), word) > 0; });
    return found == spellings.end() ? int{Other} : static_cast<int>(found - spellings.begin());
}

struct Header {
    int line = 0;
    bool isComment = false;
    std::vector<std::string_view> cells;
    std::vector<int> columns;

    std::ptrdiff_t known() const {
        return std::ranges::count_if(columns, [](int column) { return column < columnCount; });
    }

    bool isComplete() const {
        for (int column = 0; column < columnCount; ++column) {
            if (std::ranges::count(columns, column) != 1) return false;
        }
        return true;
    }
};

Header headerIn(const Row& row) {
    Header header{row.line, row.cells.empty(), {row.cells.begin(), row.cells.end()}};
    if (header.isComment) header.cells = wordsOf(row.comment, " \t,;|\"");
    // Between spaces, a unit is a cell of its own.
    std::erase_if(header.cells, [](std::string_view cell) { return cell.starts_with('(') || cell.starts_with('['); });
    for (const std::string_view cell : header.cells) header.columns.push_back(columnNamed(cell));

    // If letter case does not tell A from a, the half axis is the one before b.
    std::vector<int>& columns = header.columns;
    for (std::size_t index = 1; index < columns.size(); ++index) {
        if (header.cells[index - 1] == "A" && header.cells[index] == "B") columns[index - 1] = FirstHalfAxis;
    }
    for (const int twice : {Density, FirstHalfAxis}) {
        if (std::ranges::count(columns, twice) != 2 || std::ranges::count(columns, 1 - twice) != 0) continue;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const bool beforeB = index + 1 < columns.size() && columns[index + 1] == 2;
            if (columns[index] == twice) columns[index] = beforeB ? FirstHalfAxis : Density;
        }
    }
    return header;
}

/// The last row that names all ten columns, or else the last that names many.
std::optional<Header> headerOf(const NumberRows& table) {
    std::optional<Header> best;
    for (const Row& row : table.above) {
        Header header = headerIn(row);
        const bool namesMany = header.known() >= 4 && 2 * header.known() > std::ssize(header.cells);
        if (header.isComplete() || (namesMany && !(best && best->isComplete()))) best = std::move(header);
    }
    return best;
}

/// How the cells of a row are to be taken.
struct Layout {
    std::vector<int> columns{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    bool keepsEmptyCells = false;
};

Layout layoutOf(const NumberRows& table, Notes& notes) {
    Layout layout;
    for (const Row& row : table.above) {
        for (const std::string& cell : row.cells) {
            const std::string text = lowerCase(cell);
            if (text.find("(rad") == std::string::npos && text.find("[rad") == std::string::npos) continue;
            throw InputError("line {}: {:?} is in radians; give the angles in degrees", row.line, excerpt(cell));
        }
    }
    const std::optional<Header> header = headerOf(table);
    if (!header) return layout;
    std::vector<int> columns = header->columns;
    if (!header->isComplete()) {
        std::erase(columns, Blank);
        const auto agrees = [](int named, int usual) { return named == usual || named == Other; };
        if (std::ranges::equal(columns, layout.columns, agrees)) return layout;
        throw InputError("line {}: this header does not name each of the columns {} once; rename them, or delete it",
                         header->line, columnList);
    }
    // An unnamed first column with numbers under it is an index, as pandas writes one.
    const bool indexed = columns.front() == Blank && !table.rows.front().cells.front().empty();
    const bool extra = std::ranges::count(columns, Name) + std::ranges::count(columns, Other) > 0;
    layout.keepsEmptyCells = !header->isComment && (indexed || extra);
    for (std::size_t index = 0; index < columns.size() && layout.keepsEmptyCells; ++index) {
        if (columns[index] != Other) continue;
        notes.push_back(fmt::format("the column {:?} is ignored", excerpt(header->cells[index])));
    }
    if (!layout.keepsEmptyCells) std::erase_if(columns, [](int column) { return column >= columnCount; });
    layout.columns = std::move(columns);
    return layout;
}

Shape shapeIn(const Row& row, const Layout& layout, bool isFirst, CellReader& reader, const PhantomRules& rules) {
    std::vector<std::string_view> cells = row.filled();
    if (layout.keepsEmptyCells) {
        cells.assign(row.cells.begin(), row.cells.end());
        cells.resize(std::max(cells.size(), layout.columns.size()));
    }
    if (cells.size() != layout.columns.size()) {
        for (std::size_t index = 0; index < cells.size() && !layout.keepsEmptyCells; ++index) {
            reader.numberOf(cells[index], row.line);
        }
        throw InputError("line {} has {} number{}, and a row of this table needs {} ({}){}", row.line, cells.size(),
                         cells.size() == 1 ? "" : "s", layout.columns.size(), columnList,
                         isFirst ? ". If this is not a scene or a phantom, but geometry, put it after --geometry" : "");
    }
    Shape shape{.name = row.comment.starts_with('"') ? unquotedName(row.comment) : row.comment};
    std::array<double, columnCount> numbers{};
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const int column = layout.columns[index];
        if (column < columnCount) numbers.at(column) = reader.numberOf(cells[index], row.line);
        if (column == Name) shape.name = unquotedName(cells[index]);
    }
    const gpu::Mat3 rotation = aboutZ(numbers[7]) * aboutX(numbers[8]) * aboutZ(numbers[9]);
    const gpu::Vec3 center(numbers[4], numbers[5], numbers[6]);
    shape.density = numbers[0];
    shape.halfAxesMm = {numbers[1], numbers[2], numbers[3]};
    shape.centerMm = asTriple(rules.centers == Centers::Turned ? rotation * center : center);
    shape.rotationDeg = anglesOf(rotation);
    return atLine(row.line, [&] { return intoScene(shape, rules); });
}

}  // namespace

bool hasTableHeader(const NumberRows& table) {
    const std::optional<Header> header = headerOf(table);
    return header && header->isComplete();
}

Phantom readTable(std::string_view text, const PhantomRules& rules, Notes& notes) {
    NumberRows table = readRows(text, maxShapes);
    if (table.rows.size() > 1 && table.rows.front().filled() == wordsOf("0 1 2 3 4 5 6 7 8 9")) {
        notes.push_back(fmt::format("line {} is taken as the columns' numbers", table.rows.front().line));
        table.rows.erase(table.rows.begin());
    }
    Phantom phantom{""};
    for (const Row& row : table.above) {
        constexpr std::string_view mark = "name: \"";
        if (!row.comment.starts_with(mark)) continue;
        phantom.name = unquotedName(row.comment.substr(mark.size(), row.comment.find('"', mark.size()) - mark.size()));
    }
    const Layout layout = layoutOf(table, notes);
    CellReader reader;
    for (const Row& row : table.rows) addShape(phantom, shapeIn(row, layout, phantom.shapes.empty(), reader, rules));
    return phantom;
}

}  // namespace phantomscope::app
