#include "app/commands/measure.h"

#include "app/commands/scene_input.h"
#include "app/io/scene/annotations_json.h"
#include "app/measure/inserts.h"
#include "app/reconstruction/reconstructed_slice.h"
#include "app/scan/forward_model.h"
#include "app/scene/scene_model.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t mostKeptSlices = 24;
constexpr int mostSlicePixels = 1024, truthPixels = 400;

Picture truthAround(const Measurement& measurement, const gpu::Model& model, const gpu::StopCheck& stop) {
    const auto [lowMm, highMm] = boundsOf(measurement);
    const SliceGrid grid = gridOver({measurement.on.across, measurement.on.placeMm}, lowMm, highMm, 0,
                                    measurement.isRegion() ? truthPixels : 2 * truthPixels);
    return {grid, sliceOf(model, grid, stop)};
}

/// One figure of a reading, as the table and the report give it.
struct Figure {
    std::string_view key, heading;
    std::optional<double> value;
    int decimals;
};

std::array<Figure, 8> figuresOf(const Measurement& measurement, const Reading& reading, bool inHu) {
    inHu = inHu && measurement.on.kind != PictureKind::Detector;
    const auto level = [&](std::optional<double> value) { return value && inHu ? huOf(*value) : value; };
    const auto spread = [&](std::optional<double> value) { return value && inHu ? huOf(*value) - huOf(0) : value; };
    const auto error =
        reading.mean && reading.trueMean ? std::optional(*reading.mean - *reading.trueMean) : std::nullopt;
    const int decimals = inHu ? 1 : 4;
    return {Figure{"mean", "Mean", level(reading.mean), decimals},
            {"true_mean", "True", level(reading.trueMean), decimals},
            {"error", "Error", spread(error), decimals},
            {"sigma", "σ", spread(reading.deviation), decimals},
            {"cnr", "CNR", reading.contrastToNoise, 2},
            {"area_mm2", "Area (mm²)", reading.areaMm2, 2},
            {"length_mm", "Length (mm)", reading.lengthMm, 3},
            {"angle_deg", "Angle (°)", reading.angleDeg, 2}};
}

std::string unitOf(const Measurement& measurement, bool inHu) {
    return !needsValues(measurement)                      ? ""
           : measurement.on.kind == PictureKind::Detector ? "line integral"
           : inHu                                         ? "HU"
                                                          : "density";
}

Report numberOrNull(const std::optional<double>& value) {
    return value ? Report(*value) : Report();
}

}  // namespace

Measurer::Measurer(std::shared_ptr<const Scene> scene, MethodOptions how, NoteHandler note)
    : scene_(std::move(scene)), model_(sharedModelOf(*scene_)), how_(how), note_(std::move(note)) {}

std::vector<float> Measurer::reconstruct(const SliceGrid& grid, const Sources& sources) {
    if (how_.filter == Filter::None && how_.method != Method::Sart && how_.method != Method::Tv)
        throw InputError("without a filter the reconstruction holds no densities to measure");
    const auto noteOnce = [this](const Diagnostic& note) {
        if (note_ && noted_.insert(note.text()).second) note_(note);
    };
    const Request request{.sceneInMemory = scene_,
                          .views = sources.request.views,
                          .backend = sources.request.backend,
                          .note = noteOnce,
                          .interrupted = sources.request.interrupted};
    RequestedReconstruction job(request, {.stack = sources.stack,
                                          .values = sources.values,
                                          .how = how_,
                                          .allowIncomplete = true,
                                          .slice = volumeOf(grid),
                                          .model = model_});
    job.run(sources.projector, {.stop = request.interrupted});
    std::vector<float> values(static_cast<std::size_t>(grid.columns) * grid.rows);
    job.reconstruction().read(0, values);
    return values;
}

