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
    const gpu::CellBox box = gpu::shadowOf(solid, frame, view.detector, view.overlap).box;
    return gpu::localRaysOf(solid, view.planes.data(), frame, view.detector, box);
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

/// With a card, every cell of eight views. Without one, the reference is fast enough only for a sample of one view.
void expectEveryCellMeetsTheBound(app::Scene scene) {
    const auto reference = projectorIfPresent({app::Backend::Cuda, gpu::Precision::Double});
    if (!optimised) scene.scanner.detector = {48, 38, {5.08, 5.08}, 2};
    std::vector<std::unique_ptr<gpu::Projector>> projectors;
    projectors.push_back(gpu::makeCpuProjector(gpu::Precision::Single));
    if (reference) projectors.push_back(gpu::makeCudaProjector(gpu::Precision::Single));
    std::vector<double> worst(projectors.size());
    for (int angle = 0; angle < (reference ? 360 : 1); angle += 45) {
        const View view = viewOf(scene, {static_cast<double>(angle), 0});
        const int stride = reference ? 1 : optimised ? 211 : 37;
        std::vector<double> expected =
            reference ? project(*reference, view) : std::vector<double>(view.detector.cells());
        for (int cell = 0; cell < std::ssize(expected) && !reference; cell += stride) {
            expected[cell] = view.referenceAt(cell % view.detector.columns, cell / view.detector.columns);
        }
        const double peak = std::ranges::max(expected);
        for (std::size_t which = 0; which < projectors.size(); ++which) {
            const std::vector<double> cells = project(*projectors[which], view);
            for (std::size_t cell = 0; cell < cells.size(); cell += stride) {
                const double error = std::abs(cells[cell] - expected[cell]) / peak;
                ASSERT_LE(error, 1e-4) << projectors[which]->description() << ", " << angle << "°, cell " << cell;
                worst[which] = std::max(worst[which], error);
            }
        }
    }
    for (std::size_t which = 0; which < projectors.size(); ++which) {
        std::cout << projectors[which]->description() << ": largest error " << worst[which] << " of the peak\n";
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
