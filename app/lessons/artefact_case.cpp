#include "app/lessons/artefact_case.h"

#include "app/base/dice.h"
#include "app/io/scene/json_text.h"
#include "app/lessons/lesson_file.h"

#include <numbers>
#include <numeric>

namespace phantomscope::app {
namespace {

struct Fault {
    std::string_view name;
    std::string_view sign;  ///< How it looks, for a student who has picked it wrongly or rightly.
    std::string_view cure;
    std::string_view control;
    std::string_view goal;
    Range strength;  ///< Of the control's field.
    double step;
};

constexpr std::array faults{
    Fault{"Truncation",
          "Truncation runs the sinogram off its edges, and gives the slice a bright rim.",
          "The detector has to catch the whole shadow.",
          R"({"field": "scanner.detector.columns", "label": "Detector columns", "min": 120, "max": 260, "step": 4})",
          R"({"measure": "field", "field": "scanner.detector.columns", "at_least": 216})",
          {132, 160},
          4},
    Fault{"Too few views",
          "Too few views make a coarse sinogram, and straight streaks all over the slice, most of all far from the "
          "middle.",
          "More views close the gaps between the rays.",
          R"({"field": "scanner.trajectory.views", "min": 20, "max": 360, "step": 4})",
          R"({"measure": "field", "field": "scanner.trajectory.views", "at_least": 240})",
          {28, 60},
          4},
    Fault{"Noise",
          "Noise is a grain that has no pattern, in the sinogram and in the slice.",
          "Noise falls with the square root of the photons.",
          R"({"field": "exposure.photons", "min": 5000, "max": 5000000, "step": 5000})",
          R"({"measure": "field", "field": "exposure.photons", "at_least": 1000000})",
          {10'000, 30'000},
          5000},
    Fault{"Uneven cells",
          "Uneven cells draw level lines through the sinogram, and rings about the axis.",
          "A flat-field scan evens the cells out.",
          R"({"field": "exposure.gain_spread", "min": 0, "max": 0.03, "step": 0.0005})",
          R"({"measure": "field", "field": "exposure.gain_spread", "at_most": 0.0005})",
          {0.018, 0.03},
          0.0005},
    Fault{
        "Motion",
        "Motion makes one trace of the sinogram wobble, and one insert smear and throw streaks while the rest stay "
        "sharp.",
        "The subject has to keep still for the whole turn.",
        R"({"field": "phantom.shapes.1.motion.shift_mm.0", "label": "An insert's motion", "min": 0, "max": 8, "step": 0.25})",
        R"({"measure": "field", "field": "phantom.shapes.1.motion.shift_mm.0", "at_least": -0.25, "at_most": 0.25})",
        {3, 7},
        0.25},
    Fault{"Beam hardening",
          "Beam hardening leaves the sinogram smooth, and makes the body darker toward its middle.",
          "The water correction undoes what the body does to the spectrum.",
          R"({"field": "exposure.water_correction"})",
          R"({"measure": "region-error", "region": "Middle", "at_least": -10, "at_most": 10})",
          {0, 0},
          1},
    Fault{
        "A misplaced detector",
        "A misplaced detector shifts the whole sinogram off its middle, and doubles every edge in the slice.",
        "The reconstruction has to be told where the detector really is.",
        R"({"field": "scanner.detector.offset_mm.0", "label": "Assumed detector offset", "min": -12, "max": 12, "step": 0.25})",
        R"({"measure": "offset-error", "at_least": -0.5, "at_most": 0.5})",
        {7, 10},
        0.25},
    Fault{"A large focal spot",
          "A large focal spot softens every edge alike, in the sinogram and in the slice, and doubles none.",
          "A smaller spot casts a narrower penumbra.",
          R"({"field": "scanner.focal_spot_mm.0", "label": "Focal spot width", "min": 0, "max": 20, "step": 0.5})",
          R"({"measure": "field", "field": "scanner.focal_spot_mm.0", "at_most": 2})",
          {14, 20},
          0.5},
};

/// Water with inserts that are denser and lighter. They are all water, so that its correction is exact.
Json randomPhantom(Dice& dice, int number) {
    const auto whole = [&](double least, double most) { return std::round(dice.between(least, most)); };
    const auto rod = [](const std::string& name, double density, const Pair& centerMm, const Pair& halfMm) {
        return Json{{"name", name},
                    {"type", "cylinder"},
                    {"material", "water"},
                    {"density", density},
                    {"center_mm", {centerMm[0], centerMm[1], 0}},
                    {"half_axes_mm", {halfMm[0], halfMm[1], 40}}};
    };
    Json shapes = Json::array({rod("Body", 1, {0, 0}, {whole(88, 100), whole(72, 88)})});
    const std::size_t inserts = 4 + dice.below(3);
    const double firstTurns = dice.between(0, 1);
    for (std::size_t index = 0; index < inserts; ++index) {
        const double angle =
            2 * std::numbers::pi * (firstTurns + static_cast<double>(index) / static_cast<double>(inserts));
        const double distanceMm = whole(34, 50);
        const double density = index == 0 ? 2 : index == 1 ? 0.2 : whole(88, 115) / 100;
        shapes.push_back(rod(fmt::format("Insert {}", index + 1), density,
                             {std::round(distanceMm * std::cos(angle)), std::round(distanceMm * std::sin(angle))},
                             {whole(5, 12), whole(5, 12)}));
    }
    shapes[1]["motion"] = {{"cycles", whole(2, 4)}};
    return {{"name", fmt::format("Case {}", number)}, {"shapes", shapes}};
}

const Fault& faultOf(int number) {
    std::array<std::size_t, faults.size()> order{};
    std::iota(order.begin(), order.end(), 0);
    Dice dice(number / order.size());
    for (std::size_t left = order.size(); left > 1; --left) std::swap(order.at(left - 1), order.at(dice.below(left)));
    return faults.at(order.at(number % order.size()));
}

}  // namespace

Lesson artefactCase(int number) {
    Dice dice(number);
    const Fault& fault = faultOf(number);
    Json scene = Json::parse(R"({
        "scanner": {"source_to_axis_mm": 500, "axis_to_detector_mm": 500, "focal_samples": 4, "trajectory": {"views": 360},
                    "detector": {"columns": 240, "rows": 1, "cell_mm": [2, 2], "subsamples": 2}},
        "exposure": {"photons": 5000000, "spectrum": {"type": "tube", "tube_kv": 80}}})");
    scene["phantom"] = randomPhantom(dice, number);
    scene["exposure"]["seed"] = number;
    Json step = Json::parse(R"({"panes": ["sinogram", "reconstruction"],
                                "view": {"show": "result", "notes": false, "reconstruction_window_hu": [-300, 300]}})");
    step["scene"] = scene;

    Json goal = Json::parse(fault.goal);
    const std::string field = Json::parse(fault.control)["field"];
    const double strength =
        fault.step * std::round(dice.between(fault.strength.least, fault.strength.most) / fault.step);
    if (goal["measure"] == "offset-error") {
        step["true_detector"]["offset_mm"] = {dice.below(2) == 0 ? strength : -strength, 0};
    } else if (goal.contains("region")) {
        step["set"][field] = false;
        step["scene"]["measurements"] = Json::parse(
            R"([{"name": "Middle", "type": "circle", "on": "reconstruction", "points_mm": [[0, 0], [15, 0]]}])");
    } else {
        step["set"][field] = fault.step >= 1 ? Json(std::lround(strength)) : Json(strength);
    }

    Json naming = step, curing = step;
    naming["scene"].erase("measurements");
    naming["title"] = "Name it";
    naming["text"] = "This scan has one fault. Look for its sign in the sinogram, and for its artefact in the slice.";
    naming["question"] = {{"text", "What is wrong?"}, {"explanation", fault.sign}};
    curing["title"] = "Cure it";
    curing["text"] = "Only one of these controls needs turning.";
    for (const Fault& each : faults) {
        naming["question"]["choices"].push_back({{"text", each.name}, {"right", &each == &fault}, {"hint", each.sign}});
        curing["controls"].push_back(Json::parse(each.control));
    }
    goal.update({{"text", "Make the artefact go."}, {"hint", fault.cure}, {"explanation", fault.cure}});
    curing["goal"] = goal;
    return lessonFromText(Json{
        {"format", "phantomscope-lesson"},
        {"version", 1},
        {"title", fmt::format("Name the artefact, case {}", number)},
        {"steps",
         {naming, curing}}}.dump());
}

}  // namespace phantomscope::app
