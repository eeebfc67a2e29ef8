// Seeded random ellipsoids against the reference, in the places where the shortcuts could fail.
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/scene/scan_geometry.h"
#include "gpu/hardware.h"
#include "tests/support/accuracy.h"
#include "tests/support/random.h"

namespace phantomscope::test {
namespace {

using gpu::Vec3;

/// A random scanner, and shapes placed with regard to it.
class RandomView : public Random {
public:
    explicit RandomView(int seed) : Random(seed) {
        const app::Scanner scanner{.sourceToAxisMm = spread(60, 3000), .axisToDetectorMm = uniform(0, 500)};
        view.pose = app::poseOf(scanner, {uniform(-360, 360), uniform(-100, 100)});
        const double cellMm = spread(0.02, 1);
        view.detector = {whole(1, 97), whole(1, 75), cellMm, cellMm * spread(0.5, 2), whole(1, 6)};
    }

    Vec3 direction() { return orientation()[0]; }
    Vec3 halfAxes(double least, double most) { return {spread(least, most), spread(least, most), spread(least, most)}; }
    gpu::Mat3 orientation() { return app::rotationOf({uniform(0, 360), uniform(0, 360), uniform(0, 360)}); }
    double sizeMm() const { return std::max(view.detector.widthMm(), view.detector.heightMm()); }

    /// A point whose shadow falls on the detector, or a little off it.
    Vec3 pointInBeam() {
        const gpu::Pose& pose = view.pose;
        const Vec3 target = pose.detectorCenterMm + uniform(-0.6, 0.6) * view.detector.widthMm() * pose.right +
                            uniform(-0.6, 0.6) * view.detector.heightMm() * pose.up;
        return pose.sourceMm + uniform(0.3, 1.3) * (target - pose.sourceMm);
    }

    gpu::Solid& add(const Vec3& centerMm, const Vec3& halfAxesMm) {
        return view.solids.emplace_back(gpu::Solid{centerMm, orientation(), halfAxesMm, uniform(-1, 2)});
    }

    /// Puts the source at this many radii from the centre, in the shape's own frame.
    void addAroundSource(double radii) {
        gpu::Solid& solid = add({}, halfAxes(2, 400));
        solid.centerMm = view.pose.sourceMm + solid.axes * (radii * direction() * solid.halfAxesMm);
    }

    void addOrdinary() {
        for (int count = whole(1, 4); count > 0; --count) add(pointInBeam(), sizeMm() * halfAxes(0.03, 0.7));
    }

    /// The least half axis for which the bound is promised.
    double thinnestMm(const Vec3& centerMm) const { return 1e-6 * glm::length(centerMm - view.pose.sourceMm); }

