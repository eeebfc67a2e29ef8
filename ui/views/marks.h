// What several panes draw over their pictures.
#pragma once

#include <QPainter>
#include <functional>

#include "app/shapes/outline.h"
#include "ui/document/editor.h"
#include "ui/widgets/viewpoint.h"

namespace phantomscope::ui {

/// Centred on the point, with a halo that shows it on any picture.
void drawLabel(QPainter& painter, const QPointF& at, const QString& text, const QColor& colour);

/// The world's axes as they lie around `atMm`, drawn from `corner`.
void drawTriad(QPainter& painter, const QPointF& corner, const Viewpoint& viewpoint, const gpu::Vec3& atMm);

/// A round length for a picture that is `width` wide, in one line of text whose top right is `corner`.
void drawScaleBar(QPainter& painter, const QPointF& corner, double width, double mmPerPixel,
                  const QString& remark = {});

/// A box in the middle of `frame` that says why there is nothing to see.
void drawNotice(QPainter& painter, const QRectF& frame, const QString& text);

/// Outlines the selected shapes, or marks their centres if there are very many.
/// `outlineOf` gives a shape's edge, `pixelOf` places its points, and `markOf` places a shape's mark, if it has one.
void drawSelection(QPainter& painter, const Editor& editor,
                   const std::function<std::vector<app::Polyline>(const app::Shape&)>& outlineOf,
                   const std::function<QPointF(const app::Pair&)>& pixelOf,
                   const std::function<std::optional<QPointF>(const app::Shape&)>& markOf);

}  // namespace phantomscope::ui
