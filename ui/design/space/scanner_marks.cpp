#include "ui/design/space/scanner_marks.h"

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <limits>

#include "app/scene/transforms.h"
#include "app/shapes/pick.h"
#include "ui/views/marks.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

using Path = std::vector<gpu::Vec3>;

constexpr int mostPathPoints = 3000;

QColor faded(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

void drawPath(QPainter& painter, const Camera& camera, const Path& pointsMm) {
    QPolygonF run;
    for (std::size_t index = 1; index < pointsMm.size(); ++index) {
        const std::optional<QLineF> line = camera.lineOf(pointsMm[index - 1], pointsMm[index]);
        if (!line) continue;
        // Short runs, since Qt strokes one long antialiased path far more slowly.
        if (!run.empty() && (lengthOf(run.back() - line->p1()) > 0.01 || run.size() > 40)) {
            painter.drawPolyline(std::exchange(run, {}));
        }
        if (run.empty()) run << line->p1();
        run << line->p2();
    }
    painter.drawPolyline(run);
}

gpu::Vec3 knobAt(const app::Scanner& scanner, const app::ScanPosition& position, double share) {
    const gpu::Pose pose = app::poseOf(scanner, position);
    return pose.detectorCenterMm + share * (beamStartOf(scanner, pose, pose.detectorCenterMm) - pose.detectorCenterMm);
}

void drawTrajectory(QPainter& painter, const Camera& camera, const app::Scanner& scanner) {
    const app::Trajectory& trajectory = scanner.trajectory;
    const auto sourceOfView = [&](double view) { return knobAt(scanner, app::positionOfView(trajectory, view), 1); };
    if (trajectory.isList()) {
        for (int view = 0; view < trajectory.viewCount(); view += trajectory.viewCount() / mostPathPoints + 1) {
            const gpu::Vec3 pointMm = sourceOfView(view);
            if (const auto dot = camera.lineOf(pointMm, pointMm)) painter.drawEllipse(dot->p1(), 0.8, 0.8);
        }
        return;
    }
    const bool helix = app::isHelix(trajectory);
    const int passes = helix ? trajectory.passes : 1;
    const double passDeg = std::abs(trajectory.arcDeg) / passes;
    const double drawnDeg = std::min(passDeg, helix ? 5.0 * mostPathPoints : 360);
    const int steps = std::clamp(static_cast<int>(drawnDeg / 2), 1, mostPathPoints);
    for (int pass = 0; pass < std::min(passes, mostPathPoints / steps) && passDeg > 0; ++pass) {
        Path path;
        for (int step = 0; step <= steps; ++step) {
            const double share = drawnDeg / passDeg * std::min(static_cast<double>(step) / steps, 1 - 1e-9);
            path.push_back(sourceOfView((pass + share) * trajectory.views / passes));
        }
        drawPath(painter, camera, path);
    }
}

void drawFieldOfView(QPainter& painter, const Camera& camera, const app::Scanner& scanner, const gpu::Pose& pose) {
    const app::ScannerFigures figures = app::figuresOf(scanner);
    const gpu::Vec3 startMm = beamStartOf(scanner, pose, pose.detectorCenterMm);
    const double middleMm = startMm.z + (pose.detectorCenterMm.z - startMm.z) / figures.magnification;
    const auto rim = [&](double angleDeg, double end) {
        return app::rotationOf({0, 0, angleDeg}) *
               gpu::Vec3(figures.fieldRadiusMm, 0, middleMm + end * figures.coverageMm / 2);
    };
    for (const double end : {-1, 1}) {
        Path circle;
        for (int angleDeg = 0; angleDeg <= 360; angleDeg += 5) circle.push_back(rim(angleDeg, end));
        drawPath(painter, camera, circle);
        const double sideDeg = glm::degrees(std::atan2(end * camera.axes[0].y, end * camera.axes[0].x));
        drawPath(painter, camera, {rim(sideDeg, -1), rim(sideDeg, 1)});
    }
}

void drawWorldAxes(QPainter& painter, const Camera& camera, double lengthMm) {
    for (const NamedAxis& axis : worldAxes()) {
        painter.setPen(QPen(faded(axis.colour, 130), 1));
        drawPath(painter, camera, {-lengthMm * axis.direction, lengthMm * axis.direction});
    }
}

void drawSource(QPainter& painter, const Camera& camera, const SourceKnob& knob, double angleDeg,
                const QPalette& palette) {
    painter.setPen(QPen(sourceColour, 2));
    painter.setBrush(knob.share == 1 ? QBrush(sourceColour) : palette.alternateBase());
    painter.drawEllipse(knob.pixel, 5, 5);
    const QString text = (knob.share == 1 ? QObject::tr("Source, %1°") : QObject::tr("To the source, %1°"))
                             .arg(formatNumber(std::round(angleDeg * 10) / 10, 8));
    const double half = painter.fontMetrics().horizontalAdvance(text) / 2.0 + 4;
    const double line = painter.fontMetrics().height();
    const double x = std::max(std::min(knob.pixel.x(), camera.size.width() - half), half);
    const double y = knob.pixel.y() + (knob.pixel.y() + 1.5 * line > camera.size.height() ? -line : line);
    painter.setPen(palette.color(QPalette::PlaceholderText));
    painter.drawText(QRectF(x - half, y - line / 2, 2 * half, line), Qt::AlignCenter, text);
}

}  // namespace

