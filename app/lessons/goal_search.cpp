#include "app/lessons/goal_search.h"

#include "app/base/text_parsing.h"
#include "app/lessons/marking.h"
#include "app/scene/fields.h"

#include <map>

namespace phantomscope::app {
namespace {

constexpr int sliderParts = 8, mostHalvings = 12, mostRounds = 4;

/// One thing that the student can turn.
struct Knob {
    std::string name;
    std::vector<double> stops;  ///< The first settings to try, in ascending order.
    double step = 0;            ///< The finest change. It is 0 where there is nothing between the stops.
    std::function<void(Situation&, double)> set;
    std::vector<std::string_view> words;  ///< Of a choice, whose stops are their places.
};

std::vector<double> stopsOver(double least, double most, double step, int parts = sliderParts) {
    std::vector<double> stops;
    stops.reserve(parts + 1);
    for (int part = 0; part < parts; ++part)
        stops.push_back(least + step * std::round((most - least) * part / parts / step));
    stops.push_back(most);
    return stops;
}

Knob choiceKnob(std::string name, std::span<const std::string_view> words,
                std::function<void(Situation&, double)> set) {
    const auto last = static_cast<int>(words.size()) - 1;
    return {std::move(name), stopsOver(0, last, 1, last), 0, std::move(set), {words.begin(), words.end()}};
}

Knob knobOf(const Control& control, const Scene& scene) {
    const FieldPlace place = control.place;
    const Field& field = *place.field;
    if (field.kind == FieldKind::Flag) {
        return choiceKnob(place.path(), std::array<std::string_view, 2>{"false", "true"},
                          [place](Situation& at, double on) { place.field->set(at.scene, place.shape, on > 0); });
    }
    if (!place.isNumber()) {
        return choiceKnob(place.path(), field.names, [place](Situation& at, double index) {
            place.field->set(at.scene, place.shape,
                             std::string(place.field->names.at(static_cast<std::size_t>(index))));
        });
    }
    Knob knob{place.path(), {}, control.step, [place](Situation& at, double number) {
                  checkNumber(*place.field, number, place.path());
                  place.field->set(at.scene, place.shape, place.valueWith(at.scene, number));
              }};
    if (control.slider) {
        knob.stops = stopsOver(control.slider->least, control.slider->most, control.step);
        return knob;
    }
    const double start = place.numberIn(scene);
    knob.stops = {0, start};
    for (const double steps : {3, 10, 30, 100, 300, 1000})
        knob.stops.insert(knob.stops.end(), {start - steps * control.step, start + steps * control.step});
    for (const double factor : {0.1, 0.5, 2.0, 10.0})
        knob.stops.push_back(control.step * std::round(start * factor / control.step));
    for (double& stop : knob.stops) stop = std::clamp(stop, field.range.least, field.range.most);
    std::ranges::sort(knob.stops);
    return knob;
}

std::vector<Knob> knobsOf(const Step& step) {
    std::vector<Knob> knobs;
    knobs.reserve(step.controls.size());
    for (const Control& control : step.controls) knobs.push_back(knobOf(control, *step.scene));
    const Measure& measure = step.task.measure;
    if (measure.reconstructs()) {
        if (std::ranges::count(step.panes, Pane::Reconstruction) == 0) return knobs;
        knobs.push_back(choiceKnob("filter", filterNames,
                                   [](Situation& at, double index) { at.how.filter = static_cast<Filter>(index); }));
        knobs.push_back(choiceKnob("method", methodNames,
                                   [](Situation& at, double index) { at.how.method = static_cast<Method>(index); }));
        return knobs;
    }
    const Scanner& scanner = step.scene->scanner;
    const double views = scanner.trajectory.viewCount(), viewStep = scanner.trajectory.isList() ? 1 : views / 1440;
    knobs.push_back({"view", stopsOver(0, views - viewStep, viewStep, 48), viewStep, [](Situation& at, double view) {
                         at.position = positionOfView(at.scene.scanner.trajectory, view);
                     }});
    if (measure.kind->subject != MeasureKind::Subject::Ray || measure.atMm) return knobs;
    for (const int axis : {0, 1}) {
        knobs.push_back({axis == 0 ? "column" : "row",
                         stopsOver(0, (axis == 0 ? scanner.detector.columns : scanner.detector.rows) - 1, 1, 128), 1,
                         [axis](Situation& at, double cell) { at.cell.at(axis) = static_cast<int>(cell); }});
    }
    return knobs;
}

class Search {
public:
    Search(const Step& step, const gpu::StopCheck& stop)
        : step_(step), stop_(stop), at_(situationOf(step)), value_(valueOf(step, at_, stop)) {}

