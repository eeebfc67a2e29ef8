#include "app/compare/messages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "app/compare/cause_values.h"
#include "app/compare/scanner_messages.h"
#include "app/compare/snapped_faces.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr std::size_t mostListedCells = 5;

std::string axesText(const gpu::Mat3& axes) {
    std::vector<std::string> names;
    for (int theirs = 0; theirs < 3; ++theirs) {
        for (int ours = 0; ours < 3; ++ours) {
            if (axes[ours][theirs] != 0)
                names.push_back(fmt::format("{}{}", axes[ours][theirs] < 0 ? "-" : "", "xyz"[ours]));
        }
    }
    return fmt::format("({})", fmt::join(names, ", "));
}

Diagnostic valueScaleMessage(double factor, const Mistakes& mistakes, const Scene& scene) {
    const double attenuation = lawOf(scene).attenuationPerMm;
    if (mistakes.has(Transmission) && (scene.exposure.hasSpectrum() || mistakes.has(BeamHardening)))
        return fmt::format("The stack attenuates {:.5g} times as much as the scene. Check the beam and the densities.",
                           factor);
    if (mistakes.has(Transmission)) {
        return diagnostic(
            "The stack attenuates {:.5g} times as much as the scene. Use {:.5g} per mm for a density of 1, "
            "or {}.",
            factor, attenuation, assigning("exposure.attenuation_per_mm", fmt::format("{:.5g}", factor * attenuation)));
    }
    const auto isNear = [&](double known) { return std::abs(factor / known - 1) < 0.005; };
    std::string_view hint = "check the units of length and density, and whether lengths are counted in voxels";
    if (isNear(scene.scanner.detector.cellMm[0]) || isNear(1 / scene.scanner.detector.cellMm[0]))
        hint = "the factor comes from the cell size, so measure lengths in mm and not in cells";
    if (mistakes.has(BeamHardening) && factor < 0.2)
        hint = "they are probably -ln T, and ours are millimetres of water";
    if (isNear(attenuation)) hint = "the factor is the attenuation per mm, which our line integrals leave out";
    if (isNear(0.1) || isNear(10)) hint = "lengths in cm and in mm are probably mixed up";
    if (factor < 0) hint = "the sign is wrong, as when the logarithm lacks its minus";
    return fmt::format("The stack's values are {0:.5g} times ours: {1}. Divide them by {0:.5g}.", factor, hint);
}

Diagnostic hardeningMessage(const std::vector<double>& value, const Mistakes& mistakes, const Scene& scene) {
    const bool isCorrected = mistakes.beam().waterCorrection && !mistakes.has(Transmission);
    Settings settings{
        assigning("exposure.spectrum.type", "tube"), assigning("exposure.spectrum.tube_kv", value[0]),
        assigning("exposure.spectrum.filters", fmt::format(R"([{{"material":"Al","thickness_mm":{}}}])", value[1]))};
    if (isCorrected != scene.exposure.waterCorrection)
        settings.push_back(assigning("exposure.water_correction", isCorrected));
    if (const Response response = mistakes.beam().response; response != scene.exposure.response)
        settings.push_back(assigning("exposure.response", response == Response::Counting ? "counting" : "integrating"));
    const std::shared_ptr<const XRayBeam> beam = beamOf(scene);
    return diagnostic(
        "{} A tube at about {:g} kV behind {:g} mm of aluminium, {} a water correction, fits it, as other beams may. "
        "Give the scene the stack's own beam with {}, or try {}.",
        beam && beam->weights.size() > 1
            ? "The stack's beam hardens otherwise than the scene's."
            : "The stack shows beam hardening, which the scene lacks: long paths attenuate less for each millimetre.",
        value[0], value[1], isCorrected ? "with" : "without", Option::Spectrum, settings);
}

