#include "app/commands/compared_stack.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/commands/stack_input.h"

namespace phantomscope::app {
namespace {

class CorrectedViews final : public WorkspaceViews {
public:
    CorrectedViews(std::shared_ptr<ViewSource> stack, const ReferenceFields& fields, const gpu::Exposure& exposure)
        : WorkspaceViews(stack->shape()),
          stack_(std::move(stack)),
          correction_(fields, exposure, *stack_, evenSampleOf(shape().views)) {}

    gpu::View lend(int view, std::vector<float>& buffer) override {
        const gpu::View stored = stack_->lend(view, buffer);
        const gpu::View cells = correction_.apply(view, stored).lineIntegrals;
        // The correction gives a cell that is not finite a value, which would hide it.
        return workspace().make(cells.size(), gpu::Mask{cells.data(), stored.data(), gpu::leftOut});
    }

private:
    std::shared_ptr<ViewSource> stack_;
    FlatFieldCorrection correction_;
};

/// The steps between neighbouring cells of the middle view, as a share of the cells' own size.
double roughnessOf(ViewSource& source) {
    std::vector<float> buffer;
    const gpu::View cells = source.lend(source.shape().views / 2, buffer);
    const auto [steps, sizes] = source.workspace().run(cells.size(), gpu::SumSteps{cells.data()}).sums;
    return steps / (sizes + 1e-300);
}

}  // namespace

std::shared_ptr<ViewSource> openLineIntegrals(Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                              const GivenValues& values, const Request& request) {
    std::shared_ptr<ViewSource> source = openStackFor(scene, views, stack, request);
    // Unless the user says what it holds, one of our own files of intensities is a mistake to name, and no error.
    if (source->shape().content && !values.input && !values.flat && !values.dark) return source;
    for (const auto& field : {values.flat, values.dark}) {
        const GivenStack* frames = field ? std::get_if<GivenStack>(&*field) : nullptr;
        if (frames != nullptr && !frames->array)
            std::ranges::copy(filesOfStack(frames->path), std::back_inserter(request.filesRead));
    }
    const std::optional<ReferenceFields> fields = openReferenceFields(values, scene, source->shape(), stack.layout);
    if (!fields) return source;
    if (!fields->note.empty()) request.note(fields->note);
    return std::make_shared<CorrectedViews>(std::move(source), *fields, exposureOf(scene));
}

GivenStack inOrder(GivenStack stack, ArrayOrder order) {
    if (std::exchange(stack.layout.order, order) != order) stack.opened = nullptr;
    return stack;
}

std::vector<ArrayOrder> otherOrders(const Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                    ViewSource* than) {
    const Detector& detector = scene.scanner.detector;
    if (!stack.array && stack.path.empty()) return {};
    // The axis that counts the views.
    const auto viewAxisOf = [](ArrayOrder order) { return stacks::extentsIn(order, {1, 0, 0}); };
    std::vector<std::pair<double, ArrayOrder>> fitting;
    for (std::size_t index = 0; index < arrayOrderNames.size(); ++index) {
        const auto order = static_cast<ArrayOrder>(index);
        if (order == stack.layout.order || (than != nullptr && viewAxisOf(order) == viewAxisOf(stack.layout.order)))
            continue;
        try {
            Scene own{.scanner = scene.scanner};
            const std::shared_ptr<ViewSource> source = openStackFor(own, views, inOrder(stack, order), {});
            const StackShape& shape = source->shape();
            if (shape.columns == detector.columns && !shape.stated && !shape.content)
                fitting.emplace_back(roughnessOf(*source), order);
        } catch (const InputError&) {
            continue;  // It does not fit in this order.
        }
    }
    // A sinogram is as smooth from view to view as along the detector.
    if (than != nullptr && !fitting.empty() && detector.rows > 1)
        std::erase_if(fitting, [most = 1.5 * roughnessOf(*than)](const auto& each) { return each.first > most; });
    // A picture and its transpose are equally rough, and then the usual order of rows and columns comes first.
    std::ranges::stable_sort(
        fitting, {}, [](const auto& each) { return each.first * (hasColumnsBeforeRows(each.second) ? 1.1 : 1); });
    std::vector<ArrayOrder> orders;
    orders.reserve(fitting.size());
    for (const auto& [roughness, order] : fitting) orders.push_back(order);
    return orders;
}

}  // namespace phantomscope::app
