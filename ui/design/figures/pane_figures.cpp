#include "ui/design/figures/pane_figures.h"

#include <QOpenGLFramebufferObject>

#include "app/base/errors.h"
#include "app/io/images/metadata.h"
#include "ui/design/space/scanner_marks.h"
#include "ui/design/space/space_renderer.h"
#include "ui/views/marks.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

bool showsTransmission(const ViewState& state) {
    return state.look().quantity == app::Quantity::Transmission;
}

QImage renderSpace(const ViewState& state, const Camera& camera, const QSize& pixels) {
    if (state.live().frame().coarse) throw app::InputError("the exact picture is not there yet");
    state.texture().makeCurrent();
    QOpenGLFramebufferObject target(pixels);
    if (!target.bind()) throw app::MachineError("OpenGL cannot draw so large a picture; choose a smaller size");
    QOpenGLContext::currentContext()->functions()->glViewport(0, 0, pixels.width(), pixels.height());
    SpaceRenderer(state, false).draw(camera, pixels.width() / camera.size.width(), Qt::white);
    return target.toImage();
}

}  // namespace

std::string metadataOfView(const ViewState& state) {
    const Frame& frame = state.live().frame();
    return app::Metadata(state.document().scene(), showsTransmission(state) ? "transmission" : "line-integral")
        .ofView({0, frame.position}, frame.pose);
}

Panel panelOfCells(const DetectorFrame& state, const QString& title, const ColourScale& scale,
                   const std::function<std::vector<float>(const gpu::CellBox&)>& values) {
    const gpu::CellBox box = state.visibleCells();
    const gpu::Detector detector = state.detector();
    const QPointF halfCell(detector.cellWidthMm / 2, -detector.cellHeightMm / 2);
    const QPointF topLeft = state.millimetresOf({box.firstColumn, box.firstRow}) - halfCell;
    const QPointF bottomRight = state.millimetresOf({box.endColumn, box.endRow}) - halfCell;
    const QSizeF cell = state.rectOfCell({}).size();
    return {title,
            QObject::tr("u (mm)"),
            QObject::tr("v (mm)"),
            topLeft.x(),
            bottomRight.x(),
            bottomRight.y(),
            topLeft.y(),
            std::clamp(std::max(box.columns(), 1) * cell.width() / (std::max(box.rows(), 1) * cell.height()), 1 / 16.0,
                       16.0),
            [values, scale, box](const QSize& /*pixels*/) {
                const std::vector<float> cells = values(box);
                if (cells.empty()) throw app::InputError("the exact picture is not there yet");
                return scale.paint(cells, box.columns());
            },
            scale};
}

Figure figureOfDetector(const ViewState& state) {
    const auto values = [&state](const gpu::CellBox& box) {
        std::vector<float> shown;
        for (const double value : state.live().read(box))
            shown.push_back(static_cast<float>(std::min(state.shown(value), 1e30)));
        return shown;
    };
    Figure figure = figureOfPanels(QObject::tr("Detector"), "detector", [&state, values] {
        const QString angle = formatNumber(state.live().frame().position.angleDeg);
        return std::vector{
            panelOfCells(state, QObject::tr("Projection at %1°").arg(angle), state.colourScale(), values)};
    });
    figure.metadata = [&state] { return metadataOfView(state); };
    return figure;
}

Figure figureOfProfile(const ViewState& state, const ProfilePlot& plot) {
    Figure figure = figureOfPlot(QObject::tr("Profile"), "profile", plot, [&state] {
        return QStringList{state.look().profileAlongRow ? "u_mm" : "v_mm",
                           showsTransmission(state) ? "transmission" : "line_integral"};
    });
    figure.metadata = [&state] { return metadataOfView(state); };
    return figure;
}

