#include "ui/views/image_shader.h"

#include <algorithm>
#include <array>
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
    const gpu::BeamLaw law = state.law();
    const double thickestMm = std::clamp(state.live().frame().range.max, 1e-6, 1e30);
    std::array<float, 33> meanPerMm{static_cast<float>(std::min(law.attenuationPerMm, 1e30))};
    for (std::size_t knot = 1; knot < meanPerMm.size(); ++knot) {
        const double mm = thickestMm * std::pow(static_cast<double>(knot) / (meanPerMm.size() - 1), 2);
        meanPerMm[knot] = law.water == nullptr ? meanPerMm[0] : static_cast<float>(law.attenuationOf(mm) / mm);
    }
    program_.bind();
    program_.setUniformValue("lineIntegrals", 0);
    program_.setUniformValue("colourMap", 1);
    // Each filtered sample covers two cells.
    program_.setUniformValue("taps", static_cast<int>(std::clamp(std::ceil(cellsPerPixel / 2), 1.0, 4.0)));
    program_.setUniformValue("transmission", state.look().quantity == app::Quantity::Transmission ? 1 : 0);
    program_.setUniformValueArray("meanPerMm", meanPerMm.data(), meanPerMm.size(), 1);
    program_.setUniformValue("thickestMm", static_cast<float>(thickestMm));
    program_.setUniformValue("darkness", static_cast<float>(state.darkness()));
    program_.setUniformValue("black", static_cast<float>(window.black));
    program_.setUniformValue("perWidth", static_cast<float>(std::min(1 / (window.white - window.black), 1e37)));
    return &program_;
}

}  // namespace phantomscope::ui
