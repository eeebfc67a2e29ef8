// phantomscope._core: one function for each command. Scenes and reports cross as JSON text.
#include <pybind11/stl.h>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/commands/calibrate.h"
#include "app/commands/compare.h"
#include "app/commands/convert.h"
#include "app/commands/reconstruct.h"
#include "app/commands/voxelize.h"
#include "app/io/scene/scene_json.h"
#include "app/python/call.h"
#include "app/python/wording.h"
#include "app/scan/finite_check.h"
#include "app/scene/fields.h"
#include "app/shapes/random_scene.h"

namespace phantomscope::app::python {
namespace {

py::buffer emptyArrayFor(const ImageStream& stack, gpu::Precision precision, std::string_view adviceIfTooLarge) {
    const ImageSize image = stack.imageSize();
    checkMemory(stack.count() * image.cells() * gpu::bytesPerCell(precision), adviceIfTooLarge);
    return py::module_::import("numpy").attr("empty")(py::make_tuple(stack.count(), image.rows, image.columns),
                                                      precision == gpu::Precision::Single ? "float32" : "float64");
}

/// Each batch goes to its place while the next is computed, so the array is the only whole copy.
void fill(const py::buffer_info& array, const ImageStream& stack, gpu::Projector& projector, Call& call) {
    auto* next = static_cast<std::byte*>(array.ptr);
    FiniteCheck finite(stack, projector.precision());
    forEachBatchOnHost(stack, projector, call.control(), [&](gpu::Images& /*images*/, const gpu::HostCells& cells) {
        gpu::throwIfStopped(call.request().interrupted);
        finite.check(cells);
        next = std::ranges::copy(std::visit([](auto all) { return std::as_bytes(all); }, cells), next).out;
    });
}

template <class Stream>
py::buffer computed(const py::dict& keywords, Stream (*streamFor)(const Request&), std::string_view adviceIfTooLarge) {
    Call call(keywords);
    std::optional<Stream> stream;
    FallbackProjector projector = requestedProjector(call.request());
    call.run([&] {
        stream.emplace(streamFor(call.request()));
        projector.current();  // Its note comes before the long step, since a warning may be made an error.
    });
    py::buffer array = emptyArrayFor(*stream, call.request().backend.precision, adviceIfTooLarge);
    const py::buffer_info memory = array.request(/*writable=*/true);
    call.run([&] { projector.run([&](gpu::Projector& chosen) { fill(memory, *stream, chosen, call); }); });
    return array;
}

py::buffer project(const py::dict& keywords) {
    return computed(keywords, requestedProjections, "ask for fewer views at a time");
}

py::buffer voxelize(const py::dict& keywords) {
    const auto volume = [](const Request& request) { return requestedVolume(request, VolumeAxes::Native).slices; };
    return computed(keywords, +volume, "use a smaller volume");
}

py::buffer reconstruct(const py::dict& keywords) {
    Call call(keywords);
    const Request& request = call.request();
    const ReconstructionOptions options = reconstructionOptionsOf(keywords);
    std::optional<RequestedReconstruction> job;
    FallbackProjector projector = requestedProjector(request);
    call.run([&] {
        job.emplace(request, options);
        projector.current();
    });
    call.run([&] { job->run(projector, call.control()); });
    const ReconstructedSlices slices = job->slices();
    py::buffer array = emptyArrayFor(slices, request.backend.precision, "use a smaller volume");
    const py::buffer_info memory = array.request(/*writable=*/true);
    call.run([&] { fill(memory, slices, *gpu::makeCpuProjector(request.backend.precision, 1), call); });
    return array;
}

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
    module.def("project", project);
    module.def("voxelize", voxelize);
    module.def("reconstruct", reconstruct);
    module.def("compare", compareStack);
    module.def("calibrate", calibrateScanner);
    module.def("materials", materialsReport);
    module.def("spectrum", spectrumReport);
    module.def("random_scene", randomSceneText);
}

}  // namespace
}  // namespace phantomscope::app::python

PYBIND11_MODULE(_core, module) {
    phantomscope::app::python::define(module);
}
