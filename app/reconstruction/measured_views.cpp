#include "app/reconstruction/measured_views.h"

#include <tbb/enumerable_thread_specific.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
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
/// So many cells are first tested together, in vectors. Few such parts have one that matters.
constexpr std::size_t cellsAtAGlance = 256;

/// In several totals, which the compiler makes a vector.
double sumOf(std::span<const float> cells) {
    std::array<double, 16> totals{};
    std::size_t place = 0;
    for (; place + totals.size() <= cells.size(); place += totals.size()) {
        for (std::size_t lane = 0; lane < totals.size(); ++lane) totals[lane] += cells[place + lane];
    }
    return std::reduce(totals.begin(), totals.end()) +
           std::reduce(cells.begin() + static_cast<std::ptrdiff_t>(place), cells.end(), 0.0);
}

}  // namespace

MeasuredViews::MeasuredViews(const ScanPlan& plan, gpu::Exposure exposure, ViewSource& stack,
                             const std::optional<ReferenceFields>& fields, const gpu::StopCheck& stop)
    : plan_(plan),
      exposure_(std::move(exposure)),
      cellsInView_(stack.shape().cells()),
      sides_(sidesThatMatter(plan.layout(), plan.coverage())),
      plane_(plan.layout(), stack.shape().columns),
      profile_(plane_, sides_),
      surveys_(plan.views().size()) {
    const std::vector<int> sample = evenSampleOf(stack.shape().views);
    if (fields) correction_.emplace(*fields, exposure, stack, sample);
    std::vector<StackProfile> profiles(sample.size(), profile_);
    asIfInOrder(sample.size(), readsInParallel(stack), [&](std::size_t index) {
        gpu::throwIfStopped(stop);
        std::vector<float> cells;
        read(stack, sample[index], cells);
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

ViewReader MeasuredViews::readerOnCard(const ViewSource& stack, int device) {
    // Each wait for the card is long beside the work, so each thread has a view of its own there.
    const auto views = std::make_shared<tbb::enumerable_thread_specific<std::unique_ptr<gpu::CardView>>>();
    const auto readView = [this, &stack, device, views, telling = tellingCells()](std::size_t view,
                                                                                  std::vector<float>& cells) {
        std::unique_ptr<gpu::CardView>& onCard = views->local();
        if (!onCard) {
            onCard = gpu::makeCardView(cellsInView_, device);
            if (correction_) correction_->prepare(*onCard);
        }
        return readOnCard(stack, view, *onCard, telling, cells);
    };
    return {readView, readsInParallel(stack)};
}

std::span<const float> MeasuredViews::readOnCard(const ViewSource& stack, std::size_t view, gpu::CardView& onCard,
                                                 std::span<const std::uint32_t> telling, std::vector<float>& cells) {
    onCard.load(stack.onCard() + view * cellsInView_);
    gpu::CellSurvey whole = onCard.survey(0, cellsInView_);
    checkCells(stack, view, whole.sum, 0);
    Survey survey{.content = {.isUniform = whole.lowest == whole.ceiling.highest}};
    const std::size_t first = plan_.rows().firstCell();
    const std::size_t end = first + plan_.rows().detector().cells();
    if (correction_) {
        survey.starved = correction_->apply(static_cast<int>(view), onCard, first, end);
        whole = onCard.survey(0, cellsInView_);
    }
    const gpu::CellSurvey needed = end - first == cellsInView_ ? whole : onCard.survey(first, end);
    checkCells(stack, view, needed.sum, std::max(-needed.lowest, needed.ceiling.highest));
    survey.ceiling = needed.ceiling;
    survey.content.mean = whole.sum / static_cast<double>(cellsInView_);
    cells.resize(cellsInView_);
    onCard.pick(telling, cells);
    addTo(survey, cells);
    surveys_[view] = survey;
    return onCard.cells();
}

std::vector<std::uint32_t> MeasuredViews::tellingCells() const {
    std::vector<std::uint32_t> cells;
    for (int row = 0; row < plane_.rows() && plane_.columns() > 0; ++row) {
        for (const int side : sides_) cells.push_back(plane_.cellAt(plane_.columnFrom(side, 0), row));
        const bool isWhole = plan_.layout().isOffset() && row % (plane_.rows() / 32 + 1) == 0;
        for (int column = 0; isWhole && column < plane_.columns(); ++column)
            cells.push_back(plane_.cellAt(column, row));
    }
    if (!correction_) return cells;
    for (const gpu::CellFill& fill : correction_->deadCells().fills()) {
        if (fill.gapCells > DeadCells::mostGapCells) cells.push_back(static_cast<std::uint32_t>(fill.cell));
    }
    return cells;
}

void MeasuredViews::addTo(Survey& survey, std::span<const float> cells) const {
    const std::size_t first = plan_.rows().firstCell();
    if (correction_)
        survey.inWideGaps =
            correction_->deadCells().largestInWideGaps(cells, first, first + plan_.rows().detector().cells());
    if (plan_.layout().isOffset()) survey.content.toNearSideMm = distanceToNearSide(cells);
    survey.atSide = largestAtSides(cells);
}

void MeasuredViews::read(ViewSource& stack, std::size_t view, std::vector<float>& cells) {
    stack.readInto(static_cast<int>(view), cells);
    double sum = sumOf(cells);
    checkCells(stack, view, sum, 0);
    Survey survey{.content = {.isUniform = std::equal(cells.begin() + 1, cells.end(), cells.begin())}};
    const std::size_t first = plan_.rows().firstCell();
    const std::size_t end = first + plan_.rows().detector().cells();
    if (correction_) {
        survey.starved = correction_->apply(static_cast<int>(view), cells, first, end);
        sum = sumOf(cells);
    }
    for (std::size_t start = first; start < end; start += cellsAtAGlance) {
        const std::span part = std::span(cells).subspan(start, std::min(cellsAtAGlance, end - start));
        const float notable = std::min(survey.ceiling.second, largestValue);
        int count = 0;
        for (const float cell : part)
            count += static_cast<int>(!(cell <= notable)) + static_cast<int>(cell < -largestValue);
        for (const float cell : count > 0 ? part : part.first(0)) {
            if (cell > survey.ceiling.second) survey.ceiling.add(cell);
            if (!(std::abs(cell) <= largestValue)) checkCells(stack, view, 0, cell);
        }
    }
    survey.content.mean = sum / static_cast<double>(cells.size());
    addTo(survey, cells);
    surveys_[view] = survey;
}

double MeasuredViews::largestAtSides(std::span<const float> cells) const {
    const int rows = std::min(blockRows, plane_.rows());
    double largest = 0;
    for (const int side : sides_) {
        for (int first = 0; first + rows <= plane_.rows() && plane_.columns() > 0; ++first) {
            double sum = 0;
            for (int row = first; row < first + rows; ++row) sum += plane_.at(cells, plane_.columnFrom(side, 0), row);
            largest = std::max(largest, std::abs(sum) / rows);
        }
    }
    return largest;
}

double MeasuredViews::distanceToNearSide(std::span<const float> cells) const {
    const BeamLayout& layout = plan_.layout();
    double weights = 0, moment = 0;
    for (int row = 0; row < plane_.rows(); ++row) {
        for (int column = 0; column < plane_.columns(); ++column) {
            const double value = plane_.at(cells, column, row);
            weights += value * value;
            moment += value * value * plane_.placeMm(column);
        }
    }
    return weights > 0 ? layout.bothSidesMm() + layout.farSide() * moment / weights : 0;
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
    if (!profile_.endsInStep()) return std::nullopt;
    return Shortfall{"the object is cut off sideways: its shadow ends in a step, at a border of empty columns", remedy};
}

std::uint64_t MeasuredViews::starvedCells() const {
    std::uint64_t starved = 0;
    gpu::Ceiling all;
    for (const std::optional<Survey>& survey : surveys_) {
        if (!survey || survey->content.isUniform) continue;
        starved += survey->starved;
        all.add(survey->ceiling);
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
