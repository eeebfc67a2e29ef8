#include "ui/measure/measure_layer.h"

#include "app/scene/transforms.h"
#include "ui/views/marks.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/viewpoint.h"
#include "ui/widgets/widget_factory.h"

#include <QMouseEvent>
#include <QPainter>

namespace phantomscope::ui {
namespace {

const QColor measureColour(0x5BE3A0);
constexpr double grabPixels = 7;

/// To about a tenth of a pixel, so that its numbers are short.
app::Pair placeOfPixel(const QPointF& pixel, const QTransform& pixelsFromMm) {
    const QPointF mm = pixelsFromMm.inverted().map(pixel);
    const auto rounded = [](double value, double perMm) {
        const double stepMm = std::pow(10, std::floor(std::log10(1 / std::abs(perMm))));
        return std::clamp(app::tidy(std::round(value / stepMm) * stepMm, 1000 * stepMm), -1e7, 1e7);
    };
    return {rounded(mm.x(), pixelsFromMm.m11()), rounded(mm.y(), pixelsFromMm.m22())};
}

QPolygonF pixelsOf(const app::Measurement& measurement, const QTransform& pixelsFromMm) {
    QPolygonF pixels;
    for (const app::Pair& mm : measurement.pointsMm) {
        const QPointF far = pixelsFromMm.map(QPointF(mm[0], mm[1]));
        pixels << QPointF(std::clamp(far.x(), -1e6, 1e6), std::clamp(far.y(), -1e6, 1e6));
    }
    return pixels;
}

QString freeNameFor(app::MeasurementType type, const app::Measurements& all) {
    const std::array stems{QObject::tr("Ruler"), QObject::tr("Angle"), QObject::tr("Profile"), QObject::tr("Region"),
                           QObject::tr("Region")};
    for (int number = 1;; ++number) {
        QString name = QString("%1 %2").arg(stems.at(static_cast<std::size_t>(type))).arg(number);
        if (std::ranges::count(all, name.toStdString(), &app::Measurement::name) == 0) return name;
    }
}

QString captionOf(const app::Measurement& measurement, const app::Reading& reading, bool inHu, bool inFull) {
    if (reading.angleDeg) return QString::number(*reading.angleDeg, 'f', 1) + "°";
    if (reading.lengthMm) return formatNumber(*reading.lengthMm, 4) + " mm";
    if (!reading.mean) return {};
    inHu = inHu && measurement.on.kind != app::PictureKind::Detector;
    QString mean = inHu ? formatNumber(std::round(app::huOf(*reading.mean)) + 0.0) : formatNumber(*reading.mean, 4);
    if (!inFull) return mean;
    return QString("%1 ± %2%3")
        .arg(mean, formatNumber(reading.deviation.value_or(0) * (inHu ? 1000 : 1), 3), inHu ? " HU" : "");
}

/// Returns where its caption goes.
QPointF drawMeasurement(QPainter& painter, const app::Measurement& measurement, const QTransform& pixelsFromMm,
                        bool selected) {
    const QPolygonF pixels = pixelsOf(measurement, pixelsFromMm);
    const auto [lowMm, highMm] = app::boundsOf(measurement);
    const QRectF box = pixelsFromMm.mapRect(QRectF(QPointF(lowMm[0], lowMm[1]), QPointF(highMm[0], highMm[1])));
    painter.setBrush(Qt::NoBrush);
    // Far into a zoom, a whole outline would take long.
    const bool isDashed = measurement.isBackground && box.width() < 1e4;
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 130), selected ? 3.6 : 2.8),
                            QPen(measureColour, selected ? 2 : 1.2, isDashed ? Qt::DashLine : Qt::SolidLine)}) {
        painter.setPen(pen);
        if (!measurement.isRegion()) {
            painter.drawPolyline(pixels);
        } else if (box.width() + box.height() < 1e6) {
            measurement.type == app::MeasurementType::Circle ? painter.drawEllipse(box) : painter.drawRect(box);
        }
    }
    painter.setPen(QColor(0, 0, 0, 170));
    painter.setBrush(measureColour);
    for (const QPointF& pixel : selected || !measurement.isRegion() ? pixels : QPolygonF())
        painter.drawEllipse(pixel, selected ? 3.5 : 2.5, selected ? 3.5 : 2.5);
    return (measurement.isRegion() ? QPointF(box.center().x(), box.top())
            : pixels.size() == 3   ? pixels[1]
                                   : (pixels[0] + pixels[1]) / 2) -
           QPointF(0, 10);
}

}  // namespace

