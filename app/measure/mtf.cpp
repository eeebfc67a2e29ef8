#include "app/measure/mtf.h"

#include "app/base/errors.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/scene_model.h"
#include "app/shapes/modules.h"
#include "app/shapes/pick.h"

#include <complex>
#include <map>
#include <numbers>

namespace phantomscope::app {
namespace {

constexpr std::size_t mostBarSets = 24, mostEdgesTried = 300;

glm::dvec2 levelOf(const Triple& pointMm) {
    return {pointMm[0], pointMm[1]};
}

/// The band on both sides of an edge, in the axial slice through its shape's centre.
struct EdgeBand {
    glm::dvec2 centerMm{}, normal{};
    double edgeMm = 0;        ///< From the centre.
    double halfLengthMm = 0;  ///< Of a straight edge. A round one has 0.
    double halfWidthMm = 0;
    SliceGrid grid;
    double inside = 0, outside = 0;

    /// Outward, and nothing beyond the band.
    std::optional<double> distanceOf(const Pair& pointMm) const {
        const glm::dvec2 offMm = glm::dvec2(pointMm[0], pointMm[1]) - centerMm;
        if (halfLengthMm > 0 && std::abs(offMm.x * normal.y - offMm.y * normal.x) > halfLengthMm) return std::nullopt;
        const double distanceMm = (halfLengthMm > 0 ? glm::dot(offMm, normal) : glm::length(offMm)) - edgeMm;
        return std::abs(distanceMm) < halfWidthMm ? std::optional(distanceMm) : std::nullopt;
    }
};

std::optional<EdgeBand> bandOf(const Shape& shape, const gpu::Model& model, const Scanner& scanner) {
    const gpu::Mat3 axes = rotationOf(shape.rotationDeg);
    const auto [a, b, c] = shape.halfAxesMm;
    const bool isUpright = std::abs(axes[2].z) > 1 - 1e-9;
    const bool isRound = a == b && ((shape.type == ShapeType::Cylinder && isUpright) ||
                                    (shape.type == ShapeType::Ellipsoid && (isUpright || a == c)));
    const double cellMm = cellAtAxisMm(scanner);
    if (!shape.enabled || !(isRound || (shape.type == ShapeType::Box && isUpright)) || std::min(a, b) < 6 * cellMm)
        return std::nullopt;

    const double blurMm = cellMm + scanner.focalSpotMm[0] * std::max(1 - 1 / figuresOf(scanner).magnification, 0.0);
    EdgeBand band{levelOf(shape.centerMm), isRound ? glm::dvec2(1, 0) : glm::dvec2(axes[0]), a, isRound ? 0 : 0.6 * b,
                  std::min(0.8 * a, 10 * blurMm)};
    // Of a large shape, one stretch of the edge is enough.
    const double mostMm = 6 * band.halfWidthMm;
    const bool isWhole = isRound && a + band.halfWidthMm <= mostMm;
    const glm::dvec2 middleMm = band.centerMm + (isWhole ? 0 : a) * band.normal;
    const double reachMm = std::min((isRound ? a : band.halfLengthMm) + band.halfWidthMm, mostMm);
    band.grid = gridOver({2, shape.centerMm[2]}, {middleMm.x - reachMm, middleMm.y - reachMm},
                         {middleMm.x + reachMm, middleMm.y + reachMm}, cellMm / 4, 512);

    std::array<std::optional<double>, 2> levels;
    bool isUniform = true;
    const SliceGrid coarse = gridOver(band.grid.plane, {middleMm.x - reachMm, middleMm.y - reachMm},
                                      {middleMm.x + reachMm, middleMm.y + reachMm}, cellMm, 128);
    Picture(coarse, sliceOf(model, coarse)).forEachPixel([&](const Pair& pointMm, double value) {
        const double distanceMm = band.distanceOf(pointMm).value_or(0);
        if (std::abs(distanceMm) < 1e-6 * cellMm) return;
        std::optional<double>& level = levels.at(distanceMm > 0 ? 1 : 0);
        isUniform = isUniform && value == level.value_or(value);
        level = value;
    });
    band.inside = levels[0].value_or(0);
    band.outside = levels[1].value_or(band.inside);
    return isUniform && band.inside != band.outside ? std::optional(band) : std::nullopt;
}

/// The mean of the pixels in each of the band's bins, and their mean distance.
std::vector<Pair> edgeSpreadOf(const EdgeBand& band, const Picture& picture) {
    std::vector<glm::dvec3> bins(static_cast<std::size_t>(2 * band.halfWidthMm / band.grid.pixelMm) + 1);
    picture.forEachPixel([&](const Pair& pointMm, double value) {
        if (const auto mm = band.distanceOf(pointMm))
            bins[static_cast<std::size_t>((*mm + band.halfWidthMm) / band.grid.pixelMm)] += glm::dvec3(*mm, value, 1);
    });
    std::vector<Pair> spread;
    for (const glm::dvec3& bin : bins) {
        if (bin.z > 0) spread.push_back({bin.x / bin.z, bin.y / bin.z});
    }
    return spread;
}

struct BarSet {
    std::size_t first, count;
    glm::dvec2 stepMm;
    double halfLengthMm;
};

/// The set that starts at this shape, if one does.
std::optional<BarSet> barSetFrom(const Shapes& shapes, std::size_t first) {
    const Shape& bar = shapes[first];
    if (!bar.enabled || bar.type != ShapeType::Box || first + 1 == shapes.size()) return std::nullopt;
    const gpu::Vec3 stepMm = vectorOf(shapes[first + 1].centerMm) - vectorOf(bar.centerMm);
    const double slackMm = 1e-3 * glm::length(stepMm);
    const gpu::Vec3 across = glm::normalize(stepMm);
    if (!(std::abs(stepMm.z) < slackMm && std::abs(4 * reachOf(bar, across) - glm::length(stepMm)) < 10 * slackMm))
        return std::nullopt;
    BarSet set{first, 1, stepMm, reachOf(bar, {-across.y, across.x, 0})};
    for (; first + set.count < shapes.size(); ++set.count) {
        const Shape& next = shapes[first + set.count];
        const gpu::Vec3 dueMm = vectorOf(bar.centerMm) + static_cast<double>(set.count) * stepMm;
        if (!next.enabled || next.type != bar.type || next.halfAxesMm != bar.halfAxesMm ||
            glm::distance(vectorOf(next.centerMm), dueMm) > slackMm)
            break;
    }
    return set.count > 1 ? std::optional(set) : std::nullopt;
}

/// The part of a slice in which a set's modulation is summed.
struct BarWindow {
    BarSet set;
    gpu::Vec3 middleMm;
    double halfWidthMm;

