#include "app/lessons/measures.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/commands/measure.h"
#include "app/reconstruction/reconstructed_slice.h"
#include "app/scene/scanner_presets.h"
#include "app/shapes/matter.h"
#include "app/shapes/pick.h"
#include "app/shapes/ray_sum.h"
#include "gpu/beer_lambert.h"

namespace phantomscope::app {
namespace {

using Stop = const gpu::StopCheck&;
using Subject = MeasureKind::Subject;

/// Positions at which a circle or helix is examined.
constexpr int scanSamples = 36'000;

gpu::Vec3 pointOf(const Situation& at, const Measure& measure) {
    return vectorOf(measure.shape ? at.scene.phantom.shapes[*measure.shape].centerMm : measure.pointMm);
}

std::optional<Pair> shadowAt(const Situation& at, const Measure& measure, const ScanPosition& position) {
    return shadowOf(poseOf(at.scene.scanner, position), detectorOf(at.scene.scanner), pointOf(at, measure));
}

Pair shadowNow(const Situation& at, const Measure& measure) {
    if (const std::optional<Pair> shadow = shadowAt(at, measure, at.position)) return *shadow;
    throw InputError("the point is not in front of the source, so it casts no shadow");
}

/// The phantom as it stands in the view, and the measure's ray through it.
std::pair<Phantom, RaySum> rayOf(const Situation& at, const Measure& measure) {
    const gpu::Detector detector = detectorOf(at.scene.scanner);
    const Pair point = measure.atMm.value_or(centerOfCell(detector, at.cell[0], at.cell[1]));
    Phantom phantom = at.scene.phantom;
    phantom.shapes = shapesInView(std::move(phantom.shapes), at.scene.scanner.trajectory, at.position.view);
    RaySum sum = sumAlong(phantom, rayThrough(poseOf(at.scene.scanner, at.position), detector, point));
    return {std::move(phantom), std::move(sum)};
}

double lineIntegral(const Situation& at, const Measure& measure, Stop /*stop*/) {
    const auto [phantom, sum] = rayOf(at, measure);
    const std::shared_ptr<const XRayBeam> beam = beamOf(at.scene);
    return beam ? beam->law.lineIntegralOf(attenuationOf(*beam, pathsOf(phantom, sum))) : sum.total;
}

double transmission(const Situation& at, const Measure& measure, Stop stop) {
    return lawOf(at.scene).transmissionOf(lineIntegral(at, measure, stop));
}

double photons(const Situation& at, const Measure& measure, Stop stop) {
    return at.scene.exposure.photons * transmission(at, measure, stop);
}

double noise(const Situation& at, const Measure& measure, Stop stop) {
    if (at.scene.exposure.photons == 0) return 0;
    const double count = photons(at, measure, stop);
    const double electronicShare =
        at.scene.exposure.electronicNoise > 0 ? at.scene.exposure.electronicNoise / count : 0;
    double quantum = 1;
    if (const auto beam = beamOf(at.scene); beam && beam->isIntegrating) {
        const auto [phantom, sum] = rayOf(at, measure);
        quantum =
            beam->openVariance * meanKevOf(behind(beam->weights, pathsOf(phantom, sum))) / meanKevOf(beam->weights);
    }
    return std::sqrt(quantum / count + electronicShare * electronicShare) /
           lawOf(at.scene).slopeAt(lineIntegral(at, measure, stop));
}

double magnification(const Situation& at, const Measure& measure, Stop /*stop*/) {
    if (at.scene.scanner.beam == Beam::Parallel) return 1;
    const gpu::Pose pose = poseOf(at.scene.scanner, at.position);
    const gpu::Vec3 hitMm = placeOnDetector(pose, detectorOf(at.scene.scanner), shadowNow(at, measure));
    return glm::distance(hitMm, pose.sourceMm) / glm::distance(pointOf(at, measure), pose.sourceMm);
}

double shadowWidth(const Situation& at, const Measure& measure, Stop /*stop*/) {
    std::vector<double> across;
    for (const Polyline& piece : outlineOf(at.scene.phantom.shapes[*measure.shape],
                                           poseOf(at.scene.scanner, at.position), detectorOf(at.scene.scanner))) {
        for (const Pair& point : piece) across.push_back(point[0]);
    }
    if (across.empty()) throw InputError("the shape's shadow has no edge on the detector");
    return std::ranges::max(across) - std::ranges::min(across);
}

double shadowPlace(const Situation& at, const Measure& measure, Stop /*stop*/) {
    return shadowNow(at, measure)[0];
}

template <class Visit>
void forEachShadow(const Situation& at, const Measure& measure, Visit visit) {
    const Trajectory& trajectory = at.scene.scanner.trajectory;
    const int samples = trajectory.isList() ? trajectory.viewCount() : scanSamples;
    for (int sample = 0; sample < samples; ++sample) {
        const ScanPosition position = positionOfView(trajectory, 1.0 * sample * trajectory.viewCount() / samples);
        if (const std::optional<Pair> shadow = shadowAt(at, measure, position)) visit(position, *shadow);
    }
}

/// The shadow's greatest distance from the middle column, and the angle at which it first has it.
Pair widestSwing(const Situation& at, const Measure& measure) {
    Pair widest{0, positionOfView(at.scene.scanner.trajectory, 0).angleDeg};
    forEachShadow(at, measure, [&](const ScanPosition& position, const Pair& shadow) {
        if (std::abs(shadow[0]) > widest[0] * (1 + 1e-10)) widest = {std::abs(shadow[0]), position.angleDeg};
    });
    return widest;
}

double swing(const Situation& at, const Measure& measure, Stop /*stop*/) {
    return widestSwing(at, measure)[0];
}

double swingAngle(const Situation& at, const Measure& measure, Stop /*stop*/) {
    return widestSwing(at, measure)[1];
}

double seenArc(const Situation& at, const Measure& measure, Stop /*stop*/) {
    if (at.scene.scanner.trajectory.isList()) throw InputError("a list of views has no arc");
    const gpu::Detector detector = detectorOf(at.scene.scanner);
    int seen = 0;
    forEachShadow(at, measure, [&](const ScanPosition& /*position*/, const Pair& shadow) {
        if (std::abs(shadow[0]) <= detector.widthMm() / 2 && std::abs(shadow[1]) <= detector.heightMm() / 2) ++seen;
    });
    return std::abs(at.scene.scanner.trajectory.arcDeg) * seen / scanSamples;
}

double coneAngle(const Situation& at, const Measure& measure, Stop /*stop*/) {
    const gpu::Pose pose = poseOf(at.scene.scanner, at.position);
    const gpu::Vec3 ray =
        at.scene.scanner.beam == Beam::Parallel ? pose.direction : pointOf(at, measure) - pose.sourceMm;
    return glm::degrees(std::atan2(std::abs(ray.z), std::hypot(ray.x, ray.y)));
}

double fieldRadius(const Situation& at, const Measure& /*measure*/, Stop /*stop*/) {
    return figuresOf(at.scene.scanner).fieldRadiusMm;
}

double coverage(const Situation& at, const Measure& /*measure*/, Stop /*stop*/) {
    return figuresOf(at.scene.scanner).coverageMm;
}

double pitch(const Situation& at, const Measure& /*measure*/, Stop /*stop*/) {
    return pitchOf(at.scene.scanner);
}

double shortScan(const Situation& at, const Measure& measure, Stop stop) {
    if (at.scene.scanner.beam == Beam::Parallel) return 180;
    return 180 + 2 * glm::degrees(std::asin(fieldRadius(at, measure, stop) / at.scene.scanner.sourceToAxisMm));
}

double gantryAngle(const Situation& at, const Measure& /*measure*/, Stop /*stop*/) {
    return at.position.angleDeg;
}

double fieldValue(const Situation& at, const Measure& measure, Stop /*stop*/) {
    return measure.field->numberIn(at.scene);
}

/// As the window has them on a CPU.
MethodOptions optionsOf(const Situation& at) {
    MethodOptions how = at.how;
    how.mostVoxelsASide = reconstructedSliceSide;
    return how;
}

/// On the CPU, so that a class gets the same marks on any machine.
std::vector<float> reconstructed(const Situation& at, const std::shared_ptr<const gpu::Model>& model,
                                 const gpu::Volume& volume, Stop stop) {
    Reconstruction reconstruction(at.scene, selectViews(at.scene.scanner.trajectory, ":"), volume, optionsOf(at));
    const auto projector = gpu::makeCpuProjector(gpu::Precision::Single);
    reconstruction.run(*projector, model, {.stop = stop});
    std::vector<float> values(volume.voxels());
    reconstruction.read(0, values);
    return values;
}

double reconstructedDensity(const Situation& at, const Measure& measure, Stop stop) {
    return reconstructed(at, sharedModelOf(at.scene), gpu::cubicVolume({1, 1, 1}, 1, pointOf(at, measure)), stop)
        .front();
}

double reconstructionError(const Situation& at, const Measure& measure, Stop stop) {
    const auto model = sharedModelOf(at.scene);
    const SliceGrid grid = reconstructionGridOf(at.scene.scanner, *model, {2, pointOf(at, measure).z});
    return rmsDifference(reconstructed(at, model, volumeOf(grid), stop), sliceOf(*model, grid, stop));
}

double ctNumber(const Situation& at, const Measure& measure, Stop /*stop*/) {
    return huOf(densityAt(*sharedModelOf(at.scene), pointOf(at, measure)));
}

double attenuation(const Situation& at, const Measure& measure, Stop /*stop*/) {
    return attenuationOfWaterPerMm(at.scene) * densityAt(*sharedModelOf(at.scene), pointOf(at, measure));
}

double meanEnergy(const Situation& at, const Measure& measure, Stop /*stop*/) {
    const auto beam = beamOf(at.scene);
    if (!beam) throw InputError("the scene has no spectrum, so its photons have no energy");
    const auto [phantom, sum] = rayOf(at, measure);
    return meanKevOf(behind(beam->emitted, pathsOf(phantom, sum)));
}

/// Calls `take` with what the Measurements table uses on a CPU.
template <class Take>
auto measured(const Situation& at, Stop stop, Take take) {
    const Request request{.backend = {Backend::Cpu}, .interrupted = stop};
    FallbackProjector projector(request.backend);
    Measurer measurer(std::make_shared<const Scene>(at.scene), optionsOf(at));
    return take(measurer, Measurer::Sources{projector, at.position, request});
}

Reading readingOfRegion(const Situation& at, const Measure& measure, Stop stop) {
    return measured(at, stop, [&](Measurer& measurer, const Measurer::Sources& sources) {
        return measurer.read({*measure.measurement}, sources).front();
    });
}

double scaleOf(const Measure& measure) {
    return measure.unit() == "HU" ? huOf(1) - huOf(0) : 1;
}

double regionMean(const Situation& at, const Measure& measure, Stop stop) {
    const double mean = readingOfRegion(at, measure, stop).mean.value_or(NAN);
    return measure.unit() == "HU" ? huOf(mean) : mean;
}

double regionSigma(const Situation& at, const Measure& measure, Stop stop) {
    return scaleOf(measure) * readingOfRegion(at, measure, stop).deviation.value_or(NAN);
}

double regionError(const Situation& at, const Measure& measure, Stop stop) {
    const Reading reading = readingOfRegion(at, measure, stop);
    return scaleOf(measure) * (reading.mean.value_or(NAN) - reading.trueMean.value_or(NAN));
}

double mtfAtHalf(const Situation& at, const Measure& measure, Stop stop) {
    const MtfCurve curve = measured(at, stop, [&](Measurer& measurer, const Measurer::Sources& sources) {
        return measurer.mtf(measure.shape, sources).front();
    });
    return curve.frequencyAt(0.5).value_or(curve.points.back()[0]);
}

double detectorShift(const Situation& at, const Measure& /*measure*/, Stop /*stop*/) {
    const Scanner& scanner = at.scene.scanner;
    return scanner.trueMount ? scanner.detector.offsetMm[0] - scanner.trueMount->offsetMm[0] : 0;
}

constexpr std::array kinds{
    MeasureKind{"line-integral", "the line integral", "", Subject::Ray, lineIntegral},
    MeasureKind{"transmission", "the transmission", "", Subject::Ray, transmission},
    MeasureKind{"photons", "the mean count", "photons", Subject::Ray, photons},
    MeasureKind{"noise", "σ", "", Subject::Ray, noise},
    MeasureKind{"magnification", "the magnification", "", Subject::Point, magnification},
    MeasureKind{"shadow-width", "the shadow's width", "mm", Subject::Shape, shadowWidth},
    MeasureKind{"shadow-place", "the shadow's place", "mm", Subject::Point, shadowPlace},
    MeasureKind{"swing", "the swing", "mm", Subject::Point, swing},
    MeasureKind{"swing-angle", "the angle of the widest swing", "°", Subject::Point, swingAngle},
    MeasureKind{"seen-arc", "the arc in the beam", "°", Subject::Point, seenArc},
    MeasureKind{"cone-angle", "the cone angle", "°", Subject::Point, coneAngle},
    MeasureKind{"field-radius", "the field's radius", "mm", Subject::Nothing, fieldRadius},
    MeasureKind{"coverage", "the coverage", "mm", Subject::Nothing, coverage},
    MeasureKind{"pitch", "the pitch", "", Subject::Nothing, pitch},
    MeasureKind{"short-scan", "the short scan", "°", Subject::Nothing, shortScan},
    MeasureKind{"angle", "the gantry's angle", "°", Subject::Nothing, gantryAngle},
    MeasureKind{"field", "", "", Subject::Field, fieldValue},
    MeasureKind{"reconstructed-density", "the reconstructed density", "", Subject::Point, reconstructedDensity, true},
    MeasureKind{"reconstruction-error", "the rms error", "", Subject::Point, reconstructionError, true},
    MeasureKind{"ct-number", "the CT number", "HU", Subject::Point, ctNumber},
    MeasureKind{"attenuation", "μ", "/mm", Subject::Point, attenuation},
    MeasureKind{"mean-energy", "the mean energy", "keV", Subject::Ray, meanEnergy},
    MeasureKind{"region-mean", "the region's mean", "", Subject::Measurement, regionMean},
    MeasureKind{"region-sigma", "the region's σ", "", Subject::Measurement, regionSigma},
    MeasureKind{"region-error", "the region's error", "", Subject::Measurement, regionError},
    MeasureKind{"mtf-50", "the MTF's halfway point", "lp/mm", Subject::Shape, mtfAtHalf, true},
    MeasureKind{"offset-error", "the error of the offset", "mm", Subject::Nothing, detectorShift},
};

}  // namespace

std::span<const MeasureKind> measureKinds() {
    return kinds;
}

const MeasureKind& nothingMeasured() {
    static constexpr MeasureKind kind{"", "", "", Subject::Nothing,
                                      [](const Situation&, const Measure&, Stop) { return 0.0; }};
    return kind;
}

std::string_view Measure::unit() const {
    if (measurement && inHu && measurement->on.kind != PictureKind::Detector) return "HU";
    return field ? field->field->unit : kind->unit;
}

std::string_view Measure::typedUnit() const {
    const bool onDetector = measurement && measurement->on.kind == PictureKind::Detector;
    return onDetector || kind->valueIn == lineIntegral || kind->valueIn == noise ? "mm" : unit();
}

bool Measure::reconstructs() const {
    return kind->reconstructs || (measurement && measurement->on.kind == PictureKind::Reconstruction);
}

std::string Measure::label() const {
    return field ? fmt::format("“{}”", field->label()) : std::string(kind->label);
}

double Measure::valueIn(const Situation& situation, const gpu::StopCheck& stop) const {
    if (shape >= situation.scene.phantom.shapes.size() || (field && !field->isIn(situation.scene))) {
        throw InputError("the scene has lost the shape that this is about");
    }
    const double value = kind->valueIn(situation, *this, stop);
    if (!std::isfinite(value)) throw InputError("{} has no finite value in this scene", label());
    return value;
}

}  // namespace phantomscope::app
