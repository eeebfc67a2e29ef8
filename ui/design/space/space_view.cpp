#include "ui/design/space/space_view.h"

#include <QGuiApplication>
#include <algorithm>
#include <glm/trigonometric.hpp>

#include "app/shapes/slice.h"
#include "ui/design/space/scanner_marks.h"
#include "ui/design/space/space_renderer.h"
#include "ui/views/marks.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

constexpr double degreesPerPixel = 0.4;

/// Nearly the corners of the phantom's box, or of the field of view's if there is no phantom.
std::vector<gpu::Vec3> pointsOfPhantom(const Editor& editor) {
    const gpu::Vec3 fieldMm(app::figuresOf(editor.scene().scanner).fieldRadiusMm);
    const app::Extent extent = app::extentOf(*editor.model()).value_or(app::Extent{-fieldMm, fieldMm});
    std::vector<gpu::Vec3> points;
    for (int corner = 0; corner < 8; ++corner) {
        const gpu::Vec3 side = gpu::Vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0;
        points.push_back(extent.middleMm() + 0.9 * side * extent.halfMm());
    }
    return points;
}

}  // namespace

SpaceView::SpaceView(const Editing& editing, ViewState& state, QMenu* menu)
    : ShapeCanvas(editing, false), state_(state), snap_(editing.snap) {
    setAccessibleName(tr("3D view"));
    setMinimumSize(220, 150);
    const auto makeDrawer = [this]() -> GlSurface::Drawer {
        return [this, renderer = std::make_shared<SpaceRenderer>(state_, true)] {
            renderer->draw(camera(), devicePixelRatioF(), QGuiApplication::palette().color(QPalette::AlternateBase));
        };
    };
    surface_ = new GlSurface(makeDrawer, this);
    addActions(menu);

    connect(&state.texture(), &LiveTexture::changed, this, &SpaceView::redraw);
    connect(&state, &ViewState::lookChanged, this, &SpaceView::redraw);
    connect(&editor().selection(), &Selection::changed, this, &SpaceView::redraw);
    connect(&editor().gantry(), &Gantry::moved, this, &SpaceView::redraw);
    connect(&editor().markedRay(), &MarkedRay::changed, this, &SpaceView::updateMarks);
    connect(&editor(), &Editor::sceneReplaced, this, [this] { look(Sight::Phantom); });
    // After an edit, and not during a drag, if the phantom has left the picture.
    connect(&editor().histories(), &QUndoGroup::indexChanged, this, [this] {
        const auto isSeen = [&](const gpu::Vec3& pointMm) {
            return QRectF(rect()).contains(pixelOf(pointMm).value_or(QPointF(-1, -1)));
        };
        if (framed_ && isVisible() && !std::ranges::all_of(pointsOfPhantom(editor()), isSeen)) fit();
    });
    connect(&editor(), &Editor::sceneChanged, this,
            [this] { framed_&& framedScanner_ != editor().scene().scanner ? fit() : redraw(); });
}

void SpaceView::addActions(QMenu* menu) {
    QMenu* sights = menu->addMenu(themedIcon("cube"), tr("&3D View"));
    const QStringList names{tr("The &Beam"), tr("The &Phantom"), tr("The &Whole Scan"), tr("From +&x"),
                            tr("From −&y"),  tr("From +&z"),     tr("From the &Source")};
    for (int index = 0; index < names.size(); ++index) {
        if (index == 3 || index == 6) sights->addSeparator();
        sights->addAction(names[index], Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index), this,
                          [this, index] { look(static_cast<Sight>(index)); });
    }
    const auto shortcutTo = [&](Sight sight, const QString& text, const QString& icon) {
        QAction* action = makeAction(this, text, {}, icon);
        connect(action, &QAction::triggered, this, [this, sight] { look(sight); });
        return action;
    };
    sights->menuAction()->setToolTip(tr("Standard views"));
    tools_ = {shortcutTo(Sight::Phantom, tr("Fit the Phantom"), "fit"),
              shortcutTo(Sight::Beam, tr("Show the Beam"), "beam"), sights->menuAction()};
}

Camera SpaceView::cameraFor(const QSizeF& size) const {
    if (sight_ != Sight::Source) return orbit_.cameraFor(size);
    Camera atSource = cameraAtSource(editor().gantry().pose(), state_.detector(), size);
    atSource.halfSpanMm /= sourceZoom_;
    return atSource;
}

void SpaceView::look(Sight sight) {
    sight_ = sight;
    const double obliqueDeg = editor().gantry().position().angleDeg + (sight == Sight::Phantom ? 40 : 27);
    orbit_ = sight == Sight::AlongX   ? Orbit{{}, 0, 0, 1, false}
             : sight == Sight::AlongY ? Orbit{{}, -90, 0, 1, false}
             : sight == Sight::AlongZ ? Orbit{{}, -90, 90, 1, false}
                                      : Orbit{{}, obliqueDeg, sight == Sight::Beam ? 17.0 : 26.0};
    fit();
}

void SpaceView::fit() {
    const app::Scanner& scanner = framedScanner_ = editor().scene().scanner;
    std::vector<gpu::Vec3> points = pointsOfPhantom(editor());
    const auto addBeam = [&](const gpu::Pose& pose) {
        for (const gpu::Vec3& point : ribsOf(pose, state_.detector())) {
            points.insert(points.end(), {point, beamStartOf(scanner, pose, point)});
        }
    };
    if (sight_ == Sight::Beam || sight_ == Sight::Scan) addBeam(editor().gantry().pose());
    for (int step = 0; step < 61 && sight_ == Sight::Scan; ++step) {
        const int view = (scanner.trajectory.viewCount() - 1) * step / 60;
        addBeam(app::poseOf(scanner, app::positionOfView(scanner.trajectory, view)));
    }
    orbit_.frame(points, size());
    framed_ = true;
    sourceZoom_ = 1;
    redraw();
}

