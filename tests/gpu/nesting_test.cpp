// Restating `replace` as `add`, and sending only the solids that an edit changed.
#include "gpu/nesting.h"

#include <gmock/gmock.h>

#include "tests/support/accuracy.h"
#include "tests/support/insert_phantoms.h"
#include "tests/support/random_scene.h"

namespace phantomscope::test {
namespace {

gpu::NestedModel nestedOf(const app::Shapes& shapes) {
    return gpu::nested(app::modelOf({"", app::Overlap::Replace, shapes}), 1000).value();
}

std::size_t layersOf(const app::Shapes& shapes) {
    const gpu::NestedModel model = nestedOf(shapes);
    return model.solids.size() - model.firstLayer;
}

double densityAt(const gpu::LayeredView& model, const gpu::Vec3& pointMm) {
    double added = 0, topLayer = 0;
    for (int index = 0; index < model.solidCount; ++index) {
        const gpu::Solid& solid = model.solids[index];
        if (!gpu::contains(solid, model.planes, pointMm)) continue;
        if (index < model.firstLayer) {
            added += solid.density;
        } else {
            topLayer = solid.density;
        }
    }
    return added + topLayer;
}

TEST(Nesting, InsertsAddTheirDifferenceFromTheBody) {
    const gpu::NestedModel model = nestedOf(rods().phantom.shapes);
    // The rod of water changes nothing.
    ASSERT_EQ(model.solids.size(), 9);
    EXPECT_EQ(model.firstLayer, 9);
    EXPECT_DOUBLE_EQ(model.solids[1].density, -0.8);
    EXPECT_DOUBLE_EQ(model.solids.back().density, 1);
    EXPECT_EQ(layersOf(tiltedInserts().phantom.shapes), 0);
}

TEST(Nesting, FlushAndAbuttingShapesAddUntilTheyCross) {
    const app::Shape body{.type = app::ShapeType::Cylinder, .halfAxesMm = {90, 90, 60}};
    const auto rodAt = [](double xMm, double zMm) {
        return app::Shape{"", app::ShapeType::Cylinder, true, 2, {xMm, 0, zMm}, {6, 6, 60}};
    };
    EXPECT_EQ(layersOf({body, rodAt(84, 0)}), 0);
    EXPECT_EQ(layersOf({body, rodAt(84.0001, 0)}), 2);
    EXPECT_EQ(layersOf({body, rodAt(0, 0.0001)}), 2);
    EXPECT_EQ(layersOf({body, rodAt(0, 120)}), 0);
    EXPECT_EQ(layersOf({body, rodAt(0, 119.9999)}), 2);
    EXPECT_EQ(layersOf({body, rodAt(0, 0), rodAt(12, 0)}), 0);
    EXPECT_EQ(layersOf({body, rodAt(0, 0), rodAt(11.9999, 0)}), 2);
    EXPECT_EQ(layersOf({rodAt(0, 0), body}), 2) << "the body hides the rod";
}

TEST(Nesting, KeepsTheDensityAtEveryPoint) {
    int mixed = 0;
    for (int seed = 0; seed < (optimised ? 1000 : 100); ++seed) {
        RandomScene r(seed);
        // Each shape lies near the centre of an earlier one, and is mostly smaller.
        r.addShape(30, 60);
        for (int count = r.whole(2, 8); count > 0; --count) {
            const app::Shape near =
                r.scene.phantom.shapes[r.whole(0, static_cast<int>(r.scene.phantom.shapes.size()) - 1)];
            const double sizeMm = std::ranges::min(near.halfAxesMm);
            app::Shape& shape = r.addShape(0.15 * sizeMm, 0.6 * sizeMm);
            for (int axis = 0; axis < 3; ++axis)
                shape.centerMm[axis] = near.centerMm[axis] + sizeMm * r.uniform(-0.5, 0.5);
        }
        r.scene.phantom.overlap = app::Overlap::Replace;
        const gpu::Model model = app::modelOf(r.scene.phantom);
        const gpu::NestedModel restated = gpu::nested(model, 1000).value();
        mixed += restated.firstLayer > 1 && restated.firstLayer < std::ssize(restated.solids);
        for (const gpu::Solid& solid : model.solids) {
            for (int sample = 0; sample < 200; ++sample) {
                const gpu::Vec3 pointMm = solid.centerMm + solid.axes * (app::vectorOf(r.triple(1)) * solid.halfAxesMm);
                ASSERT_NEAR(densityAt(restated.view(model.planes.data()), pointMm),
                            densityAt(gpu::layeredViewOf(model.view()), pointMm), 1e-12)
                    << "seed " << seed;
            }
        }
    }
    EXPECT_GT(mixed, 10) << "too few models have both kinds of solid to prove anything";
}

TEST(Nesting, LeavesHeapsAndLongListsAlone) {
    const gpu::Model heap = app::modelOf({"", app::Overlap::Replace, app::Shapes(200)});
    EXPECT_FALSE(gpu::nested(heap, 1000));
    EXPECT_FALSE(gpu::nested(app::modelOf(rods().phantom), 9));
}

using RevisedModel = ProjectorTest;

TEST_P(RevisedModel, ProjectsAsTheWholeModelDoes) {
    const auto fresh = projectorIfPresent(GetParam());
    for (const int count : {5, 100}) {
        for (const app::Overlap overlap : {app::Overlap::Add, app::Overlap::Replace}) {
            RandomScene r(count);
            r.scene.phantom.overlap = overlap;
            r.scene.scanner = {.detector = {23, 17, {6, 6}, 1}};
            for (int shape = 0; shape < count; ++shape) r.addShape(5, 20);
            View view = viewOf(r.scene, {});
            const auto images = projector().allocate(view.detector, 1);
            std::shared_ptr<const gpu::Model> model;
            for (int edit = 0; edit < 8; ++edit) {
                for (int solid = r.whole(1, 2); solid > 0; --solid) view.solids[r.whole(0, count - 1)].density += 1;
                model = gpu::revised(model, view.model());
                EXPECT_EQ(gpu::revised(model, view.model()), model);
                // The projector misses one revision, and is given another model before the next.
                if (edit == 3) continue;
                if (edit == 6) projector().setModel({});
                projector().useModel(model);
                projector().project({&view.pose, 1}, *images, {});
                ASSERT_EQ(images->read({0, 23, 0, 17}), project(*fresh, view)) << count << " solids, edit " << edit;
            }
        }
    }
}

INSTANTIATE_FOR_PROJECTORS(RevisedModel);

}  // namespace
}  // namespace phantomscope::test
