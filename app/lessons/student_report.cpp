#include "app/lessons/student_report.h"

#include "app/io/scene/json_entry.h"
#include "app/io/scene/scene_json.h"

namespace phantomscope::app {
namespace {

constexpr std::string_view reportFormat = "phantomscope-report";
constexpr int reportVersion = 1;
constexpr std::size_t maxReportBytes = std::size_t{128} << 20U;
constexpr std::size_t maxReportSteps = 1000, maxReportText = 10'000;

using Ordered = nlohmann::ordered_json;

std::string textAt(const JsonEntry& parent, std::string_view key, std::size_t mostBytes = maxReportText) {
    if (!parent.has(key)) return {};
    const auto* text = parent[key].json().get_ptr<const std::string*>();
    return text != nullptr && text->empty() ? "" : parent[key].text(mostBytes);
}

Ordered jsonOfSituation(const Situation& at) {
    Ordered json{{"scene", Ordered::parse(sceneToText(at.scene))},
                 {"view", at.position.view},
                 {"angle_deg", at.position.angleDeg},
                 {"cell", at.cell},
                 {"filter", filterNames.at(static_cast<std::size_t>(at.how.filter))},
                 {"method", methodNames.at(static_cast<std::size_t>(at.how.method))}};
    if (at.how.iterations) json["iterations"] = *at.how.iterations;
    return json;
}

Situation situationIn(const JsonEntry& entry) {
    entry.allow({"scene", "view", "angle_deg", "cell", "filter", "method", "iterations"});
    Situation at{entry["scene"].within([&] { return sceneFromJson(entry["scene"].json()); })};
    const Scanner& scanner = at.scene.scanner;
    const Trajectory& trajectory = scanner.trajectory;
    const double place =
        trajectory.isList() ? entry["view"].number(0, trajectory.viewCount() - 1) : entry["angle_deg"].number();
    at.position = entry.within(
        [&] { return trajectory.isList() ? positionOfView(trajectory, place) : positionAtAngle(trajectory, place); });
    const std::vector<JsonEntry> cell = entry["cell"].items(2, 2);
    at.cell = {cell[0].whole(0, scanner.detector.columns - 1), cell[1].whole(0, scanner.detector.rows - 1)};
    at.how = {static_cast<Filter>(entry["filter"].choice(filterNames)),
              static_cast<Method>(entry["method"].choice(methodNames))};
    if (entry.has("iterations")) at.how.iterations = entry["iterations"].whole(1, mostIterations);
    return at;
}

StepWork workIn(const JsonEntry& entry) {
    entry.allow({"title", "attempts", "answer_shown", "situation", "picture_png"});
    StepWork work{entry["title"].text(maxReportText)};
    for (const JsonEntry& attempt : entry["attempts"].items(0, maxAttempts)) {
        attempt.allow({"answer", "right", "verdict"});
        work.attempts.push_back({textAt(attempt, "answer"), attempt["right"].flag(), textAt(attempt, "verdict")});
    }
    work.answerShown = entry["answer_shown"].flag();
    if (entry.has("situation")) work.situation = situationIn(entry["situation"]);
    work.picture = textAt(entry, "picture_png", maxReportBytes);
    return work;
}

}  // namespace

const StepWork* StudentReport::find(std::string_view title) const {
    const auto found = std::ranges::find(steps, title, &StepWork::title);
    return found == steps.end() ? nullptr : &*found;
}

StepWork& StudentReport::workOn(const std::string& title) {
    const auto found = std::ranges::find(steps, title, &StepWork::title);
    return found == steps.end() ? steps.emplace_back(StepWork{title}) : *found;
}

std::string reportToText(const StudentReport& report) {
    Ordered json{{"format", reportFormat},    {"version", reportVersion}, {"lesson", report.lesson},
                 {"student", report.student}, {"date", report.date},      {"steps", Ordered::array()}};
    for (const StepWork& work : report.steps) {
        Ordered step{{"title", work.title}, {"attempts", Ordered::array()}, {"answer_shown", work.answerShown}};
        for (const Attempt& attempt : work.attempts)
            step["attempts"].push_back(
                {{"answer", attempt.answer}, {"right", attempt.right}, {"verdict", attempt.verdict}});
        if (work.situation) step["situation"] = jsonOfSituation(*work.situation);
        if (!work.picture.empty()) step["picture_png"] = work.picture;
        json["steps"].push_back(std::move(step));
    }
    return json.dump(1, ' ', false, Ordered::error_handler_t::replace) + '\n';
}

StudentReport reportFromText(std::string_view text) {
    if (text.size() > maxReportBytes)
        throw InputError("it is larger than the limit of {} MB for a report", maxReportBytes >> 20U);
    if (text.starts_with("%PDF"))
        throw InputError("it is the PDF; marks come from the JSON file that was exported with it");
    const Json document = parseJson(text);
    checkHeader(document, reportFormat, "a student's report", reportVersion);
    const JsonEntry top(document);
    top.allow({"format", "version", "lesson", "student", "date", "steps"});
    StudentReport report{top["lesson"].text(maxReportText), textAt(top, "student"), textAt(top, "date")};
    for (const JsonEntry& entry : top["steps"].items(0, maxReportSteps)) {
        StepWork work = workIn(entry);
        if (report.find(work.title) != nullptr) entry["title"].refuse("unlike any other step's");
        report.steps.push_back(std::move(work));
    }
    return report;
}

}  // namespace phantomscope::app
