#include "ui/design/space/space_renderer.h"

#include <algorithm>

#include "app/scene/shape_types.h"
#include "app/shapes/pick.h"
#include "app/shapes/slice.h"
#include "ui/design/space/scanner_marks.h"
#include "ui/render/gl_surface.h"
#include "ui/views/shape_colour.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/theme.h"

namespace phantomscope::ui {
namespace {

/// Six vectors of four: see solid.vert.
constexpr int instanceVectors = 6;
constexpr std::size_t mostSolidsSorted = 2500;
constexpr int vectorBytes = 4 * sizeof(float);

void append(std::vector<float>& numbers, const gpu::Vec3& vector, std::initializer_list<double> more) {
    for (int axis = 0; axis < 3; ++axis) numbers.push_back(static_cast<float>(vector[axis]));
    for (const double number : more) numbers.push_back(static_cast<float>(number));
}

void fill(QOpenGLBuffer& buffer, const std::vector<float>& numbers) {
    buffer.bind();
    buffer.allocate(numbers.data(), static_cast<int>(numbers.size() * sizeof(float)));
}

/// Twelve triangles that face outward.
std::vector<float> cubeCorners() {
    std::vector<float> numbers;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const double side = face % 2 == 0 ? 1 : -1;
        for (const int corner : {0, 1, 2, 2, 1, 3}) {
            gpu::Vec3 point(side);
            point[(axis + 1) % 3] = corner % 2 == 0 ? -side : side;
            point[(axis + 2) % 3] = corner < 2 ? -1 : 1;
            append(numbers, point, {});
        }
    }
    return numbers;
}

/// Large ones first, so that an insert shows through the body around it.
std::vector<std::size_t> shapesToDraw(const Editor& editor) {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t index = 0; index < editor.shapesInView().size(); ++index) {
        const app::Shape& shape = editor.shapesInView()[index];
        const double volume = shape.halfAxesMm[0] * shape.halfAxesMm[1] * shape.halfAxesMm[2];
        if (shape.enabled && editor.selection().shows(index)) ranked.emplace_back(-volume, index);
    }
    const auto end = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(ranked.size(), mostSolidsDrawn));
    std::nth_element(ranked.begin(), end, ranked.end());
    std::sort(ranked.begin(), end);
    // A few selected small solids are drawn too.
    const bool fewSelected = editor.selection().shapes().size() <= mostSolidsDrawn;
    std::vector<std::size_t> indices;
    for (auto entry = ranked.begin(); entry != ranked.end(); ++entry) {
        if (entry < end || (fewSelected && editor.selection().contains(entry->second)))
            indices.push_back(entry->second);
    }
    return indices;
}

/// The surfaces that solid.frag can cast a ray through, numbered as there.
enum class ShaderSurface : std::uint8_t { Ball = 0, Cube = 1, TaperedWall = 2 };

ShaderSurface surfaceOf(app::ShapeType type) {
    switch (type) {
        case app::ShapeType::Ellipsoid:
            return ShaderSurface::Ball;
        case app::ShapeType::Box:
            return ShaderSurface::Cube;
        case app::ShapeType::Cylinder:
        case app::ShapeType::Cone:
            break;
    }
    return ShaderSurface::TaperedWall;
}

}  // namespace

SpaceRenderer::SpaceRenderer(const ViewState& state, bool marksSelection)
    : state_(state), marksSelection_(marksSelection) {
    initializeOpenGLFunctions();
    buildProgram(beam_, {"mesh.vert", "beam.frag"});
    buildProgram(solid_, {"solid.vert", "solid.frag"});
    for (QOpenGLBuffer* buffer : {&strip_, &cube_, &instances_, &planes_}) buffer->create();
    glGenTextures(1, &planeTexture_);

    const auto describe = [](QOpenGLShaderProgram& program, int location, int offset, int size, int stride) {
        program.enableAttributeArray(location);
        program.setAttributeBuffer(location, GL_FLOAT, offset, size, stride);
    };
    {
        const QOpenGLVertexArrayObject::Binder bound(&stripArray_);
        strip_.bind();
        describe(beam_, 0, 0, 3, 5 * sizeof(float));
        describe(beam_, 1, 3 * sizeof(float), 2, 5 * sizeof(float));
    }
    const QOpenGLVertexArrayObject::Binder bound(&solidArray_);
    fill(cube_, cubeCorners());
    describe(solid_, 0, 0, 3, 0);
    instances_.bind();
    for (int vector = 0; vector < instanceVectors; ++vector) {
        describe(solid_, vector + 1, vector * vectorBytes, 4, instanceVectors * vectorBytes);
        glVertexAttribDivisor(vector + 1, 1);
    }
}

