#include "app/lessons/lesson_file.h"

#include <fmt/ranges.h>
#include <regex>

#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/io/scene/json_entry.h"
#include "app/io/scene/presets.h"
#include "app/io/scene/scene_file.h"
#include "app/io/scene/scene_json.h"
#include "app/io/scene/scene_overrides.h"
#include "app/lessons/marking.h"
#include "app/lessons/variation.h"
#include "app/reconstruction/scan_plan.h"
#include "app/scene/xray_beam.h"

namespace phantomscope::app {
namespace {

constexpr std::string_view formatName = "phantomscope-lesson";
constexpr int formatVersion = 1;
constexpr std::size_t maxBytes = std::size_t{4} << 20U;
constexpr std::size_t maxSteps = 100;
constexpr std::size_t maxControls = 12;
constexpr std::size_t maxChoices = 8;
constexpr std::size_t maxTitle = 200;
constexpr std::size_t maxText = 10'000;
/// Over all the steps, each of which has its own copy of its scene.
constexpr std::size_t maxShapesAndViews = 100'000;

using Subject = MeasureKind::Subject;
using SharedScene = std::shared_ptr<const Scene>;

/// One text, or a list of paragraphs.
std::string paragraphsOf(const JsonEntry& entry) {
    if (!entry.json().is_array()) return entry.text(maxText);
    std::string text;
    for (const JsonEntry& paragraph : entry.items(1, 20))
        text += (text.empty() ? "" : "\n\n") + paragraph.text(maxText);
    return text;
}

std::string optionalText(const JsonEntry& parent, std::string_view key) {
    return parent.has(key) ? paragraphsOf(parent[key]) : std::string();
}

Scene sceneOf(const JsonEntry& entry) {
    if (entry.json().is_string()) {
        const std::string source = entry.text(maxTitle);
        if (source.starts_with(presetPrefix))
            return entry.within([&] { return findPreset(source.substr(presetPrefix.size())).scene(); });
    }
    if (!entry.json().is_object()) entry.refuse(R"(a scene in braces or "preset:NAME", since a lesson opens no file)");
    Json whole = entry.json();
    whole.emplace("format", "phantomscope-scene");
    whole.emplace("version", 1);
    return entry.within([&] { return sceneFromJson(whole); });
}

SharedScene changed(const SharedScene& scene, const JsonEntry& parent, std::string_view key) {
    if (!parent.has(key)) return scene;
    const JsonEntry entry = parent[key];
    if (!entry.json().is_object()) entry.refuse(R"(an object such as {"scanner.beam": "parallel"})");
    std::vector<std::string> assignments;
    for (const auto& item : entry.json().items()) assignments.push_back(item.key() + "=" + item.value().dump());
    Scene result = withOverrides(*scene, assignments, entry.path());
    result.scanner.trueMount = scene->scanner.trueMount;
    return std::make_shared<const Scene>(std::move(result));
}

SharedScene misaligned(const SharedScene& scene, const JsonEntry& step) {
    if (!step.has("true_detector")) return scene;
    const JsonEntry entry = step["true_detector"];
    entry.allow({"offset_mm", "rotation_deg"});
    Scene result = *scene;
    const Detector& given = scene->scanner.detector;
    result.scanner.trueMount = {entry.has("offset_mm") ? entry["offset_mm"].numbers<2>() : given.offsetMm,
                                entry.has("rotation_deg") ? entry["rotation_deg"].numbers<3>() : given.rotationDeg};
    return std::make_shared<const Scene>(std::move(result));
}

std::size_t shapeOf(const JsonEntry& entry, const Scene& scene) {
    if (scene.phantom.shapes.empty()) entry.refuse("left out, since the scene has no shapes");
    return entry.whole(0, static_cast<int>(scene.phantom.shapes.size()) - 1);
}

FieldPlace placeOf(const JsonEntry& entry, const Scene& scene) {
    const std::string path = entry.text(maxTitle);
    return entry.within([&] { return findFieldPlace(scene, path); });
}

Control controlOf(const JsonEntry& entry, const Scene& scene) {
    const bool bare = entry.json().is_string();
    if (!bare) entry.allow({"field", "label", "min", "max", "step"});
    const FieldPlace place = placeOf(bare ? entry : entry["field"], scene);
    Control control{place, place.label(), {}, place.field->stepIn ? place.field->stepIn(scene) : place.field->step};
    if (bare) return control;
    if (entry.has("label")) control.label = entry["label"].text(maxTitle);
    for (const std::string_view key : {"min", "max", "step"}) {
        if (entry.has(key) && !place.isNumber()) entry[key].refuse("left out, since the field is not a number");
    }
    const bool whole = place.field->kind == FieldKind::Whole;
    if (entry.has("step")) control.step = whole ? entry["step"].whole(1, 1'000'000) : entry["step"].number(1e-9, 1e12);
    if (!entry.has("min") && !entry.has("max")) return control;
    const auto endOf = [&](std::string_view key) {
        const double end = entry[key].number();
        checkNumber(*place.field, end, entry[key].path());
        return end;
    };
    control.slider = {endOf("min"), endOf("max")};
    if (control.slider->most <= control.slider->least) entry["max"].refuse("above min");
    return control;
}

std::optional<GreyWindow> windowOf(const JsonEntry& parent, std::string_view key) {
    if (!parent.has(key)) return std::nullopt;
    const Pair ends = parent[key].numbers<2>();
    if (ends[1] <= ends[0]) parent[key].refuse("a lower and then a higher value");
    return GreyWindow{ends[0], ends[1]};
}

StepView viewOf(const JsonEntry& step, const Scene& scene) {
    const Trajectory& trajectory = scene.scanner.trajectory;
    const Detector& detector = scene.scanner.detector;
    StepView view{.position = positionOfView(trajectory, 0), .cell = {detector.columns / 2, detector.rows / 2}};
    view.inHu = scene.exposure.hasSpectrum();
    if (!step.has("view")) return view;
    const JsonEntry entry = step["view"];
    entry.allow({"angle_deg", "select", "cell", "crosshair_mm", "quantity", "camera", "across", "filter",
                 "view_by_view", "detector_window", "reconstruction_window", "method", "iterations", "show", "zoom",
                 "hu", "notes", "reconstruction_window_hu"});
    if (entry.has("angle_deg")) {
        const double angleDeg = entry["angle_deg"].number();
        view.position = entry["angle_deg"].within([&] { return positionAtAngle(trajectory, angleDeg); });
    }
    if (entry.has("select")) view.selected = shapeOf(entry["select"], scene);
    if (entry.has("cell")) {
        const std::vector<JsonEntry> cell = entry["cell"].items(2, 2);
        view.cell = {cell[0].whole(0, detector.columns - 1), cell[1].whole(0, detector.rows - 1)};
    }
    if (entry.has("crosshair_mm")) view.crosshairMm = entry["crosshair_mm"].numbers<3>();
    if (entry.has("quantity"))
        view.quantity = static_cast<Quantity>(entry["quantity"].choice(Words{"line-integral", "transmission"}));
    if (entry.has("camera")) view.camera = entry["camera"].choice(cameraNames);
    if (entry.has("across")) view.across = static_cast<int>(entry["across"].choice(Words{"x", "y", "z"}));
    if (entry.has("filter")) view.how.filter = static_cast<Filter>(entry["filter"].choice(filterNames));
    if (entry.has("view_by_view")) view.viewByView = entry["view_by_view"].flag();
    view.detectorWindow = windowOf(entry, "detector_window");
    view.reconstructionWindow = windowOf(entry, "reconstruction_window");
    if (const std::optional<GreyWindow> hu = windowOf(entry, "reconstruction_window_hu")) {
        if (view.reconstructionWindow) entry["reconstruction_window"].refuse("left out, beside a window in HU");
        view.reconstructionWindow = {densityOfHu(hu->black), densityOfHu(hu->white)};
    }
    if (entry.has("method")) view.how.method = static_cast<Method>(entry["method"].choice(methodNames));
    if (entry.has("iterations")) view.how.iterations = entry["iterations"].whole(1, mostIterations);
    if (entry.has("show")) view.shown = static_cast<SliceShown>(entry["show"].choice(sliceShownNames));
    if (entry.has("zoom")) view.zoom = entry["zoom"].number(0.25, 256);
    if (entry.has("hu")) view.inHu = entry["hu"].flag();
    if (entry.has("notes")) view.showsNotes = entry["notes"].flag();
    return view;
}

Bounds boundsOf(const JsonEntry& entry) {
    Bounds bounds;
    if (entry.has("at_least")) bounds.least = entry["at_least"].number(-1e15, 1e15);
    if (entry.has("at_most")) bounds.most = entry["at_most"].number(std::max(bounds.least, -1e15), 1e15);
    if (!entry.has("at_least") && !entry.has("at_most"))
        throw InputError("{} needs at_least, at_most, or both", entry.path());
    return bounds;
}

Measure measureOf(const JsonEntry& entry, const Scene& scene) {
    Words names;
    for (const MeasureKind& kind : measureKinds()) names.push_back(kind.name);
    Measure measure{&measureKinds()[entry["measure"].choice(names)]};
    const Subject subject = measure.kind->subject;
    const auto takes = [&](std::string_view key, bool optional, bool required = false) {
        if (entry.has(key) && !optional && !required)
            entry[key].refuse(fmt::format("left out, since it has no effect on {:?} here", measure.kind->name));
        return required || entry.has(key);
    };
    if (takes("at_mm", subject == Subject::Ray)) measure.atMm = entry["at_mm"].numbers<2>();
    if (takes("shape", subject == Subject::Point, subject == Subject::Shape))
        measure.shape = shapeOf(entry["shape"], scene);
    if (takes("point_mm", subject == Subject::Point && !measure.shape))
        measure.pointMm = entry["point_mm"].numbers<3>();
    if (takes("region", false, subject == Subject::Measurement)) {
        const auto found = std::ranges::find(scene.measurements, entry["region"].text(maxTitle), &Measurement::name);
        if (found == scene.measurements.end() || !found->isRegion())
            entry["region"].refuse("the name of a circle or a rectangle among the scene's measurements");
        measure.measurement = *found;
    }
    if (takes("field", false, subject == Subject::Field)) {
        measure.field = placeOf(entry["field"], scene);
        if (!measure.field->isNumber()) entry["field"].refuse("the path of a number");
    }
    return measure;
}

/// A question with no measure, of whose choices the file marks the right one.
Task plainQuestionOf(const JsonEntry& entry, const SharedScene& scene) {
    entry.allow({"text", "hint", "explanation", "choices"});
    Task task{Task::Kind::Choice,          paragraphsOf(entry["text"]),
              optionalText(entry, "hint"), optionalText(entry, "explanation"),
              {&nothingMeasured()},        scene};
    int rights = 0;
    for (const JsonEntry& choice : entry["choices"].items(2, maxChoices)) {
        choice.allow({"text", "right", "hint"});
        const bool right = choice.has("right") && choice["right"].flag();
        task.choices.push_back(
            {choice["text"].text(maxTitle), right ? Bounds() : Bounds{1}, optionalText(choice, "hint")});
        rights += right ? 1 : 0;
    }
    if (rights != 1)
        throw InputError(R"({} needs a measure, or else just one choice with "right": true)", entry.path());
    return task;
}

Task taskOf(const JsonEntry& entry, bool isGoal, const SharedScene& scene) {
    if (!isGoal && entry.has("choices") && !entry.has("measure")) {
        const auto isMarked = [](const Json& choice) { return choice.contains("right"); };
        if (std::ranges::any_of(entry["choices"].json(), isMarked)) return plainQuestionOf(entry, scene);
    }
    Words keys{"text", "hint", "explanation", "measure", "at_mm", "shape", "point_mm", "field", "region"};
    const Words own = isGoal ? Words{"at_least", "at_most"} : Words{"if", "tolerance", "choices"};
    keys.insert(keys.end(), own.begin(), own.end());
    entry.allow(keys);
    Task task{isGoal                 ? Task::Kind::Goal
              : entry.has("choices") ? Task::Kind::Choice
                                     : Task::Kind::Number,
              paragraphsOf(entry["text"]), optionalText(entry, "hint"), optionalText(entry, "explanation")};
    task.scene = changed(scene, entry, "if");
    task.measure = measureOf(entry, *task.scene);
    if (isGoal) task.bounds = boundsOf(entry);
    if (entry.has("tolerance")) task.tolerance = entry["tolerance"].number(0, 1e15);
    if (task.kind != Task::Kind::Choice) return task;
    if (task.tolerance) entry["tolerance"].refuse("left out, since each choice has its own bounds");
    for (const JsonEntry& choice : entry["choices"].items(2, maxChoices)) {
        choice.allow({"text", "at_least", "at_most", "hint"});
        task.choices.push_back({choice["text"].text(maxTitle), boundsOf(choice), optionalText(choice, "hint")});
    }
    return task;
}

/// So that the teacher hears of a question that has no answer, and not the class.
void checkAnswerable(const Step& step) {
    if (step.task.kind == Task::Kind::Goal) return;
    if (step.task.measure.reconstructs()) {
        const Scene& scene = *step.task.scene;
        const ScanPlan plan(scene, selectViews(scene.scanner.trajectory, ":"), gpu::cubicVolume({1, 1, 1}, 1),
                            step.view.how);
    } else if (!step.task.measure.measurement) {
        valueOf(step, {});
    }
}

class StepReader {
public:
    Step read(const JsonEntry& entry) {
        entry.allow(
            {"title", "text", "scene", "set", "true_detector", "panes", "controls", "view", "question", "goal"});
        Step step{entry["title"].text(maxTitle), paragraphsOf(entry["text"])};
        if (!scene_ || entry.has("scene")) scene_ = std::make_shared<const Scene>(sceneOf(entry["scene"]));
        count(*scene_, entry);
        step.scene = misaligned(changed(scene_, entry, "set"), entry);
        if (entry.has("panes")) {
            panes_.clear();
            for (const JsonEntry& pane : entry["panes"].items(1, paneNames.size()))
                panes_.push_back(static_cast<Pane>(pane.choice(paneNames)));
        }
        step.panes = panes_;
        if (entry.has("controls")) {
            for (const JsonEntry& control : entry["controls"].items(0, maxControls))
                step.controls.push_back(controlOf(control, *step.scene));
        }
        step.view = viewOf(entry, *step.scene);
        if (entry.has("question") == entry.has("goal"))
            throw InputError("{} needs either a question or a goal", entry.path());
        const JsonEntry task = entry[entry.has("goal") ? "goal" : "question"];
        step.task = taskOf(task, entry.has("goal"), step.scene);
        step.task.measure.inHu = step.view.inHu;
        task.within([&] {
            // The question's changes may have moved the scan from under the step's position.
            const Trajectory& asked = step.task.scene->scanner.trajectory;
            if (asked.isList() &&
                (step.view.position.view >= asked.viewCount() || !step.scene->scanner.trajectory.isList()))
                throw InputError("its \"if\" must keep the view that the step starts at");
            checkAnswerable(step);
        });
        return step;
    }

private:
    void count(const Scene& scene, const JsonEntry& entry) {
        const Trajectory& trajectory = scene.scanner.trajectory;
        used_ += scene.phantom.shapes.size() + (trajectory.isList() ? trajectory.viewCount() : 0);
        if (used_ <= maxShapesAndViews) return;
        throw InputError("{}: the steps' scenes together pass the limit of {} shapes and listed views", entry.path(),
                         maxShapesAndViews);
    }

