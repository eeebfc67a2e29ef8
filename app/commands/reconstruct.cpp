#include "app/commands/reconstruct.h"

#include <fmt/ranges.h>

#include "app/base/errors.h"
#include "app/reconstruction/phantom_checks.h"
#include "app/shapes/grid_sampling.h"
#include "app/shapes/scan_notes.h"
#include "app/shapes/slice.h"

namespace phantomscope::app {
namespace {

void refuseFlagsWithoutStack(const ReconstructionOptions& options) {
    const GivenValues& values = options.values;
    if (values.input || values.flat || values.dark)
        throw InputError("--input, --flat and --dark describe a stack; name it with --projections");
    if (options.stack.layout != RawLayout()) {
        throw InputError(
            "--dtype, --big-endian, --header-bytes and --order describe a stack; name it with --projections");
    }
}

void noteFilesOf(const std::optional<GivenField>& field, const Request& request) {
    const GivenStack* frames = field ? std::get_if<GivenStack>(&*field) : nullptr;
    if (frames != nullptr && !frames->array)
        std::ranges::copy(filesOfStack(frames->path), std::back_inserter(request.filesRead));
}

std::optional<Shortfall> gridBesidePhantom(const gpu::Model& model, const SampleGrid& grid) {
    const std::optional<Extent> extent = extentOf(model);
    if (!extent || std::ranges::any_of(model.solids, [&](const gpu::Solid& solid) { return grid.meets(solid); }))
        return std::nullopt;
    const gpu::Vec3 middleMm = extent->middleMm();
    return Shortfall{"the volume holds no part of the phantom",
                     fmt::format("move it there with --center {:.6g},{:.6g},{:.6g}, and the beam too if it does not "
                                 "reach that far",
                                 middleMm.x, middleMm.y, middleMm.z)};
}

}  // namespace

RequestedReconstruction::RequestedReconstruction(const Request& request, const ReconstructionOptions& options)
    : scene_(options.stack.isGiven() ? sceneBehindStack(request) : sceneOf(request)),
      model_(modelOf(scene_.phantom)),
      allowIncomplete_(options.allowIncomplete),
      note_(request.note) {
    const ViewSelection views = selectViews(scene_.scanner.trajectory, request.views);
    if (options.stack.isGiven()) {
        openStack(request, options, views);
    } else {
        refuseFlagsWithoutStack(options);
    }
    volume_ = volumeOf(scene_, request.grid, options.axes, "reconstruction");
    reconstruction_ = std::make_shared<Reconstruction>(scene_, views, voxelsOf(volume_, options.axes), options.filter,
                                                       request.backend);
    volume_.fill = [reconstruction = reconstruction_](gpu::Projector& /*host*/, std::size_t first, gpu::Images& slices,
                                                      const gpu::StopCheck& /*stop*/) {
        std::vector<float> voxels(slices.detector().cells());
        for (int slice = 0; slice < slices.views(); ++slice) {
            reconstruction->read((first + slice) * voxels.size(), voxels);
            slices.write(slice, voxels);
        }
    };
    if (source_) {
        const StackShape& shape = source_->shape();
        measured_.emplace(*reconstruction_, scene_.exposure, *source_,
                          openReferenceFields(options.values, scene_, shape, options.stack.layout),
                          request.interrupted);
        checkValues(options.values);
    } else {
        const VolumeGrid& grid = request.grid;
        emptyGrid_ = gridBesidePhantom(model_, {grid.size, volume_.detector.cellWidthMm, 1, vectorOf(grid.centerMm)});
    }
    // Most shortfalls show already, before the long step.
    checkedFindings();
    if (!source_) std::ranges::for_each(clearanceNotesOn(scene_, views), note_);
    report_ = {{"filter", filterNames.at(static_cast<std::size_t>(options.filter))},
               {"views", views.size()},
               {"field_radius_mm", reconstruction_->fieldRadiusMm()}};
}

void RequestedReconstruction::openStack(const Request& request, const ReconstructionOptions& options,
                                        const ViewSelection& views) {
    source_ = openStackFor(scene_, views, options.stack, request);
    checkReconstructible(source_->shape(), scene_.scanner.detector, views);
    requireRecordedGeometry(scene_, views, *source_, options.stack, request);
    noteFilesOf(options.values.flat, request);
    noteFilesOf(options.values.dark, request);
}

void RequestedReconstruction::checkValues(const GivenValues& values) const {
    if (!measured_ || (values.input == StackInput::LineIntegral && allowIncomplete_)) return;
    try {
        requireLineIntegrals(*measured_, source_->shape(), values, model_);
    } catch (const InputError& error) {
        if (values.input.value_or(StackInput::LineIntegral) != StackInput::LineIntegral) throw;
        throw InputError("{}. To take the values as they are, add --input line-integral --allow-incomplete",
                         error.what());
    }
}

Findings RequestedReconstruction::checkedFindings() const {
    Findings findings = reconstruction_->findingsOn(
        measured_ ? measured_->object() : objectOf(model_, namesOfSolids(scene_.phantom), *reconstruction_));
    if (emptyGrid_) findings.shortfalls.push_back(*emptyGrid_);
    if (allowIncomplete_ || findings.shortfalls.empty()) return findings;
    std::vector<std::string> lines;
    for (const Shortfall& shortfall : findings.shortfalls) lines.push_back(shortfall.cause + "; " + shortfall.remedy);
    throw InputError("{}. To get the volume with its artefacts anyway, add --allow-incomplete",
                     fmt::join(lines, ". Also, "));
}

void RequestedReconstruction::run(RequestedProjector& projector, const JobControl& control) {
    ViewReader reader;
    if (measured_) reader = [&](std::size_t view) { return measured_->read(*source_, view); };
    projector.run([&](gpu::Projector& chosen) {
        if (!reader) chosen.setModel(model_);
        reconstruction_->addViews(reconstruction_->views().size(), chosen, reader, control);
    });
    const Findings findings = checkedFindings();
    const std::vector<std::string> notes = findings.lines();
    std::ranges::for_each(notes, note_);
    report_.update(
        {{"incomplete", !findings.shortfalls.empty()}, {"starved_cells", findings.starvedCells}, {"notes", notes}});
}

}  // namespace phantomscope::app
