#include "ui/document/file_watch.h"

#include <QFileInfo>
#include <utility>

namespace phantomscope::ui {

FileWatch::FileWatch() {
    rest_.setSingleShot(true);
    rest_.setInterval(150);
    const auto wake = [this] {
        if (!rest_.isActive()) rest_.start();
    };
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, wake);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, wake);
    connect(&rest_, &QTimer::timeout, this, &FileWatch::examine);
}

void FileWatch::watch(const QStringList& paths) {
    paths_ = paths;
    told_ = seen_ = stamps();
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.empty()) watcher_.removePaths(old);
    if (paths.empty()) return;
    // The system has only so many watches, so of a very long series only the ends get one.
    QStringList watched = paths.size() <= 2000 ? paths : QStringList{paths.front(), paths.back()};
    // A file that is replaced loses its watch, and only its folder tells of the new one.
    watched << QFileInfo(paths.front()).absolutePath() << QFileInfo(paths.back()).absolutePath();
    watched.removeDuplicates();
    watcher_.addPaths(watched);
}

void FileWatch::remindLater() {
    told_.clear();
    rest_.start();
}

FileWatch::Stamps FileWatch::stamps() const {
    Stamps found;
    for (const QString& path : paths_) {
        const QFileInfo file(path);
        found.emplaceBack(file.exists() ? file.size() : -1, file.lastModified());
    }
    return found;
}

void FileWatch::examine() {
    const Stamps now = stamps();
    if (std::exchange(seen_, now) != now) {
        rest_.start();
    } else if (now != told_) {
        watch(paths_);
        Q_EMIT changed();
    }
}

}  // namespace phantomscope::ui
