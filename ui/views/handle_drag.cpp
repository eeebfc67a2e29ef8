#include "ui/views/handle_drag.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "app/scene/transforms.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

using Kind = Handle::Kind;

/// `from + by` on the grid. What has hardly been pulled keeps its exact value.
double snapped(double from, double by, double grid) {
    if (std::abs(by) < std::max(grid / 2, 1e-9)) return from;
    const double value = grid > 0 ? std::round((from + by) / grid) * grid : from + by;
    return app::tidy(value, std::abs(from) + std::abs(by));
}

}  // namespace

HandleDrag::HandleDrag(const Editor& editor, const Viewpoint& viewpoint, Handle handle, const QPointF& pressed)
    : viewpoint_(viewpoint),
      handle_(std::move(handle)),
      places_(editor.selection().shapes()),
      before_(app::shapesAt(editor.shapes(), places_)),
      pivotMm_(pivotOf(editor)),
      screen_(viewpoint.screenAxes()),
      gridMm_(viewpoint.gridMmAt(pivotMm_)),
      reachMm_(std::max(reachOfSelection(editor, screen_[0]), reachOfSelection(editor, screen_[1]))),
      normal_(screen_[2]) {
    for (const app::Shape& shape : before_) pivotAtRestMm_ += app::vectorOf(shape.centerMm);
    pivotAtRestMm_ /= static_cast<double>(before_.size());
    const gpu::Vec3& axis = handle_.axis.direction;
    if (handle_.kind == Kind::Arc || handle_.kind == Kind::Tilt) {
        normal_ = axis;
    } else if (handle_.kind != Kind::Free) {
        // Of the planes that hold the axis, the one that faces the viewer most.
        const gpu::Vec3 sight = viewpoint.rayAt(viewpoint.pixelOf(pivotMm_).value_or(pressed)).direction;
        normal_ = glm::normalize(sight - glm::dot(sight, axis) * axis);
    }
    grabbedMm_ = pointAt(pressed);
}

std::optional<gpu::Vec3> HandleDrag::pointAt(const QPointF& pixel) const {
    return viewpoint_.rayAt(pixel).meet(pivotMm_, normal_);
}

std::optional<HandleDrag::Step> HandleDrag::stepTo(const QPointF& pixel, Snap snap) const {
    const auto pointMm = pointAt(pixel);
    if (!grabbedMm_ || !pointMm) return std::nullopt;
    const gpu::Vec3 pulledMm = *pointMm - *grabbedMm_;
    const double gridMm = snap == Snap::Off ? 0 : snap == Snap::Fine ? gridMm_ : 10 * gridMm_;
    app::Shapes shapes = before_;
    QString readout;
    if (handle_.kind == Kind::Free || handle_.kind == Kind::Arrow) {
        readout = move(shapes, pulledMm, gridMm);
    } else if (handle_.kind == Kind::Arc || handle_.kind == Kind::Tilt) {
        const double gridDeg = snap == Snap::Off ? 0 : snap == Snap::Fine ? 5 : 45;
        readout = handle_.kind == Kind::Arc ? turn(shapes, *pointMm, gridDeg) : tilt(shapes.front(), *pointMm, gridDeg);
    } else {
        readout = resize(shapes, glm::dot(pulledMm, handle_.axis.direction), gridMm);
    }
    return Step{app::ShapeEdit::replacing(places_, std::move(shapes)), readout};
}

QString HandleDrag::move(app::Shapes& shapes, const gpu::Vec3& pulledMm, double gridMm) const {
    gpu::Vec3 byMm(0);
    for (const gpu::Vec3& direction :
         handle_.kind == Kind::Free ? std::vector{screen_[0], screen_[1]} : std::vector{handle_.axis.direction}) {
        // Along a world axis the place lands on the grid. Along any other, only the distance can.
        const bool square = std::max({std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)}) > 1 - 1e-12;
        const double fromMm = square ? glm::dot(pivotAtRestMm_, direction) : 0;
        byMm += (snapped(fromMm, glm::dot(pulledMm, direction), gridMm) - fromMm) * direction;
    }
    for (app::Shape& shape : shapes) app::move(shape, byMm);
    const auto shown = [&](int axis) {
        return formatNumber(std::round((pivotAtRestMm_ + byMm)[axis] / gridMm_ * 100) * gridMm_ / 100);
    };
    return QString("x %1  y %2  z %3 mm").arg(shown(0), shown(1), shown(2));
}

