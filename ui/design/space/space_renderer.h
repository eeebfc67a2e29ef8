#pragma once

#include <QOpenGLBuffer>
#include <QOpenGLExtraFunctions>
#include <QOpenGLVertexArrayObject>
#include <QPalette>

#include "ui/design/space/camera.h"
#include "ui/views/image_shader.h"

namespace phantomscope::ui {

/// With more solids than this, only the largest are drawn, since the rest would look like fog.
inline constexpr std::size_t mostSolidsDrawn = 10'000;

/// Draws the beam, the detector with its live image, and the translucent solids.
/// Every call, and the destructor, needs its OpenGL context current.
class SpaceRenderer : private QOpenGLExtraFunctions {
public:
    /// Throws MachineError.
    explicit SpaceRenderer(const ViewState& state, bool marksSelection);
    ~SpaceRenderer();

    /// `ratio` is the target's pixels for each of the camera's.
    void draw(const Camera& camera, double ratio, const QColor& backdrop);

private:
    void drawBeam(const Camera& camera, const gpu::Pose& pose);
    /// A grid under the phantom, which shows its depth.
    void drawFloor(const Camera& camera, bool onDark);
    void drawDetector(const Camera& camera, const gpu::Pose& pose, double ratio);
    /// A strip of points, each with five numbers: its place in the world, and on the detector's image.
    void drawStrip(const std::vector<float>& numbers, GLenum mode = GL_TRIANGLE_STRIP);
    void drawSolids(const Camera& camera, bool onDark);
    void uploadSolids(bool onDark, const gpu::Vec3& towardViewer);

    const ViewState& state_;
    bool marksSelection_;
    ImageShader panel_{{"mesh.vert", "panel.frag"}};
    QOpenGLShaderProgram beam_;
    QOpenGLShaderProgram solid_;
    QOpenGLVertexArrayObject stripArray_;
    QOpenGLVertexArrayObject solidArray_;
    QOpenGLBuffer strip_;
    QOpenGLBuffer cube_;
    QOpenGLBuffer instances_;
    QOpenGLBuffer planes_;
    GLuint planeTexture_ = 0;

    // What the buffers hold.
    std::shared_ptr<const gpu::Model> model_;
    app::Indices selection_;
    bool onDark_ = false;
    int count_ = 0;
};

}  // namespace phantomscope::ui