const Picture& Measurer::reconstructionFor(const Measurement& measurement, const Sources& sources) {
    const SlicePlane plane{measurement.on.across, measurement.on.placeMm};
    const auto [lowMm, highMm] = boundsOf(measurement);
    const auto covers = [&, low = lowMm, high = highMm](const SliceGrid& grid) {
        return grid.plane == plane && low[0] >= grid.leftMm && high[1] <= grid.topMm &&
               high[0] <= grid.leftMm + grid.columns * grid.pixelMm && low[1] >= grid.topMm - grid.rows * grid.pixelMm;
    };
    const Extent extent = extentOf(*model_).value_or(Extent{});
    const gpu::Vec3 least = extent.leastMm - extent.halfMm() / 20.0, most = extent.mostMm + extent.halfMm() / 20.0;
    const double cellMm = cellAtAxisMm(scene_->scanner);
    SliceGrid grid = gridOver(plane, {least[plane.across()], least[plane.up()]},
                              {most[plane.across()], most[plane.up()]}, cellMm, mostSlicePixels);
    if (!covers(grid)) grid = gridOver(plane, lowMm, highMm, cellMm, mostSlicePixels);
    for (const auto& [known, picture] : reconstructions_) {
        if (known == grid) return picture;
    }
    ++slicesMade_;
    if (reconstructions_.size() == mostKeptSlices) reconstructions_.pop_front();
    return reconstructions_.emplace_back(grid, Picture(grid, reconstruct(grid, sources))).second;
}

Picture Measurer::detectorAt(const Sources& sources) const {
    const gpu::Detector detector = detectorOf(scene_->scanner);
    Picture picture({{}, -detector.widthMm() / 2, detector.heightMm() / 2, 1, detector.columns, detector.rows}, {});
    picture.pixelMm = scene_->scanner.detector.cellMm;
    const std::array views{PosedView{truePoseOf(scene_->scanner, sources.position), sources.position.view}};
    sources.projector.run([&](gpu::Projector& projector) {
        const auto images = projector.allocate(detector, 1);
        simulateViews({model_, exposureOf(*scene_), focalSpotOf(scene_->scanner)}, views, projector, *images,
                      sources.request.interrupted);
        std::vector<float> scratch;
        const std::span<const float> cells = asFloats(images->onHost(), scratch);
        picture.values.assign(cells.begin(), cells.end());
    });
    return picture;
}

std::vector<Reading> Measurer::read(const Measurements& measurements, const Sources& sources,
                                    const std::function<void(std::vector<Reading>)>& afterSlice) {
    const gpu::StopCheck& stop = sources.request.interrupted;
    const std::optional<gpu::Model> moved =
        model_->motions.empty() ? std::nullopt : std::optional(gpu::inView(*model_, sources.position.view));
    std::optional<Picture> detector;
    std::vector<Reading> readings;
    const std::size_t slicesBefore = slicesMade_;
    for (const Measurement& measurement : measurements) readings.push_back(readingOf(measurement, nullptr));
    for (std::size_t index = 0; index < measurements.size(); ++index) {
        const Measurement& measurement = measurements[index];
        Reading& reading = readings[index];
        if (afterSlice && slicesMade_ > slicesBefore && measurement.on != measurements[index - 1].on) {
            addContrasts(measurements, readings);
            afterSlice(readings);
        }
        if (!needsValues(measurement)) continue;
        if (measurement.on.kind == PictureKind::Detector) {
            if (!detector) detector = detectorAt(sources);
            reading = readingOf(measurement, &*detector);
            continue;
        }
        const bool isTrue = measurement.on.kind == PictureKind::Slice;
        const Picture truth = truthAround(measurement, isTrue && moved ? *moved : *model_, stop);
        reading = readingOf(measurement, &truth);
        if (isTrue) continue;
        Reading exact = std::exchange(reading, readingOf(measurement, &reconstructionFor(measurement, sources)));
        reading.trueMean = exact.mean;
        reading.trueProfile = std::move(exact.profile);
    }
    addContrasts(measurements, readings);
    return readings;
}

std::vector<MtfCurve> Measurer::mtf(std::optional<std::size_t> edge, const Sources& sources) {
    const Reconstructor reconstructor = [&](const SliceGrid& grid) { return reconstruct(grid, sources); };
    std::vector<MtfCurve> curves;
    if (!edge) edge = bestEdgeOf(*scene_);
    if (edge) curves.push_back(mtfOfEdge(*scene_, *edge, reconstructor));
    if (MtfCurve bars = mtfOfBars(*scene_, reconstructor); !bars.points.empty()) curves.push_back(std::move(bars));
    if (curves.empty())
        throw InputError(
            "the phantom has neither bars nor an edge that gives an MTF; add a line-pair gauge, or a round insert");
    return curves;
}

