#include "app/compare/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/base/errors.h"
#include "app/compare/cause_values.h"
#include "app/compare/correction.h"
#include "app/compare/equivalents.h"
#include "app/compare/fitted_scanner.h"
#include "app/compare/judge.h"
#include "app/compare/survey.h"
#include "app/compare/view_fit.h"
#include "app/io/images/stack_fit.h"

namespace phantomscope::app {
namespace {

using namespace diagnosis;

constexpr double calibratedSide = 200;
constexpr std::size_t calibratedBins = 1'200'000;
constexpr std::size_t mostCalibratedCells = 30'000'000;
/// A value is undetermined if its standard deviation would move the picture by this many bins.
constexpr double vagueUnits = 4;
/// Or if the part of its slope that no other value imitates has less than this share of the steepest one's power, which
/// is within the slopes' own error.
constexpr double leastDistinctShare = 2e-6;

/// The numbers of the scene that a calibration may set.
std::vector<FittedValue> fieldsOf(const Scanner& scanner) {
    const Detector& detector = scanner.detector;
    const Trajectory& trajectory = scanner.trajectory;
    const bool isList = trajectory.isList();
    return {{"scanner.source_to_axis_mm", 0, scanner.sourceToAxisMm},
            {"scanner.axis_to_detector_mm", 0, scanner.axisToDetectorMm},
            {"scanner.detector.cell_mm.0", 0, detector.cellMm[0]},
            {"scanner.detector.offset_mm.0", 0, detector.offsetMm[0]},
            {"scanner.detector.offset_mm.1", 0, detector.offsetMm[1]},
            {"scanner.detector.rotation_deg.0", 0, detector.rotationDeg[0]},
            {"scanner.detector.rotation_deg.1", 0, detector.rotationDeg[1]},
            {"scanner.detector.rotation_deg.2", 0, detector.rotationDeg[2]},
            {"scanner.detector.curve_radius_mm", 0, detector.curveRadiusMm},
            {isList ? "scanner.trajectory.angles_deg.0" : "scanner.trajectory.start_deg", 0,
             positionOfView(trajectory, 0).angleDeg},
            {"scanner.trajectory.arc_deg", 0, isList ? 0 : trajectory.arcDeg},
            {"scanner.trajectory.pitch_mm", 0, trajectory.pitchMm},
            {"scanner.trajectory.start_z_mm", 0, trajectory.startZMm}};
}

/// The place in `fieldsOf` of the field that a parameter chiefly sets.
std::optional<std::size_t> fieldOf(Parameter parameter) {
    using enum Parameter;
    constexpr std::array owners{
        LogSourceToAxis, LogSourceToDetector, LogSize,  ShiftColumns, ShiftRows,    TiltDeg,   SlantDeg,
        RollDeg,         LogRadius,           StartDeg, ExtraArc,     ExtraPitchMm, PhantomZMm};
    const std::size_t place = std::ranges::find(owners, parameter) - owners.begin();
    return place < owners.size() ? std::optional(place) : std::nullopt;
}

/// A MetaImage's offset is added to the scene's whenever the stack is read, so a fitted scene must not hold it too.
Scene withoutStatedOffset(Scene scene, const StackShape& stack) {
    if (!stack.stated) return scene;
    StackShape opposite = stack;
    opposite.stated = {scene.scanner.detector.cellMm, {-stack.stated->centerMm[0], -stack.stated->centerMm[1]}};
    return withDetectorOf(opposite, std::move(scene));
}

/// The mistakes that were found, told in a way that a scene can hold. Throws InputError if there is none.
Mistakes mistakesOfScanner(const MistakenScan& scan, const Comparison& found) {
    const bool isFlat = scan.gridOf(found.mistakes).curveRadiusMm == 0;
    const auto fits = [isFlat](CauseId id) { return fitsInScene(id, isFlat); };
    if (std::ranges::all_of(found.mistakes.ids(), fits)) return found.mistakes;
    for (const Mistakes& same : sameRays(scan, found.mistakes)) {
        if (std::ranges::all_of(same.ids(), fits)) return same;
    }
    std::vector<Diagnostic> others;
    for (const Cause& cause : found.causes) {
        if (!fits(cause.id)) others.push_back(diagnostic("{}: {}", nameOf(cause.id), cause.message));
    }
    throw InputError("no scanner gives this stack until the following is mended.\n{}", joined(others, "\n"));
}

/// Their mistakes, with every number that a scene of this kind has free, and none twice over.
Mistakes withScannerFree(const MistakenScan& scan, Mistakes mistakes) {
    using enum CauseId;
    using enum Parameter;
    const MistakenScanner& scanner = scan.scanner();
    const bool hasDistances = scan.allows(mistakes, Distances);
    if (mistakes.has(Distances) || mistakes.has(SizeScale)) {
        // A phantom of another size looks like ours in a scanner that is smaller by as much.
        const double zoom = scanner.zoomOf(mistakes);
        const double nearness = scanner.sourceDistanceRatioOf(mistakes);
        mistakes = mistakes.with(SizeScale, 0).with(Distances, 0);
        const double rest = zoom / scanner.zoomOf(mistakes);
        const bool clearsAxis = rest * magnificationOf(scanner.gantryOf(mistakes)) >= 1;
        if (hasDistances && clearsAxis) {
            mistakes = mistakes.with(Distances, form::bothDistances);
            mistakes[LogSourceToAxis] = std::log(nearness);
            mistakes[LogSourceToDetector] = std::log(rest * nearness);
        } else {
            mistakes = mistakes.with(SizeScale);
            mistakes[LogSize] = std::log(rest);
        }
    }
    if (mistakes.has(AxisOffset)) {
        const Scanner gantry = scanner.gantryOf(mistakes);
        const double turnDeg = glm::degrees(std::atan2(-mistakes[AxisOffsetMm], gantry.sourceToAxisMm));
        mistakes = loosened(scan, mistakes, std::array{StartAngle, DetectorShift, DetectorTilt});
        mistakes[StartDeg] += turnDeg;
        mistakes[SlantDeg] -= turnDeg;
        mistakes[ShiftColumns] += mistakes[AxisOffsetMm] * magnificationOf(gantry) / scan.gridOf(mistakes).cellWidthMm;
        mistakes = mistakes.with(AxisOffset, 0);
    }
    mistakes = loosened(
        scan, mistakes,
        std::array{ValueScale, ValueOffset, StartAngle, DetectorShift, DetectorRoll, DetectorTilt, PhantomShift});
    // A detector on the axis is a virtual one, whose cells stand for the magnification.
    const bool isVirtual = scanner.ours().axisToDetectorMm == 0;
    if (!mistakes.has(SizeScale) && hasDistances && !isVirtual)
        mistakes = loosened(scan, mistakes, std::array{Distances});
    if (scanner.ours().trajectory.pitchMm != 0) mistakes = loosened(scan, mistakes, std::array{Pitch});
    return mistakes.with(Wobble, 0);
}

class Calibrator {
public:
    Calibrator(MistakenScan& scan, const Probes& probes, const Comparison& found)
        : scan_(scan),
          asRead_(probes),
          prepared_(probes),
          level_(scan, prepared_, Level::Kind::Exact, calibratedSide),
          bound_(found.bound),
          mistakes_(withScannerFree(scan, found.mistakes)),
          free_(scan.parametersOf(mistakes_)) {
        for (std::size_t probe = 0; probe < probes.views.size(); ++probe)
            prepared_.cells[probe] = prepared(probes.views[probe], probes.cells[probe]);
        // The phantom is taken to stand where the scene has it, unless it clearly does not.
        if (found.mistakes[Parameter::PhantomXMm] == 0 && found.mistakes[Parameter::PhantomYMm] == 0) {
            std::erase(free_, Parameter::PhantomXMm);
            std::erase(free_, Parameter::PhantomYMm);
        }
    }

