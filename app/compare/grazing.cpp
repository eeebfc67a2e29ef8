#include "app/compare/grazing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "gpu/math/bounds.h"
#include "gpu/reference/spectral_reference.h"

namespace phantomscope::app::diagnosis {
namespace {

/// As a share of the scanner's size, this is about eight float32 steps: 1.2 µm on the default scanner.
constexpr double roundingShare = 1e-6;
/// A ray that is off by more than this share of a cell is misplaced, whatever the reason.
constexpr double mostCellShare = 0.02;

/// A stretch of a ray, in millimetres from its start.
struct Stretch {
    double enter, leave;

    bool holds(double place) const { return enter < place && place < leave; }
};

/// Where a solid lies on every one of the moved rays, and where it lies on any.
struct Crossing {
    double density;
    Stretch always{-HUGE_VAL, HUGE_VAL};
    Stretch sometimes{HUGE_VAL, -HUGE_VAL};
};

double roundingOf(const gpu::Pose& pose, const gpu::Detector& detector) {
    const double sourceMm = detector.beam == Beam::Cone ? glm::length(pose.sourceMm) : 0;
    const double sizeMm = sourceMm + std::max(glm::length(pose.detectorCenterMm), detector.widthMm() / 2);
    const double shrink = sourceMm > 0 ? sourceMm / glm::distance(pose.sourceMm, pose.detectorCenterMm) : 1;
    const double cellMm = std::min(detector.cellWidthMm, detector.cellHeightMm) * std::min(shrink, 1.0);
    return std::min(roundingShare * sizeMm, mostCellShare * cellMm);
}

/// The ray itself, and four beside it. Those are placed diagonally, so that they lie on both sides of a level or an
/// upright face.
std::array<gpu::reference::Line, 5> bundleAround(gpu::reference::Line ray, const gpu::Vec3& upward, double spreadMm) {
    ray.step = glm::normalize(ray.step);
    const gpu::Vec3 side = glm::cross(ray.step, upward);
    const gpu::Vec3 across = side * (spreadMm / std::max(glm::length(side), 1e-300));
    const gpu::Vec3 up = glm::cross(across, ray.step);
    const auto movedBy = [&](const gpu::Vec3& move) {
        return gpu::reference::Line{ray.start + move, ray.step, ray.least};
    };
    return {ray, movedBy(across + up), movedBy(across - up), movedBy(up - across), movedBy(-up - across)};
}

ValueRange densityAt(double place, const std::vector<Crossing>& crossings, Overlap overlap) {
    ValueRange density;
    for (const Crossing& crossing : crossings) {
        if (!crossing.sometimes.holds(place)) continue;
        const ValueRange base = overlap == Overlap::Add ? density : ValueRange();
        const ValueRange inside{base.least + crossing.density, base.most + crossing.density};
        density = crossing.always.holds(place)
                      ? inside
                      : ValueRange{std::min(density.least, inside.least), std::max(density.most, inside.most)};
    }
    return density;
}

/// Walks from surface to surface, and sums the least and the greatest density that each step may have.
ValueRange integralOver(const std::vector<Crossing>& crossings, Overlap overlap) {
    std::vector<double> cuts;
    for (const Crossing& crossing : crossings) {
        cuts.insert(cuts.end(), {crossing.sometimes.enter, crossing.sometimes.leave});
        if (crossing.always.enter < crossing.always.leave)
            cuts.insert(cuts.end(), {crossing.always.enter, crossing.always.leave});
    }
    std::ranges::sort(cuts);
    ValueRange sum;
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
        const ValueRange density = densityAt((cuts[cut - 1] + cuts[cut]) / 2, crossings, overlap);
        sum.least += density.least * (cuts[cut] - cuts[cut - 1]);
        sum.most += density.most * (cuts[cut] - cuts[cut - 1]);
    }
    return sum;
}

Crossing crossingOf(const gpu::Solid& solid, const gpu::Plane* planes, std::span<const gpu::reference::Line> bundle) {
    Crossing crossing{solid.density};
    for (const gpu::reference::Line& ray : bundle) {
        const gpu::reference::Interval inside = gpu::reference::intervalOf(solid, planes, ray);
        const Stretch own = inside.length() > 0 ? Stretch{inside.offset + inside.enter, inside.offset + inside.leave}
                                                : Stretch{HUGE_VAL, -HUGE_VAL};
        crossing.always = {std::max(crossing.always.enter, own.enter), std::min(crossing.always.leave, own.leave)};
        crossing.sometimes = {std::min(crossing.sometimes.enter, own.enter),
                              std::max(crossing.sometimes.leave, own.leave)};
    }
    return crossing;
}

/// Under a spectrum, the range of the line integrals of the rays themselves.
ValueRange spectralRangeOver(std::span<const gpu::reference::Line> bundle, const gpu::Model& model,
                             const gpu::reference::PackedEnergies& packed) {
    const gpu::reference::Energies energies = packed.view(packed.numbers().data(), gpu::Moment::Signal);
    ValueRange range{HUGE_VAL, -HUGE_VAL};
    for (const gpu::reference::Line& ray : bundle) {
        const double value = model.spectrum->law.lineIntegralOf(attenuationAlong(model.view(), energies, ray));
        range = {std::min(range.least, value), std::max(range.most, value)};
    }
    return range;
}

}  // namespace

