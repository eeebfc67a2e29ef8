// phantomscope._core: one function for each command. Scenes and reports cross as JSON text.
#include <pybind11/stl.h>

#include "app/base/errors.h"
#include "app/commands/calibrate.h"
#include "app/commands/compare.h"
#include "app/commands/convert.h"
#include "app/commands/measure.h"
#include "app/io/scene/scene_json.h"
#include "app/lessons/grade.h"
#include "app/lessons/lesson_check.h"
#include "app/python/arrays.h"
#include "app/python/call.h"
#include "app/python/wording.h"
#include "app/scene/fields.h"
#include "app/shapes/random_scene.h"

namespace phantomscope::app::python {
namespace {

std::string compareStack(const py::dict& keywords, double tolerance) {
    Call call(keywords);
    const GivenStack stack = stackOf(keywords);
    const GivenValues values = valuesOf(keywords);
    const CompareOptions options = compareOptionsOf(keywords, tolerance);
    std::optional<RequestedComparison> comparison;
    FallbackProjector projector = requestedProjector(call.request());
    call.run([&] {
        comparison.emplace(call.request(), stack, values);
        projector.current();
    });
    call.run([&] {
        comparison->run(options, projector, call.control());
        if (!call.request().output.empty()) comparison->writeOutput(projector, call.control());
    });
    return jsonOf(comparison->report(asKeywords));
}

/// The report has the fitted scene too.
std::string calibrateScanner(const py::dict& keywords, bool perView) {
    Call call(keywords);
    const CalibrationOptions options{stackOf(keywords), valuesOf(keywords), perView};
    FallbackProjector projector = requestedProjector(call.request());
    call.run([&] { projector.current(); });
    std::string text;
    call.run([&] {
        const Calibration result = runCalibration(call.request(), options, projector, call.control());
        Report report = reportOn(result, call.request(), projector.current(), asKeywords);
        report["scene"] = Report::parse(sceneToText(result.scene));
        text = jsonOf(report);
    });
    return text;
}

std::string measureScene(const py::dict& keywords, bool inserts, bool mtf, const std::optional<std::string>& edge) {
    Call call(keywords);
    const MeasureOptions options{reconstructionOptionsOf(keywords), inserts, mtf, edge};
    FallbackProjector projector = requestedProjector(call.request());
    std::string text;
    call.run([&] {
        text = jsonOf(
            reportOn(runMeasure(call.request(), options, projector), call.request().grid.unit == VolumeUnit::Hu));
    });
    return text;
}

std::string load(const py::dict& keywords) {
    Call call(keywords);
    std::string text;
    call.run([&] { text = sceneToText(openScene(call.request()).scene); });
    return text;
}

void save(const py::dict& keywords) {
    Call call(keywords);
    std::vector<std::string_view> names;
    for (const ConvertTarget& target : convertTargets()) names.push_back(target.name);
    const auto format = choiceOf<ConvertFormat>(keywords, "to", names);
    call.run([&] { writeConverted(call.request(), format); });
}

std::string materialsReport(const py::dict& keywords) {
    Call call(keywords);
    const MaterialsQuery query = materialsQueryOf(keywords);
    std::string text;
    call.run([&] { text = jsonOf(describeMaterials(call.request(), query)); });
    return text;
}

std::string spectrumReport(const py::dict& keywords) {
    Call call(keywords);
    std::string text;
    call.run([&] { text = jsonOf(describeSpectrum(call.request())); });
    return text;
}

std::string lessonCheck(const std::string& lesson, const std::vector<std::string>& students) {
    Call call{py::dict()};
    std::string text;
    call.run([&] { text = jsonOf(checkLesson(lesson, students, call.request().interrupted)); });
    return text;
}

std::string marksOf(const py::dict& keywords, const std::string& lesson, const std::vector<std::string>& reports) {
    Call call(keywords);
    std::string text;
    call.run([&] { text = jsonOf(gradeReports(call.request(), lesson, reports)); });
    return text;
}

std::string randomSceneText(std::int64_t seed, int shapes, const py::list& typeNames,
                            const std::vector<std::string>& materials) {
    std::vector<ShapeType> types;
    for (const py::handle name : typeNames) {
        types.push_back(static_cast<ShapeType>(indexOf("each of types", name, fieldOf(&Shape::type).names)));
    }
    std::string text;
    Call(py::dict()).run([&] { text = sceneToText(randomScene(seed, shapes, types, materials)); });
    return text;
}

/// As app/cli/boundary.cpp does for exit codes. pybind11 itself turns std::bad_alloc into MemoryError.
void translate(std::exception_ptr thrown) {
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
        PyErr_SetString(PyExc_ValueError, error.diagnostic().text(asKeywords).c_str());
    } catch (const gpu::GpuError& error) {
        throw MachineError("{}", diagnosticOf(error).text(asKeywords));
    }
}

void define(py::module_& module) {
    stopStepsAtExit();
    module.attr("__version__") = PHANTOMSCOPE_VERSION;
    module.attr("NoteWarning") = py::reinterpret_steal<py::object>(PyErr_NewExceptionWithDoc(
        "phantomscope.NoteWarning", "Something that is allowed, but may not be meant.", PyExc_UserWarning, nullptr));
    // The later translator is tried first, and what it throws goes on to the earlier ones.
    py::register_local_exception<MachineError>(module, "MachineError", PyExc_RuntimeError).doc() =
        "The disk, the memory or the GPU failed the job.";
    module.attr("MachineError").attr("__module__") = "phantomscope";
    py::register_local_exception_translator(translate);

    module.def("load", load);
    module.def("save", save);
    defineArrayFunctions(module);
    module.def("presets", [] { return jsonOf(describePresets()); });
    module.def("compare", compareStack);
    module.def("calibrate", calibrateScanner);
    module.def("measure", measureScene);
    module.def("materials", materialsReport);
    module.def("spectrum", spectrumReport);
    module.def("check_lesson", lessonCheck);
    module.def("grade", marksOf);
    module.def("random_scene", randomSceneText);
}

}  // namespace
}  // namespace phantomscope::app::python

PYBIND11_MODULE(_core, module) {
    phantomscope::app::python::define(module);
}
