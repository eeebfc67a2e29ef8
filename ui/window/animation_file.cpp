#include "ui/window/animation_file.h"

#include "app/base/atomic_file.h"
#include "app/io/images/series.h"
#include "ui/views/figure.h"
#include "ui/window/gif_encoder.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace phantomscope::ui {
namespace {

class GifFile final : public AnimationFile {
public:
    GifFile(ExportTarget target, int framesPerSecond) : target_(std::move(target)), encoder_(framesPerSecond) {}

    void add(const QImage& frame) override { encoder_.add(frame); }
    void finish() override { target_.write(encoder_.finish()); }

private:
    ExportTarget target_;
    GifEncoder encoder_;
};

class SeriesFiles final : public AnimationFile {
public:
    explicit SeriesFiles(std::filesystem::path pattern) : pattern_(std::move(pattern)) {
        if (const auto old = app::filesOfSeries(pattern_); !old.empty())
            throw app::InputError("{:?} is there already; choose another name for the series",
                                  old.begin()->second.string());
    }

    void add(const QImage& frame) override {
        app::AtomicFile& file = files_.emplace_back(app::numberedName(pattern_, static_cast<int>(files_.size())));
        file.write(pngOf(frame));
        file.finish();
    }
    void finish() override {
        for (app::AtomicFile& file : files_) file.commit({});
    }

private:
    std::filesystem::path pattern_;
    std::list<app::AtomicFile> files_;
};

class VideoFile final : public AnimationFile {
public:
    VideoFile(ExportTarget target, int framesPerSecond)
        : target_(std::move(target)), framesPerSecond_(framesPerSecond) {
        if (!folder_.isValid())
            throw app::MachineError("cannot make a temporary folder: {}", folder_.errorString().toStdString());
    }

    void add(const QImage& frame) override {
        if (!frame.save(folder_.filePath(QString("%1.png").arg(frames_++)), "PNG", 80))
            throw app::MachineError("cannot write a frame in {:?}", folder_.path().toStdString());
    }
    void finish() override {
        QProcess ffmpeg;
        ffmpeg.setWorkingDirectory(folder_.path());
        // Players want colours at half the resolution, and so even sides.
        ffmpeg.start(QStandardPaths::findExecutable("ffmpeg"),
                     {"-nostdin", "-loglevel", "error", "-framerate", QString::number(framesPerSecond_), "-i", "%d.png",
                      "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-pix_fmt", "yuv420p", "video.mp4"});
        QFile video(folder_.filePath("video.mp4"));
        if (!ffmpeg.waitForFinished(-1) || ffmpeg.exitStatus() != QProcess::NormalExit || ffmpeg.exitCode() != 0 ||
            !video.open(QIODevice::ReadOnly))
            throw app::MachineError("ffmpeg failed: {:?}",
                                    ffmpeg.readAllStandardError().trimmed().right(300).toStdString());
        target_.write(video.readAll().toStdString());
    }

private:
    ExportTarget target_;
    int framesPerSecond_;
    QTemporaryDir folder_;
    int frames_ = 0;
};

}  // namespace

bool canWriteVideo() {
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

std::unique_ptr<AnimationFile> makeAnimationFile(const QString& path, int frames, int framesPerSecond,
                                                 const DocumentFiles& files) {
    const QFileInfo name(path);
    const QString ending = name.suffix().toLower();
    app::checkOutputPath(path.toStdString());
    if (ending == "gif") return std::make_unique<GifFile>(ExportTarget(path, files), framesPerSecond);
    if (ending == "png") {
        const QString number(std::max<qsizetype>(QString::number(frames - 1).size(), 3), '#');
        const QString pattern =
            name.fileName().contains('#') ? path : QString("%1-%2.png").arg(path.chopped(4), number);
        return std::make_unique<SeriesFiles>(pattern.toStdString());
    }
    if (ending != "mp4") throw app::InputError("end the name in .gif, .png or .mp4");
    if (!canWriteVideo()) throw app::InputError("a video needs ffmpeg, which is not installed");
    return std::make_unique<VideoFile>(ExportTarget(path, files), framesPerSecond);
}

}  // namespace phantomscope::ui
