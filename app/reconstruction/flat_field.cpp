#include "app/reconstruction/flat_field.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app {
namespace {

/// A cell is dead if the open beam gives it no more than this share of the median cell's signal.
constexpr float deadShare = 0.02F;

gpu::View finiteFrame(ViewSource& frames, int index, std::vector<float>& buffer, gpu::Workspace& workspace) {
    gpu::View frame = workspace.take(frames.lend(index, buffer));
    if (!std::isfinite(workspace.run(frame.size(), gpu::SumCells{frame.data()}).sums[0]))
        throw InputError("{:?}: frame {} holds NaN or infinity", frames.shape().name, index);
    return frame;
}

}  // namespace

std::vector<int> evenSampleOf(int views) {
    constexpr int most = 24;
    std::vector<int> sample(std::min(views, most));
    for (std::size_t index = 0; index < sample.size(); ++index)
        sample[index] = static_cast<int>(index * views / sample.size());
    return sample;
}

FlatFieldCorrection::Frames::Frames(const ReferenceField& field, const ViewSource& stack)
    : workspace_(stack.workspace()) {
    const gpu::Size size = stack.shape().viewSize();
    if (const double* level = std::get_if<double>(&field)) {
        cells_ = workspace_.make(size, gpu::SetCells{static_cast<float>(*level)});
        return;
    }
    const auto& frames = std::get<std::shared_ptr<ViewSource>>(field);
    const int count = frames->shape().views;
    if (count > 1 && count == stack.shape().views) {
        byView_ = frames;
        return;
    }
    const auto sums = workspace_.zeros<double>(size);
    for (int index = 0; index < count; ++index)
        workspace_.run(size, gpu::AddFrame{finiteFrame(*frames, index, buffer_, workspace_).data(), sums.data()});
    cells_ =
        workspace_.make(size, gpu::Convert<double, float>{.from = sums.data(), .divisor = static_cast<double>(count)});
}

gpu::View FlatFieldCorrection::Frames::of(int view) {
    return byView_ ? finiteFrame(*byView_, view, buffer_, workspace_) : cells_;
}

FlatFieldCorrection::FlatFieldCorrection(const ReferenceFields& fields, const gpu::Exposure& exposure,
                                         ViewSource& stack, std::span<const int> sample)
    : workspace_(stack.workspace()),
      flat_(fields.flat, stack),
      dark_(fields.dark, stack),
      photons_(exposure.photons),
      law_(workspace_.load(exposure.law)) {
    const gpu::Size size = stack.shape().viewSize();
    const auto open = workspace_.allocate<float>(size);
    const auto brightest = workspace_.zeros<float>(size);
    workspace_.run(size, gpu::SetCells{HUGE_VALF, open.data()});
    std::vector<float> buffer;
    for (const int view : sample) {
        const gpu::View cells = stack.lend(view, buffer), flat = flat_.of(view), dark = dark_.of(view);
        workspace_.run(size, gpu::SurveyLight{{cells.data(), flat.data(), dark.data()}, open.data(), brightest.data()});
    }
    const std::vector<float> ranges = onHost(open);
    openBeam_ = quantileOf(ranges, 0.5);
    std::vector<bool> isDead;
    isDead.reserve(ranges.size());
    for (const float range : ranges) isDead.push_back(openBeam_ <= 0 || range <= deadShare * openBeam_);
    markUnlitCells(onHost(brightest), size.columns, isDead);
    deadCells_ = DeadCells(std::move(isDead), size.columns, workspace_);
}

float FlatFieldCorrection::leastSignal(const gpu::Intensities& view, gpu::Size size) const {
    if (openBeam_ > 2) return 0.5F;
    if (photons_ > 0) return static_cast<float>(0.5 * openBeam_ / photons_);
    const float leastPositive = -workspace_.run(size, gpu::FindLeastSignal{view}).highest();
    return std::max(std::min(openBeam_, leastPositive) / 2, std::numeric_limits<float>::denorm_min());
}

FlatFieldCorrection::Corrected FlatFieldCorrection::apply(int view, const gpu::View& intensities, int first, int end) {
    const gpu::Size size = intensities.size();
    const gpu::View flat = flat_.of(view), dark = dark_.of(view);
    const gpu::Intensities given{intensities.data(), flat.data(), dark.data()};
    const auto cells = workspace_.allocate<float>(size);
    const gpu::ToLineIntegrals step{
        given, deadCells_.marks().data(), law_.view, leastSignal(given, size), first, end, cells.data()};
    const auto [starved, unlit] = workspace_.run(size, step).sums;
    if (unlit > 0) throw InputError("in frame {}, the flat field is not brighter than the dark field", view);
    deadCells_.fill(cells);
    return {cells, static_cast<std::size_t>(starved)};
}

}  // namespace phantomscope::app