MeasureLayer::MeasureLayer(MeasureState& state, MeasuredPicture picture)
    : QWidget(picture.pane), state_(state), picture_(std::move(picture)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    picture_.pane->installEventFilter(this);
    const auto redraw = [this] { update(); };
    connect(&state, &MeasureState::readingsChanged, this, redraw);
    connect(&state, &MeasureState::selectionChanged, this, redraw);
    connect(&state.editor(), &Editor::sceneReplaced, this, [this] { drag_.reset(); });
}

void MeasureLayer::paintEvent(QPaintEvent* /*event*/) {
    const std::optional<Sight> sight = state_.measurements().empty() ? std::nullopt : picture_.sight();
    if (!sight || !state_.isDrawn()) return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(sight->frame);
    painter.setBackground(Qt::black);
    const std::vector<app::Reading> readings = state_.readings();
    for (std::size_t index = 0; index < readings.size(); ++index) {
        const app::Measurement& measurement = state_.measurements()[index];
        if (measurement.on != sight->place) continue;
        const bool selected = index == state_.selected();
        const QPointF at = drawMeasurement(painter, measurement, sight->pixelsFromMm, selected);
        if (sight->frame.contains(at))
            drawLabel(painter, at, captionOf(measurement, readings[index], state_.editor().showsHu(), selected),
                      measureColour);
    }
}

std::optional<MeasureLayer::Grab> MeasureLayer::grabAt(const QPointF& pixel, const Sight& sight) const {
    if (!state_.isDrawn()) return std::nullopt;
    for (std::size_t index = state_.measurements().size(); index-- > 0;) {
        const app::Measurement& measurement = state_.measurements()[index];
        if (measurement.on != sight.place) continue;
        const QPolygonF pixels = pixelsOf(measurement, sight.pixelsFromMm);
        const bool isCircle = measurement.type == app::MeasurementType::Circle;
        if (isCircle && lengthOf(pixel - pixels[0]) <= std::min(grabPixels, lengthOf(pixels[1] - pixels[0]) / 2 + 1))
            return Grab{index};
        for (qsizetype point = pixels.size(); point-- > (isCircle ? 1 : 0);) {
            if (lengthOf(pixel - pixels[point]) <= grabPixels && (!isCircle || index == state_.selected()))
                return Grab{index, point};
        }
        // By its outline, so that what lies inside a region can still be reached.
        const QPointF middle = (pixels[0] + pixels[1]) / 2;
        const QRectF box = pixels.boundingRect();
        const bool isOnIt = isCircle ? std::abs(lengthOf(pixel - pixels[0]) - lengthOf(pixels[1] - pixels[0])) <= 4
                            : measurement.isRegion() ? box.adjusted(-4, -4, 4, 4).contains(pixel) &&
                                                           !box.adjusted(4, 4, -4, -4).contains(pixel)
                                                     : lengthOf(pixel - pixels[0]) + lengthOf(pixel - pixels[1]) <=
                                                           2 * std::hypot(lengthOf(pixels[0] - middle), 4);
        if (isOnIt) return Grab{index};
    }
    return std::nullopt;
}

bool MeasureLayer::press(const QMouseEvent& event) {
    const std::optional<Sight> sight = picture_.sight();
    const QPointF pixel = event.position();
    if (!sight || !sight->frame.contains(pixel) || state_.editor().document().hasDraft()) return false;
    const bool isLeft = event.button() == Qt::LeftButton;
    const bool setsLevel = isLeft ? state_.tool() == Tool::Level
                                  : event.button() == Qt::RightButton && event.modifiers().testFlag(Qt::ShiftModifier);
    Drag drag{pixel, state_.measurements(), {}, {}, picture_.window()};
    if (isLeft && state_.tool() >= Tool::Ruler && drag.before.size() < app::maxMeasurements) {
        const auto type =
            static_cast<app::MeasurementType>(static_cast<int>(state_.tool()) - static_cast<int>(Tool::Ruler));
        drag.fresh = {
            freeNameFor(type, drag.before).toStdString(), type, sight->place,
            std::vector(type == app::MeasurementType::Angle ? 3 : 2, placeOfPixel(pixel, sight->pixelsFromMm))};
        drag.grab = {drag.before.size(), drag.fresh->pointsMm.size() - 1};
    } else if (isLeft && !setsLevel) {
        drag.grab = grabAt(pixel, *sight);
    }
    if (isLeft && !setsLevel) state_.select(drag.grab ? std::optional(drag.grab->measurement) : std::nullopt);
    if (!drag.grab && !setsLevel) return false;
    TextField::commitFocused();
    picture_.pane->setFocus(Qt::MouseFocusReason);
    drag_ = std::move(drag);
    return true;
}

