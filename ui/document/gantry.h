#pragma once

#include <QObject>

#include "app/scene/view_selection.h"

namespace phantomscope::ui {

/// The place in the scan that the panes show. It is not part of the scene, so it is neither saved nor undone.
class Gantry : public QObject {
    Q_OBJECT

public:
    const app::ScanPosition& position() const { return position_; }
    gpu::Pose pose() const { return app::poseOf(*scanner_, position_); }
    /// The position last asked for. The gantry returns there once an edit lets the scan reach it again.
    const app::ScanPosition& wanted() const { return wanted_; }

    /// Throws InputError for an angle outside a helix, and for a list of views.
    void setAngle(double angleDeg) { moveTo(app::positionAtAngle(scanner_->trajectory, angleDeg)); }
    /// Goes to a view of the scan. A list has only whole ones.
    void setView(double view) { moveTo(app::positionOfView(scanner_->trajectory, view)); }
    /// Goes as near to `wanted` as this scanner allows, without a signal. The scanner must stay until the next call.
    void follow(const app::Scanner& scanner, const app::ScanPosition& wanted);
    /// While there are stops, the gantry goes to the one nearest to where it is sent.
    void setStops(const app::ViewSelection& stops);
    bool hasStops() const { return !stops_.empty(); }
    /// Goes this many stops on, or back, and around at the ends. There must be some.
    void stepStops(int count);

Q_SIGNALS:
    void moved();

private:
    void moveTo(app::ScanPosition position);
    std::ptrdiff_t stopNear(const app::ScanPosition& position) const;

    const app::Scanner* scanner_ = nullptr;
    app::ScanPosition position_;
    app::ScanPosition wanted_;
    app::ViewSelection stops_;  ///< In the order of the scan.
};

}  // namespace phantomscope::ui
