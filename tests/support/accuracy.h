// The accuracy bounds of docs/geometry.md, and the projectors that must meet them.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/scan/backend.h"
#include "app/scene/scan_geometry.h"

namespace phantomscope::test {

/// One view of some solids.
struct View {
    std::vector<gpu::Solid> solids;
    gpu::Pose pose;
    gpu::Detector detector;
    std::vector<gpu::Plane> planes;
    gpu::Overlap overlap = gpu::Overlap::Add;
    std::shared_ptr<const gpu::Spectrum> spectrum;

    gpu::Model model() const { return {solids, planes, overlap, spectrum}; }
    double referenceAt(int column, int row) const;
};

View viewOf(const app::Scene& scene, const app::ScanPosition& position);

/// Projects into images filled with NaN, so that an unwritten cell fails every comparison.
std::vector<double> project(gpu::Projector& projector, const View& view);

/// All cells are finite, 99.9% lie within `tolerance` of the peak, and those that no solid covers are exactly 0.
/// The peak is the view's, or without a spectrum the largest value of one solid if that is greater.
testing::AssertionResult meetsBound(const std::vector<double>& cells, const View& view, double tolerance);

/// The largest difference, or NaN if there is one.
double largestError(const std::vector<double>& cells, const std::vector<double>& expected);

/// The largest error of a cell, as a share of the peak, which it also prints. With a card, that is over every cell of
/// eight views. Without one, the reference is fast enough only for every `stride`th cell of two.
double largestErrorOfThePeak(gpu::Projector& projector, const app::Scene& scene, int stride);

/// Null where there is no GPU. A GPU that is present and fails is an error.
std::unique_ptr<gpu::Projector> projectorIfPresent(const app::BackendOptions& options);

/// A test of each projector but the CPU's reference. Without a GPU, CUDA's are skipped.
class ProjectorTest : public testing::TestWithParam<app::BackendOptions> {
protected:
    void SetUp() override;
    gpu::Projector& projector() { return *projector_; }
    testing::AssertionResult isAccurate(const View& view);
    /// Finds by bisection, and returns, the parameter at which `holds` changes. Checks the views on both sides of it.
    double expectAccurateAtEdge(const std::function<View(double)>& arrange, double inside, double outside,
                                bool (*holds)(const View&));
    /// A failure prints its seed, and PHANTOMSCOPE_SEEDS=N runs N of them.
    void expectAccurateForSeeds(const std::function<View(int)>& arrange);

private:
    std::unique_ptr<gpu::Projector> projector_;
};

std::string nameOfParameter(const testing::TestParamInfo<app::BackendOptions>& info);

#define INSTANTIATE_FOR_PROJECTORS(suite)                                                                \
    INSTANTIATE_TEST_SUITE_P(                                                                            \
        Projectors, suite,                                                                               \
        testing::Values(app::BackendOptions{app::Backend::Cpu}, app::BackendOptions{app::Backend::Cuda}, \
                        app::BackendOptions{app::Backend::Cuda, gpu::Precision::Double}),                \
        nameOfParameter)

/// Unoptimised code runs the reference some 40 times slower, so a Debug build checks fewer cases.
#ifdef NDEBUG
inline constexpr bool optimised = true;
#else
inline constexpr bool optimised = false;
#endif

}  // namespace phantomscope::test
