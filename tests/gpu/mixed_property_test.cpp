// Seeded scenes over every mix of shape, rule and scanner, against the reference.
#include <algorithm>
#include <cmath>

#include "tests/support/accuracy.h"
#include "tests/support/random_scene.h"

namespace phantomscope::test {
namespace {

using app::ShapeType;

class Mixed : public ProjectorTest {
protected:
    void holdsFor(void (*arrange)(RandomScene&)) {
        expectAccurateForSeeds([&](int seed) {
            RandomScene random(seed);
            arrange(random);
            return viewOf(random.scene, random.position);
        });
    }
};

TEST_P(Mixed, EveryShapeRuleAndBeam) {
    holdsFor([](RandomScene& r) { r.addShapes(); });
}

TEST_P(Mixed, OffsetAndTiltedDetectors) {
    holdsFor([](RandomScene& r) {
        r.scene.scanner.detector.offsetMm = {r.uniform(-60, 60), r.uniform(-30, 30)};
        r.scene.scanner.detector.rotationDeg = r.triple(r.spread(1, 180));
        r.addShapes();
    });
}

TEST_P(Mixed, ListedPoses) {
    holdsFor([](RandomScene& r) {
        const gpu::Mat3 axes = app::rotationOf(r.triple(180));
        const gpu::Vec3 source = 500.0 * (axes[2] + 0.3 * axes[0]);
        const gpu::Vec3 center = -0.2 * source;
        r.scene.scanner.trajectory.poses = {{source.x, source.y, source.z, center.x, center.y, center.z, axes[0].x,
                                             axes[0].y, axes[0].z, 3 * axes[1].x, 3 * axes[1].y, 3 * axes[1].z}};
        r.addShapes();
    });
}

TEST_P(Mixed, SourceAmongTheShapesAndADetectorThatCutsThem) {
    holdsFor([](RandomScene& r) {
        r.scene.scanner.sourceToAxisMm = r.uniform(1, 60);
        r.scene.scanner.axisToDetectorMm = r.uniform(0, 20);
        r.addShapes();
    });
}

TEST_P(Mixed, RaysAlongAxesAndParallelToFaces) {
    holdsFor([](RandomScene& r) {
        r.position = {90.0 * r.whole(0, 3), 0};
        r.scene.scanner.detector.columns |= 1;
        r.scene.scanner.detector.rows |= 1;
        for (int count = 0; count < 4; ++count) {
            app::Shape& shape = r.addShape();
            shape.rotationDeg = {90.0 * r.whole(0, 3), 90.0 * r.whole(0, 3), 90.0 * r.whole(0, 3)};
            if (count % 2 == 0) shape.centerMm = {};
            for (app::ClipPlane& plane : shape.clipPlanes) plane = {0, 1.0 * r.whole(0, 1), 1, plane[3]};
        }
    });
}

TEST_P(Mixed, RaysParallelToAConesWall) {
    holdsFor([](RandomScene& r) {
        r.position = {};
        r.scene.scanner.beam = app::Beam::Parallel;
        r.scene.phantom.shapes = {
            {.type = ShapeType::Cone, .halfAxesMm = {40, r.spread(5, 50), 20}, .rotationDeg = {0, 45, 0}}};
    });
}

TEST_P(Mixed, SmallThinAndDistantShapes) {
    holdsFor([](RandomScene& r) {
        const double scale = r.spread(1e-3, 1);
        r.scene.scanner.detector.cellMm = {2 * scale, 2 * scale};
        r.position.heightMm = 0;
        for (int count = 0; count < 5; ++count) {
            app::Shape& shape = r.addShape(2 * scale, 100 * scale);
            shape.centerMm = r.triple(20 * scale);
        }
    });
}

TEST_P(Mixed, AnyNumberOfLayersAlongARay) {
    app::Scene scene{.phantom = {.overlap = app::Overlap::Replace}, .scanner = {app::Beam::Parallel}};
    scene.scanner.detector = {5, 3, {1, 1}, 2};
    scene.phantom.shapes.push_back({.type = ShapeType::Box, .density = 1, .halfAxesMm = {2000, 9, 9}});
    // 1,500 separate plates of 1 mm, in no order along the ray.
    for (int plate = 0; plate < 1500; ++plate) {
        scene.phantom.shapes.push_back({.type = ShapeType::Box,
                                        .density = 3,
                                        .centerMm = {plate * 7 % 1500 * 2.0 - 1500, 0, 0},
                                        .halfAxesMm = {0.5, 9, 9}});
    }
    scene.scanner.detector.subsamples = optimised ? 2 : 1;
    for (const double cell : project(projector(), viewOf(scene, {}))) EXPECT_NEAR(cell, 2500 + 3 * 1500, 1e-3);
}

/// Such a ray may count as inside or outside, so each cell must lie between the two. The reference's must too.
TEST_P(Mixed, TangentRaysAndRaysInAFaceAreFiniteAndBounded) {
    for (int seed = 0; seed < 32; ++seed) {
        RandomScene r(seed);
        r.scene.scanner.detector = {41, 41, {1, 1}, 1};
        r.scene.scanner.axisToDetectorMm = 0;
        r.scene.phantom.shapes = {
            {"", static_cast<ShapeType>(seed / 8), true, 1, {0, 10, 10}, {10, 10, 10}, {}, 0, {{0, 1, 0, 5}}}};
        const auto projected = [&](double growth) {
            app::Scene scene = r.scene;
            scene.phantom.shapes[0].halfAxesMm.fill(10 + growth);
            scene.phantom.shapes[0].clipPlanes[0][3] += growth;
            return project(*gpu::makeCpuProjector(gpu::Precision::Double), viewOf(scene, {}));
        };
        const auto inner = projected(-1e-9);
        const auto outer = projected(1e-9);
        for (const auto& found : {projected(0), project(projector(), viewOf(r.scene, {}))}) {
            for (std::size_t cell = 0; cell < found.size(); ++cell) {
                ASSERT_TRUE(found[cell] >= inner[cell] - 1e-4 && found[cell] <= outer[cell] + 1e-4)
                    << "seed " << seed << ", cell " << cell << " is " << found[cell];
            }
        }
    }
}

TEST_P(Mixed, EveryCellIsFiniteAtTheLimits) {
    for (int seed = 0; seed < 2000; ++seed) {
        RandomScene r(seed);
        app::Scanner& scanner = r.scene.scanner;
        scanner.sourceToAxisMm = r.extreme();
        scanner.axisToDetectorMm = r.extreme();
        scanner.detector = {r.whole(1, 9),
                            r.whole(1, 5),
                            {r.extreme(), r.extreme()},
                            2,
                            {},
                            {0, 90.0 * r.whole(0, 2), 0},
                            (seed & 4) == 0   ? 0
                            : (seed & 8) == 0 ? r.extreme()
                                              : 1e-320};
        app::Shape& shape = r.addShape();
        shape.centerMm = r.triple(r.whole(0, 1) * r.extreme());
        shape.halfAxesMm = {r.extreme(), r.extreme(), r.extreme()};
        for (const double cell : project(projector(), viewOf(r.scene, {})))
            ASSERT_TRUE(std::isfinite(cell)) << "seed " << seed;
    }
}

INSTANTIATE_FOR_PROJECTORS(Mixed);

}  // namespace
}  // namespace phantomscope::test
