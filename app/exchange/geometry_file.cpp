#include "app/exchange/geometry_file.h"

#include <algorithm>
#include <cmath>

#include "app/exchange/geometry_formats.h"
#include "app/exchange/import.h"
#include "app/exchange/number_rows.h"
#include "app/exchange/text.h"
#include "app/formats/files.h"
#include "app/scene/fields.h"
#include "app/scene/spelling.h"

namespace phantomscope::app {
namespace {

/// Twelve numbers are a view if the last six are two perpendicular steps. Twelve angles hardly ever are.
bool startsWithVectors(const NumberRows& table) {
    const auto cells = table.rows.front().filled();
    if (cells.size() != 12 && cells.size() != 13) return false;
    if (table.rows.size() > 1 && !table.bracketed) return true;
    CellReader reader;
    const auto at = [&](std::size_t index) { return reader.numberOf(cells[index], table.rows.front().line); };
    const gpu::Vec3 u{at(6), at(7), at(8)};
    const gpu::Vec3 v{at(9), at(10), at(11)};
    return std::abs(glm::dot(u, v)) < 0.1 * glm::length(u) * glm::length(v);
}

/// The one column whose header speaks of an angle, in a table of several.
std::optional<std::size_t> angleColumnOf(const NumberRows& table) {
    if (table.above.empty()) return std::nullopt;
    const std::vector<std::string>& header = table.above.back().cells;
    const auto isAngle = [](const std::string& cell) { return lowerCase(cell).find("angle") != std::string::npos; };
    if (header.size() < 2 || header.size() != table.rows.front().cells.size()) return std::nullopt;
    if (table.rows.size() < 2 || std::ranges::count_if(header, isAngle) != 1) return std::nullopt;
    return std::ranges::find_if(header, isAngle) - header.begin();
}

std::vector<double> anglesIn(const NumberRows& table, Notes& notes) {
    const std::optional<std::size_t> column = angleColumnOf(table);
    std::vector<double> angles;
    CellReader reader;
    for (const Row& row : table.rows) {
        const bool picks = column && row.cells.size() == table.rows.front().cells.size();
        const auto cells = picks ? std::vector<std::string_view>{row.cells[*column]} : row.filled();
        for (const std::string_view cell : cells) angles.push_back(reader.numberOf(cell, row.line));
        if (column ? picks : cells.size() == 1 || table.rows.size() == 1 || table.bracketed) continue;
        throw InputError(
            "line {} has {} numbers; write one angle a line with a decimal point, all angles on one line, "
            "or ASTRA's 12 numbers a line",
            row.line, cells.size());
    }
    for (const Row& row : table.above) {
        if (row.cells.empty() || (column && &row == &table.above.back())) continue;
        notes.push_back(fmt::format("line {}, {:?}, is taken as a title", row.line, excerpt(row.filled().front())));
    }
    if (column)
        notes.push_back(fmt::format("only the column {:?} is used", excerpt(table.above.back().cells[*column])));
    const auto [least, most] = std::ranges::minmax(angles);
    if (angles.size() > 2 && least > -6.3 && most < 6.3 && most > least) {
        notes.emplace_back("the angles are read as degrees, but are so small that they may be radians");
    }
    return angles;
}

void checkLimits(const Scanner& scanner) {
    const Scene scene{.scanner = scanner};
    for (const Section section : {Section::Scanner, Section::Detector, Section::Trajectory}) {
        for (const Field& field : fieldsOf(section)) {
            checkValue(field, field.get(scene, 0), fmt::format("{}.{}", pathOf(section, 0), field.key));
        }
    }
    checkTogether(scene);
}

std::string_view courseOf(const Trajectory& trajectory) {
    if (!trajectory.poses.empty()) return "kept as poses, since they fit no circle or helix about our z axis";
    return trajectory.pitchMm == 0 ? "on a circle" : "on a helix";
}

/// Returns what the text was.
std::string_view applyText(Scanner& scanner, std::string_view text, Notes& notes) {
    if (trimmed(text).empty()) throw InputError("the file is empty");
    if (trimmed(text).starts_with('<')) {
        fitTrajectory(scanner, readRtkGeometry(text, scanner, notes), notes);
        return "RTK geometry";
    }
    const FileKind kind = kindOfText(text);
    if (kind == FileKind::Unknown) throw InputError("this is not RTK's XML, and has no line that is mostly numbers");
    if (kind != FileKind::Geometry && kind != FileKind::Table) {
        throw InputError("this is {}, and not RTK's XML, ASTRA's vectors or a list of angles", titleOf(kind));
    }
    const NumberRows table = readRows(text, maxViews);
    if (startsWithVectors(table)) {
        fitTrajectory(scanner, readAstraVectors(table, scanner, notes), notes);
        return "ASTRA vectors";
    }
    scanner.trajectory.anglesDeg = anglesIn(table, notes);
    scanner.trajectory.poses.clear();
    return "a list of angles in degrees";
}

}  // namespace

Notes applyGeometry(Scanner& scanner, const std::filesystem::path& path) {
    return inFile(path.string(), [&] {
        Notes notes;
        Scanner changed = scanner;
        const std::string_view format = applyText(changed, checkedText(readText(path)), notes);
        checkLimits(changed);
        scanner = std::move(changed);
        const int views = scanner.trajectory.viewCount();
        notes.insert(notes.begin(), fmt::format("read {:?} as {}: {} view{}, {}", path.string(), format, views,
                                                views == 1 ? "" : "s", courseOf(scanner.trajectory)));
        return notes;
    });
}

}  // namespace phantomscope::app
