// Finding the assignments of --set that could change nothing, or that would undo something in silence.
#include <algorithm>
#include <charconv>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/scene/json_text.h"
#include "app/io/scene/scene_overrides.h"
#include "app/scene/fields.h"

namespace phantomscope::app {
namespace {

/// A field that an assignment names, by its path or by a key inside its value.
struct NamedField {
    std::string path;
    bool isDirect = true;
    Json value;
};

bool isWithinPath(std::string_view path, std::string_view outer) {
    return path.starts_with(outer) && (path.size() == outer.size() || path[outer.size()] == '.');
}

std::string_view assignedPathOf(std::string_view assignment) {
    return assignment.substr(0, assignment.find('='));
}

void addNamedFields(std::vector<NamedField>& named, const std::string& path, const Json& value, bool isDirect) {
    if (!value.is_object()) return named.push_back({path, isDirect, value.is_array() ? Json() : value});
    for (const auto& item : value.items()) addNamedFields(named, path + "." + item.key(), item.value(), false);
}

/// A faulty assignment names nothing here. `withOverrides` says what is wrong with it.
std::vector<NamedField> fieldsNamedBy(std::string_view assignment) {
    const std::string path(assignedPathOf(assignment));
    if (path.size() == assignment.size() || !isUtf8(assignment)) return {};
    const std::string_view text = assignment.substr(path.size() + 1);
    std::vector<NamedField> named;
    try {
        const bool isJson = (text.starts_with('{') && !path.ends_with("name")) || text.starts_with('"');
        addNamedFields(named, path, isJson ? parseJson(text) : Json(text), true);
    } catch (const InputError&) {
        return {};
    }
    return named;
}

/// The shape that the path leads into, if it does.
std::optional<std::size_t> shapeOnPath(std::string_view path) {
    constexpr std::string_view start = "phantom.shapes.";
    std::size_t shape = 0;
    if (!path.starts_with(start) || std::from_chars(path.begin() + start.size(), path.end(), shape).ec != std::errc()) {
        return std::nullopt;
    }
    return shape;
}

std::string whyIdleInExposure(const Field& field, const Exposure& exposure) {
    if (&field == &fieldOf(&Exposure::seed) || &field == &fieldOf(&Exposure::electronicNoise))
        return "while there is no noise; set exposure.photons too";
    if (&field == &fieldOf(&Exposure::attenuationPerMm))
        return "with a spectrum, which sets the attenuation; leave it out";
    if (field.section == Section::Spectrum) {
        const std::string_view type = &field == &fieldOf(&Spectrum::table)       ? "table"
                                      : &field == &fieldOf(&Spectrum::energyKev) ? "monochromatic"
                                                                                 : "tube";
        return fmt::format("on this type of spectrum; set exposure.spectrum.type={} too", type);
    }
    return exposure.hasSpectrum() ? "on an absorber with no thickness; set exposure.absorber.thickness_mm too"
                                  : "without a spectrum; set exposure.spectrum.type too";
}

/// Why the field has no effect, and the way forward. Empty if it has one.
std::string whyIdle(const Field& field, const Scene& scene, std::size_t shape) {
    const Trajectory& trajectory = scene.scanner.trajectory;
    if (isOfShape(field.section) && !scene.phantom.shapes[shape].enabled && &field != &fieldOf(&Shape::enabled) &&
        &field != &fieldOf(&Shape::name)) {
        return fmt::format("on a shape that is switched off; set {}.enabled=true too", pathOf(Section::Shape, shape));
    }
    if (field.applies == nullptr || field.applies(scene, shape)) return {};
    if (field.section == Section::Shape) return "on a shape that is not a cone; leave it out";
    if (field.section == Section::Motion) return "on a shape that does not move; set its shift_mm or its swell too";
    if (pathOf(field.section, 0).starts_with("exposure")) return whyIdleInExposure(field, scene.exposure);
    const bool isOfSpot = &field == &fieldOf(&Scanner::focalSpotMm) || &field == &fieldOf(&Scanner::focalSamples);
    if (isOfSpot && scene.scanner.beam == Beam::Cone) return "on a point source; set scanner.focal_spot_mm too";
    if (!isOfSpot && !trajectory.poses.empty())
        return "beside a list of poses, which places every view; change the poses instead";
    if (field.section == Section::Scanner) return "on a parallel beam; leave it out";
    return "beside a list of angles; change the list instead";
}

void refuseIfIdle(const NamedField& named, const Scene& before, const Scene& after) {
    const std::optional<std::size_t> shape = shapeOnPath(named.path);
    if (shape && (*shape >= after.phantom.shapes.size() || !named.isDirect)) return;
    for (const Section section : allSections) {
        if (section == Section::Phantom || isOfShape(section) != shape.has_value()) continue;
        for (const Field& field : fieldsOf(section)) {
            const std::string path = fmt::format("{}.{}", pathOf(section, shape.value_or(0)), field.key);
            if (!isWithinPath(named.path, path)) continue;
            // An object that was copied from a scene holds every field, whether it applies or not.
            if (!named.isDirect &&
                (field.get(after, 0) == defaultOf(field) || field.get(after, 0) == field.get(before, 0))) {
                continue;
            }
            if (const std::string why = whyIdle(field, after, shape.value_or(0)); !why.empty()) {
                throw InputError("{}: {} has no effect {}", Option::Set, path, why);
            }
        }
    }
}

bool namesPath(const std::vector<NamedField>& named, std::string_view path) {
    return std::ranges::any_of(
        named, [&](const NamedField& one) { return isWithinPath(one.path, path) || isWithinPath(path, one.path); });
}

}  // namespace

std::optional<Beam> beamSetBy(std::span<const std::string> overrides) {
    std::optional<Beam> beam;
    for (const std::string& assignment : overrides) {
        for (const NamedField& named : fieldsNamedBy(assignment)) {
            if (named.path != "scanner.beam" || !named.value.is_string()) continue;
            beam = lowerCase(named.value.get<std::string>()) == "parallel" ? Beam::Parallel : Beam::Cone;
        }
    }
    return beam;
}

void refuseIdleOverrides(const Scene& before, const Scene& after, std::span<const std::string> overrides) {
    std::vector<NamedField> earlier;
    for (const std::string& assignment : overrides) {
        const std::vector<NamedField> named = fieldsNamedBy(assignment);
        const std::string_view whole = assignedPathOf(assignment);
        for (const NamedField& one : earlier) {
            if (!one.isDirect || one.path == "exposure.seed" || !isWithinPath(one.path, whole)) continue;
            if (namesPath(named, one.path)) continue;
            throw InputError("{}: {} has no effect, because {} is then replaced whole; put it after that", Option::Set,
                             excerpt(one.path), excerpt(whole));
        }
        for (const NamedField& one : named) refuseIfIdle(one, before, after);
        earlier.insert(earlier.end(), named.begin(), named.end());
    }
}

void refuseLossOfGeometry(const Scanner& ofScene, const Scene& withGeometry, const Scene& after,
                          std::span<const std::string> overrides) {
    std::vector<NamedField> named;
    for (const std::string& assignment : overrides)
        std::ranges::move(fieldsNamedBy(assignment), std::back_inserter(named));
    const Scene original{.scanner = ofScene};
    for (const Section section : {Section::Scanner, Section::Detector, Section::Trajectory}) {
        for (const Field& field : fieldsOf(section)) {
            const FieldValue given = field.get(withGeometry, 0);
            const std::string path = fmt::format("{}.{}", pathOf(section, 0), field.key);
            if (given == field.get(original, 0) || given == field.get(after, 0) || namesPath(named, path)) continue;
            throw InputError("{}: replacing a whole object would undo the {} that {} gives; set its fields one by one",
                             Option::Set, path, Option::Geometry);
        }
    }
}

}  // namespace phantomscope::app
