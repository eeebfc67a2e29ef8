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
        throw InputError("{}, {} and {} describe a stack; name it with {}", Option::Input, Option::Flat, Option::Dark,
                         Option::Projections);
    if (options.stack.layout != RawLayout()) {
        throw InputError("{}, {}, {} and {} describe a stack; name it with {}", Option::Dtype, Option::BigEndian,
                         Option::HeaderBytes, Option::Order, Option::Projections);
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
    return Shortfall{
        "the volume holds no part of the phantom",
        diagnostic("move it there with {}, and the beam too if it does not reach that far",
                   setting(Option::Center, fmt::format("{:.6g},{:.6g},{:.6g}", middleMm.x, middleMm.y, middleMm.z)))};
}

void refuseShortfalls(const Findings& findings) {
    if (findings.shortfalls.empty()) return;
    std::vector<Diagnostic> lines;
    lines.reserve(findings.shortfalls.size());
    for (const auto& [cause, remedy] : findings.shortfalls) lines.push_back(diagnostic("{}; {}", cause, remedy));
    throw InputError("{}. To get the volume with its artefacts anyway, add {}", joined(lines, ". Also, "),
                     switchedOn(Option::AllowIncomplete));
}

}  // namespace

RequestedReconstruction::RequestedReconstruction(const Request& request, const ReconstructionOptions& options)
    : scene_(options.stack.isGiven() ? sceneBehindStack(request) : sceneOf(request)),
      model_(options.model ? options.model : sharedModelOf(scene_)),
      allowIncomplete_(options.allowIncomplete),
      unit_(request.grid.unit),
      note_(request.note) {
    const ViewSelection views = selectViews(scene_.scanner.trajectory, request.views);
    if (options.stack.isGiven()) {
        openStack(request, options, views);
    } else {
        refuseFlagsWithoutStack(options);
    }
    volume_ = options.slice ? *options.slice : volumeOf(scene_.scanner, request.grid, options.axes);
    reconstruction_ = std::make_unique<Reconstruction>(scene_, views, volume_, options.filter, request.backend);
    if (source_) {
        const StackShape& shape = source_->shape();
        const auto fields = openReferenceFields(options.values, scene_, shape, options.stack.layout);
        if (fields && !fields->note.empty()) note_(fields->note);
        measured_.emplace(*reconstruction_, exposureOf(scene_), *source_, fields, request.interrupted);
        checkValues(options.values);
    } else {
        phantom_ = objectOf(*model_, namesOfSolids(scene_.phantom), *reconstruction_);
        // A slice that passes beside the phantom is rightly blank.
        const std::optional<Shortfall> empty =
            options.slice ? std::nullopt : gridBesidePhantom(*model_, {volumeOf(scene_.scanner, request.grid), 1});
        if (empty) phantom_.shortfalls.push_back(*empty);
    }
    // Most shortfalls show already, before the long step.
    if (!allowIncomplete_) refuseShortfalls(findings());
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
        requireLineIntegrals(*measured_, source_->shape(), values, *model_);
    } catch (const InputError& error) {
        if (inputOf(values, source_->shape()) != StackInput::LineIntegral) throw;
        throw InputError("{}. To take the values as they are, use {}", error.diagnostic(),
                         Settings{setting(Option::Input, "line-integral"), switchedOn(Option::AllowIncomplete)});
    }
}

Findings RequestedReconstruction::findings() const {
    return reconstruction_->findingsOn(measured_ ? measured_->object() : phantom_);
}

void RequestedReconstruction::runUpTo(std::size_t count, FallbackProjector& projector, const JobControl& control) {
    ViewInput input = model_;
    if (measured_) input = [this](std::size_t view) { return measured_->read(*source_, view); };
    projector.run([&](gpu::Projector& chosen) { reconstruction_->addViews(count, chosen, input, control); });
    phantom_.starvedCells = reconstruction_->starvedCells();
}

void RequestedReconstruction::run(FallbackProjector& projector, const JobControl& control) {
    runUpTo(reconstruction_->views().size(), projector, control);
    const Findings found = findings();
    if (!allowIncomplete_) refuseShortfalls(found);
    const std::vector<std::string> notes = found.lines();
    std::ranges::for_each(notes, note_);
    report_.update(
        {{"incomplete", !found.shortfalls.empty()}, {"starved_cells", found.starvedCells}, {"notes", notes}});
}

}  // namespace phantomscope::app
