#include "app/shapes/arrange.h"

#include <numeric>
#include "app/scene/groups.h"
#include "app/scene/transforms.h"
#include "app/shapes/pick.h"

namespace phantomscope::app {
namespace {

struct PartAlongAxis {
    Indices shapes;
    double lowestMm = HUGE_VAL, highestMm = -HUGE_VAL;

    double at(Edge edge) const {
        return std::midpoint(edge == Edge::Highest ? highestMm : lowestMm, edge == Edge::Lowest ? lowestMm : highestMm);
    }
};

std::vector<PartAlongAxis> partsAlong(const Shapes& shapes, const Indices& chosen, int axis) {
    std::vector<PartAlongAxis> parts;
    for (Indices& indices : partsOf(shapes, chosen)) {
        PartAlongAxis& part = parts.emplace_back(PartAlongAxis{std::move(indices)});
        for (const std::size_t index : part.shapes) {
            const double reachMm = reachOf(shapes[index], gpu::Mat3(1)[axis]);
            part.lowestMm = std::min(part.lowestMm, shapes[index].centerMm[axis] - reachMm);
            part.highestMm = std::max(part.highestMm, shapes[index].centerMm[axis] + reachMm);
        }
    }
    return parts;
}

void movePart(ShapeEdit& edit, const PartAlongAxis& part, int axis, double byMm) {
    for (const std::size_t index : part.shapes)
        move(edit.shapes[std::ranges::lower_bound(edit.inserted, index) - edit.inserted.begin()],
             gpu::Mat3(1)[axis] * byMm);
}

}  // namespace

ShapeEdit aligning(const Shapes& shapes, const Indices& chosen, int axis, Edge edge) {
    const std::vector<PartAlongAxis> parts = partsAlong(shapes, chosen, axis);
    PartAlongAxis all;
    for (const PartAlongAxis& part : parts)
        all = {{}, std::min(all.lowestMm, part.lowestMm), std::max(all.highestMm, part.highestMm)};
    ShapeEdit edit = ShapeEdit::replacing(chosen, shapesAt(shapes, chosen));
    for (const PartAlongAxis& part : parts) movePart(edit, part, axis, all.at(edge) - part.at(edge));
    return edit;
}

ShapeEdit distributing(const Shapes& shapes, const Indices& chosen, int axis) {
    std::vector<PartAlongAxis> parts = partsAlong(shapes, chosen, axis);
    std::ranges::stable_sort(parts, {}, [](const PartAlongAxis& part) { return part.at(Edge::Middle); });
    ShapeEdit edit = ShapeEdit::replacing(chosen, shapesAt(shapes, chosen));
    for (std::size_t place = 1; place + 1 < parts.size(); ++place) {
        const double toMm = std::lerp(parts.front().at(Edge::Middle), parts.back().at(Edge::Middle),
                                      static_cast<double>(place) / static_cast<double>(parts.size() - 1));
        movePart(edit, parts[place], axis, toMm - parts[place].at(Edge::Middle));
    }
    return edit;
}

}  // namespace phantomscope::app
