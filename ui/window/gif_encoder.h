#pragma once

#include <QImage>
#include <string>

struct GifFileType;

namespace phantomscope::ui {

/// Makes a GIF that loops. Each frame has a palette of its own, and stores only the pixels that changed.
class GifEncoder {
public:
    explicit GifEncoder(int framesPerSecond);
    GifEncoder(const GifEncoder&) = delete;
    GifEncoder& operator=(const GifEncoder&) = delete;
    ~GifEncoder();

    /// These two throw MachineError.
    void add(const QImage& frame);
    const std::string& finish();

private:
    void start(const QSize& size);

    int hundredths_;
    std::string bytes_;
    GifFileType* file_ = nullptr;
    QImage last_;
};

}  // namespace phantomscope::ui
