#include "ui/design/editors/derived_fields.h"

#include "app/base/errors.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/scanner_presets.h"
#include "app/scene/transforms.h"
#include "app/shapes/matter.h"
#include "app/shapes/pick.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// Each total asks every shape, so a great selection in a great phantom goes without.
constexpr std::size_t mostPairs = 2'000'000;
constexpr std::size_t mostCtNumbers = 2000;

std::vector<double> sourceToDetector(const Editor& editor) {
    const app::Scanner& scanner = editor.scene().scanner;
    if (!app::fieldOf(&app::Scanner::sourceToAxisMm).applies(editor.scene(), 0)) return {};
    return {scanner.sourceToAxisMm + scanner.axisToDetectorMm};
}

void setSourceToDetector(Editor& editor, const std::vector<double>& values, Gesture gesture) {
    const app::Field& stored = app::fieldOf(&app::Scanner::axisToDetectorMm);
    const double sourceMm = editor.scene().scanner.sourceToAxisMm;
    const double wantedMm = values.front();
    if (wantedMm < sourceMm) {
        throw app::InputError("source to detector must be at least source to axis, {:g} mm{}{}", sourceMm,
                              wantedMm < 0 ? "; " : "", wantedMm < 0 ? stored.ifNegative : "");
    }
    editor.document().setField(stored, 0, app::Numbers{app::tidy(wantedMm - sourceMm, wantedMm)}, gesture);
}

std::vector<double> pitchOfHelix(const Editor& editor) {
    const app::Scanner& scanner = editor.scene().scanner;
    if (scanner.trajectory.pitchMm == 0 || !scanner.trajectory.poses.empty() || !std::isfinite(app::pitchOf(scanner)))
        return {};
    return {formatNumber(app::pitchOf(scanner), 4).toDouble()};
}

void setPitch(Editor& editor, const std::vector<double>& values, Gesture gesture) {
    const app::Scanner& scanner = editor.scene().scanner;
    if (values.front() <= 0) throw app::InputError("the pitch must be above 0; for no feed, choose a circle");
    const double feedMm =
        std::copysign(values.front() * app::figuresOf(scanner).coverageMm, scanner.trajectory.pitchMm);
    editor.document().setField(app::fieldOf(&app::Trajectory::pitchMm), 0,
                               app::Numbers{formatNumber(feedMm).toDouble()}, gesture);
}

std::vector<double> totalsAtCenters(const Editor& editor) {
    const app::Phantom& phantom = editor.scene().phantom;
    std::vector<double> totals;
    if (phantom.overlap != app::Overlap::Add || editor.selection().shapes().size() * phantom.shapes.size() > mostPairs)
        return {};
    for (const std::size_t shape : editor.selection().shapes()) {
        totals.push_back(app::densityAt(phantom, app::vectorOf(phantom.shapes[shape].centerMm)));
    }
    return totals;
}

void setTotalsAtCenters(Editor& editor, const std::vector<double>& totals, Gesture gesture) {
    // In the order of the list, so that an insert allows for the new density of a body before it.
    app::Phantom phantom = editor.scene().phantom;
    for (std::size_t index = 0; index < totals.size(); ++index) {
        app::Shape& shape = phantom.shapes[editor.selection().shapes()[index]];
        const gpu::Vec3 centerMm = app::vectorOf(shape.centerMm);
        if (!shape.enabled || !app::holds(shape, centerMm)) {
            throw app::InputError("{:?} adds nothing at its centre, since it is {}; set its density instead",
                                  shape.name.substr(0, 40), shape.enabled ? "clipped there" : "switched off");
        }
        const double now = app::densityAt(phantom, centerMm);
        if (now == totals[index]) continue;
        const double size = std::abs(shape.density) + std::abs(now) + std::abs(totals[index]);
        shape.density = app::tidy(shape.density + totals[index] - now, size);
    }
    editor.document().editShapes(app::ShapeEdit::replacing(editor.selection().shapes(),
                                                           app::shapesAt(phantom.shapes, editor.selection().shapes())),
                                 QObject::tr("Change Density"), gesture);
}

std::vector<double> ctNumbers(const Editor& editor) {
    const app::Indices& selected = editor.selection().shapes();
    const bool adds = editor.scene().phantom.overlap == app::Overlap::Add;
    if (selected.size() * (adds ? editor.shapes().size() : mostPairs / mostCtNumbers) > mostPairs) return {};
    std::vector<double> numbers;
    for (const std::size_t shape : selected)
        numbers.push_back(std::round(100 * app::huOfShape(editor.scene(), shape)) / 100 + 0.0);
    return numbers;
}

}  // namespace

void setCtNumbers(Editor& editor, const std::vector<double>& values, Gesture gesture) {
    const app::Indices& selected = editor.selection().shapes();
    app::Scene scene = editor.scene();
    for (std::size_t place = 0; place < values.size(); ++place)
        scene.phantom.shapes[selected[place]].density = app::densityForHu(scene, selected[place], values[place]);
    editor.document().editShapes(app::ShapeEdit::replacing(selected, app::shapesAt(scene.phantom.shapes, selected)),
                                 QObject::tr("Change CT Number"), gesture);
}

std::span<const DerivedField> derivedFields() {
    static const std::array fields{
        DerivedField{app::Section::Trajectory,
                     "pitch_mm",
                     "pitch",
                     QObject::tr("Pitch"),
                     QObject::tr("The feed per turn, over the coverage along z. Changing it sets the feed."),
                     {"", "", {0.01, 1000}, 0.05},
                     pitchOfHelix,
                     setPitch},
        DerivedField{app::Section::Scanner,
                     "axis_to_detector_mm",
                     "source to detector",
                     QObject::tr("Source to detector"),
                     QObject::tr("The sum of the two distances above. Changing it moves the detector."),
                     {"", "mm", {0, 2e7}, 5},
                     sourceToDetector,
                     setSourceToDetector},
        DerivedField{
            app::Section::Shape,
            "density",
            "total at centre",
            QObject::tr("Total at centre"),
            QObject::tr("The density that results at the shape's centre, from all the shapes that overlap there. "
                        "Changing it sets this shape's own density to suit."),
            {"", "", {-1e7, 1e7}, 0.01},
            totalsAtCenters,
            setTotalsAtCenters},
        DerivedField{
            app::Section::Shape,
            "density",
            "ct number",
            QObject::tr("CT number"),
            QObject::tr("What the shape reads in a perfect reconstruction. With a spectrum, that is at the beam's "
                        "reference energy. Changing it sets the density to suit."),
            {"", "HU", {-1e7, 1e7}, 5},
            ctNumbers,
            setCtNumbers}};
    return fields;
}

}  // namespace phantomscope::ui
