#include "app/io/images/recorded_geometry.h"

#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/images/series.h"
#include "app/io/images/stack_fit.h"
#include "app/io/images/stack_formats.h"
#include "app/io/images/stored_array.h"
#include "app/io/images/tiff_description.h"
#include "app/io/scene/json_entry.h"
#include "app/io/scene/scene_json.h"
#include "app/scene/detector_rays.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;
using gpu::Vec3;

constexpr double toleranceCells = 0.1;

/// The scanner of a description, as a scene file would give it.
Scanner scannerOf(const Json& scanner) {
    const Json phantom{{"shapes", Json::array()}};
    return sceneFromJson({{"format", "phantomscope-scene"}, {"version", 1}, {"phantom", phantom}, {"scanner", scanner}})
        .scanner;
}

gpu::Pose poseIn(const JsonEntry& view, Beam beam) {
    const auto vector = [&](std::string_view key) { return vectorOf(view[key].numbers<3>()); };
    const bool cone = beam == Beam::Cone;
    return {cone ? vector("source_mm") : Vec3(0), vector("detector_center_mm"), vector("right"), vector("up"),
            cone ? Vec3(0) : vector("direction")};
}

bool isRtkGeometry(const fs::path& file) {
    constexpr std::size_t headBytes = 65536;
    std::error_code error;
    if (!fs::is_regular_file(file, error) || fs::is_empty(file, error)) return false;
    const std::string head = inFile(file.string(), [&] { return stacks::InputFile(file).head(headBytes); });
    return head.find("<RTKThreeDCircularGeometry") != std::string::npos;
}

/// The furthest that a ray to the detector's middle, edges or corners strays from its counterpart within the field of
/// view, in cells as they are at the axis.
double cellsApart(const RecordedView& recorded, const gpu::Detector& detector, const gpu::Pose& pose) {
    const auto rayOf = [](const gpu::Detector& cells, const gpu::Pose& at, double across, double up) {
        return rayThrough(at, cells, {across * cells.widthMm(), up * cells.heightMm()});
    };
    const gpu::Detector& own = recorded.detector;
    double most = 0;
    for (const double across : {-0.5, 0.0, 0.5}) {
        for (const double up : {-0.5, 0.0, 0.5}) {
            const auto [origin, direction, bothWays] = rayOf(own, recorded.pose, across, up);
            const auto [otherOrigin, otherDirection, otherBothWays] = rayOf(detector, pose, across, up);
            const Vec3 onAxis(0, 0, recorded.pose.detectorCenterMm.z);
            const double nearest = glm::dot(onAxis - origin, direction) / glm::dot(direction, direction);
            const double shrink = own.beam == Beam::Cone ? std::max(nearest, 0.01) : 1;
            for (const double side : {-0.5, 0.5}) {
                const Vec3 point =
                    origin + nearest * direction + side * shrink * own.widthMm() * glm::normalize(direction);
                const double apartMm = glm::length(glm::cross(point - otherOrigin, glm::normalize(otherDirection)));
                const double cells = apartMm / (shrink * std::min(own.cellWidthMm, own.cellHeightMm));
                if (std::isnan(cells)) return HUGE_VAL;
                most = std::max(most, cells);
            }
        }
    }
    return most;
}

std::string textOf(const Vec3& vector) {
    const Vec3 shown = glm::round(vector * 1e5) / 1e5 + 0.0;
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", shown.x, shown.y, shown.z);
}

/// The first thing that is not the same, in the record and then in the scene.
std::string describeDifference(const RecordedView& recorded, const gpu::Detector& detector, const gpu::Pose& pose) {
    const gpu::Detector& own = recorded.detector;
    const auto apart = [](double one, double other) { return std::abs(one - other) > 1e-5 * std::abs(one); };
    const auto curveOf = [](double radiusMm) {
        return radiusMm == 0 ? "flat" : fmt::format("curved with a radius of {:.6g} mm", radiusMm);
    };
    if (own.beam != detector.beam) {
        return own.beam == Beam::Cone ? "its beam is a cone, and the scene's is parallel"
                                      : "its beam is parallel, and the scene's is a cone";
    }
    if (apart(own.cellWidthMm, detector.cellWidthMm) || apart(own.cellHeightMm, detector.cellHeightMm)) {
        return fmt::format("its cells are {:.6g} × {:.6g} mm, and the scene's {:.6g} × {:.6g} mm", own.cellWidthMm,
                           own.cellHeightMm, detector.cellWidthMm, detector.cellHeightMm);
    }
    if (apart(own.curveRadiusMm, detector.curveRadiusMm)) {
        return fmt::format("its detector is {}, and the scene's is {}", curveOf(own.curveRadiusMm),
                           curveOf(detector.curveRadiusMm));
    }
    const auto both = [&](std::string_view what, Vec3 gpu::Pose::*part, std::string_view unit) {
        return fmt::format("its view {0} has {1} {2}{4}, and the scene {3}{4}", recorded.place, what,
                           textOf(recorded.pose.*part), textOf(pose.*part), unit);
    };
    const double closeMm = toleranceCells * own.cellWidthMm / 4;
    const auto moved = [&](const Vec3& shift) { return glm::length(shift) > closeMm; };
    Vec3 shift = recorded.pose.detectorCenterMm - pose.detectorCenterMm;
    if (own.beam == Beam::Cone) {
        if (moved(recorded.pose.sourceMm - pose.sourceMm)) return both("the source at", &gpu::Pose::sourceMm, " mm");
    } else {
        if (moved((recorded.pose.direction - pose.direction) * own.widthMm())) {
            return both("the rays along", &gpu::Pose::direction, "");
        }
        shift = glm::cross(shift, pose.direction);
    }
    if (moved(shift)) return both("the detector's centre at", &gpu::Pose::detectorCenterMm, " mm");
    if (moved((recorded.pose.right - pose.right) * own.widthMm())) return both("the rows along", &gpu::Pose::right, "");
    return both("the columns along", &gpu::Pose::up, "");
}

}  // namespace

