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
    if (frames != nullptr && !frames->array && !frames->opened)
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

void checkMethodOptions(const MethodOptions& how, const ScanPlan& plan) {
    if (how.iterations && (*how.iterations < 1 || *how.iterations > mostIterations))
        throw InputError("{} must be from 1 to {}, not {}", Option::Iterations, mostIterations, *how.iterations);
    if (how.tvWeight && !(*how.tvWeight >= 0 && *how.tvWeight <= 1e20))
        throw InputError("{} must be from 0 to 1e20, not {}", Option::TvWeight, *how.tvWeight);
    const std::string_view name = methodNames.at(static_cast<std::size_t>(plan.method()));
    const auto refuse = [&](Option option, const Setting& fitting) {
        throw InputError("{} has no effect on the method {}; leave it out, or use {}", option, name, fitting);
    };
    if (how.iterations && plan.method() == Method::Fbp)
        refuse(Option::Iterations, setting(Option::Method, "sart", "tv"));
    if (how.tvWeight && plan.method() != Method::Tv) refuse(Option::TvWeight, setting(Option::Method, "tv"));
    if (how.filter != Filter::Ramp && plan.method() != Method::Fbp)
        refuse(Option::Filter, setting(Option::Method, "fbp"));
}

}  // namespace

RequestedReconstruction::RequestedReconstruction(const Request& request, const ReconstructionOptions& options)
    : scene_(options.stack.isGiven() ? sceneBehindStack(request) : sceneOf(request)),
      model_(options.model ? options.model : sharedModelOf(scene_)),
      allowIncomplete_(options.allowIncomplete),
      acceptsMissingDirections_(options.how.method == Method::Sart || options.how.method == Method::Tv),
      unit_(request.grid.unit),
      note_(request.note) {
    const ViewSelection views = selectViews(scene_.scanner.trajectory, request.views);
    if (options.stack.isGiven()) {
        openStack(request, options, views);
    } else {
        refuseFlagsWithoutStack(options);
    }
    volume_ = options.slice ? *options.slice : volumeOf(scene_.scanner, request.grid, options.axes);
    MethodOptions how = options.how;
    how.hasThickSlices = request.grid.sliceMm.has_value();
    reconstruction_ = std::make_unique<Reconstruction>(scene_, views, volume_, how, request.backend);
    const ScanPlan& plan = reconstruction_->plan();
    if (!options.slice) checkMethodOptions(how, plan);
    if (source_) {
        const StackShape& shape = source_->shape();
        const auto fields = openReferenceFields(options.values, scene_, shape, options.stack.layout);
        if (fields && !fields->note.empty()) note_(fields->note);
        measured_.emplace(plan, exposureOf(scene_), *source_, fields, request.interrupted);
        checkValues(options.values);
    } else {
        phantom_ = objectOf(*model_, namesOfSolids(scene_.phantom), plan);
        // A slice that passes beside the phantom is rightly blank.
        const std::optional<Shortfall> empty =
            options.slice ? std::nullopt
                          : gridBesidePhantom(*model_, {volumeOf(scene_.scanner, request.grid), glm::ivec3(1)});
        if (empty) phantom_.shortfalls.push_back(*empty);
    }
    // Most shortfalls show already, before the long step.
    refuseShortfalls(findings());
    if (!plan.whyIterative().empty()) note_(diagnostic("using the method sart, because {}", plan.whyIterative()));
    if (!source_) std::ranges::for_each(clearanceNotesOn(scene_, views), note_);
    report_ = {{"method", methodNames.at(static_cast<std::size_t>(plan.method()))},
               {"filter",
                plan.method() == Method::Fbp ? Report(filterNames.at(static_cast<std::size_t>(how.filter))) : Report()},
               {"views", views.size()},
               {"field_radius_mm", plan.fieldRadiusMm()}};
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
    return reconstruction_->plan().findingsOn(measured_ ? measured_->object() : phantom_);
}

void RequestedReconstruction::refuseShortfalls(const Findings& findings) const {
    std::vector<Diagnostic> lines;
    bool lacksDirections = false;
    for (const Shortfall& shortfall : findings.shortfalls) {
        if (allowIncomplete_ || (shortfall.isOfDirections && acceptsMissingDirections_)) continue;
        lines.push_back(diagnostic("{}; {}", shortfall.cause, shortfall.remedy));
        lacksDirections = lacksDirections || shortfall.isOfDirections;
    }
    if (lines.empty()) return;
    const Diagnostic iterative = diagnostic(". An iterative method makes the best of the directions that there are: {}",
                                            setting(Option::Method, "tv", "sart"));
    throw InputError("{}{}. To get the volume with its artefacts anyway, add {}", joined(lines, ". Also, "),
                     lacksDirections ? iterative : Diagnostic(), switchedOn(Option::AllowIncomplete));
}

ViewInput RequestedReconstruction::inputFor(gpu::Projector& projector) {
    if (!measured_) return model_;
    MeasuredViews* measured = &*measured_;
    // A card's images take cells from anywhere, and the CPU's only from the host.
    const std::shared_ptr<gpu::Workspace> host = projector.onDevice() ? nullptr : gpu::makeWorkspace();
    const auto read = [this, measured, host](std::size_t view, std::vector<float>& buffer) {
        const gpu::View cells = measured->read(*source_, view, buffer);
        return host ? host->take(cells) : cells;
    };
    return ViewReader{read, measured->readsInParallel(*source_)};
}

void RequestedReconstruction::runUpTo(std::size_t endView, int iterations, FallbackProjector& projector,
                                      const JobControl& control) {
    projector.run([&](gpu::Projector& chosen) {
        reconstruction_->runUpTo(endView, iterations, chosen, inputFor(chosen), control);
    });
    phantom_.starvedCells = reconstruction_->starvedCells();
}

void RequestedReconstruction::run(FallbackProjector& projector, const JobControl& control) {
    projector.run([&](gpu::Projector& chosen) { reconstruction_->run(chosen, inputFor(chosen), control); });
    phantom_.starvedCells = reconstruction_->starvedCells();
    const Findings found = findings();
    refuseShortfalls(found);
    const ScanPlan& plan = reconstruction_->plan();
    const bool iterates = plan.method() != Method::Fbp;
    report_.update({{"iterations", iterates ? Report(plan.iterations()) : Report()},
                    {"residual", iterates ? Report(reconstruction_->residual()) : Report()},
                    {"tv_weight", plan.method() == Method::Tv ? Report(reconstruction_->tvWeight()) : Report()}});
    const std::vector<std::string> notes = found.lines();
    std::ranges::for_each(notes, note_);
    report_.update(
        {{"incomplete", !found.shortfalls.empty()}, {"starved_cells", found.starvedCells}, {"notes", notes}});
}

}  // namespace phantomscope::app