void MeasureLayer::dragTo(const QPointF& pixel) {
    const std::optional<Sight> sight = picture_.sight();
    if (!sight || !drag_) return;
    const Drag& drag = *drag_;
    if (!drag.grab) {
        // As in DICOM viewers: sideways is the width, and up and down the level.
        const QPointF moved = (pixel - drag.start) / 100;
        const double level =
            (drag.window.black + drag.window.white + moved.y() * (drag.window.white - drag.window.black)) / 2;
        const double width =
            std::max((drag.window.white - drag.window.black) * std::pow(4, moved.x()), 1e-6 * std::abs(level));
        return picture_.setWindow({level - width / 2, level + width / 2});
    }
    app::Measurements all = drag.before;
    if (drag.fresh) all.push_back(*drag.fresh);
    std::vector<app::Pair>& points = all[drag.grab->measurement].pointsMm;
    const app::Pair toMm = placeOfPixel(pixel, sight->pixelsFromMm);
    if (drag.grab->point) {
        points[*drag.grab->point] = toMm;
    } else {
        const app::Pair fromMm = placeOfPixel(drag.start, sight->pixelsFromMm);
        for (app::Pair& point : points) {
            for (int axis = 0; axis < 2; ++axis)
                point.at(axis) = std::clamp(
                    app::tidy(point.at(axis) + toMm.at(axis) - fromMm.at(axis), 100 * toMm.at(axis)), -1e7, 1e7);
        }
    }
    // A new angle is drawn from its vertex, against a level arm.
    if (drag.fresh && points.size() == 3)
        points[0] = placeOfPixel(drag.start + QPointF(lengthOf(pixel - drag.start), 0), sight->pixelsFromMm);
    state_.editor().document().setMeasurements(std::move(all), drag.fresh ? tr("Measure") : tr("Move a Measurement"),
                                               drag.gesture);
}

void MeasureLayer::release(const QPointF& pixel) {
    const bool isNew = drag_ && drag_->fresh;
    // A click makes one of a size that can be seen and grabbed.
    if (isNew && lengthOf(pixel - drag_->start) < 3) dragTo(drag_->start + QPointF(12, -12));
    drag_.reset();
    if (isNew) state_.setTool(Tool::Select);
}

bool MeasureLayer::takeKey(QKeyEvent& event) {
    const bool cancels = event.key() == Qt::Key_Escape && (drag_ || state_.tool() != Tool::Select);
    const std::optional<std::size_t> selected = state_.selected();
    const bool deletes = event.key() == Qt::Key_Delete && selected && !drag_;
    if (!cancels && !deletes && !drag_) return false;
    event.accept();
    if (event.type() == QEvent::ShortcutOverride) return true;
    if (deletes) state_.remove({*selected});
    if (!cancels) return true;
    if (drag_)
        drag_->grab ? state_.editor().document().setMeasurements(drag_->before, {}, drag_->gesture)
                    : picture_.setWindow(drag_->window);
    drag_.reset();
    state_.setTool(Tool::Select);
    return true;
}

bool MeasureLayer::eventFilter(QObject* /*pane*/, QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    switch (event->type()) {
        case QEvent::Resize:
        case QEvent::Show:
            setGeometry(picture_.pane->rect());
            QMetaObject::invokeMethod(this, &QWidget::raise, Qt::QueuedConnection);
            return false;
        case QEvent::FocusOut:
        case QEvent::Hide:
            drag_.reset();
            return false;
        case QEvent::MouseButtonPress:
        case QEvent::MouseButtonDblClick:
            return drag_ || press(*mouse);
        case QEvent::MouseMove:
            if (!drag_ && state_.tool() != Tool::Select && mouse->buttons() == Qt::NoButton) {
                picture_.pane->setCursor(state_.tool() == Tool::Level ? Qt::SizeAllCursor : Qt::CrossCursor);
                return true;
            }
            dragTo(mouse->position());
            return drag_.has_value();
        case QEvent::MouseButtonRelease:
            if (!drag_) return false;
            release(mouse->position());
            return true;
        case QEvent::ShortcutOverride:
        case QEvent::KeyPress:
            return takeKey(*static_cast<QKeyEvent*>(event));
        default:
            return false;
    }
}

}  // namespace phantomscope::ui