Diagnostic transmissionMessage(const Mistakes& mistakes, const MistakenScan& scan) {
    const std::string byHand = scan.law().water != nullptr
                                   ? "Compare"
                                   : fmt::format("Take -ln(value / {:.5g}) / {:.5g} for line integrals, or compare",
                                                 mistakes.brightness(), scan.law().attenuationPerMm);
    return diagnostic(
        "The stack holds intensities or counts, with {:.5g} where nothing is in the way: the logarithm is missing. {} "
        "with {}.",
        mistakes.brightness(), byHand,
        Settings{setting(Option::Input, "counts"),
                 setting(Option::Flat, fmt::format("{:.5g}", mistakes.brightness()))});
}

std::string badCellsMessage(const Mistakes& mistakes, const MistakenScan& scan) {
    // They are listed where the user will look for them, which is in their own layout.
    const gpu::Detector grid = scan.gridOf(mistakes);
    std::vector<float> marks(grid.cells());
    for (const std::size_t cell : mistakes.cells->bad) marks[cell] = 1;
    const std::vector<float> stored =
        onHost(asStored(mistakes, gpu::makeWorkspace()->borrow(marks.data(), {grid.columns, grid.rows})));
    const std::size_t columns = mistakes.has(Transposed) ? grid.rows : grid.columns;
    std::vector<std::string> places;
    for (std::size_t cell = 0; cell < stored.size() && places.size() < mostListedCells; ++cell) {
        if (stored[cell] != 0) places.push_back(fmt::format("row {}, column {}", cell / columns, cell % columns));
    }
    const std::size_t count = mistakes.cells->bad.size();
    return fmt::format(
        "{} {} wrong in view after view, while the cells beside {} are right: {}{}. Fill {} from the neighbours.",
        count, count == 1 ? "cell is" : "cells are", count == 1 ? "it" : "them", fmt::join(places, "; "),
        count > places.size() ? "; and more" : "", count == 1 ? "it" : "them");
}

std::string cellGainMessage(double spread, const CellFaults& faults) {
    return fmt::format(
        "Each cell is off in the same way in every view, by {} rms, which makes rings in a reconstruction. Divide the "
        "intensities by a flat field before the logarithm.",
        faults.offsets.empty() ? fmt::format("{:.3g}% of its value", 100 * spread) : fmt::format("{:.3g}", spread));
}

std::string shapeMessage(const ShapeChange& change, const MistakenScan& scan) {
    const std::size_t index = shapeOfSolid(scan.scene().phantom, change.solid);
    const Shape& shape = scan.scene().phantom.shapes[index];
    const std::string which = fmt::format("Shape {}, {:?},", index, shape.name);
    switch (change.kind) {
        case ShapeChange::Kind::Density:
            return fmt::format("{} has a density of {:.4g} in the stack, and of {:.7g} in the scene.", which,
                               shape.density + change.extraDensity / waterEquivalentOf(shape.material, scan.scene()),
                               shape.density);
        case ShapeChange::Kind::Moved: {
            const double unit = 1e-3 * withDigits(glm::length(vectorOf(change.amounts)), 1);
            Triple moveMm = change.amounts;
            for (double& part : moveMm) part = std::abs(part) < unit ? 0 : part;
            return fmt::format("{} lies ({:.3g}) mm from its place in the scene.", which, fmt::join(moveMm, ", "));
        }
        case ShapeChange::Kind::Resized: {
            const gpu::Vec3 halfMm = vectorOf(shape.halfAxesMm) + vectorOf(change.amounts);
            return fmt::format(
                "{} has another size. Half axes of ({:.4g}, {:.4g}, {:.4g}) mm fit the stack, and the scene has "
                "({:.7g}).",
                which, halfMm.x, halfMm.y, halfMm.z, fmt::join(shape.halfAxesMm, ", "));
        }
        case ShapeChange::Kind::Turned:
            return fmt::format(
                "{} is turned another way. A further ({:.1f})° about its own axes fits the stack. Check the sign and "
                "the order of the turns.",
                which, fmt::join(change.amounts, ", "));
        case ShapeChange::Kind::Missing:
            break;
    }
    return fmt::format("{} is missing from the stack. Check that the loop over the shapes reaches it.", which);
}

