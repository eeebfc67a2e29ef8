// The tuned projectors against the reference, under a spectrum.
#include <hwy/targets.h>

#include <array>
#include <cmath>

#include "app/io/import.h"
#include "app/scene/scene_model.h"
#include "gpu/hardware.h"
#include "gpu/nesting.h"
#include "tests/support/accuracy.h"
#include "tests/support/insert_phantoms.h"
#include "tests/support/random_scene.h"

namespace phantomscope::test {
namespace {

class Spectra : public ProjectorTest {};

void drawMaterialsAndBeam(RandomScene& random) {
    constexpr std::array names{"water", "water",    "cortical-bone", "adipose", "air",
                               "ptfe",  "titanium", "iodine",        "gold",    "Gd"};
    for (app::Shape& shape : random.scene.phantom.shapes) {
        shape.material = names.at(random.whole(0, names.size() - 1));
        shape.density = app::findMaterial(shape.material).density.value_or(1) * random.spread(0.003, 1);
    }
    app::Exposure& exposure = random.scene.exposure;
    exposure.spectrum = {static_cast<app::SpectrumType>(std::max(1, 3 - std::abs(random.whole(-2, 2)))),
                         random.uniform(20, 160),
                         random.uniform(5, 30),
                         {{"Al", std::max(0.0, random.uniform(-1, 8))}},
                         random.spread(5, 800)};
    if (random.whole(0, 1) == 0) exposure.spectrum.type = app::SpectrumType::Tube;
    for (int rows = random.whole(1, 30); rows > 0; --rows)
        exposure.spectrum.table.push_back({random.spread(1, 800), random.spread(1e-9, 1)});
    exposure.response = static_cast<app::Response>(random.whole(0, 1));
    exposure.waterCorrection = random.whole(0, 2) > 0;
}

TEST_P(Spectra, RandomShapesMaterialsAndBeamsMeetTheBound) {
    expectAccurateForSeeds([](int seed) {
        RandomScene random(seed);
        random.addShapes();
        drawMaterialsAndBeam(random);
        return viewOf(random.scene, random.position);
    });
}

/// Fine cells leave most of them smooth, and shapes inside one another take the nested model.
TEST_P(Spectra, NestedInsertsOnFineCellsMeetTheBound) {
    expectAccurateForSeeds([](int seed) {
        RandomScene random(seed);
        random.scene.scanner.detector.cellMm = {random.spread(0.05, 1), random.spread(0.05, 1)};
        random.scene.scanner.detector.subsamples = random.whole(2, 4);
        random.position.heightMm = 0;
        double sizeMm = random.spread(5, 60);
        for (int count = random.whole(2, 6); count > 0; --count, sizeMm *= random.uniform(0.3, 0.9))
            random.addShape(sizeMm / 1.5, sizeMm).centerMm = random.triple(sizeMm / 5);
        drawMaterialsAndBeam(random);
        return viewOf(random.scene, random.position);
    });
}

TEST_P(Spectra, SpecksKeepTheirDigitsAndThickGoldStaysFinite) {
    app::Scene scene;
    scene.scanner.detector = {33, 31, {1, 1}, 3};
    for (const double tubeKv : {20.0, 120.0}) {
        scene.exposure.spectrum = {app::SpectrumType::Tube, tubeKv};
        for (const double density : {1e-9, 1e-4, 19.3, 1e7}) {
            scene.phantom.shapes = {{.density = density, .halfAxesMm = {10, 10, 10}, .material = "gold"}};
            // Float64's own rounding of an intensity shows in a speck.
            if (density < 1e-6 && GetParam().precision == gpu::Precision::Double) continue;
            EXPECT_TRUE(isAccurate(viewOf(scene, {}))) << tubeKv << " kV, " << density;
        }
    }
}

TEST_P(Spectra, RaysAlongFacesAndTheLastOfManyMaterialsAreRight) {
    app::Scene scene{.phantom = {.overlap = app::Overlap::Replace}, .scanner = {app::Beam::Parallel}};
    scene.scanner.detector = {41, 21, {1, 1}, 1};
    scene.exposure.spectrum.type = app::SpectrumType::Tube;
    for (int index = 0; index < gpu::maxMaterials; ++index) {
        scene.phantom.shapes.push_back({.type = app::ShapeType::Box,
                                        .density = 0.1,
                                        .centerMm = {0, index - 16.0, 0},
                                        .halfAxesMm = {5, 2 + 1e-9, 4 - 1e-9},
                                        .material = app::symbolOf(2 * index + 1)});
    }
    EXPECT_TRUE(isAccurate(viewOf(scene, {})));
}

/// On CUDA the first is cut into launches by sub-rays, and the second has cells that are too deep for one.
TEST_P(Spectra, ManyShapesAlongOneRayAreRight) {
    // The plain loop is quadratic in the shapes along a ray, on one thread of the card.
    const bool isQuick = optimised && GetParam().precision == gpu::Precision::Single;
    for (const auto& [count, subsamples] : {std::pair(150, 8), std::pair(isQuick ? 4200 : 300, 1)}) {
        app::Scene scene;
        scene.scanner.detector = {3, 2, {3, 3}, subsamples};
        scene.exposure.spectrum.type = app::SpectrumType::Tube;
        for (int index = 0; index < count; ++index) {
            scene.phantom.shapes.push_back({.centerMm = {200.0 * index / count - 100, 0, 0},
                                            .halfAxesMm = {50.0 / count, 4, 3},
                                            .material = index % 3 == 0 ? "cortical-bone" : "water"});
        }
        for (const app::Overlap overlap : {app::Overlap::Add, app::Overlap::Replace}) {
            scene.phantom.overlap = overlap;
            const View view = viewOf(scene, {});
            const std::vector<double> cells = project(projector(), view);
            for (const int cell : {0, 1, 5})
                EXPECT_NEAR(cells[cell], view.referenceAt(cell % 3, cell / 3), 0.02) << count;
        }
    }
}

TEST_P(Spectra, EveryCellOfTheEverydayScenesIsWithinTheBound) {
    if (!optimised || GetParam().precision == gpu::Precision::Double) GTEST_SKIP() << "it takes too long";
    for (const auto& [title, scene] : spectralScenes())
        EXPECT_LT(largestErrorOfThePeak(projector(), scene, 997), 2e-4) << title;
}

INSTANTIATE_FOR_PROJECTORS(Spectra);

TEST(Spectrum, EveryInstructionSetMeetsTheBound) {
    app::Scene scene = app::loadScene("preset:hip-implant");
    scene.scanner.detector = {61, 21, {3, 3}, 3, {150, 0}};
    const View view = viewOf(scene, {90});
    for (const std::int64_t target : gpu::simdTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(meetsBound(project(*gpu::makeCpuProjector(gpu::Precision::Single), view), view, 5e-4))
            << gpu::simdTarget();
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Spectrum, TheWaterCurveIsThePlainSumAndItsInverse) {
    for (const double filterMm : {0.0, 2.5, 40.0}) {
        app::Scene scene;
        scene.exposure.spectrum = {app::SpectrumType::Tube, 140, 12, {{"Al", filterMm}}};
        const gpu::Spectrum spectrum = *app::modelOf(scene).spectrum;
        for (int step = 0; step < 40; ++step) {
            const double mm = 0.01 * std::pow(1.4, step);
            double transmission = 0;
            for (int energy = 0; energy < spectrum.whole.energies(); ++energy)
                transmission += spectrum.whole.signalWeights[energy] * std::exp(-spectrum.waterPerMm[energy] * mm);
            EXPECT_NEAR(spectrum.law.transmissionOf(mm) / transmission, 1, 1e-8) << filterMm << ", " << mm;
            EXPECT_NEAR(spectrum.law.lineIntegralOf(1, transmission), mm, 1e-8 * (mm + 1)) << filterMm;
        }
        EXPECT_DOUBLE_EQ(spectrum.law.lineIntegralOf(-0.5), -0.5 / spectrum.law.attenuationPerMm);
    }
}

TEST(Spectrum, AFewEnergiesServeAndAnEditKeepsThem) {
    app::Scene scene = app::loadScene("preset:head-tissues");
    const gpu::Model model = app::modelOf(scene);
    EXPECT_GT(model.spectrum->whole.energies(), 115);
    EXPECT_LE(model.spectrum->few.energies(), 12);
    scene.phantom.shapes.back().centerMm[0] += 1;
    EXPECT_EQ(app::modelOf(scene).spectrum, model.spectrum);
    EXPECT_EQ(gpu::nested(model, 64).value().displaced.size(), model.solids.size());
}

}  // namespace
}  // namespace phantomscope::test