std::vector<gpu::Vec3> ribsOf(const gpu::Pose& pose, const gpu::Detector& detector) {
    const int panels = detector.curveRadiusMm > 0 ? 48 : 1;
    Path ribs;
    for (int rib = 0; rib <= panels; ++rib) {
        const double acrossMm = (static_cast<double>(rib) / panels - 0.5) * detector.widthMm();
        for (const double up : {-0.5, 0.5})
            ribs.push_back(app::placeOnDetector(pose, detector, {acrossMm, up * detector.heightMm()}));
    }
    return ribs;
}

std::vector<gpu::Vec3> borderOf(const gpu::Pose& pose, const gpu::Detector& detector) {
    const Path ribs = ribsOf(pose, detector);
    Path border;
    for (std::size_t index = 0; index < ribs.size(); index += 2) border.push_back(ribs[index]);
    for (std::size_t index = 1; index <= ribs.size(); index += 2) border.push_back(ribs[ribs.size() - index]);
    border.push_back(ribs.front());
    return border;
}

gpu::Vec3 beamStartOf(const app::Scanner& scanner, const gpu::Pose& pose, const gpu::Vec3& onDetectorMm) {
    if (scanner.beam == app::Beam::Cone) return pose.sourceMm;
    const double widthMm = app::detectorOf(scanner).widthMm();
    return onDetectorMm - (glm::dot(pose.detectorCenterMm, pose.direction) + 1.5 * widthMm) * pose.direction;
}

std::optional<SourceKnob> sourceKnobOf(const Camera& camera, const app::Scanner& scanner, const gpu::Pose& pose) {
    const gpu::Vec3 rayMm = beamStartOf(scanner, pose, pose.detectorCenterMm) - pose.detectorCenterMm;
    // Looking along the central ray, there is no path to drag it on.
    if (glm::length(glm::cross(rayMm, camera.axes[2])) <= 1e-9 * glm::length(rayMm)) return std::nullopt;
    const QRectF inside = QRectF({}, camera.size).adjusted(9, 9, -9, -9);
    // Only on the source's side of the axis does the knob turn with the source.
    for (int step = 400; step > 0; --step) {
        const gpu::Vec3 pointMm = pose.detectorCenterMm + step / 400.0 * rayMm;
        if (step < 400 && glm::dot(pointMm, rayMm) <= 0) break;
        const auto pixel = camera.pixelOf(pointMm);
        if (pixel && inside.contains(*pixel)) return SourceKnob{*pixel, step / 400.0};
    }
    return std::nullopt;
}

