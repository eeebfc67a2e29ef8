#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/base/arithmetic.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry_file.h"
#include "app/io/images/open_stack.h"
#include "app/io/images/recorded_geometry.h"
#include "app/io/import.h"
#include "app/io/phantoms/xcist_materials.h"
#include "app/io/scene/clipboard.h"
#include "app/io/scene/scene_file.h"
#include "app/io/scene/scene_json.h"
#include "app/io/scene/scene_overrides.h"
#include "app/io/spectrum_file.h"
#include "app/lessons/lesson_file.h"
#include "app/lessons/marking.h"
#include "app/lessons/student_report.h"
#include "app/lessons/typed_answer.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/scene_model.h"
#include "gpu/spectrum.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::test {
namespace {

using namespace app;

void require(bool holds, std::string_view promise) {
    if (!holds) throw std::logic_error(fmt::format("a promise is broken: {}", promise));
}

/// For work on what was accepted, in which a refusal is a fault.
template <class Work>
void withoutRefusal(Work work) {
    try {
        work();
    } catch (const InputError& error) {
        throw std::logic_error(fmt::format("refused too late: {:?}", std::string_view(error.what())));
    }
}

/// Messages go to terminals, into JSON and into Python's strings.
void checkMessage(std::string_view message) {
    const auto isControl = [](unsigned char letter) { return letter < ' ' && letter != '\n'; };
    if (std::ranges::any_of(message, isControl)) require(false, fmt::format("{:?} has no control character", message));
    require(!message.empty() && message.size() < 4096, "a message is short enough to read");
    withoutRefusal([&] { located([&] { return message; }, [&] { return checkedText(message); }); });
}

bool isFinite(const gpu::Vec3& vector) {
    return std::isfinite(vector.x + vector.y + vector.z);
}

void checkScene(const Scene& scene, const Notes& notes = {}) {
    for (const std::string& note : notes) checkMessage(note);
    withoutRefusal([&] {
        require(sceneFromText(sceneToText(scene)) == scene, "a scene that was opened is saved exactly");
        for (const Shape& shape : scene.phantom.shapes) {
            for (const ClipPlane& plane : shape.clipPlanes) require(isFinite(normalOf(plane)), "a normal is finite");
        }
        if (const auto spectrum = modelOf(scene).spectrum) {
            for (const double perMm : spectrum->few.perMm)
                require(std::isfinite(perMm) && perMm > 0, "a material attenuates");
            require(std::isfinite(spectrum->law.lineIntegralOf(5)), "the water correction is finite");
        }
        const Trajectory& trajectory = scene.scanner.trajectory;
        for (const int view : {0, trajectory.viewCount() - 1}) {
            const gpu::Pose pose = poseOf(scene.scanner, positionOfView(trajectory, view));
            require(isFinite(pose.sourceMm + pose.detectorCenterMm + pose.right + pose.up + pose.direction),
                    "a pose is finite");
        }
    });
}

/// Beside each input lie the files that the samples name.
const ScratchFolder& folder() {
    static const ScratchFolder scratch;
    [[maybe_unused]] static const std::array beside{
        scratch.write("sizes.h", "#define R 2.5\n#define TWICE(a) (2*(a))\n"),
        scratch.write("cells.raw", std::string(96, '\1')), scratch.write("view01.raw", std::string(96, '\1')),
        scratch.write("view02.raw", std::string(96, '\2'))};
    return scratch;
}

void readScene(std::string_view bytes) {
    checkScene(sceneFromText(bytes));
}

void readClipboard(std::string_view bytes) {
    checkScene({.phantom = shapesFromText(bytes)});
}

/// One assignment a line.
void readOverrides(std::string_view bytes) {
    const std::vector<std::string_view> lines = wordsOf(bytes, "\n");
    const Shapes shapes{{.name = "a"}, {.name = "b", .type = ShapeType::Cone, .clipPlanes = {{0, 0, 1, 5}}}};
    const std::vector<std::string> overrides(lines.begin(), lines.end());
    const Scene before{.phantom = {.shapes = shapes}, .scanner = {.beam = beamSetBy(overrides).value_or(Beam::Cone)}};
    const Scene after = withOverrides(before, overrides);
    checkScene(after);
    refuseLossOfGeometry({}, before, after, overrides);
    refuseIdleOverrides(before, after, overrides);
}

/// The input's length picks the rules, so that a sample stays an ordinary file.
void readPhantom(std::string_view bytes) {
    for (const std::string_view way : {"\"/", "\"\\", "../", "..\\"}) {
        if (bytes.find("include") != std::string_view::npos && bytes.find(way) != std::string_view::npos)
            throw InputError("it might include a file outside the scratch folder");
    }
    const std::string path = folder().write("phantom.txt", std::string(bytes));
    ImportOptions options{.rules = {.overlap = ForbildOverlap::Last}};
    if (bytes.size() % 2 == 1) options.rules = {{}, PhantomAxes::Rtk, Centers::AsWritten, ForbildOverlap::Rtk};
    if (kindOfText(bytes) == FileKind::TomoPhantom) {
        for (const LibraryModel& model : modelsIn(path)) {
            if (model.refusal.empty()) options.model = model.number;
            if (!model.refusal.empty()) checkMessage(model.refusal);
        }
    }
    const ImportedScene imported = importScene(path, options);
    checkScene(imported.scene, imported.notes);
}

void readPastedTable(std::string_view bytes) {
    const ImportedScene imported = importTable(bytes, {.centers = static_cast<Centers>(bytes.size() % 2)});
    checkScene(imported.scene, imported.notes);
    readPhantom(bytes);
}

void readXcistMaterial(std::string_view bytes) {
    checkMixtures(Mixtures{xcistMixtureFromText("theirs", checkedText(bytes))});
}

void readSpectrum(std::string_view bytes) {
    Scene scene;
    Notes notes;
    scene.exposure.spectrum = {.type = SpectrumType::Table, .table = spectrumFromText(bytes, notes)};
    beamOf(scene);
    checkScene(scene, notes);
}

void readGeometry(std::string_view bytes) {
    Scene scene;
    const std::string path = folder().write("geometry.txt", std::string(bytes));
    GeometryOptions options;
    if (bytes.size() % 2 == 1) options.beam = Beam::Parallel;
    const Notes notes = applyGeometry(scene.scanner, path, options);
    checkScene(scene, notes);
}

void readStack(const std::string& name, std::string_view bytes, ArrayOrder order = ArrayOrder::ViewRowColumn,
               const Detector& detector = {}) {
    const std::filesystem::path path = folder().write(name, std::string(bytes));
    for (const std::filesystem::path& file : filesOfStack(path)) {
        if (file.parent_path() != path.parent_path()) throw InputError("it names a file outside the scratch folder");
    }
    const std::unique_ptr<ViewSource> stack = openStack(path, detector, {.order = order});
    const StackShape& shape = stack->shape();
    require(shape.views > 0 && shape.cells() > 0, "a stack has cells");
    if (shape.stated) {
        const StatedCells& stated = *shape.stated;
        require(std::isfinite(stated.cellMm[0] + stated.cellMm[1] + stated.centerMm[0] + stated.centerMm[1]),
                "a header's lengths are finite");
    }
    // Larger views would only slow the search.
    if (shape.cells() * shape.views > 1U << 20U) return;
    for (const int view : {shape.views - 1, 0}) {
        require(stack->read(view).size() == shape.cells(), "a view has the stack's size");
    }
    for (const RecordedView& view : geometryInDescriptions(*stack).views) {
        require(view.place < shape.views, "a recorded view is one of the stack's");
    }
}

/// As it is, and as a sinogram in the order that the input's length picks.
void readStackTwice(const std::string& name, std::string_view bytes) {
    readStack(name, bytes);
    try {
        readStack(name, bytes, static_cast<ArrayOrder>(bytes.size() % arrayOrderNames.size()),
                  {.columns = 4, .rows = 1});
    } catch (const InputError& error) {
        checkMessage(error.what());  // Not every stack may have an order.
    }
}

void readLesson(std::string_view bytes) {
    for (const Step& step : lessonFromText(bytes, "A Student").steps) {
        checkScene(*step.scene);
        require(std::isfinite(step.view.position.view + step.view.position.angleDeg), "a step's position is finite");
        if (step.task.kind == Task::Kind::Goal || step.task.measure.reconstructs() || step.task.measure.measurement)
            continue;
        withoutRefusal([&] { require(std::isfinite(valueOf(step, {})), "a question has an answer"); });
    }
}

}  // namespace

