// The handles on the selection: where they lie in a pane, and how they look. They all show at once, with no modes.
#pragma once

#include <QPainter>
#include <vector>

#include "ui/document/editor.h"
#include "ui/widgets/viewpoint.h"

namespace phantomscope::ui {

/// Whether a cylinder or a cone has a diameter, or an ellipsoid is a ball.
bool isRound(const app::Shape& shape);
/// Such as "width", or "diameter".
QString nameOfSize(const app::Shape& shape, int axis);

struct Handle {
    enum class Kind : std::uint8_t {
        Free,     ///< A dot: moves in the pane's plane.
        Arrow,    ///< Moves along `axis`.
        Arc,      ///< Turns about `axis`.
        Stretch,  ///< A square: sets the half axis `index`, which grows along `axis`.
        Scale,    ///< A ring: resizes in proportion, growing along `axis`.
        Clip,     ///< A diamond: slides the clip plane `index` along `axis`.
        Tilt,     ///< A dot of the same colour: turns that plane about `axis`.
    };

    Kind kind = Kind::Free;
    NamedAxis axis;
    int index = 0;
    QPolygonF path;  ///< Its pixels. One point, unless it is an arrow or an arc.

    bool isSameAs(const Handle& other) const {
        return kind == other.kind && axis.direction == other.axis.direction && index == other.index;
    }
};

/// The middle of the selection, about which it turns and grows, and how far it reaches along a unit vector.
gpu::Vec3 pivotOf(const Editor& editor);
double reachOfSelection(const Editor& editor, const gpu::Vec3& direction);

/// Those that point at the viewer, and so could not be dragged, are left out. A locked selection has none.
std::vector<Handle> handlesOf(const Editor& editor, const Viewpoint& viewpoint);
std::optional<Handle> handleAt(const std::vector<Handle>& handles, const QPointF& pixel);

void drawHandle(QPainter& painter, const Handle& handle, bool lit);
QString toolTipOf(const Handle& handle);

}  // namespace phantomscope::ui
