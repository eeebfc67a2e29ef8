#include "gpu/projector.h"

#include <algorithm>
#include <utility>

namespace phantomscope::gpu {
namespace {

/// How a shared model differs from the one before it. This is the pointer's deleter, so that a copy of the model, which
/// may be changed further, does not carry it along.
struct Revision {
    std::weak_ptr<const Model> before;
    std::size_t firstSolid, endSolid;

    void operator()(const Model* model) const { delete model; }
};

/// This holds even when the model is gone.
bool isSame(const std::weak_ptr<const Model>& one, const std::weak_ptr<const Model>& other) {
    return !one.owner_before(other) && !other.owner_before(one);
}

}  // namespace

std::shared_ptr<const Model> revised(const std::shared_ptr<const Model>& before, Model model) {
    const std::vector<Solid>& solids = model.solids;
    if (!before || before->solids.size() != solids.size() || before->planes != model.planes ||
        before->overlap != model.overlap || before->spectrum != model.spectrum || before->motions != model.motions) {
        return std::make_shared<const Model>(std::move(model));
    }
    const auto first = std::ranges::mismatch(solids, before->solids).in1;
    if (first == solids.end()) return before;
    const auto end = std::mismatch(solids.rbegin(), solids.rend(), before->solids.rbegin()).first.base();
    const Revision revision{before, static_cast<std::size_t>(first - solids.begin()),
                            static_cast<std::size_t>(end - solids.begin())};
    return {new Model(std::move(model)), revision};
}

Images& Projector::spareFor(const Images& images, Spare use) {
    std::unique_ptr<Images>& spare = spares_.at(static_cast<std::size_t>(use));
    fit(spare, images.detector(), images.views());
    return *spare;
}

void Projector::project(std::span<const Pose> poses, Images& images, const StopCheck& stop, std::size_t firstView,
                        Moment moment) {
    if (std::cmp_greater(firstView + poses.size(), images.views())) throw std::logic_error("each pose needs a view");
    fillViews(poses, images, firstView, moment, stop);
}

void Projector::fit(std::unique_ptr<Images>& images, const Detector& detector, int views) {
    if (images && images->views() == views && images->detector().cells() == detector.cells()) {
        images->describeAs(detector);
        return;
    }
    images.reset();
    images = allocate(detector, views);
}

void Projector::setModel(const Model& model) {
    sharedModel_.reset();
    loadModel(model);
}

void Projector::useModel(const std::shared_ptr<const Model>& model) {
    if (isSame(sharedModel_, model)) return;
    const auto* revision = std::get_deleter<Revision>(model);
    const bool follows = revision != nullptr && isSame(sharedModel_, revision->before);
    sharedModel_.reset();
    if (follows) {
        reviseModel(*model, revision->firstSolid, revision->endSolid);
    } else {
        loadModel(*model);
    }
    sharedModel_ = model;
}

}  // namespace phantomscope::gpu
