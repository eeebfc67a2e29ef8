#include "app/reconstruction/flat_field.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app {
namespace {

/// A cell is dead if the open beam gives it no more than this share of the median cell's signal.
constexpr float deadShare = 0.02F;

std::vector<float> finiteFrame(ViewSource& frames, int index) {
    std::vector<float> cells = frames.read(index);
    if (!std::ranges::all_of(cells, [](float cell) { return std::isfinite(cell); }))
        throw InputError("{:?}: frame {} holds NaN or infinity", frames.shape().name, index);
    return cells;
}

[[noreturn]] void refuseFrame(int view) {
    throw InputError("in frame {}, the flat field is not brighter than the dark field", view);
}

}  // namespace

std::vector<int> evenSampleOf(int views) {
    constexpr int most = 24;
    std::vector<int> sample(std::min(views, most));
    for (std::size_t index = 0; index < sample.size(); ++index)
        sample[index] = static_cast<int>(index * views / sample.size());
    return sample;
}

FlatFieldCorrection::Frames::Frames(const ReferenceField& field, const StackShape& stack) {
    if (const double* level = std::get_if<double>(&field)) {
        cells_.assign(stack.cells(), static_cast<float>(*level));
        return;
    }
    const auto& frames = std::get<std::shared_ptr<ViewSource>>(field);
    const int count = frames->shape().views;
    if (count > 1 && count == stack.views) {
        byView_ = frames;
        return;
    }
    std::vector<double> sums(stack.cells());
    for (int index = 0; index < count; ++index)
        std::ranges::transform(sums, finiteFrame(*frames, index), sums.begin(), std::plus());
    cells_.resize(sums.size());
    std::ranges::transform(sums, cells_.begin(), [count](double sum) { return static_cast<float>(sum / count); });
}

const std::vector<float>& FlatFieldCorrection::Frames::of(int view) {
    if (byView_) cells_ = finiteFrame(*byView_, view);
    return cells_;
}

const float* FlatFieldCorrection::Frames::anywhere(int view) {
    if (byView_ && byView_->onCard() != nullptr) return byView_->onCard() + view * byView_->shape().cells();
    return of(view).data();
}

FlatFieldCorrection::FlatFieldCorrection(const ReferenceFields& fields, gpu::Exposure exposure, ViewSource& stack,
                                         std::span<const int> sample)
    : flat_(fields.flat, stack.shape()), dark_(fields.dark, stack.shape()), exposure_(std::move(exposure)) {
    std::vector<float> open(stack.shape().cells(), HUGE_VALF);
    std::vector<float> brightest(open.size());
    for (const int view : sample) {
        const std::vector<float> cells = stack.read(view);
        const std::vector<float>& flat = flat_.of(view);
        const std::vector<float>& dark = dark_.of(view);
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            const float range = flat[cell] - dark[cell];
            open[cell] = std::min(open[cell], range);
            if (range > 0) brightest[cell] = std::max(brightest[cell], (cells[cell] - dark[cell]) / range);
        }
    }
    openBeam_ = quantileOf(open, 0.5);
    for (const float range : open) isDead_.push_back(openBeam_ <= 0 || range <= deadShare * openBeam_);
    markUnlitCells(brightest, stack.shape().columns, isDead_);
    deadCells_ = DeadCells(isDead_, stack.shape().columns);
}

float FlatFieldCorrection::leastSignal(const std::function<float()>& leastPositive) const {
    if (openBeam_ > 2) return 0.5F;
    if (exposure_.photons > 0) return static_cast<float>(0.5 * openBeam_ / exposure_.photons);
    return std::max(std::min(openBeam_, leastPositive()) / 2, std::numeric_limits<float>::denorm_min());
}

std::size_t FlatFieldCorrection::apply(int view, std::span<float> cells, std::size_t first, std::size_t end) {
    const std::vector<float>& flat = flat_.of(view);
    const std::vector<float>& dark = dark_.of(view);
    std::ranges::transform(cells, dark, cells.begin(), std::minus());
    const float least = leastSignal([&] {
        float lowest = HUGE_VALF;
        for (const float signal : cells) lowest = signal > 0 ? std::min(lowest, signal) : lowest;
        return lowest;
    });
    std::size_t starved = 0;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (isDead_[cell]) continue;
        const double range = flat[cell] - dark[cell];
        if (range <= 0) refuseFrame(view);
        if (cells[cell] <= 0 && cell >= first && cell < end) ++starved;
        cells[cell] = static_cast<float>(exposure_.law.lineIntegralOf(range, cells[cell] > 0 ? cells[cell] : least));
    }
    deadCells_.fill(cells);
    return starved;
}

void FlatFieldCorrection::prepare(gpu::CardView& cells) {
    cells.setFields(flat_.anywhere(0), dark_.anywhere(0));
    cells.setDeadCells(deadCells_.fills(), deadCells_.secondRound());
}

std::size_t FlatFieldCorrection::apply(int view, gpu::CardView& cells, std::size_t first, std::size_t end) {
    if (hasFramesByView()) cells.setFields(flat_.anywhere(view), dark_.anywhere(view));
    cells.subtractDark();
    const float least = leastSignal([&] { return cells.survey(0, isDead_.size()).leastPositive; });
    const std::int64_t starved = cells.toLineIntegrals(exposure_.law, least, first, end);
    if (starved < 0) refuseFrame(view);
    return starved;
}

}  // namespace phantomscope::app