Diagnostic messageOf(CauseId id, const std::vector<double>& value, const Mistakes& mistakes, const MistakenScan& scan) {
    const Scene& scene = scan.scene();
    switch (id) {
        case BadCells:
            return badCellsMessage(mistakes, scan);
        case Transmission:
            return transmissionMessage(mistakes, scan);
        case BeamHardening:
            return hardeningMessage(value, mistakes, scene);
        case ValueScale:
            return valueScaleMessage(value[0], mistakes, scene);
        case ValueOffset:
            return fmt::format(
                "{0:g} is added to every cell, as when the open beam before the logarithm is wrong. Subtract {0:g}.",
                value[0]);
        case CellGain:
            return cellGainMessage(value[0], *mistakes.cells);
        case FlipRows:
            return "The views are upside down. Reverse the order of the rows: our row 0 is at the top, toward +z, "
                   "while RTK and ASTRA start at the bottom.";
        case FlipColumns:
            return "The views are mirrored left to right. Reverse the order of the columns: our column 0 is at the "
                   "left as the source sees the detector.";
        case Transposed:
            return fmt::format(
                "Rows and columns are exchanged. Transpose each view{}, so that the column index runs fastest.",
                mistakes.has(FlipRows) || mistakes.has(FlipColumns) ? " after flipping it" : "");
        case PhantomShift:
            return fmt::format(
                "The phantom lies ({:g}) mm from where ours does. Check the volume's origin, and that its centre is at "
                "index (count - 1) / 2.",
                fmt::join(value, ", "));
        case PhantomAxes:
            return fmt::format(
                "The phantom's axes are exchanged or mirrored: our point (x, y, z) lies at {0} in the stack. "
                "Move each point (x, y, z) of that phantom to {1}; our scan turns about z.",
                axesText(mistakes.axes), axesText(glm::transpose(mistakes.axes)));
        case OtherShape:
            return shapeMessage(mistakes.shapes.back(), scan);
        case RaysEndAtDetector:
            return "The rays end at the detector, so the part of the phantom behind it is left out. Let them run on, "
                   "or move the detector clear of the phantom and enlarge its cells to match.";
        case OneRayPerCell:
            return diagnostic(
                "The stack has one ray through each cell's centre, where the scene averages {0} × {0}. Compare with "
                "{1}, "
                "or average as many.",
                scene.scanner.detector.subsamples, assigning("scanner.detector.subsamples", 1));
        default:
            return scannerMessageOf(id, value, mistakes, scan.scanner());
    }
}

/// Such as "flip-rows with start-angle 90", for the mistakes of `other` that `mistakes` lacks.
std::string inPlaceOf(const Mistakes& other, const Mistakes& mistakes, const MistakenScan& scan) {
    std::vector<std::string> parts;
    for (const CauseId id : other.ids()) {
        const std::vector<double> value = valueOf(id, other, scan);
        const auto isNear = [](double a, double b) { return std::abs(a - b) < 0.02 + 0.002 * std::abs(a); };
        if (mistakes.has(id) && std::ranges::equal(value, valueOf(id, mistakes, scan), isNear) &&
            (id != PhantomAxes || other.axes == mistakes.axes)) {
            continue;
        }
        const std::string detail =
            id == PhantomAxes ? axesText(other.axes) : fmt::format("{:g}", fmt::join(value, ", "));
        parts.push_back(fmt::format("{}{}{}", nameOf(id), detail.empty() ? "" : " ", detail));
    }
    return fmt::format("{}", fmt::join(parts, " with "));
}