    const Mistakes& mistakes() const { return mistakes_; }

    /// Fits the whole scanner, and holds each value that the views cannot determine.
    void fit() {
        measured_ = level_.refine(mistakes_, free_, 1);
        weighNoise();
        holdUndetermined();
        measured_ = level_.refine(mistakes_, free_, 12);
        mistakes_ = measured_.fit.mistakes;
        weighNoise();
    }

    /// Lets the source and the detector of each view move on their own.
    void fitEachView(const ViewSelection& views, ViewSource& source, const ViewProgress& progress) {
        using enum Parameter;
        Parameters free = wobbleParameters(scan_);
        if (scan_.gridOf(mistakes_).beam == Beam::Cone) {
            free.insert(free.end(), {PhantomXMm, PhantomYMm, SlantDeg, LogSourceToDetector});
            if (!scan_.scanner().hasOneRow()) free.insert(free.end(), {PhantomZMm, TiltDeg});
            std::erase(free, StartDeg);
        }
        const Mistakes steady = mistakes_.with(CauseId::Distances, form::bothDistances);
        mistakes_ = steady;
        for (std::size_t place = 0; place < views.size(); ++place) {
            progress(place);
            const SelectedView& view = views[place];
            const View cells = prepared(view, scan_.read(source, place));
            const ViewFit simple = fitView(scan_, steady, view, cells, wobbleParameters(scan_));
            Mistakes moved = steady;
            for (const Parameter parameter : wobbleParameters(scan_)) moved[parameter] += simple.added[parameter];
            // The further freedom is kept only where the view shows a need for it, since it follows noise a long way.
            const ViewFit whole = fitView(scan_, moved, view, cells, free);
            ParameterValues& added = mistakes_.wobble[view.number] = simple.added;
            if (simple.loss - whole.loss > 0.5 * simple.loss ||
                simple.loss - whole.loss > 20 * variance_ + 0.1 * simple.loss)
                std::ranges::transform(added.values, whole.added.values, added.values.begin(), std::plus());
        }
    }

