#include <gmock/gmock.h>

#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/import.h"
#include "app/io/scene/json_text.h"
#include "app/lessons/lesson_file.h"
#include "app/lessons/marking.h"
#include "app/reconstruction/sinogram.h"
#include "app/scan/forward_model.h"
#include "app/shapes/ray_sum.h"
#include "gpu/reference/reference.h"
#include "tests/support/accuracy.h"
#include "tests/support/heavy_scenes.h"
#include "tests/support/lesson_answers.h"

namespace phantomscope::test {
namespace {

using app::Json;
using testing::HasSubstr;

TEST(Lessons, EachQuestionHasItsKnownAnswer) {
    std::size_t numbers = 0;
    ASSERT_EQ(app::builtInLessons().size(), 15U);
    for (const app::BuiltInLesson& file : app::builtInLessons()) {
        for (const app::Step& step : app::lessonFromText(file.text).steps) {
            EXPECT_FALSE(step.task.explanation.empty()) << step.title;
            if (step.task.kind != app::Task::Kind::Number) continue;
            const std::string known(knownNumbers.at(step.title));
            const double halfDigit = std::pow(10, -static_cast<double>(known.size() - known.find('.') - 1)) / 2;
            EXPECT_NEAR(app::valueOf(step, {}), std::stod(known), halfDigit) << step.title;
            ++numbers;
        }
    }
    EXPECT_EQ(numbers, knownNumbers.size());
}

TEST(Lessons, TheManualsExampleWorksAndItListsEveryMeasure) {
    const std::string page = app::readText("../docs/teaching.md");
    const std::size_t start = page.find("```json") + 7;
    const app::Lesson lesson = app::lessonFromText(page.substr(start, page.find("```", start) - start));
    EXPECT_NEAR(app::valueOf(lesson.steps[0], {}), 4, 1e-12);
    for (const app::MeasureKind& kind : app::measureKinds())
        EXPECT_THAT(page, HasSubstr(fmt::format("`{}`", kind.name)));
}

TEST(Lessons, AFileOfVersionOneOpensWhole) {
    const app::Lesson lesson = app::lessonFromText(app::readText("data/version-1-lesson.json"));
    EXPECT_EQ(std::tie(lesson.title, lesson.summary), std::tuple("Prüfkörper", "One line."));
    ASSERT_EQ(lesson.steps.size(), 4U);

    const app::Step& first = lesson.steps[0];
    EXPECT_THAT(first.text, testing::ContainsRegex("First.\n+Second."));
    EXPECT_EQ(first.scene->scanner.sourceToAxisMm, 200);
    EXPECT_EQ(first.panes.size(), 10U);
    ASSERT_EQ(first.controls.size(), 2U);
    EXPECT_EQ(std::tie(first.controls[1].label, first.controls[1].step), std::tuple("Detector", 50.0));
    EXPECT_TRUE(first.controls[1].slider);
    const app::StepView& view = first.view;
    EXPECT_EQ(std::tie(view.position.angleDeg, view.selected, view.cell, view.crosshairMm),
              std::tuple(30.0, std::optional<std::size_t>(0), std::array{5, 7}, app::Triple{1, 2, 3}));
    EXPECT_EQ(std::tie(view.quantity, app::cameraNames.at(view.camera), view.across, view.how.filter, view.viewByView),
              std::tuple(app::Quantity::Transmission, "source", 1, app::Filter::Hann, true));
    EXPECT_EQ(view.detectorWindow.value_or(app::GreyWindow()).black, 0.25);
    EXPECT_EQ(view.reconstructionWindow.value_or(app::GreyWindow()).white, 2);
    EXPECT_EQ(std::tie(first.task.text, first.task.hint, first.task.explanation, first.task.tolerance),
              std::tuple("How large?", "Look.", "So.", std::optional(0.5)));
    EXPECT_NEAR(app::valueOf(first, {}), 4, 1e-12);

    const app::Step& second = lesson.steps[1];
    EXPECT_EQ(second.panes, first.panes);
    EXPECT_EQ(second.scene->scanner.sourceToAxisMm, 1000);
    EXPECT_NEAR(app::valueOf(second, {}), 20, 1e-9);
    ASSERT_EQ(second.task.choices.size(), 2U);
    EXPECT_EQ(std::tie(second.task.choices[0].hint, second.task.choices[0].bounds.most),
              std::tuple("Twice the radius.", 15.0));

    const app::Step& third = lesson.steps[2];
    EXPECT_EQ(*third.scene, app::loadScene("preset:beads"));
    EXPECT_EQ(std::tie(third.task.bounds.least, third.task.bounds.most), std::tuple(300.0, 400.0));
    EXPECT_EQ(lesson.steps[3].task.measure.kind->name, "shadow-width");
}

TEST(Lessons, TheMeasuresOfVersionOneRemain) {
    std::vector<std::string_view> names(app::measureKinds().size());
    std::ranges::transform(app::measureKinds(), names.begin(), &app::MeasureKind::name);
    EXPECT_THAT(names, testing::IsSupersetOf({"line-integral", "transmission", "photons", "noise", "magnification",
                                              "shadow-place", "swing", "swing-angle", "seen-arc", "cone-angle",
                                              "shadow-width", "field-radius", "coverage", "pitch", "short-scan",
                                              "angle", "field", "reconstructed-density", "reconstruction-error"}));
}

Json sample() {
    return Json::parse(R"({"format": "phantomscope-lesson", "version": 1, "title": "Mine", "steps": [
        {"title": "One", "text": "Look.", "scene": "preset:head",
         "controls": [{"field": "scanner.source_to_axis_mm", "min": 200, "max": 900}],
         "question": {"text": "How large?", "measure": "magnification"}},
        {"title": "Two", "text": ["Move.", "Now."], "goal": {"text": "Turn.", "measure": "angle", "at_least": 90}}]})");
}

