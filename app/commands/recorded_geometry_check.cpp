#include "app/commands/recorded_geometry_check.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/io/images/recorded_geometry.h"
#include "app/io/images/series.h"
#include "app/io/images/stack_fit.h"
#include "app/io/scene/scene_json.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;

void addAssignments(const Json& from, const Json& to, const std::string& path, Settings& assignments) {
    if (from == to || path == "scanner.detector.subsamples") return;
    if (!to.is_object()) {
        assignments.push_back(assigning(path, to.is_string() ? to.get<std::string>() : to.dump()));
        return;
    }
    for (const auto& [key, value] : to.items()) {
        addAssignments(from.value(key, Json()), value, fmt::format("{}.{}", path, key), assignments);
    }
}

/// The assignments that turn one scanner into the other.
Settings assignmentsBetween(const Scanner& from, const Scanner& to) {
    const auto jsonOfScanner = [](const Scanner& scanner) {
        return Json::parse(sceneToText({.scanner = scanner}))["scanner"];
    };
    Settings assignments;
    addAssignments(jsonOfScanner(from), jsonOfScanner(to), "scanner", assignments);
    return assignments;
}

/// The settings under which the scene has the recorded views, if there are any.
Settings matchingSettings(const RecordedGeometry& recorded, const Scanner& scanner, const ViewSelection& views) {
    Scanner wanted = *recorded.scanner;
    wanted.detector.columns = scanner.detector.columns;
    wanted.detector.rows = scanner.detector.rows;
    wanted.focalSpotMm = scanner.focalSpotMm;
    wanted.focalSamples = scanner.focalSamples;
    if (!recorded.hasTrajectory || scanner.trajectory.isList()) wanted.trajectory = scanner.trajectory;
    std::vector<int> numbers;
    for (const double number : recorded.numbers) {
        if (number < 0 || number >= wanted.trajectory.viewCount() || number != std::floor(number)) return {};
        numbers.push_back(static_cast<int>(number));
    }
    const std::string range = rangeOf(numbers);
    if (range.empty() || numbers.size() != views.size()) return {};
    if (!differenceFrom(recorded.views, wanted, selectViews(wanted.trajectory, range)).empty()) return {};

    Settings settings = assignmentsBetween(scanner, wanted);
    const bool sameViews = std::ranges::equal(numbers, views, {}, {}, &SelectedView::number) &&
                           wanted.trajectory.viewCount() == scanner.trajectory.viewCount();
    if (!sameViews) settings.push_back(setting(Option::Views, range));
    return settings;
}

void checkDescriptions(const Scanner& scanner, const ViewSelection& views, ViewSource& source) {
    const RecordedGeometry recorded = geometryInDescriptions(source);
    const std::string difference = differenceFrom(recorded.views, scanner, views);
    if (difference.empty()) return;
    const Settings settings = matchingSettings(recorded, scanner, views);
    throw InputError(
        "{:?} records another geometry than the scene's: {}. Use {}. To try another geometry on purpose, save the "
        "views as .npy, which records none",
        source.shape().name, difference,
        settings.empty() ? "the scanner and the views that it was projected with" : Diagnostic(settings));
}

/// How the scene differs from one file of RTK's geometry, whose first view is at `place` in the stack.
std::string differenceFromFile(const fs::path& file, int place, const StackShape& stack, const Scanner& scanner,
                               const ViewSelection& views) {
    std::vector<RecordedView> recorded = viewsInGeometryFile(file, stack);
    const std::size_t count = stack.numbers.empty() ? views.size() : 1;
    if (recorded.size() != count) {
        // The file may describe the whole scan, of which the stack holds a part.
        if (std::ssize(recorded) != scanner.trajectory.viewCount()) {
            return fmt::format("it has {} views, and the scene {}", recorded.size(), scanner.trajectory.viewCount());
        }
        std::vector<RecordedView> held;
        for (const SelectedView& view : std::span(views).subspan(place, count)) held.push_back(recorded[view.number]);
        recorded = std::move(held);
    }
    for (RecordedView& view : recorded) view.place = place++;
    return differenceFrom(recorded, scanner, views);
}

