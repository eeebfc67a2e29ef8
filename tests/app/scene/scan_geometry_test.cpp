#include "app/scene/scan_geometry.h"

#include <gmock/gmock.h>

#include "app/base/errors.h"
#include "app/io/import.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {
namespace {

using testing::ElementsAre;

constexpr double fieldRadiusMm = 98.63856574719054;

std::vector<int> numbersOf(std::string_view range) {
    std::vector<int> numbers;
    for (const SelectedView& view : selectViews({.views = 10}, range)) numbers.push_back(view.number);
    return numbers;
}

TEST(Rotation, TurnsAboutZFirstAndIsExactAtRightAngles) {
    EXPECT_EQ(rotationOf({0, 0, 90})[0], gpu::Vec3(0, 1, 0));
    EXPECT_EQ(rotationOf({0, 90, 0})[2], gpu::Vec3(1, 0, 0));
    EXPECT_EQ(rotationOf({-270, 0, 0})[1], gpu::Vec3(0, 0, 1));
    EXPECT_EQ(rotationOf({90, 0, 90})[0], gpu::Vec3(0, 0, 1));
    EXPECT_EQ(rotationOf({0, 0, 3'600'030}), rotationOf({0, 0, 30}));
}

TEST(Pose, TheSourceStartsOnXAndTurnsTowardY) {
    const gpu::Pose pose = poseOf({}, {90, 7});
    EXPECT_EQ(pose.sourceMm, gpu::Vec3(0, 1000, 7));
    EXPECT_EQ(pose.detectorCenterMm, gpu::Vec3(0, -230, 7));
    EXPECT_EQ(pose.right, gpu::Vec3(-1, 0, 0));
}

TEST(Helix, ReturnsToItsStartAtEachPass) {
    const Trajectory helix = loadScene("preset:triple-helix").scanner.trajectory;
    EXPECT_NEAR(positionOfView(helix, 240).heightMm, 0, 1e-12);
    EXPECT_EQ(positionOfView(helix, 480), (ScanPosition{240, -2 * fieldRadiusMm, 480}));
    EXPECT_EQ(positionAtAngle(helix, 120.25), positionOfView(helix, 240.5));
    EXPECT_THROW(positionAtAngle(helix, -0.1), InputError);
    EXPECT_THROW(positionAtAngle(helix, 720), InputError);
}

TEST(Helix, EveryViewsAngleLeadsBackToIt) {
    const Trajectory helix{.views = 693, .startDeg = 0.1, .arcDeg = -1000.7, .pitchMm = 31, .passes = 7};
    for (int view = 0; view < helix.views; ++view) {
        const ScanPosition position = positionOfView(helix, view);
        EXPECT_EQ(positionAtAngle(helix, position.angleDeg), position) << view;
    }
}

TEST(Circle, TakesAnyAngle) {
    EXPECT_EQ(positionAtAngle({.arcDeg = 180, .startZMm = 4}, -1000), (ScanPosition{-1000, 4, 320}));
    EXPECT_EQ(positionAtAngle({.arcDeg = 0, .pitchMm = 5}, 30), (ScanPosition{30, 0}));
    EXPECT_EQ(selectAngle({}, -90).front().number, 540);
}

TEST(Figures, OfTheDefaultScanner) {
    const ScannerFigures figures = figuresOf({});
    EXPECT_DOUBLE_EQ(figures.magnification, 1.23);
    EXPECT_DOUBLE_EQ(figures.fieldRadiusMm, fieldRadiusMm);
    EXPECT_NEAR(figures.coverageMm, 158.6, 0.05);
    EXPECT_NEAR(figuresOf({.detector = {.offsetMm = {100, 0}}}).fieldRadiusMm, 177.6, 0.05);
    EXPECT_DOUBLE_EQ(figuresOf({.beam = Beam::Parallel}).fieldRadiusMm, 121.92);
    EXPECT_DOUBLE_EQ(figuresOf({.beam = Beam::Parallel, .detector = {.rotationDeg = {0, 0, 90}}}).fieldRadiusMm,
                     97.536);
}

TEST(Views, AreRangesAsInPython) {
    EXPECT_THAT(numbersOf("4"), ElementsAre(4));
    EXPECT_THAT(numbersOf("2:5"), ElementsAre(2, 3, 4));
    EXPECT_THAT(numbersOf("7:"), ElementsAre(7, 8, 9));
    EXPECT_THAT(numbersOf("::4"), ElementsAre(0, 4, 8));
    EXPECT_THAT(numbersOf("::-4"), ElementsAre(9, 5, 1));
    for (const char* bad : {"", "10", "-1", "5:11", "5:5", "6:2", "1:5:0", "1.5", "a", "1:2:3:4", "99999999999"}) {
        EXPECT_THROW(numbersOf(bad), InputError) << bad;
    }
}

}  // namespace
}  // namespace phantomscope::app
