// The readers and writers of other tools' geometry. Poses are in our axes. All throw InputError.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/phantoms/phantom_rules.h"
#include "app/io/tables/units.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

struct NumberRows;

/// What the numbers of a geometry file may leave open. A file that needs one of these is refused without it.
struct GeometryOptions {
    std::optional<AngleUnit> angleUnit;  ///< Only a list of angles may have it.
    std::optional<Beam> beam;            ///< It tells ASTRA's cone_vec from its parallel3d_vec.
    /// A stack will be taken to be in the file's row order, so vectors that we can hold only upside down are refused.
    bool ordersStack = false;
};

/// It sets the scanner's beam and curve radius.
std::vector<gpu::Pose> readRtkGeometry(std::string_view text, Scanner& scanner, Notes& notes);
/// It sets the scanner's beam, curve radius and cell size.
std::vector<gpu::Pose> readAstraVectors(const NumberRows& table, const GeometryOptions& options, Scanner& scanner,
                                        Notes& notes);

struct AngleList {
    std::vector<double> anglesDeg;
    std::string_view unitName;  ///< The unit of the file's own numbers.
};

AngleList readAngleList(const NumberRows& table, std::optional<AngleUnit> asked, Notes& notes);
/// The same for finite numbers from a binary file, which may have stated their unit.
AngleList angleListOf(std::span<const double> numbers, const std::optional<Unit>& stated,
                      std::optional<AngleUnit> asked);
/// Whether a header with separators calls a column "angle".
bool hasAngleHeader(const NumberRows& table);

/// These two tell Nikon's .xtekct, and its .ang and _ctdata.txt, by their beginnings.
bool isNikonScan(std::string_view text);
bool isNikonAngles(std::string_view text);
/// It sets all of the scanner but its subsamples. The text need not be UTF-8.
void readNikonScan(std::string_view text, Scanner& scanner, Notes& notes);
/// The log's column of angles, for `readAngleList`.
NumberRows angleListInNikonLog(std::string_view text);

/// Gives the scanner these views: as distances, offsets and angles if they fit one circle or helix, else as poses.
void fitTrajectory(Scanner& scanner, std::span<const gpu::Pose> poses, Notes& notes);

/// Such as "cone_vec".
std::string_view astraNameOf(Beam beam, double curveRadiusMm);
std::string astraText(const gpu::Detector& detector, std::span<const gpu::Pose> poses);

}  // namespace phantomscope::app
