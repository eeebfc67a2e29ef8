// The noise, by its statistics.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

constexpr gpu::Detector bareDetector{500, 400, 1, 1, 1};
constexpr double cellCount = 500 * 400;

/// The counts of a detector with nothing in the beam.
std::vector<double> countsOf(gpu::Projector& projector, double photons, double view = 0, std::uint64_t seed = 1) {
    const auto images = projector.allocate(bareDetector, 1);
    projector.setModel({});
    projector.project(std::array{app::poseOf({}, {})}, *images, {});
    images->expose({{photons, seed, true}, gpu::BeamLaw(0.02)}, {&view, 1}, *images);
    std::vector<double> counts = images->read({0, bareDetector.columns, 0, bareDetector.rows});
    for (double& count : counts) count = std::round(count * photons);
    return counts;
}

/// The mean product of two fields' deviations, in units of the variance.
double correlation(const std::vector<double>& a, const std::vector<double>& b, double mean) {
    double sum = 0;
    for (std::size_t cell = 0; cell < a.size(); ++cell) sum += (a[cell] - mean) * (b[cell] - mean);
    return sum / cellCount / mean;
}

using Noise = ProjectorTest;

TEST_P(Noise, HasPoissonsMeanAndVarianceAtEveryCount) {
    for (const double mean : {0.01, 1.0, 9.99, 10.0, 77.0, 1e4, 1e8, 1e12}) {
        const std::vector<double> counts = countsOf(projector(), mean);
        double excess = 0;
        for (const double count : counts) excess += count - mean;
        EXPECT_NEAR(excess / std::sqrt(mean * cellCount), 0, 4) << mean;
        EXPECT_NEAR(correlation(counts, counts, mean), 1, 4 * std::sqrt((2 + 1 / mean) / cellCount)) << mean;
    }
}

TEST_P(Noise, HasPoissonsHistogram) {
    for (const double mean : {0.3, 4.0, 9.99, 10.0, 14.5, 300.0}) {
        std::map<double, int> seen;
        for (const double count : countsOf(projector(), mean)) ++seen[count];
        double chiSquared = 0;
        int bins = 0;
        for (int count = 0; count < 500; ++count) {
            const double expected = cellCount * std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
            if (expected < 10) continue;
            chiSquared += std::pow(seen[count] - expected, 2) / expected;
            ++bins;
        }
        EXPECT_LT(chiSquared, bins + 4 * std::sqrt(2 * bins)) << mean;
    }
}

TEST_P(Noise, DependsOnlyOnTheSeedTheViewAndTheCell) {
    const std::vector<double> counts = countsOf(projector(), 50, 7);
    EXPECT_EQ(counts, countsOf(*gpu::makeCpuProjector(gpu::Precision::Double, 1), 50, 7));
    std::vector<double> shifted = counts;
    std::ranges::rotate(shifted, shifted.begin() + 1);
    for (const auto& other :
         {countsOf(projector(), 50, 8), countsOf(projector(), 50, 7.5), countsOf(projector(), 50, 7, 2), shifted}) {
        EXPECT_NEAR(correlation(counts, other, 50), 0, 4 / std::sqrt(cellCount));
    }
}

INSTANTIATE_FOR_PROJECTORS(Noise);

TEST(Exposure, NoPhotonStandsForHalfOfOne) {
    EXPECT_EQ(gpu::exposed({1e4, 1e4}, {100, 1, true}, {0.02}, 0, 0), 0);
    EXPECT_DOUBLE_EQ(gpu::exposed({1e4, 1e4}, {100, 1, false}, {0.02}, 0, 0), -std::log(0.5 / 100) / 0.02);
    EXPECT_EQ(gpu::exposed({-1e6, -1e6}, {100, 1, false}, {0.02}, 0, 0), -1e6);
}

TEST(Exposure, PhiloxGivesItsPublishedAnswer) {
    const gpu::RandomWords zeros = gpu::philox({}, 0);
    EXPECT_EQ(std::to_array(zeros.word),
              (std::array<std::uint32_t, 4>{0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8}));
}

}  // namespace
}  // namespace phantomscope::test
