#include "app/base/errors.h"
#include "app/scene/fields.h"
#include "app/scene/scene_model.h"
#include "app/scene/xray_beam.h"

#include <fmt/ranges.h>
#include <cmath>

namespace phantomscope::app {
namespace {

void checkList(const Field& field, std::span<const double> numbers, std::string_view subject) {
    const std::size_t entries = numbers.size() / field.components;
    if (entries > field.maxEntries) {
        throw InputError("{} has {} entries, and the limit is {}", subject, entries, field.maxEntries);
    }
    for (std::size_t entry = 0; entry < entries && field.faultOf != nullptr; ++entry) {
        const std::string_view fault = field.faultOf(numbers.subspan(entry * field.components, field.components));
        if (!fault.empty()) throw InputError("{}.{} cannot be used: {}", subject, entry, fault);
    }
}

}  // namespace

void checkNumber(const Field& field, double number, std::string_view subject) {
    const Range& range = field.range;
    if (field.kind == FieldKind::Whole && number != std::floor(number)) {
        throw InputError("{} must be a whole number, not {}", subject, number);
    }
    if (number <= range.most && (range.excludesLeast ? number > range.least : number >= range.least)) return;
    if (range.excludesLeast) throw InputError("{} must be above {}, not {}", subject, range.least, number);
    if (number < 0 && range.least == 0 && range.most > 1e300)
        throw InputError("{} must not be negative, but has {}", subject, number);
    const bool advise = number < 0 && !field.ifNegative.empty();
    throw InputError("{} must be from {} to {}{}{}, not {}{}{}", subject, range.least, range.most,
                     field.unit.empty() || field.unit == "°" ? "" : " ", field.unit, number, advise ? "; " : "",
                     advise ? field.ifNegative : "");
}

void checkValue(const Field& field, const FieldValue& value, std::string_view subject) {
    if (const auto* numbers = std::get_if<Numbers>(&value)) {
        for (const double number : *numbers) checkNumber(field, number, subject);
        if (field.kind == FieldKind::List) checkList(field, *numbers, subject);
    }
    if (const auto* sheets = std::get_if<Sheets>(&value)) {
        if (sheets->size() > field.maxEntries)
            throw InputError("{} has {} entries, and the limit is {}", subject, sheets->size(), field.maxEntries);
        for (std::size_t index = 0; index < sheets->size(); ++index) {
            checkNumber(fieldOf(&Sheet::thicknessMm), (*sheets)[index].thicknessMm,
                        fmt::format("{}.{}.thickness_mm", subject, index));
        }
    }
    if (field.kind == FieldKind::Choice && std::ranges::count(field.names, std::get<std::string>(value)) == 0) {
        throw InputError("{} is {:?}, but must be one of: {}", subject, std::get<std::string>(value).substr(0, 60),
                         fmt::join(field.names, ", "));
    }
}

void checkShapeCount(std::size_t count) {
    if (count > maxShapes) throw InputError("that would make {} shapes, and the limit is {}", count, maxShapes);
}

void checkMaterials(const Phantom& phantom) {
    located([] { return "phantom.materials"; }, [&] { checkMixtures(phantom.materials); });
    MaterialsInUse inUse(phantom.materials);
    for (std::size_t shape = 0; shape < phantom.shapes.size(); ++shape) {
        located([&] { return pathOf(Section::Shape, shape) + ".material"; },
                [&] { inUse.placeOf(phantom.shapes[shape].material); });
    }
}

void checkTogether(const Scene& scene) {
    if (scene.phantom.shapes.size() > maxShapes) {
        throw InputError("phantom.shapes has {} shapes, and the limit is {}", scene.phantom.shapes.size(), maxShapes);
    }
    const Detector& detector = scene.scanner.detector;
    if (std::int64_t{detector.columns} * detector.rows > maxDetectorCells) {
        throw InputError("the detector's {} columns and {} rows make more than the limit of {} cells", detector.columns,
                         detector.rows, maxDetectorCells);
    }
    const Trajectory& trajectory = scene.scanner.trajectory;
    if (!trajectory.anglesDeg.empty() && !trajectory.poses.empty()) {
        throw InputError("the trajectory has both angles_deg and poses; keep one");
    }
    for (std::size_t view = 0; view < trajectory.poses.size() && scene.scanner.beam == Beam::Parallel; ++view) {
        const ListedPose& pose = trajectory.poses[view];
        if (!(std::hypot(pose[0], pose[1], pose[2]) > 1e-100))
            throw InputError("the direction of pose {} has no length", view);
    }
    if (!trajectory.isList() && trajectory.views % trajectory.passes != 0) {
        throw InputError("the trajectory's views ({}) must be a multiple of its passes ({})", trajectory.views,
                         trajectory.passes);
    }
    checkMaterials(scene.phantom);
    beamOf(scene);
}

}  // namespace phantomscope::app
