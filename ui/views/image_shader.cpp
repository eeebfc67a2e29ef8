#include "ui/views/image_shader.h"

#include <algorithm>
#include <cmath>

#include "ui/render/gl_surface.h"
#include "ui/widgets/colour_maps.h"

namespace phantomscope::ui {

ImageShader::ImageShader(const QStringList& files) {
    buildProgram(program_, files + QStringList{"shade.frag"});
    colours_.setFormat(QOpenGLTexture::RGBA8_UNorm);
    colours_.setSize(256, 1);
    colours_.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    colours_.allocateStorage();
}

QOpenGLShaderProgram* ImageShader::bind(const ViewState& state, const QSizeF& pixels) {
    QOpenGLTexture* image = state.texture().texture();
    if (image == nullptr) return nullptr;
    const double cellsPerPixel = std::max(image->width() / pixels.width(), image->height() / pixels.height());
    const auto filter = cellsPerPixel > 1.001 ? QOpenGLTexture::Linear : QOpenGLTexture::Nearest;
    image->setMinMagFilters(filter, filter);
    colours_.setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8,
                     colourMaps().at(state.look().colourMap).colours.constBits());
    colours_.bind(1);
    image->bind(0);

    const app::GreyWindow window = state.greyWindow();
    const double attenuationPerMm = std::min(state.editor().scene().exposure.attenuationPerMm, 1e30);
    program_.bind();
    program_.setUniformValue("lineIntegrals", 0);
    program_.setUniformValue("colourMap", 1);
    // Each filtered sample covers two cells.
    program_.setUniformValue("taps", static_cast<int>(std::clamp(std::ceil(cellsPerPixel / 2), 1.0, 4.0)));
    program_.setUniformValue("transmission", state.look().quantity == app::Quantity::Transmission ? 1 : 0);
    program_.setUniformValue("attenuationPerMm", static_cast<float>(attenuationPerMm));
    program_.setUniformValue("darkness", static_cast<float>(state.darkness()));
    program_.setUniformValue("black", static_cast<float>(window.black));
    program_.setUniformValue("perWidth", static_cast<float>(std::min(1 / (window.white - window.black), 1e37)));
    return &program_;
}

}  // namespace phantomscope::ui