SpaceRenderer::~SpaceRenderer() {
    glDeleteTextures(1, &planeTexture_);
}

void SpaceRenderer::draw(const Camera& camera, double ratio, const QColor& backdrop) {
    glClearColor(backdrop.redF(), backdrop.greenF(), backdrop.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    const gpu::Pose pose = state_.editor().gantry().pose();
    drawBeam(camera, pose);
    drawDetector(camera, pose, ratio);
    drawFloor(camera, backdrop.lightness() < 128);
    drawSolids(camera, backdrop.lightness() < 128);
    glDisable(GL_BLEND);
}

void SpaceRenderer::drawStrip(const std::vector<float>& numbers, GLenum mode) {
    const QOpenGLVertexArrayObject::Binder bound(&stripArray_);
    fill(strip_, numbers);
    glDrawArrays(mode, 0, static_cast<GLsizei>(numbers.size() / 5));
}

void SpaceRenderer::drawBeam(const Camera& camera, const gpu::Pose& pose) {
    std::vector<float> numbers;
    for (const gpu::Vec3& point : borderOf(pose, state_.detector())) {
        append(numbers, point, {0, 0});
        append(numbers, beamStartOf(state_.editor().scene().scanner, pose, point), {0, 0});
    }
    QColor tint = sourceColour;
    tint.setAlphaF(0.04F);
    beam_.bind();
    beam_.setUniformValue("clipFromWorld", camera.clipFromWorld());
    beam_.setUniformValue("tint", tint);
    drawStrip(numbers);
}

void SpaceRenderer::drawFloor(const Camera& camera, bool onDark) {
    const std::optional<app::Extent> extent = app::extentOf(*state_.editor().model());
    if (!extent) return;
    const double stepMm = roundStepAbove(std::max(extent->halfMm().x, extent->halfMm().y) / 5);
    const gpu::Vec3 first = glm::floor(extent->leastMm / stepMm - 0.5), last = glm::ceil(extent->mostMm / stepMm + 0.5);
    std::vector<float> numbers;
    for (int axis = 0; axis < 2; ++axis) {
        for (int line = 0; line <= std::min(last[axis] - first[axis], 20.0); ++line) {
            for (gpu::Vec3 end : {first, last}) {
                end[axis] = first[axis] + line;
                append(numbers, {end.x * stepMm, end.y * stepMm, extent->leastMm.z}, {0, 0});
            }
        }
    }
    beam_.bind();
    beam_.setUniformValue("clipFromWorld", camera.clipFromWorld());
    beam_.setUniformValue("tint", onDark ? QColor(255, 255, 255, 30) : QColor(20, 30, 50, 45));
    drawStrip(numbers, GL_LINES);
}

void SpaceRenderer::drawDetector(const Camera& camera, const gpu::Pose& pose, double ratio) {
    const gpu::Detector detector = state_.detector();
    const double pixelsPerMm = ratio / camera.mmPerPixelAt(pose.detectorCenterMm);
    QOpenGLShaderProgram* program = panel_.bind(state_, QSizeF(detector.widthMm(), detector.heightMm()) * pixelsPerMm);
    if (program == nullptr) return;
    const std::vector<gpu::Vec3> ribs = ribsOf(pose, detector);
    std::vector<float> numbers;
    for (std::size_t index = 0; index < ribs.size(); ++index) {
        const double across = static_cast<double>(index - index % 2) / static_cast<double>(ribs.size() - 2);
        append(numbers, ribs[index], {across, index % 2 == 0 ? 1.0 : 0.0});
    }
    // From behind it is faint, so that it reads as glass in front of the phantom.
    const bool behind = glm::dot(glm::cross(pose.right, pose.up), camera.axes[2]) < 0;
    program->setUniformValue("clipFromWorld", camera.clipFromWorld());
    program->setUniformValue("opacity", behind ? 0.45F : 1.0F);
    drawStrip(numbers);
}

void SpaceRenderer::drawSolids(const Camera& camera, bool onDark) {
    const Editor& editor = state_.editor();
    // A few solids are sent each time, for their order and their colours.
    if (editor.shapes().size() <= mostSolidsSorted || model_ != editor.modelInView() ||
        selection_ != editor.selection().shapes() || onDark_ != onDark)
        uploadSolids(onDark, camera.axes[2]);
    const glm::vec3 light(camera.axes * glm::normalize(gpu::Vec3(-0.5, 0.7, 0.6)));
    solid_.bind();
    solid_.setUniformValue("clipFromWorld", camera.clipFromWorld());
    solid_.setUniformValue("eye", camera.eye());
    solid_.setUniformValue("towardLight", light.x, light.y, light.z);
    solid_.setUniformValue("planes", 0);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_BUFFER, planeTexture_);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, planes_.bufferId());
    // The far faces, which are there even when the eye is inside the box.
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    const QOpenGLVertexArrayObject::Binder bound(&solidArray_);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 36, count_);
    glDisable(GL_CULL_FACE);
}

