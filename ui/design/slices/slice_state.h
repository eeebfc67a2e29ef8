#pragma once

#include <QObject>

#include "app/shapes/slice.h"
#include "ui/document/editor.h"
#include "ui/widgets/colour_maps.h"

namespace phantomscope::ui {

/// What the three slices share: the zoom, the grey window, and the probed point.
class SliceState : public QObject {
    Q_OBJECT

public:
    explicit SliceState(Editor& editor);

    const Editor& editor() const { return editor_; }
    app::SlicePlane planeOf(int normal) const { return {normal, editor_.crosshair().pointMm()[normal]}; }
    /// The part of a plane that fills a picture of this many pixels.
    app::SliceGrid gridOf(int normal, const QSize& pixels) const;

    void fit();
    void panBy(const gpu::Vec3& byMm);
    void zoomBy(double factor, const app::SlicePlane& plane, const gpu::Vec3& fixedMm);

    ColourScale colourScale() const;
    bool hasAutomaticWindow() const { return !manualWindow_; }
    void setWindow(const std::optional<app::GreyWindow>& window);
    /// A slice tells its least and greatest value, for the automatic window. A hidden one has none.
    void setRange(int normal, const std::optional<app::GreyWindow>& range);

    /// The point under the pointer, or else the crosshair.
    gpu::Vec3 probeMm() const { return probeMm_.value_or(editor_.crosshair().pointMm()); }
    void setProbe(const std::optional<gpu::Vec3>& pointMm);

Q_SIGNALS:
    void transformChanged();
    void windowChanged();
    void probeChanged();

private:
    void keepPhantomInSight();

    Editor& editor_;
    gpu::Vec3 middleMm_{};
    double halfSpanMm_ = 100;  ///< Half of a picture's shorter side.
    bool fitted_ = true;
    std::optional<app::GreyWindow> manualWindow_;
    std::array<std::optional<app::GreyWindow>, 3> ranges_;
    std::optional<gpu::Vec3> probeMm_;
};

}  // namespace phantomscope::ui
