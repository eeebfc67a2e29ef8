#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

namespace phantomscope::ui {

/// Tells when some files have changed and come to rest, whether they were written in place, replaced or removed.
class FileWatch : public QObject {
    Q_OBJECT

public:
    FileWatch();

    /// Takes the files as they are now for unchanged.
    void watch(const QStringList& paths);
    /// Tells of the same change again in a moment.
    void remindLater();

Q_SIGNALS:
    void changed();

private:
    using Stamps = QList<std::pair<qint64, QDateTime>>;

    Stamps stamps() const;
    void examine();

    QStringList paths_;
    Stamps told_;
    Stamps seen_;
    QFileSystemWatcher watcher_;
    QTimer rest_;
};

}  // namespace phantomscope::ui
