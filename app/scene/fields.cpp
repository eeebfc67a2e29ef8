#include "app/scene/fields.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <locale>
#include <map>
#include <type_traits>

#include "app/scene/shape_types.h"
#include "gpu/geometry.h"

namespace phantomscope::app {
namespace {

constexpr Range positiveLength{1e-6, 1e7};
constexpr Range anySign{-1e7, 1e7};
constexpr Range notNegative{0, 1e7};

template <class Owner, class AnyScene>
auto& ownerIn(AnyScene& scene, std::size_t shape) {
    if constexpr (std::is_same_v<Owner, Phantom>) return scene.phantom;
    if constexpr (std::is_same_v<Owner, Shape>) return scene.phantom.shapes.at(shape);
    if constexpr (std::is_same_v<Owner, Scanner>) return scene.scanner;
    if constexpr (std::is_same_v<Owner, Detector>) return scene.scanner.detector;
    if constexpr (std::is_same_v<Owner, Trajectory>) return scene.scanner.trajectory;
    if constexpr (std::is_same_v<Owner, Exposure>) return scene.exposure;
    if constexpr (std::is_same_v<Owner, Motion>) return scene.phantom.shapes.at(shape).motion;
    if constexpr (std::is_same_v<Owner, Spectrum>) return scene.exposure.spectrum;
    if constexpr (std::is_same_v<Owner, Sheet>) return scene.exposure.absorber;
}

template <class T>
constexpr bool isList = false;
template <class Entry>
constexpr bool isList<std::vector<Entry>> = !std::is_same_v<Entry, Sheet>;

/// Whether a FieldValue holds this type as it is.
template <class T>
constexpr bool isOwnValue = std::is_same_v<T, bool> || std::is_same_v<T, std::string> || std::is_same_v<T, Sheets>;

template <class Entry>
constexpr std::size_t numbersIn = std::tuple_size_v<Entry>;
template <>
constexpr std::size_t numbersIn<double> = 1;

template <class T>
FieldValue toValue(const T& member, const std::vector<std::string_view>& names) {
    if constexpr (isOwnValue<T>) {
        return member;
    } else if constexpr (std::is_enum_v<T>) {
        return std::string(names.at(static_cast<std::size_t>(member)));
    } else if constexpr (std::is_arithmetic_v<T>) {
        return Numbers{static_cast<double>(member)};
    } else if constexpr (isList<T>) {
        Numbers numbers(member.size() * numbersIn<typename T::value_type>);
        std::ranges::copy(std::as_bytes(std::span(member)), std::as_writable_bytes(std::span(numbers)).begin());
        return numbers;
    } else {
        return Numbers(member.begin(), member.end());
    }
}

template <class T>
double numberOf(const T& member, std::size_t component) {
    if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(member);
    if constexpr (std::is_same_v<T, Pair> || std::is_same_v<T, Triple>) return member.at(component);
    return std::numeric_limits<double>::quiet_NaN();
}

template <class T>
void assign(T& member, const FieldValue& value, const std::vector<std::string_view>& names) {
    if constexpr (isOwnValue<T>) {
        member = std::get<T>(value);
    } else if constexpr (std::is_enum_v<T>) {
        member = static_cast<T>(std::ranges::find(names, std::get<std::string>(value)) - names.begin());
    } else if constexpr (std::is_arithmetic_v<T>) {
        member = static_cast<T>(std::get<Numbers>(value).front());
    } else if constexpr (isList<T>) {
        const auto bytes = std::as_bytes(std::span(std::get<Numbers>(value)));
        member.resize(bytes.size() / sizeof(typename T::value_type));
        std::ranges::copy(bytes, std::as_writable_bytes(std::span(member)).begin());
    } else {
        std::ranges::copy(std::get<Numbers>(value), member.begin());
    }
}

template <class T>
constexpr FieldKind kindOf = std::is_same_v<T, bool>          ? FieldKind::Flag
                             : std::is_same_v<T, std::string> ? FieldKind::Text
                             : std::is_same_v<T, Sheets>      ? FieldKind::SheetList
                             : isList<T>                      ? FieldKind::List
                             : std::is_enum_v<T>              ? FieldKind::Choice
                             : std::is_integral_v<T>          ? FieldKind::Whole
                                                              : FieldKind::Real;

/// Completes a declaration with what follows from the member's type.
template <class Owner, class T>
Field declare(T Owner::*member, Field field) {
    field.tag = tagOf(member);
    field.kind = kindOf<T>;
    if (field.kind == FieldKind::Real && !field.names.empty()) field.components = field.names.size();
    if constexpr (isList<T>) field.components = numbersIn<typename T::value_type>;
    field.get = [member, names = field.names](const Scene& scene, std::size_t shape) {
        return toValue(ownerIn<Owner>(scene, shape).*member, names);
    };
    field.number = [member](const Scene& scene, std::size_t shape, std::size_t component) {
        return numberOf(ownerIn<Owner>(scene, shape).*member, component);
    };
    field.set = [member, names = field.names](Scene& scene, std::size_t shape, const FieldValue& value) {
        assign(ownerIn<Owner>(scene, shape).*member, value, names);
    };
    return field;
}

bool isTapered(const Scene& scene, std::size_t shape) {
    return traitsOf(scene.phantom.shapes.at(shape).type).tapers;
}

std::vector<std::string_view> keysOfShapeTypes() {
    std::vector<std::string_view> keys(shapeTypes.size());
    for (const ShapeType type : shapeTypes) keys.at(static_cast<std::size_t>(type)) = traitsOf(type).key;
    return keys;
}

bool withoutPoses(const Scene& scene, std::size_t /*shape*/) {
    return scene.scanner.trajectory.poses.empty();
}

bool withoutAngles(const Scene& scene, std::size_t /*shape*/) {
    return scene.scanner.trajectory.anglesDeg.empty();
}

bool withoutLists(const Scene& scene, std::size_t /*shape*/) {
    return !scene.scanner.trajectory.isList();
}

bool withSourceOnGantry(const Scene& scene, std::size_t shape) {
    return scene.scanner.beam == Beam::Cone && withoutPoses(scene, shape);
}

bool withNoise(const Scene& scene, std::size_t /*shape*/) {
    return scene.exposure.photons > 0;
}

bool withRandomCells(const Scene& scene, std::size_t /*shape*/) {
    return scene.exposure.isRandom();
}

bool withSource(const Scene& scene, std::size_t /*shape*/) {
    return scene.scanner.beam == Beam::Cone;
}

bool withFocalSpot(const Scene& scene, std::size_t shape) {
    return withSource(scene, shape) && scene.scanner.focalSpotMm != Pair{};
}

bool isMoving(const Scene& scene, std::size_t shape) {
    return scene.phantom.shapes.at(shape).motion.moves();
}

bool withSpectrum(const Scene& scene, std::size_t /*shape*/) {
    return scene.exposure.hasSpectrum();
}

template <SpectrumType type>
bool withSpectrumOf(const Scene& scene, std::size_t /*shape*/) {
    return scene.exposure.spectrum.type == type;
}

bool withAbsorber(const Scene& scene, std::size_t shape) {
    return withSpectrum(scene, shape) && scene.exposure.absorber.thicknessMm > 0;
}

std::string_view faultOfBin(std::span<const double> bin) {
    return bin[1] == 0 || (bin[0] >= leastKev && bin[0] <= mostKev) ? "" : "its energy must be from 1 to 800 keV";
}

gpu::Vec3 vectorAt(std::span<const double> numbers, std::size_t first) {
    return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

bool hasDirection(const gpu::Vec3& vector) {
    return glm::length(vector) > 1e-100;
}

std::string_view faultOfPlane(std::span<const double> plane) {
    return hasDirection(vectorAt(plane, 0)) ? "" : "its normal has no length";
}

std::string_view faultOfPose(std::span<const double> pose) {
    const gpu::Vec3 right = vectorAt(pose, 6);
    const gpu::Vec3 up = vectorAt(pose, 9);
    if (!hasDirection(right) || !hasDirection(up)) return "right or up has no length";
    // Loose enough for vectors that were written with four decimals.
    return std::abs(glm::dot(glm::normalize(right), glm::normalize(up))) < 3e-4 ? ""
                                                                                : "right and up are not perpendicular";
}

constexpr std::string_view negativeDistance = "to turn the other way, use a negative arc_deg";

// clang-format off
std::map<Section, std::vector<Field>> declareFields() {
    std::map<Section, std::vector<Field>> sections;
    sections[Section::Phantom] = {
        declare(&Phantom::name, {.key = "name", .label = "Name", .help = "What the phantom is called"}),
        declare(&Phantom::overlap, {.key = "overlap", .label = "Overlap",
            .help = "Where shapes overlap, their densities add, or the last in the list replaces the others", .names = {"add", "replace"}}),
    };
    sections[Section::Shape] = {
        declare(&Shape::name, {.key = "name", .label = "Name", .help = "What the shape is called"}),
        declare(&Shape::type, {.key = "type", .label = "Type", .help = "The kind of solid",
            .names = keysOfShapeTypes()}),
        declare(&Shape::enabled, {.key = "enabled", .label = "Switched on",
            .help = "A shape that is switched off stays in the scene, and casts no shadow"}),
        declare(&Shape::material, {.key = "material", .label = "Material",
            .help = "What the shape is made of. It matters once the beam has a spectrum", .namesMaterial = true,
            .savedAtDefault = false}),
        declare(&Shape::density, {.key = "density", .label = "Density",
            .help = "In g/cm³, so water is 1, or a CT number such as 350 HU. Where densities add, a negative one carves out",
            .range = anySign, .step = 0.01, .required = true}),
        declare(&Shape::centerMm, {.key = "center_mm", .label = "Centre", .unit = "mm",
            .help = "Where the shape's centre lies. The scanner turns about z",
            .range = anySign, .step = 0.5, .names = {"x", "y", "z"}}),
        declare(&Shape::halfAxesMm, {.key = "half_axes_mm", .label = "Half axes", .unit = "mm",
            .help = "Half the shape's size along each of its own axes",
            .range = positiveLength, .step = 0.5, .names = {"a", "b", "c"}, .required = true}),
        declare(&Shape::rotationDeg, {.key = "rotation_deg", .label = "Rotation", .unit = "°",
            .help = "Right-handed turns about x, y and z, which make the matrix Rx·Ry·Rz",
            .range = anySign, .names = {"x", "y", "z"}}),
        declare(&Shape::topScale, {.key = "top_scale", .label = "Top scale",
            .help = "A cone's radius at its top, as a share of that at its base. 0 is a point", .range = {0, 1},
            .step = 0.01, .applies = isTapered}),
        declare(&Shape::clipPlanes, {.key = "clip_planes", .label = "Clip planes",
            .help = "Each keeps what lies within its offset along its normal. They are in the shape's own axes, "
                    "and move with it",
            .range = anySign, .names = {"normal", "offset_mm"}, .maxEntries = 16, .faultOf = faultOfPlane}),
    };
    sections[Section::Motion] = {
        declare(&Motion::shiftMm, {.key = "shift_mm", .label = "Swing", .unit = "mm",
            .help = "How far the centre swings to either side during the scan", .range = anySign, .step = 0.5,
            .names = {"x", "y", "z"}, .savedAtDefault = false}),
        declare(&Motion::swell, {.key = "swell", .label = "Swell",
            .help = "The share by which each half axis grows and shrinks during the scan", .range = {-0.999, 0.999},
            .step = 0.01, .names = {"a", "b", "c"}, .savedAtDefault = false}),
        declare(&Motion::cycles, {.key = "cycles", .label = "Cycles", .help = "Swings to and fro in the whole scan",
            .range = notNegative, .step = 0.25, .savedAtDefault = false, .applies = isMoving}),
        declare(&Motion::phaseDeg, {.key = "phase_deg", .label = "Phase", .unit = "°",
            .help = "Where the swing stands at view 0. At 0° it is at rest, and at 90° at its furthest",
            .range = anySign, .step = 5, .savedAtDefault = false, .applies = isMoving}),
    };
    sections[Section::Scanner] = {
        declare(&Scanner::beam, {.key = "beam", .label = "Beam", .help = "How the rays spread",
            .names = {"cone", "parallel"}}),
        declare(&Scanner::sourceToAxisMm, {.key = "source_to_axis_mm", .label = "Source to axis", .unit = "mm",
            .help = "From the source to the rotation axis", .range = positiveLength, .step = 5,
            .applies = withSourceOnGantry, .ifNegative = negativeDistance}),
        declare(&Scanner::axisToDetectorMm, {.key = "axis_to_detector_mm", .label = "Axis to detector", .unit = "mm",
            .help = "From the rotation axis to the detector. At 0 the detector passes through the axis",
            .range = notNegative, .step = 5, .applies = withoutPoses, .ifNegative = negativeDistance}),
        declare(&Scanner::focalSpotMm, {.key = "focal_spot_mm", .label = "Focal spot", .unit = "mm",
            .help = "The width and height of the source, which blurs every edge. 0 is a point", .range = notNegative,
            .step = 0.05, .names = {"w", "h"}, .savedAtDefault = false, .applies = withSource}),
        declare(&Scanner::focalSamples, {.key = "focal_samples", .label = "Spot points a side",
            .help = "Every ray is traced from m × m points of the focal spot", .range = {1, 16},
            .savedAtDefault = false, .applies = withFocalSpot}),
    };
    sections[Section::Detector] = {
        declare(&Detector::columns, {.key = "columns", .label = "Columns", .help = "Cells across the detector",
            .range = {1, maxDetectorSide}}),
        declare(&Detector::rows, {.key = "rows", .label = "Rows",
            .help = "Cells down the detector. One row makes a fan beam", .range = {1, maxDetectorSide}}),
        declare(&Detector::cellMm, {.key = "cell_mm", .label = "Cell size", .unit = "mm",
            .help = "The width and height of one cell", .range = positiveLength, .step = 0.002, .names = {"w", "h"}}),
        declare(&Detector::subsamples, {.key = "subsamples", .label = "Sub-rays a side",
            .help = "A cell's value is the mean of n × n rays", .range = {1, gpu::maxSubsamples}}),
        declare(&Detector::offsetMm, {.key = "offset_mm", .label = "Offset", .unit = "mm",
            .help = "Moves the detector sideways and upward", .range = anySign, .names = {"u", "v"},
            .applies = withoutPoses}),
        declare(&Detector::rotationDeg, {.key = "rotation_deg", .label = "Tilt", .unit = "°",
            .help = "Turns the detector about its own axes", .range = anySign, .names = {"u", "v", "n"},
            .applies = withoutPoses}),
        declare(&Detector::curveRadiusMm, {.key = "curve_radius_mm", .label = "Curve radius", .unit = "mm",
            .help = "0 is a flat detector", .range = notNegative, .step = 10}),
    };
    sections[Section::Trajectory] = {
        declare(&Trajectory::views, {.key = "views", .label = "Views", .help = "Projections in the whole scan",
            .range = {1, maxViews},
            .stepIn = [](const Scene& scene) -> double { return scene.scanner.trajectory.passes; },
            .applies = withoutLists}),
        declare(&Trajectory::startDeg, {.key = "start_deg", .label = "Start angle", .unit = "°",
            .help = "The angle of view 0. At 0° the source is on +x, and at 90° on +y", .range = anySign,
            .applies = withoutLists}),
        declare(&Trajectory::arcDeg, {.key = "arc_deg", .label = "Arc", .unit = "°",
            .help = "How far the gantry turns in the whole scan. A negative arc turns the other way",
            .range = anySign, .applies = withoutLists}),
        declare(&Trajectory::pitchMm, {.key = "pitch_mm", .label = "Feed per turn", .unit = "mm",
            .help = "The table's feed: how far the source rises in 360°. 0 is a circle", .range = anySign,
            .applies = withoutPoses}),
        declare(&Trajectory::startZMm, {.key = "start_z_mm", .label = "Start height", .unit = "mm",
            .help = "The z of the source and the detector at view 0", .range = anySign, .applies = withoutPoses}),
        declare(&Trajectory::passes, {.key = "passes", .label = "Passes",
            .help = "How many times the table travels from its start while the gantry keeps turning",
            .range = {1, maxViews}, .applies = withoutLists}),
        declare(&Trajectory::anglesDeg, {.key = "angles_deg", .label = "List of angles", .unit = "°",
            .help = "Each view's angle in degrees, in any order", .range = anySign, .applies = withoutPoses,
            .maxEntries = maxViews}),
        declare(&Trajectory::poses, {.key = "poses", .label = "List of poses",
            .help = "Twelve numbers for each view: the source in mm (for a parallel beam, the direction), the "
                    "detector's centre in mm, its rightward vector and its upward vector",
            .range = anySign, .names = {"source_mm", "detector_center_mm", "right", "up"}, .applies = withoutAngles,
            .maxEntries = maxViews, .faultOf = faultOfPose}),
    };
    sections[Section::Exposure] = {
        declare(&Exposure::attenuationPerMm, {.key = "attenuation_per_mm", .label = "Attenuation", .unit = "/mm",
            .help = "Of a density of 1. Transmission is exp(−attenuation × line integral)",
            .range = {0, std::numeric_limits<double>::max(), true}, .step = 0.0005,
            .applies = withSpectrumOf<SpectrumType::None>}),
        declare(&Exposure::response, {.key = "response", .label = "Response",
            .help = "An integrating cell sums its photons' energies, and a counting cell counts them",
            .names = {"integrating", "counting"}, .savedAtDefault = false, .applies = withSpectrum}),
        declare(&Exposure::energyWindowKev, {.key = "energy_window_kev", .label = "Energy window", .unit = "keV",
            .help = "The detector ignores photons outside these energies", .range = {0, mostKev},
            .names = {"from", "to"}, .savedAtDefault = false, .applies = withSpectrum}),
        declare(&Exposure::waterCorrection, {.key = "water_correction", .label = "Water correction",
            .help = "Reports the thickness of water that transmits as much, which removes the cupping of water",
            .savedAtDefault = false, .applies = withSpectrum}),
        declare(&Exposure::photons, {.key = "photons", .label = "Photons",
            .help = "Photons that a cell detects in the open beam. 0 is free of noise", .range = {0, 1e12}, .step = 1000}),
        declare(&Exposure::electronicNoise, {.key = "electronic_noise", .label = "Electronic noise",
            .help = "The standard deviation of what the electronics add to each reading, in photons",
            .range = {0, 1e12}, .savedAtDefault = false, .applies = withNoise}),
        declare(&Exposure::gainSpread, {.key = "gain_spread", .label = "Gain spread",
            .help = "The standard deviation of the cells' gains, which are 1 on average. It makes rings",
            .range = {0, 1}, .step = 0.001, .savedAtDefault = false}),
        declare(&Exposure::deadCells, {.key = "dead_cells", .label = "Dead cells",
            .help = "The share of the cells that read nothing in any view", .range = {0, 1}, .step = 0.0001,
            .savedAtDefault = false}),
        declare(&Exposure::seed, {.key = "seed", .label = "Seed", .help = "Picks the noise, the gains and the dead cells",
            .range = {0, 0x1p53 - 1}, .applies = withRandomCells}),
    };
    sections[Section::Spectrum] = {
        declare(&Spectrum::type, {.key = "type", .label = "Spectrum",
            .help = "With none, every shape attenuates in proportion to its density, whatever its material",
            .names = {"none", "monochromatic", "tube", "table"}, .savedAtDefault = false}),
        declare(&Spectrum::tubeKv, {.key = "tube_kv", .label = "Tube voltage", .unit = "kV",
            .help = "The voltage of a tube with a tungsten anode", .range = {20, 160}, .savedAtDefault = false,
            .applies = withSpectrumOf<SpectrumType::Tube>}),
        declare(&Spectrum::anodeDeg, {.key = "anode_deg", .label = "Anode angle", .unit = "°",
            .help = "A smaller angle gives a harder beam", .range = {1, 89}, .step = 0.5, .savedAtDefault = false,
            .applies = withSpectrumOf<SpectrumType::Tube>}),
        declare(&Spectrum::filters, {.key = "filters", .label = "Filters",
            .help = "Sheets between the tube and the phantom, which take out soft rays", .savedAtDefault = false,
            .applies = withSpectrumOf<SpectrumType::Tube>, .maxEntries = maxFilters}),
        declare(&Spectrum::energyKev, {.key = "energy_kev", .label = "Energy", .unit = "keV",
            .help = "The energy of every photon", .range = {leastKev, mostKev}, .savedAtDefault = false,
            .applies = withSpectrumOf<SpectrumType::Monochromatic>}),
        declare(&Spectrum::table, {.key = "table", .label = "Table",
            .help = "Energies in keV, each with its photons on any scale",
            .range = {0, std::numeric_limits<double>::max()}, .savedAtDefault = false,
            .applies = withSpectrumOf<SpectrumType::Table>, .maxEntries = maxSpectrumRows, .faultOf = faultOfBin}),
    };
    sections[Section::Absorber] = {
        declare(&Sheet::thicknessMm, {.key = "thickness_mm", .label = "Absorber", .unit = "mm",
            .help = "The thickness of the detector's layer that absorbs the photons. 0 absorbs them all",
            .range = {0, 1000}, .step = 0.05, .savedAtDefault = false, .applies = withSpectrum}),
        declare(&Sheet::material, {.key = "material", .label = "Made of",
            .help = "The material of that layer, at its usual density", .namesMaterial = true,
            .savedAtDefault = false, .applies = withAbsorber}),
    };
    for (auto& [section, fields] : sections) {
        for (Field& field : fields) field.section = section;
    }
    return sections;
}
// clang-format on

}  // namespace

std::span<const Field> fieldsOf(Section section) {
    static const auto sections = declareFields();
    return sections.at(section);
}

FieldValue defaultOf(const Field& field) {
    static const Scene defaults{.phantom = {.shapes = {Shape{}}}};
    return field.get(defaults, 0);
}

const Field& fieldWithTag(const void* tag) {
    for (const Section section : allSections) {
        const auto fields = fieldsOf(section);
        if (const auto found = std::ranges::find(fields, tag, &Field::tag); found != fields.end()) return *found;
    }
    throw std::logic_error("this member of the scene has no field");
}

std::string pathOf(Section section, std::size_t shape) {
    switch (section) {
        case Section::Phantom:
            return "phantom";
        case Section::Shape:
            return fmt::format("phantom.shapes.{}", shape);
        case Section::Scanner:
            return "scanner";
        case Section::Detector:
            return "scanner.detector";
        case Section::Trajectory:
            return "scanner.trajectory";
        case Section::Exposure:
            return "exposure";
        case Section::Motion:
            return fmt::format("phantom.shapes.{}.motion", shape);
        case Section::Spectrum:
            return "exposure.spectrum";
        case Section::Absorber:
            return "exposure.absorber";
    }
    return {};
}

}  // namespace phantomscope::app
