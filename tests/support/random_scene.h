#pragma once

#include <algorithm>

#include "app/scene/scan_geometry.h"
#include "tests/support/random.h"

namespace phantomscope::test {

/// The seed's low bits pick the rule, the beam and the curve, so that a few seeds cover every mix.
class RandomScene : public Random {
public:
    explicit RandomScene(int seed) : Random(seed) {
        scene.phantom.overlap = static_cast<app::Overlap>(seed & 1);
        app::Scanner& scanner = scene.scanner;
        scanner = {static_cast<app::Beam>(seed >> 1 & 1), spread(80, 2000), uniform(0, 400)};
        scanner.detector = {whole(1, 61), whole(1, 37), {spread(0.5, 5), spread(0.5, 5)}, whole(1, 3)};
        if ((seed & 4) != 0)
            scanner.detector.curveRadiusMm = spread(0.02, 20) * (scanner.sourceToAxisMm + scanner.axisToDetectorMm);
        position = {uniform(-360, 360), uniform(-10, 10)};
    }

    app::Triple triple(double limit) {
        return {uniform(-limit, limit), uniform(-limit, limit), uniform(-limit, limit)};
    }

    app::Shape& addShape(double leastMm = 2, double mostMm = 50) {
        app::Shape shape{"",         static_cast<app::ShapeType>(whole(0, 3)),
                         true,       uniform(-1, 2),
                         triple(40), {spread(leastMm, mostMm), spread(leastMm, mostMm), spread(leastMm, mostMm)},
                         triple(180)};
        shape.topScale = std::clamp(uniform(-0.5, 1.2), 0.0, 1.0);
        for (int planes = whole(-2, 3); planes > 0; --planes) {
            const app::Triple normal = triple(3);
            shape.clipPlanes.push_back({normal[0], normal[1], normal[2], shape.halfAxesMm[0] * uniform(-0.3, 0.8)});
        }
        return scene.phantom.shapes.emplace_back(shape);
    }

    void addShapes() {
        for (int count = whole(1, 7); count > 0; --count) addShape();
    }

    app::Scene scene;
    app::ScanPosition position;
};

}  // namespace phantomscope::test