    std::vector<FittedValue> values(const StackShape& stack) {
        const auto fieldsWith = [&](const Mistakes& own) {
            return fieldsOf(withoutStatedOffset(sceneWith(scan_, own), stack).scanner);
        };
        if (scan_.scanner().hasPoses()) return {};
        std::vector<FittedValue> all = fieldsWith(mistakes_);
        const std::vector<FittedValue> before = fieldsOf(withoutStatedOffset(scan_.scene(), stack).scanner);
        const Slopes slopes = level_.slopesAt(measured_, free_);
        std::vector<double> variances(all.size());
        // Each direction of the step is independent, so the fields' variances are sums over them.
        for (const std::vector<double>& step : slopes.equations.independentSteps(free_.size())) {
            constexpr double small = 1e-3;
            const double length = std::max(std::ranges::max(step), -std::ranges::min(step));
            Mistakes moved = mistakes_;
            for (std::size_t column = 0; column < free_.size(); ++column)
                moved[free_[column]] += small / length * step[column] * slopes.units[column];
            const std::vector<FittedValue> others = fieldsWith(moved);
            for (std::size_t field = 0; field < all.size(); ++field)
                variances[field] +=
                    variance_ *
                    std::pow(std::remainder(others[field].value - all[field].value, 360) * length / small, 2);
        }
        std::vector<FittedValue> listed;
        for (std::size_t field = 0; field < all.size(); ++field) {
            const auto sets = [field](Parameter parameter) { return fieldOf(parameter) == field; };
            const bool isHeld = std::ranges::any_of(held_, sets);
            all[field].given = before[field].value;
            if (!isHeld) all[field].uncertainty = withDigits(std::sqrt(variances[field]), 2);
            if (isHeld || std::ranges::any_of(free_, sets) ||
                std::abs(all[field].value - all[field].given) > 1e-9 * (1 + std::abs(all[field].given)))
                listed.push_back(all[field]);
        }
        return listed;
    }

private:
    /// With the cells left out that are bad or unwritten.
    View prepared(const SelectedView& view, const View& stored) const {
        const View undone = undo(scan_, mistakes_, {scan_.image(mistakes_, view), stored}, bound_).pair.theirs;
        return masked(stored, asStored(mistakes_, undone));
    }

    void weighNoise() {
        Judge judge(level_, asRead_, bound_);
        judge.add(measured_.fit);
        variance_ = judge.variance();
    }

    void holdUndetermined() {
        const Slopes slopes = level_.slopesAt(measured_, free_);
        const auto isOfScanner = [&](std::size_t column) { return free_[column] > Parameter::AddedValue; };
        std::vector<std::size_t> columns(free_.size());
        std::iota(columns.begin(), columns.end(), 0);
        double steepest = 0;
        for (const std::size_t column : columns)
            steepest = std::max(steepest, isOfScanner(column) ? slopes.equations.powerOf(column) : 0);
        const double least = std::max(variance_ / (vagueUnits * vagueUnits), leastDistinctShare * steepest);
        while (true) {
            const std::vector<double> powers = slopes.equations.distinctPowers(columns);
            // Of values that imitate one another, the one that is easier to measure by hand is held.
            std::optional<std::size_t> vaguest;
            const auto rank = [&](std::size_t place) {
                const Parameter parameter = free_[columns[place]];
                return powers[place] *
                       (parameter == Parameter::LogSourceToAxis || parameter == Parameter::PhantomZMm ? 0.1 : 1);
            };
            for (std::size_t place = 0; place < columns.size(); ++place) {
                if (isOfScanner(columns[place]) && powers[place] < least && (!vaguest || rank(place) < rank(*vaguest)))
                    vaguest = place;
            }
            if (!vaguest) break;
            held_.push_back(free_[columns[*vaguest]]);
            columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(*vaguest));
        }
        for (const Parameter parameter : held_) {
            std::erase(free_, parameter);
            // The magnification stays as it was fitted.
            if (parameter == Parameter::LogSourceToAxis)
                mistakes_[Parameter::LogSourceToDetector] -= mistakes_[parameter];
            mistakes_[parameter] = 0;
        }
    }