void SpaceRenderer::uploadSolids(bool onDark, const gpu::Vec3& towardViewer) {
    const Editor& editor = state_.editor();
    model_ = editor.modelInView();
    selection_ = editor.selection().shapes();
    onDark_ = onDark;
    std::vector<std::size_t> indices = shapesToDraw(editor);
    count_ = static_cast<int>(indices.size());

    std::vector<float> instances;
    std::vector<float> planes(4);  // A buffer must not be empty.
    const double largestMm = indices.empty() ? 1 : app::sizeOf(editor.shapesInView()[indices.front()]);
    // The inserts go from back to front.
    const auto isBody = [&](std::size_t index) { return app::sizeOf(editor.shapesInView()[index]) > largestMm / 3; };
    if (editor.shapes().size() <= mostSolidsSorted) {
        std::ranges::stable_sort(
            std::ranges::partition_point(indices, isBody), indices.end(), {}, [&](std::size_t index) {
                return glm::dot(app::vectorOf(editor.shapesInView()[index].centerMm), towardViewer);
            });
    }
    const double crowding = std::min(1.0, 14 / std::sqrt(count_ + 1.0) + 0.2);
    for (const std::size_t index : indices) {
        const app::Shape& shape = editor.shapesInView()[index];
        const gpu::Solid solid = app::solidOf(shape);
        const bool marked = marksSelection_ && editor.selection().contains(index);
        const QColor colour = marked ? selectionColour.darker(onDark ? 100 : 115) : colourOfShape(shape, onDark);
        // Small shapes are denser, so that they show inside large ones.
        const double opacity =
            std::lerp(0.8, onDark ? 0.14 : 0.17, std::min(app::sizeOf(shape) / largestMm * 1.8, 1.0));
        append(instances, solid.centerMm, {static_cast<double>(surfaceOf(solid.kind))});
        for (int axis = 0; axis < 3; ++axis) append(instances, solid.axes[axis], {solid.halfAxesMm[axis]});
        append(instances, {colour.redF(), colour.greenF(), colour.blueF()}, {opacity * (marked ? 1.5 : crowding)});
        const double firstPlane = static_cast<double>(planes.size()) / 4;
        for (const app::ClipPlane& plane : shape.clipPlanes) append(planes, app::normalOf(plane), {plane[3]});
        const double top = app::traitsOf(solid.kind).tapers ? solid.topScale : 1;
        append(instances, {top, firstPlane, static_cast<double>(planes.size()) / 4}, {0});
    }
    fill(planes_, planes);
    fill(instances_, instances);
}

}  // namespace phantomscope::ui
