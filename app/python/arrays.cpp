#include "app/python/arrays.h"

#include <pybind11/stl.h>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/commands/volume_export.h"
#include "app/commands/voxel_scan.h"
#include "app/commands/voxelize.h"
#include "app/python/call.h"
#include "app/python/card_arrays.h"
#include "app/scan/finite_check.h"
#include "gpu/views/workspace.h"

namespace phantomscope::app::python {
namespace {

/// An array that is yet to be filled.
class Result {
public:
    Result(const Call& call, gpu::Projector& projector, std::size_t count, const ImageSize& image,
           std::string_view adviceIfTooLarge) {
        if (call.wantsCardArray()) {
            images_ = projector.allocate({.columns = image.columns, .rows = image.rows}, static_cast<int>(count));
            array_ = cardArrayOf(images_, call.request().backend.device);
            cells_ = images_->data();
            return;
        }
        checkMemory(count * image.cells() * gpu::bytesPerCell(projector.precision()), adviceIfTooLarge);
        array_ = py::module_::import("numpy").attr("empty")(
            py::make_tuple(count, image.rows, image.columns),
            projector.precision() == gpu::Precision::Single ? "float32" : "float64");
        cells_ = py::buffer(array_).request(/*writable=*/true).ptr;
    }

    const py::object& array() const { return array_; }
    void* cells() const { return cells_; }
    /// Null for NumPy's.
    gpu::Images* onCard() const { return images_.get(); }

private:
    std::shared_ptr<gpu::Images> images_;
    py::object array_;
    void* cells_;
};

/// Each batch goes to its place while the next is computed, so the array is the only whole copy.
void fill(const Result& result, const ImageStream& stack, gpu::Projector& projector, const Call& call,
          const JobControl& control) {
    auto* next = static_cast<std::byte*>(result.cells());
    FiniteCheck finite(stack, projector.precision());
    const int card = call.request().backend.device;
    if (result.onCard() != nullptr && projector.onDevice()) {
        forEachBatch(stack, projector, control, [&](gpu::Images& images) {
            if (images.statistics({}).notFinite > 0) finite.check(images.onHost());
            finite.skip(images.cells());
            gpu::copyWithCard(next, images.data(), images.bytes(), card);
            next += images.bytes();
        });
        return;
    }
    forEachBatchOnHost(stack, projector, control, [&](gpu::Images& /*images*/, const gpu::HostCells& cells) {
        gpu::throwIfStopped(call.request().interrupted);
        finite.check(cells);
        const std::span<const std::byte> bytes = std::visit([](auto all) { return std::as_bytes(all); }, cells);
        if (result.onCard() != nullptr) gpu::copyWithCard(next, bytes.data(), bytes.size(), card);
        if (result.onCard() == nullptr) std::ranges::copy(bytes, next);
        next += bytes.size();
    });
}

template <class Stream>
py::object computed(const py::dict& keywords, Stream (*streamFor)(const Request&), std::string_view adviceIfTooLarge) {
    Call call(keywords);
    std::optional<Stream> stream;
    FallbackProjector projector = requestedProjector(call.request());
    call.run([&] {
        stream.emplace(streamFor(call.request()));
        projector.current();  // Its note comes before the long step, since a warning may be made an error.
    });
    const Result result(call, projector.current(), stream->count(), stream->imageSize(), adviceIfTooLarge);
    call.run(
        [&] { projector.run([&](gpu::Projector& chosen) { fill(result, *stream, chosen, call, call.control()); }); });
    return result.array();
}

py::object project(const py::dict& keywords) {
    return computed(keywords, requestedProjections, "ask for fewer views at a time");
}

/// Returns the files' names.
py::list exportVolume(const py::dict& keywords, const std::optional<ReconstructionOptions>& reconstructing) {
    Call call(keywords);
    std::optional<VolumeExport> job;
    FallbackProjector projector = requestedProjector(call.request());
    call.run([&] {
        job.emplace(call.request(), reconstructing);
        projector.current();
    });
    call.run([&] { job->run(projector, call.control()); });
    py::list names;
    for (const auto& file : job->plan().allFiles())
        names.append(py::module_::import("os").attr("fsdecode")(py::bytes(file.string())));
    return names;
}

py::object voxelize(const py::dict& keywords) {
    if (keywords.contains("output")) return exportVolume(keywords, std::nullopt);
    const auto volume = [](const Request& request) { return requestedVolume(request, VolumeAxes::Native).slices; };
    return computed(keywords, +volume, "use a smaller volume");
}

py::object reconstruct(const py::dict& keywords) {
    if (keywords.contains("output")) return exportVolume(keywords, reconstructionOptionsOf(keywords));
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
    const Result result(call, projector.current(), slices.count(), slices.imageSize(), "use a smaller volume");
    call.run([&] {
        if (request.backend.precision == gpu::Precision::Single && job->reconstruction().isOnDevice()) {
            slices.readInto(static_cast<float*>(result.cells()), 0, slices.count());
        } else if (result.onCard() != nullptr && job->reconstruction().isOnDevice()) {
            const gpu::Size size{slices.imageSize().columns, slices.imageSize().rows};
            const auto slice = gpu::makeWorkspace(request.backend.device)->allocate<float>(size);
            for (int index = 0; index < result.onCard()->views(); ++index) {
                slices.readInto(slice.data(), index, 1);
                result.onCard()->write(index, {slice.data(), slices.imageSize().cells()});
            }
        } else {
            fill(result, slices, *gpu::makeCpuProjector(request.backend.precision, 1), call,
                 {.stop = request.interrupted});
        }
    });
    return result.array();
}

struct PackedArray {
    const float* cells;
    std::array<int, 3> extents;
};

/// `given` is a capsule, or a NumPy array of float32 in order.
PackedArray packedArrayOf(const py::object& given) {
    if (!py::isinstance<py::capsule>(given))
        return {static_cast<const float*>(py::buffer(given).request().ptr),
                given.attr("shape").cast<std::array<int, 3>>()};
    const StridedArray array = borrow(given);
    PackedArray packed{reinterpret_cast<const float*>(array.first)};
    std::ptrdiff_t stride = sizeof(float);
    for (int axis = 2; axis >= 0; stride *= packed.extents.at(axis--)) {
        packed.extents.at(axis) = static_cast<int>(array.extents.at(axis));
        if (packed.extents.at(axis) > 1 && array.strideBytes.at(axis) != stride)
            throw InputError("an array on the card must be contiguous, with its last axis fastest");
    }
    return packed;
}

py::object applyVoxelProjector(const py::dict& keywords, const py::object& given, bool transposed) {
    Call call(keywords);
    Request request = call.request();
    const PackedArray input = packedArrayOf(given);
    if (!transposed) request.grid.size = {input.extents[2], input.extents[1], input.extents[0]};
    gpu::VoxelScan scan;
    FallbackProjector projector = requestedProjector(request);
    call.run([&] {
        scan = requestedVoxelScan(request);
        if (transposed) checkViewsOf(scan, input.extents);
        projector.current();
    });
    const gpu::Volume& volume = scan.volume;
    const Result result =
        transposed
            ? Result(call, projector.current(), volume.slices, {volume.columns, volume.rows}, "use a smaller volume")
            : Result(call, projector.current(), scan.poses.size(), {scan.detector.columns, scan.detector.rows},
                     "ask for fewer views at a time");
    call.run([&] {
        projector.run([&](gpu::Projector& chosen) {
            if (!chosen.onDevice()) checkMemory(2 * volume.voxels() * sizeof(float), "use a smaller volume");
            const auto pair =
                gpu::makeVoxelProjector(scan, {chosen.onDevice(), request.backend.device, request.backend.threads});
            auto* output = static_cast<float*>(result.cells());
            transposed ? pair->backproject(input.cells, output, request.interrupted)
                       : pair->project(input.cells, output, request.interrupted);
        });
    });
    return result.array();
}

}  // namespace

void defineArrayFunctions(py::module_& module) {
    module.def("project", project);
    module.def("voxelize", voxelize);
    module.def("reconstruct", reconstruct);
    module.def("apply_voxel_projector", applyVoxelProjector);
}

}  // namespace phantomscope::app::python
