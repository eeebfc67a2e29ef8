#include "app/commands/compare.h"

#include <fmt/ranges.h>

#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/commands/compared_stack.h"
#include "app/shapes/scan_notes.h"

namespace phantomscope::app {
namespace {

Report numbersOf(const Cause& cause, const std::vector<double>& numbers) {
    using enum CauseId;
    if (numbers.size() != 1) return numbers.empty() ? Report() : Report(numbers);
    const bool counts =
        cause.id == NotFinite || cause.id == Unwritten || cause.id == BadCells || cause.id == OtherShape;
    return counts ? Report(static_cast<std::uint64_t>(numbers[0])) : Report(numbers[0]);
}

Report textOrNull(const std::string& text) {
    return text.empty() ? Report() : Report(text);
}

}  // namespace

void accept(CompareOptions& options, std::span<const std::string> words) {
    for (const std::string& word : words) {
        const std::string name = lowerCase(word);
        if (std::ranges::find(acceptNames, name) == acceptNames.end())
            throw InputError("{} takes {}, not {:?}", Option::Accept, fmt::join(acceptNames, " and "), word);
        (name == acceptNames[0] ? options.acceptsVoxels : options.acceptsNoise) = true;
    }
}

Report reportOn(const std::vector<Cause>& causes, const Wording& wording) {
    Report listed = Report::array();
    for (const Cause& cause : causes) {
        listed.push_back({{"id", nameOf(cause.id)},
                          {"value", numbersOf(cause, cause.value)},
                          {"uncertainty", numbersOf(cause, cause.uncertainty)},
                          {"message", cause.message.text(wording)}});
    }
    return listed;
}

RequestedComparison::RequestedComparison(const Request& request, GivenStack stack, GivenValues values)
    : scene_(sceneOf(request)),
      views_(selectViews(scene_.scanner.trajectory, request.views)),
      stack_(std::move(stack)),
      values_(std::move(values)),
      order_(stack_.layout.order),
      note_(request.note) {
    try {
        source_ = openLineIntegrals(scene_, views_, stack_, values_, request);
    } catch (const InputError& error) {
        const bool isUsual = order_ == ArrayOrder::ViewRowColumn && error.diagnostic().names(Option::Order);
        const std::vector<ArrayOrder> orders =
            isUsual ? otherOrders(scene_, views_, stack_) : std::vector<ArrayOrder>();
        if (orders.empty()) throw;
        order_ = orders.front();
        source_ = openLineIntegrals(scene_, views_, inOrder(stack_, order_), values_, request);
    }
    if (!request.output.empty()) plan_ = planOutput(request, Projections(scene_, views_), gpu::Precision::Single);
}

std::shared_ptr<ViewSource> RequestedComparison::openInOrder(ArrayOrder order) const {
    if (order == order_) return source_;
    Scene scene = scene_.withoutShapes();
    return openLineIntegrals(scene, views_, inOrder(stack_, order), values_, {});
}

const Comparison& RequestedComparison::run(CompareOptions options, FallbackProjector& projector,
                                           const JobControl& control) {
    std::ranges::for_each(notesOn(scene_, views_), note_);
    const auto compareIn = [&](ArrayOrder order) {
        options.order = order;
        options.isOrderWrong = order != stack_.layout.order;
        const std::shared_ptr<ViewSource> source = openInOrder(order);
        return projector.run(
            [&](gpu::Projector& chosen) { return compare(scene_, views_, *source, options, chosen, control); });
    };
    const auto isLost = [this] {
        return result_.names(CauseId::Unexplained) && result_.left.rms > 0.2 * result_.spread;
    };
    result_ = compareIn(order_);
    std::vector<ArrayOrder> orders;
    if (isLost() || (order_ != stack_.layout.order && result_.names(CauseId::Transposed)))
        orders = otherOrders(scene_, views_, stack_, order_ == stack_.layout.order ? source_.get() : nullptr);
    for (const ArrayOrder order : orders) {
        // Rows and columns that are exchanged as well are a part of the order.
        if (order == order_ || (!isLost() && !result_.names(CauseId::Transposed))) continue;
        Comparison other = compareIn(order);
        const double mostLeft = other.names(CauseId::Transposed) ? 0.3 * result_.left.rms
                                : isLost()                       ? 0.2 * other.spread
                                                                 : 1.5 * result_.left.rms + other.bound;
        if (other.left.rms > mostLeft) continue;
        other.found = result_.found;
        for (std::size_t view = 0; view < views_.size(); ++view) other.views[view].found = result_.views[view].found;
        result_ = std::move(other);
    }
    report_ = {{"passed", result_.passed},
               {"max_error", result_.found.max},
               {"rms_error", result_.found.rms},
               {"max_error_left", result_.left.max},
               {"rms_error_left", result_.left.rms},
               {"error_removed", result_.shareRemoved()},
               {"peak", result_.peak},
               {"causes", Report::array()},
               {"tool", textOrNull(result_.convention.tool)},
               {"numpy", textOrNull(result_.convention.numpy)},
               {"tolerance", options.tolerance},
               {"excused_cells", result_.excusedCells},
               {"views", views_.size()},
               {"rows", scene_.scanner.detector.rows},
               {"columns", scene_.scanner.detector.columns}};
    report_.update(describe(projector.current()));
    return result_;
}

std::optional<GreyWindow> RequestedComparison::writeOutput(FallbackProjector& projector, const JobControl& control) {
    const auto window = projector.run([&](gpu::Projector& chosen) {
        return writeDifference(scene_, views_, *source_, result_, plan_, chosen, control).window;
    });
    for (const auto& file : plan_.files) report_["files"].push_back(file.string());
    if (const auto second = companionOf(plan_.files.front())) report_["files"].push_back(second->string());
    if (window) report_["grey_window"] = {window->black, window->white};
    return window;
}

ImagePair RequestedComparison::pairOf(std::size_t index, const Comparison& comparison, Showing showing,
                                      FallbackProjector& projector, const gpu::StopCheck& stop) {
    const bool isReordered = showing == Showing::Undone && comparison.mistakes.has(CauseId::AxisOrder);
    const std::shared_ptr<ViewSource> source = openInOrder(isReordered ? comparison.order : order_);
    return projector.run([&](gpu::Projector& chosen) {
        return app::pairOf(scene_, views_, *source, index, comparison, showing, chosen, stop);
    });
}

Report RequestedComparison::report(const Wording& wording) const {
    Report whole = report_;
    whole["causes"] = reportOn(result_.causes, wording);
    return whole;
}

}  // namespace phantomscope::app