std::string refusalOf(const std::string& text) {
    try {
        app::lessonFromText(text);
    } catch (const app::InputError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Lessons, ABrokenFileNamesItsLineOrKey) {
    EXPECT_THAT(refusalOf("{\n\"title\": 1,\n\n\"steps\" []}"), HasSubstr("line 4"));
    const std::vector<std::array<std::string, 3>> faults{
        {"/version", "2", "version 2"},
        {"/format", R"("phantomscope-scene")", "not a lesson"},
        {"/steps", "[]", "steps is a list of 0"},
        {"/steps/1/titel", R"("x")", R"("steps.1.titel" is unknown; the nearest known key is "title")"},
        {"/steps/1/title", R"("One")", "steps.1.title"},
        {"/steps/1/text/1", "5", "steps.1.text.1 is 5"},
        {"/steps/0/scene", R"("/etc/passwd")", "a lesson opens no file"},
        {"/steps/0/scene", R"("preset:hed")", "steps.0.scene: there is no such preset"},
        {"/steps/0/scene", R"({"phantom": {"shapes": [{"density": 1}]}})",
         "steps.0.scene: phantom.shapes.0.half_axes_mm"},
        {"/steps/1/set", R"({"scanner.bean": "cone"})", R"(steps.1.set: the key "scanner.bean")"},
        {"/steps/1/panes", R"(["3d", "sonogram"])", "steps.1.panes.1"},
        {"/steps/0/controls/0/field", R"("phantom.shapes.0.center_mm")",
         R"(the nearest is "phantom.shapes.0.center_mm.0")"},
        {"/steps/0/controls/0/field", R"("phantom.shapes.10.density")", "no shape 10"},
        {"/steps/0/controls/0/min", "-5", "steps.0.controls.0.min"},
        {"/steps/0/controls/0/max", "100", "must be above min"},
        {"/steps/0/view", R"({"cell": [960, 0]})", "steps.0.view.cell.0"},
        {"/steps/0/question/measure", R"("size")", "one of line-integral, "},
        {"/steps/0/question/measure", R"("shadow-width")", "steps.0.question.shape is missing"},
        {"/steps/0/question/at_mm", "[0, 0]", "no effect"},
        {"/steps/0/question/point_mm", "[2000, 0, 0]", "steps.0.question: the point is not in front"},
        {"/steps/0/question/choices", R"([{"text": "a", "at_most": 1}, {"text": "b", "at_least": 2}])",
         "none of the choices"},
        {"/steps/0/question",
         R"({"text": "?", "measure": "reconstruction-error", "if": {"scanner.detector.offset_mm.0": 500}})",
         "no ray passes the axis"},
        {"/steps/0/goal", "{}", "steps.0 needs either"},
        {"/steps/1/goal/at_most", "80", "steps.1.goal.at_most"},
    };
    EXPECT_EQ(refusalOf(sample().dump()), "accepted");
    for (const auto& [pointer, value, cause] : faults) {
        Json broken = sample();
        broken[Json::json_pointer(pointer)] = Json::parse(value);
        EXPECT_THAT(refusalOf(broken.dump()), HasSubstr(cause)) << pointer;
    }
}

TEST(Lessons, AnAnswerFollowsTheScene) {
    Json lesson = sample();
    const auto mark = [&](double answer) {
        const app::Step step = app::lessonFromText(lesson.dump()).steps.front();
        return app::markOf(step.task, app::valueOf(step, {}), answer);
    };
    EXPECT_TRUE(mark(1.25).right);
    EXPECT_EQ(mark(1.26).verdict, "Too high.");
    lesson["steps"][0]["set"]["scanner.axis_to_detector_mm"] = 1000;
    EXPECT_EQ(mark(1.25).verdict, "Too low.");
    EXPECT_EQ(mark(2).verdict, "Right: the magnification is 2.");
}

TEST(RaySum, AgreesWithTheReferenceUnderBothRules) {
    app::Scene scene = mixedShapes();
    const gpu::Pose pose = app::poseOf(scene.scanner, {33});
    const gpu::Detector detector = app::detectorOf(scene.scanner);
    for (const auto overlap : {app::Overlap::Add, app::Overlap::Replace}) {
        scene.phantom.overlap = overlap;
        const gpu::Model model = app::modelOf(scene.phantom);
        std::size_t terms = 0;
        for (int step = -6; step <= 6; ++step) {
            const app::Ray ray = app::rayThrough(pose, detector, {11.0 * step, -5.0 * step});
            const app::RaySum sum = app::sumAlong(scene.phantom, ray);
            const double expected = gpu::reference::integralAlong(model.view(), {ray.startMm, ray.direction, 0});
            double area = 0;
            for (const auto& stretch : sum.stretches) area += (stretch.toMm - stretch.fromMm) * stretch.density;
            EXPECT_NEAR(sum.total, expected, 1e-9);
            EXPECT_NEAR(area, expected, 1e-9);
            terms += sum.terms.size();
        }
        EXPECT_GT(terms, 30U);
    }
}

class Sinogram : public ProjectorTest {};

TEST_P(Sinogram, IsTheRowOfEachViewInOrderOfAngle) {
    if (projector().precision() != gpu::Precision::Single) GTEST_SKIP() << "the window has no reference projector";
    app::Scene scene = app::loadScene("preset:head");
    scene.scanner.detector = {97, 61, {2.5, 3.2}, 2, {7, 3}, {4, 5, 6}};
    scene.scanner.trajectory.anglesDeg = {200, -40, 10, 95};
    const app::SinogramAxis axis = app::sinogramAxisOf(scene.scanner.trajectory);
    const std::vector<float> picture =
        app::sinogramOf(app::sharedModelOf(scene), scene.scanner, app::exposureOf(scene), axis, 17, projector(), {});
    EXPECT_TRUE(std::ranges::is_sorted(axis.slots, {}, [](const auto& view) { return view.position.angleDeg; }));
    for (int number = 0; number < 4; ++number) {
        const app::SelectedView& slot = axis.viewAt(scene.scanner.trajectory.anglesDeg[number]);
        ASSERT_EQ(slot.number, number);
        const View view = viewOf(scene, slot.position);
        for (int column = 0; column < 97; ++column) {
            EXPECT_NEAR(picture[(96 - column) * axis.slots.size() + (&slot - axis.slots.data())],
                        view.referenceAt(column, 17), 0.005);
        }
    }
}

INSTANTIATE_FOR_PROJECTORS(Sinogram);

}  // namespace
}  // namespace phantomscope::test
