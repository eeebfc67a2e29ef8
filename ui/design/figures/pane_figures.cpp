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

/// The square that a grid of one pixel covers, in this many pixels a side.
app::SliceGrid subdivided(app::SliceGrid whole, int side) {
    whole.pixelMm /= side;
    whole.columns = whole.rows = side;
    return whole;
}

/// The pane's own window will not do, since it lacks the range of any slice that the pane hides.
app::GreyWindow windowOfSlices(const gpu::Model& model, const std::array<app::SliceGrid, 3>& wholes,
                               const gpu::StopCheck& stop) {
    std::vector<double> extremes;
    for (const app::SliceGrid& whole : wholes) {
        const app::GreyWindow range = app::rangeOfSlice(app::sliceOf(model, subdivided(whole, 400), stop), model);
        extremes.insert(extremes.end(), {range.black, range.white});
    }
    return app::automaticWindow(std::ranges::min(extremes), std::ranges::max(extremes));
}

}  // namespace

std::string metadataOfView(const ViewState& state) {
    const Frame& frame = state.live().frame();
    return app::Metadata(state.editor().scene(), showsTransmission(state) ? "transmission" : "line-integral")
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
            [cells = values(box), box](const QSize& /*pixels*/, const ColourScale& colours,
                                       const gpu::StopCheck& /*stop*/) {
                if (cells.empty()) throw app::InputError("the exact picture is not there yet");
                return colours.paint(cells, box.columns());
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
    const auto capture = [&state, &view](const QRectF& page, const FigureStyle& style) -> Drawing {
        const double barRoom = style.colourBar ? plotMargins(QFontMetrics(paperFont())).right() : 0;
        const QRectF frame(
            {}, QSizeF(std::max(page.width() - barRoom, 1.0),
                       std::max(page.height() - (style.scaleBar ? QFontMetrics(paperFont()).height() + 6 : 0), 1.0)));
        // All that the pane shows is in the frame, whatever the frame's shape.
        const QSizeF pane = QSizeF(view.size()).scaled(frame.size(), Qt::KeepAspectRatio);
        Camera camera = view.cameraFor(pane);
        camera.halfSpanMm = camera.mmPerPixel() * std::min(frame.width(), frame.height()) / 2;
        camera.size = frame.size();
        // OpenGL draws the solids now, since its context belongs to the window's thread.
        const QImage solids = renderSpace(state, camera, (frame.size() * style.pixels.width() / page.width()).toSize());

        const Editor& editor = state.editor();
        return [frame, camera, solids, style, scanner = editor.scene().scanner, position = editor.gantry().position(),
                count = editor.model()->solids.size(),
                scale = state.colourScale()](QPainter& painter, const gpu::StopCheck& /*stop*/) {
            painter.drawImage(frame, solids);
            painter.save();
            painter.setClipRect(frame);
            drawScanner(painter, camera, scanner, position, paperPalette(), false);
            drawTriad(painter, {frame.right() - 40, frame.bottom() - 30}, camera, camera.targetMm);

            if (count > mostSolidsDrawn) {
                painter.setPen(Qt::black);
                painter.drawText(frame.adjusted(8, 4, -8, 0),
                                 QObject::tr("The %L1 largest of %L2 shapes").arg(mostSolidsDrawn).arg(count));
            }
            painter.restore();
            if (style.scaleBar)
                drawScaleBar(painter, frame.bottomRight() + QPointF(-4, 3), frame.width(), camera.mmPerPixelAt({}),
                             camera.nearness > 0 ? QObject::tr(" at the origin") : "");
            painter.setPen(QPen(Qt::black, 0.8));
            if (style.colourBar) drawColourBar(painter, frame.adjusted(0, 14, 0, -14), scale);
        };
    };
    return {QObject::tr("3D view"), "3d", aspect + 0.25, capture, [&state] { return metadataOfView(state); }};
}

Figure figureOfSlices(const SliceState& state, const std::vector<int>& normals) {
    const auto panels = [&state, normals] {
        const std::shared_ptr<const gpu::Model> model = state.editor().modelInView();
        const std::array wholes{state.gridOf(0, {1, 1}), state.gridOf(1, {1, 1}), state.gridOf(2, {1, 1})};
        std::vector<Panel> made;
        for (const int normal : normals) {
            const app::SliceGrid& whole = wholes.at(normal);
            const auto title = [](int axis) { return QObject::tr("%1 (mm)").arg(worldAxes()[axis].name); };
            const auto picture = [model, whole](const QSize& pixels, const ColourScale& scale,
                                                const gpu::StopCheck& stop) {
                app::SliceGrid grid = subdivided(whole, pixels.width());
                grid.samples = pixels.width() < 3000 ? 2 : 1;
                return scale.paint(app::sliceOf(*model, grid, stop), grid.columns);
            };
            made.push_back({QString("%1, %2 = %3 mm")
                                .arg(sliceNameOf(normal), worldAxes()[normal].name, formatNumber(whole.plane.placeMm)),
                            title(whole.plane.across()), title(whole.plane.up()), whole.leftMm,
                            whole.leftMm + whole.pixelMm, whole.topMm - whole.pixelMm, whole.topMm, 1, picture,
                            state.colourScale()});
        }
        if (state.hasAutomaticWindow())
            made.front().findWindow = [model, wholes](const gpu::StopCheck& stop) {
                return windowOfSlices(*model, wholes, stop);
            };
        return made;
    };
    const QString axis = worldAxes()[normals.front()].name;
    Figure figure = normals.size() == 1 ? figureOfPanels(QObject::tr("%1 slice").arg(sliceNameOf(normals.front())),
                                                         "slice-" + axis, panels)
                                        : figureOfPanels(QObject::tr("Three slices"), "slices", panels);
    figure.metadata = [&state] {
        return app::Metadata(state.editor().scene(), "density").ofSections(state.editor().crosshair().pointMm());
    };
    return figure;
}

}  // namespace phantomscope::ui
