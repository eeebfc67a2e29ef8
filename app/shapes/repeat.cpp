#include "app/shapes/repeat.h"

#include "app/base/text_parsing.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"
#include "app/scene/transforms.h"
#include "app/shapes/names.h"

namespace phantomscope::app {
namespace {

gpu::Vec3 anyNormalTo(const gpu::Vec3& direction, const gpu::Vec3& preferred) {
    for (const gpu::Vec3& tried : {preferred, gpu::Vec3(1, 0, 0), gpu::Vec3(0, 1, 0)}) {
        const gpu::Vec3 normal = tried - glm::dot(tried, direction) * direction;
        if (glm::length(normal) > 1e-9) return glm::normalize(normal);
    }
    return {0, 0, 1};
}

void resizeCopy(std::span<Shape> copy, double factor) {
    const gpu::Vec3 middleMm = middleOf(copy);
    for (Shape& shape : copy) {
        const double heightMm = shape.halfAxesMm[2];
        scale(shape, factor, middleMm);
        if (traitsOf(shape.type).hasSpecialAxis) stretch(shape, 2, heightMm);
    }
}

/// `copy` stands where the unit does.
void placeCopy(std::span<Shape> copy, const Repeat& repeat, int index) {
    const glm::ivec3 counts(repeat.group.counts[0], repeat.group.counts[1], repeat.group.counts[2]);
    const gpu::Vec3 middleMm = middleOf(repeat.unit);
    if (repeat.group.repeat != RepeatKind::Ring) {
        const gpu::Vec3 steps(index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y);
        const gpu::Vec3 byMm =
            repeat.group.repeat == RepeatKind::Row
                ? repeat.stepsMm * steps
                : repeat.centerMm - middleMm + repeat.stepsMm * (steps - gpu::Vec3(counts - 1) / 2.0);
        for (Shape& shape : copy) move(shape, byMm);
        return;
    }
    const gpu::Mat3 rotation = index == 0 ? gpu::Mat3(1) : turnAbout(repeat.axis, 360.0 * index / counts.x);
    const gpu::Vec3 toMm =
        repeat.centerMm + rotation * anyNormalTo(repeat.axis, middleMm - repeat.centerMm) * repeat.radiusMm;
    for (Shape& shape : copy) {
        if (repeat.group.turnsCopies) turn(shape, rotation, middleMm);
        const gpu::Vec3 centerMm = tidy(vectorOf(shape.centerMm) + toMm - middleMm, repeat.radiusMm);
        shape.centerMm = {centerMm.x, centerMm.y, centerMm.z};
    }
}

void readRing(Repeat& repeat, const std::vector<gpu::Vec3>& middles) {
    const gpu::Vec3 first = middles.front() - repeat.centerMm;
    const gpu::Vec3 normal = glm::cross(first, middles[1 % middles.size()] - repeat.centerMm);
    repeat.radiusMm = tidy(glm::length(first), 100 * glm::length(first));
    const bool isPlane = glm::length(normal) > 1e-9 * glm::dot(first, first);
    if (repeat.radiusMm > 0)
        repeat.axis = tidy(isPlane ? glm::normalize(normal) : anyNormalTo(glm::normalize(first), repeat.axis), 100);
}

void readSteps(Repeat& repeat, const std::vector<gpu::Vec3>& middles) {
    std::size_t stride = 1;
    for (int axis = 0; axis < 3; stride *= repeat.group.counts.at(axis++)) {
        const double sizeMm = 3 * std::ranges::max(repeat.unit.front().halfAxesMm);
        repeat.stepsMm[axis] = repeat.group.counts.at(axis) > 1 ? tidy(middles[stride] - middles.front(), 100 * sizeMm)
                                                                : repeat.stepsMm[axis] * sizeMm;
    }
}

}  // namespace

gpu::Vec3 middleOf(std::span<const Shape> shapes) {
    gpu::Vec3 sum(0);
    for (const Shape& shape : shapes) sum += vectorOf(shape.centerMm);
    return sum / static_cast<double>(shapes.size());
}

std::optional<Repeat> repeatOf(const Shapes& shapes, const GroupRun& run) {
    Repeat repeat{shapes[run.first].groups[run.depth]};
    const auto [x, y, z] = repeat.group.counts;
    const std::span all = std::span(shapes).subspan(run.first, run.end - run.first);
    const std::size_t copies = static_cast<std::size_t>(x) * y * z;
    if (repeat.group.repeat == RepeatKind::None || all.size() % copies != 0) return std::nullopt;
    const std::size_t size = all.size() / copies;
    repeat.unit.assign(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(size));
    for (Shape& shape : repeat.unit)
        shape.groups.erase(shape.groups.begin(), shape.groups.begin() + static_cast<std::ptrdiff_t>(run.depth) + 1);

    std::vector<gpu::Vec3> middles;
    for (std::size_t first = 0; first < all.size(); first += size) {
        middles.push_back(middleOf(all.subspan(first, size)));
        repeat.fillings.push_back({all[first].material, all[first].density});
    }
    repeat.centerMm = tidy(middleOf(all), 100 * glm::length(middles.front()));
    repeat.group.repeat == RepeatKind::Ring ? readRing(repeat, middles) : readSteps(repeat, middles);
    const Shape& last = all[all.size() - size];
    repeat.lastSize = tidy(last.halfAxesMm[0] / all.front().halfAxesMm[0], 100);
    if (std::ranges::count(repeat.fillings, last.material, &Filling::material) == std::ssize(repeat.fillings)) {
        repeat.fillings.clear();
        repeat.addedDensity[1] = tidy(last.density - all.front().density, last.density);
    }
    // Only one round of them.
    for (auto period = repeat.fillings.begin(); period != repeat.fillings.end(); ++period) {
        if (period == repeat.fillings.begin() || !std::equal(period, repeat.fillings.end(), repeat.fillings.begin()))
            continue;
        repeat.fillings.erase(period, repeat.fillings.end());
        break;
    }
    return repeat;
}

ShapeEdit repeating(const Shapes& shapes, const Indices& replaced, std::size_t depth, const Repeat& repeat) {
    std::size_t count = 1;
    for (const int side : repeat.group.counts) checkShapeCount((count *= side) * repeat.unit.size());
    Namer namer(shapes, replaced);
    GroupNamer groupNamer(shapes, replaced);
    Group group = repeat.group;
    group.name = groupNamer.unique(group.name);
    Shapes copies;
    copies.reserve(count * repeat.unit.size());
    for (std::size_t index = 0; index < count; ++index) {
        copies.insert(copies.end(), repeat.unit.begin(), repeat.unit.end());
        const std::span copy = std::span(copies).last(repeat.unit.size());
        const double share = static_cast<double>(index) / static_cast<double>(std::max<std::size_t>(count - 1, 1));
        if (const double size = std::lerp(repeat.firstSize, repeat.lastSize, share); size != 1) resizeCopy(copy, size);
        placeCopy(copy, repeat, static_cast<int>(index));
        groupNamer.renew(copy, 0);
        for (Shape& shape : copy) {
            if (!repeat.fillings.empty()) {
                const Filling& filling = repeat.fillings[index % repeat.fillings.size()];
                std::tie(shape.material, shape.density) = std::tie(filling.material, filling.density);
            } else if (const double added = std::lerp(repeat.addedDensity[0], repeat.addedDensity[1], share);
                       added != 0) {
                shape.density = tidy(shape.density + added, std::abs(shape.density) + std::abs(added));
            }
            shape.name = !repeat.fillings.empty() && copy.size() == 1 ? namer.unique(shape.material)
                                                                      : namer.numbered(shape.name);
        }
    }
    enclose(copies, group);
    for (std::size_t level = depth; level-- > 0;) enclose(copies, shapes[replaced.front()].groups[level]);
    return ShapeEdit::inserting(replaced.empty() ? shapes.size() : replaced.back() + 1 - replaced.size(),
                                std::move(copies), replaced);
}

std::vector<Filling> fillingsIn(std::string_view list, const std::vector<Filling>& known, const Mixtures& mixtures) {
    std::vector<Filling> fillings;
    for (const std::string_view word : wordsOf(list, list.find(';') == std::string_view::npos ? "," : ";")) {
        if (trimmed(word).empty()) continue;
        const auto found = std::ranges::find(known, trimmed(word), &Filling::material);
        const Material material = findMaterial(trimmed(word), mixtures);
        fillings.push_back(found != known.end() ? *found : Filling{material.name, material.density.value_or(1)});
    }
    return fillings;
}

}  // namespace phantomscope::app