Cause causeOf(CauseId id, const Mistakes& mistakes, const Explanation& explanation, const MistakenScan& scan) {
    Cause cause{id, valueOf(id, mistakes, scan), {}, uncertaintyOf(id, mistakes, explanation.uncertainties, scan)};
    cause.message = messageOf(id, cause.value, mistakes, scan);
    if (explanation.verdict != Verdict::Pass && !cause.uncertainty.empty()) {
        std::vector<std::string> fitted;
        for (std::size_t index = 0; index < cause.value.size(); ++index) {
            if (cause.uncertainty[index] > 0)
                fitted.push_back(fmt::format("{:g} ± {:g}", cause.value[index], cause.uncertainty[index]));
        }
        cause.message += fmt::format(" The fit gives {}.", fmt::join(fitted, " and "));
    }
    if ((showsSteps(explanation.verdict) || scan.hasOnlyFacesAlongGrid()) && mayBeSnapping(scan, mistakes, id)) {
        cause.message +=
            " Voxels that are sampled at their centres can move flat faces as much, so check it with several samples "
            "in each voxel.";
    }
    if (std::ranges::count(explanation.doubtedAmongVoxels, id) > 0) {
        cause.message += fmt::format(
            " In place of {}, voxels whose steps the noise hides fit as well: if the projector has any, check it "
            "without noise.",
            nameOf(id));
    }
    for (const Mistakes& other : explanation.alike) {
        std::vector<std::string_view> replaced;
        for (const CauseId own : mistakes.ids()) {
            if (!other.has(own) && own != BadCells && own != CellGain) replaced.push_back(nameOf(own));
        }
        const std::string instead = inPlaceOf(other, mistakes, scan);
        if (replaced.empty() || replaced.front() != nameOf(id) || instead.empty()) continue;
        cause.message += fmt::format(" In place of {}, {} {}.", fmt::join(replaced, " with "), instead,
                                     explanation.verdict == Verdict::Pass ? "gives the same stack" : "fits as well");
    }
    return cause;
}

std::string placeOf(const Gaps& gaps) {
    return gaps.views == 1 ? fmt::format("view {}", gaps.firstView)
                           : fmt::format("{} views, from view {} on", gaps.views, gaps.firstView);
}

}  // namespace

std::vector<Cause> causesOf(const Explanation& explanation, const MistakenScan& scan) {
    std::vector<Cause> causes;
    for (const CauseId id : explanation.mistakes.ids()) {
        // The softest rays, which hardly show, set a hardened stack's scale.
        const bool isOfBeam = id == ValueScale && explanation.mistakes.has(BeamHardening) &&
                              std::abs(explanation.mistakes.valueScale() - 1) < 0.35;
        if (id != OtherShape && !isOfBeam) causes.push_back(causeOf(id, explanation.mistakes, explanation, scan));
        for (const ShapeChange& change : id == OtherShape ? explanation.mistakes.shapes : std::vector<ShapeChange>()) {
            Mistakes alone = explanation.mistakes;
            alone.shapes = {change};
            causes.push_back(causeOf(id, alone, explanation, scan));
        }
    }
    return causes;
}

Cause notFiniteCause(const Gaps& gaps) {
    return {NotFinite,
            {static_cast<double>(gaps.cells)},
            fmt::format(
                "{} cell{} NaN or infinite, in {}. Look for a division by zero, the root of a negative number or the "
                "logarithm of zero, and check the number type and byte order.",
                gaps.cells, gaps.cells == 1 ? " is" : "s are", placeOf(gaps))};
}

Cause unwrittenCause(const Gaps& gaps) {
    return {
        Unwritten,
        {static_cast<double>(gaps.cells)},
        fmt::format("{} cells were left at zero, in {}. Check that the loops or the launch cover every view, row and "
                    "column, and that the job ran to its end.",
                    gaps.cells, placeOf(gaps))};
}

Cause orderCause(ArrayOrder order) {
    const std::string_view name = arrayOrderNames.at(static_cast<std::size_t>(order));
    return {AxisOrder,
            {},
            diagnostic("The array's axes are in the order {}, slowest first. Read it with {}, or save it as "
                       "view-row-column.",
                       name, setting(Option::Order, name))};
}

}  // namespace phantomscope::app::diagnosis
