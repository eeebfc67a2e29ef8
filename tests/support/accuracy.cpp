#include "tests/support/accuracy.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "app/scene/scene_model.h"
#include "gpu/reference/spectral_reference.h"

namespace phantomscope::test {

double View::referenceAt(int column, int row) const {
    const gpu::reference::PackedEnergies packed(spectrum.get());
    return gpu::reference::cellValue({solids.data(), static_cast<int>(solids.size()), planes.data(), overlap},
                                     packed.view(packed.numbers().data(), gpu::Moment::Signal), pose, detector, column,
                                     row);
}

View viewOf(const app::Scene& scene, const app::ScanPosition& position) {
    const gpu::Model model = gpu::inView(app::modelOf(scene), position.view);
    return {model.solids,
            app::poseOf(scene.scanner, position),
            app::detectorOf(scene.scanner),
            model.planes,
            model.overlap,
            model.spectrum};
}

std::vector<double> project(gpu::Projector& projector, const View& view) {
    const auto images = projector.allocate(view.detector, 1);
    images->fillWithNan();
    projector.setModel(view.model());
    projector.project({&view.pose, 1}, *images, {});
    return images->read({0, view.detector.columns, 0, view.detector.rows});
}

testing::AssertionResult meetsBound(const std::vector<double>& cells, const View& view, double tolerance) {
    static const auto reference = gpu::makeCpuProjector(gpu::Precision::Double);
    std::vector<double> expected = project(*reference, view);
    std::vector<bool> covered(expected.size());
    double peak = 0;
    for (const gpu::Solid& solid : view.solids) {
        const std::vector<double> alone = project(*reference, {{solid}, view.pose, view.detector, view.planes});
        for (std::size_t cell = 0; cell < expected.size(); ++cell) {
            if (alone[cell] != 0) covered[cell] = true;
            if (!view.spectrum) peak = std::max(peak, std::abs(alone[cell]));
        }
    }
    for (const double value : expected) peak = std::max(peak, std::abs(value));

    std::size_t misses = 0;
    for (std::size_t cell = 0; cell < expected.size(); ++cell) {
        if (!std::isfinite(cells.at(cell)) || (!covered[cell] && cells[cell] != 0)) {
            return testing::AssertionFailure()
                   << "cell " << cell << " is " << cells[cell] << ", not " << expected[cell];
        }
        if (std::abs(cells[cell] - expected[cell]) > tolerance * peak) ++misses;
    }
    if (misses * 1000 <= cells.size()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << misses << " of " << cells.size() << " cells miss, by up to "
                                       << largestError(cells, expected) / peak << " of the peak";
}

double largestError(const std::vector<double>& cells, const std::vector<double>& expected) {
    double largest = 0;
    for (std::size_t cell = 0; cell < expected.size(); ++cell) {
        const double error = std::abs(cells.at(cell) - expected[cell]);
        if (std::isnan(error)) return error;
        largest = std::max(largest, error);
    }
    return largest;
}

double largestErrorOfThePeak(gpu::Projector& projector, const app::Scene& scene, int stride) {
    const auto reference = projectorIfPresent({app::Backend::Cuda, gpu::Precision::Double});
    double largest = 0;
    for (int angle = 0; angle < (reference ? 360 : 90); angle += 45) {
        const View view = viewOf(scene, {static_cast<double>(angle), 0});
        const std::vector<double> cells = project(projector, view);
        std::vector<double> expected = reference ? project(*reference, view) : cells;
        for (int cell = 0; cell < std::ssize(expected) && !reference; cell += stride) {
            expected[cell] = view.referenceAt(cell % view.detector.columns, cell / view.detector.columns);
        }
        const double error = largestError(cells, expected) / std::ranges::max(expected);
        if (std::isnan(error)) return error;
        largest = std::max(largest, error);
    }
    std::cout << projector.description() << ": largest error " << largest << " of the peak\n";
    return largest;
}

std::unique_ptr<gpu::Projector> projectorIfPresent(const app::BackendOptions& options) {
    try {
        return app::chooseProjector(options).projector;
    } catch (const gpu::NoGpu&) {
        return nullptr;
    }
}

void ProjectorTest::SetUp() {
    projector_ = projectorIfPresent(GetParam());
    if (!projector_) GTEST_SKIP() << "no GPU";
}

testing::AssertionResult ProjectorTest::isAccurate(const View& view) {
    const double ofSingle = view.spectrum ? 5e-4 : 1e-4;
    return meetsBound(project(*projector_, view), view,
                      GetParam().precision == gpu::Precision::Single ? ofSingle : 1e-9);
}

double ProjectorTest::expectAccurateAtEdge(const std::function<View(double)>& arrange, double inside, double outside,
                                           bool (*holds)(const View&)) {
    EXPECT_TRUE(holds(arrange(inside)));
    EXPECT_FALSE(holds(arrange(outside)));
    for (int step = 0; step < 50; ++step) {
        const double middle = (inside + outside) / 2;
        (holds(arrange(middle)) ? inside : outside) = middle;
    }
    EXPECT_TRUE(isAccurate(arrange(inside))) << "inside, at " << inside;
    EXPECT_TRUE(isAccurate(arrange(outside))) << "outside, at " << outside;
    return inside;
}

void ProjectorTest::expectAccurateForSeeds(const std::function<View(int)>& arrange) {
    const char* asked = std::getenv("PHANTOMSCOPE_SEEDS");
    const int seeds = asked != nullptr ? std::stoi(asked) : optimised ? 400 : 30;
    int withShadow = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
        const View view = arrange(seed);
        EXPECT_TRUE(isAccurate(view)) << "seed " << seed;
        withShadow += std::ranges::any_of(project(projector(), view), [](double value) { return value != 0; });
    }
    EXPECT_GT(withShadow, seeds / 10) << "too many views are blank to prove anything";
}

std::string nameOfParameter(const testing::TestParamInfo<app::BackendOptions>& info) {
    if (info.param.backend == app::Backend::Cpu) return "Simd";
    return info.param.precision == gpu::Precision::Single ? "Cuda" : "CudaDouble";
}

}  // namespace phantomscope::test
