#include "app/commands/compared_stack.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/commands/stack_input.h"

namespace phantomscope::app {
namespace {

class CorrectedViews final : public ViewSource {
public:
    CorrectedViews(std::shared_ptr<ViewSource> stack, const ReferenceFields& fields, const gpu::Exposure& exposure)
        : ViewSource(stack->shape()),
          stack_(std::move(stack)),
          correction_(fields, exposure, *stack_, evenSampleOf(shape().views)) {}

    std::vector<float> read(int view) override {
        const std::vector<float> stored = stack_->read(view);
        std::vector<float> cells = stored;
        correction_.apply(view, cells, 0, 0);
        // The correction would give these a value, and so hide them.
        for (std::size_t cell = 0; cell < cells.size(); ++cell)
            cells[cell] = std::isfinite(stored[cell]) ? cells[cell] : stored[cell];
        return cells;
    }

private:
    std::shared_ptr<ViewSource> stack_;
    FlatFieldCorrection correction_;
};

/// The steps between neighbouring cells of the middle view, as a share of the cells' own size.
double roughnessOf(ViewSource& source) {
    const std::vector<float> cells = source.read(source.shape().views / 2);
    const std::size_t columns = source.shape().columns;
    double steps = 0;
    double sizes = 1e-300;
    for (std::size_t cell = 1; cell < cells.size(); ++cell) {
        const double step = std::abs(cells[cell] - cells[cell - 1]) +
                            std::abs(cells[cell] - cells[cell < columns ? cell : cell - columns]);
        if (!std::isfinite(step)) continue;
        steps += step;
        sizes += std::abs(cells[cell]);
    }
    return steps / sizes;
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
