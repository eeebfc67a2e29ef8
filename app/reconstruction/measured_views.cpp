#include "app/reconstruction/measured_views.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "app/base/errors.h"
#include "app/reconstruction/in_order.h"
#include "app/reconstruction/scan_checks.h"

namespace phantomscope::app {
namespace {

/// The side of the detector is judged in blocks of this many rows.
constexpr int blockRows = 8;
/// The filter's float32 sums would overflow not far above this.
constexpr float largestValue = 1e20F;

/// Whether these views leave no wedge of more than 20° between their directions.
bool areAllRound(const AngularCoverage& coverage, std::span<const int> sample) {
    constexpr double halfTurn = std::numbers::pi;
    std::vector<double> directions;
    for (const int view : sample) {
        const double angle = coverage.views()[view].angle;
        directions.push_back(angle - halfTurn * std::floor(angle / halfTurn));
    }
    std::ranges::sort(directions);
    directions.push_back(directions.front() + halfTurn);
    return std::ranges::adjacent_find(directions, [](double one, double next) { return next - one > halfTurn / 9; }) ==
           directions.end();
}

}  // namespace

MeasuredViews::MeasuredViews(const ScanPlan& plan, gpu::Exposure exposure, ViewSource& stack,
                             const std::optional<ReferenceFields>& fields, const gpu::StopCheck& stop)
    : plan_(plan),
      exposure_(std::move(exposure)),
      cellsInView_(stack.shape().cells()),
      sides_(sidesThatMatter(plan.layout(), plan.coverage())),
      plane_(plan.layout(), stack.shape().columns, stack.workspace()),
      profile_(plane_, sides_),
      surveys_(plan.views().size()) {
    const std::vector<int> sample = evenSampleOf(stack.shape().views);
    if (fields) correction_.emplace(*fields, exposure_, stack, sample);
    std::vector<StackProfile> profiles(sample.size(), profile_);
    asIfInOrder(sample.size(), readsInParallel(stack), [&](std::size_t index) {
        gpu::throwIfStopped(stop);
        std::vector<float> buffer;
        const gpu::View cells = read(stack, sample[index], buffer);
        if (const auto& survey = surveys_[sample[index]]; survey && !survey->content.isUniform)
            profiles[index].add(plane_, cells);
    });
    for (const StackProfile& ofView : profiles) profile_.add(ofView);
}

void MeasuredViews::checkCells(const ViewSource& stack, std::size_t view, double sum, double cell) const {
    const auto refuse = [&](const Diagnostic& what) {
        throw InputError("{:?}: view {} holds {}", stack.shape().name, plan_.views()[view].number, what);
    };
    if (!std::isfinite(sum)) {
        refuse(
            diagnostic("NaN or infinity, which the filter would spread over the volume. If they come from the "
                       "logarithm of 0, give the intensities with {}, {} and {}",
                       Option::Input, Option::Flat, Option::Dark));
    }
    if (!(std::abs(cell) <= largestValue))
        refuse(diagnostic("{:.3g}, which cannot be a line integral; check {} and {}", cell, Option::Dtype,
                          Option::BigEndian));
}

gpu::View MeasuredViews::read(ViewSource& stack, std::size_t view, std::vector<float>& buffer) {
    gpu::Workspace& workspace = stack.workspace();
    const auto sumOf = [&](const gpu::View& part) { return workspace.run({part.cells()}, gpu::SumCells{part.data()}); };
    gpu::View cells = stack.lend(static_cast<int>(view), buffer);
    auto ofWhole = sumOf(cells);
    checkCells(stack, view, ofWhole.sums[0], 0);
    Survey survey{.content = {.isUniform = ofWhole.highest(0) == -ofWhole.highest(1)}};
    const auto first = static_cast<int>(plan_.rows().firstCell());
    const int end = first + static_cast<int>(plan_.rows().detector().cells());
    if (correction_) {
        const auto corrected = correction_->apply(static_cast<int>(view), cells, first, end);
        cells = corrected.lineIntegrals;
        survey.starved = corrected.starved;
        survey.inWideGaps = correction_->deadCells().largestInWideGaps(cells, first, end);
        ofWhole = sumOf(cells);
    }
    const gpu::View needed = cells.part({end - first}, first);
    const auto ofNeeded = needed.cells() == cells.cells() ? ofWhole : sumOf(needed);
    const float highest = ofNeeded.highest(0), lowest = -ofNeeded.highest(1);
    checkCells(stack, view, 0, -lowest > highest ? lowest : highest);
    if (!correction_) {
        const auto top = workspace.run(needed.size(), gpu::CountHighest{needed.data(), highest});
        survey.ceiling = {highest, top.highest(), static_cast<std::uint64_t>(top.sums[0])};
    }
    survey.content.mean = ofWhole.sums[0] / cells.cells();
    if (plan_.layout().isOffset()) survey.content.toNearSideMm = distanceToNearSide(cells);
    survey.atSide = largestAtSides(cells);
    surveys_[view] = survey;
    return cells;
}

void MeasuredViews::Ceiling::add(float value, std::uint64_t count) {
    if (value > highest) {
        *this = {value, highest, count};
    } else if (value == highest) {
        cells += count;
    } else {
        second = std::max(second, value);
    }
}

double MeasuredViews::largestAtSides(const gpu::View& cells) const {
    if (plane_.columns() == 0 || plane_.rows() == 0) return 0;
    const int rows = std::min(blockRows, plane_.rows());
    float largest = 0;
    for (const int side : sides_) {
        const gpu::FindSidePeak step{plane_.of(cells), side, rows};
        largest = std::max(largest, cells.workspace().run({plane_.rows() - rows + 1}, step).highest());
    }
    return largest;
}

double MeasuredViews::distanceToNearSide(const gpu::View& cells) const {
    const gpu::PlaneView view = plane_.of(cells);
    const auto [weights, moment] =
        cells.workspace().run(view.size, gpu::SumMoments{view, plane_.loadedPlacesMm()}).sums;
    return weights > 0 ? plan_.layout().bothSidesMm() + plan_.layout().farSide() * moment / weights : 0;
}

std::optional<Shortfall> MeasuredViews::truncation() const {
    const Diagnostic remedy =
        correction_
            ? diagnostic("use a scan that sees the whole object. If there is air at the side, check {} and {}",
                         Option::Flat, Option::Dark)
            : diagnostic(
                  "use a scan that sees the whole object. If the stack holds intensities, say so with {}, {} and {}",
                  Option::Input, Option::Flat, Option::Dark);
    const auto atSide = [](const std::optional<Survey>& survey) {
        return survey && !survey->content.isUniform ? survey->atSide : 0;
    };
    const auto worst = std::ranges::max_element(surveys_, {}, atSide);
    if (atSide(*worst) > profile_.leastMatter(std::min(blockRows, plane_.rows()))) {
        return Shortfall{fmt::format("the object is cut off sideways: in view {}, the line integrals at the detector's "
                                     "side are {:.3g} from 0",
                                     plan_.views()[worst - surveys_.begin()].number, atSide(*worst)),
                         remedy};
    }
    const bool isSampleAllRound = areAllRound(plan_.coverage(), evenSampleOf(static_cast<int>(surveys_.size())));
    if (!profile_.endsInStep() && !(isSampleAllRound && profile_.endsInStepInManyViews())) return std::nullopt;
    return Shortfall{"the object is cut off sideways: its shadow ends in a step, at a border of empty columns", remedy};
}

std::uint64_t MeasuredViews::starvedCells() const {
    std::uint64_t starved = 0;
    Ceiling all;
    for (const std::optional<Survey>& survey : surveys_) {
        if (!survey || survey->content.isUniform) continue;
        starved += survey->starved;
        all.add(survey->ceiling.highest, survey->ceiling.cells);
        all.add(survey->ceiling.second, 0);
    }
    if (correction_) return starved;
    // Among line integrals, a count of 0 that was raised to half a count lies ln 2 above a count of 1.
    const double perMm = exposure_.law.attenuationPerMm;
    const auto isNear = [&](double value, double wanted) { return std::abs(value - wanted) < 4e-7 * all.highest; };
    const double gap = static_cast<double>(all.highest) - all.second;
    const bool clipped =
        isNear(gap, std::numbers::ln2 / perMm) || isNear(gap, std::numbers::ln2) ||
        (exposure_.photons > 0 && isNear(all.highest, exposure_.law.lineIntegralOfCount(0, exposure_.photons)));
    return clipped ? all.cells : 0;
}

ScannedObject MeasuredViews::object() const {
    ScannedObject object = profile_.object(plane_, plan_.layout());
    std::vector<ViewContent> contents;
    float inWideGaps = 0;
    for (const std::optional<Survey>& survey : surveys_) {
        if (!survey) continue;
        contents.push_back(survey->content);
        if (!survey->content.isUniform) inWideGaps = std::max(inWideGaps, survey->inWideGaps);
    }
    if (contents.size() == surveys_.size()) {
        const double noiseOfMean = profile_.noise() / std::sqrt(static_cast<double>(cellsInView_));
        if (const auto blank = blankViewsOf(contents, noiseOfMean, object.radiusMm, plan_))
            object.shortfalls.push_back(*blank);
    }
    if (const auto cutOff = truncation()) {
        object.shortfalls.push_back(*cutOff);
    } else if (inWideGaps > profile_.leastMatter(1)) {
        object.shortfalls.push_back(
            {fmt::format("the object's shadow crosses a gap of dead cells that is over {} cells wide",
                         DeadCells::mostGapCells),
             diagnostic("choose a volume that needs only live rows, with {} and {}", Option::Size, Option::Center)});
    }
    if (correction_ && correction_->deadCells().count() > 0) {
        object.notes.push_back(fmt::format("{} dead cells of the detector are filled from their neighbours",
                                           correction_->deadCells().count()));
    }
    object.starvedCells = starvedCells();
    return object;
}

}  // namespace phantomscope::app
