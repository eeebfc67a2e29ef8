#include "ui/views/handles.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "app/shapes/pick.h"
#include "ui/views/marks.h"
#include "ui/widgets/theme.h"

namespace phantomscope::ui {
namespace {

using Kind = Handle::Kind;

constexpr double reachPixels = 7;
/// The handles of a small shape stand off this far, so that they stay apart.
constexpr double leastOffsetPixels = 15;

double distanceTo(const Handle& handle, const QPointF& pixel) {
    QPolygonF points = handle.path;
    if (handle.kind == Kind::Arrow) points << (points[0] + points[1]) / 2;
    double least = lengthOf(points.front() - pixel);
    for (const QPointF& point : points) least = std::min(least, lengthOf(point - pixel));
    return least;
}

class HandleLayout {
public:
    HandleLayout(const Editor& editor, const Viewpoint& viewpoint, const gpu::Vec3& pivotMm, const QPointF& middle)
        : editor_(editor),
          viewpoint_(viewpoint),
          pivotMm_(pivotMm),
          middle_(middle),
          sight_(viewpoint.rayAt(middle).direction) {}

    std::vector<Handle> all() {
        const gpu::Mat3 screen = viewpoint_.screenAxes();
        const double extent = std::max(reachOfSelection(editor_, screen[0]), reachOfSelection(editor_, screen[1])) /
                              viewpoint_.mmPerPixelAt(pivotMm_);
        // Around a small selection and inside a large one, clear of the handles on its edge.
        addArrowsAndArcs(extent < 56 ? std::max(extent, leastOffsetPixels) + 24 : 40);
        const gpu::Vec3 diagonal = -glm::normalize(screen[0] + screen[1]);
        handles_.push_back({Kind::Scale,
                            {diagonal, {}, selectionColour},
                            0,
                            {middle_ + unitAlong(diagonal) * (std::max(extent, leastOffsetPixels) + 9)}});
        if (editor_.selection().shapes().size() == 1)
            addEdges(editor_.shapesInView()[editor_.selection().shapes().front()]);
        handles_.push_back({Kind::Free, {{}, {}, selectionColour}, 0, {middle_}});
        return handles_;
    }

private:
    double sideOn(const gpu::Vec3& direction) const { return glm::length(glm::cross(direction, sight_)); }

    QPointF unitAlong(const gpu::Vec3& direction) const {
        const QPointF pixels = viewpoint_.pixelsAlong(direction, pivotMm_);
        return pixels.isNull() ? pixels : pixels / lengthOf(pixels);
    }

    void addArrowsAndArcs(double radius) {
        const std::array<NamedAxis, 3> axes = viewpoint_.handleAxes();
        for (int index = 0; index < 3; ++index) {
            const NamedAxis& axis = axes[index];
            if (sideOn(axis.direction) > 0.3) {
                const QPointF unit = unitAlong(axis.direction);
                handles_.push_back(
                    {Kind::Arrow, axis, index, {middle_ + (radius - 15) * unit, middle_ + radius * unit}});
            }
            if (std::abs(glm::dot(axis.direction, sight_)) < 0.25) continue;
            QPolygonF arc;
            for (int degrees = 22; degrees <= 68; degrees += 2) {
                const double angle = glm::radians(static_cast<double>(degrees));
                const gpu::Vec3 spoke = std::cos(angle) * axes[(index + 1) % 3].direction +
                                        std::sin(angle) * axes[(index + 2) % 3].direction;
                arc << middle_ + (radius - 4) * std::max(sideOn(spoke), 0.6) * unitAlong(spoke);
            }
            handles_.push_back({Kind::Arc, axis, index, arc});
        }
    }

    void addEdges(const app::Shape& shape) {
        const gpu::Mat3 own = app::rotationOf(shape.rotationDeg);
        for (int end = 0; end < 6; ++end) {
            const int axis = end / 2;
            const gpu::Vec3 direction = own[axis] * (end % 2 == 0 ? 1.0 : -1.0);
            const auto tip = viewpoint_.pixelOf(pivotMm_ + shape.halfAxesMm[axis] * direction);
            if (!tip || sideOn(direction) < 0.35) continue;
            const bool crowded = lengthOf(*tip - middle_) < leastOffsetPixels;
            const QPointF knob = crowded ? middle_ + leastOffsetPixels * unitAlong(direction) : *tip;
            // One that would cover an arrow gives way. The axis has another end.
            const auto covers = [&](const Handle& other) {
                return other.kind == Kind::Arrow && distanceTo(other, knob) < 8;
            };
            if (std::ranges::any_of(handles_, covers)) continue;
            handles_.push_back({Kind::Stretch, {direction, nameOfSize(shape, axis), selectionColour}, axis, {knob}});
        }
        for (int plane = 0; plane < std::ssize(shape.clipPlanes); ++plane) {
            const gpu::Vec3 normal = own * app::normalOf(shape.clipPlanes[plane]);
            if (sideOn(normal) < 0.35) continue;
            // Just past the shape's side, where the other handles are not.
            const gpu::Vec3 side = glm::normalize(glm::cross(normal, sight_));
            const double asideMm = app::reachOf(shape, side) + 14 * viewpoint_.mmPerPixelAt(pivotMm_);
            if (const auto knob = viewpoint_.pixelOf(pivotMm_ + shape.clipPlanes[plane][3] * normal + asideMm * side)) {
                handles_.push_back({Kind::Clip, {normal, {}, clipColour}, plane, {*knob}});
            }
            if (const auto knob = viewpoint_.pixelOf(pivotMm_ + shape.clipPlanes[plane][3] * normal - asideMm * side))
                handles_.push_back({Kind::Tilt, {glm::cross(normal, side), {}, clipColour}, plane, {*knob}});
        }
    }

