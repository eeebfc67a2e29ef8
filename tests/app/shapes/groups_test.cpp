#include "app/base/arithmetic.h"
#include "app/base/errors.h"
#include "app/commands/add_module.h"
#include "app/io/scene/scene_file.h"
#include "app/io/scene/scene_json.h"
#include "app/io/tables/spreadsheet_text.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/scanner_presets.h"
#include "app/scene/transforms.h"
#include "app/shapes/arrange.h"
#include "app/shapes/repeat.h"
#include "app/shapes/scan_notes.h"
#include "app/shapes/scanner_fit.h"

#include <gmock/gmock.h>

namespace phantomscope::test {
namespace {

using app::Shapes;

Shapes applied(app::ShapeEdit edit, Shapes shapes) {
    edit.check(shapes);
    edit.applyTo(shapes);
    return shapes;
}

/// Each shape as its groups and its name, with slashes between them.
std::string treeOf(const Shapes& shapes) {
    std::string tree;
    for (const app::Shape& shape : shapes) {
        for (const app::Group& group : shape.groups) tree += group.name + "/";
        tree += shape.name + " ";
    }
    return tree;
}

Shapes shapesNamed(std::string_view letters) {
    Shapes shapes;
    for (const char letter : letters) shapes.emplace_back().name = letter;
    return shapes;
}

app::Repeat repeatOfPin(app::RepeatKind kind, const std::array<int, 3>& counts) {
    app::Repeat repeat;
    repeat.group.repeat = kind;
    repeat.group.counts = counts;
    repeat.unit = {{.name = "Pin",
                    .type = app::ShapeType::Cylinder,
                    .density = 0.1,
                    .centerMm = {10, 0, 0},
                    .halfAxesMm = {2, 2, 9}}};
    repeat.radiusMm = 30;
    repeat.stepsMm = gpu::Mat3(5, 0, 0, 0, 6, 0, 0, 0, 20);
    return repeat;
}

TEST(Groups, NestMoveAndPart) {
    Shapes shapes = shapesNamed("abcde");
    shapes = applied(app::grouping(shapes, {0, 2}, {"G"}), shapes);
    EXPECT_EQ(treeOf(shapes), "b G/a G/c d e ");
    shapes = applied(app::grouping(shapes, {1, 2, 3}, {"G"}), shapes);
    EXPECT_EQ(treeOf(shapes), "b G 2/G/a G 2/G/c G 2/d e ");
    EXPECT_EQ(treeOf(applied(app::reordering(shapes, {4}, 2), shapes)), "b G 2/G/a G 2/G/e G 2/G/c G 2/d ");
    EXPECT_EQ(treeOf(applied(app::reordering(shapes, {2}, 1), shapes)), "b G 2/G/c G 2/G/a G 2/d e ");
    EXPECT_EQ(treeOf(applied(app::reordering(shapes, {1, 2}, 0), shapes)), "G/a G/c b G 2/d e ");
    EXPECT_EQ(treeOf(applied(app::grouping(shapes, {0, 1}, {"H"}), shapes)), "G 2/G/c G 2/d H/b H/a e ");
    EXPECT_EQ(treeOf(applied(app::ungrouping(shapes, {1, 4, 0}), shapes)), "b G/a G/c d e ");
}

TEST(Groups, ALockedOneMayOnlyBeHiddenOrRegrouped) {
    Shapes shapes = shapesNamed("ab");
    shapes = applied(app::grouping(shapes, {0, 1}, {.name = "G", .locked = true}), shapes);
    app::Shape changed = shapes[0];
    changed.enabled = false;
    EXPECT_NO_THROW(applied(app::ShapeEdit::replacing({0}, {changed}), shapes));
    changed.density = 3;
    EXPECT_THROW(applied(app::ShapeEdit::replacing({0}, {changed}), shapes), app::InputError);
    EXPECT_THROW(applied({{1}}, shapes), app::InputError);
}

TEST(Groups, AreSavedWithTheMeasurements) {
    app::Scene scene;
    for (std::size_t module = 0; module < app::moduleNames.size(); ++module)
        app::addModuleTo(scene, static_cast<app::Module>(module), 0, [](const app::Diagnostic&) {});
    Shapes& shapes = scene.phantom.shapes;
    shapes = applied(app::grouping(shapes, {0}, {.name = "\"Body\" <b>", .colour = 0x0A0B0C, .locked = true}), shapes);
    scene.measurements = {
        {"α", app::MeasurementType::Angle, {app::PictureKind::Detector}, {{0.1, 2}, {3, 4}, {5, 6}}},
        {"", app::MeasurementType::Circle, {app::PictureKind::Slice, 1, -7.5}, {{0, 0}, {1, 0}}, true}};
    EXPECT_EQ(app::sceneFromText(app::sceneToText(scene)), scene);
}

TEST(Repeats, StepInSizeAndDensity) {
    app::Repeat row = repeatOfPin(app::RepeatKind::Row, {8, 1, 1});
    row.lastSize = 0.125;
    row.addedDensity = {0, 0.7};
    const Shapes copies = app::repeating({}, {}, 0, row).shapes;
    EXPECT_EQ(copies[2].density, 0.3);
    EXPECT_EQ(copies[2].centerMm, (app::Triple{20, 0, 0}));
    EXPECT_EQ(copies[2].halfAxesMm, (app::Triple{1.5, 1.5, 9}));
    EXPECT_THROW(app::repeating({}, {}, 0, repeatOfPin(app::RepeatKind::Grid, {200'000, 200'000, 200'000})),
                 app::InputError);
}

TEST(Repeats, AreReadBackAfterAMoveAndATurn) {
    for (const auto& [kind, counts] : {std::pair(app::RepeatKind::Ring, std::array{5, 1, 1}),
                                       {app::RepeatKind::Ring, {2, 1, 1}},
                                       {app::RepeatKind::Row, {4, 1, 1}},
                                       {app::RepeatKind::Grid, {2, 3, 2}}}) {
        app::Repeat made = repeatOfPin(kind, counts);
        made.lastSize = 0.5;
        made.fillings = app::fillingsIn("air, bone", {}, {});
        Shapes shapes = app::repeating({}, {}, 0, made).shapes;
        for (app::Shape& shape : shapes) app::turn(shape, app::rotationOf({20, 30, 40}), {5, -60, 7});
        const app::GroupRun run{0, shapes.size(), 0};
        const app::Repeat read = app::repeatOf(shapes, run).value_or(app::Repeat());
        EXPECT_EQ(read.fillings, made.fillings);
        const Shapes again = app::repeating(shapes, run.indices(), 0, read).shapes;
        ASSERT_EQ(treeOf(again), treeOf(shapes));
        for (std::size_t index = 0; index < shapes.size(); ++index) {
            EXPECT_LT(glm::distance(app::vectorOf(again[index].centerMm), app::vectorOf(shapes[index].centerMm)), 1e-8);
            EXPECT_NEAR(again[index].halfAxesMm[0], shapes[index].halfAxesMm[0], 1e-9);
        }
        EXPECT_FALSE(app::repeatOf(shapes, {0, shapes.size() - 1, 0}));
    }
}

TEST(Arranging, MovesAGroupAsOne) {
    Shapes shapes = shapesNamed("abcd");
    for (const auto& [index, xMm] : {std::pair(0, 0), {1, 10}, {2, 20}, {3, 100}}) shapes[index].centerMm[0] = xMm;
    shapes = applied(app::grouping(shapes, {1, 2}, {"G"}), shapes);
    EXPECT_EQ(applied(app::distributing(shapes, {0, 1, 2, 3}, 0), shapes)[1].centerMm[0], 45);
    EXPECT_EQ(applied(app::aligning(shapes, {0, 1, 2, 3}, 0, app::Edge::Highest), shapes)[1].centerMm[0], 90);
}

TEST(ScannerFit, CuresTruncationOnEveryScannerAndPath) {
    for (const app::ScannerPreset& preset : app::scannerPresets()) {
        for (const app::ScanPath path : {app::ScanPath::Circle, app::ScanPath::Helix, app::ScanPath::List}) {
            app::Scene scene;
            scene.phantom.shapes = {{.type = app::ShapeType::Box, .centerMm = {40, 0, 0}, .halfAxesMm = {250, 90, 30}}};
            app::applyScannerPreset(scene, preset);
            scene.scanner.trajectory = app::trajectoryAs(path, scene);
            ASSERT_EQ(app::pathOf(scene.scanner.trajectory), path);
            scene.scanner = app::fittedScanner(scene);
            EXPECT_THAT(app::notesOn(scene, app::selectViews(scene.scanner.trajectory, "::7")), testing::IsEmpty())
                << preset.name;
            EXPECT_LT(app::figuresOf(scene.scanner).fieldRadiusMm, 1.08 * std::hypot(290, 90));
            if (path == app::ScanPath::Helix) {
                EXPECT_NEAR(app::pitchOf(scene.scanner), 1, 0.02);
            }
        }
    }
}

TEST(Arithmetic, TakesSumsAndUnits) {
    for (const auto& [text, unit, value] : {std::tuple("15/2", "mm", 7.5),
                                            {"2 cm", "mm", 20},
                                            {"15/2 CM + 1", "mm", 76},
                                            {"−(1+2)×3", "", -9},
                                            {"1in", "mm", 25.4},
                                            {"250 µm", "mm", 0.25},
                                            {"pi/2 rad", "°", 90},
                                            {"90°", "°", 90},
                                            {"1.5%", "", 0.015},
                                            {"2×", "", 2},
                                            {"1e-3", "/mm", 0.001},
                                            {"0.02/mm", "/mm", 0.02}})
        EXPECT_NEAR(app::arithmeticIn(text, unit), value, 1e-12) << text;
    for (const char* text : {"", "2 rad", "1,5", "1/0", "nan", "2 cm cm", "(1", "1 2", "2 mmm"})
        EXPECT_THROW(app::arithmeticIn(text, "mm"), app::InputError) << text;
}

TEST(SpreadsheetText, StaysText) {
    for (const auto& [text, cell] : {std::pair("Ada", "Ada"),
                                     {"=1+1", "'=1+1"},
                                     {" @x", "' @x"},
                                     {"007", "'007"},
                                     {"1e5", "'1e5"},
                                     {"1% rod", "1% rod"},
                                     {"Li, \"Bo\"\n", R"("Li, ""Bo"" ")"}})
        EXPECT_EQ(app::textCell(text, ','), cell);
}

}  // namespace
}  // namespace phantomscope::test