void checkFilesBeside(const Scanner& scanner, const ViewSelection& views, const StackShape& stack,
                      const fs::path& path) {
    for (const auto& [place, file] : geometryFilesBeside(path, stack)) {
        std::string difference;
        try {
            difference = differenceFromFile(file, place, stack, scanner, views);
        } catch (const InputError& error) {
            throw InputError("the geometry beside {:?} cannot be read: {}. Mend it, or move it away", stack.name,
                             error.diagnostic());
        }
        if (difference.empty()) continue;
        const Diagnostic advice = stack.numbers.empty()
                                      ? diagnostic("{}, with all of its views and no change to the scanner",
                                                   setting(Option::Geometry, file.string()))
                                      : "the scanner and the views that it was projected with";
        throw InputError(
            "{:?}, beside the stack, records another geometry than the scene's: {}. Use {}. To try another geometry "
            "on purpose, move that file away",
            file.string(), difference, advice);
    }
}

void checkStoredAngles(const Scanner& scanner, const ViewSelection& views, const StackShape& stack) {
    const std::optional<StoredAngles>& angles = stack.scan.angles;
    if (!angles) return;
    constexpr std::string_view escape = "save the projections in a file without angles";
    if (!angles->flaw.empty()) {
        throw InputError("the angles in {:?} cannot be used: {}. Mend them, or {}", stack.name, angles->flaw, escape);
    }
    if (angles->numbers.size() != views.size()) {
        throw InputError("{:?} has {} angles in {:?}, and {} projections. Mend them, or {}", stack.name,
                         angles->numbers.size(), angles->path, views.size(), escape);
    }
    const std::string difference = differenceFrom(*angles, scanner, views);
    if (difference.empty()) return;
    throw InputError("{:?} records other angles than the scene's: {}. Use {}. To try other angles on purpose, {}",
                     stack.name, difference, setting(Option::Geometry, stack.name), escape);
}

/// ITK gives an image that was made from an array cells of 1 mm, and an Offset of 0. Only a geometry that moves the
/// detector can make sense of such an Offset.
void refuseUnplacedCells(const Scanner& scanner, const ViewSelection& views, const StackShape& stack) {
    if (!stack.stated || stack.columns < 3) return;
    const auto& [cellMm, centerMm] = *stack.stated;
    const auto isCorner = [](double offsetMm, double sideMm, int cells) {
        return std::abs(std::abs(offsetMm) / sideMm - (cells - 1) / 2.0) < 1e-3;
    };
    if (!isCorner(centerMm[0], cellMm[0], stack.columns) || !isCorner(centerMm[1], cellMm[1], stack.rows)) return;
    const gpu::Pose origin = movedAlong(poseOf(scanner, views.front().position), detectorOf(scanner).curveRadiusMm,
                                        {-centerMm[0], -centerMm[1]});
    if (std::abs(glm::dot(origin.detectorCenterMm, origin.right)) > cellMm[0] / 4) return;
    throw InputError(
        "{:?} has an Offset of 0, which puts the axis on the corner of a detector with cells of {:.7g} × {:.7g} mm, as "
        "when an image is saved without its origin. Write its ElementSpacing and Offset, or save the views as .npy, "
        "which takes the scene's detector",
        stack.name, cellMm[0], cellMm[1]);
}

}  // namespace

void checkRecordedGeometry(const Scanner& scanner, const ViewSelection& views, ViewSource& source,
                           const fs::path& path) {
    checkDescriptions(scanner, views, source);
    checkFilesBeside(scanner, views, source.shape(), path);
    checkStoredAngles(scanner, views, source.shape());
    refuseUnplacedCells(scanner, views, source.shape());
}

}  // namespace phantomscope::app