app::ScanPosition positionUnder(const QPointF& pixel, double share, const Camera& camera, const app::Scanner& scanner,
                                const app::ScanPosition& now, double stepDeg) {
    const app::Trajectory& trajectory = scanner.trajectory;
    app::ScanPosition best = now;
    double leastCost = std::numeric_limits<double>::infinity();
    const auto consider = [&](const app::ScanPosition& position, double leapDeg) {
        const auto knob = camera.pixelOf(knobAt(scanner, position, share));
        // Seen edge on, the path's near and far sides coincide, and the knob keeps to the one that it is on.
        const double cost = knob ? lengthOf(*knob - pixel) + 1e-3 * leapDeg * leapDeg : leastCost;
        if (cost >= leastCost) return;
        leastCost = cost;
        best = position;
    };
    if (trajectory.isList()) {
        for (int view = 0; view < trajectory.viewCount(); ++view) consider(app::positionOfView(trajectory, view), 0);
        return best;
    }
    const double leastDeg = trajectory.startDeg - (trajectory.arcDeg < 0 ? 360 : 0);
    const auto steps = static_cast<int>(180 / stepDeg);
    for (int step = -steps; step <= steps; ++step) {
        double angleDeg = app::tidy((std::round(now.angleDeg / stepDeg) + step) * stepDeg, 360);
        if (!app::isHelix(trajectory)) {
            angleDeg = app::tidy(angleDeg - 360 * std::floor((angleDeg - leastDeg) / 360), 360);
        } else if (const double view = app::viewAtAngle(trajectory, angleDeg); view < 0 || view >= trajectory.views) {
            continue;
        }
        consider(app::positionAtAngle(trajectory, angleDeg), step * stepDeg);
    }
    return best;
}

void drawScanner(QPainter& painter, const Camera& camera, const app::Scanner& scanner,
                 const app::ScanPosition& position, const QPalette& palette, bool withKnob) {
    const gpu::Pose pose = app::poseOf(scanner, position);
    const QColor muted = palette.color(QPalette::PlaceholderText);
    painter.setBrush(Qt::NoBrush);
    drawWorldAxes(painter, camera, 1.35 * app::figuresOf(scanner).fieldRadiusMm);
    painter.setPen(QPen(faded(muted, 170), 1.2));
    drawTrajectory(painter, camera, scanner);
    painter.setPen(QPen(faded(muted, 150), 1, Qt::DashLine));
    drawFieldOfView(painter, camera, scanner, pose);

    const Path ribs = ribsOf(pose, app::detectorOf(scanner));
    const Path corners{ribs[0], ribs[1], ribs.back(), ribs[ribs.size() - 2]};
    painter.setPen(QPen(faded(sourceColour, 130), 1));
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const gpu::Vec3 startMm = beamStartOf(scanner, pose, corners[corner]);
        drawPath(painter, camera, {corners[corner], startMm, beamStartOf(scanner, pose, corners[(corner + 1) % 4])});
    }
    painter.setPen(QPen(detectorColour, 1.3));
    drawPath(painter, camera, borderOf(pose, app::detectorOf(scanner)));
    for (const auto& end : {std::pair(corners[3], "u"), std::pair(corners[1], "v")}) {
        const auto edge = camera.lineOf(corners[0], end.first);
        if (edge && edge->length() > 25)
            drawLabel(painter, edge->pointAt(1 + 8 / edge->length()), end.second, detectorColour);
    }
    if (const auto knob = sourceKnobOf(camera, scanner, pose); knob && withKnob) {
        drawSource(painter, camera, *knob, position.angleDeg, palette);
    }
}

void drawClipPlanes(QPainter& painter, const Camera& camera, const app::Shape& shape) {
    const gpu::Mat3 own = app::rotationOf(shape.rotationDeg);
    painter.setPen(QPen(clipColour, 1.2));
    for (const app::ClipPlane& plane : shape.clipPlanes) {
        const gpu::Vec3 normal = own * app::normalOf(plane);
        const gpu::Vec3 first = glm::normalize(glm::cross(normal, own[std::abs(app::normalOf(plane).x) < 0.7 ? 0 : 1]));
        const gpu::Vec3 second = glm::cross(normal, first);
        const gpu::Vec3 a = 1.1 * app::reachOf(shape, first) * first;
        const gpu::Vec3 b = 1.1 * app::reachOf(shape, second) * second;
        const gpu::Vec3 middle = app::vectorOf(shape.centerMm) + plane[3] * normal;
        const Path square{middle + a + b, middle + a - b, middle - a - b, middle - a + b, middle + a + b};
        drawPath(painter, camera, square);
        for (const gpu::Vec3& corner : square)
            drawPath(painter, camera, {corner, corner + 7 * camera.mmPerPixel() * normal});
    }
}

}  // namespace phantomscope::ui
