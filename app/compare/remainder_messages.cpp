#include "app/compare/remainder_messages.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/compare/cause_values.h"
#include "app/compare/snapped_faces.h"

namespace phantomscope::app::diagnosis {
namespace {

/// To within what the geometry is known to be right.
std::string geometryBounds(const Remainder& remainder) {
    struct Bound {
        Parameter parameter;
        double factor, useless;
        std::string_view unit, name;
    };
    std::vector<std::string> known;
    std::vector<std::string_view> unknown;
    for (const Bound& bound :
         {Bound{Parameter::ShiftColumns, 1, 10, " cells", "shift"},
          Bound{Parameter::StartDeg, 1, 20, "°", "start angle"}, Bound{Parameter::RollDeg, 1, 20, "°", "roll"},
          Bound{Parameter::LogSize, 100, 20, "%", "size"}}) {
        const double size = bound.factor * remainder.explanation.unseen[bound.parameter];
        if (size > bound.useless) {
            unknown.push_back(bound.name);
        } else if (size > 0) {
            known.push_back(fmt::format("{:g}{} of {}", withDigits(size, 2), bound.unit, bound.name));
        }
    }
    if (known.empty()) return " These views are too faint to vouch for the geometry.";
    const bool hasMistakes = remainder.comparison.mistakes.with(CauseId::OneRayPerCell, 0).count() > 0;
    std::string text = fmt::format(" {} geometry is right to within {}.", hasMistakes ? "Otherwise the" : "The",
                                   fmt::join(known, ", "));
    if (!unknown.empty()) text += fmt::format(" These views do not show the {}.", fmt::join(unknown, " or the "));
    if (remainder.explanation.mayBeMirrored)
        text += " This phantom is so symmetric that the views cannot rule out a mirror or a flip.";
    return text;
}

Diagnostic adviceToAccept(const Remainder& remainder, std::string_view what) {
    if (remainder.comparison.mistakes.with(CauseId::OneRayPerCell, 0).count() > 0) return {};
    return diagnostic(" A comparison passes such a stack with {}.", setting(Option::Accept, what));
}

std::string_view wordsFor(Place place) {
    switch (place) {
        case Place::AtEdges:
            return "mostly at the shapes' edges";
        case Place::InShadows:
            return "mostly inside the shadows";
        case Place::InAir:
            return "mostly where the scene has no shadow";
        case Place::Everywhere:
            break;
    }
    return "all over the detector";
}

}  // namespace

Cause voxelsCause(const Remainder& remainder, bool vouches, bool hasNoise) {
    const double snapMm = largestSnapMm(remainder.comparison.mistakes);
    const std::string faces = snapMm > 0 ? fmt::format(
                                               " Surfaces lie up to {:.2g} mm from their places, as voxels of at least "
                                               "twice that size can put them.",
                                               snapMm)
                                         : "";
    return {CauseId::EdgesOnly,
            {},
            diagnostic(
                "What is left lies along the shapes' edges and cancels over wider areas, as it does for a voxel "
                "projector ({:.3g} rms).{}{}{}",
                remainder.comparison.left.rms, faces, vouches ? geometryBounds(remainder) : "",
                vouches && !hasNoise && !remainder.options.acceptsVoxels ? adviceToAccept(remainder, "voxels") : "")};
}

Cause noiseCause(const Remainder& remainder, bool vouches) {
    const bool hasVoxels = remainder.comparison.names(CauseId::EdgesOnly);
    return {CauseId::Noise,
            {},
            diagnostic(
                "What is left {} random, as noise is ({:.3g} rms).{}{}", hasVoxels ? "is also partly" : "is",
                remainder.comparison.left.rms, vouches ? geometryBounds(remainder) : "",
                remainder.options.acceptsNoise ? "" : adviceToAccept(remainder, hasVoxels ? "voxels,noise" : "noise"))};
}

Cause unexplainedCause(const Remainder& remainder) {
    const Comparison& comparison = remainder.comparison;
    const auto largestError = [](const ViewErrors& view) { return view.left.max; };
    const auto worst = std::ranges::max_element(comparison.views, {}, largestError);
    const auto wrongViews = std::ranges::count_if(
        comparison.views, [&](double error) { return error > comparison.bound; }, largestError);
    const std::size_t columns = remainder.scan.gridOf(comparison.mistakes).columns;
    const bool isAlone = comparison.causes.empty();
    return {
        CauseId::Unexplained,
        {},
        diagnostic(
            "{} ({:.3g} rms). It lies {}. {} of {} views {} outside the tolerance, and the largest error, "
            "{:.3g}, is in view {} at row {}, column {}. Check that the phantom, the scanner and the views are "
            "the same on both sides, and look at the difference.{}",
            isAlone ? "No known mistake explains the difference" : "Those causes leave a difference",
            comparison.left.rms, wordsFor(remainder.place), wrongViews, remainder.views.size(),
            wrongViews == 1 ? "is" : "are", worst->left.max, remainder.views[worst - comparison.views.begin()].number,
            worst->left.worstCell / columns, worst->left.worstCell % columns,
            remainder.stack.headerless && isAlone
                ? diagnostic(" The file has no header, so check {} and {} too.", Option::Dtype, Option::BigEndian)
                : "")};
}

}  // namespace phantomscope::app::diagnosis
