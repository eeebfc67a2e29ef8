// Phantoms of the kind that users make first: a body with inserts. The benchmarks and the tests share them.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "app/io/import.h"

namespace phantomscope::test {

/// A water cylinder with eight rods and a turned cube, under `replace`.
inline app::Scene rods() {
    using app::ShapeType;
    app::Shapes shapes{{.name = "Body", .type = ShapeType::Cylinder, .halfAxesMm = {90, 90, 60}}};
    for (int rod = 0; rod < 8; ++rod) {
        const double angle = 0.2 + rod * std::numbers::pi / 4;
        shapes.push_back({"Rod",
                          ShapeType::Cylinder,
                          true,
                          0.2 * (rod + 1),
                          {55 * std::cos(angle), 55 * std::sin(angle), 0},
                          {6, 6, 30}});
    }
    shapes.push_back({"Cube", ShapeType::Box, true, 2, {}, {10, 10, 10}, {0, 0, 20}});
    return {.phantom = {"Rods", app::Overlap::Replace, shapes}};
}

/// The same body with ten tilted inserts of all four kinds, under `replace`. Every third is clipped.
inline app::Scene tiltedInserts() {
    app::Scene scene = rods();
    scene.phantom.shapes.resize(1);
    for (int index = 0; index < 10; ++index) {
        const double angle = index * std::numbers::pi / 5;
        app::Shape insert{"Insert",
                          static_cast<app::ShapeType>(index % 4),
                          true,
                          0.15 + 0.2 * index,
                          {55 * std::cos(angle), 55 * std::sin(angle), 25.0 * (index % 3 - 1)},
                          {8, 10, 16},
                          {20 + 31.0 * index, 15 + 17.0 * index, 47.0 * index},
                          0.3};
        if (index % 3 == 0) insert.clipPlanes.push_back({1, 0.5, 1, 5});
        scene.phantom.shapes.push_back(insert);
    }
    return scene;
}

/// Each scene that differs from `head` in the kind of its shapes, its overlap rule, its beam or its detector.
inline std::vector<std::pair<const char*, app::Scene>> everydayScenes() {
    const app::Scene head = app::loadScene("preset:head");
    app::Scene replaced = head, curved = head, parallel = head;
    replaced.phantom.overlap = app::Overlap::Replace;
    curved.scanner.detector.curveRadiusMm = head.scanner.sourceToAxisMm + head.scanner.axisToDetectorMm;
    parallel.scanner.beam = app::Beam::Parallel;
    return {{"rods", rods()},
            {"tilted inserts", tiltedInserts()},
            {"head, replace", replaced},
            {"head, curved detector", curved},
            {"head, parallel beam", parallel}};
}

/// Each under a tube at 120 kV.
inline std::vector<std::pair<std::string, app::Scene>> spectralScenes() {
    app::Scene fourMaterials = rods();
    fourMaterials.exposure.spectrum.type = app::SpectrumType::Tube;
    app::Shapes& shapes = fourMaterials.phantom.shapes;
    for (std::size_t index = 1; index < shapes.size(); ++index) {
        shapes[index].material = std::array{"titanium", "cortical-bone", "ptfe"}.at(index % 3);
        shapes[index].density = app::findMaterial(shapes[index].material).density.value_or(1);
    }
    return {{"head-tissues", app::loadScene("preset:head-tissues")},
            {"rods of four materials", fourMaterials},
            {"hip-implant", app::loadScene("preset:hip-implant")}};
}

}  // namespace phantomscope::test
