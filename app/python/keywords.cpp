#include "app/python/keywords.h"

#include <fmt/ranges.h>
#include <pybind11/stl.h>

#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/python/card_arrays.h"
#include "app/scene/scanner_presets.h"
#include "app/shapes/modules.h"

namespace phantomscope::app::python {
namespace {

template <class Value>
void take(const py::dict& keywords, const char* keyword, Value& target) {
    if (keywords.contains(keyword)) target = keywords[keyword].cast<Value>();
}

template <class Enum>
void take(const py::dict& keywords, const char* keyword, std::span<const std::string_view> names, Enum& target) {
    target = choiceOf<Enum>(keywords, keyword, names).value_or(target);
}

/// Through NumPy's array interface. Its C interface would tie the module to one major version of NumPy.
StridedArray arrayOf(py::handle array) {
    const py::dict interface = array.attr("__array_interface__");
    const auto type = interface["typestr"].cast<std::string>();
    const py::object address = interface["data"].cast<py::tuple>()[0];
    return {static_cast<const std::byte*>(PyLong_AsVoidPtr(address.ptr())),
            {type[1] == 'b' ? 'u' : type[1], array.attr("itemsize").cast<std::size_t>(), type[0] == '>'},
            array.attr("shape").cast<stacks::Extents>(),
            array.attr("strides").cast<std::array<std::ptrdiff_t, 3>>()};
}

/// The value is a path or an array.
GivenStack stackIn(py::handle value) {
    if (py::isinstance<py::bytes>(value)) return {.path = value.cast<std::string>()};
    if (py::isinstance<py::capsule>(value)) return {.array = borrow(py::reinterpret_borrow<py::capsule>(value))};
    return {.array = arrayOf(value)};
}

std::optional<GivenField> fieldOf(const py::dict& keywords, const char* keyword) {
    if (!keywords.contains(keyword)) return std::nullopt;
    if (py::isinstance<py::float_>(keywords[keyword])) return keywords[keyword].cast<double>();
    return stackIn(keywords[keyword]);
}

}  // namespace

std::size_t indexOf(std::string_view keyword, py::handle value, std::span<const std::string_view> names) {
    const std::string name = py::str(value);
    const auto found = std::ranges::find(names, lowerCase(name));
    if (found == names.end()) throw InputError("{} must be one of {}, not {:?}", keyword, fmt::join(names, ", "), name);
    return found - names.begin();
}

bool wantsCardArray(const py::dict& keywords) {
    return keywords.contains("on_device") && keywords["on_device"].cast<bool>();
}

Request requestOf(const py::dict& keywords) {
    Request request;
    take(keywords, "scene", request.scene);
    take(keywords, "scene_text", request.sceneText);
    PhantomRules& rules = request.import.rules;
    take(keywords, "scale", rules.scaleMm);
    rules.axes = choiceOf<PhantomAxes>(keywords, "phantom_axes", axesNames);
    rules.centers = choiceOf<Centers>(keywords, "centers", centersNames);
    rules.overlap = choiceOf<ForbildOverlap>(keywords, "forbild_overlap", overlapNames);
    take(keywords, "model", request.import.model);
    if (keywords.contains("geometry") && py::isinstance<py::list>(keywords["geometry"])) {
        take(keywords, "geometry", request.geometryArray);
    } else {
        take(keywords, "geometry", request.geometry);
    }
    request.angleUnit = choiceOf<AngleUnit>(keywords, "angle_unit", angleUnitNames);
    take(keywords, "spectrum", request.spectrum);
    request.scanner = choiceOf<std::size_t>(keywords, "scanner", scannerPresetNames());
    for (const py::handle name : keywords.contains("add") ? keywords["add"].cast<py::list>() : py::list())
        request.modules.push_back(indexOf("each of add", name, moduleNames));
    take(keywords, "fit_scanner", request.fitsScanner);
    take(keywords, "set", request.overrides);
    take(keywords, "views", request.views);
    take(keywords, "angle", request.angleDeg);
    take(keywords, "quantity", quantityNames, request.quantity);
    take(keywords, "backend", backendNames, request.backend.backend);
    if (wantsCardArray(keywords) || keywords.contains("needs_card")) {
        if (request.backend.backend == Backend::Cpu)
            throw InputError("an array on the card needs {}", setting(Option::Backend, "cuda"));
        request.backend.backend = Backend::Cuda;
    }
    take(keywords, "precision", precisionNames, request.backend.precision);
    take(keywords, "threads", request.backend.threads);
    take(keywords, "device", request.backend.device);
    take(keywords, "output", request.output);
    take(keywords, "force", request.force);
    take(keywords, "size", request.grid.size);
    take(keywords, "voxel", request.grid.voxelMm);
    take(keywords, "slice", request.grid.sliceMm);
    take(keywords, "center", request.grid.centerMm);
    take(keywords, "samples", request.grid.samples);
    take(keywords, "unit", unitNames, request.grid.unit);
    return request;
}

GivenStack stackOf(const py::dict& keywords) {
    GivenStack stack = keywords.contains("stack") ? stackIn(keywords["stack"]) : GivenStack();
    take(keywords, "dtype", rawTypeNames, stack.layout.type);
    take(keywords, "big_endian", stack.layout.bigEndian);
    take(keywords, "header_bytes", stack.layout.headerBytes);
    take(keywords, "order", arrayOrderNames, stack.layout.order);
    return stack;
}

GivenValues valuesOf(const py::dict& keywords) {
    return {choiceOf<StackInput>(keywords, "input", inputNames), fieldOf(keywords, "flat"), fieldOf(keywords, "dark")};
}

CompareOptions compareOptionsOf(const py::dict& keywords, double tolerance) {
    CompareOptions options{tolerance};
    std::vector<std::string> accepted;
    take(keywords, "accept", accepted);
    accept(options, accepted);
    return options;
}

MaterialsQuery materialsQueryOf(const py::dict& keywords) {
    MaterialsQuery query;
    take(keywords, "names", query.names);
    take(keywords, "search", query.search);
    take(keywords, "all", query.all);
    take(keywords, "energy", query.energyKev);
    return query;
}

ReconstructionOptions reconstructionOptionsOf(const py::dict& keywords) {
    ReconstructionOptions options{stackOf(keywords), valuesOf(keywords)};
    take(keywords, "filter", filterNames, options.how.filter);
    take(keywords, "method", methodNames, options.how.method);
    take(keywords, "iterations", options.how.iterations);
    take(keywords, "tv_weight", options.how.tvWeight);
    take(keywords, "allow_incomplete", options.allowIncomplete);
    return options;
}

}  // namespace phantomscope::app::python