std::vector<std::vector<std::string>> tableOf(const Measurements& measurements, std::span<const Reading> readings,
                                              bool inHu) {
    std::vector<std::vector<std::string>> rows{{"Name"}};
    for (const Measurement& measurement : measurements) rows.push_back({measurement.name});
    for (std::size_t figure = 0; figure < figuresOf({}, {}, inHu).size(); ++figure) {
        std::vector<std::string> column{std::string(figuresOf({}, {}, inHu).at(figure).heading)};
        for (std::size_t index = 0; index < measurements.size(); ++index) {
            const Figure one = figuresOf(measurements[index], readings[index], inHu).at(figure);
            // Adding 0 turns -0 into 0.
            const double unit = std::pow(10, -one.decimals);
            column.push_back(
                one.value ? fmt::format("{:.{}f}", std::round(*one.value / unit) * unit + 0.0, one.decimals) : "");
        }
        if (std::ranges::count(column, "") == std::ssize(measurements)) continue;
        for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(column[row]);
    }
    rows[0].insert(rows[0].end(), {"Unit", "On"});
    for (std::size_t index = 0; index < measurements.size(); ++index) {
        const PicturePlace& on = measurements[index].on;
        std::string place(pictureKindNames.at(static_cast<std::size_t>(on.kind)));
        if (on.kind != PictureKind::Detector) place += fmt::format(", {} = {:.6g}", "xyz"[on.across], on.placeMm);
        rows[index + 1].insert(rows[index + 1].end(), {unitOf(measurements[index], inHu), place});
    }
    return rows;
}

MeasureResult runMeasure(const Request& request, const MeasureOptions& options, FallbackProjector& projector) {
    const ReconstructionOptions& how = options.reconstruction;
    const auto scene =
        std::make_shared<const Scene>(how.stack.isGiven() ? sceneBehindStack(request) : sceneOf(request));
    MeasureResult result{scene->measurements};
    if (options.inserts) {
        const InsertRegions found = regionsOfInserts(*scene);
        mergeMeasurements(result.measurements, found.regions);
        if (found.leftOut > 0)
            request.note(
                fmt::format("{} shapes are too small or too many for a region, and are left out", found.leftOut));
    }
    if (result.measurements.empty() && !options.mtf && !options.edge)
        throw InputError("the scene holds no measurements; draw some in the window, or ask for {} or {}",
                         switchedOn(Option::Inserts), switchedOn(Option::Mtf));
    std::optional<std::size_t> edge;
    if (options.edge) {
        edge = std::ranges::find(scene->phantom.shapes, *options.edge, &Shape::name) - scene->phantom.shapes.begin();
        if (edge == scene->phantom.shapes.size())
            throw InputError("no shape is named {:?}", options.edge->substr(0, 60));
    }
    const Trajectory& trajectory = scene->scanner.trajectory;
    const Measurer::Sources sources{
        projector, request.angleDeg ? positionAtAngle(trajectory, *request.angleDeg) : positionOfView(trajectory, 0),
        request, how.stack, how.values};
    Measurer measurer(scene, how.how, request.note);
    result.readings = measurer.read(result.measurements, sources);
    if (options.mtf || edge) result.mtf = measurer.mtf(edge, sources);
    return result;
}

Report reportOn(const MeasureResult& result, bool inHu) {
    Report report{{"measurements", Report::array()}, {"mtf", Report::array()}};
    for (std::size_t index = 0; index < result.measurements.size(); ++index) {
        const Measurement& measurement = result.measurements[index];
        const Reading& reading = result.readings[index];
        Report entry = Report::parse(measurementsToText({measurement})).front();
        entry["unit"] = unitOf(measurement, inHu);
        for (const Figure& figure : figuresOf(measurement, reading, inHu))
            entry[figure.key] = numberOrNull(figure.value);
        for (const auto& [mm, value] : reading.profile)
            entry["profile"].push_back({mm, entry["unit"] == "HU" ? huOf(value) : value});
        report["measurements"].push_back(std::move(entry));
    }
    for (const MtfCurve& curve : result.mtf) {
        report["mtf"].push_back({{"source", curve.edge ? "edge" : "bars"},
                                 {"shape", curve.edge ? Report(*curve.edge) : Report()},
                                 {"lp_per_mm_at_50", numberOrNull(curve.frequencyAt(0.5))},
                                 {"lp_per_mm_at_10", numberOrNull(curve.frequencyAt(0.1))},
                                 {"points", curve.points}});
    }
    return report;
}

}  // namespace phantomscope::app
