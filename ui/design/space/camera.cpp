#include "ui/design/space/camera.h"

#include <QPolygonF>
#include <algorithm>
#include <glm/common.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "app/scene/scan_geometry.h"

namespace phantomscope::ui {
namespace {

/// What is nearer the eye than this share of the target's distance is not drawn.
constexpr double nearShare = 0.01;
/// The distance to the target, in half spans: a long lens, which distorts little.
constexpr double lensLength = 9;

/// Pixels from the picture's middle, rightward and upward, times the third number: the depth as a share of the
/// target's.
gpu::Vec3 projected(const Camera& camera, const gpu::Vec3& pointMm) {
    const gpu::Vec3 seen = (pointMm - camera.targetMm) * camera.axes;
    return {seen.x / camera.mmPerPixel(), seen.y / camera.mmPerPixel(), 1 - seen.z * camera.nearness};
}

QPointF pixelOfProjected(const Camera& camera, const gpu::Vec3& point) {
    return {camera.size.width() / 2 + point.x / point.z, camera.size.height() / 2 - point.y / point.z};
}

}  // namespace

std::optional<QPointF> Camera::pixelOf(const gpu::Vec3& pointMm) const {
    const gpu::Vec3 point = projected(*this, pointMm);
    return point.z >= nearShare ? std::optional(pixelOfProjected(*this, point)) : std::nullopt;
}

app::Ray Camera::rayAt(const QPointF& pixel) const {
    const gpu::Vec3 aside =
        axes * gpu::Vec3(pixel.x() - size.width() / 2, size.height() / 2 - pixel.y(), 0) * mmPerPixel();
    if (nearness == 0) return {targetMm + aside, -axes[2], true};
    return {targetMm + axes[2] / nearness, glm::normalize(aside * nearness - axes[2])};
}

std::optional<QLineF> Camera::lineOf(const gpu::Vec3& fromMm, const gpu::Vec3& toMm) const {
    const gpu::Vec3 from = projected(*this, fromMm);
    const gpu::Vec3 step = projected(*this, toMm) - from;
    double first = 0;
    double last = 1;
    // Keeps the part on which dot(side, point) is at least `least`.
    const auto keep = [&](const gpu::Vec3& side, double least) {
        const double room = glm::dot(side, from) - least;
        const double rate = glm::dot(side, step);
        if (rate > 0) first = std::max(first, -room / rate);
        if (rate < 0) last = std::min(last, -room / rate);
        if (rate == 0 && room < 0) last = -1;
    };
    keep({0, 0, 1}, nearShare);
    for (const double sign : {-1, 1}) {
        keep({sign, 0, size.width() / 2}, 0);
        keep({0, sign, size.height() / 2}, 0);
    }
    if (!(first <= last)) return std::nullopt;
    return QLineF(pixelOfProjected(*this, from + first * step), pixelOfProjected(*this, from + last * step));
}

QMatrix4x4 Camera::clipFromWorld() const {
    // Nothing is tested for depth, so z only places the near plane.
    glm::dmat4 lens(0);
    lens[0][0] = 2 / (size.width() * mmPerPixel());
    lens[1][1] = 2 / (size.height() * mmPerPixel());
    lens[2][2] = -nearness / 2;
    lens[3][2] = 0.5 - 1.5 * nearShare;
    lens[2][3] = -nearness;
    lens[3][3] = 1;
    const glm::mat4 whole(lens * glm::translate(glm::dmat4(glm::transpose(axes)), -targetMm));
    return QMatrix4x4(glm::value_ptr(whole)).transposed();
}

QVector4D Camera::eye() const {
    const glm::vec3 place(nearness == 0 ? axes[2] : targetMm + axes[2] / nearness);
    return {place.x, place.y, place.z, nearness == 0 ? 0.0F : 1.0F};
}

Camera Orbit::cameraFor(const QSizeF& size) const {
    const gpu::Mat3 turned = app::rotationOf({0, 0, azimuthDeg}) * app::rotationOf({0, -elevationDeg, 0});
    Camera camera;
    camera.targetMm = targetMm;
    camera.axes = {turned[1], turned[2], turned[0]};
    camera.halfSpanMm = halfSpanMm;
    camera.nearness = perspective ? 1 / (lensLength * halfSpanMm) : 0;
    camera.size = size;
    return camera;
}

void Orbit::frame(const std::vector<gpu::Vec3>& pointsMm, const QSizeF& size) {
    // From far enough to see them all, close in by steps, since perspective changes with the zoom.
    targetMm = {};
    for (const gpu::Vec3& point : pointsMm) targetMm += point / static_cast<double>(pointsMm.size());
    double radiusMm = 1e-6;
    for (const gpu::Vec3& point : pointsMm) radiusMm = std::max(radiusMm, glm::distance(point, targetMm));
    halfSpanMm = radiusMm;
    for (int step = 0; step < 8; ++step) {
        const Camera camera = cameraFor(size);
        QPolygonF pixels;
        for (const gpu::Vec3& point : pointsMm) pixels << camera.pixelOf(point).value_or(QPointF());
        const QRectF box = pixels.boundingRect();
        const QPointF offMm = (box.center() - QRectF({}, size).center()) * camera.mmPerPixel();
        targetMm += camera.axes * gpu::Vec3(offMm.x(), -offMm.y(), 0);
        const double fill = 1.16 * std::max(box.width() / size.width(), box.height() / size.height());
        halfSpanMm = std::max(halfSpanMm * std::pow(fill, 0.6), radiusMm / 4);
    }
}

Camera cameraAtSource(const gpu::Pose& pose, const gpu::Detector& detector, const QSizeF& size) {
    const bool parallel = detector.beam == app::Beam::Parallel;
    const gpu::Vec3 toSource = parallel ? -pose.direction : pose.sourceMm - pose.detectorCenterMm;
    const double distanceMm = std::max(glm::length(toSource), 1e-6);
    const gpu::Vec3 back = glm::length(toSource) > 0 ? toSource / distanceMm : glm::cross(pose.right, pose.up);
    const gpu::Vec3 across = glm::cross(pose.up, back);
    const gpu::Vec3 right = glm::length(across) > 1e-6 ? glm::normalize(across) : pose.right;
    Camera camera;
    camera.targetMm = pose.detectorCenterMm;
    camera.axes = {right, glm::cross(back, right), back};
    camera.halfSpanMm = 0.56 * std::min(size.width(), size.height()) *
                        std::max(detector.widthMm() / size.width(), detector.heightMm() / size.height());
    camera.nearness = parallel ? 0 : 1 / distanceMm;
    camera.size = size;
    return camera;
}

}  // namespace phantomscope::ui
