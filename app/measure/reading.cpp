#include "app/measure/reading.h"

#include <cmath>
#include <numbers>

namespace phantomscope::app {
namespace {

constexpr int mostProfilePoints = 2000;

glm::dvec2 stepBetween(const Pair& from, const Pair& to) {
    return {to[0] - from[0], to[1] - from[1]};
}

std::vector<Pair> profileAlong(const Pair& from, const Pair& to, const Picture& picture) {
    const double lengthMm = glm::length(stepBetween(from, to));
    const auto steps =
        static_cast<int>(std::clamp<double>(2 * lengthMm / std::ranges::min(picture.pixelMm), 1, mostProfilePoints));
    std::vector<Pair> profile;
    for (int step = 0; step <= steps; ++step) {
        const double share = static_cast<double>(step) / steps;
        const double value = picture.valueAt({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)});
        if (std::isfinite(value)) profile.push_back({share * lengthMm, value});
    }
    return profile;
}

}  // namespace

std::pair<Pair, Pair> boundsOf(const Measurement& measurement) {
    const Pair& a = measurement.pointsMm.front();
    const Pair& b = measurement.pointsMm.back();
    const double radiusMm = glm::length(stepBetween(a, b));
    if (measurement.type == MeasurementType::Circle)
        return {{a[0] - radiusMm, a[1] - radiusMm}, {a[0] + radiusMm, a[1] + radiusMm}};
    return {{std::min(a[0], b[0]), std::min(a[1], b[1])}, {std::max(a[0], b[0]), std::max(a[1], b[1])}};
}

bool needsValues(const Measurement& measurement) {
    return measurement.isRegion() || measurement.type == MeasurementType::Profile;
}

Reading readingOf(const Measurement& measurement, const Picture* picture) {
    const std::vector<Pair>& points = measurement.pointsMm;
    const glm::dvec2 stepMm = stepBetween(points[0], points[1]);
    Reading reading;
    if (measurement.type == MeasurementType::Angle) {
        const glm::dvec2 arm = stepBetween(points[2], points[1]);
        reading.angleDeg =
            glm::degrees(std::atan2(std::abs(stepMm.x * arm.y - stepMm.y * arm.x), glm::dot(stepMm, arm)));
        return reading;
    }
    if (!measurement.isRegion()) {
        reading.lengthMm = glm::length(stepMm);
        if (picture != nullptr) reading.profile = profileAlong(points[0], points[1], *picture);
        return reading;
    }
    const bool isRound = measurement.type == MeasurementType::Circle;
    reading.areaMm2 = isRound ? std::numbers::pi * glm::dot(stepMm, stepMm) : std::abs(stepMm.x * stepMm.y);
    if (picture == nullptr) return reading;
    // Welford's sums, which are exactly 0 for a uniform region.
    double count = 0, mean = 0, squares = 0;
    const auto [lowMm, highMm] = boundsOf(measurement);
    picture->forEachPixel(lowMm, highMm, [&](const Pair& centerMm, double value) {
        if (isRound && glm::length(stepBetween(points[0], centerMm)) > glm::length(stepMm)) return;
        const double off = value - mean;
        mean += off / ++count;
        squares += off * (value - mean);
    });
    if (count > 0) reading.mean = mean;
    if (count > 1) reading.deviation = std::sqrt(squares / (count - 1));
    return reading;
}

void addContrasts(const Measurements& measurements, std::span<Reading> readings) {
    for (std::size_t index = 0; index < measurements.size(); ++index) {
        const auto rank = [&](const Measurement& other) {
            return other.isRegion() && other.on == measurements[index].on ? 1 + static_cast<int>(other.isBackground)
                                                                          : 0;
        };
        const Reading& background = readings[std::ranges::max_element(measurements, {}, rank) - measurements.begin()];
        Reading& own = readings[index];
        if (&background != &own && own.mean && background.mean && background.deviation > 0.0)
            own.contrastToNoise = std::abs(*own.mean - *background.mean) / background.deviation.value_or(1);
    }
}

}  // namespace phantomscope::app