    double periodMm() const { return glm::length(set.stepMm); }
    double reachMm() const { return std::hypot(halfWidthMm, set.halfLengthMm / 2); }
};

BarWindow windowOf(const BarSet& set, const Shape& first, double cellMm) {
    const auto count = static_cast<double>(set.count);
    const double periodMm = glm::length(set.stepMm);
    // With room for the blur on both sides.
    return {set, vectorOf(first.centerMm) + gpu::Vec3((count - 1) / 2 * set.stepMm, 0),
            (count / 2 - 0.25) * periodMm + std::max(periodMm / 4, 4 * cellMm)};
}

/// With eight pixels or more to the shortest period, if `mostPixels` allows.
SliceGrid gridOfBars(std::span<const BarWindow> windows, int mostPixels) {
    gpu::Vec3 lowMm(HUGE_VAL), highMm(-HUGE_VAL);
    double periodMm = HUGE_VAL;
    for (const BarWindow& window : windows) {
        lowMm = glm::min(lowMm, window.middleMm - window.reachMm());
        highMm = glm::max(highMm, window.middleMm + window.reachMm());
        periodMm = std::min(periodMm, window.periodMm());
    }
    return gridOver({2, windows.front().middleMm.z}, {lowMm.x, lowMm.y}, {highMm.x, highMm.y},
                    periodMm / (windows.size() == 1 ? 24 : 8), mostPixels);
}

double modulationKept(const BarWindow& window, const gpu::Model& model, const Picture& result) {
    const BarSet& set = window.set;
    const double periodMm = window.periodMm();
    const double background =
        densityAt(model, window.middleMm + gpu::Vec3(set.stepMm * (set.count % 2 == 0 ? 0 : 0.5), 0));
    // The component at the bars' frequency as a share of their whole mass, which beam hardening changes too.
    const auto componentOf = [&](const std::function<double(const glm::dvec2&)>& valueAt) {
        constexpr int lines = 16, stepsPerPeriod = 64;
        const auto steps = static_cast<int>(std::min(window.halfWidthMm / periodMm * stepsPerPeriod, 1e4));
        std::complex<double> sum;
        double mass = 0;
        for (int line = 0; line < lines; ++line) {
            const glm::dvec2 alongMm =
                glm::dvec2(-set.stepMm.y, set.stepMm.x) / periodMm * set.halfLengthMm * ((line + 0.5) / lines - 0.5);
            for (int step = -steps; step < steps; ++step) {
                const double periods = (step + 0.5) / stepsPerPeriod;
                const double value = valueAt(glm::dvec2(window.middleMm) + alongMm + periods * set.stepMm) - background;
                sum += value * std::polar(1.0, 2 * std::numbers::pi * periods);
                mass += value;
            }
        }
        return std::abs(sum / mass);
    };
    // Interpolating between the pixels blurs by a sinc squared along each axis.
    double blur = 1;
    for (int axis = 0; axis < 2; ++axis) {
        const double phase = std::numbers::pi * result.pixelMm[0] * set.stepMm[axis] / (periodMm * periodMm);
        blur *= phase == 0 ? 1 : std::pow(std::sin(phase) / phase, 2);
    }
    return componentOf([&](const glm::dvec2& mm) {
               return result.valueAt({mm.x, mm.y});
           }) /
           blur / componentOf([&](const glm::dvec2& mm) { return densityAt(model, gpu::Vec3(mm, window.middleMm.z)); });
}

}  // namespace

std::optional<double> MtfCurve::frequencyAt(double share) const {
    for (std::size_t index = 1; index < points.size(); ++index) {
        const auto [before, after] = std::pair(points[index - 1], points[index]);
        if (before[1] > share && after[1] <= share)
            return std::lerp(before[0], after[0], (before[1] - share) / (before[1] - after[1]));
    }
    return std::nullopt;
}

bool hasMeasurableEdge(const Scene& scene, std::size_t shape) {
    return bandOf(scene.phantom.shapes[shape], modelOf(scene), scene.scanner).has_value();
}

std::optional<std::size_t> bestEdgeOf(const Scene& scene) {
    const Shapes& shapes = scene.phantom.shapes;
    const gpu::Model model = modelOf(scene);
    const std::optional<std::size_t> body = bodyOf(shapes);
    std::optional<std::size_t> best;
    double most = 0;
    for (std::size_t index = 0; index < std::min(shapes.size(), mostEdgesTried); ++index) {
        const std::optional<EdgeBand> band = bandOf(shapes[index], model, scene.scanner);
        // The body's edge lies far from the axis, where the views blur it more. A short edge has more noise.
        const double contrast = band ? std::abs(band->inside - band->outside) *
                                           (index == body            ? 0.1
                                            : band->halfLengthMm > 0 ? 0.5
                                                                     : 1) *
                                           band->halfWidthMm
                                     : 0;
        if (contrast > most) std::tie(best, most) = std::tie(index, contrast);
    }
    return best;
}

MtfCurve mtfOfEdge(const Scene& scene, std::size_t shape, const Reconstructor& reconstruct) {
    const std::string& name = scene.phantom.shapes[shape].name;
    const std::optional<EdgeBand> band = bandOf(scene.phantom.shapes[shape], modelOf(scene), scene.scanner);
    if (!band) {
        throw InputError(
            "the edge of {:?} gives no MTF; that needs an upright round cylinder, a ball or an upright box, 12 cells "
            "wide, with nothing else near its edge",
            name.substr(0, 60));
    }
    const std::vector<Pair> spread = edgeSpreadOf(*band, {band->grid, reconstruct(band->grid)});
    const auto transformAt = [&](double frequency) {
        std::complex<double> sum;
        for (std::size_t bin = 1; bin < spread.size(); ++bin) {
            const double mm = (spread[bin][0] + spread[bin - 1][0]) / 2;
            // The outer half of the band holds only noise, and fades out.
            const double fade = std::cos(std::numbers::pi * std::max(std::abs(mm) / band->halfWidthMm - 0.5, 0.0));
            sum += (spread[bin][1] - spread[bin - 1][1]) * fade * fade *
                   std::polar(1.0, 2 * std::numbers::pi * frequency * mm);
        }
        return std::abs(sum);
    };
    const double whole = transformAt(0);
    if (!(whole > 0.1 * std::abs(band->inside - band->outside)))
        throw InputError("the reconstruction does not show the edge of {:?}", name.substr(0, 60));
    constexpr int steps = 50;
    MtfCurve curve{name};
    for (int step = 0; step <= steps; ++step) {
        const double frequency = step / (2.0 * steps * cellAtAxisMm(scene.scanner));
        // A bin's width and the difference between bins each blur by a sinc.
        const double phase = std::numbers::pi * frequency * band->grid.pixelMm;
        const double sinc = step == 0 ? 1 : std::sin(phase) / phase;
        if (sinc > 0.8) curve.points.push_back({frequency, transformAt(frequency) / whole / (sinc * sinc)});
    }
    return curve;
}

MtfCurve mtfOfBars(const Scene& scene, const Reconstructor& reconstruct) {
    const gpu::Model model = modelOf(scene);
    const Shapes& shapes = scene.phantom.shapes;
    std::map<double, std::vector<BarWindow>> slices;
    for (std::size_t index = 0, sets = 0; index < shapes.size() && sets < mostBarSets; ++index) {
        const std::optional<BarSet> set = barSetFrom(shapes, index);
        if (!set) continue;
        slices[shapes[index].centerMm[2]].push_back(windowOf(*set, shapes[index], cellAtAxisMm(scene.scanner)));
        index += set->count - 1;
        ++sets;
    }
    MtfCurve curve;
    for (const auto& [zMm, all] : slices) {
        // One reconstruction serves all the sets of a slice, unless its pixels would be too coarse.
        const std::size_t together =
            gridOfBars(all, 4096).columns > 1200 || gridOfBars(all, 4096).rows > 1200 ? 1 : all.size();
        for (std::size_t first = 0; first < all.size(); first += together) {
            const std::span windows = std::span(all).subspan(first, together);
            const SliceGrid grid = gridOfBars(windows, 1200);
            const Picture result(grid, reconstruct(grid));
            for (const BarWindow& window : windows) {
                if (const double kept = modulationKept(window, model, result); std::isfinite(kept))
                    curve.points.push_back({1 / window.periodMm(), kept});
            }
        }
    }
    std::ranges::sort(curve.points);
    return curve;
}

}  // namespace phantomscope::app
