#include "ui/window/gif_encoder.h"

#include "app/base/errors.h"

#include <gif_lib.h>

namespace phantomscope::ui {
namespace {

constexpr int paletteSize = 256, unchanged = paletteSize - 1, greyLevels = 86;

void requireEncoded(int result) {
    if (result != GIF_OK) throw app::MachineError("cannot encode the GIF");
}

/// A ramp of greys, and then the frame's commonest colours, each unlike those before it.
QList<QRgb> paletteFor(const QImage& frame) {
    std::map<QRgb, int> counts;
    const auto* pixels = reinterpret_cast<const QRgb*>(frame.constBits());
    for (const QRgb pixel : std::span(pixels, frame.sizeInBytes() / sizeof(QRgb))) ++counts[pixel & 0xFFFCFCFCU];
    std::vector<std::pair<QRgb, int>> commonest(counts.begin(), counts.end());
    std::ranges::stable_sort(commonest, std::greater(), &std::pair<QRgb, int>::second);
    QList<QRgb> palette;
    for (int level = 0; level < greyLevels; ++level) palette << qRgb(3 * level, 3 * level, 3 * level);
    // Far apart at first, so that a rare colour, such as that of an axis, has its place.
    for (const int apart : {60, 20, 7}) {
        for (const auto& [colour, count] : commonest) {
            const auto isNear = [apart, wanted = colour](QRgb other) {
                return std::abs(qRed(other) - qRed(wanted)) + std::abs(qGreen(other) - qGreen(wanted)) +
                           std::abs(qBlue(other) - qBlue(wanted)) <
                       apart;
            };
            if (palette.size() < unchanged && std::ranges::none_of(palette, isNear)) palette << colour + 0x010101U;
        }
    }
    return palette;
}

}  // namespace

GifEncoder::GifEncoder(int framesPerSecond) : hundredths_(std::max(qRound(100.0 / framesPerSecond), 2)) {}

GifEncoder::~GifEncoder() {
    if (file_ != nullptr) EGifCloseFile(file_, nullptr);
}

void GifEncoder::start(const QSize& size) {
    const auto append = [](GifFileType* file, const GifByteType* bytes, int count) {
        static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
        return count;
    };
    file_ = EGifOpen(&bytes_, append, nullptr);
    requireEncoded(file_ != nullptr ? GIF_OK : GIF_ERROR);
    EGifSetGifVersion(file_, true);
    requireEncoded(EGifPutScreenDesc(file_, size.width(), size.height(), 8, 0, nullptr));
    const std::string_view application = "NETSCAPE2.0";
    const std::array<GifByteType, 3> loopForEver{1, 0, 0};
    requireEncoded(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
    requireEncoded(EGifPutExtensionBlock(file_, static_cast<int>(application.size()), application.data()));
    requireEncoded(EGifPutExtensionBlock(file_, loopForEver.size(), loopForEver.data()));
    requireEncoded(EGifPutExtensionTrailer(file_));
}

void GifEncoder::add(const QImage& frame) {
    if (file_ == nullptr) start(frame.size());
    const QImage colours = frame.convertToFormat(QImage::Format_RGB32);
    const QList<QRgb> palette = paletteFor(colours);
    QImage indexed = colours.convertToFormat(QImage::Format_Indexed8, palette);
    std::array<GifColorType, paletteSize> entries{};
    std::ranges::transform(palette, entries.begin(), [](QRgb colour) {
        return GifColorType{static_cast<GifByteType>(qRed(colour)), static_cast<GifByteType>(qGreen(colour)),
                            static_cast<GifByteType>(qBlue(colour))};
    });
    const ColorMapObject map{paletteSize, 8, false, entries.data()};
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths_, unchanged};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    requireEncoded(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    requireEncoded(EGifPutImageDesc(file_, 0, 0, frame.width(), frame.height(), false, &map));
    for (int row = 0; row < frame.height(); ++row) {
        uchar* line = indexed.scanLine(row);
        for (int column = 0; !last_.isNull() && column < frame.width(); ++column) {
            if (colours.pixel(column, row) == last_.pixel(column, row)) line[column] = unchanged;
        }
        requireEncoded(EGifPutLine(file_, line, frame.width()));
    }
    last_ = colours;
}

const std::string& GifEncoder::finish() {
    requireEncoded(EGifCloseFile(std::exchange(file_, nullptr), nullptr));
    return bytes_;
}

}  // namespace phantomscope::ui
