#include "app/reconstruction/blank_views.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app {
namespace {

/// Shares of the typical view's mean: that of a blank view, and that of one which the object is about to leave.
constexpr double blankShare = 0.03;
constexpr double fadingShare = 0.35;
/// The typical view's mean must be this many times its noise, or a view could look blank by chance.
constexpr double leastMeanInNoise = 10;

/// The places in the selection of the blank views that the object cannot have left.
std::vector<std::size_t> lostViews(std::span<const ViewContent> contents, double typical, double blankBelow,
                                   double radiusMm, const ScanPlan& plan) {
    const std::vector<AngularCoverage::View>& views = plan.coverage().views();
    const BeamLayout& layout = plan.layout();
    const auto isBlank = [&](std::size_t view) {
        return contents[view].isUniform || std::abs(contents[view].mean) < blankBelow;
    };
    const auto isLeaving = [&](std::size_t view, std::size_t blank) {
        const double turned = std::abs(std::remainder(views[view].angle - views[blank].angle, 2 * std::numbers::pi));
        const double travelMm = radiusMm * turned / std::max(1 - radiusMm * layout.setup.plane.nearness, 0.1);
        return std::abs(contents[view].mean) < fadingShare * typical ||
               (layout.isOffset() && contents[view].toNearSideMm < travelMm);
    };
    // In the order of a circle's angles, from a view that shows something and back to it.
    const bool isCircle = plan.orbit().kind == Orbit::Kind::Circle;
    std::vector<std::size_t> order(contents.size());
    std::iota(order.begin(), order.end(), 0);
    if (isCircle) std::ranges::stable_sort(order, {}, [&](std::size_t view) { return views[view].angle; });
    std::ranges::rotate(order, std::ranges::find_if_not(order, isBlank));
    order.push_back(order.front());

    std::vector<std::size_t> lost;
    for (auto first = std::ranges::find_if(order, isBlank); first != order.end();) {
        const auto end = std::find_if_not(first, order.end(), isBlank);
        // Any other scan may jump, or end, while it sees the object.
        const bool leaves = isLeaving(first[-1], *first), returns = isLeaving(*end, end[-1]);
        const bool hasLeft = isCircle ? leaves && returns : leaves || returns;
        std::copy_if(first, end, std::back_inserter(lost),
                     [&](std::size_t view) { return !hasLeft || std::abs(contents[view].mean) >= blankBelow; });
        first = std::find_if(end, order.end(), isBlank);
    }
    return lost;
}

}  // namespace

std::optional<Shortfall> blankViewsOf(std::span<const ViewContent> contents, double noiseOfMean, double radiusMm,
                                      const ScanPlan& plan) {
    std::vector<double> means;
    for (const ViewContent& content : contents) {
        if (!content.isUniform) means.push_back(std::abs(content.mean));
    }
    if (means.empty()) return Shortfall{"every view is blank", "check the stack's name and its layout"};
    // Views of noise alone, or of densities that cancel, have means of either sign, which say nothing.
    const auto positive = std::ranges::count_if(contents, [](const ViewContent& view) { return view.mean > 0; });
    const auto negative = std::ranges::count_if(contents, [](const ViewContent& view) { return view.mean < 0; });
    const double high = quantileOf(means, 0.75);
    const bool hasMass = std::min(positive, negative) == 0 ||
                         std::abs(std::transform_reduce(contents.begin(), contents.end(), 0.0, std::plus(),
                                                        [](const ViewContent& view) { return view.mean; })) >
                             0.6 * std::reduce(means.begin(), means.end());
    std::vector<std::size_t> lost;
    if (hasMass && high > leastMeanInNoise * noiseOfMean) {
        lost = lostViews(contents, high, std::max(blankShare * high, 3 * noiseOfMean), radiusMm, plan);
    } else {
        for (std::size_t view = 0; view < contents.size(); ++view) {
            if (contents[view].isUniform) lost.push_back(view);
        }
    }
    if (lost.empty()) return std::nullopt;
    const ViewSelection& views = plan.views();
    const int first = views[std::ranges::min(lost)].number;
    return Shortfall{lost.size() == 1
                         ? fmt::format("view {} is blank", first)
                         : fmt::format("{} of the {} views are blank, between views {} and {}", lost.size(),
                                       views.size(), first, views[std::ranges::max(lost)].number),
                     diagnostic("take the blank views out of the stack, and list the angles of the others with {}",
                                Option::Geometry)};
}

}  // namespace phantomscope::app