bool FuzzTarget::accepts(std::string_view bytes) const {
    try {
        read(bytes);
        return true;
    } catch (const InputError& error) {
        checkMessage(error.what());
        return false;
    }
}

std::span<const FuzzTarget> fuzzTargets() {
    static constexpr std::array targets{
        FuzzTarget{"scene", readScene},
        FuzzTarget{"clipboard", readClipboard},
        FuzzTarget{"set", readOverrides},
        FuzzTarget{"forbild", readPhantom},
        FuzzTarget{"table", readPastedTable},
        FuzzTarget{"tomophantom", readPhantom},
        FuzzTarget{"xcist", readPhantom},
        FuzzTarget{"material", readXcistMaterial},
        FuzzTarget{"spectrum", readSpectrum},
        FuzzTarget{"geometry", readGeometry},
        FuzzTarget{"metaimage", [](std::string_view bytes) { readStackTwice("stack.mha", bytes); }},
        FuzzTarget{"npy", [](std::string_view bytes) { readStackTwice("stack.npy", bytes); }},
        FuzzTarget{"tiff", [](std::string_view bytes) { readStackTwice("stack.tif", bytes); }},
        FuzzTarget{"hdf5", [](std::string_view bytes) { readStackTwice("stack.h5", bytes); }},
        FuzzTarget{"matlab", [](std::string_view bytes) { readStackTwice("stack.mat", bytes); }},
        FuzzTarget{"arithmetic",
                   [](std::string_view bytes) {
                       require(std::isfinite(arithmeticIn(bytes, "mm")), "a typed number is finite");
                   }},
        FuzzTarget{"lesson", readLesson},
        FuzzTarget{"answer",
                   [](std::string_view bytes) {
                       for (const TypedNumber& number : numbersTypedIn(bytes, "mm"))
                           require(std::isfinite(number.value), "an answer is finite");
                   }},
        FuzzTarget{"report",
                   [](std::string_view bytes) {
                       const std::string text = reportToText(reportFromText(bytes));
                       require(reportFromText(text).steps.size() == reportFromText(bytes).steps.size(),
                               "a report reads back");
                   }},
    };
    return targets;
}

}  // namespace phantomscope::test
