#include "app/base/errors.h"
#include "app/lessons/artefact_case.h"
#include "app/lessons/goal_search.h"
#include "app/lessons/marking.h"
#include "app/lessons/typed_answer.h"
#include "tests/support/accuracy.h"

#include <gtest/gtest.h>
#include <set>

namespace phantomscope::test {
namespace {

TEST(TypedAnswers, TakeUnitsGroupingAndEitherDecimalMark) {
    const std::vector<std::tuple<std::string, std::string, std::vector<double>>> cases{
        {"100 mm", "mm", {100}},      {"1,353", "photons", {1353}},     {"1,353 photons", "photons", {1353}},
        {"1,353", "", {1353, 1.353}}, {"1,353.5", "", {1353.5}},        {"1.353,5", "", {1353.5}},
        {"1 353", "", {1353}},        {"1\u202F353,5", "", {1353.5}},   {"1’353", "", {1353}},
        {"1,000,000", "", {1e6}},     {"1.000.000", "", {1e6}},         {"0,135", "", {0.135}},
        {"1353,500", "", {1353.5}},   {"1.353", "", {1.353}},           {"13,5 %", "", {0.135}},
        {"≈ 4,92 cm", "mm", {49.2}},  {"−1,000 HU", "HU", {-1000, -1}}, {"0.2/cm", "/mm", {0.02}},
        {"3.4°", "°", {3.4}},
    };
    for (const auto& [text, unit, values] : cases) {
        const std::vector<app::TypedNumber> read = app::numbersTypedIn(text, unit);
        ASSERT_EQ(read.size(), values.size()) << text;
        for (std::size_t index = 0; index < values.size(); ++index)
            EXPECT_NEAR(read[index].value, values[index], 1e-12) << text;
    }
    for (const char* text : {"", "1,2,3", "12 34", "1,23.4", "5 kg"})
        EXPECT_THROW(app::numbersTypedIn(text, "mm"), app::InputError) << text;
}

TEST(ArtefactCases, EachFaultShowsAndItsOwnControlRemovesIt) {
    if (!optimised) GTEST_SKIP() << "too slow without optimisation";
    const app::Measure error{&*std::ranges::find(app::measureKinds(), "reconstruction-error", &app::MeasureKind::name)};
    std::set<std::size_t> faults;
    for (int number = 40; number < 48; ++number) {
        const app::Lesson lesson = app::artefactCase(number);
        std::size_t fault = 0;
        while (!app::markOf(lesson.steps[0].task, 0, static_cast<double>(fault)).right) ++fault;
        SCOPED_TRACE(lesson.steps[0].task.choices[fault].text);
        faults.insert(fault);
        app::Step step = lesson.steps[1];
        EXPECT_EQ(*step.scene, *app::artefactCase(number).steps[1].scene);
        step.controls = {step.controls.at(fault)};
        const app::GoalSearch found = app::searchForGoal(step);
        ASSERT_TRUE(found.reached);
        ASSERT_EQ(found.settings.size(), 1U);

        app::Situation cured = app::situationOf(step);
        const app::FieldPlace& place = step.controls[0].place;
        app::FieldValue value = true;
        if (place.isNumber()) {
            value = place.field->get(cured.scene, place.shape);
            std::get<app::Numbers>(value)[place.component] =
                std::stod(found.settings[0].substr(found.settings[0].find('=') + 1));
        }
        place.field->set(cured.scene, place.shape, value);
        EXPECT_LT(error.valueIn(cured), 0.9 * error.valueIn(app::situationOf(step)));
    }
    EXPECT_EQ(faults.size(), 8U);
}

}  // namespace
}  // namespace phantomscope::test
