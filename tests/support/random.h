#pragma once

#include <cmath>
#include <random>

namespace phantomscope::test {

class Random {
public:
    explicit Random(int seed) : engine_(seed) {}

    double uniform(double least, double most) { return std::uniform_real_distribution(least, most)(engine_); }
    /// Uniform in its logarithm.
    double spread(double least, double most) { return std::exp(uniform(std::log(least), std::log(most))); }
    int whole(int least, int most) { return std::uniform_int_distribution(least, most)(engine_); }
    /// A size at one of its limits, or anywhere between them.
    double extreme() { return whole(0, 1) == 0 ? spread(1e-6, 1e7) : whole(0, 1) == 0 ? 1e-6 : 1e7; }

private:
    std::mt19937 engine_;
};

}  // namespace phantomscope::test