    MistakenScan& scan_;
    const Probes& asRead_;
    Probes prepared_;
    Level level_;
    double bound_;
    Mistakes mistakes_;
    Parameters free_, held_;
    Measured measured_;
    double variance_ = 0;
};

/// Maps the progress of one step onto its part of the whole.
JobControl partOf(const JobControl& control, std::size_t part) {
    constexpr std::size_t parts = 3;
    if (!control.progress) return control;
    return {[&control, part](std::size_t done, std::size_t total) {
                control.progress(part * 1000 + done * 1000 / total, parts * 1000);
            },
            control.stop};
}

}  // namespace

Calibration calibrate(const Scene& scene, const ViewSelection& views, ViewSource& source, bool perView,
                      gpu::Projector& projector, const JobControl& control) {
    if (perView && std::cmp_not_equal(views.size(), scene.scanner.trajectory.viewCount()))
        throw InputError("{} fits a pose to each view, so the stack must hold the whole scan; leave out {}",
                         Option::PerView, Option::Views);
    // A scene's own noise would hide any small mistake, so the stack is held to the clean one.
    Scene clean = scene;
    clean.exposure.photons = clean.exposure.electronicNoise = clean.exposure.gainSpread = clean.exposure.deadCells = 0;
    Comparison found = compare(clean, views, source, {}, projector, partOf(control, 0));
    MistakenScan scan(clean, source.shape(), projector, control.stop);
    found.mistakes = mistakesOfScanner(scan, found);

    const std::size_t cells = source.shape().cells();
    const auto binsInView = std::min(cells, static_cast<std::size_t>(calibratedSide * calibratedSide));
    const Probes probes = spreadProbes(
        scan, found.showingViews,
        std::max<std::size_t>(std::min(calibratedBins / binsInView, mostCalibratedCells / cells), 3), views, source);
    if (probes.views.empty() || found.peak == 0)
        throw InputError("{} shows nothing to fit a scanner to",
                         probes.views.empty() ? fmt::format("{:?}", source.shape().name) : "the scene");
    Calibrator calibrator(scan, probes, found);
    calibrator.fit();
    Calibration result{.values = calibrator.values(source.shape()), .before = found.found};
    const JobControl ofViews = partOf(control, 1);
    if (perView) {
        calibrator.fitEachView(views, source, [&](std::size_t done) {
            if (ofViews.progress) ofViews.progress(done, views.size());
        });
    }
    const Mistakes& mistakes = calibrator.mistakes();
    result.scene = perView ? posedSceneWith(scan, mistakes) : sceneWith(scan, mistakes);
    if (result.scene.scanner.trajectory.poses.empty())
        result.phantomShiftMm = {mistakes[Parameter::PhantomXMm], mistakes[Parameter::PhantomYMm], 0};
    result.valueScale = mistakes.valueScale();
    result.valueOffset = mistakes[Parameter::AddedValue];

    ViewSelection fittedViews = views;
    for (SelectedView& view : fittedViews)
        view.position = positionOfView(result.scene.scanner.trajectory, view.position.view);
    Comparison left = compare(result.scene, fittedViews, source, {}, projector, partOf(control, 2));
    if (left.names(CauseId::Unexplained) && left.left.rms > 0.3 * found.spread)
        throw InputError("no scanner was found that gives this stack from the scene's phantom. {}",
                         left.causes.back().message);
    result.scene = withoutStatedOffset(std::move(result.scene), source.shape());
    result.scene.exposure = scene.exposure;
    result.after = left.found;
    result.left = std::move(left.causes);
    return result;
}

}  // namespace phantomscope::app