void SpaceView::leaveSource() {
    const Camera from = camera();
    const gpu::Vec3& back = from.axes[2];
    const gpu::Vec3 targetMm = from.targetMm - glm::dot(from.targetMm, back) * back;
    orbit_ = {targetMm, glm::degrees(std::atan2(back.y, back.x)),
              glm::degrees(std::asin(std::clamp(back.z, -1.0, 1.0))),
              from.halfSpanMm * from.mmPerPixelAt(targetMm) / from.mmPerPixel()};
    sight_ = Sight::Phantom;
}

void SpaceView::navigateBy(const QPointF& pixels, bool shifts) {
    if (sight_ == Sight::Source) leaveSource();
    const Camera before = camera();
    if (shifts) {
        orbit_.targetMm -= before.axes * gpu::Vec3(pixels.x(), -pixels.y(), 0) * before.mmPerPixel();
    } else {
        orbit_.azimuthDeg -= pixels.x() * degreesPerPixel;
        orbit_.elevationDeg = std::clamp(orbit_.elevationDeg + pixels.y() * degreesPerPixel, -90.0, 90.0);
        orbit_.perspective = true;
        // The world turns about the crosshair, which stays where it is in the picture.
        const gpu::Vec3& pivotMm = editor().crosshair().pointMm();
        orbit_.targetMm = pivotMm + camera().axes * ((before.targetMm - pivotMm) * before.axes);
    }
    framed_ = false;
    redraw();
}

void SpaceView::zoomBy(double factor, const QPointF& fixedPixel) {
    if (sight_ == Sight::Source) {
        sourceZoom_ = std::clamp(sourceZoom_ * factor, 0.1, 1e3);
    } else {
        // Toward the point under the pointer at the crosshair's depth, so that the camera never passes through it.
        const Camera before = camera();
        const gpu::Vec3 fixedMm =
            before.rayAt(fixedPixel).meet(editor().crosshair().pointMm(), before.axes[2]).value_or(before.targetMm);
        orbit_.halfSpanMm = std::clamp(before.halfSpanMm / factor, 1e-5, 1e8);
        orbit_.targetMm = fixedMm + (before.targetMm - fixedMm) * orbit_.halfSpanMm / before.halfSpanMm;
        framed_ = false;
    }
    redraw();
}

std::optional<ShapeCanvas::Grip> SpaceView::gripAt(const QPointF& pixel) {
    const auto knob = sourceKnobOf(camera(), editor().scene().scanner, editor().gantry().pose());
    if (!knob || lengthOf(knob->pixel - pixel) > 11) return std::nullopt;
    const auto moveTo = [this](const app::ScanPosition& position) {
        const bool listed = editor().scene().scanner.trajectory.isList();
        listed ? editor().gantry().setView(position.view) : editor().gantry().setAngle(position.angleDeg);
    };
    const auto dragTo = [this, moveTo, share = knob->share, off = knob->pixel - pixel](const QPointF& to) {
        moveTo(positionUnder(to + off, share, camera(), editor().scene().scanner, editor().gantry().position(),
                             snap_->isChecked() ? 1 : 0.1));
    };
    return Grip{dragTo, [moveTo, start = editor().gantry().position()] { moveTo(start); },
                tr("Drag the source to change the angle")};
}

void SpaceView::paintOver(QPainter& painter) {
    const QPalette colours = QGuiApplication::palette();
    const Camera now = camera();
    drawScanner(painter, now, editor().scene().scanner, editor().gantry().position(), colours);
    if (editor().selection().shapes().size() == 1)
        drawClipPlanes(painter, now, editor().shapesInView()[*editor().selection().first()]);
    if (const auto& ray = editor().markedRay().segment()) {
        painter.setPen(QPen(rayColour, 2));
        painter.setBrush(rayColour);
        if (const auto line = now.lineOf(ray->front(), ray->back())) painter.drawLine(*line);
        if (const auto end = now.lineOf(ray->back(), ray->back())) painter.drawEllipse(end->p1(), 2, 2);
    }
    drawTriad(painter, {width() - 32.0, height() - 30.0}, now, now.targetMm);

    const std::size_t solids = editor().model()->solids.size();
    painter.setPen(colours.color(QPalette::PlaceholderText));
    painter.drawText(rect().adjusted(8, 4, -8, 0),
                     editor().shapes().empty()  ? tr("No shapes")
                     : solids == 0              ? tr("No shape is switched on")
                     : solids > mostSolidsDrawn ? tr("The %L1 largest of %L2 shapes").arg(mostSolidsDrawn).arg(solids)
                     : sight_ == Sight::Source  ? tr("From the source")
                                                : QString());
    if (!surface_->failure().isEmpty()) drawNotice(painter, rect(), surface_->failure());
}

void SpaceView::resizeEvent(QResizeEvent* event) {
    surface_->setGeometry(rect());
    ShapeCanvas::resizeEvent(event);
    // The starting angle is known only once the window shows.
    if (!std::exchange(shown_, true)) look(sight_);
    if (framed_) fit();
}

void SpaceView::redraw() {
    surface_->update();
    updateMarks();
}

}  // namespace phantomscope::ui
