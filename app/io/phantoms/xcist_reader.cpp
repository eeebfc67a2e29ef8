// XCIST's analytic phantoms, which are MATLAB assignments such as `object.center(1,:) = [0 0 0];`. A later object
// replaces the earlier ones, its density is a multiple of its material's, and its clip planes are in the world.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/phantoms/xcist_materials.h"
#include "app/scene/fields.h"

namespace phantomscope::app {
namespace {

struct XcistValue {
    int line = 0;
    std::vector<double> numbers;
};

using XcistObject = std::map<std::string, XcistValue, std::less<>>;

struct XcistFile {
    std::vector<std::string> materials;
    std::map<std::size_t, XcistObject> objects;  ///< By their number, from 1.
};

constexpr std::array<std::string_view, 9> xcistKeys{"center",   "half_axes",  "euler_angs", "density", "type",
                                                    "material", "axial_lims", "shape",      "clip"};

void readAssignment(std::string_view statement, int line, XcistFile& file) {
    const std::size_t equals = statement.find('=');
    const std::vector<std::string_view> target = wordsOf(statement.substr(0, equals), " \t.(){},:");
    if (equals != std::string_view::npos && target.size() == 1 && target[0] == "materialList") {
        file.materials.clear();
        for (const std::string_view name : wordsOf(statement.substr(equals + 1), " \t{}'\",;"))
            file.materials.emplace_back(name);
        return;
    }
    std::size_t number = 0;
    if (target.size() == 3) std::from_chars(target[2].begin(), target[2].end(), number);
    if (equals == std::string_view::npos || number == 0 || target[2] != std::to_string(number))
        throw InputError("{:?} is not an assignment such as object.center(1,:) = [0 0 0]", excerpt(trimmed(statement)));
    if (std::ranges::count(xcistKeys, target[1]) == 0) throw InputError("an object has no {:?}", excerpt(target[1]));
    if (number > maxShapes) throw InputError("there are more shapes than the limit of {}", maxShapes);
    XcistValue value{line};
    for (const std::string_view word : wordsOf(statement.substr(equals + 1), " \t[],;")) {
        const std::optional<double> parsed = numberIn(word);
        if (!parsed) throw InputError("{:?} is not a number", excerpt(word));
        value.numbers.push_back(*parsed);
    }
    file.objects[number][std::string(target[1])] = std::move(value);
}

/// A statement goes on while a bracket is open.
XcistFile parseXcist(std::string_view text) {
    XcistFile file;
    std::string statement;
    std::ptrdiff_t open = 0;
    int firstLine = 0;
    for (Lines line(text); line.next();) {
        const std::string code = withPlainSigns(line.text().substr(0, line.text().find_first_of("%#")));
        if (statement.empty() && trimmed(code).empty()) continue;
        if (statement.empty()) firstLine = line.number();
        statement.append(code.substr(0, code.find("..."))).push_back(' ');
        for (const char letter : code)
            open += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
        if (open > 0) continue;
        atLine(firstLine, [&] { readAssignment(statement, firstLine, file); });
        statement.clear();
        open = 0;
    }
    if (open > 0) throw InputError("line {}: its bracket is never closed", firstLine);
    return file;
}

template <std::size_t Count>
std::array<double, Count> numbersAt(const XcistObject& object, std::string_view key,
                                    std::optional<double> byDefault = std::nullopt) {
    std::array<double, Count> numbers{};
    const auto found = object.find(key);
    if (found == object.end()) {
        if (!byDefault) throw InputError("it has no {}", key);
        numbers.fill(*byDefault);
    } else if (found->second.numbers.size() == Count) {
        std::ranges::copy(found->second.numbers, numbers.begin());
    } else {
        throw InputError("line {}: {} has {} numbers, and needs {}", found->second.line, key,
                         found->second.numbers.size(), Count);
    }
    return numbers;
}

ShapeType typeOfXcist(double type) {
    if (type == 1) return ShapeType::Ellipsoid;
    if (type == 2) return ShapeType::Cylinder;
    if (type == 8) return ShapeType::Box;
    const std::map<double, std::string_view> others{{3, "a torus"},
                                                    {4, "a cone"},
                                                    {5, "a hyperboloid of one sheet"},
                                                    {6, "a hyperboloid of two sheets"},
                                                    {7, "a vessel segment"},
                                                    {100, "a polygon mesh"}};
    throw InputError("it is {} (type {}); XCIST's ellipsoids, cylinders and boxes can be opened",
                     others.contains(type) ? others.at(type) : "of an unknown kind", type);
}

Shape shapeOfXcist(const XcistObject& object) {
    Shape shape{.type = typeOfXcist(numbersAt<1>(object, "type")[0]),
                .density = numbersAt<1>(object, "density", 1)[0],
                .centerMm = numbersAt<3>(object, "center"),
                .halfAxesMm = numbersAt<3>(object, "half_axes")};
    const Triple eulerDeg = numbersAt<3>(object, "euler_angs", 0);
    const gpu::Mat3 axes = aboutZ(eulerDeg[2]) * aboutX(eulerDeg[1]) * aboutZ(eulerDeg[0]);
    shape.rotationDeg = anglesOf(axes);
    const auto clip = object.find("clip");
    if (clip == object.end()) return shape;
    const std::vector<double>& numbers = clip->second.numbers;
    if (numbers.size() % 4 != 0) throw InputError("line {}: each clip plane needs 4 numbers", clip->second.line);
    for (std::size_t first = 0; first < numbers.size(); first += 4) {
        const gpu::Vec3 normal(numbers[first], numbers[first + 1], numbers[first + 2]);
        const double length = glm::length(normal);
        if (!(length > 0)) throw InputError("line {}: a clip plane's normal has no length", clip->second.line);
        const gpu::Vec3 own = tidy(normal * axes / length, 1);
        shape.clipPlanes.push_back(
            {own.x, own.y, own.z, (numbers[first + 3] - glm::dot(normal, vectorOf(shape.centerMm))) / length});
    }
    return shape;
}

}  // namespace

bool looksLikeXcist(std::string_view text) {
    return text.find("materialList") != std::string_view::npos || text.find(".half_axes(") != std::string_view::npos;
}

Phantom readXcist(std::string_view text, const std::filesystem::path& path, const PhantomRules& rules,
                  std::vector<std::filesystem::path>& files, Notes& notes) {
    const XcistFile file = parseXcist(text);
    if (file.materials.empty()) throw InputError("it has no materialList");
    if (file.objects.empty()) throw InputError("it has no objects");
    Phantom phantom{"", Overlap::Replace};
    std::map<std::string, XcistMaterial> materials;
    int clippedBoxes = 0;
    for (const auto& entry : file.objects) {
        const auto read = [&] {
            Shape shape = shapeOfXcist(entry.second);
            if (shape.type == ShapeType::Box && !std::exchange(shape.clipPlanes, {}).empty()) ++clippedBoxes;
            const double index = numbersAt<1>(entry.second, "material")[0];
            if (!(index >= 1 && index <= static_cast<double>(file.materials.size())) || index != std::floor(index))
                throw InputError("its material is number {}, and materialList has {}", index, file.materials.size());
            const std::string& name = file.materials[static_cast<std::size_t>(index) - 1];
            if (!materials.contains(name)) materials[name] = xcistMaterial(name, path, phantom.materials, files);
            shape.material = materials[name].name;
            shape.density = tidy(shape.density * materials[name].density);
            addShape(phantom, intoScene(std::move(shape), rules));
        };
        located([&] { return fmt::format("object {}", entry.first); }, read);
    }
    checkMaterials(phantom);
    if (clippedBoxes > 0) notes.emplace_back("the clip planes of boxes are left out, as XCIST leaves them out");
    notes.emplace_back("the file holds no beam, so its materials matter only where the scene is given a spectrum");
    return phantom;
}

}  // namespace phantomscope::app
