#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace phantomscope::app {

/// Seeded draws that are the same on every machine, which those of the standard distributions are not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    double between(double least, double most) {
        return least + (most - least) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
    }
    /// Each factor of two is as likely as any other.
    double onLogScale(double least, double most) { return least * std::pow(most / least, between(0, 1)); }
    std::size_t below(std::size_t count) { return engine_() % count; }

private:
    std::mt19937_64 engine_;
};

}  // namespace phantomscope::app