    GoalSearch run() {
        if (missOf(value_) == 0) return result();
        const std::vector<Knob> knobs = knobsOf(step_);
        if (knobs.size() == 1) {
            turn(knobs.front());
            return result();
        }
        // Each alone first, so that one which merely helps does not hide the one that is enough.
        for (const Knob& knob : knobs) {
            Search alone = *this;
            if (alone.turn(knob) && missOf(alone.value_) == 0) return alone.result();
        }
        bool improved = true;
        for (int round = 0; round < mostRounds && improved; ++round) {
            improved = false;
            for (const Knob& knob : knobs) improved = (missOf(value_) > 0 && turn(knob)) || improved;
        }
        return result();
    }

private:
    double missOf(double value) const {
        return std::isnan(value) ? INFINITY
                                 : std::max({step_.task.bounds.least - value, value - step_.task.bounds.most, 0.0});
    }

    GoalSearch result() const {
        GoalSearch found{missOf(value_) == 0, value_};
        for (const auto& [name, setting] : settings_) found.settings.push_back(fmt::format("{} = {}", name, setting));
        return found;
    }

    /// Goes to the knob's best setting, and says whether that is nearer to the goal.
    bool turn(const Knob& knob) {
        std::map<double, double> values;
        const auto tryAll = [&](const std::vector<double>& settings) {
            for (const double setting : settings) {
                if (!values.contains(setting)) values[setting] = valueWith(knob, setting);
                if (missOf(values[setting]) == 0) return;
            }
        };
        const auto best = [&] {
            return std::ranges::min_element(values, {}, [&](const auto& tried) { return missOf(tried.second); });
        };
        tryAll(knob.stops);
        for (int halving = 0; knob.step > 0 && halving < mostHalvings && missOf(best()->second) > 0; ++halving) {
            std::vector<double> between;
            const auto nearest = best();
            for (auto low = values.begin(), high = std::next(low); high != values.end(); ++low, ++high) {
                const double least = step_.task.bounds.least;
                const bool straddles = (low->second - least) * (high->second - least) < 0 && std::isfinite(least);
                if (low == nearest || high == nearest || straddles)
                    between.push_back(low->first +
                                      knob.step * std::floor((high->first - low->first) / 2 / knob.step + 1e-9));
            }
            tryAll(between);
        }
        const auto [setting, value] = *best();
        if (missOf(value) >= missOf(value_)) return false;
        knob.set(at_, setting);
        value_ = value;
        settings_[knob.name] = knob.words.empty() ? fmt::format("{:.9g}", setting)
                                                  : std::string(knob.words.at(static_cast<std::size_t>(setting)));
        return true;
    }

    /// NaN where the scene is refused.
    double valueWith(const Knob& knob, double setting) const {
        gpu::throwIfStopped(stop_);
        try {
            Situation at = at_;
            knob.set(at, setting);
            checkTogether(at.scene);
            return valueOf(step_, at, stop_);
        } catch (const InputError&) {
            return NAN;
        }
    }

    const Step& step_;
    const gpu::StopCheck& stop_;
    Situation at_;
    double value_;
    std::map<std::string, std::string> settings_;
};

}  // namespace

GoalSearch searchForGoal(const Step& step, const gpu::StopCheck& stop) {
    return Search(step, stop).run();
}

}  // namespace phantomscope::app