    View view;
};

class Property : public ProjectorTest {
protected:
    void holdsFor(void (*arrange)(RandomView&)) {
        expectAccurateForSeeds([&](int seed) {
            RandomView random(seed);
            arrange(random);
            return random.view;
        });
    }
};

TEST_P(Property, OrdinaryShapesOnOddDetectors) {
    holdsFor([](RandomView& r) { r.addOrdinary(); });
}

TEST_P(Property, SourceInsideAShape) {
    holdsFor([](RandomView& r) { r.addAroundSource(r.uniform(0, 1)); });
}

TEST_P(Property, SourceBesideAShape) {
    holdsFor([](RandomView& r) {
        r.view.detector.cellWidthMm = r.view.detector.cellHeightMm = r.spread(0.5, 50);
        for (int i = 0; i < 3; ++i) r.addAroundSource(1 + r.spread(1e-6, 2));
    });
}

TEST_P(Property, SourcePastAShape) {
    holdsFor([](RandomView& r) {
        const Vec3 behind = glm::normalize(r.view.pose.sourceMm - r.view.pose.detectorCenterMm);
        for (int i = 0; i < 3; ++i) r.add(r.view.pose.sourceMm + r.uniform(0, 150) * behind, r.halfAxes(10, 100));
    });
}

TEST_P(Property, TiltedNeedles) {
    holdsFor([](RandomView& r) {
        const Vec3 center = r.pointInBeam();
        const double width = r.spread(r.thinnestMm(center), 8 * r.view.detector.cellWidthMm + r.thinnestMm(center));
        r.add(center, {r.sizeMm() * r.spread(0.3, 30), width, width * r.spread(1, 3)});
    });
}

TEST_P(Property, EdgeOnDiscs) {
    holdsFor([](RandomView& r) {
        const Vec3 center = r.pointInBeam();
        const Vec3 ray = center - r.view.pose.sourceMm;
        const double radius = glm::length(ray) * r.spread(0.003, 0.9);
        gpu::Solid& disc = r.add(center, {radius, radius, r.thinnestMm(center) + r.sizeMm() * r.spread(1e-4, 0.2)});
        const Vec3 along = glm::normalize(glm::normalize(ray) + r.spread(1e-6, 0.1) * r.direction());
        const Vec3 across = glm::normalize(glm::cross(along, r.direction()));
        disc.axes = {along, across, glm::cross(along, across)};
    });
}

TEST_P(Property, CoarseCells) {
    holdsFor([](RandomView& r) {
        r.view.detector = {r.whole(1, 33), r.whole(1, 33), r.spread(1, 100), r.spread(1, 100), r.whole(1, 14)};
        r.addOrdinary();
    });
}

TEST_P(Property, ShapesAboutTheSizeOfACell) {
    holdsFor([](RandomView& r) {
        r.view.detector = {r.whole(1, 40), r.whole(1, 20), r.spread(0.1, 2), r.spread(0.1, 2), r.whole(1, 5)};
        for (int i = 0; i < 40; ++i) r.add(r.pointInBeam(), r.view.detector.cellWidthMm * r.halfAxes(0.1, 4));
    });
}

TEST_P(Property, OnlyTheRimOfAHugeShadow) {
    holdsFor([](RandomView& r) {
        r.view.detector.cellWidthMm = r.view.detector.cellHeightMm = r.spread(1e-5, 0.1);
        const Vec3 touch = r.pointInBeam();
        const Vec3 ray = touch - r.view.pose.sourceMm;
        const double radius = glm::length(ray) * r.spread(0.02, 0.5);
        r.add(touch + radius * glm::normalize(glm::cross(ray, r.direction())), Vec3(radius));
    });
}

TEST_P(Property, DetectorsTurnedAnyWay) {
    holdsFor([](RandomView& r) {
        const gpu::Mat3 turned = r.orientation();
        r.view.pose.right = turned[0];
        r.view.pose.up = turned[1];
        r.addOrdinary();
    });
}

TEST_P(Property, ScenesOfAnyScale) {
    holdsFor([](RandomView& r) {
        r.addOrdinary();
        const double scale = r.spread(1e-4, 3e3);
        r.view.pose.sourceMm *= scale;
        r.view.pose.detectorCenterMm *= scale;
        r.view.detector.cellWidthMm *= scale;
        r.view.detector.cellHeightMm *= scale;
        for (gpu::Solid& solid : r.view.solids) {
            solid = {solid.centerMm * scale, solid.axes, solid.halfAxesMm * scale, solid.density * r.spread(1e-7, 1e6)};
        }
    });
}

TEST_P(Property, EveryCellIsFiniteAtTheLimits) {
    for (int seed = 1; seed <= 2000; ++seed) {
        RandomView r(seed);
        r.view.pose = app::poseOf({.sourceToAxisMm = r.extreme(), .axisToDetectorMm = r.extreme()}, {});
        r.view.detector = {r.whole(1, 9), r.whole(1, 9), r.extreme(), r.extreme(), r.whole(1, 3)};
        r.add(r.whole(0, 1) * r.extreme() * r.direction(), {r.extreme(), r.extreme(), r.extreme()}).density =
            r.extreme();
        for (const double cell : project(projector(), r.view)) ASSERT_TRUE(std::isfinite(cell)) << "seed " << seed;
    }
}

INSTANTIATE_FOR_PROJECTORS(Property);

TEST(SimdTargets, EachMeetsTheBound) {
    const auto projector = gpu::makeCpuProjector(gpu::Precision::Single);
    std::set<std::string> used;
    for (const std::int64_t target : gpu::simdTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        used.insert(projector->description());
        for (int seed = 1; seed <= (optimised ? 100 : 8); ++seed) {
            RandomView r(seed);
            r.addOrdinary();
            if (seed % 4 == 0) r.addAroundSource(0.5);
            EXPECT_TRUE(meetsBound(project(*projector, r.view), r.view, 1e-4))
                << hwy::TargetName(target) << ", seed " << seed;
        }
    }
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_EQ(used.size(), gpu::simdTargets().size());
}

}  // namespace
}  // namespace phantomscope::test
