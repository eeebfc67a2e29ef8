#include "app/io/geometry_file.h"

#include <algorithm>
#include <cmath>

#include "app/base/foreign_format.h"
#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/hdf5/tomography_layout.h"
#include "app/io/import.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/tables/number_rows.h"
#include "app/scene/fields.h"

namespace phantomscope::app {
namespace {

/// Twelve numbers are a view if the last six are two perpendicular steps. Twelve angles hardly ever are.
bool startsWithVectors(const NumberRows& table) {
    const auto cells = table.rows.front().filled();
    if (cells.size() != 12 && cells.size() != 13) return false;
    if (hasAngleHeader(table)) return false;
    if (table.rows.size() > 1 && (!table.bracketed || table.isMatrix)) return true;
    CellReader reader;
    const auto at = [&](std::size_t index) {
        return reader.measureOf(cells[index], Dimension::Angle, table.rows.front().line).number;
    };
    const gpu::Vec3 u{at(6), at(7), at(8)};
    const gpu::Vec3 v{at(9), at(10), at(11)};
    return std::abs(glm::dot(u, v)) < 0.1 * glm::length(u) * glm::length(v);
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

/// A geometry file's text, and its rows if it is a table.
struct GeometryText {
    explicit GeometryText(const std::filesystem::path& path) {
        constexpr std::string_view wanted = "RTK's XML, ASTRA's vectors, a Nikon file or a list of angles";
        const ArrayName name(path);
        const auto foreign = foreignFormatOf(name.file);
        if (foreign ? foreign == hdf5Title : name.container == Container::Hdf5) {
            stored = hdf5::anglesOfScan(name);
            format = GeometryFormat::Angles;
            return;
        }
        if (foreign) throw InputError("this is {}, and not {}", *foreign, wanted);
        const std::string bytes = readText(path);
        if (isNikonScan(withoutByteOrderMark(bytes))) {
            text = withoutByteOrderMark(bytes);
            format = GeometryFormat::NikonScan;
            return;
        }
        text = checkedText(bytes);
        if (trimmed(text).empty()) throw InputError("the file is empty");
        if (trimmed(text).starts_with('<')) return;
        if (isNikonAngles(text)) {
            table = angleListInNikonLog(text);
            format = GeometryFormat::Angles;
            return;
        }
        const FileKind kind = kindOfText(text);
        if (kind == FileKind::Unknown)
            throw InputError("this is not RTK's XML, and has no line that is mostly numbers");
        if (kind != FileKind::Geometry && kind != FileKind::Table) {
            throw InputError("this is {}, and not {}", titleOf(kind), wanted);
        }
        table = readRows(text, maxViews);
        if (hasTableHeader(table)) throw InputError("this is {}, and not {}", titleOf(kind), wanted);
        format = startsWithVectors(table) ? GeometryFormat::AstraVectors : GeometryFormat::Angles;
    }

    /// The array as a file would hold it, so that both meet the same checks.
    explicit GeometryText(const GeometryArray& array)
        : format(array.at(0).size() == 1 ? GeometryFormat::Angles : GeometryFormat::AstraVectors) {
        if (array.size() > maxViews) throw InputError("there are more views than the limit of {}", maxViews);
        table.bracketed = true;
        for (const std::vector<double>& numbers : array) {
            Row& row = table.rows.emplace_back();
            row.line = static_cast<int>(table.rows.size());
            for (const double number : numbers) row.cells.push_back(fmt::format("{}", number));
        }
    }

    std::string text;
    NumberRows table;
    std::optional<StoredAngles> stored;  ///< In place of both, for an HDF5 file.
    GeometryFormat format = GeometryFormat::Rtk;
};

/// Returns what the file was.
std::string applyText(Scanner& scanner, const GeometryText& file, const GeometryOptions& options, Notes& notes) {
    if (file.format == GeometryFormat::Angles) {
        AngleList list = file.stored ? angleListOf(file.stored->numbers, file.stored->unit, options.angleUnit)
                                     : readAngleList(file.table, options.angleUnit, notes);
        scanner.trajectory.anglesDeg = std::move(list.anglesDeg);
        scanner.trajectory.poses.clear();
        return fmt::format("a list of angles in {}{}", list.unitName,
                           file.stored ? fmt::format(", from {:?}", file.stored->path) : "");
    }
    if (file.format == GeometryFormat::NikonScan) {
        if (options.angleUnit) throw InputError("{} has no effect on a Nikon scan; leave it out", Option::AngleUnit);
        readNikonScan(file.text, scanner, notes);
        return "a Nikon scan";
    }
    const bool isRtks = file.format == GeometryFormat::Rtk;
    if (options.angleUnit) {
        throw InputError("{} has no effect on {}; leave it out", Option::AngleUnit,
                         isRtks ? "RTK's XML" : "ASTRA's vectors");
    }
    const std::vector<gpu::Pose> poses =
        isRtks ? readRtkGeometry(file.text, scanner, notes) : readAstraVectors(file.table, options, scanner, notes);
    fitTrajectory(scanner, poses, notes);
    if (isRtks) return "RTK geometry";
    return fmt::format("ASTRA vectors ({})", astraNameOf(scanner.beam, scanner.detector.curveRadiusMm));
}

/// The same, except that a refusal leaves the scanner as it was.
std::string applyWhole(Scanner& scanner, const GeometryText& file, const GeometryOptions& options, Notes& notes) {
    Scanner changed = scanner;
    std::string format = applyText(changed, file, options, notes);
    checkLimits(changed);
    scanner = std::move(changed);
    return format;
}

}  // namespace

GeometryFormat geometryFormatOf(const std::filesystem::path& path) {
    return inFile(path.string(), [&] { return GeometryText(path).format; });
}

Notes applyGeometry(Scanner& scanner, const std::filesystem::path& path, const GeometryOptions& options) {
    return inFile(path.string(), [&] {
        Notes notes;
        const std::string format = applyWhole(scanner, GeometryText(path), options, notes);
        const int views = scanner.trajectory.viewCount();
        notes.insert(notes.begin(), fmt::format("read {:?} as {}: {} view{}, {}", path.string(), format, views,
                                                views == 1 ? "" : "s", courseOf(scanner.trajectory)));
        return notes;
    });
}

Notes applyGeometry(Scanner& scanner, const GeometryArray& array, const GeometryOptions& options) {
    Notes notes;
    located([] { return "the geometry array"; }, [&] { applyWhole(scanner, GeometryText(array), options, notes); });
    return notes;
}

}  // namespace phantomscope::app
