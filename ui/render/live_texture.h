#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>

#include "ui/render/image_texture.h"
#include "ui/render/live_projection.h"

namespace phantomscope::ui {

/// The newest frame as the one texture that every pane draws. It has an OpenGL context of its own, shared with
/// theirs, so that floating a pane leaves the link to CUDA alone.
class LiveTexture : public QObject {
    Q_OBJECT

public:
    explicit LiveTexture(LiveProjection& live);
    ~LiveTexture() override;

    /// Null while there is no picture.
    QOpenGLTexture* texture() const { return failure_.isEmpty() ? image_->texture() : nullptr; }
    /// Empty until there is a picture.
    std::optional<DisplayPath> path() const { return path_; }
    /// Why the path is not the first. Empty if it is.
    const QString& reason() const { return reason_; }
    /// Why there is nothing to draw. Empty if all is well.
    const QString& failure() const { return failure_; }

    /// Prepares for drawing off the screen. Throws MachineError if the driver has lost the context.
    void makeCurrent();

Q_SIGNALS:
    void changed();

private:
    void upload();

    LiveProjection& live_;
    QOffscreenSurface surface_;
    QOpenGLContext context_;
    std::unique_ptr<ImageTexture> image_ = std::make_unique<ImageTexture>();
    std::optional<DisplayPath> path_;
    QString reason_;
    QString failure_;
};

}  // namespace phantomscope::ui