RecordedGeometry geometryInDescriptions(ViewSource& source) {
    const StackShape& stack = source.shape();
    RecordedGeometry recorded;
    Json lastScanner;
    Scanner scanner;
    for (int place = 0; stack.content && place < stack.views; ++place) {
        const std::string text = source.descriptionOf(place);
        located([&] { return fmt::format("{:?}: the description of view {}", stack.name, place); },
                [&] {
                    const std::optional<std::string> content = stacks::contentOf(text);
                    if (!content) return;
                    if (content != stack.content) {
                        throw InputError("it holds {:?}, and view 0 {:?}; save views of one kind", *content,
                                         *stack.content);
                    }
                    const Json json = parseJson(text);
                    checkHeader(json, "phantomscope-picture", "a picture's description", 1);
                    const JsonEntry description(json);
                    if (!description.has("view")) return;
                    if (description["scanner"].json() != lastScanner || !recorded.scanner) {
                        lastScanner = description["scanner"].json();
                        scanner = scannerOf(lastScanner);
                    }
                    if (!recorded.scanner) {
                        recorded.scanner = scanner;
                        recorded.hasTrajectory = description["scanner"]["trajectory"].has("arc_deg");
                    }
                    gpu::Detector detector = detectorOf(scanner);
                    detector.columns = stack.columns;
                    detector.rows = stack.rows;
                    recorded.views.push_back({place, detector, poseIn(description["view"], scanner.beam)});
                    recorded.numbers.push_back(description["view"]["number"].number());
                });
    }
    return recorded;
}

std::vector<std::pair<int, fs::path>> geometryFilesBeside(const fs::path& path, const StackShape& stack) {
    if (!stack.stated) return {};
    std::vector<std::pair<int, fs::path>> files;
    if (stack.numbers.empty()) {
        files.emplace_back(0, geometryFileOf(path));
    } else {
        std::map<int, fs::path> series = filesOfSeries(path);
        for (int place = 0; place < stack.views; ++place) {
            files.emplace_back(place, geometryFileOf(series[stack.numbers[place]]));
        }
    }
    std::erase_if(files, [](const auto& file) { return !isRtkGeometry(file.second); });
    return files;
}

std::vector<RecordedView> viewsInGeometryFile(const fs::path& file, const StackShape& stack) {
    Scanner scanner{.detector = {stack.columns, stack.rows, stack.stated->cellMm}};
    Notes notes;
    const std::vector<gpu::Pose> poses =
        inFile(file.string(), [&] { return readRtkGeometry(checkedText(readText(file)), scanner, notes); });
    const gpu::Detector detector = detectorOf(scanner);
    std::vector<RecordedView> views;
    views.reserve(poses.size());
    for (const gpu::Pose& pose : poses) {
        views.push_back({static_cast<int>(views.size()), detector,
                         movedAlong(pose, detector.curveRadiusMm, stack.stated->centerMm)});
    }
    return views;
}

std::string differenceFrom(const std::vector<RecordedView>& recorded, const Scanner& scanner,
                           const ViewSelection& views) {
    const gpu::Detector detector = detectorOf(scanner);
    for (const RecordedView& view : recorded) {
        const gpu::Pose pose = poseOf(scanner, views.at(view.place).position);
        if (view.detector.beam == detector.beam && cellsApart(view, detector, pose) <= toleranceCells) continue;
        return describeDifference(view, detector, pose);
    }
    return {};
}

std::string differenceFrom(const StoredAngles& angles, const Scanner& scanner, const ViewSelection& views) {
    const double toleranceDeg = glm::degrees(toleranceCells / (scanner.detector.columns / 2.0));
    const auto differenceIn = [&](const Unit& unit) -> std::string {
        const auto apartDeg = [&](std::size_t at) {
            return angles.numbers[at] * unit.size - views[at].position.angleDeg;
        };
        // Poses have no angle of their own, so only their turn from the first view counts.
        const double startDeg = scanner.trajectory.poses.empty() ? 0 : apartDeg(0);
        for (std::size_t place = 0; place < views.size(); ++place) {
            if (std::abs(std::remainder(apartDeg(place) - startDeg, 360)) <= toleranceDeg) continue;
            return fmt::format("its view {} is at {:.6g}°, and the scene's at {:.6g}°", place,
                               angles.numbers[place] * unit.size, views[place].position.angleDeg + startDeg);
        }
        return {};
    };
    if (!angles.unit && differenceIn(radianUnit).empty()) return {};
    return differenceIn(angles.unit.value_or(degreeUnit));
}

}  // namespace phantomscope::app
