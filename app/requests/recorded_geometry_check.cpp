// Holds a reconstruction to the geometry that its stack records, and works out the flags that would match it.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/errors.h"
#include "app/formats/scene_json.h"
#include "app/requests/scene_input.h"
#include "app/requests/stack_input.h"
#include "app/stacks/recorded_geometry.h"
#include "app/stacks/series.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;
using Assignments = std::vector<std::string>;

constexpr std::string_view otherGeometry =
    "To use another geometry on purpose, write it as an .xml file with convert, and give that with --geometry";

void addAssignments(const Json& from, const Json& to, const std::string& path, Assignments& assignments) {
    if (from == to || path == "scanner.detector.subsamples") return;
    if (!to.is_object()) {
        assignments.push_back(fmt::format("{}={}", path, to.is_string() ? to.get<std::string>() : to.dump()));
        return;
    }
    for (const auto& [key, value] : to.items()) {
        addAssignments(from.value(key, Json()), value, fmt::format("{}.{}", path, key), assignments);
    }
}

/// The values of --set that turn one scanner into the other.
Assignments assignmentsBetween(const Scanner& from, const Scanner& to) {
    const auto jsonOfScanner = [](const Scanner& scanner) {
        return Json::parse(sceneToText({.scanner = scanner}))["scanner"];
    };
    Assignments assignments;
    addAssignments(jsonOfScanner(from), jsonOfScanner(to), "scanner", assignments);
    return assignments;
}

std::string flagsOf(const Assignments& assignments) {
    std::string flags;
    for (const std::string& assignment : assignments) {
        flags += fmt::format(" --set {0}{1}{0}", assignment.ends_with(']') ? "'" : "", assignment);
    }
    return flags;
}

/// The flags under which the scene has the recorded views, each after a space. It is empty if there are none.
std::string matchingFlags(const RecordedGeometry& recorded, const Scanner& scanner, const ViewSelection& views) {
    Scanner wanted = *recorded.scanner;
    wanted.detector.columns = scanner.detector.columns;
    wanted.detector.rows = scanner.detector.rows;
    if (!recorded.hasTrajectory || scanner.trajectory.isList()) wanted.trajectory = scanner.trajectory;
    std::vector<int> numbers;
    for (const double number : recorded.numbers) {
        if (number < 0 || number >= wanted.trajectory.viewCount() || number != std::floor(number)) return {};
        numbers.push_back(static_cast<int>(number));
    }
    const std::string range = rangeOf(numbers);
    if (range.empty() || numbers.size() != views.size()) return {};
    if (!differenceFrom(recorded.views, wanted, selectViews(wanted.trajectory, range)).empty()) return {};
    const bool sameViews = std::ranges::equal(numbers, views, {}, {}, &SelectedView::number) &&
                           wanted.trajectory.viewCount() == scanner.trajectory.viewCount();
    return flagsOf(assignmentsBetween(scanner, wanted)) + (sameViews ? "" : " --views " + range);
}

/// A geometry file leaves some of the scanner to the scene: RTK's has no cell size, and a list of angles has no
/// distances. This is the recorded scanner with just what the user has chosen put in its place.
std::optional<Scanner> chosenScanner(const RecordedGeometry& recorded, const Scanner& scanner, const Request& request) {
    // A pipe cannot be read again.
    if (std::error_code error; !fs::is_regular_file(*request.geometry, error)) return std::nullopt;
    Scanner base = *recorded.scanner;
    base.detector.columns = scanner.detector.columns;
    base.detector.rows = scanner.detector.rows;
    if (!recorded.hasTrajectory) base.trajectory = scanner.trajectory;
    Request chosen{.sceneText = sceneToText({.scanner = base}),
                   .geometry = request.geometry,
                   .angleUnit = request.angleUnit,
                   .note = [](std::string_view /*note*/) {}};
    std::ranges::copy_if(request.overrides, std::back_inserter(chosen.overrides),
                         [](const std::string& assignment) { return assignment.starts_with("scanner"); });
    try {
        return sceneOf(chosen).scanner;
    } catch (const InputError&) {
        return std::nullopt;  // The choice does not even go with the recorded scanner, so it replaces all of it.
    }
}

void refuseWhatWasNotChosen(const RecordedGeometry& recorded, const Scanner& scanner, const ViewSelection& views,
                            const std::string& name, const Request& request) {
    const std::optional<Scanner> chosen = chosenScanner(recorded, scanner, request);
    if (!chosen || chosen->trajectory.viewCount() != scanner.trajectory.viewCount()) return;
    std::vector<RecordedView> expected;
    for (const SelectedView& view : views) {
        expected.push_back({static_cast<int>(expected.size()), detectorOf(*chosen),
                            poseOf(*chosen, positionOfView(chosen->trajectory, view.number))});
    }
    const std::string difference = differenceFrom(expected, scanner, views);
    if (difference.empty()) return;
    Scanner wanted = *chosen;
    if (!wanted.trajectory.poses.empty()) wanted.trajectory = scanner.trajectory;
    throw InputError(
        "{:?} records another geometry than the scene's, in what --geometry leaves open: {}. Use{}, or set the values "
        "that you want in the same way",
        name, difference, flagsOf(assignmentsBetween(scanner, wanted)));
}

void checkDescriptions(const Scanner& scanner, const ViewSelection& views, ViewSource& source, const Request& request) {
    const RecordedGeometry recorded = geometryInDescriptions(source);
    const std::string difference = differenceFrom(recorded.views, scanner, views);
    if (difference.empty()) return;
    const std::string& name = source.shape().name;
    if (request.geometry) {
        refuseWhatWasNotChosen(recorded, scanner, views, name, request);
        request.note(fmt::format("--geometry is used in place of what {:?} records: {}", name, difference));
        return;
    }
    const std::string flags = matchingFlags(recorded, scanner, views);
    throw InputError("{:?} records another geometry than the scene's: {}. Use{}. {}", name, difference,
                     flags.empty() ? " the scene, --geometry and --views that it was projected with" : flags,
                     otherGeometry);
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

void checkFilesBeside(const Scanner& scanner, const ViewSelection& views, const StackShape& shape,
                      const GivenStack& stack, const Request& request) {
    const auto files = geometryFilesBeside(stack.path, shape);
    for (const auto& file : files) request.filesRead.push_back(file.second);
    for (const auto& [place, file] : files) {
        std::string difference;
        try {
            difference = differenceFromFile(file, place, shape, scanner, views);
        } catch (const InputError& error) {
            if (request.geometry) return;
            throw InputError("the geometry beside {:?} cannot be read: {}. Mend it, move it away, or give --geometry",
                             shape.name, error.what());
        }
        if (difference.empty()) continue;
        if (request.geometry) {
            request.note(fmt::format("the geometry that you gave is used in place of what {:?} records: {}",
                                     file.string(), difference));
            return;
        }
        const std::string advice =
            shape.numbers.empty()
                ? fmt::format("--geometry {:?}{}", file.string(),
                              request.views == ":" ? "" : ", without --views if it has just the stack's views")
                : "the scene and --views that it was projected with";
        throw InputError("{:?}, beside the stack, records another geometry than the scene's: {}. Use {}. {}",
                         file.string(), difference, advice, otherGeometry);
    }
}

}  // namespace

void requireRecordedGeometry(const Scene& scene, const ViewSelection& views, ViewSource& source,
                             const GivenStack& stack, const Request& request) {
    checkDescriptions(scene.scanner, views, source, request);
    checkFilesBeside(scene.scanner, views, source.shape(), stack, request);
}

}  // namespace phantomscope::app
