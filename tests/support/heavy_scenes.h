// The scenes that the benchmarks and the window's test of the coarse picture share.
#pragma once

#include "app/shapes/random_fill.h"
#include "tests/support/random.h"

namespace phantomscope::test {

/// A body, and other shapes of every kind with half axes of 4 to 25 mm, each with one or two clip planes.
inline app::Scene mixedShapes(int count = 300) {
    Random r(1);
    app::Scene scene{.phantom = {"Mixed", app::Overlap::Replace, {{.halfAxesMm = {90, 90, 78}}}}};
    scene.scanner.detector.subsamples = 3;
    const auto triple = [&](double least, double most) {
        return app::Triple{r.uniform(least, most), r.uniform(least, most), r.uniform(least, most)};
    };
    for (int index = 1; index < count; ++index) {
        app::Shape shape{"Shape",
                         static_cast<app::ShapeType>(index % 4),
                         true,
                         r.uniform(0, 2),
                         triple(-50, 50),
                         triple(4, 25),
                         triple(0, 360),
                         0.4};
        for (int planes = r.whole(1, 2); planes > 0; --planes)
            shape.clipPlanes.push_back({r.uniform(-1, 1), r.uniform(-1, 1), 1, r.uniform(1, 6)});
        scene.phantom.shapes.push_back(shape);
    }
    return scene;
}

/// Radii of 0.24 to 1.6 mm, in a cylinder 160 mm wide and high.
inline app::Scene smallSpheres(int count = 150'000) {
    const app::Shape room{.type = app::ShapeType::Cylinder, .halfAxesMm = {80, 80, 80}};
    app::Scene scene{.phantom = {.shapes = app::randomFill({.name = "Sphere"}, room, {}, {count, 0.24, 1.6})}};
    scene.scanner.detector.subsamples = 1;
    return scene;
}

}  // namespace phantomscope::test