GrazingRays::GrazingRays(const gpu::Model& model, const gpu::Pose& pose, const gpu::Detector& detector)
    : model_(model), pose_(pose), detector_(detector), roundingMm_(roundingOf(pose, detector)) {
    const gpu::ViewFrame frame = gpu::frameOf(pose, detector);
    if (model.spectrum) energies_ = std::make_shared<const gpu::reference::PackedEnergies>(model.spectrum.get());
    boxes_.reserve(model.solids.size());
    for (const gpu::Solid& solid : model.solids) boxes_.push_back(gpu::boundsOf(solid, frame, detector));
}

ValueRange GrazingRays::blend(const ValueRange& one, const ValueRange& other, double share) const {
    if (share == 1) return other;
    if (!model_.spectrum) return {std::lerp(one.least, other.least, share), std::lerp(one.most, other.most, share)};
    const gpu::BeamLaw& law = model_.spectrum->law;
    return {law.blend(one.least, other.least, share), law.blend(one.most, other.most, share)};
}

ValueRange GrazingRays::rangeOf(int column, int row) const {
    std::vector<const gpu::Solid*> near;
    for (std::size_t solid = 0; solid < boxes_.size(); ++solid) {
        if (boxes_[solid].meets({column - 1, column + 2, row - 1, row + 2})) near.push_back(&model_.solids[solid]);
    }
    const int side = detector_.subsamples;
    ValueRange mean;
    std::vector<Crossing> crossings;
    for (int down = 0; down < side; ++down) {
        const double upMm = (detector_.rows / 2.0 - row - (down + 0.5) / side) * detector_.cellHeightMm;
        for (int across = 0; across < side; ++across) {
            const double acrossMm = (column + (across + 0.5) / side - detector_.columns / 2.0) * detector_.cellWidthMm;
            const auto bundle =
                bundleAround(gpu::reference::lineThrough(pose_, detector_, acrossMm, upMm), pose_.up, roundingMm_);
            crossings.clear();
            for (const gpu::Solid* solid : near) {
                const Crossing crossing = crossingOf(*solid, model_.planes.data(), bundle);
                if (crossing.sometimes.enter < crossing.sometimes.leave) crossings.push_back(crossing);
            }
            const ValueRange integral =
                energies_ ? spectralRangeOver(bundle, model_, *energies_) : integralOver(crossings, model_.overlap);
            mean = blend(mean, integral, 1.0 / (down * side + across + 1));
        }
    }
    return mean;
}

}  // namespace phantomscope::app::diagnosis
