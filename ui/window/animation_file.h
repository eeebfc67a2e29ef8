#pragma once

#include "ui/document/document_files.h"

#include <QImage>
#include <memory>

namespace phantomscope::ui {

/// Takes frames of one size. Nothing appears under its name until `finish`. Its functions throw InputError or
/// MachineError.
class AnimationFile {
public:
    AnimationFile() = default;
    AnimationFile(const AnimationFile&) = delete;
    AnimationFile& operator=(const AnimationFile&) = delete;
    virtual ~AnimationFile() = default;

    virtual void add(const QImage& frame) = 0;
    virtual void finish() = 0;
};

/// Whether ffmpeg is installed.
bool canWriteVideo();

/// By the name's ending: .gif, .mp4, or .png for a numbered series, which replaces no file.
std::unique_ptr<AnimationFile> makeAnimationFile(const QString& path, int frames, int framesPerSecond,
                                                 const DocumentFiles& files);

}  // namespace phantomscope::ui
