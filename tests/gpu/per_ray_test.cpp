// The per-ray path at the edge of each condition of float32, and where a card cuts it up.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "gpu/hardware.h"
#include "gpu/math/local_rays.h"
#include "gpu/math/shadow.h"
#include "tests/support/accuracy.h"
#include "tests/support/forbild_head.h"
#include "tests/support/heavy_scenes.h"

namespace phantomscope::test {
namespace {

using app::ShapeType;

constexpr std::array allTypes{ShapeType::Ellipsoid, ShapeType::Box, ShapeType::Cylinder, ShapeType::Cone};

View viewOfShapes(const app::Shapes& shapes, const app::Detector& detector, app::Scanner scanner = {}) {
    scanner.detector = detector;
    return viewOf({.phantom = {"", app::Overlap::Replace, shapes}, .scanner = scanner}, {});
}

gpu::LocalRays raysIn(const View& view) {
    const gpu::ViewFrame frame = gpu::frameOf(view.pose, view.detector);
    const gpu::Solid& solid = view.solids.front();
    const gpu::CellBox box = gpu::shadowOf(solid, frame, view.detector, view.overlap == gpu::Overlap::Add).box;
    const gpu::Model model = view.model();
    return gpu::localRaysOf(gpu::layeredViewOf(model.view()), 0, frame, view.detector, box);
}

bool takesFloat32(const View& view) {
    return !raysIn(view).needsFloat64;
}

using PerRay = ProjectorTest;

TEST_P(PerRay, ArcOfACurvedDetector) {
    const auto arrange = [](double cellMm) {
        return viewOfShapes({{.type = ShapeType::Box, .halfAxesMm = {30, 200, 30}, .rotationDeg = {0, 20, 5}}},
                            {100, 5, {cellMm, 2}, 2, {}, {}, 100}, {app::Beam::Parallel});
    };
    EXPECT_NEAR(expectAccurateAtEdge(arrange, 1, 3, takesFloat32) * 50 / 100, gpu::thresholds::maxHalfArc, 1e-9);
}

TEST_P(PerRay, RaysOfVeryDifferentLengths) {
    const auto arrange = [](double distanceMm) {
        return viewOfShapes({{.type = ShapeType::Cylinder}}, {31, 29, {2, 2}, 2}, {app::Beam::Cone, distanceMm, 0});
    };
    EXPECT_NEAR(expectAccurateAtEdge(arrange, 20, 0.5, takesFloat32), 60 / (gpu::thresholds::maxLengthRatio - 1), 1e-6);
}

TEST_P(PerRay, PlateTooThinForFloat32) {
    const auto arrange = [](double halfMm) {
        return viewOfShapes({{.type = ShapeType::Box, .halfAxesMm = {halfMm, 90, 90}, .rotationDeg = {0, 40, 30}}},
                            {31, 29, {4, 4}, 2}, {app::Beam::Cone, 200, 50});
    };
    expectAccurateAtEdge(arrange, 1, 1e-6, takesFloat32);
    // On the way there, more and more of the rays need float64.
    for (const double halfMm : {3.0, 1.0, 0.3, 0.1, 0.01}) EXPECT_TRUE(isAccurate(arrange(halfMm))) << halfMm;
}

/// There are so few cells that none may miss. The middle one's ray passes ever nearer to the silhouette, which is a
/// wall of a cylinder, a face of a box or the tip of a cone.
TEST_P(PerRay, RaysThatGrazeASurface) {
    for (const ShapeType type : allTypes) {
        for (int digits = 2; digits <= 10; ++digits) {
            for (const double side : {-1.0, 1.0}) {
                const double placeMm = -50 * (1 + side * std::pow(10.0, -digits));
                const bool tip = type == ShapeType::Cone;
                const app::Shape shape{.type = type, .centerMm = {7, tip ? 0 : placeMm, tip ? placeMm : 0}};
                EXPECT_TRUE(isAccurate(viewOfShapes({shape}, {3, 3, {30, 30}, 1}, {app::Beam::Parallel})))
                    << static_cast<int>(type) << " at " << placeMm;
            }
        }
    }
}

TEST_P(PerRay, RoomForTheSolidsAlongARay) {
    const int room = projector().onDevice() ? gpu::thresholds::maxCutsOnDevice : gpu::thresholds::maxCutsOnHost;
    for (const int solids : {room, room + 1, room + 2}) {
        // Separate plates, in a short block, in a long one.
        app::Shapes shapes{{.type = ShapeType::Box, .halfAxesMm = {200, 9, 9}},
                           {.type = ShapeType::Box, .density = 2, .halfAxesMm = {100, 9, 9}}};
        for (int plate = 2; plate < solids; ++plate) {
            shapes.push_back({"", ShapeType::Box, true, 5, {0.25 * plate, 0, 0}, {0.0625, 9, 9}});
        }
        const double expected = 600 + 3 * 0.125 * (solids - 2);
        EXPECT_THAT(project(projector(), viewOfShapes(shapes, {2, 2, {1, 1}, 1}, {app::Beam::Parallel})),
                    testing::Each(testing::DoubleNear(expected, 0.01)))
            << solids;
    }
}

/// Each shape is met only by a sub-ray in the very corner of a cell, so a cell's middle ray passes far from it.
TEST_P(PerRay, ShapesThatOnlyACornerRayMeets) {
    for (const ShapeType type : allTypes) {
        for (const app::Beam beam : {app::Beam::Cone, app::Beam::Parallel}) {
            const app::Shape shape{.type = type, .centerMm = {0, 0.45, 0.45}, .halfAxesMm = {0.02, 0.02, 0.02}};
            View view = viewOfShapes({shape}, {1, 1, {1, 1}, 10}, {beam, 1000, 0});
            EXPECT_GT(view.referenceAt(0, 0), 0);
            EXPECT_TRUE(isAccurate(view));
        }
    }
}

TEST_P(PerRay, ThinShapesThatOverlapFarFromAnother) {
    const auto plateAt = [](double placeMm, double density) {
        return app::Shape{"", ShapeType::Box, true, density, {placeMm, 0, 0}, {0.01, 9, 9}};
    };
    EXPECT_TRUE(isAccurate(viewOfShapes({plateAt(-800, 1), plateAt(300, 2), plateAt(300.0123, 5)}, {5, 5, {1, 1}, 1})));
}

/// On a card, the list of a patch's solids overflows, and the sub-rays are cut into several launches.
TEST_P(PerRay, AHeapOfShapesOnOneTile) {
    const app::Shape slab{"", ShapeType::Box, true, 0.5, {}, {2, 20, 20}};
    View view = viewOfShapes(app::Shapes(700, slab), {9, 5, {1, 1}, 3}, {app::Beam::Parallel});
    EXPECT_THAT(project(projector(), view), testing::Each(testing::DoubleNear(2, 1e-5)));
    view.overlap = gpu::Overlap::Add;
    EXPECT_THAT(project(projector(), view), testing::Each(testing::DoubleNear(1400, 0.05)));
}

/// On a card, the rays through these take several launches: the first have too many separate layers, and the second too
/// many in all. The cells beside them do not.
TEST_P(PerRay, CellsWithTooManyLayersForOneLaunch) {
    for (const auto [plates, copies] : {std::array{150, 1}, std::array{20, optimised ? 220 : 2}}) {
        app::Shapes shapes{{"", ShapeType::Box, true, 1, {}, {200, 90, 90}}};
        for (int plate = 0; plate < plates * copies; ++plate) {
            shapes.push_back({"", ShapeType::Box, true, 3, {1.0 * (plate % plates), -19, 0}, {0.25, 1.5, 9}});
        }
        const std::vector<double> cells =
            project(projector(), viewOfShapes(shapes, {40, 2, {1, 1}, 2}, {app::Beam::Parallel}));
        for (int cell = 0; cell < 80; ++cell) {
            const double covered = std::clamp(2.5 - cell % 40, 0.0, 1.0);
            EXPECT_NEAR(cells[cell], 400 + covered * plates, 0.01) << plates << " plates, cell " << cell;
        }
    }
}

/// So deep and wide that a card cuts it between tiles of one row, and between shapes.
TEST_P(PerRay, AHeapOfShapesOnAWideDetector) {
    if (!projector().onDevice() || projector().precision() == gpu::Precision::Double) {
        GTEST_SKIP() << "only the card's tuned projector cuts a view this way";
    }
    const app::Shape slab{"", ShapeType::Box, true, 0.5, {}, {2, 9000, 20}};
    View view = viewOfShapes(app::Shapes(5000, slab), {16384, 9, {1, 1}, 1}, {app::Beam::Parallel});
    EXPECT_THAT(project(projector(), view), testing::Each(testing::DoubleNear(2, 1e-5)));
    view.overlap = gpu::Overlap::Add;
    EXPECT_THAT(project(projector(), view), testing::Each(testing::DoubleNear(10'000, 0.1)));
}

TEST_P(PerRay, AViewDoesNotDependOnItsBatchOrTheThreads) {
    for (const app::Overlap overlap : {app::Overlap::Add, app::Overlap::Replace}) {
        app::Scene scene = mixedShapes(12);
        scene.phantom.overlap = overlap;
        scene.scanner.detector = {61, 45, {4, 4}, 2};
        const View view = viewOf(scene, {33, 0});
        const std::vector<double> alone = project(projector(), view);
        const std::vector poses{app::poseOf(scene.scanner, {0, 900}), view.pose};
        const auto batch = projector().allocate(view.detector, 2);
        batch->fillWithNan();
        projector().project(poses, *batch, {});
        std::vector<double> expected(alone.size());
        expected.insert(expected.end(), alone.begin(), alone.end());
        EXPECT_EQ(std::visit([](auto all) { return std::vector<double>(all.begin(), all.end()); }, batch->onHost()),
                  expected);
        if (projector().onDevice()) continue;
        EXPECT_EQ(project(*gpu::makeCpuProjector(gpu::Precision::Single, 1), view), alone);
    }
}

INSTANTIATE_FOR_PROJECTORS(PerRay);

TEST(SimdTargets, EachTracesEveryKindOfShape) {
    const auto projector = gpu::makeCpuProjector(gpu::Precision::Single);
    app::Scene scene = mixedShapes(9);
    scene.scanner.detector = {21, 19, {9, 9}, 2, {}, {}, 900};
    for (const std::int64_t target : gpu::simdTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        const View view = viewOf(scene, {});
        EXPECT_TRUE(meetsBound(project(*projector, view), view, 1e-4)) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

void expectEveryCellMeetsTheBound(app::Scene scene) {
    if (!optimised) scene.scanner.detector = {48, 38, {5.08, 5.08}, 2};
    for (const app::Backend backend : {app::Backend::Cpu, app::Backend::Cuda}) {
        const auto projector = projectorIfPresent({backend});
        if (projector) {
            EXPECT_LE(largestErrorOfThePeak(*projector, scene, optimised ? 421 : 73), 1e-4);
        }
    }
}

TEST(HeavyScenes, MixedShapesMeetTheBound) {
    expectEveryCellMeetsTheBound(mixedShapes());
}

TEST(HeavyScenes, TheForbildHeadMeetsTheBound) {
    const auto head = forbildHead();
    if (!head) GTEST_SKIP() << "the FORBILD head is not at hand";
    expectEveryCellMeetsTheBound(*head);
}

}  // namespace
}  // namespace phantomscope::test
