// Smooth cells, which take one ray, at the edge of each of their conditions. The cells here are small beside the
// shapes, so that most are smooth, and every cell must meet the bound: an edge that is missed spoils only a few.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "gpu/hardware.h"
#include "gpu/math/local_rays.h"
#include "tests/support/accuracy.h"
#include "tests/support/insert_phantoms.h"
#include "tests/support/random_scene.h"

namespace phantomscope::test {
namespace {

/// Narrows the view to a few cells of this size, around the ray through a point.
View closeUpOf(RandomScene& r, const gpu::Vec3& pointMm, double cellMm) {
    r.scene.scanner.detector.columns = r.whole(15, 27);
    r.scene.scanner.detector.rows = r.whole(11, 19);
    r.scene.scanner.detector.cellMm = {cellMm, cellMm * r.spread(0.5, 2)};
    r.scene.scanner.detector.subsamples = r.whole(2, 5);
    View view = viewOf(r.scene, r.position);
    gpu::Pose& pose = view.pose;
    const gpu::Vec3 normal = glm::cross(pose.right, pose.up);
    const gpu::Vec3 ray = view.detector.beam == gpu::Beam::Cone ? pointMm - pose.sourceMm : pose.direction;
    pose.detectorCenterMm = pointMm + ray * (glm::dot(pose.detectorCenterMm - pointMm, normal) / glm::dot(ray, normal));
    return view;
}

/// A corner of the box around a shape, the middle of one of its edges or faces, or a point between. It is a little off,
/// because a ray that lies in a face may count as inside or outside.
gpu::Vec3 landmarkOf(RandomScene& r, const app::Shape& shape) {
    const gpu::Solid solid = app::solidOf(shape);
    const auto place = [&] { return r.whole(0, 2) == 0 ? r.uniform(-1, 1) : r.whole(-1, 1) + r.uniform(-1e-6, 1e-6); };
    return solid.centerMm + solid.axes * (gpu::Vec3{place(), place(), place()} * solid.halfAxesMm);
}

/// A copy of the shape that is smaller along some of its axes, and touches the shape's box from inside along others.
app::Shape flushCopyOf(RandomScene& r, app::Shape shape) {
    const gpu::Mat3 axes = app::rotationOf(shape.rotationDeg);
    for (int axis = 0; axis < 3; ++axis) {
        const double lostMm = r.whole(0, 2) == 0 ? 0 : shape.halfAxesMm[axis] * r.uniform(0, 0.8);
        const gpu::Vec3 shiftMm = axes[axis] * (lostMm * r.whole(-1, 1));
        shape.halfAxesMm[axis] -= lostMm;
        for (int along = 0; along < 3; ++along) shape.centerMm[along] += shiftMm[along];
    }
    shape.density = r.uniform(0, 3);
    return shape;
}

class SmoothCells : public ProjectorTest {
protected:
    void holdsFor(View (*arrange)(RandomScene&)) {
        expectAccurateForSeeds([&](int seed) {
            RandomScene random(seed);
            return arrange(random);
        });
    }
};

TEST_P(SmoothCells, NearSilhouettesEdgesAndCorners) {
    holdsFor([](RandomScene& r) { return closeUpOf(r, landmarkOf(r, r.addShape()), r.spread(0.02, 2)); });
}

TEST_P(SmoothCells, WhereSurfacesCross) {
    holdsFor([](RandomScene& r) {
        r.scene.phantom.overlap = app::Overlap::Replace;
        for (int count = r.whole(2, 5); count > 0; --count) r.addShape(8, 30).centerMm = r.triple(12);
        return closeUpOf(r, app::vectorOf(r.triple(12)), r.spread(0.1, 2));
    });
}

TEST_P(SmoothCells, ThinPlatesSeenEdgeOn) {
    holdsFor([](RandomScene& r) {
        r.position = {};
        app::Shape& plate = r.addShape(5, 40);
        plate.centerMm = {r.uniform(-30, 30), 0, 0};
        plate.halfAxesMm[2] = r.spread(0.002, 0.5);
        plate.rotationDeg = {r.uniform(-90, 90), 0, 0};
        plate.rotationDeg[1] = r.whole(-1, 1) * r.spread(1e-3, 30);
        return closeUpOf(r, landmarkOf(r, plate), r.spread(0.05, 1));
    });
}

TEST_P(SmoothCells, ShapesSmallerThanACellInABody) {
    holdsFor([](RandomScene& r) {
        r.addShape(2, 6).centerMm = {};
        for (int count = 0; count < 5; ++count) {
            app::Shape& speck = r.addShape(0.02, 0.6);
            speck.centerMm = r.triple(2);
            speck.density *= 10;
        }
        return closeUpOf(r, {}, r.spread(0.2, 1));
    });
}

TEST_P(SmoothCells, InsertsFlushWithTheirBodyAndCoincidentFaces) {
    holdsFor([](RandomScene& r) {
        r.scene.phantom.overlap = app::Overlap::Replace;
        const app::Shape body = r.addShape(8, 30);
        for (int count = r.whole(1, 3); count > 0; --count) r.scene.phantom.shapes.push_back(flushCopyOf(r, body));
        return closeUpOf(r, landmarkOf(r, r.scene.phantom.shapes.back()), r.spread(0.1, 3));
    });
}

TEST_P(SmoothCells, AThinDensePlateAcrossALargeVoid) {
    holdsFor([](RandomScene& r) {
        r.scene.phantom.overlap = app::Overlap::Replace;
        app::Shape& plate = r.addShape(30, 50);
        plate.halfAxesMm[2] = r.spread(0.02, 1);
        const app::Triple centerMm = plate.centerMm;
        app::Shape& hollow = r.addShape(10, 40);
        hollow.centerMm = centerMm;
        hollow.density = 0;
        return closeUpOf(r, landmarkOf(r, hollow), r.spread(0.3, 3));
    });
}

TEST_P(SmoothCells, ASourceInOrOnAShape) {
    holdsFor([](RandomScene& r) {
        r.scene.scanner.beam = app::Beam::Cone;
        const gpu::Vec3 sourceMm = app::poseOf(r.scene.scanner, r.position).sourceMm;
        for (int count = r.whole(1, 2); count > 0; --count) {
            app::Shape& shape = r.addShape();
            const gpu::Vec3 shiftMm = sourceMm - landmarkOf(r, shape) + app::vectorOf(r.triple(r.spread(1e-3, 5)));
            for (int axis = 0; axis < 3; ++axis) shape.centerMm[axis] += shiftMm[axis];
        }
        return closeUpOf(r, {}, r.spread(0.5, 8));
    });
}

/// The rays turn by about `maxCellAngle` from cell to cell, or else the detector does.
TEST_P(SmoothCells, CoarseCellsAndTightCurves) {
    holdsFor([](RandomScene& r) {
        const double angle = gpu::thresholds::maxCellAngle * r.spread(0.2, 1.5);
        app::Scanner& scanner = r.scene.scanner;
        const double distanceMm = scanner.sourceToAxisMm + scanner.axisToDetectorMm;
        if (scanner.detector.curveRadiusMm > 0) scanner.detector.curveRadiusMm = distanceMm * r.spread(0.7, 3);
        r.addShape(0.2 * scanner.sourceToAxisMm, 2 * scanner.sourceToAxisMm);
        return closeUpOf(r, {}, angle * distanceMm / 1.5);
    });
}

TEST_P(SmoothCells, RoomForTheLayersAlongARay) {
    for (const int more : {-1, 0, 1}) {
        // Each box takes the last 4 mm of the one before.
        app::Scene scene{.phantom = {.overlap = app::Overlap::Replace}, .scanner = {app::Beam::Parallel}};
        scene.scanner.detector = {9, 5, {1, 1}, 3};
        double expected = 0;
        for (int layer = 0; layer < gpu::thresholds::maxSmoothLayers + more; ++layer) {
            scene.phantom.shapes.push_back(
                {"", app::ShapeType::Box, true, layer + 1.0, {6.0 * layer, 0, 0}, {5, 9, 9}});
            expected += 10 * (layer + 1) - 4 * layer;
        }
        EXPECT_THAT(project(projector(), viewOf(scene, {})), testing::Each(testing::DoubleNear(expected, 0.01)))
            << more;
    }
}

/// With the usual cells and sub-rays. A card checks every cell of eight views, and the CPU a sample of two.
TEST_P(SmoothCells, EverydayScenes) {
    if (projector().precision() == gpu::Precision::Double) GTEST_SKIP() << "it has no smooth cells";
    for (const auto& [name, scene] : everydayScenes()) {
        EXPECT_LE(largestErrorOfThePeak(projector(), scene, optimised ? 97 : 1999), 3e-5) << name;
    }
}

TEST_P(SmoothCells, AFullQueueOfEdgeCellsChangesNoValue) {
    if (!projector().onDevice() || projector().precision() == gpu::Precision::Double) GTEST_SKIP() << "it has no queue";
    app::Scene scene = tiltedInserts();
    scene.scanner.detector = {96, 77, {2.54, 2.54}, 2};
    // One launch takes all these views, and they need about three times the queue's room.
    constexpr int views = 4000;
    for (const double distanceMm : {55.0, 85.0}) {
        // The further insert crosses the body's wall, and makes layers.
        scene.phantom.shapes[1].centerMm[0] = distanceMm;
        const View view = viewOf(scene, {30, 0});
        const std::vector<double> alone = project(projector(), view);
        const auto batch = projector().allocate(view.detector, views);
        batch->fillWithNan();
        projector().project(std::vector(views, view.pose), *batch, {});
        const auto countDifferences = [&](auto cells) {
            std::size_t differences = 0;
            for (std::size_t cell = 0; cell < cells.size(); ++cell)
                differences += cells[cell] != alone[cell % alone.size()];
            return differences;
        };
        EXPECT_EQ(std::visit(countDifferences, batch->onHost()), 0) << distanceMm;
    }
}

INSTANTIATE_FOR_PROJECTORS(SmoothCells);

TEST(SimdTargets, EachSumsSmoothAndEdgeCells) {
    const auto projector = gpu::makeCpuProjector(gpu::Precision::Single);
    RandomScene r(5);
    for (int count = 0; count < 4; ++count) r.addShape(8, 30).centerMm = r.triple(12);
    const View view = closeUpOf(r, {}, 1);
    for (const std::int64_t target : gpu::simdTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(meetsBound(project(*projector, view), view, 1e-4)) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(EdgeCells, GroupsCoverTheCellsAndWasteFewLanes) {
    for (const int lanes : {1, 4, 8, 16, 32}) {
        for (int cells = 1; cells <= lanes; ++cells) {
            int places = 0;
            while (places < cells) places += gpu::groupSizeFor(cells - places, 100, lanes);
            EXPECT_LE(3 * places, 4 * cells) << cells << " of " << lanes;
        }
    }
}

}  // namespace
}  // namespace phantomscope::test
