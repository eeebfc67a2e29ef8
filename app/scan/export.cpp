#include "app/scan/export.h"

#include <fmt/ranges.h>

#include "app/base/errors.h"
#include "app/scan/finite_check.h"
#include "app/scan/volume_slices.h"

namespace phantomscope::app {
namespace {

namespace fs = std::filesystem;

/// One of `passes` equal parts of a job, numbered from 0.
JobControl passOf(const JobControl& whole, std::size_t pass, std::size_t passes) {
    return {[&whole, pass, passes](std::size_t done, std::size_t total) {
                if (whole.progress) whole.progress((pass * total + done) / passes, total);
            },
            whole.stop};
}

/// Sends views to the plan's files in order.
class FileSequence {
public:
    FileSequence(const ExportPlan& plan, StackLayout layout) : plan_(plan), layout_(std::move(layout)) { open(); }

    void write(const gpu::HostCells& view) {
        if (!writer_) open();
        writer_->write(view);
        if (++written_ % layout_.views != 0) return;
        writer_.reset();
        file_->finish();
        // A series that replaces files waits until it is whole, so that a stop leaves the old one as it was.
        if (plan_.replaceable.empty() || written_ == plan_.files.size() * layout_.views) commit();
    }

    /// Removes the new files that have appeared.
    void withdraw() const {
        std::error_code error;
        for (const auto& [name, identity] : committed_) {
            if (identityOf(name) == identity) fs::remove(name, error);
        }
    }

private:
    void open() {
        const fs::path& name = plan_.files[written_ / layout_.views];
        file_ = waiting_ ? &waiting_->addCompanion(name) : &waiting_.emplace(name);
        StackLayout layout = layout_;
        layout.describe = [this, first = written_](std::size_t image) { return layout_.describe(first + image); };
        layout.firstImage = written_;
        if (!plan_.rtkViews.empty()) layout.rtkViews = std::span(plan_.rtkViews).subspan(written_, layout.views);
        writer_ = plan_.format->open(*file_, layout);
    }

    void commit() {
        waiting_->commit(plan_.replaceable);
        for (const fs::path& name : plan_.withCompanions(waiting_->name()))
            committed_.emplace_back(name, identityOf(name));
        waiting_.reset();
    }

    const ExportPlan& plan_;
    StackLayout layout_;
    std::optional<AtomicFile> waiting_;  ///< The first file that has no name yet. Later ones are its companions.
    AtomicFile* file_ = nullptr;         ///< The one being written.
    std::unique_ptr<StackWriter> writer_;
    std::size_t written_ = 0;
    std::vector<std::pair<fs::path, std::optional<FileIdentity>>> committed_;
};

std::string noteOn(const ImageStream& stream, const ExportPlan& plan) {
    std::vector<std::string> notes;
    if (!plan.otherParts.empty()) {
        notes.push_back(
            fmt::format("these views join a series that was there already, with {}", firstAndCount(plan.otherParts)));
    }
    if (plan.format->followsRtk && stream.content() == ImageStream::Content::Transmissions) {
        notes.emplace_back("the stack holds transmissions, as asked; to reconstruct with RTK, export line integrals");
    }
    return fmt::to_string(fmt::join(notes, "; "));
}

}  // namespace

ExportResult runExport(const ImageStream& stream, const ExportPlan& plan, gpu::Projector& projector,
                       const JobControl& control) {
    StackLayout layout{.image = stream.imageSize(),
                       .views = stream.count() / plan.files.size(),
                       .precision = projector.precision(),
                       .describe = [&stream](std::size_t image) { return stream.metadataOf(image); }};
    if (const gpu::Volume* volume = stream.volume()) {
        layout.isVolume = true;
        layout.slices = volume->slices;
        layout.stepMm = volume->spacingMm().z;
        layout.centerMm = rotationInto(*volume) * volume->centerMm;
    }
    // Pictures share one grey window, and a CT series one scale, and only a first pass over every view can find it.
    const std::size_t passes = plan.format->isPicture || plan.format->isCtSeries ? 2 : 1;
    if (passes == 2) {
        const gpu::Statistics range =
            statisticsOf(stream, {.ceiling = stream.deadValue()}, projector, passOf(control, 0, passes));
        layout.window = automaticWindow(range.min, std::max(range.max, range.min));
    }

    if (plan.format->isCtSeries) layout.series = newSeriesOf(*stream.ctStudy());
    const NewFolder folder(plan.makesFolder ? plan.files.front() : fs::path());
    FileSequence files(plan, layout);
    const std::size_t cells = layout.image.cells();
    const gpu::Precision kept = plan.format->doubleBytes == sizeof(double) ? layout.precision : gpu::Precision::Single;
    FiniteCheck finite(stream, kept);
    const auto writeBatch = [&](gpu::Images& images, const gpu::HostCells& batch) {
        finite.check(batch);
        for (int view = 0; view < images.views(); ++view) {
            gpu::throwIfStopped(control.stop);
            files.write(std::visit([&](auto all) { return gpu::HostCells(all.subspan(view * cells, cells)); }, batch));
        }
    };
    try {
        forEachBatchOnHost(stream, projector, passOf(control, passes - 1, passes), writeBatch);
    } catch (const InputError&) {
        files.withdraw();  // A refusal leaves nothing, least of all among another job's files.
        throw;
    } catch (const gpu::GpuError&) {
        files.withdraw();  // The CPU may start again, and must find the names free.
        throw;
    }
    return {plan.format->isPicture ? std::optional(layout.window) : std::nullopt, noteOn(stream, plan)};
}

}  // namespace phantomscope::app
