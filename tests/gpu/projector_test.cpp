// What every projector promises besides accuracy.
#include <gmock/gmock.h>

#include <atomic>
#include <random>

#include "app/io/import.h"
#include "app/io/scene/presets.h"
#include "app/scan/doctor.h"
#include "app/scene/scan_geometry.h"
#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

View smallHead(double angleDeg) {
    return {app::modelOf(app::loadScene("preset:head").phantom).solids,
            app::poseOf({}, {angleDeg, 0}),
            {203, 157, 1.2, 1.3, 3}};
}

View manySpheres(int count, const gpu::Detector& detector) {
    std::mt19937 random(7);
    std::uniform_real_distribution place(-20.0, 20.0);
    View view{{}, app::poseOf({}, {10, 0}), detector};
    for (int i = 0; i < count; ++i) {
        view.solids.push_back(
            app::solidOf({.centerMm = {place(random), place(random), place(random)}, .halfAxesMm = {2, 2, 2}}));
    }
    return view;
}

using Promises = ProjectorTest;

TEST_P(Promises, NoShapesGiveExactZeros) {
    EXPECT_THAT(project(projector(), {{}, app::poseOf({}, {}), {33, 9, 1, 1, 2}}), testing::Each(0.0));
}

TEST_P(Promises, AViewDoesNotDependOnItsBatchOrTheRun) {
    const std::vector<gpu::Pose> poses{smallHead(0).pose, smallHead(33).pose, smallHead(250).pose};
    const std::vector<double> alone = project(projector(), smallHead(33));
    EXPECT_EQ(project(projector(), smallHead(33)), alone);

    const auto batch = projector().allocate(smallHead(0).detector, 3);
    projector().project(poses, *batch, {});
    const auto middleOf = [&](auto cells) {
        return std::vector<double>(cells.begin() + alone.size(), cells.end() - alone.size());
    };
    EXPECT_EQ(std::visit(middleOf, batch->onHost()), alone);
}

TEST_P(Promises, EveryPresetMeetsTheBound) {
    for (const app::Preset& preset : app::presets()) {
        const app::Scene scene = app::loadScene("preset:" + std::string(preset.name));
        gpu::Detector strip = app::detectorOf(scene.scanner);
        strip.rows = optimised ? 60 : 3;
        strip.subsamples = 4;
        // The reference meets every shape on every ray.
        if (scene.phantom.shapes.size() > 100) strip = {optimised ? 400 : 20, 2, 0.254, 0.254, 3};
        gpu::Pose pose = app::poseOf(scene.scanner, {50, 0});
        pose.detectorCenterMm.z = -32;
        EXPECT_TRUE(isAccurate({app::modelOf(scene.phantom).solids, pose, strip})) << preset.name;
    }
}

TEST_P(Promises, MoreShapesThanOneRoundOfMasksHolds) {
    EXPECT_TRUE(isAccurate(manySpheres(1100, {41, 37, 1.2, 1.2, optimised ? 2 : 1})));
}

TEST_P(Promises, TheWidestAndTheTallestDetector) {
    View view = smallHead(20);
    view.detector = {16384, 1, 0.015, 0.015, 2};
    EXPECT_TRUE(isAccurate(view));
    view.detector = {1, 16384, 0.015, 0.015, 2};
    EXPECT_TRUE(isAccurate(view));
}

TEST_P(Promises, TheMostSubRays) {
    EXPECT_TRUE(isAccurate(manySpheres(3, {19, 17, 2, 2, gpu::maxSubsamples})));
}

TEST_P(Promises, HeavyWorkIsCutUpAndCanBeStopped) {
    // Each plate is seen nearly edge-on and makes a row of edge cells, whose sub-rays are all traced.
    View view{{}, app::poseOf({}, {}), {960, 768, 0.254, 0.254, gpu::maxSubsamples}};
    for (int plate = -1000; plate < 1000; ++plate)
        view.solids.push_back(app::solidOf({"", app::ShapeType::Box, true, 1, {0, 0, 0.07 * plate}, {5, 99, 0.02}}));
    const auto images = projector().allocate(view.detector, 1);
    projector().setModel(view.model());
    std::atomic<int> asked = 0;
    EXPECT_THROW(projector().project({&view.pose, 1}, *images, [&] { return ++asked > 3; }), gpu::Cancelled);
    EXPECT_TRUE(isAccurate(smallHead(5)));
}