QString HandleDrag::turn(app::Shapes& shapes, const gpu::Vec3& pointMm, double gridDeg) const {
    const gpu::Vec3 from = *grabbedMm_ - pivotMm_;
    const gpu::Vec3 to = pointMm - pivotMm_;
    const double angleDeg =
        snapped(0, glm::degrees(std::atan2(glm::dot(glm::cross(from, to), normal_), glm::dot(from, to))), gridDeg);
    for (app::Shape& shape : shapes) app::turn(shape, app::turnAbout(normal_, angleDeg), pivotAtRestMm_);
    return QObject::tr("%1° about %2").arg(formatNumber(angleDeg, 4), handle_.axis.name);
}

QString HandleDrag::tilt(app::Shape& shape, const gpu::Vec3& pointMm, double gridDeg) const {
    // It turns about its point that is nearest to the shape's centre.
    app::ClipPlane& plane = shape.clipPlanes[handle_.index];
    const gpu::Mat3 own = app::rotationOf(shape.rotationDeg);
    const gpu::Vec3 footMm = plane[3] * app::normalOf(plane);
    const gpu::Vec3 from = *grabbedMm_ - pivotMm_ - own * footMm, to = pointMm - pivotMm_ - own * footMm;
    const double angleDeg =
        snapped(0, glm::degrees(std::atan2(glm::dot(glm::cross(from, to), normal_), glm::dot(from, to))), gridDeg);
    const gpu::Vec3 normal = app::tidy(app::turnAbout(normal_ * own, angleDeg) * app::normalOf(plane));
    if (angleDeg != 0) plane = {normal.x, normal.y, normal.z, app::tidy(glm::dot(normal, footMm), plane[3])};
    return QString("%1°").arg(formatNumber(angleDeg, 4));
}

QString HandleDrag::resize(app::Shapes& shapes, double pulledMm, double gridMm) const {
    const auto sized = [&](double fromMm) {
        return std::max(snapped(fromMm, pulledMm, gridMm), std::min(fromMm, gridMm > 0 ? gridMm : gridMm_ / 10));
    };
    app::Shape& first = shapes.front();
    if (handle_.kind == Kind::Clip) {
        double& offsetMm = first.clipPlanes[handle_.index][3];
        offsetMm = snapped(offsetMm, pulledMm, gridMm);
        return QObject::tr("offset %1 mm").arg(formatNumber(offsetMm, 5));
    }
    if (handle_.kind == Kind::Stretch) {
        const bool hasDiameter = handle_.index < 2 && isRound(first) && first.type != app::ShapeType::Ellipsoid;
        app::stretch(first, handle_.index, sized(first.halfAxesMm[handle_.index]));
        if (hasDiameter) app::stretch(first, 1 - handle_.index, first.halfAxesMm[handle_.index]);
        return QString("%1 %2 mm").arg(handle_.axis.name, formatNumber(2 * first.halfAxesMm[handle_.index], 5));
    }
    // One shape's longest half axis is what lands on the grid.
    const double rulerMm = shapes.size() == 1 ? std::ranges::max(first.halfAxesMm) : reachMm_;
    pulledMm *= rulerMm / reachMm_;
    const double factor = sized(rulerMm) / rulerMm;
    for (app::Shape& shape : shapes) app::scale(shape, factor, pivotAtRestMm_);
    if (shapes.size() > 1) return QString("× %1").arg(formatNumber(factor, 3));
    const auto shown = [&](int axis) { return formatNumber(2 * first.halfAxesMm[axis], 4); };
    return QString("%1 × %2 × %3 mm").arg(shown(0), shown(1), shown(2));
}

QString HandleDrag::undoText() const {
    if (handle_.kind == Kind::Free || handle_.kind == Kind::Arrow) return QObject::tr("Move");
    if (handle_.kind == Kind::Clip) return QObject::tr("Slide Clip Plane");
    if (handle_.kind == Kind::Tilt) return QObject::tr("Turn Clip Plane");
    return handle_.kind == Kind::Arc ? QObject::tr("Turn") : QObject::tr("Resize");
}

}  // namespace phantomscope::ui
