#include "tests/support/accuracy.h"

#include <algorithm>
#include <cmath>

namespace phantomscope::test {

std::vector<double> project(gpu::Projector& projector, const View& view) {
    const auto images = projector.allocate(view.detector, 1);
    images->fillWithNan();
    projector.setSolids(view.solids);
    projector.project({&view.pose, 1}, *images, {});
    return images->read({0, view.detector.columns, 0, view.detector.rows});
}

testing::AssertionResult meetsBound(const std::vector<double>& cells, const View& view, double tolerance) {
    static const auto reference = gpu::makeCpuProjector(gpu::Precision::Double);
    std::vector<double> expected(view.detector.cells());
    std::vector<bool> covered(expected.size());
    double peak = 0;
    for (const gpu::Solid& solid : view.solids) {
        const std::vector<double> alone = project(*reference, {{solid}, view.pose, view.detector});
        for (std::size_t cell = 0; cell < expected.size(); ++cell) {
            expected[cell] += alone[cell];
            if (alone[cell] != 0) covered[cell] = true;
            peak = std::max(peak, std::abs(alone[cell]));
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
    return meetsBound(project(*projector_, view), view, GetParam().precision == gpu::Precision::Single ? 1e-4 : 1e-9);
}

std::string nameOfParameter(const testing::TestParamInfo<app::BackendOptions>& info) {
    if (info.param.backend == app::Backend::Cpu) return "Simd";
    return info.param.precision == gpu::Precision::Single ? "Cuda" : "CudaDouble";
}

}  // namespace phantomscope::test