    SharedScene scene_;
    std::vector<Pane> panes_{Pane::Detector, Pane::Space};
    std::size_t used_ = 0;
};

}  // namespace

Lesson lessonFromText(std::string_view text, std::string_view student) {
    if (text.size() > maxBytes) throw InputError("it is larger than the limit of {} MB for a lesson", maxBytes >> 20U);
    Json document = parseJson(text);
    checkHeader(document, formatName, "a lesson", formatVersion);
    const JsonEntry top(document);
    top.allow({"format", "version", "title", "summary", "part", "vary", "steps"});
    if (top.has("vary")) varyFor(student, document);
    Lesson lesson{top["title"].text(maxTitle), top.has("summary") ? top["summary"].text(maxTitle) : ""};
    if (top.has("part")) lesson.part = top["part"].text(maxTitle);
    lesson.variesByStudent = top.has("vary");
    StepReader reader;
    for (const JsonEntry& entry : top["steps"].items(1, maxSteps)) {
        Step step = reader.read(entry);
        if (std::ranges::count(lesson.steps, step.title, &Step::title) > 0)
            entry["title"].refuse("unlike any other step's, since progress is kept by title");
        lesson.steps.push_back(std::move(step));
    }
    return lesson;
}

Lesson loadLesson(const std::filesystem::path& path, std::string_view student) {
    return inFile(path.string(), [&] { return lessonFromText(readText(path), student); });
}

std::string textOfLesson(const std::string& source) {
    constexpr std::string_view prefix = "lesson:";
    if (!source.starts_with(prefix)) return inFile(source, [&] { return readText(source); });
    Words names;
    for (const BuiltInLesson& lesson : builtInLessons()) {
        if (lesson.name == source.substr(prefix.size())) return std::string(lesson.text);
        names.push_back(lesson.name);
    }
    throw InputError("there is no built-in {:?}; there are {}", excerpt(source), fmt::join(names, ", "));
}

bool isLessonFile(const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error) || std::filesystem::file_size(path, error) > maxBytes)
        return false;
    // Not parsed, so that a syntax error is still reported as a lesson's.
    static const std::regex statement(fmt::format(R"("format"\s{{0,99}}:\s{{0,99}}"{}")", formatName));
    try {
        const std::string text = readText(path);
        return text.find(formatName) != std::string::npos && std::regex_search(text, statement);
    } catch (const InputError&) {
        return false;
    }
}

std::span<const BuiltInLesson> builtInLessons() {
    static constexpr std::array rows{
#include "lesson_rows.inc"
    };
    return rows;
}

}  // namespace phantomscope::app
