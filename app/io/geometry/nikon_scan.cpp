// Nikon's .xtekct, which is an INI file. The signs are those of CIL's reader, and docs/other-tools.md states them.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/tables/number_rows.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t maxXtekBytes = std::size_t{1} << 20U;
constexpr double maxXtekNumber = 1e7;

/// The keys of the section [XTekCT]. The scanner writes names and paths in Windows' code page, so only the values that
/// are asked for need to be readable.
class XtekKeys {
public:
    explicit XtekKeys(std::string_view text) {
        if (text.size() > maxXtekBytes) throw InputError("it is larger than the limit of {} MB", maxXtekBytes >> 20U);
        bool inSection = false;
        for (Lines lines(text); lines.next();) {
            const std::string plain = withPlainSigns(lines.text());
            const std::string_view line = trimmed(plain);
            if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
            if (line.starts_with('[')) {
                inSection = lowerCase(line).starts_with("[xtekct]");
            } else if (inSection) {
                add(line, lines.number());
            }
        }
        if (entries_.empty()) {
            throw InputError("it has no keys under [XTekCT]; of Nikon's scans, only the circular one is read");
        }
        if (const Entry* units = find("Units")) {
            const std::optional<Unit> unit = unitNamed(units->value);
            if (!unit || unit->dimension != Dimension::Length) refuse("Units", "a unit of length, such as mm");
            unitMm_ = unit->size;
        }
    }

    bool has(std::string_view key) const { return find(key) != nullptr; }

    /// A key that has no `otherwise` must be there.
    double number(std::string_view key, std::optional<double> otherwise = {}) {
        const Entry* entry = find(key);
        if (entry == nullptr && otherwise) return *otherwise;
        if (entry == nullptr) throw InputError("it has no {} under [XTekCT]; is the file cut short?", key);
        if (!isNumberCell(entry->value)) refuse(key, "a number");
        const double value = reader_.numberOf(entry->value, entry->line);
        if (std::abs(value) > maxXtekNumber) refuse(key, fmt::format("within ±{:.0f}", maxXtekNumber));
        return value;
    }

    double offsetMm(std::string_view key) { return tidy(number(key, 0) * unitMm_); }

    double lengthMm(std::string_view key) {
        const double valueMm = tidy(number(key) * unitMm_);
        if (valueMm < 1e-6) refuse(key, "at least 1e-06 mm");
        return valueMm;
    }

    int count(std::string_view key, int most) {
        const double value = number(key);
        if (value < 1 || value > most || value != std::floor(value)) {
            refuse(key, fmt::format("a whole number from 1 to {}", most));
        }
        return static_cast<int>(value);
    }

    [[noreturn]] void refuse(std::string_view key, std::string_view wanted) const {
        const Entry& entry = *find(key);
        throw InputError("line {}: {} is {:?}, but must be {}", entry.line, key, excerpt(entry.value), wanted);
    }

private:
    struct Entry {
        int line = 0;
        std::string value;
        int otherLine = 0;  ///< Where the key has another value, if it does.
    };

    void add(std::string_view line, int lineNumber) {
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) {
            throw InputError("line {}: {:?} is not of the form Key=value", lineNumber, excerpt(line));
        }
        const std::string value(trimmed(line.substr(equals + 1)));
        Entry& entry =
            entries_.try_emplace(lowerCase(trimmed(line.substr(0, equals))), Entry{lineNumber, value}).first->second;
        if (entry.value != value) entry.otherLine = lineNumber;
    }

    const Entry* find(std::string_view key) const {
        const auto found = entries_.find(lowerCase(key));
        if (found == entries_.end()) return nullptr;
        const Entry& entry = found->second;
        if (entry.otherLine == 0) return &entry;
        throw InputError("line {}: {} has another value in line {}; delete one", entry.otherLine, key, entry.line);
    }

    std::map<std::string, Entry> entries_;
    CellReader reader_;
    double unitMm_ = 1;
};

/// The view at 0°. The file moves and tilts the axis against a beam along -x, and we keep the axis on z.
gpu::Pose firstXtekPose(XtekKeys& keys, double detectorHeightMm) {
    const double toAxisMm = keys.lengthMm("SrcToObject");
    const double toDetectorMm = keys.lengthMm("SrcToDetector");
    if (toDetectorMm < toAxisMm) keys.refuse("SrcToDetector", "at least SrcToObject");
    // Older files give the axis by its shadow on the detector's top and bottom edges.
    const double topMm = keys.offsetMm("CentreOfRotationTop");
    const double bottomMm = keys.offsetMm("CentreOfRotationBottom");
    const double axisMm =
        keys.has("ObjectOffsetX") ? keys.offsetMm("ObjectOffsetX") : (topMm + bottomMm) / 2 * toAxisMm / toDetectorMm;
    const double rollDeg = keys.number("ObjectRoll", angleDegOf(detectorHeightMm, bottomMm - topMm));
    const gpu::Mat3 upright = aboutX(rollDeg) * aboutY(keys.number("ObjectTilt", 0));

    // The images are as seen from behind the detector, so their columns and the file's X run along -y.
    const gpu::Vec3 sourceMm = upright * gpu::Vec3(toAxisMm, axisMm, 0);
    const gpu::Vec3 centerMm(toAxisMm - toDetectorMm, axisMm - keys.offsetMm("DetectorOffsetX"),
                             keys.offsetMm("DetectorOffsetY"));
    const gpu::Mat3 turn = aboutZ(-angleDegOf(sourceMm.x, sourceMm.y)) * upright;
    return {turn * gpu::Vec3(toAxisMm, axisMm, 0), turn * centerMm, -turn[1], turn[2]};
}

}  // namespace

bool isNikonScan(std::string_view text) {
    for (Lines lines(text.substr(0, 4096)); lines.next();) {
        if (lowerCase(trimmed(lines.text())).starts_with("[xtek")) return true;
    }
    return false;
}

void readNikonScan(std::string_view text, Scanner& scanner, Notes& notes) {
    XtekKeys keys(text);
    Detector& detector = scanner.detector;
    detector.columns = keys.count("DetectorPixelsX", maxDetectorSide);
    detector.rows = keys.count("DetectorPixelsY", maxDetectorSide);
    detector.cellMm = {keys.lengthMm("DetectorPixelSizeX"), keys.lengthMm("DetectorPixelSizeY")};
    detector.curveRadiusMm = 0;
    scanner.beam = Beam::Cone;

    fitTrajectory(scanner, std::array{firstXtekPose(keys, detector.rows * detector.cellMm[1])}, notes);
    Trajectory& trajectory = scanner.trajectory;
    if (!trajectory.poses.empty()) {
        throw InputError("its offsets and tilts leave the axis outside the space between the source and the detector");
    }
    trajectory.views = keys.count("Projections", maxViews);
    trajectory.startDeg = keys.number("InitialAngle", 0);
    trajectory.arcDeg = tidy(keys.number("AngularStep") * trajectory.views);
    notes.push_back(fmt::format(
        "it sets the detector to {} columns × {} rows of {:.7g} × {:.7g} mm, seen from behind as in Nikon's images",
        detector.columns, detector.rows, detector.cellMm[0], detector.cellMm[1]));
}

}  // namespace phantomscope::app