    const Editor& editor_;
    const Viewpoint& viewpoint_;
    gpu::Vec3 pivotMm_;
    QPointF middle_;
    gpu::Vec3 sight_;
    std::vector<Handle> handles_;
};

}  // namespace

bool isRound(const app::Shape& shape) {
    const auto [a, b, c] = shape.halfAxesMm;
    return shape.type != app::ShapeType::Box && a == b && (shape.type != app::ShapeType::Ellipsoid || a == c);
}

QString nameOfSize(const app::Shape& shape, int axis) {
    if (axis < 2 && isRound(shape) && shape.type != app::ShapeType::Ellipsoid) return QObject::tr("diameter");
    return std::array{QObject::tr("width"), QObject::tr("depth"), QObject::tr("height")}.at(axis);
}

gpu::Vec3 pivotOf(const Editor& editor) {
    gpu::Vec3 sum(0);
    for (const std::size_t shape : editor.selection().shapes())
        sum += app::vectorOf(editor.shapesInView()[shape].centerMm);
    return sum / static_cast<double>(editor.selection().shapes().size());
}

double reachOfSelection(const Editor& editor, const gpu::Vec3& direction) {
    const gpu::Vec3 pivotMm = pivotOf(editor);
    double reachMm = 0;
    for (const std::size_t index : editor.selection().shapes()) {
        const app::Shape& shape = editor.shapesInView()[index];
        const double offMm = std::abs(glm::dot(app::vectorOf(shape.centerMm) - pivotMm, direction));
        reachMm = std::max(reachMm, offMm + app::reachOf(shape, direction));
    }
    return reachMm;
}

std::vector<Handle> handlesOf(const Editor& editor, const Viewpoint& viewpoint) {
    const auto isLocked = [&](std::size_t shape) { return app::isLocked(editor.shapes()[shape]); };
    if (!editor.selection().first() || std::ranges::any_of(editor.selection().shapes(), isLocked)) return {};
    const gpu::Vec3 pivotMm = pivotOf(editor);
    const auto middle = viewpoint.pixelOf(pivotMm);
    if (!middle || !(lengthOf(*middle) < 1e7)) return {};
    return HandleLayout(editor, viewpoint, pivotMm, *middle).all();
}

std::optional<Handle> handleAt(const std::vector<Handle>& handles, const QPointF& pixel) {
    std::optional<Handle> nearest;
    double least = reachPixels;
    for (const Handle& handle : handles) {
        if (const double distance = distanceTo(handle, pixel); distance <= least) {
            least = distance;
            nearest = handle;
        }
    }
    return nearest;
}

void drawHandle(QPainter& painter, const Handle& handle, bool lit) {
    const QPointF tip = handle.path.back();
    if (!(lengthOf(tip) < 1e6)) return;
    const QColor colour = lit ? handle.axis.colour.lighter(135) : handle.axis.colour;
    const double size = lit ? 4.6 : 3.6;
    const QPen edge(QColor(0, 0, 0, 170), 1);
    if (handle.path.size() > 1) {
        painter.setPen(QPen(QColor(0, 0, 0, 110), size + 0.6, Qt::SolidLine, Qt::RoundCap));
        painter.drawPolyline(handle.path);
        painter.setPen(QPen(colour, size - 1.2, Qt::SolidLine, Qt::RoundCap));
        painter.drawPolyline(handle.path);
    }
    painter.setPen(edge);
    painter.setBrush(colour);
    if (handle.kind == Kind::Arrow) {
        const QPointF unit = (tip - handle.path.front()) / lengthOf(tip - handle.path.front());
        const QPointF side = QPointF(-unit.y(), unit.x()) * (size + 1);
        painter.drawPolygon(QPolygonF({tip + 4 * unit, tip - 7 * unit + side, tip - 7 * unit - side}));
        drawLabel(painter, tip + 11 * unit, handle.axis.name, colour);
    } else if (handle.kind == Kind::Stretch) {
        painter.drawRect(QRectF(tip - QPointF(size, size), tip + QPointF(size, size)));
    } else if (handle.kind == Kind::Clip) {
        const double far = 1.6 * size;
        painter.drawPolygon(QPolygonF({{far, 0}, {0, far}, {-far, 0}, {0, -far}}).translated(tip));
    } else if (handle.kind != Kind::Arc) {
        painter.drawEllipse(tip, size + 1, size + 1);
        painter.setBrush(Qt::white);
        if (handle.kind == Kind::Scale) painter.drawEllipse(tip, size - 1.4, size - 1.4);
    }
}

QString toolTipOf(const Handle& handle) {
    switch (handle.kind) {
        case Kind::Free:
            return QObject::tr("Move");
        case Kind::Arrow:
            return QObject::tr("Move along %1").arg(handle.axis.name);
        case Kind::Arc:
            return QObject::tr("Turn about %1").arg(handle.axis.name);
        case Kind::Stretch:
            return QObject::tr("Change the %1").arg(handle.axis.name);
        case Kind::Scale:
            return QObject::tr("Resize in proportion");
        case Kind::Clip:
            return QObject::tr("Slide clip plane %1").arg(handle.index + 1);
        case Kind::Tilt:
            return QObject::tr("Turn clip plane %1").arg(handle.index + 1);
    }
    return {};
}

}  // namespace phantomscope::ui