TEST_P(Promises, WorkThatWasCutUpIsWhole) {
    if (!projector().onDevice()) GTEST_SKIP() << "only the card cuts a view into launches";
    const View view{
        std::vector(4, app::solidOf({.centerMm = {1000, 0, 0}})), app::poseOf({}, {}), {1001, 701, 0.254, 0.254, 20}};
    EXPECT_THAT(project(projector(), view), testing::Each(testing::DoubleNear(200, 1e-4)));
}

/// On a card, so many shapes with so many sub-rays are cut into several launches, which add up.
TEST_P(Promises, AHeapOfEllipsoidsOnOneTile) {
    View view{{app::solidOf({})}, app::poseOf({}, {}), {3, 2, 1, 1, gpu::maxSubsamples}};
    const double one = view.referenceAt(2, 1);
    view.solids.resize(1100, view.solids.front());
    const auto count = static_cast<double>(view.solids.size());
    EXPECT_NEAR(project(projector(), view).back() / count, one, 1e-4 * one);
}

/// A card takes the shadows of a few shapes from the host, and works out those of more by itself.
TEST_P(Promises, AShapeOutsideTheBeamChangesNoValue) {
    View view = smallHead(33);
    view.detector = {203, 157, 0.3, 0.3, 3};
    view.solids.resize(16, app::solidOf({.centerMm = {0, 0, 900}}));
    const std::vector<double> few = project(projector(), view);
    view.solids.push_back(view.solids.back());
    EXPECT_EQ(project(projector(), view), few);
}

/// A card gets a long list in parts, through memory that it uses again.
TEST_P(Promises, EveryShapeOfALongListCounts) {
    for (const int count : {14'000, 15'000, 40'000, 30'000}) {
        View view{{app::solidOf({})}, app::poseOf({}, {}), {1, 1, 1, 1, 1}};
        view.solids.resize(count, app::solidOf({.centerMm = {0, 0, 900}}));
        for (int index = count - 1; index > 0; index -= 500) view.solids[index] = view.solids.front();
        const int inBeam = count / 500 + 1;
        EXPECT_NEAR(project(projector(), view).front(), 100 * inBeam, 0.01) << count;
    }
}

/// A card gives each warp several tiles once a launch has very many.
TEST_P(Promises, AViewOfALongBatchIsTheSameAsAlone) {
    const int views = projector().onDevice() && projector().precision() == gpu::Precision::Single ? 6000 : 3;
    const View view = manySpheres(5, {35, 133, 1.5, 0.4, 2});
    const std::vector<double> alone = project(projector(), view);
    const auto batch = projector().allocate(view.detector, views);
    batch->fillWithNan();
    projector().project(std::vector(views, view.pose), *batch, {});
    const auto lastOf = [&](auto cells) { return std::vector<double>(cells.end() - alone.size(), cells.end()); };
    EXPECT_EQ(std::visit(lastOf, batch->onHost()), alone);
}

TEST_P(Promises, PassesTheDoctor) {
    const app::BackendCheck check = app::checkProjector(projector());
    EXPECT_EQ(check.verdict, app::Verdict::Passed) << check.detail;
}

INSTANTIATE_FOR_PROJECTORS(Promises);

TEST(Threads, DoNotChangeAValue) {
    const View view = manySpheres(300, {203, 157, 0.3, 0.3, 3});
    EXPECT_EQ(project(*gpu::makeCpuProjector(gpu::Precision::Single, 1), view),
              project(*gpu::makeCpuProjector(gpu::Precision::Single, 0), view));
}

}  // namespace
}  // namespace phantomscope::test
