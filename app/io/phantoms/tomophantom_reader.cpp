// TomoPhantom's libraries of 2D and 3D models.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/phantoms/phantom_formats.h"

namespace phantomscope::app {
namespace {

/// A line "Key : value;".
struct Entry {
    int line = 0;
    std::string key;
    std::string value;
    bool closed = false;  ///< It has its semicolon.
};

struct Model {
    int number = 0;
    int line = 0;
    std::string_view title;
    std::string_view body;  ///< From its Model line to the next.
};

std::optional<Entry> entryIn(std::string_view text, int line) {
    text = trimmed(text.substr(0, text.find('#')));
    if (text.find_first_not_of("-=") == std::string_view::npos) return std::nullopt;
    const std::size_t colon = std::min(text.find(':'), text.size());
    std::string value = withPlainSigns(text.substr(std::min(colon + 1, text.size())));
    for (std::size_t sign = 0; (sign = value.find("°", sign)) != std::string::npos;)
        value[sign] = value[sign + 1] = ' ';
    const bool closed = value.ends_with(';');
    value.erase(value.find_last_not_of("; \t") + 1);
    return Entry{line, lowerCase(trimmed(withPlainSigns(text.substr(0, colon)))), std::string(trimmed(value)), closed};
}

int wholeNumberIn(const Entry& entry) {
    const double number = numberIn(entry.value).value_or(-1);
    if (number >= 0 && number <= 1e9 && number == std::floor(number)) return static_cast<int>(number);
    throw InputError("line {}: {} must be a whole number, not {:?}", entry.line, entry.key, excerpt(entry.value));
}

std::vector<Model> modelsOf(std::string_view text) {
    std::vector<Model> models;
    std::string_view title;
    for (Lines lines(text); lines.next();) {
        if (const std::string_view line = trimmed(lines.text()); line.starts_with('#')) {
            title = line.find_first_not_of("#- ") == std::string_view::npos ? "" : trimmed(line.substr(1));
        }
        const std::optional<Entry> entry = entryIn(lines.text(), lines.number());
        if (entry && entry->key == "model") {
            if (!models.empty()) models.back().body = {models.back().body.begin(), lines.text().begin()};
            models.push_back({wholeNumberIn(*entry), entry->line, title, {lines.text().begin(), text.end()}});
        }
        if (entry) title = {};
    }
    if (models.empty()) throw InputError("there is no line such as \"Model : 1;\"");
    return models;
}

/// The numbers after the object's type. Any that are left out are 0.
std::array<double, 10> numbersAfterType(const std::vector<std::string_view>& words) {
    std::array<double, 10> numbers{};
    for (std::size_t index = 1; index < words.size(); ++index) {
        const std::optional<double> number = numberIn(words[index]);
        if (!number) throw InputError("{:?} is not a number with a decimal point", excerpt(words[index]));
        numbers.at(index - 1) = *number;
    }
    return numbers;
}

/// A 2D object is drawn out along z, through the whole cube from -1 to 1.
Shape extrudedShapeIn(const std::vector<std::string_view>& words, bool isEllipse) {
    if (words.size() != 7) {
        throw InputError("the 2D object has {} numbers; write C0 x0 y0 a b and one angle, then a semicolon",
                         words.size() - 1);
    }
    const std::array<double, 10> n = numbersAfterType(words);
    // As in 3D, x0 and y0 are exchanged, and doubled for a rectangle. That also turns the other way, and has a along y.
    return {.type = isEllipse ? ShapeType::Cylinder : ShapeType::Box,
            .density = n[0],
            .centerMm = isEllipse ? Triple{n[2], n[1], 0} : Triple{2 * n[2], 2 * n[1], 0},
            .halfAxesMm = isEllipse ? Triple{n[3], n[4], 1} : Triple{n[4] / 2, n[3] / 2, 1},
            .rotationDeg = anglesOf(aboutZ(isEllipse ? n[5] : -n[5]))};
}

Shape shapeIn(const Entry& entry, std::vector<int>& idleAngleLines) {
    const std::vector<std::string_view> words = wordsOf(entry.value);
    if (words.empty()) throw InputError("the object has no type; is the file cut short?");
    const std::string type = lowerCase(words.front());
    if (type == "ellipse" || type == "rectangle") return extrudedShapeIn(words, type == "ellipse");
    if (std::ranges::count(wordsOf("gaussian paraboloid parabola parabola1 cone"), type) > 0) {
        throw InputError("TomoPhantom's {} is not of constant density, and our shapes are; choose another model", type);
    }
    if (type != "ellipsoid" && type != "cuboid" && type != "elliptical_cylinder") {
        throw InputError(
            "the object {:?} is unknown; use ellipsoid, cuboid or elliptical_cylinder, or in 2D ellipse or rectangle",
            excerpt(type));
    }
    // Angles may be left out, but then only the semicolon shows that the line is whole.
    if (words.size() > 11 || words.size() < (entry.closed ? 8 : 11)) {
        throw InputError("the object has {} numbers; write C0 x0 y0 z0 a b c and three angles, then a semicolon",
                         words.size() - 1);
    }
    const std::array<double, 10> n = numbersAfterType(words);

    // TomoPhantom exchanges x0 and y0, and doubles them for a cuboid, whose sizes are whole edges.
    Shape shape{.density = n[0], .centerMm = {n[2], n[1], n[3]}, .halfAxesMm = {n[4], n[5], n[6]}};
    if (type == "ellipsoid") {
        shape.rotationDeg = anglesOf(aboutZ(n[7]) * aboutY(n[8]) * aboutZ(n[9]));
        return shape;
    }
    if (n[8] != 0 || n[9] != 0) idleAngleLines.push_back(entry.line);
    shape.rotationDeg = anglesOf(aboutZ(n[7]));
    shape.type = type == "cuboid" ? ShapeType::Box : ShapeType::Cylinder;
    if (shape.type == ShapeType::Box) {
        shape.centerMm = {2 * n[2], 2 * n[1], n[3]};
        shape.halfAxesMm = {n[4] / 2, n[5] / 2, n[6] / 2};
    }
    return shape;
}

Phantom phantomOf(const Model& model, const PhantomRules& rules, Notes& notes) {
    Phantom phantom{fmt::format("TomoPhantom model {}", model.number)};
    std::optional<std::size_t> components;
    std::vector<int> idleAngleLines;
    for (Lines lines(model.body); lines.next();) {
        const std::optional<Entry> entry = entryIn(lines.text(), model.line + lines.number() - 1);
        if (!entry || entry->key == "model") continue;
        if (entry->key == "components") {
            components = wholeNumberIn(*entry);
        } else if (entry->key == "object") {
            atLine(entry->line, [&] { addShape(phantom, intoScene(shapeIn(*entry, idleAngleLines), rules)); });
        } else if (entry->key != "timesteps") {
            throw InputError("line {}: {:?} is not Components, TimeSteps or Object; start a comment with #",
                             entry->line, excerpt(trimmed(lines.text())));
        } else if (const int steps = wholeNumberIn(*entry); steps != 1) {
            throw InputError("line {}: it has {} time steps, and a scene does not move; choose another model",
                             entry->line, steps);
        }
    }
    if (!components) throw InputError("line {}: it has no line such as \"Components : 3;\"", model.line);
    if (components != phantom.shapes.size()) {
        throw InputError("line {}: Components is {}, but the objects number {}; is the file cut short?", model.line,
                         *components, phantom.shapes.size());
    }
    if (!idleAngleLines.empty()) {
        notes.push_back(
            fmt::format("line{} {}: the second and third angles are ignored, as TomoPhantom turns cuboids "
                        "and cylinders only about z",
                        idleAngleLines.size() == 1 ? "" : "s", fmt::join(idleAngleLines, ", ")));
    }
    return phantom;
}

Phantom namedPhantomOf(const Model& model, const PhantomRules& rules, Notes& notes) {
    return located([&] { return fmt::format("model {}", model.number); },
                   [&] { return phantomOf(model, rules, notes); });
}

}  // namespace

std::vector<LibraryModel> listTomoPhantom(std::string_view text) {
    std::vector<LibraryModel> list;
    for (const Model& model : modelsOf(text)) list.push_back({model.number, std::string(model.title)});
    return list;
}

std::vector<LibraryModel> tryTomoPhantomModels(std::string_view text) {
    std::vector<LibraryModel> list;
    for (const Model& model : modelsOf(text)) {
        list.push_back({model.number, std::string(model.title)});
        try {
            Notes unused;
            namedPhantomOf(model, tomoPhantomDefaults, unused);
        } catch (const InputError& error) {
            list.back().refusal = error.what();
        }
    }
    return list;
}

Phantom readTomoPhantom(std::string_view text, int model, const PhantomRules& rules, Notes& notes) {
    std::vector<Model> models = modelsOf(text);
    std::erase_if(models, [&](const Model& other) { return other.number != model; });
    if (models.size() > 1) throw InputError("line {}: there is a second model {}; renumber it", models[1].line, model);
    return namedPhantomOf(models.at(0), rules, notes);
}

}  // namespace phantomscope::app