Figure figureOfSpace(const ViewState& state, const SpaceView& view) {
    const double aspect = std::clamp(1.0 * view.width() / view.height(), 0.5, 2.5);
    const auto paint = [&state, &view](QPainter& painter, const QRectF& page, const FigureStyle& style) {
        const double barRoom = style.colourBar ? plotMargins(painter.fontMetrics()).right() : 0;
        const QRectF frame({}, QSizeF(std::max(page.width() - barRoom, 1.0), page.height()));
        // All that the pane shows is in the frame, whatever the frame's shape.
        const QSizeF pane = QSizeF(view.size()).scaled(frame.size(), Qt::KeepAspectRatio);
        Camera camera = view.cameraFor(pane);
        camera.halfSpanMm = camera.mmPerPixel() * std::min(frame.width(), frame.height()) / 2;
        camera.size = frame.size();
        painter.drawImage(frame, renderSpace(state, camera, painter.transform().mapRect(frame).size().toSize()));

        const Document& document = state.document();
        painter.save();
        painter.setClipRect(frame);
        drawScanner(painter, camera, document.scene().scanner, document.position(), paperPalette());
        drawTriad(painter, {frame.right() - 40, frame.bottom() - 70}, camera, camera.targetMm);
        if (style.scaleBar) {
            drawScaleBar(painter, frame, camera.mmPerPixelAt({}), Qt::black,
                         camera.nearness > 0 ? QObject::tr(" at the origin") : "");
        }
        if (const std::size_t solids = document.model()->solids.size(); solids > mostSolidsDrawn) {
            painter.setPen(Qt::black);
            painter.drawText(frame.adjusted(8, 4, -8, 0),
                             QObject::tr("The %L1 largest of %L2 shapes").arg(mostSolidsDrawn).arg(solids));
        }
        painter.restore();
        painter.setPen(QPen(Qt::black, 0.8));
        if (style.colourBar) drawColourBar(painter, frame.adjusted(0, 14, 0, -14), state.colourScale());
    };
    return {QObject::tr("3D view"), "3d", aspect + 0.25, paint, [&state] { return metadataOfView(state); }};
}

Figure figureOfSlices(const SliceState& state, const std::vector<int>& normals) {
    const auto panels = [&state, normals] {
        // The pane's own ranges are missing for a slice that it hides.
        ColourScale scale = state.colourScale();
        std::vector<float> all;
        for (int normal = 0; normal < 3 && state.hasAutomaticWindow(); ++normal) {
            const std::vector<float> values = app::sliceOf(*state.document().model(), state.gridOf(normal, {400, 400}));
            all.insert(all.end(), {std::ranges::min(values), std::ranges::max(values)});
        }
        if (!all.empty()) scale.window = app::automaticWindow(std::ranges::min(all), std::ranges::max(all));

        std::vector<Panel> made;
        for (const int normal : normals) {
            const app::SliceGrid whole = state.gridOf(normal, {1, 1});
            const auto title = [](int axis) { return QObject::tr("%1 (mm)").arg(worldAxes()[axis].name); };
            const auto picture = [&state, normal, scale](const QSize& pixels) {
                app::SliceGrid grid = state.gridOf(normal, {pixels.width(), pixels.width()});
                grid.samples = pixels.width() < 3000 ? 2 : 1;
                return scale.paint(app::sliceOf(*state.document().model(), grid), grid.columns);
            };
            made.push_back({QString("%1 = %2 mm").arg(worldAxes()[normal].name, formatNumber(whole.plane.placeMm)),
                            title(whole.plane.across()), title(whole.plane.up()), whole.leftMm,
                            whole.leftMm + whole.pixelMm, whole.topMm - whole.pixelMm, whole.topMm, 1, picture, scale});
        }
        return made;
    };
    const QString axis = worldAxes()[normals.front()].name;
    Figure figure = normals.size() == 1
                        ? figureOfPanels(QObject::tr("Slice across %1").arg(axis), "slice-" + axis, panels)
                        : figureOfPanels(QObject::tr("Three slices"), "slices", panels);
    figure.metadata = [&state] {
        return app::Metadata(state.document().scene(), "density").ofSections(state.document().crosshairMm());
    };
    return figure;
}

}  // namespace phantomscope::ui
